"""The shortcut: the precedence form, for a block of replications at once, in NumPy.

It makes the same additions in the same order as `serve` and the SimPy engine, so all agree to the last bit.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from icssim.base.arrays import Floats
from icssim.base.collector import paused_collector
from icssim.engines.precedence import HOLDING, REST, Precedence
from icssim.engines.sampler import Sampler, failure_ms
from icssim.profiles.links.rules import Clock
from icssim.workload.work import Leg

_VALUES_AT_ONCE = 16_384  # more would push the quantile table out of the processor's cache
_MOST_ROWS = 64  # however few replications are run, each row's random bits are those of a whole block


@dataclass(slots=True)
class _Draw:
    """Successive occurrences of one leg, drawn together."""

    leg: Leg
    row: int
    count: int = 1
    holding_node: int | None = None
    """If set, a failure is not endless, but takes as long as it holds this node's resources."""
    clock: Clock | None = None
    """If set, what is drawn is its first tick."""

    def continues_with(self, leg: Leg, row: int) -> bool:
        return (
            self.row + self.count == row and self.holding_node is None and not self.clock and self.leg == leg
        )


@dataclass(slots=True)
class _Chain:
    """Vertices that follow each other with no fork or merge between them."""

    inputs: list[int]
    need: int | None
    parts: list[float | _Draw] = field(default_factory=list)
    frees: list[int] = field(default_factory=list)
    """The inputs that no later chain reads."""

    def extend(self, leg: Leg, row: int, count: int) -> None:
        last = self.parts[-1] if self.parts else None
        if not leg.is_random:
            self.parts += [leg.fixed_ms] * count
        elif isinstance(last, _Draw) and last.continues_with(leg, row):
            last.count += count
        else:
            self.parts.append(_Draw(leg, row, count))


def _reader_counts(form: Precedence) -> NDArray[np.intp]:
    """For each vertex, how many wait for it. The run's time reads the last."""
    further = [vertex for before in form.merges.values() for vertex in before[1:]]
    return np.bincount(np.append(form.firsts[1:], [*further, form.end]), minlength=len(form.parts))


def _stretches(form: Precedence, readers: NDArray[np.intp]) -> Iterator[tuple[int, int]]:
    """Each stretch of vertices that repeat one leg back to back, as its first and its length.

    Most of a large workload lies in such stretches, and finding them in NumPy spares a Python loop over it.
    """
    workload, nodes, parts = form.workload, np.asarray(form.nodes), np.asarray(form.parts)
    numbers: dict[tuple[Leg, ...], int] = {}
    legs = np.array(workload.by_node(lambda work: numbers.setdefault(work.legs, len(numbers))))[nodes]
    is_alone = parts == 0
    is_alone[list(form.merges)] = False
    repeats = (
        is_alone[1:]
        & (parts[:-1] == 0)
        & (readers[:-1] == 1)
        & (np.asarray(form.firsts)[1:] == np.arange(len(parts) - 1))
        & (np.diff(legs) == 0)
        & (np.diff(np.asarray(workload.rows)[nodes]) == 1)
    )
    firsts = np.flatnonzero(np.append(True, ~repeats))
    return zip(firsts.tolist(), np.diff(firsts, append=len(parts)).tolist(), strict=True)


class BatchEngine:
    """Gathers a precedence form into chains once, and then runs any number of blocks."""

    @paused_collector()
    def __init__(self, form: Precedence) -> None:
        self._workload = workload = form.workload
        self._chains: list[_Chain] = []
        readers = _reader_counts(form)
        chain_of: dict[int, int] = {}  # by the last vertex of each stretch
        for vertex, count in _stretches(form, readers):
            before, node, part = form.predecessors(vertex), form.nodes[vertex], form.parts[vertex]
            if len(before) == 1 and readers[before[0]] == 1:
                index = chain_of[before[0]]
            else:
                index = len(self._chains)
                self._chains.append(_Chain([chain_of[each] for each in before], form.needs.get(vertex)))
            chain_of[vertex + count - 1], chain = index, self._chains[index]
            if vertex in form.clocks:
                chain.parts.append(_Draw(workload.works[node].legs[0], 0, clock=form.clocks[vertex]))
            elif part >= 0:
                chain.extend(workload.works[node].legs[part], workload.rows[node], count)
            elif part == REST:
                chain.parts.append(form.rests_ms[vertex])
            elif part == HOLDING:
                chain.parts.append(
                    _Draw(workload.works[node].legs[0], workload.rows[node], holding_node=node)
                )
        self._final = chain_of[form.end]
        last_readers = dict(enumerate(self._chains))  # one that nobody reads frees itself
        last_readers |= {source: chain for chain in self._chains for source in chain.inputs}
        del last_readers[self._final]
        for source, chain in last_readers.items():
            chain.frees.append(source)

    def run(self, sampler: Sampler) -> Floats:
        """The time of each of the sampler's replications. One that failed is endless."""
        ends: dict[int, Floats] = {}
        first_ticks: dict[str, Floats] = {}
        for index, chain in enumerate(self._chains):
            time = _start([ends[source] for source in chain.inputs], chain.need, sampler.width)
            for part in chain.parts:
                if not isinstance(part, _Draw):
                    time = time + part
                elif part.clock:
                    if part.leg.stream not in first_ticks:
                        first_ticks[part.leg.stream] = sampler.draw(part.leg, part.row)[0]
                    time = _next_tick(time, first_ticks[part.leg.stream], part.clock)
                else:
                    time = self._after(time, part, sampler)
            ends[index] = time
            for source in chain.frees:
                del ends[source]
        return ends[self._final]

    def _after(self, time: Floats, draw: _Draw, sampler: Sampler) -> Floats:
        end, rows = time, min(_VALUES_AT_ONCE // sampler.width, _MOST_ROWS)
        for done in range(0, draw.count, rows):
            lengths = sampler.draw(draw.leg, draw.row + done, min(rows, draw.count - done))
            if draw.holding_node is not None:
                lengths[np.isinf(lengths)] = failure_ms(self._workload, draw.holding_node, sampler.seed)
            for row in lengths:
                end = end + row if end is time else np.add(end, row, out=end)  # others may read `time`
        return end


def _start(ends: list[Floats], need: int | None, width: int) -> Floats:
    """When the last of these has ended, or as many as are needed."""
    if not ends:
        return np.zeros(width)
    if need is not None:
        return np.partition(ends, need - 1, axis=0)[need - 1]  # type: ignore[no-any-return]
    if len(ends) == 1:
        return ends[0]
    time = np.maximum(ends[0], ends[1])
    for end in ends[2:]:
        np.maximum(time, end, out=time)
    return time


def _next_tick(time: Floats, first_tick: Floats, clock: Clock) -> Floats:
    """After a failure the wait is not a number, which fmax turns into 0."""
    with np.errstate(invalid="ignore"):
        return time + np.fmax(clock.until_tick(time, first_tick), 0.0)  # type: ignore[no-any-return]
