"""Serving a workload first come: at each step, every replication takes its own earliest ready node.

That is exact for first-come queues, since a node's end is known as soon as it is served. Ties go to the
node that is listed first. Each array here is flat, with one stretch for each replication.
"""

import math
from collections.abc import Iterator

import numpy as np

from icssim.base.arrays import NANOSECOND_MS, Floats, Indices, Numbers
from icssim.engines.execution import Log
from icssim.engines.sampler import Source, draws_of
from icssim.engines.serving import Aborts, Kind, Seat, Served, StateRow, admission, serve
from icssim.profiles.links.rules import Draws
from icssim.workload.workload import Workload

_NOBODY = -1


def _ticks(times_ms: Floats) -> Floats:
    return np.rint(times_ms / NANOSECOND_MS)


class FirstCome:
    """Lays a workload out in tables with an entry for each node, and then runs any number of blocks."""

    def __init__(self, workload: Workload, aborts: Aborts) -> None:
        self.workload, state_row = workload, StateRow(workload, aborts)
        self.initial = state_row.initial
        kinds, seats = zip(*workload.by_node(lambda work: state_row.of_work[id(work)]), strict=True)
        self.kinds: list[Kind] = list({id(kind): kind for kind in kinds}.values())
        numbers = {id(kind): number for number, kind in enumerate(self.kinds)}
        self.kind_of = np.array([numbers[id(kind)] for kind in kinds])
        self.resources = [
            np.array([(*seat.resources, 0, 0)[place] for seat in seats])
            for place in range(max(kind.resources for kind in self.kinds))
        ]
        self.memory = np.array([seat.memory for seat in seats])
        self.size = np.array([seat.size for seat in seats], float)
        self.latest_end_ms = np.array([seat.latest_end_ms for seat in seats])
        self.opens = np.array(workload.by_node(lambda work: work.opens_message))
        self.closes = np.array(workload.by_node(lambda work: work.closes_message))
        # The draws are a matrix with a row for each leg and luck of each node, and one for its failure.
        rows = np.array([max(kind.legs, 1) + kind.luck + kind.may_fail for kind in kinds])
        self.first_row, self.rows = rows.cumsum() - rows, int(rows.sum())

        inputs = [dict.fromkeys(each) for each in workload.inputs]
        self.missing = np.array([workload.needs.get(node, len(each)) for node, each in enumerate(inputs)])
        edges = sorted(
            (earlier, node, place) for node, each in enumerate(inputs) for place, earlier in enumerate(each)
        )
        sources, self.successors, self.place_in_quorum = np.array(edges, int).reshape(-1, 3).T
        self.successor_counts = np.bincount(sources, minlength=len(inputs))
        self.first_successor = self.successor_counts.cumsum() - self.successor_counts
        self.quorum_of = np.full(len(inputs), _NOBODY)
        self.quorum_of[list(workload.needs)] = range(len(workload.needs))
        self.quorum_size = max((len(inputs[node]) for node in workload.needs), default=0)
        self.chosen_place = np.full(len(inputs), _NOBODY)
        for node, member in workload.choices.items():
            self.chosen_place[node] = list(inputs[workload.inputs[node][0]]).index(member)

    @property
    def numbers_per_replication(self) -> int:
        """Roughly what a replication takes in memory."""
        return 3 * len(self.kind_of) + self.rows + len(self.workload.needs) * self.quorum_size

    def run(self, source: Source, log: Log) -> Floats:
        """The time of each of the source's replications. One that does not finish is endless."""
        return _Block(self, source, log).run()


