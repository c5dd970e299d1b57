"""Estimates with 95% intervals. A replication that failed is endless, and is never left out."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import bdtr, stdtrit

from icssim.analysis.rare_events import replications_for_mean
from icssim.base.arrays import Floats

Interval = tuple[float, float]
_TAIL = 0.025
_FEWEST_FINISHED = 10  # fewer runs that finish say nothing about their spread


@lru_cache(maxsize=256)
def _bounding_ranks(count: int, quantile: float) -> tuple[int, int]:
    """The order statistics, counted from 1, between which the quantile lies with 95% confidence."""
    low, high = (
        bisect_left(range(count + 1), chance, key=lambda below: bdtr(below, count, quantile))
        for chance in (_TAIL, 1 - _TAIL)
    )
    return low, high + 1


def variance_of(values: Floats) -> float:
    """Of the values that are finite, and 0 where there are none."""
    finite = values if np.isfinite(values).all() else values[np.isfinite(values)]
    return float(finite.var()) if len(finite) else 0.0


def mean_interval(values: Floats, *, exact: bool = False) -> tuple[float, Interval]:
    """The mean with Student's interval. Unless it is exact, a single value gives no interval."""
    mean = float(values.mean())
    if exact or not math.isfinite(mean):
        return mean, (mean, mean)
    if len(values) < 2:
        return mean, (math.nan, math.nan)
    half = float(stdtrit(len(values) - 1, 1 - _TAIL) * values.std(ddof=1) / math.sqrt(len(values)))
    return mean, (mean - half, mean + half)


@dataclass(frozen=True)
class Summary:
    """The usual figures of a run's time."""

    mean: float
    sd: float
    min: float
    p50: float
    p95: float
    p99: float
    max: float
    mean_ci95: Interval
    p50_ci95: Interval
    p95_ci95: Interval
    p99_ci95: Interval
    mean_if_completed: float


class Times:
    """The times of a run's replications. With `exact`, nothing was random and one time stands for all.

    `skew` is that of the distribution which they were drawn from. Where they are too few for it, the mean's
    interval is open above, and if the rare times are short ones, below too.
    """

    def __init__(self, values: Floats, *, exact: bool, skew: float = 0.0) -> None:
        self.values, self.exact, self.skew = values, exact, skew
        self._sorted = np.sort(values)
        self._finished = self._sorted[: np.searchsorted(self._sorted, math.inf)]
        self.has_enough_for_mean = len(values) < 2 or len(values) >= replications_for_mean(skew)
        self.mean, (low, high) = mean_interval(values, exact=exact)
        if math.isfinite(self.mean) and not self.has_enough_for_mean:
            low, high = max(low, 0.0) if skew > 0 else 0.0, math.inf
        self.mean_interval = low, high

    @property
    def completed(self) -> float:
        """The share that finished."""
        return len(self._finished) / len(self.values)

    @property
    def mean_if_completed(self) -> float:
        """The mean of those that finished."""
        if self.completed == 1:
            return self.mean
        return float(self._finished.mean()) if len(self._finished) else math.nan

    def errors(self) -> Floats:
        """What each replication adds to the error of `mean_if_completed`. Two runs' can be paired."""
        if not self.completed:
            return np.zeros(len(self.values))
        if len(self._finished) < min(_FEWEST_FINISHED, len(self.values)):
            return np.full(len(self.values), math.nan)
        return np.where(
            np.isfinite(self.values), (self.values - self.mean_if_completed) / self.completed, 0.0
        )

    def quantile(self, share: float) -> float:
        """The least time within which this share of the replications finished."""
        return float(self._sorted[max(math.ceil(round(share * len(self._sorted), 6)) - 1, 0)])

    def quantile_interval(self, share: float) -> Interval:
        """Free of any assumed shape. With too few replications, it is open at an end."""
        if self.exact:
            return self.mean, self.mean
        low, high = _bounding_ranks(len(self._sorted), share)
        return (
            float(self._sorted[low - 1]) if low >= 1 else 0.0,
            float(self._sorted[high - 1]) if high <= len(self._sorted) else math.inf,
        )

    def share_within(self, limit_ms: float) -> float:
        """The share that finished within this time."""
        return int(np.searchsorted(self._sorted, limit_ms, side="right")) / len(self._sorted)

    def summary(self) -> Summary:
        """The mean, the spread and three quantiles, with their intervals."""
        spread = math.nan
        if self.exact and self.completed:
            spread = 0.0
        elif self.completed == 1 and len(self.values) > 1:
            spread = float(self.values.std(ddof=1))
        return Summary(
            mean=self.mean,
            sd=spread,
            min=float(self._sorted[0]),
            p50=self.quantile(0.5),
            p95=self.quantile(0.95),
            p99=self.quantile(0.99),
            max=float(self._sorted[-1]),
            mean_ci95=self.mean_interval,
            p50_ci95=self.quantile_interval(0.5),
            p95_ci95=self.quantile_interval(0.95),
            p99_ci95=self.quantile_interval(0.99),
            mean_if_completed=self.mean_if_completed,
        )
