"""Running replications of a workload on arrays: by the shortcut where it covers them, and else by `serve`."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from icssim.base.arrays import Floats, Indices
from icssim.base.collector import paused_collector
from icssim.engines.batch_engine import BatchEngine
from icssim.engines.execution import Detail, Execution, Log
from icssim.engines.first_come import FirstCome
from icssim.engines.planned import Planned
from icssim.engines.precedence import Precedence, has_precedence_form
from icssim.engines.sampler import BLOCK, Means, Sampler, Source, each_replication, samplers
from icssim.engines.serving import Aborts
from icssim.engines.simpy_engine import execute
from icssim.workload.workload import Workload

Progress = Callable[[int, int], None]
"""Takes the steps that are done, and their total."""

_NUMBERS_AT_ONCE = 25_000_000  # 200 MB


class Simulator:
    """A workload with its aborts, ready to be run."""

    def __init__(self, workload: Workload, aborts: Aborts | None = None) -> None:
        self.workload, self._aborts = workload, aborts or {}
        self.takes_shortcut = not aborts and has_precedence_form(workload)

    @cached_property
    def form(self) -> Precedence:
        """For a workload that has one. The shortcut and the critical path share it."""
        with paused_collector():
            return Precedence.of(self.workload)

    @cached_property
    def _shortcut(self) -> BatchEngine:
        return BatchEngine(self.form)

    @cached_property
    def _driver(self) -> Planned | FirstCome:
        return (FirstCome if self.workload.first_come else Planned)(self.workload, self._aborts)

    def times_of(self, sampler: Sampler) -> Floats:
        """The time of each of a sampler's replications. One that does not finish is endless."""
        if self.takes_shortcut:
            return self._shortcut.run(sampler)
        return self.log_of(sampler, Detail.NOTHING).times_ms

    def times(self, seed: int, replications: range, progress: Progress | None = None) -> Floats:
        """The time of each of these replications."""
        times, done = np.empty(len(replications)), 0
        for sampler in samplers(
            seed, replications, BLOCK if self.takes_shortcut else self.width(Detail.NOTHING)
        ):
            times[done : done + sampler.width] = self.times_of(sampler)
            done += sampler.width
            if progress:
                progress(done, len(replications))
        return times

    @paused_collector()
    def log_of(self, source: Source, detail: Detail) -> Log:
        """Run a source's replications, and keep so much of each node."""
        log = Log(self.workload, source.width, detail)
        log.times_ms[:] = self._driver.run(source, log)
        return log

    def logs(self, seed: int, replications: Indices, detail: Detail) -> Iterator[Log]:
        """Logs that together hold these replications, whose numbers must rise."""
        return (self.log_of(sampler, detail) for sampler in samplers(seed, replications, self.width(detail)))

    def width(self, detail: Detail) -> int:
        """How many replications fit side by side."""
        per_node = {Detail.NOTHING: 0, Detail.SUCCESS: 1 / 8, Detail.SPANS: 8}[detail]
        numbers = per_node * len(self.workload.works)
        if isinstance(self._driver, FirstCome):
            numbers += self._driver.numbers_per_replication
        return min(max(int(_NUMBERS_AT_ONCE / max(numbers, 1)), 1), BLOCK)

    def executions(self, seed: int, replications: range) -> Iterator[Execution]:
        """Run these replications in SimPy."""
        for durations in each_replication(self.workload, seed, replications):
            yield execute(self.workload, durations, self._aborts, seed)


def mean_time_ms(workload: Workload) -> float:
    """The time of a run in which everything takes its mean, and nothing fails."""
    simulator = Simulator(workload)
    if simulator.takes_shortcut:
        return simulator.form.ends(workload.mean_durations)[simulator.form.end]
    time_ms = simulator.log_of(Means(), Detail.NOTHING).times_ms.item()
    assert math.isfinite(time_ms)
    return time_ms
