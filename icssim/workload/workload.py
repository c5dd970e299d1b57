"""A graph made ready to execute."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from icssim.protocols.graph import Graph, Task
from icssim.scenario import Scenario
from icssim.workload.costs import Cost
from icssim.workload.pricing import PriceList

Durations = Sequence[Sequence[float]]
"""For each task, the length of each of its timed legs in one replication. A leg that fails is endless."""


@dataclass(frozen=True)
class Workload:
    graph: Graph
    costs: list[Cost]
    order: Sequence[int]
    """All tasks, each after those it waits for. Every resource serves its tasks in this order."""
    lockstep: bool
    """Whether a phase starts only when all of the one before has ended."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """Those of the notes that suggest a mistake in the input."""

    @cached_property
    def rows(self) -> list[int]:
        """Each task's occurrence in its random stream, counted in the graph and never by execution."""
        seen: Counter[str] = Counter()
        rows = []
        for cost in self.costs:
            rows.append(seen[cost.stream])
            seen[cost.stream] += 1
        return rows

    @cached_property
    def distinct_costs(self) -> list[Cost]:
        return list({id(cost): cost for cost in self.costs}.values())

    @property
    def is_random(self) -> bool:
        return any(leg.is_random for cost in self.distinct_costs for leg in cost.timed_legs)

    def mean_durations(self) -> Durations:
        means = {id(cost): tuple(leg.mean_ms for leg in cost.timed_legs) for cost in self.distinct_costs}
        return [means[id(cost)] for cost in self.costs]

    def scaled(self, applies: Callable[[Task], bool], factor: float) -> "Workload":
        """The same order and draws, with some tasks at another speed."""
        changed = {
            id(cost): cost._replace(legs=tuple(leg.scaled(factor) for leg in cost.legs))
            for cost in self.distinct_costs
        }
        pairs = zip(self.graph.tasks, self.costs, strict=True)
        return replace(self, costs=[changed[id(cost)] if applies(task) else cost for task, cost in pairs])


def price(scenario: Scenario, graph: Graph) -> Workload:
    """The graph with its costs, in lockstep."""
    prices = PriceList(scenario)
    costs = [prices.cost(task) for task in graph.tasks]
    return Workload(
        graph,
        costs,
        range(len(costs)),
        lockstep=True,
        notes=tuple(prices.notes),
        warnings=tuple(prices.warnings),
    )
