"""How wrong an answer may be: the mean over the plausible ranges, and what to measure to narrow it."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from icssim.base.units import finite_or_none, format_ms
from icssim.profiles.catalogue import bundled
from icssim.profiles.channel import Channel
from icssim.profiles.quantities import DATA_RATE, POWER, TIME
from icssim.reports.sections import Command
from icssim.scenario import Scenario
from icssim.scenario.ranges import Range
from icssim.studies.outcome import Outcome

Ends = tuple[float, float]


@dataclass(frozen=True)
class RangeEffect:
    """One range, in its number's own unit. An infinite end is no cap."""

    path: str
    low: float
    high: float
    unit: str
    text: str
    effect_ms: float
    """How far the mean moves from one end to the other, with all else as it is."""
    source: str
    command: str | None
    """What measures it. A setting has none: it is looked up."""


@dataclass(frozen=True)
class Plausible:
    """The mean with everything fast and everything slow, widened to hold the nominal mean."""

    low_ms: float
    high_ms: float
    low_mj: float | None
    high_mj: float | None
    ranges: list[RangeEffect]
    """The largest effect comes first."""

    def to_dict(self, wins: float | None) -> dict[str, Any]:
        """The JSON's field, with the share of settings that this one wins against its rivals."""
        return dict(finite_or_none(asdict(self) | {"wins": wins}))


def mean_ends_ms(outcome: Outcome) -> Ends | None:
    """The two ends of the plausible range. None without ranges."""
    if not outcome.ranges:
        return None
    means = [outcome.times.mean, *map(outcome.mean_ms_of, outcome.corners)]
    return min(means), max(means)


def plausible_of(outcome: Outcome) -> Plausible | None:
    """The ends, and each range's part in them."""
    ends = mean_ends_ms(outcome)
    if ends is None:
        return None
    effects = sorted((_effect(outcome, each) for each in outcome.ranges), key=lambda each: -each.effect_ms)
    low_mj, high_mj = _energy_ends_mj(outcome)
    return Plausible(*ends, low_mj, high_mj, effects)


def _energy_ends_mj(outcome: Outcome) -> Ends | tuple[None, None]:
    if outcome.total_energy_mj is None:
        return None, None
    totals = [total for each in (outcome, *outcome.corners) if (total := each.total_energy_mj) is not None]
    return min(totals), max(totals)


def _effect(outcome: Outcome, each: Range) -> RangeEffect:
    low_ms, high_ms = outcome.means_at_ends_ms(each)
    effect_ms = 0.0 if low_ms == high_ms else abs(high_ms - low_ms)  # both may be endless
    return RangeEffect(
        each.path.name,
        each.low,
        each.high,
        each.quantity.unit,
        each.in_words,
        effect_ms,
        each.source,
        _measuring(outcome.scenario, each),
    )


def _measuring(scenario: Scenario, each: Range) -> str | None:
    path = each.path
    if path.kind == "speed":
        return "icssim profile measure -o my-device.yaml"
    if path.kind == "link" and path.key in ("rtt", "loss"):
        return "icssim profile import ping.txt -o my-link.yaml"
    if path.kind in ("link", "power") and each.quantity in (TIME, DATA_RATE, POWER):
        # A flag may have given the channel, which the scenarios of the runs then lack.
        channel = scenario.channel.name if scenario.channel and path.name.startswith("link.") else None
        start = f" --channel {channel}" if channel in bundled(Channel) else ""
        return f"icssim calibrate runs.csv{start} --fit {path.name} -o my-{path.kind}.yaml"
    return None


def ends_in_words(low_ms: float, high_ms: float) -> str:
    """Such as `2 s to 3.1 s`."""
    return " to ".join(dict.fromkeys((format_ms(low_ms), format_ms(high_ms))))


def measure_next(effects: list[RangeEffect]) -> list[Command]:
    """The range that moves the mean most, and the command that measures it. Nothing if none moves it."""
    if not effects or not effects[0].effect_ms:
        return []
    first = effects[0]
    effect = f"moves the mean by {format_ms(first.effect_ms)}"
    if math.isinf(first.effect_ms):
        effect = "decides whether every run finishes"
    advice = f"Measure next: {first.path} ({first.text}), which {effect}."
    if first.path.startswith("speed"):
        advice += " On that device:"
    return [Command(advice, first.command or f"Look it up, and add --set {first.path}=VALUE")]
