"""Why a run takes the time that it does: the closed form, the bound, the critical path, sensitivities."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from icssim.analysis.bounds import critical_times_ms, lower_bound_ms
from icssim.analysis.ratios import ratio
from icssim.engines.simulate import on_mean_times
from icssim.protocols.graph import CREATE, HASH, HASH_ALGORITHM, VERIFY
from icssim.protocols.schedules.schedule import Calls, Size
from icssim.scenario import Scenario
from icssim.studies.outcome import Outcome
from icssim.workload.precedence import Precedence
from icssim.workload.work import Work

_STEP = 0.10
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


@dataclass(frozen=True)
class Sensitivity:
    """The change in the mean when one device, or one link, takes 10% less or more."""

    what: str
    faster_ms: float
    slower_ms: float


def closed_form_ms(outcome: Outcome, statistic: str = "mean") -> float | None:
    """The schedule's formula on the slowest device's times and the mean transfer, where it applies."""
    settings, scenario, schedule = outcome.settings, outcome.scenario, outcome.scenario.schedule
    if not (schedule and settings.prolongations and settings.algorithm) or not _is_plain(outcome):
        return None
    calls = Calls(
        _slowest_ms(scenario, settings.algorithm, CREATE, statistic),
        _slowest_ms(scenario, settings.algorithm, VERIFY, statistic),
        _slowest_ms(scenario, HASH_ALGORITHM, HASH, statistic),
    )
    on_channel = [
        (work, count) for work, count in outcome.workload.work_counts if work.purpose.medium is not None
    ]
    if any(leg.rest or leg.losses for work, _ in on_channel for leg in work.legs):
        return None
    if any(work.purpose.activity in ("waiting", "travelling") for work, _ in on_channel):
        return None
    transferring_ms = math.fsum(
        count * (leg.fixed_ms + (getattr(leg.varying, statistic) if leg.varying else 0))
        for work, count in on_channel
        for leg in work.legs
    )
    rtt = transferring_ms / outcome.counts.messages
    size = Size(len(scenario.parties), settings.prolongations, settings.closing, scenario.is_chained)
    return schedule.lockstep_ms(size, calls, rtt)


def _slowest_ms(scenario: Scenario, algorithm: str, operation: str, statistic: str) -> float:
    """Only a hash time can be missing, and then hashing takes no time."""
    slowest_ms = 0.0
    for party in scenario.parties:
        times = party.device.states[party.state].get(algorithm)
        if times and operation in times.operations:
            usual_ms = float(getattr(times.operations[operation].duration, statistic))
            slowest_ms = max(slowest_ms, usual_ms / party.speed_at(operation))
    return slowest_ms


def _is_plain(outcome: Outcome) -> bool:
    """Whether it is the report's case: round-robin in lockstep on one shared channel, and no more."""
    settings, scenario = outcome.settings, outcome.scenario
    if settings.keygen or settings.certificates or settings.cold_start or scenario.aborts:
        return False
    is_one_channel = len(scenario.media) == 1 and scenario.media[0].channel.shared is True
    is_reordered = scenario.schedule and scenario.schedule.follows_order and settings.order != "round-robin"
    return is_one_channel and not is_reordered and settings.timing == "lockstep"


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


def sensitivities(outcome: Outcome) -> list[Sensitivity]:
    """A row for each party and each medium, on the same draws."""
    scenario = outcome.scenario
    subjects: list[tuple[str, Callable[[Work], bool]]] = [
        (f"{party.called} ({party.device.name})", partial(_is_computed_by, user))
        for user, party in enumerate(scenario.parties, 1)
    ]
    subjects += [
        (f"link ({medium.name})", partial(_is_on, index)) for index, medium in enumerate(scenario.media)
    ]
    rows = []
    for name, applies in subjects:
        changed = (outcome.workload.scaled(applies, factor) for factor in (1 - _STEP, 1 + _STEP))
        means = [Outcome(scenario, each, outcome.progress).times.mean_if_completed for each in changed]
        rows.append(Sensitivity(name, *(mean - outcome.times.mean_if_completed for mean in means)))
    return rows


def _is_computed_by(user: int, work: Work) -> bool:
    return work.purpose.activity == "computing" and work.purpose.users == (user,)


def _is_on(medium: int, work: Work) -> bool:
    return work.purpose.medium == medium
