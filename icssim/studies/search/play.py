"""Playing a pattern out: who computes and sends what. Only what somebody needs is created or carried."""

from collections.abc import Sequence

from icssim.protocols.signing import Signing
from icssim.studies.search.patterns import ALL, KEEP, LATE, NEXT, THRIFTY, Pattern


class Step:
    """A user's message; or her computing, in which she creates a signature and verifies to release it."""

    __slots__ = ("carried", "checks", "end_ms", "level", "listed_ms", "receivers", "reply", "user")

    def __init__(self, user: int, checks: "list[Copy] | None" = None, level: int = 0) -> None:
        self.user, self.checks, self.level = user, checks, level
        self.carried: dict[int, Copy | None] = {}
        """By signer, the sender's copies that somebody needs. Without any, nothing is sent or created."""
        self.receivers: set[int] = set()
        self.reply: Step | None = None
        self.listed_ms = self.end_ms = 0.0


Copy = tuple[int, int, Step, "Copy | None", "Copy | None"]
"""A signature in a user's hands: its level, its signer, the step that brought it, the sender's copy, and
the holder's copy before it. It is a plain tuple, since a search makes millions."""


class Play:
    """The steps of a pattern, each after those that it needs. There are none if it never finishes."""

    def __init__(self, pattern: Pattern, goal: int, broadcasts: bool) -> None:
        self._pattern, self._goal, self._broadcasts = pattern, goal, broadcasts
        self._users = users = range(len(pattern.rotation))
        # By user and signer. Her own entry is the goal, so that she neither lacks it nor waits for it.
        self._held = [[goal * (signer == user) for signer in users] for user in users]
        self._verified = [list(row) for row in self._held]
        self._newest: list[list[Copy | None]] = [[None] * len(users) for _ in users]
        self._released, self._allowed_before = [0] * len(users), [1] * len(users)
        self.steps: list[Step] = []
        self.turns = 0
        self._play()

    def _play(self) -> None:
        steps, calls, idle_calls = self.steps, self._pattern.calls, 0
        for cast in self._pattern.casts():
            self.turns, before = self.turns + 1, len(steps)
            for (a, a_releases, a_gives), (b, b_releases, b_gives) in calls:
                a, b = cast[a], cast[b]
                self._release(a, a_releases)
                self._release(b, b_releases)
                sent = self._give(a, b, a_gives) if a_gives else None
                reply = self._give(b, a, b_gives) if b_gives else None
                if sent:
                    sent.reply = reply
            if min(map(min, self._held)) == self._goal:
                break
            idle_calls = idle_calls + len(calls) if len(steps) == before else 0
            if idle_calls > 2 * len(cast):
                steps.clear()
                return
        steps += [Step(user, self._checks(user, self._goal, newest=True)) for user in self._users]

    def _release(self, user: int, mode: int) -> None:
        level = allowed = min(self._held[user]) + 1
        if user == self._pattern.skipper:
            level -= (self._goal + self._pattern.skipper_verifies_least - allowed) % 2
        elif mode == LATE:
            level = self._allowed_before[user]
        elif mode == NEXT:
            level = min(level, self._released[user] + 1)
        self._allowed_before[user] = allowed
        if mode != KEEP and level > self._released[user] and self._released[user] < self._goal:
            level = self._released[user] = min(level, self._goal)
            step = Step(user, self._checks(user, level - 1, newest=mode == THRIFTY), level)
            self._newest[user][user] = (level, user, step, None, None)
            self.steps.append(step)

    def _checks(self, user: int, level: int, newest: bool) -> list[Copy]:
        """What she must still verify to have this level from all. The steps that brought it must carry it."""
        checks, verified = [], self._verified[user]
        for signer, copy in enumerate(self._newest[user]):
            if copy and verified[signer] < level:
                while not newest and copy[4] and copy[4][0] >= level:
                    copy = copy[4]
                verified[signer] = copy[0]
                checks.append(copy)
                holder = user
                while copy:
                    _, _, step, copy, _ = copy
                    step.receivers.add(holder)
                    if signer in step.carried:
                        break
                    step.carried[signer], holder = copy, step.user
        return checks

    def _give(self, user: int, peer: int, gives: int) -> Step | None:
        step = None
        offered = self._newest[user] if gives == ALL else (self._newest[user][user],)
        for receiver in self._users if self._broadcasts else (peer,):
            held, newest = self._held[receiver], self._newest[receiver]
            for copy in offered:
                if copy and copy[0] > held[signer := copy[1]]:
                    step = step or Step(user)
                    held[signer], newest[signer] = copy[0], (copy[0], signer, step, copy, newest[signer])
        if step:
            self.steps.append(step)
        return step


def make_moves(steps: Sequence[Step], signing: Signing) -> None:
    """Make the moves of timed steps, in the order in which each core and medium serves them."""

    def pairs(copies: Sequence[Copy | None]) -> list[tuple[int, int]]:
        return [(copy[1] + 1, copy[0]) for copy in copies if copy]

    for step in sorted(steps, key=lambda step: step.listed_ms):
        user, sent = step.user + 1, pairs([*step.carried.values()])
        if step.checks is not None:
            if step.carried:
                signing.create(user, step.level)
            by_arrival = sorted(step.checks, key=lambda copy: copy[2].end_ms)
            signing.verify(user, pairs(by_arrival))
        elif step.reply:
            signing.exchange(user, step.reply.user + 1, sent, pairs([*step.reply.carried.values()]))
        else:
            signing.send(user, [receiver + 1 for receiver in sorted(step.receivers)], sent)
