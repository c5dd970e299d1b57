"""Overlapped timing: guesses at a good order on each resource, by list scheduling on mean durations.

They need not be exact, and know little of a link's rules. An engine tries each.
"""

import heapq
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from icssim.profiles.links.rules import Connection, Places
from icssim.protocols.graph import CREATE, TRANSFER, Signature
from icssim.workload.workload import Workload

_GAPS_KEPT = 24  # per resource; looking further back would make the ordering quadratic
_READY, _RELEASED, _ENDED = range(3)


def candidate_orders(workload: Workload) -> list[Sequence[int]]:
    """The orders that overlapped timing tries. A node is urgent if a long path still follows it.

    They are the listed order; the earliest start first, with ties as listed or by urgency; the most urgent
    first, with others in the gaps; and creating early. With the listed one among them, the best is never
    slower than lockstep on mean durations.
    """
    holds = workload.by_node(lambda work: work.legs[0].mean_ms if work.legs else 0.0)
    lengths = workload.by_node(lambda work: sum(leg.mean_ms for leg in work.legs))
    remaining = remaining_work(workload, lengths)
    listed = range(len(lengths))
    urgent = sorted(listed, key=lambda node: -remaining[node])
    return [
        listed,
        _earliest_start_first(workload, holds, lengths, listed),
        _earliest_start_first(workload, holds, lengths, urgent),
        _into_gaps(workload, holds, lengths, urgent),
        *_creating_early(workload),
    ]


def _creating_early(workload: Workload) -> list[list[int]]:
    """The listed order, with each creation straight after its signer's previous release, if that is sooner.

    She then signs while the others work, where the other orders let her verify first or sign too far ahead.
    """
    tasks = workload.graph.tasks
    released_at: dict[Signature, int] = {}
    for node, index in enumerate(workload.tasks):
        if tasks[index].kind == TRANSFER:
            for signature in (*tasks[index].signatures, *tasks[index].reply):
                released_at.setdefault(signature, node)
    places = list(range(len(workload.tasks)))
    previous: dict[int, Signature] = {}
    for node, index in enumerate(workload.tasks):
        task = tasks[index]
        if task.kind == CREATE and task.signatures:
            inputs = [places[earlier] for earlier in workload.inputs[node]]
            release = released_at.get(previous[task.user], node) if task.user in previous else -1
            places[node] = min(node, max([release, *inputs]))
            previous[task.user] = task.signatures[0]
    return [sorted(range(len(places)), key=places.__getitem__)] if previous else []


def remaining_work(workload: Workload, lengths: Sequence[float]) -> Sequence[float]:
    """For each node, the longest path of inputs from its start to the end."""
    remaining, inputs = array("d", [0.0]) * len(lengths), workload.inputs
    for node in reversed(range(len(lengths))):
        own = remaining[node] = lengths[node] + remaining[node]
        for earlier in inputs[node]:
            if own > remaining[earlier]:
                remaining[earlier] = own
    return remaining


def _earliest_start_first(
    workload: Workload, holds: list[float], lengths: list[float], ranking: Sequence[int]
) -> list[int]:
    """Never leave a resource idle while a node could use it. Among those that could, go by the ranking.

    A quorum comes after all its inputs, since any may be in time.
    """
    works = workload.works
    rank = [0] * len(ranking)
    for place, node in enumerate(ranking):
        rank[node] = place
    missing = [len(inputs) for inputs in workload.inputs]
    events = [(0.0, node, _READY) for node, count in enumerate(missing) if not count]
    queues: dict[str, list[int]] = defaultdict(list)
    busy: Counter[str] = Counter()
    free_ms: dict[str, float] = defaultdict(float)  # by memory: the end of a rest, or of connecting
    order: list[int] = []

    def start(node: int, now: float) -> None:
        order.append(node)
        work = works[node]
        if isinstance(work.rule, Connection):
            heapq.heappush(
                events, (max(now, free_ms.setdefault(work.memory, now + holds[node])), node, _ENDED)
            )
            return
        if work.rule and work.rest_ms:
            now = max(now, free_ms[work.memory])
            places = work.rule.count if isinstance(work.rule, Places) else 1
            free_ms[work.memory] = now + holds[node] + work.rest_ms / places
        if work.resources:
            heapq.heappush(events, (now + holds[node], node, _RELEASED))
        heapq.heappush(events, (now + lengths[node], node, _ENDED))

    while events:
        now = events[0][0]
        touched: set[str] = set()
        while events and events[0][0] == now:
            _, node, event = heapq.heappop(events)
            resources = works[node].resources[:1]
            touched.update(resources)
            if event == _RELEASED:
                busy[resources[0]] -= 1
            elif event == _ENDED:
                for later in workload.successors[node]:
                    missing[later] -= 1
                    if not missing[later]:
                        heapq.heappush(events, (now, later, _READY))
            elif resources:
                heapq.heappush(queues[resources[0]], rank[node])
            else:
                start(node, now)
        for resource in sorted(touched, reverse=True):
            queue = queues[resource]
            while queue and busy[resource] < works[ranking[queue[0]]].cores:
                node = ranking[heapq.heappop(queue)]
                if free_ms.get(works[node].memory, 0.0) > now:
                    heapq.heappush(events, (free_ms[works[node].memory], node, _READY))
                else:
                    busy[resource] += 1
                    start(node, now)
    return order


def _into_gaps(
    workload: Workload, holds: list[float], lengths: list[float], ranking: Sequence[int]
) -> list[int]:
    """Place the most urgent nodes first, and fit the others into the gaps. This may idle on purpose."""
    starts, ends = [0.0] * len(lengths), [0.0] * len(lengths)
    gaps: dict[str, deque[tuple[float, float]]] = defaultdict(deque)
    free: dict[str, float] = defaultdict(float)
    for node in ranking:
        start = max([ends[earlier] for earlier in workload.inputs[node]], default=0.0)
        for resource in workload.works[node].resources[:1]:
            start = _occupy(gaps[resource], free[resource], start, holds[node])
            free[resource] = max(free[resource], start + holds[node])
        starts[node], ends[node] = start, start + lengths[node]
    return sorted(range(len(lengths)), key=lambda node: (starts[node], ends[node]))


def _occupy(gaps: deque[tuple[float, float]], free: float, ready: float, length: float) -> float:
    """The earliest start on a resource that is free in these gaps and from `free` on. Updates the gaps."""
    if ready < free:
        for place, (opens, closes) in enumerate(gaps):
            start = max(opens, ready)
            if start + length <= closes:
                del gaps[place]
                for left in ((start + length, closes), (opens, start)):
                    if left[0] < left[1]:
                        gaps.insert(place, left)
                break
        else:
            start = free
    else:
        start = ready
        if ready > free:
            gaps.append((free, ready))
    while len(gaps) > _GAPS_KEPT:
        gaps.popleft()
    return start
