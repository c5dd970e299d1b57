"""Where the time goes on mean durations, and how short any order could make it."""

from collections import defaultdict

from icssim.workload.network import build_network
from icssim.workload.ordering import remaining_work
from icssim.workload.workload import Workload


def lower_bound_ms(workload: Workload) -> float:
    """The longest path of the graph, or the busiest resource with the least that must precede and follow it.

    No order on the resources beats this on mean durations, nor on average when durations vary.
    """
    graph = workload.graph
    lengths = [sum(legs) for legs in workload.mean_durations()]
    remaining = remaining_work(lengths, graph.successors())
    earliest = [0.0] * len(lengths)
    # For each resource: how long each use takes, and the least time before and after it.
    uses: dict[object, list[tuple[float, float, float]]] = defaultdict(list)
    for index, (task, cost) in enumerate(zip(graph.tasks, workload.costs, strict=True)):
        earliest[index] = max([earliest[each] + lengths[each] for each in task.after], default=0.0)
        following = remaining[index] - lengths[index]
        for resource in cost.resources:
            uses[resource].append((lengths[index], earliest[index], following))
        for leg in cost.legs:
            if leg.rest_ms:  # a duty cycle makes the sender a resource, but her last rest delays nothing
                uses["sender", leg.sender].append(
                    (leg.mean_ms + leg.rest_ms, earliest[index], following - leg.rest_ms)
                )
    loads = [
        sum(taken) + min(before) + min(after)
        for taken, before, after in (zip(*each, strict=True) for each in uses.values())
    ]
    return max([*remaining, *loads])


def critical_split_ms(workload: Workload) -> dict[tuple[str, int], float]:
    """The critical path on mean durations, summed by the kind of task and its user."""
    split: dict[tuple[str, int], float] = defaultdict(float)
    for index, length in build_network(workload).critical_path(workload.mean_durations()):
        task = workload.graph.tasks[index]
        split[task.kind, task.user] += length
    return dict(split)
