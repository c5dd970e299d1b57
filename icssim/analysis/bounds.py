"""Where the time goes on mean durations, and how short any order could make it."""

import math
import random
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import add

from icssim.workload.ordering import remaining_work
from icssim.workload.precedence import Precedence
from icssim.workload.work import Purpose, Work
from icssim.workload.workload import Durations, Workload

_MOST_PHASES, _VERTICES_FOR_PHASES = 64, 200_000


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
    # For each resource: how long a work holds it in all, and the least time before and after.
    uses: dict[tuple[str, str], list[tuple[float, float, float]]] = defaultdict(list)
    for work, count in workload.work_counts:
        key = id(work)
        for resource in work.resources:
            uses["resource", resource].append((count * _least_ms(work), before[key], after[key]))
        for leg in work.legs:
            if leg.rest:  # legs that share a rest take turns, but the last rest delays nothing
                held_ms = count * (leg.mean_ms + leg.rest.length_ms)
                uses["rest", leg.rest.name].append((held_ms, before[key], after[key] - leg.rest.length_ms))
    columns = (zip(*each, strict=True) for each in uses.values())
    loads = [sum(held) + min(first) + min(last) for held, first, last in columns]
    longest_path_ms: float = max(map(add, starts, lengths))
    return max([longest_path_ms, *loads])


def _earliest_starts(workload: Workload, lengths: list[float]) -> Sequence[float]:
    """Work that is done once ends no sooner than its length after the first of its nodes can start."""
    starts = _starts(workload, lengths, {})
    if not any(work.once for work, _ in workload.work_counts):
        return starts
    nodes = [(node, work) for node, work in enumerate(workload.works) if work.once]
    done: dict[str, float] = {}
    for node, work in nodes:
        end = starts[node] + sum(workload.mean_durations[node])
        done[work.once] = min(end, done.get(work.once, math.inf))
    return _starts(workload, lengths, {node: done[work.once] for node, work in nodes})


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
    """Another order might make a wait for the link shorter, so it does not count."""
    if work.purpose.activity == "waiting":
        return 0.0
    return sum(leg.mean_ms for leg in work.legs)


def critical_times_ms(form: Precedence) -> dict[Purpose, float]:
    """What the critical path is spent on, on mean durations."""
    workload, cases = form.workload, list(_across_phases(form))
    by_work: dict[int, float] = defaultdict(float)
    for durations in cases:
        for node, length in form.critical_path(durations):
            by_work[id(workload.works[node])] += length
    times: dict[Purpose, float] = defaultdict(float)
    for work, _ in workload.work_counts:
        times[work.purpose] += by_work[id(work)] / len(cases)
    return times


def _across_phases(form: Precedence) -> Iterator[Durations]:
    """A clock has no mean phase that gives the mean wait, so evenly spread phases are tried."""
    workload = form.workload
    clocks = {form.nodes[vertex]: workload.works[form.nodes[vertex]].legs[0] for vertex in form.periods_ms}
    if not clocks:
        yield workload.mean_durations
        return
    count = min(max(_VERTICES_FOR_PHASES // len(form.parts), 1), _MOST_PHASES)
    shares = [(step + 0.5) / count for step in range(count)]
    shuffled = {stream: _shuffled(shares, stream) for stream in {leg.stream for leg in clocks.values()}}
    for case in range(count):
        durations = list(workload.mean_durations)
        for node, leg in clocks.items():
            durations[node] = [shuffled[leg.stream][case] * leg.period_ms]
        yield durations


def _shuffled(values: list[float], name: str) -> list[float]:
    # Of Python's generator, only random() is promised to stay the same between versions.
    draws = random.Random(name)
    return sorted(values, key=lambda _: draws.random())
