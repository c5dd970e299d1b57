"""Timing a play on mean prices, far quicker than the simulator would. It only guides the search.

It knows no credit, window or clock of a link, and lets several cores count as one faster one.
"""

import math
from collections import defaultdict
from typing import NamedTuple

from icssim.scenario import Scenario
from icssim.studies.search.patterns import Pattern
from icssim.studies.search.play import Play, Step
from icssim.workload.prices import Fare, Prices

_OTHERS_WEIGHT = 0.02  # of the users' mean end, which tells apart sketches that take the same time
Gaps = list[tuple[float, float]]
"""When a medium is free, earliest first."""


class Sketch(NamedTuple):
    """The steps that take place, with their times. A pattern that cannot finish has an endless cost."""

    cost_ms: float
    steps: list[Step]
    turns: int


class Sketcher:
    """Times patterns on a scenario's devices and links."""

    def __init__(self, scenario: Scenario) -> None:
        prices = Prices(scenario)
        self.create_ms = list(prices.create_ms.values())
        self.verify_ms = [
            ms / scenario.parties[user - 1].device.cores for user, ms in prices.verify_ms.items()
        ]
        self._fare, self._broadcasts = prices.fare, scenario.broadcasts

    def sketch(self, pattern: Pattern, goal: int) -> Sketch:
        """Each user creates straight after her last release, and verifies signatures as they arrive."""
        play = Play(pattern, goal, self._broadcasts)
        cores_ms, steps = [0.0] * len(self.create_ms), []
        gaps: dict[str, Gaps] = defaultdict(lambda: [(0.0, math.inf)])
        connected_ms: dict[frozenset[int], float] = {}
        last_sent: dict[int, Step] = {}
        replied = None
        for step in play.steps:
            user = step.user
            if step.checks is not None:
                now, verify_ms = cores_ms[user], self.verify_ms[user]
                if step.carried:
                    now += self.create_ms[user]
                for arrival in sorted([copy[2].end_ms for copy in step.checks]):
                    now = (arrival if arrival > now else now) + verify_ms
                step.listed_ms = step.end_ms = cores_ms[user] = now
                steps.append(step)
            elif step.carried and step is not replied:
                replied = step.reply
                transfer, fare = self._cheapest(step, last_sent)
                if fare is None:
                    return Sketch(math.inf, [], 0)
                if not transfer.reply:
                    replied = None
                _time_message(transfer, fare, gaps, connected_ms)
                steps.append(transfer)
                last_sent[user] = step
        cost_ms = max(cores_ms) + _OTHERS_WEIGHT * sum(cores_ms) / len(cores_ms)
        return Sketch(cost_ms if steps else math.inf, steps, play.turns)

    def _cheapest(self, step: Step, last_sent: dict[int, Step]) -> tuple[Step, Fare | None]:
        """The transfer that carries a message, with its reply where that saves a transfer.

        A round trip may be quicker from the other side. If that side has nothing to say, she repeats herself.
        """
        user, peer, reply, step.reply = step.user, min(step.receivers), step.reply, None
        fare = self._fare(user + 1, peer + 1, len(step.carried))
        if fare is None or not fare.swaps:
            return step, fare
        count = len(step.carried)
        if reply and reply.carried:
            step.reply, count = reply, max(count, len(reply.carried))
            fare = self._fare(user + 1, peer + 1, count)
        back = self._fare(peer + 1, user + 1, count)
        if fare and back and back.hold_ms < fare.hold_ms and (step.reply or peer in last_sent):
            call = step.reply or Step(peer)
            call.carried = call.carried or dict([last_sent[peer].carried.copy().popitem()])
            call.receivers, call.reply, step.reply = {user}, step, None
            return call, back
        return step, fare


def _time_message(
    step: Step, fare: Fare, gaps: dict[str, Gaps], connected_ms: dict[frozenset[int], float]
) -> None:
    sources = [*step.carried.values(), *step.reply.carried.values()] if step.reply else step.carried.values()
    now = max([copy[2].end_ms for copy in sources if copy])
    if fare.connect_ms:
        pair = frozenset((step.user, *step.receivers))
        now = max(now, connected_ms.setdefault(pair, now + fare.connect_ms))
    now += fare.wait_ms
    if fare.medium:
        now = _book(gaps[fare.medium], now, fare.hold_ms)
    step.listed_ms, step.end_ms = now, now + fare.hold_ms + fare.travel_ms
    if step.reply:
        step.reply.end_ms = step.end_ms


def _book(gaps: Gaps, ready_ms: float, hold_ms: float) -> float:
    """Take the earliest gap that fits, and return the start."""
    place = len(gaps) - 1
    for earlier in reversed(range(place)):
        opens, closes = gaps[earlier]
        if closes < ready_ms + hold_ms:
            break
        if opens + hold_ms <= closes:
            place = earlier
    opens, closes = gaps[place]
    start = max(opens, ready_ms)
    left = ((opens, start), (start + hold_ms, closes))
    gaps[place : place + 1] = [gap for gap in left if gap[1] - gap[0] >= hold_ms and gap[1] > gap[0]]
    return start
