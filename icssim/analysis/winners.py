"""Which of the report's schedules is fastest at which round trip, by their closed forms.

Each form is a straight line in the round trip: the time spent computing, plus one round trip a message.
"""

import math
from collections import defaultdict
from typing import NamedTuple

from icssim.protocols.schedules import BUILT_IN, SCHEDULES
from icssim.protocols.schedules.schedule import Calls, Size


class Reign(NamedTuple):
    """The schedules that are fastest, several only if they tie, until the round trip reaches `up_to_ms`."""

    schedules: list[str]
    up_to_ms: float


class _Line(NamedTuple):
    computing_ms: float
    messages: int


def reigns(users: int, prolongations: int, create: float, verify: float) -> list[Reign]:
    """From a round trip of zero upwards. Rings are closed, so that all end with the same contract."""
    lines = _lines(Size(users, prolongations, closing=True), Calls(create, verify))
    found, leader = [], min(lines)
    while rivals := [line for line in lines if line.messages < leader.messages]:
        crossing, _, successor = min((_crossing(leader, rival), rival.messages, rival) for rival in rivals)
        found.append(Reign(lines[leader], crossing))
        leader = successor
    return [*found, Reign(lines[leader], math.inf)]


def _lines(size: Size, calls: Calls) -> dict[_Line, list[str]]:
    lines = defaultdict(list)
    for name in SCHEDULES:
        counts, computing_ms = BUILT_IN[name].counts(size), BUILT_IN[name].computing_ms(size, calls)
        assert counts is not None and computing_ms is not None
        lines[_Line(_rounded(computing_ms), counts.messages)].append(name)
    return lines


def _crossing(leader: _Line, rival: _Line) -> float:
    return _rounded((rival.computing_ms - leader.computing_ms) / (leader.messages - rival.messages))


def _rounded(ms: float) -> float:
    """So that rounding errors break no tie."""
    return float(f"{ms:.12g}")
