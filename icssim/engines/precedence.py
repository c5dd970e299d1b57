"""The precedence form: a workload as a network in which a vertex starts when its last predecessor ends.

Once the order on each resource is fixed, queues, phases and rests are all just edges, and a run's time is a
longest path. That is a shortcut for the workloads that `has_precedence_form` names, and learns no further
rule. Edges that others imply are left out, since each costs the batch engine a pass over its replications.
"""

from array import array
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, islice

from icssim.base.errors import DeadlockError
from icssim.profiles.links.rules import Clock, Places
from icssim.workload.work import Purpose, Work
from icssim.workload.workload import Durations, Workload, compact_list

# What a vertex stands for, where it is not the number of one of its node's legs:
MEETING = -1  # it only gathers edges
REST = -2  # the rest after a leg
HOLDING = -3  # a leg that may fail, for as long as it then holds its resources
_UNPLACED = -1


def has_precedence_form(workload: Workload) -> bool:
    """Whether it has a planned order, no choices, one core a device, and no rules but clocks and rests."""
    works = (work for work, _ in workload.work_counts)
    return not (workload.first_come or workload.choices) and all(
        work.cores == 1 and (work.rule is None or isinstance(work.rule, Clock | Places)) for work in works
    )


def _is_plain(work: Work) -> bool:
    return len(work.legs) == 1 and not work.rule and not work.legs[0].losses


