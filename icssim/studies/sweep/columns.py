"""The figures of a sweep's row. Each column is declared here and nowhere else."""

from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter
from typing import Any, NamedTuple

from icssim.analysis.cost_model import cost_indicator
from icssim.analysis.ratios import family_base, time_of
from icssim.analysis.statistics import Interval, Summary
from icssim.base.notes import Note
from icssim.base.units import finite_or_none
from icssim.base.version import __version__
from icssim.studies.judge import DeadlineCheck, outlasts_the_contract
from icssim.studies.outcome import Outcome
from icssim.studies.plausible import mean_ends_ms
from icssim.studies.sweep.note_cells import note_codes, note_texts

Figures = dict[str, Any]
"""By column. One that is endless, unknown or does not apply is None."""


class AgainstBaseline(NamedTuple):
    """A point beside its baseline. The times are not compared if a replication of either failed."""

    name: str
    signature_ratio: float | None
    ratio: float | None = None
    difference_ms: float | None = None
    interval: Interval | None = None


class Point(NamedTuple):
    """What the columns are read from."""

    outcome: Outcome
    time: Summary
    deadline: DeadlineCheck | None
    baseline: AgainstBaseline | None
    notes: list[Note]


class Column(NamedTuple):
    """A column's type, and where its value comes from."""

    kind: type
    read: Callable[[Point], Any]


def _at(kind: type, place: str, end: int | None = None) -> Column:
    """The attribute at a place such as `time.mean`, or one end of it if that is an interval."""
    part, _, attribute = place.partition(".")

    def read(point: Point) -> Any:
        owner = getattr(point, part)
        value = None if owner is None else attrgetter(attribute)(owner)
        return value if value is None or end is None else value[end]

    return Column(kind, read)


def _plausible(end: int) -> Column:
    return Column(float, lambda point: (mean_ends_ms(point.outcome) or (None, None))[end])


def _cost(point: Point) -> tuple[float | None, str | None]:
    """The cost indicator and its base key, where all users are alike and sign each level."""
    scenario, algorithm = point.outcome.scenario, point.outcome.settings.algorithm
    user, levels = scenario.parties[0], scenario.settings.prolongations
    are_alike = all(replace(each, name=user.name) == user for each in scenario.parties)
    if not (scenario.schedule and algorithm and levels and are_alike) or scenario.is_chained:
        return None, None
    base = family_base(user.device, user.state, algorithm)
    create, verify, base_create = (
        (time_of(user.device, user.state, name, operation, "median") or 0) / user.speed_at(operation)
        for name, operation in ((algorithm, "create"), (algorithm, "verify"), (base, "create"))
    )
    if not (create and base_create):
        return None, None
    return cost_indicator(create / base_create, verify / create, len(scenario.parties), levels), base


_FROM_THE_JUDGE = Column(int, lambda _: None)  # filled in once all the rivals have run

COLUMNS = {
    "signatures": _at(int, "outcome.counts.signatures"),
    "verifications": _at(int, "outcome.counts.verifications"),
    "messages": _at(int, "outcome.counts.messages"),
    "bytes": _at(int, "outcome.counts.bytes"),
    "mean_ms": _at(float, "time.mean"),
    "p50_ms": _at(float, "time.p50"),
    "p95_ms": _at(float, "time.p95"),
    "p99_ms": _at(float, "time.p99"),
    "sd_ms": _at(float, "time.sd"),
    "mean_ci95_low_ms": _at(float, "time.mean_ci95", 0),
    "mean_ci95_high_ms": _at(float, "time.mean_ci95", 1),
    "p95_ci95_low_ms": _at(float, "time.p95_ci95", 0),
    "p95_ci95_high_ms": _at(float, "time.p95_ci95", 1),
    "low_ms": _plausible(0),
    "high_ms": _plausible(1),
    "completed": _at(float, "outcome.times.completed"),
    "mean_if_completed_ms": _at(float, "time.mean_if_completed"),
    "lowest_level": _at(int, "outcome.lowest_level"),
    "stops_short": _at(bool, "outcome.stops_short"),
    "expired_ms": Column(float, lambda point: outlasts_the_contract(point.outcome)),
    "rank": _FROM_THE_JUDGE,
    "rivals": _FROM_THE_JUDGE,
    "energy_mj": _at(float, "outcome.total_energy_mj"),
    "energy_floor_mj": _at(float, "outcome.energy_floor_mj"),
    "signings_per_charge": _at(float, "outcome.fewest_signings_per_charge"),
    "cost_indicator": Column(float, lambda point: _cost(point)[0]),
    "outer_base": Column(str, lambda point: _cost(point)[1]),
    "deadline_limit_ms": _at(float, "deadline.limit_ms"),
    "deadline_quantile": _at(float, "deadline.quantile"),
    "deadline_quantile_ms": _at(float, "deadline.time_ms"),
    "deadline_quantile_ci95_low_ms": _at(float, "deadline.time_ci95", 0),
    "deadline_quantile_ci95_high_ms": _at(float, "deadline.time_ci95", 1),
    "deadline_low_ms": _at(float, "deadline.low_ms"),
    "deadline_high_ms": _at(float, "deadline.high_ms"),
    "deadline_probability": _at(float, "deadline.probability"),
    "verdict": _at(str, "deadline.verdict"),
    "baseline": _at(str, "baseline.name"),
    "baseline_signature_ratio": _at(float, "baseline.signature_ratio"),
    "baseline_ratio": _at(float, "baseline.ratio"),
    "diff_ms": _at(float, "baseline.difference_ms"),
    "diff_ci95_low_ms": _at(float, "baseline.interval", 0),
    "diff_ci95_high_ms": _at(float, "baseline.interval", 1),
    "threshold": _at(int, "outcome.scenario.threshold"),
    "replications": _at(int, "outcome.settings.replications"),
    "seed": _at(int, "outcome.settings.seed"),
    "version": Column(str, lambda _: __version__),
    "notes": Column(str, lambda point: note_texts(point.notes)),
    "note_codes": Column(str, lambda point: note_codes(point.notes)),
}


def figures_of(point: Point) -> Figures:
    """A cell for each column."""
    values = {name: finite_or_none(column.read(point)) for name, column in COLUMNS.items()}
    return {name: None if value is None else COLUMNS[name].kind(value) for name, value in values.items()}


def parse_cell(name: str, text: str) -> Any:
    """A figure as it was before the CSV made it text."""
    if not text:
        return None
    kind = COLUMNS[name].kind
    return text == "True" if kind is bool else kind(text)
