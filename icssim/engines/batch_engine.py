"""The fast engine: a block of replications at once, in NumPy.

It makes the same additions in the same order as the SimPy engine, so the two agree to the last bit.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from icssim.base.arrays import Floats
from icssim.engines.sampler import Sampler
from icssim.workload.costs import Leg
from icssim.workload.network import build_network
from icssim.workload.workload import Workload

_ROWS_AT_ONCE = 16  # more are no faster, and take more memory


@dataclass(slots=True)
class _Draw:
    """Successive occurrences of one leg, drawn together."""

    stream: str
    row: int
    count: int
    number: int
    leg: Leg


@dataclass(slots=True)
class _Chain:
    """Nodes that follow each other with no fork or merge between them."""

    inputs: list[int]
    parts: list[float | _Draw] = field(default_factory=list)
    frees: list[int] = field(default_factory=list)
    """The inputs that no later chain reads."""

    def extend(self, stream: str, row: int, number: int, leg: Leg) -> None:
        last = self.parts[-1] if self.parts else None
        if not leg.is_random:
            self.parts.append(leg.fixed_ms)
        elif (
            isinstance(last, _Draw)
            and last.count < _ROWS_AT_ONCE
            and (last.stream, last.row + last.count, last.number, last.leg) == (stream, row, number, leg)
        ):
            last.count += 1
        else:
            self.parts.append(_Draw(stream, row, 1, number, leg))


class BatchEngine:
    """Compiles a workload once, and then runs any number of blocks."""

    def __init__(self, workload: Workload) -> None:
        network = build_network(workload)
        readers = Counter(node for before in network.predecessors for node in before)
        self._chains: list[_Chain] = []
        chain_of: list[int] = []
        for node, before in enumerate(network.predecessors):
            if len(before) == 1 and readers[before[0]] == 1:
                chain_of.append(chain_of[before[0]])
            else:
                chain_of.append(len(self._chains))
                self._chains.append(_Chain([chain_of[each] for each in before]))
            chain, task, number = self._chains[chain_of[node]], network.tasks[node], network.legs[node]
            if number >= 0:
                cost = workload.costs[task]
                chain.extend(cost.stream, workload.rows[task], number, cost.legs[number])
            elif node in network.rests_ms:
                chain.parts.append(network.rests_ms[node])
        self._final = chain_of[-1]
        last_reader = {source: chain for chain in self._chains for source in chain.inputs}
        for source, chain in last_reader.items():
            chain.frees.append(source)

    def run(self, sampler: Sampler) -> Floats:
        """The time of each of the sampler's replications. One that failed is endless."""
        ends: dict[int, Floats] = {}
        for index, chain in enumerate(self._chains):
            time = ends[chain.inputs[0]] if chain.inputs else np.zeros(sampler.width)
            for source in chain.inputs[1:]:
                time = np.maximum(time, ends[source])
            for part in chain.parts:
                if isinstance(part, _Draw):
                    lengths = sampler.draw(part.stream, part.row, part.count, part.number, part.leg)
                    time = time + lengths[0]
                    for row in range(1, part.count):
                        time += lengths[row]
                else:
                    time = time + part
            ends[index] = time
            for source in chain.frees:
                del ends[source]
        return ends[self._final]
