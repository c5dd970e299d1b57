"""Estimates with 95% intervals. A replication that failed is endless, and is never left out."""

import math
from bisect import bisect_left
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from scipy.special import bdtr, stdtrit

from icssim.base.arrays import Floats

Interval = tuple[float, float]
Verdict = Literal["fits", "fails", "too-close"]
_TAIL = 0.025
_ROUNDING = 1e-12  # of a long sum of times; must not decide a verdict


@lru_cache(maxsize=256)
def _bounding_ranks(count: int, quantile: float) -> tuple[int, int]:
    """The order statistics, counted from 1, between which the quantile lies with 95% confidence."""
    low, high = (
        bisect_left(range(count + 1), chance, key=lambda below: bdtr(below, count, quantile))
        for chance in (_TAIL, 1 - _TAIL)
    )
    return low, high + 1


def mean_interval(values: Floats, *, exact: bool = False) -> tuple[float, Interval]:
    """The mean with Student's interval. Unless it is exact, a single value gives no interval."""
    mean = float(values.mean())
    if exact or not math.isfinite(mean):
        return mean, (mean, mean)
    if len(values) < 2:
        return mean, (math.nan, math.nan)
    half = float(stdtrit(len(values) - 1, 1 - _TAIL) * values.std(ddof=1) / math.sqrt(len(values)))
    return mean, (mean - half, mean + half)


class Times:
    """The times of a run's replications. With `exact`, nothing was random and one time stands for all."""

    def __init__(self, values: Floats, *, exact: bool) -> None:
        self.values, self.exact = values, exact
        self._sorted = np.sort(values)
        self._finished = self._sorted[: np.searchsorted(self._sorted, math.inf)]
        self.mean, self.mean_interval = mean_interval(values, exact=exact)

    @property
    def completed(self) -> float:
        return len(self._finished) / len(self.values)

    @property
    def mean_if_completed(self) -> float:
        if self.completed == 1:
            return self.mean
        return float(self._finished.mean()) if len(self._finished) else math.nan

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

    def share_within(self, deadline_ms: float) -> float:
        return int(np.searchsorted(self._sorted, deadline_ms * (1 + _ROUNDING), side="right")) / len(
            self._sorted
        )

    def verdict(self, deadline_ms: float, share: float) -> Verdict:
        low, high = self.quantile_interval(share)
        limit = deadline_ms * (1 + _ROUNDING)
        return "fits" if high <= limit else "fails" if low > limit else "too-close"

    def summary(self) -> dict[str, Any]:
        known_spread = self.completed == 1 and len(self.values) > 1
        spread = (
            0.0 if self.exact and self.completed else self.values.std(ddof=1) if known_spread else math.nan
        )
        quantiles = {"p50": 0.5, "p95": 0.95, "p99": 0.99}
        return {
            "mean": self.mean,
            "sd": float(spread),
            "min": float(self._sorted[0]),
            **{name: self.quantile(share) for name, share in quantiles.items()},
            "max": float(self._sorted[-1]),
            "mean_ci95": list(self.mean_interval),
            **{f"{name}_ci95": list(self.quantile_interval(share)) for name, share in quantiles.items()},
            "mean_if_completed": self.mean_if_completed,
        }
