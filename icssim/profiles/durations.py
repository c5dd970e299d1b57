"""Distributions of a duration, in ms.

Each is sampled through a table that cuts it into 65,536 equally likely slices and holds the mean of
each slice. The table therefore keeps the mean exactly, and every quantile to within one slice.

For a lognormal whose standard deviation is at most its mean, it changes the standard deviation by at most
0.2%, p50 and p95 by 0.01%, p99 by 0.03%, p99.9 by 0.2% and p99.99 by 2%.
"""

import hashlib
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from icssim.base.arrays import Floats
from icssim.base.errors import InputError

TABLE_SIZE = 2**16


@dataclass(frozen=True)
class Constant:
    mean: float

    @property
    def median(self) -> float:
        return self.mean

    @property
    def minimum(self) -> float:
        return self.mean

    def slice_means(self) -> Floats:
        return np.full(TABLE_SIZE, self.mean)


@dataclass(frozen=True)
class Lognormal:
    mean: float
    sd: float
    minimum = None  # the figures give none

    def __post_init__(self) -> None:
        if self.sd > 1000 * self.mean:
            raise InputError("the sd is over 1,000 times the mean; check the units")

    @property
    def sigma(self) -> float:
        return math.sqrt(math.log1p((self.sd / self.mean) ** 2))

    @property
    def median(self) -> float:
        return self.mean * math.exp(-(self.sigma**2) / 2)

    def slice_means(self) -> Floats:
        from scipy.special import ndtr, ndtri

        return _slices(self.mean * ndtr(ndtri(_edges()) - self.sigma))


@dataclass(frozen=True)
class TwoPiece:
    """A power curve from the minimum up to the median, and an exponential tail above it.

    The tail's length is the middle of the range in which all three figures can be kept. Unlike a
    shifted lognormal, this also fits a median above the mean.
    """

    minimum: float
    median: float
    mean: float

    def __post_init__(self) -> None:
        if self.median < self.minimum:
            raise InputError(
                f"the median, {self.median:g} ms, is under the minimum, {self.minimum:g} ms; correct one"
            )
        least = (self.minimum + self.median) / 2
        if self.mean <= least:
            raise InputError(
                f"no times have a mean of {self.mean:g} ms with this minimum and median; "
                f"the mean must exceed {least:g} ms"
            )

    def slice_means(self) -> Floats:
        from scipy.special import xlogy

        spread, excess = self.median - self.minimum, self.mean - self.median
        tail = spread / 2 + (2 * excess if excess > 0 else excess)
        lower_mean = spread - (tail - 2 * excess)  # of the lower half, above the minimum
        lower, upper = np.minimum(2 * _edges(), 1), np.minimum(2 - 2 * _edges(), 1)
        below = lower_mean * lower ** (spread / lower_mean) if spread and lower_mean > 0 else 0.0
        above = spread * (1 - upper) + tail * (1 - upper + xlogy(upper, upper))
        return self.minimum + _slices((below + above) / 2)


@dataclass(frozen=True)
class Bounded:
    """A truncated exponential: of all shapes with this range and mean, the one of most entropy."""

    minimum: float
    mean: float
    maximum: float

    def __post_init__(self) -> None:
        if not self.minimum < self.mean < self.maximum:
            raise InputError(
                f"the mean, {self.mean:g} ms, must lie between the minimum, {self.minimum:g} ms, "
                f"and the maximum, {self.maximum:g} ms"
            )

    @property
    def median(self) -> float:
        return float(np.median(quantile_table(self)))

    def slice_means(self) -> Floats:
        from scipy.optimize import brentq
        from scipy.special import xlog1py

        width = self.maximum - self.minimum
        low, high = self.mean - self.minimum, self.maximum - self.mean
        nearer = min(low, high) / width  # from the mean to the nearer end
        if nearer > 0.4999:
            unit = (_edges()[:-1] + 0.5 / TABLE_SIZE) * 2 * nearer
        else:
            rate = brentq(lambda x: 1 / x + math.exp(-x) / math.expm1(-x) - nearer, 1e-4, 2 / nearer)
            mass = -math.expm1(-rate)
            passed = _edges() * mass
            unit = _slices((xlog1py(1 - passed, -passed) + passed) / (mass * rate))
        return self.minimum + width * unit if low <= high else self.maximum - width * unit[::-1]


