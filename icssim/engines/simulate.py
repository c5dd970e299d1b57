"""From a scenario to the times of its replications, on either engine."""

from collections.abc import Iterator

import numpy as np

from icssim.base.arrays import Floats
from icssim.engines.batch_engine import BatchEngine
from icssim.engines.sampler import each_replication, samplers
from icssim.engines.simpy_engine import Execution, Silence, execute
from icssim.scenario import Scenario
from icssim.workload.ordering import overlap
from icssim.workload.workload import Durations, Workload, price


def build_workload(scenario: Scenario) -> Workload:
    workload = price(scenario, scenario.graph())
    return overlap(workload) if scenario.settings.timing == "overlapped" else workload


def silence_of(scenario: Scenario) -> Silence | None:
    return Silence(scenario.quitter, scenario.settings.abort.time_ms) if scenario.quitter else None


def executions(
    scenario: Scenario, workload: Workload, first: int, stop: int
) -> Iterator[tuple[Durations, Execution]]:
    """Run replications in SimPy, and yield each with the durations that it drew."""
    settings, silence = scenario.settings, silence_of(scenario)
    for durations in each_replication(workload, settings.seed, first, stop):
        yield durations, execute(workload, durations, silence, settings.seed)


def replications_needed(scenario: Scenario, workload: Workload) -> int:
    """Where nothing is random, one replication stands for all."""
    return scenario.settings.replications if workload.is_random else 1


def simulate(scenario: Scenario, workload: Workload, first: int = 0, stop: int | None = None) -> Floats:
    """The time of each replication from `first` up to `stop`. One that does not finish is endless."""
    stop = replications_needed(scenario, workload) if stop is None else stop
    if scenario.settings.engine == "simpy" or scenario.quitter:
        return np.array([execution.time_ms for _, execution in executions(scenario, workload, first, stop)])
    engine, times, done = BatchEngine(workload), np.empty(stop - first), 0
    for sampler in samplers(scenario.settings.seed, first, stop):
        times[done : done + sampler.width] = engine.run(sampler)
        done += sampler.width
    return times
