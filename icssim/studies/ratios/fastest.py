"""Which schedule a device's times favour: on a given channel by simulation, and else by the closed forms.

Each form is a straight line in the round trip: the time spent computing, plus one round trip a message.
"""

import math
from collections import defaultdict
from typing import Any, NamedTuple

from icssim.base.errors import InputError
from icssim.base.units import finite_or_none, format_ms
from icssim.profiles.channel import Channel
from icssim.protocols.schedules import BUILT_IN
from icssim.protocols.schedules.schedule import Calls, Size
from icssim.reports.wording import listed
from icssim.studies.run.comparison import compare


class Advice(NamedTuple):
    """The last fields of a row of ratios."""

    fastest_schedule: str | None
    """Of several that tie, the first."""
    fastest_up_to_rtt_ms: float | None
    advice: str | None


NO_ADVICE = Advice(None, None, None)


def from_simulation(channel: Channel, **keys: Any) -> Advice:
    """The verdict that `run --schedule all` gives."""
    try:
        comparison = compare(channel=channel, **keys)
    except InputError as error:  # such as an algorithm of unknown size; the other rows still have advice
        return Advice(None, None, f"no advice, as {error}")
    leading = comparison._leaders
    if not leading:
        return Advice(None, None, f"no schedule finishes in every replication on {channel.name}")
    verdict = "is fastest" if len(leading) == 1 else "tie"
    left_out = "".join(f"; {note.text.removesuffix('.')}" for note in comparison._left_out)
    return Advice(leading[0], None, f"{listed(leading)} {verdict} on {channel.name}{left_out}")


def from_closed_forms(users: int, prolongations: int, create_ms: float, verify_ms: float) -> Advice:
    """Which schedule wins up to which round trip."""
    first, *later = reigns(users, prolongations, create_ms, verify_ms)
    advice = f"{first.names} wins at every round trip"
    if later:
        steps = [f"then {each.names} up to {format_ms(each.up_to_ms)}" for each in later[:-1]]
        opening = f"{first.names} wins up to a round trip of {format_ms(first.up_to_ms)}"
        advice = ", ".join([opening, *steps, f"then {later[-1].names}"])
    advice = f"on a shared channel of round trips, {advice}"
    return Advice(first.schedules[0], finite_or_none(first.up_to_ms), advice)


class Reign(NamedTuple):
    """The schedules that are fastest, several only if they tie, until the round trip reaches `up_to_ms`."""

    schedules: list[str]
    up_to_ms: float

    @property
    def names(self) -> str:
        """The schedules, in words."""
        return " or ".join(self.schedules)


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
    for name, schedule in BUILT_IN.items():
        counts, computing_ms = schedule.counts(size), schedule.computing_ms(size, calls)
        if schedule.needs_broadcast or counts is None or computing_ms is None:
            continue  # those without a closed form are made for overlapped timing, and never win in lockstep
        lines[_Line(_rounded(computing_ms), counts.messages)].append(name)
    return lines


def _crossing(leader: _Line, rival: _Line) -> float:
    return _rounded((rival.computing_ms - leader.computing_ms) / (leader.messages - rival.messages))


def _rounded(ms: float) -> float:
    """So that rounding errors break no tie."""
    return float(f"{ms:.12g}")
