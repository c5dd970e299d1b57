"""Why a run takes the time that it does: the critical path, and the bound that no order beats."""

import math
from collections import defaultdict
from dataclasses import dataclass

from icssim.analysis.bounds import critical_times_ms, lower_bound_ms
from icssim.analysis.ratios import ratio
from icssim.engines.simulate import on_mean_times
from icssim.protocols.graph import CREATE, VERIFY
from icssim.studies.outcome import Outcome
from icssim.workload.precedence import Precedence

_PART_OF_ACTIVITY = {"sending": "transfer", "travelling": "travel", "waiting": "waiting"}


@dataclass(frozen=True)
class LowerBound:
    """What no order can beat. It is left out where a run ends at a finish."""

    time_ms: float | None
    distance: float | None
    """How far above it the mean lies, as a share of the bound."""


@dataclass(frozen=True)
class CriticalPath:
    """The critical path on mean durations by kind of work, and who holds most of it."""

    create_ms: float
    verify_ms: float
    transfer_ms: float
    """Holding a medium."""
    travel_ms: float
    waiting_ms: float
    """For a connection, a connection event or credit."""
    other_ms: float
    total_ms: float
    bottleneck: str | None
    bottleneck_share: float | None


def lower_bound(outcome: Outcome) -> LowerBound:
    """The bound, and the mean's distance from it."""
    if outcome.workload.finish is not None:
        return LowerBound(None, None)
    bound = lower_bound_ms(outcome.workload)
    relative = ratio(outcome.times.mean_if_completed, bound)
    # The true mean is never under the bound; a sampled one can be, by chance.
    return LowerBound(bound, None if relative is None else max(round(relative - 1, 12), 0.0))


def critical_path(outcome: Outcome) -> CriticalPath:
    """Where the time goes."""
    by_part = dict.fromkeys((CREATE, VERIFY, *_PART_OF_ACTIVITY.values(), "other"), 0.0)
    by_holder: dict[str, float] = defaultdict(float)
    for purpose, length in critical_times_ms(_form_on_mean_times(outcome)).items():
        computed = purpose.operation if purpose.operation in (CREATE, VERIFY) else "other"
        by_part[_PART_OF_ACTIVITY.get(purpose.activity, computed)] += length
        by_holder[purpose.label] += length
    total = sum(by_part.values())
    bottleneck = max(by_holder, key=by_holder.__getitem__) if total else None
    return CriticalPath(
        **{f"{part}_ms": length for part, length in by_part.items()},
        total_ms=total,
        bottleneck=bottleneck,
        bottleneck_share=by_holder[bottleneck] / total if bottleneck else None,
    )


def _form_on_mean_times(outcome: Outcome) -> Precedence:
    """Without a planned order, or with a quorum that may have lost a member, SimPy shows the order."""
    workload = outcome.workload
    if workload.finish is not None:
        execution = on_mean_times(workload, outcome.scenario.aborts, certain_failures=True)
        if math.isfinite(execution.time_ms):
            return Precedence.of(execution.as_served())
    return Precedence.of(on_mean_times(workload).as_served()) if workload.first_come else outcome.form
