"""Overlapped timing: choosing the order on each resource by list scheduling, from mean durations.

These are guesses at a good order, and need not be exact. The precedence form judges them.
"""

import heapq
from array import array
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace

from icssim.workload.precedence import Precedence
from icssim.workload.workload import Workload

_GAPS_KEPT = 24  # per resource; looking further back would make the ordering quadratic


def overlap(workload: Workload) -> Workload:
    """Drop the phases, and keep the best of several orders.

    The listing order is among them, so on mean durations the result is never slower than lockstep.
    """
    lengths = [sum(legs) for legs in workload.mean_durations]
    remaining = remaining_work(workload, lengths)
    listed = range(len(lengths))
    urgent = sorted(listed, key=lambda node: -remaining[node])
    orders = (
        listed,
        earliest_start_first(workload, listed),
        earliest_start_first(workload, urgent),
        _into_gaps(workload, lengths, urgent),
    )
    candidates = (replace(workload, order=order, lockstep=False) for order in orders)
    return min(candidates, key=mean_time_ms)


def mean_time_ms(workload: Workload) -> float:
    """The time of a run in which everything takes its mean."""
    form = Precedence.of(workload)
    return form.ends(workload.mean_durations)[form.end]


def remaining_work(workload: Workload, lengths: Sequence[float]) -> Sequence[float]:
    """For each node, the longest path of inputs from its start to the end."""
    remaining, inputs = array("d", [0.0]) * len(lengths), workload.inputs
    for node in reversed(range(len(lengths))):
        own = remaining[node] = lengths[node] + remaining[node]
        for earlier in inputs[node]:
            if own > remaining[earlier]:
                remaining[earlier] = own
    return remaining


def earliest_start_first(workload: Workload, ranking: Sequence[int], *, forecast: bool = False) -> list[int]:
    """Never leave a resource idle while a node could use it. Among those that could, go by the ranking.

    A plan must put a quorum after all its inputs, since any may come in time. A `forecast` need not.
    """
    works, means = workload.works, workload.mean_durations
    rank = [0] * len(ranking)
    for place, node in enumerate(ranking):
        rank[node] = place
    missing = [len(inputs) for inputs in workload.inputs]
    if forecast:
        for node, need in workload.needs.items():
            missing[node] = need
    # An event is a node that ends, or one that becomes ready.
    events = [(0.0, node, False) for node, count in enumerate(missing) if not count]
    queues: dict[str, list[int]] = defaultdict(list)
    busy: set[str] = set()
    rested: dict[str, float] = defaultdict(float)
    done_once: dict[str, float] = {}
    order: list[int] = []

    def start(node: int, now: float) -> None:
        order.append(node)
        end, work = now, works[node]
        for leg, length in zip(work.legs, means[node], strict=True):
            if leg.rest:
                end = max(end, rested[leg.rest.name]) + length
                rested[leg.rest.name] = end + leg.rest.length_ms
            else:
                end += length
        if work.once:
            end = max(now, done_once.setdefault(work.once, end))
        heapq.heappush(events, (end, node, True))

    while events:
        now = events[0][0]
        touched: set[str] = set()
        while events and events[0][0] == now:
            _, node, ended = heapq.heappop(events)
            resources = works[node].resources[:1]
            touched.update(resources)
            if ended:
                busy.difference_update(resources)
                for later in workload.successors[node]:
                    missing[later] -= 1
                    if not missing[later]:
                        heapq.heappush(events, (now, later, False))
            elif resources:
                heapq.heappush(queues[resources[0]], rank[node])
            else:
                start(node, now)
        for resource in sorted(touched, reverse=True):
            while queues[resource] and resource not in busy:
                node = ranking[heapq.heappop(queues[resource])]
                free = max((rested[leg.rest.name] for leg in works[node].legs if leg.rest), default=0.0)
                if free > now:
                    heapq.heappush(events, (free, node, False))
                else:
                    busy.add(resource)
                    start(node, now)
    return order


def _into_gaps(workload: Workload, lengths: list[float], ranking: Sequence[int]) -> list[int]:
    """Place the most urgent nodes first, and fit the others into the gaps. This may idle on purpose."""
    starts, ends = [0.0] * len(lengths), [0.0] * len(lengths)
    gaps: dict[str, deque[tuple[float, float]]] = defaultdict(deque)
    free: dict[str, float] = defaultdict(float)
    for node in ranking:
        length = lengths[node]
        start = max([ends[earlier] for earlier in workload.inputs[node]], default=0.0)
        for resource in workload.works[node].resources[:1]:
            start = _occupy(gaps[resource], free[resource], start, length)
            free[resource] = max(free[resource], start + length)
        starts[node], ends[node] = start, start + length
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
