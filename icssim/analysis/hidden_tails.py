"""Rare long runs that a quorum or a longer path hides from a sample, such as three of five messages lost.

A pilot finds them by importance sampling: it draws rare times far more often, and weighs each run down to
its true chance. It only decides whether the mean's interval can be trusted, and enters no figure.
It makes up to 32,768 runs, ignores the queues of first come, and is skipped for over 4,000 nodes.
"""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from icssim.base.arrays import Floats
from icssim.engines.sampler import BLOCK, Sampler
from icssim.engines.serving import Aborts
from icssim.engines.simulate import Simulator
from icssim.profiles.durations import TABLE_SIZE, quantile_table
from icssim.workload.work import Leg, Work
from icssim.workload.workload import Workload

_MOST_BLOCKS, _NODES_IN_ALL_BLOCKS = 8, 4000
_TILTED_DRAWS = 2  # in a run, on average; more would leave a few runs with all the weight
_TILT = 4  # the power to which a tilted draw's chance is raised
_RELIABLY_SEEN = 12  # expected occurrences in a sample
_HARMLESS_BIAS = 0.4  # in standard errors; a 95% interval then still holds 93% of the time
_ROUNDING = 1e-9


def hidden_skewness(workload: Workload, masked: Counter[Leg], replications: int, aborts: Aborts) -> float:
    """The skewness of a run's time, or 0 if what so many replications miss is too little to matter."""
    blocks = min(_NODES_IN_ALL_BLOCKS // len(workload.works), _MOST_BLOCKS)
    if not blocks:
        return 0.0
    if workload.first_come:
        workload = replace(workload.changed(_unqueued), first_come=False)
    times, chances = _pilot(Simulator(workload, aborts), masked, blocks)
    if not len(times) or not _is_biased(times, chances, replications):
        return 0.0
    deviations = times - chances @ times
    return float(chances @ deviations**3 / (chances @ deviations**2) ** 1.5)


def _unqueued(work: Work) -> Work:
    """Without queues, the order makes no difference, so the quicker driver can stand in for first come."""
    if work.rule and work.rule.is_chained:
        return Work((*work.legs, *work.luck[:1]), stopped_by=work.stopped_by)
    return work._replace(resources=())


def _pilot(simulator: Simulator, masked: Counter[Leg], blocks: int) -> tuple[Floats, Floats]:
    """The times of the runs that finish, in rising order, and the chance that each stands for."""
    samplers = [_TailSampler(block, masked) for block in range(blocks)]
    times = np.concatenate([simulator.times_of(sampler) for sampler in samplers])
    weights = np.concatenate([sampler.weights for sampler in samplers])
    finished = np.argsort(times)[: np.isfinite(times).sum()]
    return times[finished], weights[finished] / weights[finished].sum()


def _is_biased(times: Floats, chances: Floats, replications: int) -> bool:
    """Whether the runs that a sample can lack move the mean by much of its standard error."""
    last_seen = int(np.searchsorted(chances.cumsum(), 1 - _RELIABLY_SEEN / replications))
    seen = np.minimum(times, times[min(last_seen, len(times) - 1)])
    mean = chances @ seen
    standard_error = math.sqrt(chances @ (seen - mean) ** 2 / replications)
    return bool(chances @ times - mean > _HARMLESS_BIAS * standard_error + _ROUNDING * mean)


class _TailSampler(Sampler):
    """Favours the long times of some legs. `weights` undoes that for each replication."""

    def __init__(self, block: int, legs: Counter[Leg]) -> None:
        super().__init__(0, block, slice(BLOCK))
        self.weights = np.ones(BLOCK)
        self._legs = set(legs)
        self._share = min(_TILTED_DRAWS / legs.total(), 0.5)
        self._weighed: set[tuple[str, int]] = set()

    def draw(self, leg: Leg, row: int, count: int = 1) -> Floats:
        if leg not in self._legs:
            return super().draw(leg, row, count)
        return np.array([self._tilted(leg, each) for each in range(row, row + count)])

    def _tilted(self, leg: Leg, row: int) -> Floats:
        lengths = np.full(BLOCK, leg.fixed_ms)
        if leg.varying:
            beyond = self._chance_of_longer(f"{leg.stream}/rare time {leg.part}", row)
            lengths += leg.factor * quantile_table(leg.varying)[::-1][(beyond * TABLE_SIZE).astype(int)]
        for run, loss in enumerate(leg.losses):
            beyond = self._chance_of_longer(f"{leg.stream}/rare loss {leg.part}.{run}", row)
            lost = np.searchsorted(loss.cumulative(), 1 - beyond)
            lengths += np.where(lost == len(loss.cumulative()), math.inf, lost * loss.lost_ms)
        return lengths

    def _chance_of_longer(self, name: str, row: int) -> Floats:
        """Uniform numbers, of which the lowest share are pressed towards 0."""
        uniform = self._fine_uniform(name, row, 1)[0]
        depth = np.minimum(uniform / self._share, 1.0)
        if (name, row) not in self._weighed:  # a leg that may fail is asked for twice
            self._weighed.add((name, row))
            self.weights *= np.where(depth < 1, _TILT * depth ** (_TILT - 1), 1.0)
        return uniform * depth ** (_TILT - 1)  # type: ignore[no-any-return]
