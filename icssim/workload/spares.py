"""Whether a planned order is safe where not every node is needed.

A run that ends at its `finish` must never wait for a spare only because the spare stands earlier in a queue.
"""

from collections.abc import Iterator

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
    messages = [(task, work.purpose.users) for task, work in zip(workload.tasks, workload.works, strict=True)]
    first_nodes: dict[object, int] = {}
    for node, message in enumerate(messages):
        first_nodes.setdefault(message, node)
    for ahead, behind, is_queue in _neighbours(workload):
        if (needed | certain[behind]) >> twins[ahead] & 1:
            continue
        # One that is ready no later than the next is ahead under any rule. In a lane, its message is.
        start = ahead if is_queue else first_nodes[messages[ahead]]
        is_ready_first = all(certain[behind] >> twins[earlier] & 1 for earlier in workload.inputs[start])
        work = workload.works[ahead]
        if not is_ready_first or _rests_on_a_medium(work) or not _has_a_precedence_form(work):
            return work
    return None


def _rests_on_a_medium(work: Work) -> bool:
    """In a planned order, a sender keeps her turn while she sits out her duty cycle."""
    return work.purpose.activity == "sending" and any(leg.rest for leg in work.legs)


def _has_a_precedence_form(work: Work) -> bool:
    """How long a failure holds a queue up is known there for a single leg."""
    return len(work.legs) == 1 or not any(leg.may_fail for leg in work.legs)


def _neighbours(workload: Workload) -> Iterator[tuple[int, int, bool]]:
    """Each two nodes of which the second waits for the first by the order, and whether in a queue."""
    latest: dict[str, int] = {}
    for node in workload.order:
        work = workload.works[node]
        for name in filter(None, (*work.resources, work.lane, work.once)):
            if name in latest:
                yield latest[name], node, name in work.resources
            if name not in latest or name != work.once:
                latest[name] = node


def _twins(workload: Workload) -> list[int]:
    """For each node, the first that is certain to end at the same time, as connecting to several does."""
    twins: list[int] = []
    firsts: dict[object, int] = {}
    done_once: set[str] = set()
    for node, work in enumerate(workload.works):
        key: object = node
        if work.once and work.once not in done_once and not work.is_random:
            key = (workload.inputs[node], tuple(workload.mean_durations[node]))
        done_once.add(work.once)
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