@dataclass(frozen=True, eq=False, repr=False)
class Samples:
    """Raw measurements in the order taken, each equally likely."""

    values: Floats

    @cached_property
    def mean(self) -> float:
        return float(self.values.mean())

    @cached_property
    def median(self) -> float:
        return float(np.median(self.values))

    @property
    def minimum(self) -> float:
        return float(self.values.min())

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256(self.values.tobytes()).hexdigest()

    def __repr__(self) -> str:
        return f"Samples({len(self.values)}, {self._digest})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Samples) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    def slice_means(self) -> Floats:
        ordered = np.sort(self.values)
        edges = _edges() * len(ordered)
        totals = np.interp(edges, np.arange(len(ordered) + 1), np.append(0, ordered.cumsum()))
        # Clipping makes a slice that lies within one sample equal that sample to the last digit.
        lowest, highest = ordered[edges[:-1].astype(int)], ordered[np.ceil(edges[1:]).astype(int) - 1]
        return np.clip(_slices(totals / len(ordered)), lowest, highest)


@dataclass(frozen=True)
class Uniform:
    """Equally likely anywhere from 0 to `maximum`, as the phase of a clock is."""

    maximum: float
    minimum = 0.0

    @property
    def mean(self) -> float:
        return self.maximum / 2

    @property
    def median(self) -> float:
        return self.mean

    def slice_means(self) -> Floats:
        return (_edges()[:-1] + 0.5 / TABLE_SIZE) * self.maximum


class Tabulated(ABC):
    """A duration that a link model works out, and whose figures are those of its table.

    A subclass is a frozen dataclass of its inputs, so that equal inputs share one table.
    """

    @abstractmethod
    def slice_means(self) -> Floats:
        """The table, in ascending order."""

    @cached_property
    def mean(self) -> float:
        return float(quantile_table(self).mean())

    @property
    def median(self) -> float:
        return float(np.median(quantile_table(self)))

    @property
    def minimum(self) -> float:
        return float(quantile_table(self)[0])


@dataclass(frozen=True)
class Shifted(Tabulated):
    """Another duration and a fixed time. Sampling needs only the other's table."""

    duration: "Duration"
    by_ms: float

    @cached_property
    def mean(self) -> float:
        return self.duration.mean + self.by_ms

    def slice_means(self) -> Floats:
        return quantile_table(self.duration) + self.by_ms


Duration = Constant | Lognormal | TwoPiece | Bounded | Samples | Uniform | Tabulated


def shifted(duration: Duration, by_ms: float) -> Duration:
    """The duration, made longer by a fixed time."""
    if isinstance(duration, Constant):
        return Constant(duration.mean + by_ms)
    return Shifted(duration, by_ms) if by_ms else duration


def mixture_table(*parts: tuple[float, Floats]) -> Floats:
    """The table of a mixture. A part is its chance, and its equally likely values."""
    values = np.concatenate([part for _, part in parts])
    chances = np.concatenate([np.full(len(part), chance / len(part)) for chance, part in parts])
    order = np.argsort(values, kind="stable")
    values, chances = values[order], chances[order] / chances.sum()
    passed = np.append(0, chances.cumsum())
    integral = np.interp(_edges(), passed, np.append(0, (values * chances).cumsum()))
    # Clipping makes a slice that lies within one value equal that value to the last digit.
    at_edges = values[np.searchsorted(passed[1:-1], _edges())]
    return np.clip(_slices(integral), at_edges[:-1], at_edges[1:])


def _edges() -> Floats:
    return np.linspace(0, 1, TABLE_SIZE + 1)


def _slices(integral: Floats) -> Floats:
    """Slice means from the integral of the quantile function, taken at the slices' edges."""
    return np.maximum(np.diff(integral) * TABLE_SIZE, 0)


@lru_cache(maxsize=128)
def quantile_table(duration: Duration) -> Floats:
    table = np.ascontiguousarray(duration.slice_means())
    table.flags.writeable = False
    return table
