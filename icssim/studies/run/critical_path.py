"""Why a run takes the time that it does: the critical path, and the bound that no order beats."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from icssim.analysis.ratios import ratio
from icssim.analysis.schedule_bound import any_schedule_ms
from icssim.engines.execution import Detail
from icssim.engines.sampler import Means
from icssim.engines.simulate import Simulator
from icssim.profiles.links.rules import Clock
from icssim.protocols.graph import CREATE, VERIFY
from icssim.studies.outcome import Outcome
from icssim.workload.work import Purpose

_MOST_PHASES, _NODES_FOR_PHASES = 64, 200_000
_PART_OF_ACTIVITY = {"sending": "transfer", "travelling": "travel", "waiting": "waiting"}


@dataclass(frozen=True)
class LowerBound:
    """What no order can beat. It is left out where a run ends at a finish."""

    time_ms: float | None
    distance: float | None
    """How far above it the mean lies, as a share of the bound."""
    any_schedule_ms: float | None
    """What no fair schedule can beat, where that is proved."""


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
    bound = outcome.lower_bound_ms
    if bound is None:
        return LowerBound(None, None, None)
    relative = ratio(outcome.times.mean_if_completed, bound)
    # The true mean is never under the bound; a sampled one can be, by chance.
    distance = None if relative is None else max(round(relative - 1, 12), 0.0)
    if outcome.stops_short:
        return LowerBound(bound, distance, None)
    return LowerBound(
        bound, distance, any_schedule_ms(outcome.scenario, is_random=outcome.workload.is_random)
    )


def critical_path(outcome: Outcome) -> CriticalPath:
    """Where the time goes."""
    by_part = dict.fromkeys((CREATE, VERIFY, *_PART_OF_ACTIVITY.values(), "other"), 0.0)
    by_holder: dict[str, float] = defaultdict(float)
    for purpose, length in _critical_times_ms(outcome):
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


def _critical_times_ms(outcome: Outcome) -> Iterator[tuple[Purpose, float]]:
    """What the critical path is spent on, on mean durations. It is averaged over the phases of clocks."""
    workload, cases = outcome.workload, 1
    if any(isinstance(work.rule, Clock) for work, _ in workload.work_counts):
        cases = min(max(_NODES_FOR_PHASES // len(workload.works), 1), _MOST_PHASES)
    if cases == 1 and workload.finish is None and outcome.simulator.takes_shortcut:
        yield from outcome.simulator.form.critical_times_ms(workload.mean_durations)
        return
    log = None
    if workload.finish is not None:  # a quorum may have lost a member for good
        log = outcome.simulator.log_of(Means(cases, certain_failures=True), Detail.SPANS)
    if log is None or math.isinf(log.times_ms.max()):
        log = Simulator(workload).log_of(Means(cases), Detail.SPANS)
    for case in range(cases):
        for stretch in log.execution(case).critical_path():
            yield stretch.purpose, stretch.length_ms / cases
