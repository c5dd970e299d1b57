"""From a scenario to its workload: compile the graph, and settle the order in which resources serve it."""

from dataclasses import replace

from icssim.base.collector import paused_collector
from icssim.base.notes import Note, Weight
from icssim.scenario import Scenario
from icssim.workload.compiler import compile_graph
from icssim.workload.ordering import earliest_start_first, mean_time_ms, overlap
from icssim.workload.precedence import Precedence
from icssim.workload.spares import blocking_spare
from icssim.workload.work import JOINING, Work
from icssim.workload.workload import Workload

_MOST_FORECASTS = 8  # each rests on what the links decided for the order before it
_UNSETTLED = Note(
    "unsettled-forecast",
    "links",
    "The time is only a rough estimate. The link's waits, such as those for LoRa's credit, rest on a "
    "forecast of who is served first, and they keep changing that order. `timing: overlapped` plans one.",
    Weight.DECISIVE,
)


@paused_collector()
def build_workload(scenario: Scenario) -> Workload:
    """The scenario's nodes, in the order that its timing asks for."""
    timing, listed = scenario.settings.timing, compile_graph(scenario, scenario.graph())
    if timing == "first-come":
        return _first_come(scenario, listed)
    candidates = [listed]
    if timing == "overlapped":
        candidates = [_recompiled(scenario, overlap(listed))]
        if _remembers(scenario) or listed.finish is not None:
            candidates.append(_recompiled(scenario, replace(listed, lockstep=False)))
    plans = [_interleaved(scenario, _connecting_early(scenario, each)) for each in candidates]
    safe = [plan for plan in plans if blocking_spare(plan) is None]
    if safe:
        return min(safe, key=mean_time_ms) if len(safe) > 1 else safe[0]
    spare = blocking_spare(plans[-1])
    assert spare is not None
    text = (
        f"Cores and links serve first come, not in a planned order: {spare.purpose.label or 'a step'} may "
        "not be needed for the finish, and could otherwise hold up what is."
    )
    workload = _first_come(scenario, listed)
    return replace(workload, notes=(Note("served-first-come", "protocol", text), *workload.notes))


def _first_come(scenario: Scenario, listed: Workload) -> Workload:
    """The order is then only a forecast, for links that decide on mean times."""
    workload = replace(listed, lockstep=False)
    if not _remembers(scenario):
        return replace(workload, first_come=True)
    for _ in range(_MOST_FORECASTS):
        earlier, workload = workload, _recompiled(scenario, _forecast(workload))
        if workload.tasks == earlier.tasks:
            return replace(workload, first_come=True)
    return replace(workload, first_come=True, notes=(_UNSETTLED, *workload.notes))


def _forecast(workload: Workload) -> Workload:
    """The order of service on mean times. A wait that only the present order causes must not confirm it."""
    works = list(workload.works)
    for node in workload.waits_out_of_turn:
        works[node] = JOINING
    as_listed = sorted(workload.order, key=workload.tasks.__getitem__)
    order = earliest_start_first(replace(workload, works=works), as_listed, forecast=True)
    return replace(workload, order=order)


def _remembers(scenario: Scenario) -> bool:
    return any(medium.channel.remembers for medium in scenario.media)


def _recompiled(scenario: Scenario, workload: Workload) -> Workload:
    """A link that remembers earlier messages must be shown them in their new order."""
    if not _remembers(scenario):
        return workload
    places = {node: place for place, node in enumerate(workload.order)}
    order = sorted(
        range(len(workload.graph.tasks)), key=[places[node] for node in _turns(workload)].__getitem__
    )
    return compile_graph(scenario, workload.graph, order=order, lockstep=False)


def _turns(workload: Workload) -> list[int]:
    """For each task, its first node on a core or on the air, or else its last node."""
    turns = list(workload.last_nodes)
    for node in reversed(range(len(workload.works))):
        if workload.works[node].purpose.activity in ("computing", "sending"):
            turns[workload.tasks[node]] = node
    return turns


def _mean_ends(workload: Workload) -> list[float]:
    """Quorums wait for all here, so that sorting by these times keeps each node after all its inputs."""
    return Precedence.of(replace(workload, needs={})).node_ends(workload.mean_durations)


def _connecting_early(scenario: Scenario, workload: Workload) -> Workload:
    """Let each pair connect when its earliest message is ready on mean times, wherever that is listed."""
    if not any(work.once for work, _ in workload.work_counts):
        return workload
    ends = _mean_ends(workload)

    def readiness(node: int) -> tuple[int, float]:
        phase = workload.phases[node] if workload.lockstep else 0
        return phase, max((ends[earlier] for earlier in workload.inputs[node]), default=0.0)

    by_pair: dict[str, list[int]] = {}
    for node in workload.order:
        if once := workload.works[node].once:
            by_pair.setdefault(once, []).append(node)
    earliest = {once: min(nodes, key=readiness) for once, nodes in by_pair.items()}
    if all(earliest[once] == nodes[0] for once, nodes in by_pair.items()):
        return workload
    turns = _turns(workload)
    order = sorted(
        range(len(turns)), key=lambda task: (readiness(turns[task])[0], ends[turns[task]], turns[task])
    )
    places = {task: place for place, task in enumerate(order)}
    openers = {}
    for once, nodes in by_pair.items():
        first = min((workload.tasks[node] for node in nodes), key=places.__getitem__)
        opener = workload.tasks[earliest[once]]
        if first != opener and all(
            places[task] < places[first] for task in workload.graph.tasks[opener].after
        ):
            openers[first] = opener
    return compile_graph(scenario, workload.graph, order=order, lockstep=workload.lockstep, openers=openers)


def _interleaved(scenario: Scenario, workload: Workload) -> Workload:
    """Serve by time the frames of messages that span events, so that none waits out another's pauses."""
    spreading = {index for index, medium in enumerate(scenario.media) if medium.channel.spreads_messages}
    if not spreading:
        return workload

    def unqueued(work: Work) -> Work:
        is_frame = work.purpose.activity == "sending" and work.purpose.medium in spreading
        return work._replace(resources=()) if is_frame else work

    ends = _mean_ends(workload.changed(unqueued))
    phases = workload.phases if workload.lockstep else [0] * len(ends)
    return replace(workload, order=sorted(workload.order, key=lambda node: (phases[node], ends[node])))
