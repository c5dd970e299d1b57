"""Whether a planned order is safe where not every node is needed.

A run that ends at its `finish` must never wait for a spare only because the spare stands earlier in a queue.
"""

from collections.abc import Iterator

from icssim.profiles.links.rules import Connection
from icssim.workload.work import Work
from icssim.workload.workload import Workload

_MOST_NODES = 20_000  # the check takes memory in the square of the nodes


def blocking_spare(workload: Workload) -> Work | None:
    """The work of a node that the finish may not need, and that could keep another waiting in a queue."""
    if workload.finish is None:
        return None
    if len(workload.works) > _MOST_NODES:
        return workload.works[workload.finish]
    twins = _twins(workload)
    certain = _certainly_before(workload, twins)
    needed = certain[workload.finish] | 1 << twins[workload.finish]
    for ahead, behind in _neighbours(workload):
        if (needed | certain[behind]) >> twins[ahead] & 1:
            continue
        # One that is ready no later than the next is ahead under any rule, unless its link makes it wait.
        is_ready_first = all(certain[behind] >> twins[earlier] & 1 for earlier in workload.inputs[ahead])
        work = workload.works[ahead]
        if not is_ready_first or (work.rule and work.rule.takes_turns):
            return work
    return None


def _neighbours(workload: Workload) -> Iterator[tuple[int, int]]:
    """Each two nodes of which the second waits for the first by the order."""
    latest: dict[str, int] = {}
    for node in workload.order:
        work = workload.works[node]
        for name in work.resources:
            if name in latest:
                yield latest[name], node
            latest[name] = node
        if work.rule and work.rule.initial:
            if work.memory in latest:
                yield latest[work.memory], node
            if work.rule.is_chained or work.memory not in latest:
                latest[work.memory] = node


def _twins(workload: Workload) -> list[int]:
    """For each node, the first that is certain to end at the same time, as connecting to several does."""
    twins: list[int] = []
    firsts: dict[object, int] = {}
    connected: set[str] = set()
    for node, work in enumerate(workload.works):
        key: object = node
        if isinstance(work.rule, Connection) and work.memory not in connected and not work.is_random:
            key = (workload.inputs[node], tuple(workload.mean_durations[node]))
        connected.add(work.memory)
        twins.append(firsts.setdefault(key, node))
    return twins


def _certainly_before(workload: Workload, twins: list[int]) -> list[int]:
    """For each node, as bits, the nodes that have succeeded whenever it is ready."""
    certain: list[int] = []
    for node, inputs in enumerate(workload.inputs):
        ancestries = [certain[earlier] | 1 << twins[earlier] for earlier in inputs]
        needs_all = workload.needs.get(node, len(inputs)) == len(inputs)
        bits = ancestries[0] if ancestries else 0
        for ancestry in ancestries:
            bits = bits | ancestry if needs_all else bits & ancestry
        certain.append(bits)
    return certain
