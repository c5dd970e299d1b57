"""Quality control, after Sections VII-D to VII-G of the report. It warns, and never drops a sample."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np
import pandas as pd

from icssim.base.arrays import Floats
from icssim.base.units import format_ms
from icssim.measurements.findings import Reading, listed

ENOUGH_SAMPLES = 20
_ENOUGH_CALLS = 10  # behind a mean that a tool printed
_NOTICEABLE = 0.10  # a drift, or the distance between two peaks
_STANDARD_ERRORS = 3.3  # chance exceeds this once in a thousand series
_COARSE = 0.05
_OUTLYING = 2.0
_SLOW_FIRST = 1.5
_SHAPE_SAMPLES = 5_000  # enough to judge the shape of any longer series
_RETRYING = re.compile(r"(?:rsa|falcon|hawk|haetae).* keygen|(?:ml-dsa|dilithium|haetae).* create")


def retries_at_random(algorithm: str, operation: str) -> bool:
    """Whether the operation searches or retries until it is lucky, so that a long tail is its nature."""
    return _RETRYING.fullmatch(f"{algorithm} {operation}") is not None


@dataclass
class _Series:
    reading: Reading
    values: Floats

    @cached_property
    def shape(self) -> Floats:
        """The samples in order, or a fixed random choice of them."""
        if len(self.values) <= _SHAPE_SAMPLES:
            return self.values
        return self.values[np.sort(np.random.default_rng(0).integers(len(self.values), size=_SHAPE_SAMPLES))]

    @cached_property
    def median(self) -> float:
        return float(np.median(self.shape))

    @cached_property
    def steady(self) -> bool:
        return self.median > 0 and not retries_at_random(self.reading.algorithm, self.reading.operation)

    @cached_property
    def fences(self) -> tuple[float, float]:
        """Tukey's far fences, on a log scale because times are skewed."""
        low, high = np.quantile(self.shape, [0.25, 0.75])
        reach = min(high / low, 1e6) ** 3 if low > 0 else 1e18
        return low / reach, high * reach

    @cached_property
    def tick(self) -> float:
        """The step of which every time is a multiple."""
        distinct = np.unique(self.shape)
        if len(distinct) == 1:
            return 10.0 ** min(int(Decimal(f"{distinct[0]:.9g}").as_tuple().exponent), 0)
        gap = max(float(np.diff(distinct).min()), 1e-9)
        whole = np.abs(distinct / gap - np.round(distinct / gap)).max() < 0.02
        return gap if whole else float(np.gcd.reduce(np.round(distinct * 1e5).astype(np.int64))) / 1e5


def _few(series: _Series) -> str | None:
    return f"has {len(series.values)}" if len(series.values) < ENOUGH_SAMPLES else None


def _drift(series: _Series) -> str | None:
    values, third = series.shape, len(series.shape) // 3
    if third < 4:
        return None
    start, end = float(np.median(values[:third])), float(np.median(values[-third:]))
    if not start or abs(end / start - 1) <= _NOTICEABLE:
        return None
    spearman = np.corrcoef(pd.Series(values).rank(), np.arange(len(values)))[0, 1]
    if abs(spearman) * np.sqrt(len(values) - 1) < _STANDARD_ERRORS:
        return None
    return f"goes from {format_ms(start)} to {format_ms(end)} ({end / start - 1:+.0%})"


