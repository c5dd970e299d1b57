"""The figures of points that are rivals. A worker runs just this, and reads no file."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from icssim.analysis.ratios import ratio
from icssim.base.errors import InputError
from icssim.base.notes import Note, Weight
from icssim.base.version import __version__
from icssim.protocols.schedules import allows
from icssim.scenario import Scenario
from icssim.studies.judge import Entrant, check_deadline, paired_difference, rank_runs
from icssim.studies.outcome import Outcome, evaluate
from icssim.studies.run_notes import notes_of
from icssim.studies.sweep.columns import AgainstBaseline, Figures, Point, figures_of

MOST_REPLICATIONS_FOR_PRECISION = 1_000_000

Rivals = Sequence[Scenario]
Computed = list[Figures | str]
"""For each rival its figures, or the reason why it cannot run."""


class Options(NamedTuple):
    """What a sweep asks of every point, besides its scenario."""

    baseline: str | None = None
    precision: float | None = None
    version: str = __version__


def compute_all(groups: Sequence[Rivals], options: Options) -> list[Computed]:
    """Simulate each group of rivals, and rank them."""
    if options.version != __version__:
        raise InputError(
            f"a worker has icssim {__version__}, not {options.version}; install one version everywhere"
        )
    return [_ranked(rivals, options) for rivals in groups]


def _ranked(rivals: Rivals, options: Options) -> Computed:
    results: Computed = []
    entrants: dict[int, Entrant] = {}
    for place, scenario in enumerate(rivals):
        try:
            point = _point(scenario, options)
        except InputError as error:
            results.append(str(error))
        else:
            results.append(figures_of(point))
            entrants[place] = Entrant.of(point.outcome)
    ranks = rank_runs(entrants)
    for place, figures in enumerate(results):
        if not isinstance(figures, str):
            figures.update(rank=ranks.get(place), rivals=len(rivals))
    return results


def _point(scenario: Scenario, options: Options) -> Point:
    outcome = evaluate(scenario)
    if options.precision:
        outcome = _tightened(outcome, options.precision)
    notes, baseline, order = notes_of(outcome), None, outcome.settings.order
    if options.baseline and not allows(options.baseline, order):
        notes.append(Note("no-baseline", "protocol", f"The baseline cannot follow the order {order}."))
    elif options.baseline:
        baseline = _against_baseline(outcome, options.baseline, notes)
    if options.precision and _looseness(outcome) > options.precision:
        text = f"The precision was not reached within {MOST_REPLICATIONS_FOR_PRECISION:,} replications."
        notes.append(Note("precision-missed", "statistics", text, Weight.DECISIVE))
    return Point(outcome, outcome.times.summary(), check_deadline(outcome), baseline, notes)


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
        outcome = evaluate(outcome.scenario, {"replications": needed})
    return outcome


def _against_baseline(outcome: Outcome, baseline: str, notes: list[Note]) -> AgainstBaseline:
    is_baseline = outcome.settings.schedule == baseline
    other = outcome if is_baseline else evaluate(outcome.scenario, {"schedule": baseline})
    signatures = ratio(outcome.counts.signatures, other.counts.signatures)
    if min(outcome.times.completed, other.times.completed) < 1:
        return AgainstBaseline(baseline, signatures)
    difference = paired_difference(Entrant.of(outcome), Entrant.of(other))
    if difference.interval is None:
        text = (
            "The difference has no interval: rare events weigh on it, and the replications hold too few "
            "of them."
        )
        notes.append(Note("open-interval", "statistics", text, Weight.DECISIVE))
    return AgainstBaseline(baseline, signatures, ratio(outcome.times.mean, other.times.mean), *difference)
