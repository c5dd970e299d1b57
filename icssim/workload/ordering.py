"""Overlapped timing: choosing the order on each resource by list scheduling, from mean durations."""

import heapq
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace

from icssim.workload.network import build_network
from icssim.workload.workload import Durations, Workload

_GAPS_KEPT = 24  # per resource; looking further back would make the ordering quadratic


def overlap(workload: Workload) -> Workload:
    """Drop the phases, and keep the best of several orders.

    The listing order is among them, so on mean durations the result is never slower than lockstep.
    """
    means, successors = workload.mean_durations(), workload.graph.successors()
    lengths = [sum(legs) for legs in means]
    remaining = remaining_work(lengths, successors)
    listed = range(len(lengths))
    urgent = sorted(listed, key=lambda index: -remaining[index])
    orders = (
        listed,
        _earliest_start_first(workload, means, successors, listed),
        _earliest_start_first(workload, means, successors, urgent),
        _into_gaps(workload, lengths, urgent),
    )
    candidates = (replace(workload, order=order, lockstep=False) for order in orders)
    return min(candidates, key=lambda candidate: build_network(candidate).ends(means)[-1])


def remaining_work(lengths: Sequence[float], successors: Sequence[Sequence[int]]) -> list[float]:
    """For each task, the longest path from its start to the end of the graph."""
    remaining = list(lengths)
    for index in reversed(range(len(remaining))):
        if successors[index]:
            remaining[index] += max([remaining[later] for later in successors[index]])
    return remaining


def _earliest_start_first(
    workload: Workload, means: Durations, successors: list[list[int]], ranking: Sequence[int]
) -> list[int]:
    """Never leave a resource idle while a task could use it. Among those that could, go by the ranking."""
    costs = workload.costs
    rank = [0] * len(ranking)
    for place, index in enumerate(ranking):
        rank[index] = place
    missing = [len(task.after) for task in workload.graph.tasks]
    # An event is a task that ends, or one that becomes ready.
    events = [(0.0, index, False) for index, count in enumerate(missing) if not count]
    queues: dict[int, list[int]] = defaultdict(list)
    busy: set[int] = set()
    rested: dict[int, float] = defaultdict(float)
    order: list[int] = []

    def start(index: int, now: float) -> None:
        order.append(index)
        for leg, length in zip(costs[index].timed_legs, means[index], strict=True):
            now = max(now, rested[leg.sender]) + length
            rested[leg.sender] = now + leg.rest_ms if leg.rest_ms else 0.0
        heapq.heappush(events, (now, index, True))

    while events:
        now = events[0][0]
        touched: set[int] = set()
        while events and events[0][0] == now:
            _, index, ended = heapq.heappop(events)
            resources = costs[index].resources[:1]
            touched.update(resources)
            if ended:
                busy.difference_update(resources)
                for later in successors[index]:
                    missing[later] -= 1
                    if not missing[later]:
                        heapq.heappush(events, (now, later, False))
            elif resources:
                heapq.heappush(queues[resources[0]], rank[index])
            else:
                start(index, now)
        for resource in sorted(touched):
            while queues[resource] and resource not in busy:
                index = ranking[heapq.heappop(queues[resource])]
                if (free := max(rested[leg.sender] for leg in costs[index].legs)) > now:
                    heapq.heappush(events, (free, index, False))
                else:
                    busy.add(resource)
                    start(index, now)
    return order


def _into_gaps(workload: Workload, lengths: list[float], ranking: Sequence[int]) -> list[int]:
    """Place the most urgent tasks first, and fit the others into the gaps. This may idle on purpose."""
    starts, ends = [0.0] * len(lengths), [0.0] * len(lengths)
    gaps: dict[int, deque[tuple[float, float]]] = defaultdict(deque)
    free: dict[int, float] = defaultdict(float)
    for index in ranking:
        length = lengths[index]
        start = max([ends[earlier] for earlier in workload.graph.tasks[index].after], default=0.0)
        for resource in workload.costs[index].resources[:1]:
            start = _occupy(gaps[resource], free[resource], start, length)
            free[resource] = max(free[resource], start + length)
        starts[index], ends[index] = start, start + length
    return sorted(range(len(lengths)), key=lambda index: (starts[index], ends[index]))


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
