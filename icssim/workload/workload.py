"""A workload: the nodes that a task graph compiles to. It is all that an engine is given."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, MutableSequence, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from icssim.base.notes import Note
from icssim.protocols.graph import Graph
from icssim.workload.work import Work

T = TypeVar("T")
Durations = Sequence[Sequence[float]]
"""For each node, what was drawn for its legs and its luck in one replication. A failure is endless."""


def compact_list(numbers: Iterable[int] = ()) -> "array[int]":
    """A list of whole numbers that takes a tenth of the usual memory."""
    return array("i", numbers)


@dataclass(frozen=True)
class Workload:
    """Node `i` is entry `i` of each list. Lists, not objects, since there can be a million nodes."""

    graph: Graph
    inputs: list[tuple[int, ...]] = field(default_factory=list)
    """The nodes that each waits for. If one of them fails or is cancelled, so is this one."""
    works: list[Work] = field(default_factory=list)
    phases: MutableSequence[int] = field(default_factory=compact_list)
    rows: MutableSequence[int] = field(default_factory=compact_list)
    """Which row of its random streams each node draws: its task's occurrence in the graph."""
    tasks: MutableSequence[int] = field(default_factory=compact_list)
    """The task that each node is a part of."""
    last_nodes: MutableSequence[int] = field(default_factory=compact_list)
    """For each task, the node with which it ends."""
    needs: dict[int, int] = field(default_factory=dict)
    """The nodes that wait for only so many of their inputs."""
    choices: dict[int, int] = field(default_factory=dict)
    """The nodes that follow a quorum only where this input made it. Of a tie, the first listed did."""
    finish: int | None = None
    """The node that ends the run. Without one, every node must end."""
    order: Sequence[int] = ()
    """Every resource and every memory serves its nodes in this order, in which each follows its inputs."""
    lockstep: bool = True
    """Whether a phase starts only when all of the one before has ended."""
    first_come: bool = False
    """Whether resources ignore `order`, and serve nodes as they become ready."""
    frames: int = 0
    payload_bytes: int | None = 0
    notes: tuple[Note, ...] = ()

    @cached_property
    def work_counts(self) -> list[tuple[Work, int]]:
        """Each distinct work, with the number of nodes that do it."""
        by_identity = dict(zip(map(id, self.works), self.works, strict=True))
        return [(by_identity[key], count) for key, count in Counter(map(id, self.works)).items()]

    def by_node(self, figure: Callable[[Work], T]) -> list[T]:
        """A figure for each node, worked out once for each distinct work."""
        figures = {id(work): figure(work) for work, _ in self.work_counts}
        return list(map(figures.__getitem__, map(id, self.works)))

    @cached_property
    def is_random(self) -> bool:
        """Whether replications can differ."""
        return any(work.is_random for work, _ in self.work_counts)

    @cached_property
    def mean_durations(self) -> Durations:
        """Every leg at its mean length, and every clock half a period from its first tick."""
        return self.by_node(lambda work: tuple(leg.mean_ms for leg in work.drawn))

    @cached_property
    def successors(self) -> list[list[int]]:
        """For each node, those that it is an input of."""
        following: list[list[int]] = [[] for _ in self.inputs]
        for node, inputs in enumerate(self.inputs):
            for earlier in inputs:
                following[earlier].append(node)
        return following

    def changed(self, change: Callable[[Work], Work]) -> "Workload":
        """The same nodes, order and draws, with each work replaced."""
        return replace(self, works=self.by_node(change))
