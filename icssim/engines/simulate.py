"""Running many replications of a workload, on either engine."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from icssim.base.arrays import Floats
from icssim.engines.batch_engine import BatchEngine
from icssim.engines.execution import Aborts, Execution
from icssim.engines.sampler import each_replication, samplers
from icssim.engines.simpy_engine import execute
from icssim.workload.precedence import Precedence
from icssim.workload.work import Work
from icssim.workload.workload import Workload

Progress = Callable[[int, int], None]
"""Takes the steps that are done, and their total."""


def batch_times(form: Precedence, seed: int, replications: range) -> Floats:
    """The time of each of these replications, from the batch engine. One that does not finish is endless."""
    engine, times, done = BatchEngine(form), np.empty(len(replications)), 0
    for sampler in samplers(seed, replications.start, replications.stop):
        times[done : done + sampler.width] = engine.run(sampler)
        done += sampler.width
    return times


def executions(
    workload: Workload, seed: int, replications: Sequence[int], aborts: Aborts | None = None
) -> Iterator[Execution]:
    """Run these replications in SimPy."""
    for durations in each_replication(workload, seed, replications):
        yield execute(workload, durations, aborts, seed)


def on_mean_times(
    workload: Workload, aborts: Aborts | None = None, *, certain_failures: bool = False
) -> Execution:
    """Run once in SimPy with everything at its mean, and on request, let what can never get through fail."""
    durations = workload.by_node(_means_or_failures) if certain_failures else workload.mean_durations
    return execute(workload, durations, aborts)


def _means_or_failures(work: Work) -> list[float]:
    return [math.inf if any(loss.chance == 1 for loss in leg.losses) else leg.mean_ms for leg in work.legs]
