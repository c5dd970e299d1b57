"""The random durations, from which both engines take theirs.

A stream is named by the seed, the block of replications, the user, the operation and a purpose.
Occurrence k of the operation owns row k of the stream, and a replication owns a column. A draw
therefore depends on nothing else: not on the engine, the schedule, the workers or the order of asking.
"""

import hashlib
import math
import random
from bisect import bisect_left
from collections.abc import Iterator
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from icssim.base.arrays import Floats, Indices, Numbers, anywhere, where
from icssim.profiles.durations import quantile_table
from icssim.profiles.links.rules import Clock, Draws
from icssim.workload.loss import time_to_fail
from icssim.workload.work import Leg, Work
from icssim.workload.workload import Durations, Workload

BLOCK = 4096
_VALUES_AT_ONCE = 2_000_000


def _seed_of(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=16).digest())


def failure_ms(workload: Workload, node: int, seed: int) -> float:
    """For how long a node that fails holds its resources. The seed decides at which frame it gives up."""
    losses = workload.works[node].legs[0].losses
    if not losses:
        return 0.0  # its rule makes the lost attempts
    return time_to_fail(losses, np.random.default_rng(_seed_of(f"{seed}/failure {workload.tasks[node]}")))


class Source(Protocol):
    """Where the durations of some replications come from."""

    seed: int
    width: int

    def value(self, work: Work, leg: Leg, row: int) -> Numbers:
        """A leg's length in one occurrence. A failure is endless."""


def draws_of(workload: Workload, node: int, source: Source) -> tuple[Draws, Numbers]:
    """What a node meets, and where it fails."""
    work, row = workload.works[node], workload.rows[node]
    hold_ms, *travel_ms = [source.value(work, leg, row) for leg in work.legs] or (0.0,)
    luck = [source.value(work, leg, row) for leg in work.luck]
    fails: Numbers = False
    if (luck or (work.legs and work.legs[0].losses)) and work.may_fail:
        fails = (luck[0] if luck else hold_ms) == math.inf
        if anywhere(fails):
            hold_ms = where(fails, failure_ms(workload, node, source.seed), hold_ms)
    return Draws(hold_ms, travel_ms, luck, work.size), fails


class Means:
    """Everything at its mean. A clock has no phase that gives the mean wait, so each run has another."""

    seed = 0

    def __init__(self, width: int = 1, *, certain_failures: bool = False) -> None:
        """With `certain_failures`, what can never get through fails."""
        self.width, self._certain_failures = width, certain_failures
        self._values: dict[int, tuple[Leg, Numbers]] = {}

    def value(self, work: Work, leg: Leg, row: int) -> Numbers:
        """A leg's mean length."""
        if id(leg) not in self._values:
            self._values[id(leg)] = leg, self._mean(work, leg)
        return self._values[id(leg)][1]

    def _mean(self, work: Work, leg: Leg) -> Numbers:
        if isinstance(work.rule, Clock) and self.width > 1:
            # Of Python's generator, only random() is promised to stay the same between versions.
            draws = random.Random(leg.stream)
            shares = sorted(
                ((step + 0.5) / self.width for step in range(self.width)), key=lambda _: draws.random()
            )
            return np.array(shares) * work.rule.period_ms
        if self._certain_failures and any(loss.chance == 1 for loss in leg.losses):
            return math.inf
        return leg.mean_ms


class Sampler:
    """Draws for some of the replications of one block."""

    def __init__(self, seed: int, block: int, columns: slice | Indices) -> None:
        self.seed, self.width = seed, len(np.arange(BLOCK)[columns])
        self._prefix, self._columns = f"{seed}/{block}", columns
        self._streams: dict[str, tuple[np.random.PCG64, int]] = {}
        self._drawn_once: dict[str, Floats] = {}

    def value(self, work: Work, leg: Leg, row: int) -> Numbers:
        """A leg's length in one occurrence. If it is not random, that is one number."""
        if leg.varying is None and not leg.losses:
            return leg.fixed_ms
        if not work.draws_once:
            return self.draw(leg, row)[0]
        if work.memory not in self._drawn_once:
            self._drawn_once[work.memory] = self.draw(leg, row)[0]
        return self._drawn_once[work.memory]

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


def samplers(seed: int, replications: range | Indices, width: int = BLOCK) -> Iterator[Sampler]:
    """Samplers that cover these replications, whose numbers must rise. Each is at most `width` wide."""
    done = 0
    while done < len(replications):
        block = int(replications[done]) // BLOCK
        stop = min(bisect_left(replications, (block + 1) * BLOCK, done), done + width)
        numbers, offset = replications[done:stop], block * BLOCK
        if isinstance(numbers, range):
            yield Sampler(seed, block, slice(numbers.start - offset, numbers.stop - offset))
        else:
            yield Sampler(seed, block, numbers - offset)
        done = stop


def each_replication(workload: Workload, seed: int, replications: range) -> Iterator[Durations]:
    """The durations of these replications, one after another."""
    is_random = workload.by_node(lambda work: work.is_random)
    varying = [node for node, varies in enumerate(is_random) if varies]
    for sampler in samplers(seed, replications, max(_VALUES_AT_ONCE // max(len(varying), 1), 1)):
        drawn = [
            [sampler.draw(leg, workload.rows[node])[0] for leg in workload.works[node].drawn]
            for node in varying
        ]
        for column in range(sampler.width):
            durations = list(workload.mean_durations)
            for node, legs in zip(varying, drawn, strict=True):
                durations[node] = [leg.item(column) for leg in legs]
            yield durations
