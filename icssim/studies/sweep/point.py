"""The figures of one point. This is all that a worker runs, and it reads no file."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from icssim.analysis.ratios import ratio
from icssim.base.errors import InputError
from icssim.base.notes import Note, Weight
from icssim.base.units import finite_or_none
from icssim.base.version import __version__
from icssim.protocols.schedules import allows
from icssim.scenario import Scenario
from icssim.studies.outcome import Outcome
from icssim.studies.paired import paired_difference
from icssim.studies.remarks import notes_of
from icssim.studies.sweep.notes import note_cells

MOST_REPLICATIONS_FOR_PRECISION = 1_000_000
Figures = dict[str, Any]

_ALWAYS: dict[str, type] = {
    "signatures": int,
    "messages": int,
    **dict.fromkeys(("mean_ms", "p50_ms", "p95_ms", "p99_ms", "sd_ms"), float),
    **{f"{figure}_ci95_{end}_ms": float for figure in ("mean", "p95") for end in ("low", "high")},
    "verifications": int,
    "bytes": int,
    "energy_mj": float,
    "completed": float,
    "mean_if_completed_ms": float,
    "lowest_level": int,
}
_WITH_DEADLINE: dict[str, type] = {"deadline_probability": float, "verdict": str}
_PAIRED = ("baseline_ratio", "diff_ms", "diff_ci95_low_ms", "diff_ci95_high_ms")
_WITH_BASELINE: dict[str, type] = {"baseline": str, "baseline_signature_ratio": float} | dict.fromkeys(
    _PAIRED, float
)
_RECORD: dict[str, type] = {"replications": int, "seed": int, "version": str, "notes": str, "note_codes": str}
_AT_QUANTILE: dict[str, type] = {"deadline_quantile": float, "deadline_quantile_ms": float}
FIGURE_TYPES = _ALWAYS | _WITH_DEADLINE | _WITH_BASELINE | _RECORD | _AT_QUANTILE


class Options(NamedTuple):
    baseline: str | None = None
    precision: float | None = None
    version: str = __version__


def figure_columns(options: Options, has_deadline: bool) -> list[str]:
    """A new column goes last, so that scripts which count columns keep reading the same figures."""
    return [
        *_ALWAYS,
        *(_WITH_DEADLINE if has_deadline else ()),
        *(_WITH_BASELINE if options.baseline else ()),
        *_RECORD,
        *(_AT_QUANTILE if has_deadline else ()),
    ]


def compute_all(scenarios: Sequence[Scenario], options: Options) -> list[Figures | str]:
    """For each scenario its figures, or the reason why it cannot run."""
    if options.version != __version__:
        raise InputError(
            f"a worker has icssim {__version__}, not {options.version}; install one version everywhere"
        )
    results: list[Figures | str] = []
    for scenario in scenarios:
        try:
            results.append(_compute(scenario, options))
        except InputError as error:
            results.append(str(error))
    return results


def _changed(scenario: Scenario, **settings: Any) -> Scenario:
    return replace(scenario, settings=scenario.settings.model_copy(update=settings))


def _looseness(outcome: Outcome) -> float:
    """The larger half-width of the mean's and the p95's interval, as a share of the figure."""
    times = outcome.times
    estimates = ((times.mean, times.mean_interval), (times.quantile(0.95), times.quantile_interval(0.95)))
    widths = [(high - low) / 2 / value for value, (low, high) in estimates if 0 < value < math.inf]
    return max((math.inf if math.isnan(width) else width for width in widths), default=0.0)


def _tightened(outcome: Outcome, precision: float) -> Outcome:
    while (looseness := _looseness(outcome)) > precision:
        count = outcome.settings.replications
        if count >= MOST_REPLICATIONS_FOR_PRECISION:
            break
        # An interval narrows with the square root of the count; aim a little beyond that.
        growth = min(max(1.1 * (looseness / precision) ** 2, 1.25), 100) if looseness < math.inf else 4
        needed = min(math.ceil(count * growth), MOST_REPLICATIONS_FOR_PRECISION)
        outcome = Outcome(_changed(outcome.scenario, replications=needed), outcome.workload)
    return outcome


def _against_baseline(outcome: Outcome, baseline: str, notes: list[Note]) -> Figures:
    """The ratios to the baseline, and the difference from it."""
    same = outcome.settings.schedule == baseline
    other = outcome if same else Outcome(_changed(outcome.scenario, schedule=baseline))
    signatures = ratio(outcome.counts.signatures, other.counts.signatures)
    figures = {"baseline": baseline, "baseline_signature_ratio": signatures}
    ours, theirs = outcome.times, other.times
    if min(ours.completed, theirs.completed) < 1:
        return figures
    mean, interval = paired_difference(outcome, other)
    low, high = interval or (-math.inf, math.inf)
    if interval is None:
        text = (
            "The difference has no interval: rare events weigh on it, and the replications hold too few "
            "of them."
        )
        notes.append(Note("open-difference", "statistics", text, Weight.DECISIVE))
    return figures | dict(zip(_PAIRED, (ratio(ours.mean, theirs.mean), mean, low, high), strict=True))


def _compute(scenario: Scenario, options: Options) -> Figures:
    outcome = Outcome(scenario)
    if options.precision:
        outcome = _tightened(outcome, options.precision)
    times, settings, notes = outcome.times, outcome.settings, notes_of(outcome)
    summary = asdict(times.summary())
    figures: Figures = {
        **outcome.counts._asdict(),
        **{f"{key}_ms": summary[key] for key in ("mean", "p50", "p95", "p99", "sd", "mean_if_completed")},
        **{
            f"{key}_ci95_{end}_ms": bound
            for key in ("mean", "p95")
            for end, bound in zip(("low", "high"), summary[f"{key}_ci95"], strict=True)
        },
        "energy_mj": outcome.total_energy_mj,
        "completed": times.completed,
        "lowest_level": outcome.lowest_level,
    }
    if settings.deadline is not None:
        figures["deadline_probability"] = times.share_within(settings.deadline)
        figures["verdict"] = times.verdict(settings.deadline, settings.quantile)
        figures["deadline_quantile"] = settings.quantile
        figures["deadline_quantile_ms"] = times.quantile(settings.quantile)
    if options.baseline and not allows(options.baseline, settings.order):
        text = f"The baseline cannot follow the order {settings.order}."
        notes.append(Note("no-baseline", "protocol", text))
    elif options.baseline:
        figures |= _against_baseline(outcome, options.baseline, notes)
    if options.precision and _looseness(outcome) > options.precision:
        text = f"The precision was not reached within {MOST_REPLICATIONS_FOR_PRECISION:,} replications."
        notes.append(Note("precision-missed", "statistics", text, Weight.DECISIVE))
    figures |= {"replications": settings.replications, "seed": settings.seed, "version": __version__}
    known = finite_or_none(figures | note_cells(notes))
    return {key: kind(known[key]) for key, kind in FIGURE_TYPES.items() if known.get(key) is not None}
