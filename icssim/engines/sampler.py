"""The random durations, from which both engines take theirs.

A stream is named by the seed, the block of replications, the user, the operation and a purpose.
Occurrence k of the operation owns row k of the stream, and a replication owns a column. A draw
therefore depends on nothing else: not on the engine, the schedule, the workers or the order of asking.
"""

import hashlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from icssim.base.arrays import Floats
from icssim.profiles.durations import quantile_table
from icssim.workload.costs import Leg
from icssim.workload.workload import Durations, Workload

BLOCK = 4096
_VALUES_AT_ONCE = 2_000_000


def _seed_of(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=16).digest())


def named_generator(seed: int, name: str) -> np.random.Generator:
    return np.random.default_rng(_seed_of(f"{seed}/{name}"))


class Sampler:
    """Draws for the replications from `first` up to `stop`, which lie within one block."""

    def __init__(self, seed: int, first: int, stop: int) -> None:
        block, column = divmod(first, BLOCK)
        self.width = stop - first
        self._prefix, self._columns = f"{seed}/{block}", slice(column, column + self.width)
        self._streams: dict[str, tuple[np.random.PCG64, int]] = {}

    def _words(self, name: str, row: int, count: int, per_row: int) -> NDArray[np.uint64]:
        bits, position = self._streams.get(name) or (np.random.PCG64(_seed_of(f"{self._prefix}/{name}")), 0)
        if position != row:
            bits.advance((row - position) * per_row % 2**128)
        self._streams[name] = bits, row + count
        return bits.random_raw((count, per_row))

    def lost_attempts(self, stream: str, row: int, count: int, number: int, leg: Leg) -> Iterator[Floats]:
        """For each of the leg's runs of frames, the attempts lost; endless where the retries ran out."""
        for run, loss in enumerate(leg.losses):
            # All 64 bits, since a failure can be far rarer than one slice of a quantile table.
            words = self._words(f"{stream}/loss {number}.{run}", row, count, BLOCK)[:, self._columns]
            uniform = (words >> np.uint64(11)).view(np.int64) * 2.0**-53
            cumulative = loss.cumulative()
            unlucky = uniform >= cumulative[0]
            counted = np.searchsorted(cumulative, uniform[unlucky], side="right")
            lost = np.zeros(uniform.shape)
            lost[unlucky] = np.where(counted == len(cumulative), np.inf, counted)
            yield lost

    def draw(self, stream: str, row: int, count: int, number: int, leg: Leg) -> Floats:
        """The length of leg `number` in `count` successive occurrences, a row each. A failure is endless."""
        if leg.varying is None:
            lengths = np.full((count, self.width), leg.fixed_ms)
        else:
            words = self._words(f"{stream}/time {number}", row, count, BLOCK // 4)
            slices = words.astype("<u8", copy=False).view("<u2")[:, self._columns]
            lengths = quantile_table(leg.varying).take(slices, mode="wrap")  # wrap skips the bounds check
            if leg.factor != 1:
                lengths *= leg.factor
            if leg.fixed_ms:
                lengths += leg.fixed_ms
        for loss, lost in zip(leg.losses, self.lost_attempts(stream, row, count, number, leg), strict=True):
            lengths += lost * loss.lost_ms if loss.lost_ms else np.where(np.isinf(lost), np.inf, 0.0)
        return lengths


def samplers(seed: int, first: int, stop: int, width: int = BLOCK) -> Iterator[Sampler]:
    """Samplers that cover the replications from `first` up to `stop`, each at most `width` wide."""
    while first < stop:
        end = min(stop, first + width, (first // BLOCK + 1) * BLOCK)
        yield Sampler(seed, first, end)
        first = end


def each_replication(workload: Workload, seed: int, first: int, stop: int) -> Iterator[Durations]:
    """The durations of one replication after another."""
    fixed = workload.mean_durations()
    varying = [
        index for index, cost in enumerate(workload.costs) if any(leg.is_random for leg in cost.timed_legs)
    ]
    for sampler in samplers(seed, first, stop, max(_VALUES_AT_ONCE // max(len(varying), 1), 1)):
        drawn = [
            [
                sampler.draw(workload.costs[index].stream, workload.rows[index], 1, number, leg)[0]
                for number, leg in enumerate(workload.costs[index].legs)
            ]
            for index in varying
        ]
        for column in range(sampler.width):
            durations = list(fixed)
            for index, legs in zip(varying, drawn, strict=True):
                durations[index] = [float(leg[column]) for leg in legs]
            yield durations
