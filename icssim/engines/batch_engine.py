"""The fast engine: the precedence form, for a block of replications at once, in NumPy.

It makes the same additions in the same order as the SimPy engine, so the two agree to the last bit.
"""

from dataclasses import dataclass, field

import numpy as np

from icssim.base.arrays import Floats
from icssim.base.collector import paused_collector
from icssim.engines.sampler import Sampler, failure_ms
from icssim.workload.precedence import HOLDING, REST, Precedence
from icssim.workload.work import Leg

_ROWS_AT_ONCE = 16  # more are no faster, and take more memory


@dataclass(slots=True)
class _Draw:
    """Successive occurrences of one leg, drawn together."""

    leg: Leg
    row: int
    count: int = 1
    holding_node: int | None = None
    """If set, a failure is not endless, but takes as long as it holds this node's resources."""


@dataclass(slots=True)
class _Chain:
    """Vertices that follow each other with no fork or merge between them."""

    inputs: list[int]
    need: int | None
    parts: list[float | _Draw] = field(default_factory=list)
    frees: list[int] = field(default_factory=list)
    """The inputs that no later chain reads."""

    def extend(self, leg: Leg, row: int) -> None:
        last = self.parts[-1] if self.parts else None
        if (
            isinstance(last, _Draw)
            and last.row + last.count == row
            and last.count < _ROWS_AT_ONCE
            and last.holding_node is None
            and last.leg == leg
        ):
            last.count += 1
        elif leg.is_random:
            self.parts.append(_Draw(leg, row))
        else:
            self.parts.append(leg.fixed_ms)


class BatchEngine:
    """Gathers a precedence form into chains once, and then runs any number of blocks."""

    @paused_collector()
    def __init__(self, form: Precedence) -> None:
        self._workload = workload = form.workload
        readers = [0] * len(form.parts)
        for before in (*form.predecessors, (form.end,)):
            for vertex in before:
                readers[vertex] += 1
        self._chains: list[_Chain] = []
        chain_of: list[int] = []
        for vertex, (before, node, part) in enumerate(
            zip(form.predecessors, form.nodes, form.parts, strict=True)
        ):
            if len(before) == 1 and readers[before[0]] == 1:
                chain_of.append(chain_of[before[0]])
            else:
                chain_of.append(len(self._chains))
                self._chains.append(_Chain([chain_of[each] for each in before], form.needs.get(vertex)))
            chain = self._chains[chain_of[vertex]]
            if part >= 0:
                chain.extend(workload.works[node].legs[part], workload.rows[node])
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
                elif part.leg.period_ms:
                    if part.leg.stream not in first_ticks:
                        first_ticks[part.leg.stream] = sampler.draw(part.leg, part.row)[0]
                    time = _next_tick(time, first_ticks[part.leg.stream], part.leg.period_ms)
                else:
                    time = self._after(time, part, sampler)
            ends[index] = time
            for source in chain.frees:
                del ends[source]
        return ends[self._final]

    def _after(self, time: Floats, draw: _Draw, sampler: Sampler) -> Floats:
        lengths = sampler.draw(draw.leg, draw.row, draw.count)
        if draw.holding_node is not None:
            lengths[np.isinf(lengths)] = failure_ms(self._workload, draw.holding_node, draw.leg, sampler.seed)
        end: Floats = time + lengths[0]
        for row in lengths[1:]:
            end += row
        return end


def _start(ends: list[Floats], need: int | None, width: int) -> Floats:
    """When the last of these has ended, or as many as are needed."""
    if not ends:
        return np.zeros(width)
    if need is not None:
        return np.partition(ends, need - 1, axis=0)[need - 1]  # type: ignore[no-any-return]
    time = ends[0]
    for end in ends[1:]:
        time = np.maximum(time, end)
    return time


def _next_tick(time: Floats, first_tick: Floats, period_ms: float) -> Floats:
    """As `until_tick`. After a failure the wait is not a number, which fmax turns into 0."""
    with np.errstate(invalid="ignore"):
        wait = np.ceil((time - first_tick) / period_ms) * period_ms + first_tick - time
    return time + np.fmax(wait, 0.0)
