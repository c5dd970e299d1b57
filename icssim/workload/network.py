"""A workload as a plain precedence network, in which a node starts when its last predecessor ends.

Once the order on each resource is fixed, queues, phases and duty cycles are all just edges. Edges
that others imply are left out, since each one costs the batch engine a pass over its replications.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from icssim.base.errors import DeadlockError
from icssim.workload.workload import Durations, Workload

MEETING, REST = -1, -2
"""In place of a leg's number: a node that only gathers edges, and a sender's rest."""


@dataclass
class Network:
    """Node 0 is the start and the last node is the end. Each node comes after its predecessors."""

    predecessors: list[tuple[int, ...]] = field(default_factory=lambda: [()])
    tasks: list[int] = field(default_factory=lambda: [-1])
    legs: list[int] = field(default_factory=lambda: [MEETING])
    rests_ms: dict[int, float] = field(default_factory=dict)

    def add(self, predecessors: Iterable[int], task: int = -1, leg: int = MEETING) -> int:
        self.predecessors.append(tuple(predecessors))
        self.tasks.append(task)
        self.legs.append(leg)
        return len(self.legs) - 1

    def lengths(self, durations: Durations) -> list[float]:
        return [
            durations[task][leg] if leg >= 0 else self.rests_ms.get(node, 0.0)
            for node, (task, leg) in enumerate(zip(self.tasks, self.legs, strict=True))
        ]

    def ends(self, durations: Durations) -> list[float]:
        ends = self.lengths(durations)
        for node, before in enumerate(self.predecessors):
            if before:
                ends[node] += ends[before[0]] if len(before) == 1 else max([ends[each] for each in before])
        return ends

    def critical_path(self, durations: Durations) -> list[tuple[int, float]]:
        """The tasks on a longest path, in order, each with the time that it puts on the path."""
        ends, lengths = self.ends(durations), self.lengths(durations)
        node, path = len(ends) - 1, []
        while self.predecessors[node]:
            node = max(self.predecessors[node], key=ends.__getitem__)
            if self.legs[node] != MEETING:
                path.append((self.tasks[node], lengths[node]))
        return path[::-1]


def build_network(workload: Workload) -> Network:
    network = Network()
    tasks, costs = workload.graph.tasks, workload.costs
    last_node: list[int | None] = [None] * len(tasks)
    resources_of: dict[int, tuple[int, ...]] = {}
    latest: dict[int, int] = {}  # by resource
    rested: dict[int, int] = {}  # by sender
    unawaited = {0}
    gate, phase = 0, 0

    for index in workload.order:
        task, cost = tasks[index], costs[index]
        if workload.lockstep and task.phase != phase:
            phase = task.phase
            gate = network.add(sorted(unawaited)) if len(unawaited) > 1 else next(iter(unawaited))
            unawaited = {gate}
        resources = cost.resources
        before = {node for resource in resources if (node := latest.get(resource, 0)) > gate}
        for earlier in task.after:
            if (awaited := last_node[earlier]) is None:
                raise DeadlockError(f"task {index} waits for task {earlier}, which can only come after it")
            if awaited > gate and not (resources and resources_of.get(awaited) == resources):
                before.add(awaited)
        before = before or {gate}
        legs = cost.timed_legs
        if not legs and len(before) == 1:
            last_node[index] = before.pop()
            continue
        unawaited -= before
        node = 0 if legs else network.add(before)
        for number, leg in enumerate(legs):
            if leg.rest_ms and leg.sender in rested:
                before.add(rested[leg.sender])
            node = network.add(before, index, number)
            if leg.rest_ms:
                rested[leg.sender] = network.add((node,), index, REST)
                network.rests_ms[rested[leg.sender]] = leg.rest_ms
            before = {node}
        last_node[index], resources_of[node] = node, resources
        unawaited.add(node)
        for resource in resources:
            latest[resource] = node
    network.add(sorted(unawaited))
    return network
