"""The precedence form: a workload as a network in which a vertex starts when its last predecessor ends.

Once the order on each resource is fixed, queues, phases, rests and lanes are all just edges. This is one of
the two places where the rules of execution stand; the other is the SimPy engine. The batch engine, the
ordering, the bound and the critical path all read this form. Edges that others imply are left out, since
each costs the batch engine a pass over its replications.
"""

from array import array
from collections.abc import Collection, Iterable, Iterator, MutableSequence, Sequence
from itertools import count

from icssim.base.errors import DeadlockError
from icssim.workload.work import Work, until_tick
from icssim.workload.workload import Durations, Workload, compact_list

# What a vertex stands for, where it is not the number of one of its node's legs:
MEETING = -1  # it only gathers edges
REST = -2  # the rest after a leg
HOLDING = -3  # a leg that may fail, for as long as it then holds its resources
_UNPLACED = -1


def _is_plain(work: Work) -> bool:
    if len(work.legs) != 1 or work.lane or work.once:
        return False
    (leg,) = work.legs
    return not (leg.rest or leg.period_ms or leg.losses)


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
        self.periods_ms: dict[int, float] = {}
        """The vertices that last until a clock ticks."""
        self.needs: dict[int, int] = {}
        """The vertices that wait for only so many of their predecessors."""
        self.last_vertices = compact_list()
        """For each node that has been placed, the vertex with which it ends."""
        self.end = 0
        self._gate, self._phase = 0, 0
        self._unawaited = {0}
        self._latest: dict[str, int] = {}  # by resource or lane
        self._rested: dict[str, int] = {}
        self._done_once: dict[str, int] = {}
        self._plain: set[int] = set()  # works, by identity

    @classmethod
    def of(cls, workload: Workload) -> "Precedence":
        """The form of a whole workload."""
        form = cls(workload)
        form._plain = {id(work) for work, _ in workload.work_counts if _is_plain(work)}
        form.place(workload.order)
        if workload.finish is None:
            form.end = form._add(sorted(form._unawaited))
        else:
            form.end = form._vertex_of(workload.finish)
        return form

    def place(self, nodes: Iterable[int]) -> None:
        """Add these nodes, each behind all that were placed before it."""
        workload, last_vertices, latest = self.workload, self.last_vertices, self._latest
        last_vertices += compact_list([_UNPLACED]) * (len(workload.works) - len(last_vertices))
        works, inputs, phases, needs = workload.works, workload.inputs, workload.phases, workload.needs
        # Where the run can outlive a failure, a resource's queue does not pass that failure on.
        queue_implies_input = workload.graph.finish is None
        for node in nodes:
            if phases[node] != self._phase:
                self.open_phase(phases[node])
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
                if awaited > gate and not (
                    resources and queue_implies_input and works[earlier].resources == resources
                ):
                    before.add(awaited)
            if len(before) < 2 and id(work) in self._plain:
                last_vertices[node] = self._place_plain(node, resources, before.pop() if before else gate)
            else:
                last_vertices[node] = self._place_work(node, work, before or {gate})

    def open_phase(self, phase: int) -> None:
        """In lockstep, make all that follows wait for all that has been placed."""
        if self.workload.lockstep and phase != self._phase:
            unawaited = self._unawaited
            self._gate = self._add(sorted(unawaited)) if len(unawaited) > 1 else next(iter(unawaited))
            self._unawaited = {self._gate}
        self._phase = phase

    def awaited(self, inputs: Iterable[int], resources: Iterable[str]) -> list[int]:
        """The vertices that a node with these inputs and resources would wait for, if it were placed next."""
        queues = [self._latest.get(resource, 0) for resource in resources]
        return [self._gate, *map(self._vertex_of, inputs), *queues]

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
        """Inputs that are placed later, as in an order taken from a run, came too late to count."""
        placed = [self.last_vertices[earlier] for earlier in self.workload.inputs[node]]
        vertex = self._add([each for each in placed if each != _UNPLACED], node)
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
        legs = work.legs
        if work.once and work.once in self._done_once:
            legs = ()
            before.add(self._done_once[work.once])
        if not legs and len(before) == 1:
            return before.pop()
        self._unawaited -= before
        vertex = released = 0 if legs else self._add(before)
        for number, leg in enumerate(legs):
            if leg.rest and leg.rest.name in self._rested:
                before.add(self._rested[leg.rest.name])
            vertex = released = self._add(before, node, number)
            if leg.period_ms:
                self.periods_ms[vertex] = leg.period_ms
            if leg.rest:
                self._rested[leg.rest.name] = self._add((vertex,), node, REST)
                self.rests_ms[self._rested[leg.rest.name]] = leg.rest.length_ms
            if leg.losses and self.workload.graph.finish is not None and len(legs) == 1 and leg.may_fail:
                released = self._add(before, node, HOLDING)
            before = {vertex}
        for resource in work.resources:
            self._latest[resource] = released
        if work.lane:
            if work.lane in self._latest:
                vertex = self._add((vertex, self._latest[work.lane]))
            self._latest[work.lane] = vertex
        if work.once and legs:
            self._done_once[work.once] = vertex
        self._unawaited.add(vertex)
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

    def ends(self, durations: Durations, known: MutableSequence[float] | None = None) -> Sequence[float]:
        """When each vertex ends. `known` holds the ends of the first vertices, and is extended."""
        ends = known or array("d", [0.0])
        done, merges, periods_ms = len(ends), self.merges, self.periods_ms
        for vertex, first, node, part in zip(
            count(done), self.firsts[done:], self.nodes[done:], self.parts[done:]
        ):
            start = ends[self.last_awaited(vertex, ends) if vertex in merges else first]
            length = durations[node][part] if part >= 0 else self.drawn_ms(vertex, durations)
            if vertex in periods_ms:
                length = until_tick(start, length, periods_ms[vertex])
            ends.append(start + length)
        return ends

    def node_ends(self, durations: Durations) -> list[float]:
        """When each node ends."""
        ends = self.ends(durations)
        return [ends[self._vertex_of(node)] for node in range(len(self.last_vertices))]

    def critical_path(self, durations: Durations) -> Iterator[tuple[int, float]]:
        """The nodes on a longest path from its end backwards, each with the time that it puts on the path."""
        ends, vertex = self.ends(durations), self.end
        while vertex:
            earlier = self.last_awaited(vertex, ends)
            if vertex in self.periods_ms:
                yield self.nodes[vertex], ends[vertex] - ends[earlier]
            elif self.parts[vertex] != MEETING:
                yield self.nodes[vertex], self.drawn_ms(vertex, durations)
            vertex = earlier
