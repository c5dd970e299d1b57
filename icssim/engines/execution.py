"""What happened in one replication."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from icssim.workload.workload import Durations, Workload

Aborts = Mapping[int, float]
"""By user, when she falls silent. Every node that she stops, and that would end later, is cancelled."""


class Span(NamedTuple):
    """When a node ran."""

    ready_ms: float
    start_ms: float
    end_ms: float
    legs: list[tuple[float, float]]
    """The start and the length of each leg that took place."""
    failed: bool


@dataclass(frozen=True)
class Execution:
    """One replication of a workload."""

    workload: Workload
    durations: Durations
    spans: list[Span | None]
    """For each node, when it ran, or None if it was cancelled."""
    served: list[int]
    """The nodes in the order in which their turn came."""
    silenced: frozenset[int]
    """The users whose abort cancelled any."""

    def has_succeeded(self, node: int) -> bool:
        """Whether the node ran, and did not fail."""
        span = self.spans[node]
        return span is not None and not span.failed

    @property
    def succeeded(self) -> list[int]:
        """The tasks that were done."""
        return [task for task, node in enumerate(self.workload.last_nodes) if self.has_succeeded(node)]

    @cached_property
    def time_ms(self) -> float:
        """Endless unless the run reached its finish, or else every task succeeded."""
        finish = self.workload.finish
        awaited = self.spans if finish is None else [self.spans[finish]]
        return max(span.end_ms if span and not span.failed else math.inf for span in awaited)

    @cached_property
    def end_ms(self) -> float:
        """When the run finished, or else when its last work ended."""
        if math.isfinite(self.time_ms):
            return self.time_ms
        return max((span.end_ms for span in self.spans if span), default=0.0)

    def as_served(self) -> Workload:
        """The workload with only what ran, in this run's order, so that its precedence form describes it."""
        workload = self.workload
        order = [
            node for node in (self.served if workload.first_come else workload.order) if self.spans[node]
        ]
        inputs = list(workload.inputs)
        for quorum in workload.needs:
            inputs[quorum] = tuple(filter(self.has_succeeded, inputs[quorum]))
        return replace(workload, inputs=inputs, order=order, first_come=False)

    def served_durations(self) -> Durations:
        """The draws to go with `as_served`, in which a node that failed takes as long as it tried."""
        durations = list(self.durations)
        for node, span in enumerate(self.spans):
            if span and span.failed:
                tried = [length for _, length in span.legs]
                durations[node] = tried + [0.0] * (len(durations[node]) - len(tried))
        return durations

    def needed(self) -> set[int]:
        """The nodes that led to the finish: of a quorum's inputs, those that came first."""
        workload = self.workload
        if workload.finish is None or math.isinf(self.time_ms):
            return set(range(len(self.spans)))
        ends = [span.end_ms if span and not span.failed else math.inf for span in self.spans]
        needed, pending = set(), [workload.finish]
        while pending:
            node = pending.pop()
            if node not in needed:
                needed.add(node)
                pending += sorted(workload.inputs[node], key=ends.__getitem__)[: workload.needs.get(node)]
        return needed