class Precedence:
    """Vertex `v` is entry `v` of each list. Vertex 0 is the start, and each follows its predecessors."""

    def __init__(self, workload: Workload) -> None:
        self.workload = workload
        self.firsts = compact_list([-1])
        """Each vertex's first predecessor, which for most is the only one."""
        self.merges: dict[int, tuple[int, ...]] = {0: ()}
        """All predecessors of the other vertices."""
        self.nodes = compact_list([-1])
        self.parts = compact_list([MEETING])
        self.rests_ms: dict[int, float] = {}
        self.clocks: dict[int, Clock] = {}
        """The vertices that last until a clock ticks."""
        self.needs: dict[int, int] = {}
        """The vertices that wait for only so many of their predecessors."""
        self.last_vertices = compact_list([_UNPLACED]) * len(workload.works)
        """For each node that has been placed, the vertex with which it ends."""
        self.end = 0
        self._gate, self._phase = 0, 0
        self._unawaited = {0}
        self._latest: dict[str, int] = {}  # by resource
        self._rested: dict[str, deque[int]] = {}  # by memory, the rest of each of its places
        self._last_to_rest: dict[str, int] = {}
        self._plain: set[int] = set()  # works, by identity

    @classmethod
    def of(cls, workload: Workload) -> "Precedence":
        """The form of a whole workload."""
        form = cls(workload)
        form._plain = {id(work) for work, _ in workload.work_counts if _is_plain(work)}
        form._place(workload.order)
        if workload.finish is None:
            form.end = form._add(sorted(form._unawaited))
        else:
            form.end = form._vertex_of(workload.finish)
        return form

    def _place(self, nodes: Iterable[int]) -> None:
        """Add these nodes, each behind all that were placed before it."""
        workload, last_vertices, latest = self.workload, self.last_vertices, self._latest
        works, inputs, phases, needs = workload.works, workload.inputs, workload.phases, workload.needs
        # Where the run can outlive a failure, a resource's queue does not pass that failure on.
        queue_implies_input = workload.graph.finish is None
        for node in nodes:
            if phases[node] != self._phase:
                self._open_phase(phases[node])
            if node in needs:
                self._place_quorum(node)
                continue
            gate, work = self._gate, works[node]
            resources = work.resources
            before = set()
            for resource in resources:
                if (queued := latest.get(resource, 0)) > gate:
                    before.add(queued)
            for earlier in inputs[node]:
                if (awaited := last_vertices[earlier]) == _UNPLACED:
                    raise DeadlockError(f"node {node} waits for node {earlier}, which can only come after it")
                if awaited <= gate:
                    continue
                is_ahead_in_queue = resources and works[earlier].resources == resources
                if not (is_ahead_in_queue and queue_implies_input and len(works[earlier].legs) == 1):
                    before.add(awaited)
            if len(before) < 2 and id(work) in self._plain:
                last_vertices[node] = self._place_plain(node, resources, before.pop() if before else gate)
            else:
                last_vertices[node] = self._place_work(node, work, before or {gate})

    def _open_phase(self, phase: int) -> None:
        """In lockstep, make all that follows wait for all that has been placed."""
        if self.workload.lockstep and phase != self._phase:
            unawaited = self._unawaited
            self._gate = self._add(sorted(unawaited)) if len(unawaited) > 1 else next(iter(unawaited))
            self._unawaited = {self._gate}
        self._phase = phase

    def _vertex_of(self, node: int) -> int:
        vertex = self.last_vertices[node]
        assert vertex != _UNPLACED
        return vertex

    def _add(self, predecessors: Collection[int], node: int = -1, part: int = MEETING) -> int:
        vertex = len(self.parts)
        if len(predecessors) == 1:
            self.firsts.extend(predecessors)
        else:
            self.merges[vertex] = tuple(predecessors)
            self.firsts.append(self.merges[vertex][0])
        self.nodes.append(node)
        self.parts.append(part)
        return vertex

    def _place_quorum(self, node: int) -> None:
        vertex = self._add([self._vertex_of(earlier) for earlier in self.workload.inputs[node]], node)
        self.needs[vertex] = self.workload.needs[node]
        self.last_vertices[node] = vertex

    def _place_plain(self, node: int, resources: tuple[str, ...], before: int) -> int:
        """What `_place_work` does for one simple leg after one vertex, as most of a large workload is."""
        vertex = len(self.parts)
        self.firsts.append(before)
        self.nodes.append(node)
        self.parts.append(0)
        self._unawaited.discard(before)
        self._unawaited.add(vertex)
        for resource in resources:
            self._latest[resource] = vertex
        return vertex

    def _place_work(self, node: int, work: Work, before: set[int]) -> int:
        if not work.legs and len(before) == 1:
            return before.pop()
        self._unawaited -= before
        vertex = self._place_first_leg(node, work, before) if work.legs else self._add(before)
        for number in range(1, len(work.legs)):
            vertex = self._add((vertex,), node, number)
        self._unawaited.add(vertex)
        return vertex

    def _place_first_leg(self, node: int, work: Work, before: set[int]) -> int:
        rule = work.rule
        if isinstance(rule, Places):
            rests = self._rested.setdefault(work.memory, deque(maxlen=rule.count))
            if len(rests) == rule.count:
                before.add(rests[0])
            if rests and rule.count > 1:
                before.add(self._last_to_rest[work.memory])
        vertex = released = self._add(before, node, 0)
        if work.may_fail and self.workload.graph.finish is not None:
            released = self._add(before, node, HOLDING)
        if isinstance(rule, Clock):
            self.clocks[vertex] = rule
        if isinstance(rule, Places):
            rests.append(self._add((released,), node, REST))
            self.rests_ms[rests[-1]], self._last_to_rest[work.memory] = rule.rest_ms, released
        for resource in work.resources:
            self._latest[resource] = released
        return vertex

    def predecessors(self, vertex: int) -> tuple[int, ...]:
        """The vertices that this one waits for."""
        return self.merges.get(vertex, (self.firsts[vertex],))

    def drawn_ms(self, vertex: int, durations: Durations) -> float:
        """A vertex's length, or for one that waits for a clock, the clock's first tick."""
        part = self.parts[vertex]
        if part >= 0:
            return durations[self.nodes[vertex]][part]
        if part == HOLDING:
            return durations[self.nodes[vertex]][0]
        return self.rests_ms.get(vertex, 0.0)

    def last_awaited(self, vertex: int, ends: Sequence[float]) -> int:
        """The predecessor whose end lets this vertex start."""
        if vertex not in self.merges:
            return self.firsts[vertex]
        before = self.merges[vertex]
        if vertex in self.needs:
            return sorted(before, key=ends.__getitem__)[self.needs[vertex] - 1]
        return max(before, key=ends.__getitem__)

    def ends(self, durations: Durations) -> Sequence[float]:
        """When each vertex ends."""
        ends, merges, clocks = array("d", [0.0]), self.merges, self.clocks
        for vertex, first, node, part in islice(zip(count(), self.firsts, self.nodes, self.parts), 1, None):
            start = ends[self.last_awaited(vertex, ends) if vertex in merges else first]
            length = durations[node][part] if part >= 0 else self.drawn_ms(vertex, durations)
            if vertex in clocks:
                length = clocks[vertex].until_tick(start, length)
            ends.append(start + length)
        return ends

    def critical_times_ms(self, durations: Durations) -> Iterator[tuple[Purpose, float]]:
        """What a longest path is spent on."""
        ends, vertex, works = self.ends(durations), self.end, self.workload.works
        by_part: dict[tuple[int, int], float] = defaultdict(float)
        while vertex:
            earlier, part = self.last_awaited(vertex, ends), self.parts[vertex]
            if vertex in self.clocks:
                by_part[id(works[self.nodes[vertex]]), part] += ends[vertex] - ends[earlier]
            elif part != MEETING:
                by_part[id(works[self.nodes[vertex]]), part] += self.drawn_ms(vertex, durations)
            vertex = earlier
        for work, _ in self.workload.work_counts:
            for part in (REST, HOLDING, *range(len(work.legs))):
                if (id(work), part) in by_part:
                    purpose = work.purpose_of_waiting if part == REST else work.purpose_of(max(part, 0))
                    yield purpose, by_part[id(work), part]
