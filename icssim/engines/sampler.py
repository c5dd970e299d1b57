"""The random durations, from which both engines take theirs.

A stream is named by the seed, the block of replications, the user, the operation and a purpose.
Occurrence k of the operation owns row k of the stream, and a replication owns a column. A draw
therefore depends on nothing else: not on the engine, the schedule, the workers or the order of asking.
"""

import hashlib
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from icssim.base.arrays import Floats
from icssim.profiles.durations import quantile_table
from icssim.workload.loss import time_to_fail
from icssim.workload.work import Leg
from icssim.workload.workload import Durations, Workload

BLOCK = 4096
_VALUES_AT_ONCE = 2_000_000


def _seed_of(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=16).digest())


def failure_ms(workload: Workload, node: int, leg: Leg, seed: int) -> float:
    """How long a leg lasts if it fails. The seed decides at which frame it gives up."""
    generator = np.random.default_rng(_seed_of(f"{seed}/failure {workload.tasks[node]}"))
    return time_to_fail(leg.losses, generator)


class Sampler:
    """Draws for the replications from `first` up to `stop`, which lie within one block."""

    def __init__(self, seed: int, first: int, stop: int) -> None:
        block, column = divmod(first, BLOCK)
        self.seed, self.width = seed, stop - first
        self._prefix, self._columns = f"{seed}/{block}", slice(column, column + self.width)
        self._streams: dict[str, tuple[np.random.PCG64, int]] = {}

    def draw(self, leg: Leg, row: int, count: int = 1) -> Floats:
        """A leg's length in `count` successive occurrences, a row each. A failure is endless."""
        if leg.varying is None:
            lengths = np.full((count, self.width), leg.fixed_ms)
        else:
            words = self._words(f"{leg.stream}/time {leg.part}", row, count, BLOCK // 4)
            slices = words.astype("<u8", copy=False).view("<u2")[:, self._columns]
            lengths = quantile_table(leg.varying).take(slices, mode="wrap")  # wrap skips the bounds check
            if leg.factor != 1:
                lengths *= leg.factor
            if leg.fixed_ms:
                lengths += leg.fixed_ms
        for run, loss in enumerate(leg.losses):
            lost = self._lost_attempts(f"{leg.stream}/loss {leg.part}.{run}", row, count, loss.cumulative())
            lengths += lost * loss.lost_ms if loss.lost_ms else np.where(np.isinf(lost), np.inf, 0.0)
        return lengths

    def _words(self, name: str, row: int, count: int, per_row: int) -> NDArray[np.uint64]:
        bits, position = self._streams.get(name) or (np.random.PCG64(_seed_of(f"{self._prefix}/{name}")), 0)
        if position != row:
            bits.advance((row - position) * per_row % 2**128)
        self._streams[name] = bits, row + count
        return bits.random_raw((count, per_row))

    def _fine_uniform(self, name: str, row: int, count: int) -> Floats:
        """A word for each number, since a failure can be far rarer than one slice of a quantile table."""
        words = self._words(name, row, count, BLOCK)[:, self._columns]
        return np.asarray((words >> np.uint64(11)).view(np.int64) * 2.0**-53, np.float64)

    def _lost_attempts(self, name: str, row: int, count: int, cumulative: Floats) -> Floats:
        """The attempts lost in a run of frames; endless where the retries ran out."""
        uniform = self._fine_uniform(name, row, count)
        unlucky = uniform >= cumulative[0]
        counted = np.searchsorted(cumulative, uniform[unlucky], side="right")
        lost = np.zeros(uniform.shape)
        lost[unlucky] = np.where(counted == len(cumulative), np.inf, counted)
        return lost


def samplers(seed: int, first: int, stop: int, width: int = BLOCK) -> Iterator[Sampler]:
    """Samplers that cover the replications from `first` up to `stop`, each at most `width` wide."""
    while first < stop:
        end = min(stop, first + width, (first // BLOCK + 1) * BLOCK)
        yield Sampler(seed, first, end)
        first = end


def each_replication(workload: Workload, seed: int, replications: Sequence[int]) -> Iterator[Durations]:
    """The durations of these replications, whose numbers must rise."""
    varying = [node for node, work in enumerate(workload.works) if work.is_random]
    width = max(_VALUES_AT_ONCE // max(len(varying), 1), 1)
    done = 0
    while done < len(replications):
        first = replications[done]
        sampler = next(samplers(seed, first, replications[-1] + 1, width))
        drawn = [
            [sampler.draw(leg, workload.rows[node])[0] for leg in workload.works[node].legs]
            for node in varying
        ]
        while done < len(replications) and (column := replications[done] - first) < sampler.width:
            durations = list(workload.mean_durations)
            for node, legs in zip(varying, drawn, strict=True):
                durations[node] = [leg.item(column) for leg in legs]
            yield durations
            done += 1
