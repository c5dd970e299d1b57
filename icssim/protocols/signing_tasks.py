"""The tasks that the moves of a signing make. Their only edges are inputs and the fairness rule."""

from bisect import bisect_left
from collections import defaultdict

from icssim.protocols.graph import CREATE, JOIN, TRANSFER, VERIFY, Signature, Task
from icssim.protocols.priming import Priming

Bundle = tuple[Signature, ...]
"""The signatures that travel one way in a transfer."""
After = tuple[int, ...]


class SigningTasks:
    """Adds the tasks of moves that are known to be possible and fair, with a signature for each level."""

    def __init__(self, priming: Priming, prolongations: int, *, broadcast: bool = False) -> None:
        self.graph, self.prolongations = priming.graph, prolongations
        self.users = range(1, self.graph.users + 1)
        self._primed, self._broadcast = priming.ready, broadcast
        self._phase = priming.phase
        self._kind_of_phase: str | None = JOIN  # no move has this kind, so the first one opens a phase
        self.alone: dict[tuple[int, int], Bundle] = {}
        """Each signature that exists, in a tuple of its own that all its tasks share."""
        self._source: dict[int, dict[Signature, After]] = {user: {} for user in self.users}
        self._unverified: dict[int, dict[Signature, None]] = {user: {} for user in self.users}
        # For a user and a signer: the rising levels that she has verified, and the tasks that did.
        self._levels: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._checks: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._cleared: dict[Signature, int] = {}

    def holds(self, user: int, signature: tuple[int, int]) -> bool:
        """Whether a user has created or received this signature."""
        return signature in self._source[user]

    def is_released(self, signature: Signature) -> bool:
        """Whether its signer has been cleared to send it."""
        return signature.level == 1 or signature in self._cleared

    def verified_level(self, user: int, signer: int) -> int:
        """The highest level of this signer's that the user has verified."""
        levels = self._levels[user, signer]
        return levels[-1] if levels else 0

    def unverified(self, user: int) -> Bundle:
        """What she has received and not yet verified."""
        return tuple(self._unverified[user])

    def next_phase(self) -> None:
        """Open a phase, for moves of any kind."""
        self._phase += 1
        self._kind_of_phase = None

    def create(self, signature: Signature) -> None:
        """Its signer makes a signature."""
        self._enter(CREATE)
        self.alone[signature] = (signature,)
        self._source[signature.signer][signature] = (self._add_creation(signature),)

    def transfer(self, sender: int, receivers: tuple[int, ...], sent: Bundle, reply: Bundle = ()) -> None:
        """A handover, or with a reply an exchange. Only a channel that broadcasts reaches several at once."""
        if len(receivers) > 1 and not self._broadcast:
            for receiver in receivers:
                self.transfer(sender, (receiver,), sent)
            return
        self._enter(TRANSFER)
        arrival = (self.graph.add(self._transfer_task(sender, receivers, sent, reply)),)
        for receiver in receivers:
            self._receive(receiver, sent, arrival)
        self._receive(sender, reply, arrival)

    def verify(self) -> None:
        """Everyone verifies what she has received and not yet verified."""
        self._enter(VERIFY)
        for user, received in self._unverified.items():
            for signature in received:
                self._add_verification(user, signature)
            received.clear()

    def verify_some(self, user: int, signatures: Bundle) -> None:
        """One user verifies those of these signatures that she has not verified yet."""
        self._enter(VERIFY)
        for signature in signatures:
            if signature in self._unverified[user]:
                del self._unverified[user][signature]
                self._add_verification(user, signature)

    def _enter(self, kind: str) -> None:
        if self._kind_of_phase not in (kind, None):
            self._phase += 1
        self._kind_of_phase = kind

    def _add_creation(self, signature: Signature) -> int:
        user = signature.signer
        return self.graph.add(Task(CREATE, user, self._primed[user], self._phase, (), self.alone[signature]))

    def _add_verification(self, user: int, signature: Signature) -> None:
        task = Task(VERIFY, user, self._source[user][signature], self._phase, (), self.alone[signature])
        self._count_as_verified(user, signature, self.graph.add(task))

    def _count_as_verified(self, user: int, signature: Signature, task: int) -> None:
        signer, level = signature
        levels = self._levels[user, signer]
        if not levels or level > levels[-1]:
            levels.append(level)
            self._checks[user, signer].append(task)

    def _transfer_task(self, sender: int, receivers: tuple[int, ...], sent: Bundle, reply: Bundle) -> Task:
        after = {}
        for user, bundle in ((sender, sent), (receivers[0], reply)):
            for signature in bundle:
                after[self._may_send(user, signature)] = True
        return Task(TRANSFER, sender, tuple(after), self._phase, receivers, sent, reply)

    def _receive(self, user: int, bundle: Bundle, arrival: After) -> None:
        source = self._source[user]
        for signature in bundle:
            if signature not in source:
                source[signature] = arrival
                self._unverified[user][signature] = None

    def _may_send(self, user: int, signature: Signature) -> int:
        """The task after which a user has a signature and, if it is her own, may release it."""
        source = self._source[user][signature]
        if signature.signer != user or signature.level == 1:
            return source[0]
        if signature not in self._cleared:
            after = list(source)
            for other in self.users:
                if other != user:
                    earliest = bisect_left(self._levels[user, other], signature.level - 1)
                    after.append(self._checks[user, other][earliest])
            self._cleared[signature] = self.graph.add(Task(JOIN, user, tuple(after), self._phase))
        return self._cleared[signature]
