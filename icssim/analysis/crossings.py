"""Finding where a winner changes along one number, when the curves have steps and noise.

The range is scanned evenly, and also logarithmically if it is wide. The search looks closer where the curves
come near each other, and then halves each stretch in which the winner changes. A crossing needs a sure winner
on both sides. A window much narrower than the scan's spacing can be missed.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from icssim.profiles.quantities import Quantity

_SCAN_CELLS, _GEOMETRIC_CELLS = 32, 16
WIDE_RANGE = 30
"""Where the ends differ by more than this factor, the low end gets points of its own."""
_CLOSER_LOOKS, _MOST_EXTRA_POINTS = 3, 48
_EXACT_WIDTH, _NOISY_WIDTH = 1e-8, 1e-4  # at which halving stops, as a share of the value
_PARTS_OF_AN_INTERVAL = 24
_JUMP = 100  # times what a curve that grows in proportion to the value would change by


@dataclass(frozen=True)
class Standing:
    """Who leads at one value."""

    value: float
    scores: dict[str, float]
    """The lowest wins."""
    winner: str | None
    """None for a tie."""
    is_sure: bool
    """Whether the lead is more than the noise."""
    is_exact: bool

    @property
    def lead(self) -> float:
        """By how much the winner wins."""
        best, second, *_ = sorted(self.scores.values())
        return second - best if self.winner else 0.0


class Crossing(NamedTuple):
    """A change of winner. At each end of the interval, that side's winner is sure."""

    value: float
    interval: tuple[float, float]
    below: str
    above: str
    jump: bool
    """Whether the curves leap past each other, and are nowhere equal."""


class Search:
    """Scans a range, and then narrows down each change of winner. `progress` hears of the points."""

    def __init__(
        self, read: Callable[[float], Standing], quantity: Quantity, progress: Callable[[int, int], None]
    ) -> None:
        self._read, self._quantity, self._progress = read, quantity, progress
        self.readings: list[Standing] = []
        """In the order of their values."""

    def run(self, values: list[float]) -> list[Crossing]:
        """The crossings between the first of these values and the last, which are the scan."""
        self._range = values[-1] - values[0]
        self._add(values)
        for _ in range(_CLOSER_LOOKS):
            self._add(self._middles(self._near_misses()))
        while middles := self._middles(self._unsettled()):
            self._add(middles)
        return [self._crossing(stretch) for stretch in self._changes()]

    def undecided(self) -> list[list[Standing]]:
        """The runs of readings without a sure winner, but for those within a crossing."""
        crossed = {reading.value for stretch in self._changes() for reading in stretch}
        runs = groupby(self.readings, lambda each: each.is_sure or each.value in crossed)
        return [list(run) for is_decided, run in runs if not is_decided]

    def _add(self, values: list[float]) -> None:
        total = len(self.readings) + len(values)
        for value in values:
            self.readings.append(self._read(value))
            self._progress(len(self.readings), total)
        self.readings.sort(key=lambda reading: reading.value)

    def _middles(self, cells: Iterable[tuple[Standing, Standing]]) -> list[float]:
        ends = ((left.value, right.value) for left, right in cells)
        middles = (self._quantity.nearest((low + high) / 2, low, high) for low, high in ends)
        return [middle for middle in middles if middle is not None]

    def _near_misses(self) -> list[tuple[Standing, Standing]]:
        """Cells in which the lead could vanish and return, to judge by how fast it changes nearby."""
        cells = list(pairwise(self.readings))
        slopes = [_slope(left, right) for left, right in cells]
        near = []
        for index, (left, right) in enumerate(cells):
            reach = 2 * max(slopes[max(index - 2, 0) : index + 3]) * (right.value - left.value)
            is_decided = left.winner == right.winner and (left.is_sure or right.is_sure)
            if is_decided and left.lead + right.lead < reach:
                near.append((left, right))
        return sorted(near, key=lambda cell: cell[0].lead + cell[1].lead)[:_MOST_EXTRA_POINTS]

    def _changes(self) -> Iterator[list[Standing]]:
        """Each run of readings from one sure winner to another. What noise alone flips is not among them."""
        sure = [index for index, reading in enumerate(self.readings) if reading.is_sure]
        for first, last in pairwise(sure):
            if self.readings[first].winner != self.readings[last].winner:
                yield self.readings[first : last + 1]

    def _unsettled(self) -> Iterator[tuple[Standing, Standing]]:
        """The cells that hold a crossing, or an end of its interval, and that are still too wide."""
        for stretch in self._changes():
            interval = stretch[-1].value - stretch[0].value
            for left, right in pairwise(stretch):
                enough = self._finest(left, right)
                if not (left.is_exact and right.is_exact):
                    enough = max(enough, interval / _PARTS_OF_AN_INTERVAL)
                differ = (left.winner, left.is_sure) != (right.winner, right.is_sure)
                if differ and right.value - left.value > enough:
                    yield left, right

    def _finest(self, left: Standing, right: Standing) -> float:
        share = _EXACT_WIDTH if left.is_exact and right.is_exact else _NOISY_WIDTH
        return share * max(right.value, _NOISY_WIDTH * self._range)

    def _crossing(self, stretch: list[Standing]) -> Crossing:
        below, above = stretch[0].winner, stretch[-1].winner
        assert below is not None and above is not None
        flips = [(left, right) for left, right in pairwise(stretch) if left.winner == below != right.winner]
        left, right = flips[len(flips) // 2]
        interval = stretch[0].value, stretch[-1].value
        before, after = (each.scores[above] - each.scores[below] for each in (left, right))
        if self._quantity.is_discrete:
            return Crossing(right.value, interval, below, above, jump=right.winner is not None)
        width, gap = right.value - left.value, before - after
        usual_gap = min(left.scores.values()) * width / right.value
        if not math.isfinite(gap) or (len(stretch) == 2 and gap > _JUMP * usual_gap):
            return Crossing(_roundest(left.value, right.value), interval, below, above, jump=True)
        share = min(max(before / gap, 0.0), 1.0) if gap else 0.5
        return Crossing(left.value + share * width, interval, below, above, jump=False)


def scan_values(quantity: Quantity, low: float, high: float) -> list[float]:
    """Evenly spread values that exist, from `low` to `high`."""
    wanted = [*np.linspace(low, high, _SCAN_CELLS + 1), *quantity.choices]
    if high > WIDE_RANGE * low:
        wanted += list(np.geomspace(low or high / 1000, high, _GEOMETRIC_CELLS + 1))
    if quantity.step and high - low <= 3 * _SCAN_CELLS * quantity.step:
        wanted += list(np.arange(low, high, quantity.step))
    inner = (quantity.nearest(float(f"{each:.10g}"), low, high) for each in wanted)
    return sorted({low, high, *(each for each in inner if each is not None)})


def _slope(left: Standing, right: Standing) -> float:
    change = left.lead - right.lead if left.winner == right.winner else left.lead + right.lead
    return abs(change) / (right.value - left.value) if math.isfinite(change) else 0.0


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits from `low` to `high`."""
    middle = (low + high) / 2
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return low and next(each for each in rounded if low <= each <= high)
