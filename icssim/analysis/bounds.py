"""How short any order could make a run."""

import math
from array import array
from collections import defaultdict
from collections.abc import Sequence
from operator import add

from icssim.profiles.links.rules import Connection, Places
from icssim.workload.ordering import remaining_work
from icssim.workload.work import Work
from icssim.workload.workload import Workload


def lower_bound_ms(workload: Workload) -> float:
    """The longest path of the graph, or the busiest resource with the least that must precede and follow it.

    No order on the resources beats this on mean durations, nor on average when durations vary.
    """
    lengths = workload.by_node(_least_ms)
    remaining = remaining_work(workload, lengths)
    starts = _earliest_starts(workload, lengths)
    # For each distinct work, the least time before and after any node that does it.
    before = {id(work): math.inf for work, _ in workload.work_counts}
    after = dict(before)
    for key, start, length, left in zip(map(id, workload.works), starts, lengths, remaining, strict=True):
        if start < before[key]:
            before[key] = start
        if left - length < after[key]:
            after[key] = left - length
    # For each resource and memory: how long a work keeps it in all, and the least time before and after.
    uses: dict[tuple[str, str], list[tuple[float, float, float]]] = defaultdict(list)
    for work, count in workload.work_counts:
        hold_ms = work.legs[0].mean_ms if work.resources or work.rest_ms else 0.0
        first_ms, last_ms = before[id(work)], after[id(work)] + max(_least_ms(work) - hold_ms, 0.0)
        for resource in work.resources:
            uses["resource", resource].append((count * hold_ms / work.cores, first_ms, last_ms))
        if work.rest_ms:  # nodes that share a rest take turns, but the last rest delays nothing
            places = work.rule.count if isinstance(work.rule, Places) else 1
            kept_ms = count * (hold_ms + work.rest_ms) / places
            uses["memory", work.memory].append((kept_ms, first_ms, last_ms - work.rest_ms))
    columns = (zip(*each, strict=True) for each in uses.values())
    loads = [sum(held) + min(first) + min(last) for held, first, last in columns]
    longest_path_ms: float = max(map(add, starts, lengths))
    return max([longest_path_ms, *loads])


def _earliest_starts(workload: Workload, lengths: list[float]) -> Sequence[float]:
    """A connection is open no sooner than its length after the first of its nodes can start."""
    starts = _starts(workload, lengths, {})
    if not any(isinstance(work.rule, Connection) for work, _ in workload.work_counts):
        return starts
    nodes = [(node, work) for node, work in enumerate(workload.works) if isinstance(work.rule, Connection)]
    done: dict[str, float] = {}
    for node, work in nodes:
        end = starts[node] + sum(workload.mean_durations[node])
        done[work.memory] = min(end, done.get(work.memory, math.inf))
    return _starts(workload, lengths, {node: done[work.memory] for node, work in nodes})


def _starts(workload: Workload, lengths: list[float], not_before: dict[int, float]) -> Sequence[float]:
    starts, ends = array("d"), array("d")
    for node, (inputs, length) in enumerate(zip(workload.inputs, lengths, strict=True)):
        start = not_before.get(node, 0.0)
        for earlier in inputs:
            if ends[earlier] > start:
                start = ends[earlier]
        starts.append(start)
        ends.append(start + length)
    return starts


def _least_ms(work: Work) -> float:
    """Another order might make a rule's wait shorter, and a stall or a loss, so those do not count."""
    if work.draws_once:
        return 0.0
    return sum(leg.mean_ms for leg in work.legs)
