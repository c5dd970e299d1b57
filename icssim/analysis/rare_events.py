"""What a sample of replications can tell, judged from the distributions that it was drawn from.

A sample cannot show the rare events that it has missed. The workload can: their chances are known.
"""

import math
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from scipy.special import ndtri

from icssim.base.arrays import Floats
from icssim.base.errors import InputError
from icssim.engines.simulate import mean_time_ms
from icssim.profiles.durations import TABLE_SIZE, Duration, Lognormal, Samples, Uniform, quantile_table
from icssim.workload.work import Leg
from icssim.workload.workload import Workload

# Student's interval holds a mean over 90% of the time once the count is this many times the squared
# skewness. For an event of chance p that is 12 expected events.
_PER_SQUARED_SKEWNESS = 12
NORMAL_95 = 1.96
_LONG_TAIL = 0.5  # as a skewness
FINEST_QUANTILE = 0.9999  # six slices of a table lie beyond it
_COARSER_QUANTILES = (FINEST_QUANTILE, 0.999, 0.99, 0.95, 0.9, 0.5)
_TOLERATED_SHORTFALL = 0.05


class _Spread(NamedTuple):
    """The second and third central moments, which add up over independent draws."""

    variance: float = 0.0
    third: float = 0.0

    def plus(self, other: "_Spread", count: float, scale: float) -> "_Spread":
        return _Spread(
            self.variance + count * other.variance * scale**2, self.third + count * other.third * scale**3
        )


@lru_cache(maxsize=1024)
def _spread_of(duration: Duration) -> _Spread:
    deviations = quantile_table(duration) - duration.mean
    squares = deviations * deviations
    return _Spread(float(squares.mean()), float((squares * deviations).mean()))


Sources = list[_Spread]


def sources_of_spread(workload: Workload) -> Sources:
    """The total of each distribution's draws in one run, and that of all lost attempts."""
    sources: dict[Duration | None, _Spread] = {}
    drawn_once: set[str] = set()
    for work, count in workload.work_counts:
        for leg in work.drawn:
            if work.draws_once:
                count = leg.stream not in drawn_once
                drawn_once.add(leg.stream)
            if leg.varying:
                known = sources.get(leg.varying, _Spread())
                sources[leg.varying] = known.plus(_spread_of(leg.varying), count, leg.factor)
            for loss in leg.losses:
                sources[None] = sources.get(None, _Spread()).plus(
                    _Spread(*loss.lost_moments), count, loss.lost_ms
                )
    return list(sources.values())


def skewness(sources: Sources, observed_variance: float) -> float:
    """About how skewed a run's time is. Above zero, it is rare long runs that a sample may lack.

    A source that never reaches the critical path hides nothing, so only the variance that was observed may
    dilute another's skew.
    """
    diluting = min(observed_variance, sum(source.variance for source in sources))
    skews = [each.third / max(each.variance, diluting) ** 1.5 for each in sources if each.variance > 1e-24]
    return max(sum(skew for skew in skews if skew > 0), sum(skew for skew in skews if skew < 0), key=abs)


def masked_legs(workload: Workload, observed_variance: float) -> Counter[Leg]:
    """The legs with a long tail that vary more than the whole run was seen to, with their draws in one run.

    A quorum or a longer path hides their usual times, and may let their rarest through.
    """
    masked: Counter[Leg] = Counter()
    for work, count in workload.work_counts:
        for leg in work.drawn:
            spread = _Spread().plus(_spread_of(leg.varying), 1, leg.factor) if leg.varying else _Spread()
            for loss in leg.losses:
                spread = spread.plus(_Spread(*loss.lost_moments), 1, loss.lost_ms)
            is_amplified = bool(leg.losses) and leg in work.luck  # a few more losses may cost an hour's wait
            is_masked = spread.variance > observed_variance or is_amplified
            if is_masked and spread.third > _LONG_TAIL * spread.variance**1.5:
                masked[leg] = 1 if work.draws_once else masked[leg] + count
    return masked


def replications_for_mean(skew: float) -> int:
    """How many it takes for the mean's interval to hold."""
    return math.ceil(_PER_SQUARED_SKEWNESS * skew**2)


def rounded_up(count: float) -> int:
    """A number of replications to recommend, with two significant digits."""
    step = 10 ** max(len(str(math.ceil(count))) - 2, 0)
    return int(math.ceil(count / step) * step)


def unseen_error_ms(sources: Sources, observed: Floats, share: float = 1.0) -> float:
    """What to add to the half-width of an interval for the mean of these values, where it must stay closed.

    It is 0 if they are enough for Student's interval, and otherwise comes from the draws' known variance.
    Only a `share` of the rare events may bear on the values, as on the difference that less loss makes.
    """
    if share * len(observed) >= replications_for_mean(skewness(sources, float(observed.var()))):
        return 0.0
    variance = share * sum(source.variance for source in sources)
    return NORMAL_95 * math.sqrt(variance / len(observed))


def failure_chance(workload: Workload) -> float:
    """The chance that some frame uses up its retries."""
    log_success = 0.0
    for work, count in workload.work_counts:
        for loss in (loss for leg in work.drawn for loss in leg.losses):
            if loss.frame_failure == 1:
                return 1.0
            log_success += count * loss.frames * math.log1p(-loss.frame_failure)
    return -math.expm1(log_success)


def cut_tails(workload: Workload) -> Counter[Duration]:
    """The distributions whose rarest times a table replaces by their mean, each with its draws in one run."""
    draws: Counter[Duration] = Counter()
    for work, count in workload.work_counts:
        for duration in (leg.varying for leg in work.drawn if leg.varying):
            is_whole = isinstance(duration, Samples) and len(duration.values) <= TABLE_SIZE
            if not is_whole and not isinstance(duration, Uniform):
                draws[duration] += count
    return draws


def check_quantile(workload: Workload, quantile: float) -> None:
    """Refuse a quantile that depends on the part of a tail that the tables do not hold."""
    if _resolves(workload, quantile):
        return
    if quantile < 0.5:
        limit = f"p{100 * (1 - FINEST_QUANTILE):.4g} or above"
    else:
        finest = next(
            (each for each in _COARSER_QUANTILES if each < quantile and _resolves(workload, each)), 0.5
        )
        limit = f"p{100 * finest:g} or below"
    raise InputError(
        f"quantile = p{100 * quantile:.12g}: past what the sampler resolves for these times, which it "
        f"draws from {TABLE_SIZE:,} slices; choose {limit}"
    )


def _resolves(workload: Workload, quantile: float) -> bool:
    draws = cut_tails(workload)
    if draws and max(quantile, 1 - quantile) > FINEST_QUANTILE + 1e-12:
        return False
    # Among many draws from a heavy tail, the one that makes the quantile can lie beyond the last slice.
    for duration, count in draws.items():
        if isinstance(duration, Lognormal) and quantile > 0.5:
            longest_ms = duration.median * math.exp(-duration.sigma * ndtri((1 - quantile) / count))
            last_slice_ms = float(quantile_table(duration)[-1])
            shortfall_ms = longest_ms - last_slice_ms
            if shortfall_ms > 0 and shortfall_ms > _TOLERATED_SHORTFALL * (
                mean_time_ms(workload) + longest_ms
            ):
                return False
    return True
