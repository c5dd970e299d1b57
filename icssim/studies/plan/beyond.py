"""Whether a choice that the plan was not asked to search would have done better."""

from collections.abc import Collection, Sequence
from itertools import product

from icssim.base.errors import InputError
from icssim.base.units import format_ms
from icssim.protocols.schedules import BUILT_IN, SCHEDULES
from icssim.scenario.request import Request
from icssim.studies.plan.search import Ladder, Option
from icssim.studies.plan.space import Point

_ONLY_WHEN_ASKED: dict[str, list[str]] = {
    "schedule": [name for name in BUILT_IN if name not in SCHEDULES],
    "prolong_by": ["hash-chain"],
}


def wider_search(
    request: Request, ranked: Sequence[Option], rungs: Sequence[Point], asked: Collection[str]
) -> str | None:
    """A line that names flags with which more prolongations fit, or with which anything fits at all."""
    leader = ranked[0]
    if not leader.scenario.schedule:
        return None
    reached = leader.scenario.settings.prolongations if leader.verdict == "fits" else 0
    higher = [rung for rung in rungs if not reached or rung.get("prolongations", 0) > reached]
    if not higher:
        return None
    # One order stands for all: it matters little, and this should cost less than the search did.
    searched = [option.point for option in ranked if option.point["order"] == leader.point["order"]]
    for changes in _widenings(leader, asked):
        found = _best_of([point | change for change in changes for point in searched], request, higher)
        if found:
            return _line(found, changes[0], missed=not reached)
    return None


def _widenings(leader: Option, asked: Collection[str]) -> list[list[Point]]:
    """The values that each flag would add, and then those of all the flags together."""
    open_keys = {
        key: choices
        for key, choices in _ONLY_WHEN_ASKED.items()
        if key not in asked and getattr(leader.scenario.settings, key) not in choices
    }
    widenings = [[{key: choice} for choice in choices] for key, choices in open_keys.items()]
    if len(open_keys) > 1:
        widenings.append([dict(zip(open_keys, both, strict=True)) for both in product(*open_keys.values())])
    return widenings


def _best_of(points: list[Point], request: Request, rungs: Sequence[Point]) -> Option | None:
    """The highest option that fits, of the configuration that is fastest on the lowest rung."""
    ladders = []
    for point in _distinct(points, rungs[0]):
        ladder = Ladder(request, point, rungs)
        try:
            if ladder.option(0).verdict == "fits":
                ladders.append(ladder)
        except InputError:
            continue  # such as a broadcast on a channel that has none
    if not ladders:
        return None
    fastest = min(ladders, key=lambda ladder: ladder.option(0).time_ms)
    return fastest.option(fastest.climb())


def _distinct(points: list[Point], rung: Point) -> list[Point]:
    distinct: list[Point] = []
    for point in points:
        configuration = {key: value for key, value in point.items() if key not in rung}
        if configuration not in distinct:
            distinct.append(configuration)
    return distinct


def _line(option: Option, keys: Collection[str], missed: bool) -> str:
    settings = option.scenario.settings
    flags = " ".join(f"--{key.replace('_', '-')} {getattr(settings, key)}" for key in keys)
    gain = f"{settings.prolongations} prolongation{'s' * (settings.prolongations != 1)}"
    if settings.risk:
        gain += f", a risk of {format_ms(settings.risk)}"
    if missed:
        return f"A wider search would meet the deadline: {flags} fits it with {gain}."
    return f"A wider search would fit a smaller risk: {flags} fits with {gain}."
