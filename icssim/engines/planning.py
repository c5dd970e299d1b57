"""From a scenario to its workload: compile the graph, and settle the order in which resources serve it."""

import math
from collections.abc import Sequence
from dataclasses import replace

from icssim.base.collector import paused_collector
from icssim.base.errors import InputError
from icssim.base.notes import Note
from icssim.engines.execution import Detail
from icssim.engines.sampler import Means
from icssim.engines.simpy_engine import execute
from icssim.engines.simulate import Simulator, mean_time_ms
from icssim.profiles.links.rules import Connection
from icssim.protocols.graph import JOIN, Graph
from icssim.scenario import Scenario
from icssim.workload.compiler import compile_graph
from icssim.workload.ordering import candidate_orders
from icssim.workload.spares import blocking_spare
from icssim.workload.work import Work
from icssim.workload.workload import Workload


@paused_collector()
def build_workload(scenario: Scenario) -> Workload:
    """The scenario's nodes, in the order that its timing asks for."""
    timing, listed = scenario.settings.timing, compile_graph(scenario, scenario.graph())
    if timing == "first-come" or listed.choices:  # no plan can know whom a run chooses
        served = replace(listed, lockstep=False, first_come=True)
        may_be_stuck = served.choices and not scenario.threshold  # the built-in ones are not
        if may_be_stuck and math.isinf(execute(served, served.mean_durations).time_ms):
            raise InputError(
                "the run never ends, as a step needs more than the chosen can give; lower its `need`"
            )
        return served
    plans = [listed]
    if timing == "overlapped":
        plans = [replace(listed, order=order, lockstep=False) for order in candidate_orders(listed)]
    plans = [_connecting_early(_interleaved(scenario, plan)) for plan in plans]
    if safe := [plan for plan in plans if blocking_spare(plan) is None]:
        return min(safe, key=mean_time_ms) if len(safe) > 1 else safe[0]

    spare = blocking_spare(plans[0])
    assert spare is not None
    text = (
        f"Cores and links serve first come, not in a planned order: {spare.purpose.label or 'a step'} may "
        "not be needed for the finish, and could otherwise hold up what is."
    )
    notes = (Note("served-first-come", "protocol", text), *listed.notes)
    return replace(listed, lockstep=False, first_come=True, notes=notes)


def without_the_unchosen(scenario: Scenario, workload: Workload) -> Workload:
    """For counting: the tasks that take place on mean times where nobody aborts, without their edges."""
    if not workload.choices:
        return workload
    graph = workload.graph
    tasks = [graph.tasks[index] for index in execute(workload, workload.mean_durations).succeeded]
    return compile_graph(
        scenario, Graph(graph.users, [task._replace(after=()) for task in tasks if task.kind != JOIN])
    )


def _mean_spans(workload: Workload) -> tuple[list[float], list[float]]:
    """When each node starts on mean times, and when it lets its resources go.

    A quorum waits for all its inputs here, so that sorting by these times keeps it after them.
    """
    log = Simulator(replace(workload, needs={}, finish=None)).log_of(Means(), Detail.SPANS)
    _, starts_ms, held_ms, _ = log.spans[:, :, 0].tolist()
    return starts_ms, held_ms


def _sorted_by(workload: Workload, times_ms: Sequence[float]) -> Workload:
    phases = workload.phases if workload.lockstep else [0] * len(times_ms)
    return replace(workload, order=sorted(workload.order, key=lambda node: (phases[node], times_ms[node])))


def _interleaved(scenario: Scenario, workload: Workload) -> Workload:
    """Where messages pause between frames, serve those by time, so that none waits out another's pauses."""
    spreading = {index for index, medium in enumerate(scenario.media) if medium.channel.spreads_messages}
    if not spreading:
        return workload

    def unqueued(work: Work) -> Work:
        is_frame = work.purpose.activity == "sending" and work.purpose.medium in spreading
        return work._replace(resources=()) if is_frame else work

    _, held_ms = _mean_spans(workload.changed(unqueued))
    return _sorted_by(workload, held_ms)


def _connecting_early(workload: Workload) -> Workload:
    """Let each pair connect for the message that is ready first on mean times, wherever that is listed.

    Sorting by the starts changes the order on no resource.
    """
    if not any(isinstance(work.rule, Connection) for work, _ in workload.work_counts):
        return workload
    first_phases: dict[str, int] = {}
    for node in workload.order:
        work, phase = workload.works[node], workload.phases[node] if workload.lockstep else 0
        if isinstance(work.rule, Connection):
            if first_phases.get(work.memory) == phase:
                starts_ms, _ = _mean_spans(workload)
                return _sorted_by(workload, starts_ms)
            first_phases.setdefault(work.memory, phase)
    return workload