def _two_peaks(series: _Series) -> str | None:
    """Split where the two groups differ most, then ask for a valley between them."""
    logs = np.log(np.sort(series.shape[series.shape > 0]))
    count = len(logs)
    if not series.steady or count < ENOUGH_SAMPLES:
        return None
    sizes = np.arange(count // 10, count - count // 10 + 1)
    excess = np.cumsum(logs - logs.mean())[sizes - 1]
    split = int(sizes[np.argmax(excess**2 / (sizes * (count - sizes)))])
    low, high = np.median(logs[:split]), np.median(logs[split:])
    centres = (low, (low + high) / 2, high)
    near_low, valley, near_high = (
        int((np.abs(logs - centre) <= (high - low) / 4).sum()) for centre in centres
    )
    peak, fast, slow = min(near_low, near_high), float(np.exp(low)), float(np.exp(high))
    if slow < fast * (1 + _NOTICEABLE) or 2 * valley > peak or peak - valley < 3 * np.sqrt(peak + valley):
        return None
    if slow - fast < 1.5 * series.tick:
        return None  # neighbouring steps of the clock
    share = round(100 * split / count)
    return f"has {share}% near {format_ms(fast)} and {100 - share}% near {format_ms(slow)}"


def _coarse(series: _Series) -> str | None:
    repeats = len(np.unique(series.shape)) <= len(series.shape) / 2
    if repeats and series.tick > _COARSE * series.median:
        return f"moves in steps of {format_ms(series.tick)} around {format_ms(series.median)}"
    return None


def _outliers(series: _Series) -> str | None:
    if not series.steady or len(series.values) < 8:
        return None
    values = series.values[1:] if not series.reading.warm and _slow_first(series) else series.values
    low, high = series.fences
    low, high = min(low, series.median / _OUTLYING), max(high, series.median * _OUTLYING)
    far = values[(values < low - series.tick) | (values > high + series.tick)]
    usual_mean = (values.sum() - far.sum()) / max(len(values) - len(far), 1)
    if not len(far) or not usual_mean or abs(shift := values.mean() / usual_mean - 1) < 0.01:
        return None
    worst = far.max() if shift > 0 else far.min()
    return (
        f"has {len(far):,} of {len(values):,}, as far as {format_ms(worst)}, moving the mean by {shift:+.0%}"
    )


def _slow_first(series: _Series) -> str | None:
    apart = series.reading.first
    if apart is None and series.reading.warm:
        return None
    first, rest = (
        (series.values[0], series.values[1:1001]) if apart is None else (apart, series.values[:1000])
    )
    if not series.steady or len(rest) < 4 or not (median := float(np.median(rest))):
        return None
    if first <= max(_SLOW_FIRST * median, series.fences[1], np.quantile(rest, 0.95), median + series.tick):
        return None
    return f"took {format_ms(first)}, {first / median:.1f} times the median"


def has_slow_first_call(reading: Reading) -> bool:
    return reading.samples is not None and _slow_first(_Series(reading, reading.samples)) is not None


_CHECKS: dict[str, tuple[Callable[[_Series], str | None], str]] = {
    "few samples": (_few, f"Take at least {ENOUGH_SAMPLES}, and hundreds before you trust a high quantile"),
    "drift": (_drift, "Let the device warm up, stop other work, and measure again"),
    "two peaks": (
        _two_peaks,
        "Look at `icssim profile plot`; if two conditions are mixed, give each a state",
    ),
    "coarse clock": (_coarse, "Repeat the call inside the timer and divide, or use a finer clock"),
    "outliers": (_outliers, "They are kept; if other work disturbed the measurement, repeat it"),
    "slow first call": (
        _slow_first,
        "A device's profile keeps it as `first`; run with --cold-start if each signing starts a new process",
    ),
}


def quality_warnings(readings: Mapping[str, Reading]) -> list[str]:
    """A warning for each kind of fault, with the figures that show it. The keys label the readings."""
    raw = {label: _Series(each, each.samples) for label, each in readings.items() if each.samples is not None}
    faults = [
        (title, [f"{label} {fault}" for label, series in raw.items() if (fault := check(series))], remedy)
        for title, (check, remedy) in _CHECKS.items()
    ]
    calls = {label: each.calls for label, each in readings.items() if each.calls is not None}
    few = [
        f"{label} is the mean of {calls[label]} operation{'s' * (calls[label] != 1)}"
        for label in sorted(calls, key=lambda label: (readings[label].operation == "keygen", calls[label]))
        if calls[label] < _ENOUGH_CALLS
    ]
    rounded = [
        f"{label} may be off by {each.rounding:.0%}"
        for label, each in readings.items()
        if each.rounding > _COARSE
    ]
    faults.append(("few samples", few, f"Run the benchmark for longer, to reach {_ENOUGH_CALLS} or more"))
    faults.append(("coarse rounding", rounded, "The tool printed too few digits; time single calls instead"))
    return [f"{title}: {listed(cases, '; ')}. {remedy}" for title, cases, remedy in faults if cases]