class _Agenda:
    """For each replication, the tick at which each node is due. Each page of nodes knows its earliest."""

    def __init__(self, due_at_once: Indices, nodes: int, width: int) -> None:
        self._page = math.isqrt(nodes - 1) + 1
        self._pages = -(-nodes // self._page)
        self.stride = self._pages * self._page
        ticks = np.full(self.stride, math.inf)
        ticks[due_at_once] = 0
        self._ticks = np.tile(ticks, width)
        self._by_page = self._ticks.reshape(-1, self._page)
        self._earliest = self._by_page.min(axis=1)

    def take(self, columns: Indices) -> tuple[Indices, Floats]:
        """Remove each replication's earliest node, and give it with its tick."""
        pages = self._earliest.reshape(-1, self._pages).take(columns, axis=0).argmin(axis=1)
        rows = columns * self._pages + pages
        ticks, starts = self._by_page.take(rows, axis=0), np.arange(0, len(rows) * self._page, self._page)
        places = ticks.argmin(axis=1)
        due = self._earliest[rows]
        ticks.ravel()[starts + places] = self._ticks[rows * self._page + places] = math.inf
        self._earliest[rows] = ticks.take(starts + ticks.argmin(axis=1))
        return pages * self._page + places, due

    def put(self, cells: Indices, times_ms: Floats) -> None:
        """Enter nodes, or bring them forward."""
        self._ticks[cells] = ticks = _ticks(times_ms)
        np.minimum.at(self._earliest, cells // self._page, ticks)


class _Block:
    """Some replications, side by side. A cell is a node in one replication."""

    def __init__(self, tables: FirstCome, source: Source, log: Log) -> None:
        self._tables, self._log, self._width = tables, log, source.width
        nodes = len(tables.kind_of)
        self._agenda = _Agenda(np.flatnonzero(tables.missing == 0), nodes, self._width)
        self._stride = self._agenda.stride
        self._missing = np.tile(np.resize(tables.missing, self._stride).astype(np.int32), self._width)
        self._ready_ms = np.zeros(self._width * self._stride)
        self._state = np.tile(np.array(tables.initial, float), self._width)
        self._arrivals_ms = np.full((self._width * len(tables.workload.needs), tables.quorum_size), math.inf)
        self._draws = self._drawn(source)
        self._successes, self._last_ms = np.zeros(self._width, int), np.zeros(self._width)
        self._finish_ms = np.full(self._width, math.inf)
        if any(kind.rule and kind.rule.takes_turns for kind in tables.kinds):
            # By a memory's entry: the cell that has the turn, and the last to ask. By cell: the next to ask.
            self._holder, self._last_asker = np.full((2, len(self._state)), _NOBODY)
            self._next_asker = np.full(len(self._ready_ms), _NOBODY)

    def _drawn(self, source: Source) -> Floats:
        tables = self._tables
        matrix = np.empty((tables.rows, self._width))
        for node, first in enumerate(tables.first_row.tolist()):
            draws, fails = draws_of(tables.workload, node, source)
            failure = [fails] if tables.kinds[tables.kind_of[node]].may_fail else []
            for row, values in enumerate((draws.hold_ms, *draws.travel_ms, *draws.luck, *failure), first):
                matrix[row] = values
        return matrix.ravel()

    def run(self) -> Floats:
        tables, columns = self._tables, np.arange(self._width)
        while len(columns):
            nodes, due = self._agenda.take(columns)
            goes_on = due < math.inf
            if tables.workload.finish is not None:
                goes_on &= due <= _ticks(self._finish_ms[columns])
            if not goes_on.all():
                columns, nodes, due = columns[goes_on], nodes[goes_on], due[goes_on]
            ended = [
                self._serve(kind, nodes[own], columns[own], due[own]) for kind, own in self._kinds(nodes)
            ]
            if ended:
                self._pass_on(*map(np.concatenate, zip(*ended, strict=True)))
        if tables.workload.finish is not None:
            return self._finish_ms
        return np.where(self._successes == len(tables.kind_of), self._last_ms, math.inf)

    def _kinds(self, nodes: Indices) -> Iterator[tuple[Kind, Indices]]:
        numbers = self._tables.kind_of[nodes]
        for number in np.flatnonzero(np.bincount(numbers)).tolist():
            yield self._tables.kinds[number], np.flatnonzero(numbers == number)

    def _serve(
        self, kind: Kind, nodes: Indices, columns: Indices, due: Floats
    ) -> tuple[Indices, Indices, Floats]:
        """Serve nodes of one kind. Returns those that succeeded, with their columns and their ends."""
        takes_turns = kind.rule is not None and kind.rule.takes_turns
        if takes_turns:
            admitted = self._admit(kind, nodes, columns, due)
            nodes, columns = nodes[admitted], columns[admitted]
        ready_ms, seat, draws, fails = self._gathered(kind, nodes, columns)
        served = serve(kind, seat, ready_ms, draws, self._state, fails)
        self._log.add(nodes, columns, ready_ms, served)
        if takes_turns:
            self._pass_the_turn(nodes, seat.memory, served)
        if served.succeeded is True:
            return nodes, columns, served.end_ms
        return nodes[served.succeeded], columns[served.succeeded], served.end_ms[served.succeeded]

    def _gathered(self, kind: Kind, nodes: Indices, columns: Indices) -> tuple[Floats, Seat, Draws, Numbers]:
        """What `serve` needs of these cells."""
        tables, stretch = self._tables, columns * len(self._tables.initial)
        seat = Seat(
            [entries[nodes] + stretch for entries in tables.resources[: kind.resources]],
            tables.memory[nodes] + stretch if kind.rule else 0,
            tables.size[nodes] if kind.rule else 0.0,
            tables.latest_end_ms[nodes] if kind.may_abort else math.inf,
        )
        first, legs = tables.first_row[nodes] * self._width + columns, max(kind.legs, 1)
        rows = [self._draws[first + row * self._width] for row in range(legs + kind.luck + kind.may_fail)]
        fails = rows.pop() > 0 if kind.may_fail else False
        draws = Draws(rows[0], rows[1:legs], rows[legs:], seat.size)
        return self._ready_ms[columns * self._stride + nodes], seat, draws, fails

    def _admit(self, kind: Kind, nodes: Indices, columns: Indices, due: Floats) -> Indices:
        """Which of these may queue now. The others wait for their sender's turn, or are due again later."""
        ready_ms, seat, draws, _ = self._gathered(kind, nodes, columns)
        cells, memories = columns * self._stride + nodes, seat.memory
        asks = self._tables.opens[nodes] & (self._holder[memories] != cells)
        is_parked = asks & (self._holder[memories] != _NOBODY)
        self._next_asker[self._last_asker[memories[is_parked]]] = cells[is_parked]
        self._last_asker[memories[asks]] = cells[asks]
        self._holder[memories[asks & ~is_parked]] = cells[asks & ~is_parked]

        turn_ms, allowed_ms, _ = admission(kind, seat, ready_ms, draws, self._state)
        allowed_ms = np.where(allowed_ms > seat.latest_end_ms, turn_ms, allowed_ms)  # only to be cancelled
        is_early = ~is_parked & (_ticks(allowed_ms) > due)
        self._agenda.put(cells[is_early], allowed_ms[is_early])
        return np.flatnonzero(~is_parked & ~is_early)

    def _pass_the_turn(self, nodes: Indices, memories: Indices, served: Served) -> None:
        """A message that has ended, in whatever way, wakes the next one of its sender."""
        is_over = self._tables.closes[nodes] | (True ^ served.succeeded)
        memories, held_ms = memories[is_over], served.held_ms[is_over]
        self._state[memories] = held_ms
        self._holder[memories] = woken = self._next_asker[self._holder[memories]]
        is_woken = woken != _NOBODY
        self._agenda.put(woken[is_woken], np.maximum(held_ms[is_woken], self._ready_ms[woken[is_woken]]))

    def _pass_on(self, nodes: Indices, columns: Indices, ends_ms: Floats) -> None:
        """Tell the successors of nodes that have succeeded, and enter those that lack nothing more."""
        tables = self._tables
        if tables.workload.finish is None:
            self._successes[columns] += 1
            self._last_ms[columns] = np.maximum(self._last_ms[columns], ends_ms)
        else:
            is_finish = nodes == tables.workload.finish
            self._finish_ms[columns[is_finish]] = ends_ms[is_finish]

        counts = tables.successor_counts[nodes]
        senders = np.repeat(np.arange(len(nodes)), counts)
        edges = (tables.first_successor[nodes] - counts.cumsum() + counts)[senders] + np.arange(len(senders))
        later, columns, ends_ms = tables.successors[edges], columns[senders], ends_ms[senders]
        cells = columns * self._stride + later
        self._missing[cells] = missing = self._missing[cells] - 1
        ready_ms, is_due = np.maximum(self._ready_ms[cells], ends_ms), missing == 0
        if tables.quorum_size and len(own := np.flatnonzero(tables.quorum_of[later] != _NOBODY)):
            ready_ms[own], is_due[own] = self._quorums(edges[own], columns[own], ends_ms[own], missing[own])
        if tables.workload.choices and len(own := np.flatnonzero(tables.chosen_place[later] != _NOBODY)):
            is_due[own] = self._made_it(nodes[senders[own]], tables.chosen_place[later[own]], columns[own])
        self._ready_ms[cells] = ready_ms
        due = np.flatnonzero(is_due)
        self._agenda.put(cells[due], ready_ms[due])

    def _made_it(self, quorums: Indices, places: Indices, columns: Indices) -> Numbers:
        """Whether the inputs in these places were among the first of their quorums."""
        tables = self._tables
        rows = columns * len(tables.workload.needs) + tables.quorum_of[quorums]
        distinct, row_of = np.unique(rows, return_inverse=True)
        ranks = _ticks(self._arrivals_ms[distinct]).argsort(axis=1, kind="stable").argsort(axis=1)
        return ranks[row_of, places] < tables.missing[quorums]

    def _quorums(
        self, edges: Indices, columns: Indices, ends_ms: Floats, missing: Indices
    ) -> tuple[Floats, Numbers]:
        """When each quorum is reached by the ends known so far, and whether this end brings that forward.

        Ends do not become known in their order. But one that comes after its quorum was served is too late
        to bring it forward, so no quorum is entered twice.
        """
        tables = self._tables
        quorums = tables.successors[edges]
        rows = columns * len(tables.workload.needs) + tables.quorum_of[quorums]
        self._arrivals_ms[rows, tables.place_in_quorum[edges]] = ends_ms
        before_ms = self._ready_ms[columns * self._stride + quorums]
        is_due = (missing == 0) | ((missing < 0) & (ends_ms < before_ms))
        ready_ms, due = before_ms.copy(), np.flatnonzero(is_due)
        ranked_ms = np.sort(self._arrivals_ms[rows[due]], axis=1)
        ready_ms[due] = ranked_ms[np.arange(len(due)), tables.missing[quorums[due]] - 1]
        return ready_ms, is_due
