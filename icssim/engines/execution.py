"""What happened: in many replications, as arrays, and in one, node by node."""

import copy
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icssim.base.arrays import NANOSECOND_MS, Floats, Indices, Numbers, where
from icssim.engines.serving import Served
from icssim.workload.work import Purpose
from icssim.workload.workload import Workload


class Detail(IntEnum):
    """How much is kept of each node."""

    NOTHING = 0
    SUCCESS = 1
    SPANS = 2


class Span(NamedTuple):
    """When a node ran."""

    ready_ms: float
    start_ms: float
    held_ms: float
    """When it let its resources go. From then on, a message travels."""
    end_ms: float
    failed: bool


class Log:
    """A row for each node, and a column for each replication."""

    def __init__(self, workload: Workload, width: int, detail: Detail) -> None:
        self.workload, self._detail, nodes = workload, detail, len(workload.works)
        self.times_ms = np.empty(width)
        self.succeeded = np.zeros((nodes if detail else 0, width), bool)
        self.spans = np.full((4, nodes if detail is Detail.SPANS else 0, width), math.nan)
        """The four times of a `Span`. The start is not a number where a node did not take place."""

    def add(self, nodes: int | Indices, columns: slice | Indices, ready_ms: Numbers, served: Served) -> None:
        """Keep what became of a node."""
        if self._detail:
            self.succeeded[nodes, columns] = served.succeeded
        if self._detail is Detail.SPANS:
            start_ms = where(served.cancelled, math.nan, served.start_ms)
            for row, times_ms in zip(
                self.spans, (ready_ms, start_ms, served.held_ms, served.end_ms), strict=True
            ):
                row[nodes, columns] = times_ms

    @cached_property
    def ends_ms(self) -> Floats:
        """When each run finished, or else when its last work ended."""
        _, starts_ms, _, ends_ms = self.spans
        last_ms = np.where(np.isnan(starts_ms), 0.0, ends_ms).max(axis=0)
        return np.where(np.isfinite(self.times_ms), self.times_ms, last_ms)

    @classmethod
    def joined(cls, logs: Sequence["Log"]) -> "Log":
        """Several logs of one workload, side by side."""
        whole = copy.copy(logs[0])
        for name in ("times_ms", "succeeded", "spans"):
            setattr(whole, name, np.concatenate([getattr(log, name) for log in logs], axis=-1))
        return whole

    def contract_levels(self) -> NDArray[np.int_]:
        """Each user's level at the end: a row for each replication, and a column for each user."""
        graph = self.workload.graph
        verified = np.zeros((graph.users, graph.users, len(self.times_ms)), np.int32)
        for task, node in zip(graph.tasks, self.workload.last_nodes, strict=True):
            for signer, level in task.signatures if task.checks else ():
                highest = verified[task.user - 1, signer - 1]
                np.maximum(highest, level, out=highest, where=self.succeeded[node])
        verified[np.diag_indices(graph.users)] = np.iinfo(np.int32).max
        return verified.min(axis=1).T  # type: ignore[no-any-return]

    def execution(self, column: int) -> "Execution":
        """One of the replications."""
        rows = zip(*self.spans[:, :, column].tolist(), (~self.succeeded[:, column]).tolist(), strict=True)
        return Execution(self.workload, [None if math.isnan(row[1]) else Span(*row) for row in rows])


class Stretch(NamedTuple):
    """A part of the critical path."""

    node: int
    purpose: Purpose
    length_ms: float


@dataclass(frozen=True)
class Execution:
    """One replication of a workload."""

    workload: Workload
    spans: list[Span | None]
    """For each node, when it ran, or None if it was cancelled."""
    silenced: frozenset[int] = frozenset()
    """The users whose abort cancelled any. Only the SimPy engine tells."""

    def has_succeeded(self, node: int) -> bool:
        """Whether the node ran, and did not fail."""
        span = self.spans[node]
        return span is not None and not span.failed

    @property
    def succeeded(self) -> list[int]:
        """The tasks that were done."""
        return [task for task, node in enumerate(self.workload.last_nodes) if self.has_succeeded(node)]

    @cached_property
    def _ends_ms(self) -> list[float]:
        return [span.end_ms if span and not span.failed else math.inf for span in self.spans]

    @cached_property
    def time_ms(self) -> float:
        """Endless unless the run reached its finish, or else every task succeeded."""
        return max(self._ends_ms) if self.workload.finish is None else self._ends_ms[self.workload.finish]

    @cached_property
    def end_ms(self) -> float:
        """When the run finished, or else when its last work ended."""
        if math.isfinite(self.time_ms):
            return self.time_ms
        return max((span.end_ms for span in self.spans if span), default=0.0)

    def _awaited(self, node: int) -> list[int]:
        """The inputs that the node needed, in the order of their ends."""
        inputs = sorted(self.workload.inputs[node], key=self._ends_ms.__getitem__)
        return inputs[: self.workload.needs.get(node)]

    def needed(self) -> set[int]:
        """The nodes that led to the finish: of a quorum's inputs, those that came first."""
        if self.workload.finish is None or math.isinf(self.time_ms):
            return set(range(len(self.spans)))
        needed, pending = set(), [self.workload.finish]
        while pending:
            node = pending.pop()
            if node not in needed:
                needed.add(node)
                pending += self._awaited(node)
        return needed

    def critical_path(self) -> Iterator[Stretch]:
        """From the end of a run that finished backwards, each node that the next one waited for."""
        node = self.workload.finish
        if node is None:
            node = self._ends_ms.index(self.time_ms)
        until_ms = self.time_ms
        while node is not None:
            span, work = self.spans[node], self.workload.works[node]
            assert span
            if until_ms > span.held_ms:
                yield Stretch(node, work.purpose_of(1), until_ms - span.held_ms)
            if work.legs and until_ms >= span.held_ms:
                yield Stretch(node, work.purpose, span.held_ms - span.start_ms)
            is_late = span.start_ms > span.ready_ms + NANOSECOND_MS
            if is_late and (ahead := self._ahead_of(node, span.start_ms)) is not None:
                node, until_ms = ahead, span.start_ms
                continue
            if is_late:
                yield Stretch(node, work.purpose_of_waiting, span.start_ms - span.ready_ms)
            node, until_ms = self._readied_by(node, span.ready_ms), span.ready_ms

    def _ahead_of(self, node: int, start_ms: float) -> int | None:
        """The node that kept this one in a queue: by holding a resource, or by starting on another core."""
        releases, starts = self._turnover
        for resource in self.workload.works[node].resources:
            for ahead in (releases.get((resource, start_ms)), starts.get((resource, start_ms))):
                if ahead is not None and ahead != node:
                    return ahead
        return None

    @cached_property
    def _turnover(self) -> tuple[dict[tuple[str, float], int], dict[tuple[str, float], int]]:
        """By a resource and a time, the first node that lets it go then, and the first that takes it then."""
        releases: dict[tuple[str, float], int] = {}
        starts: dict[tuple[str, float], int] = {}
        for node in self.workload.order:
            span, work = self.spans[node], self.workload.works[node]
            for resource in work.resources if span and span.held_ms > span.start_ms else ():
                assert span
                releases.setdefault((resource, span.held_ms), node)
                if work.cores > 1:
                    starts.setdefault((resource, span.start_ms), node)
        return releases, starts

    def _readied_by(self, node: int, ready_ms: float) -> int | None:
        """The last input that it needed, or else the node that ended the phase before."""
        awaited = self._awaited(node)
        if awaited and self._ends_ms[awaited[-1]] >= ready_ms - NANOSECOND_MS:
            return awaited[-1]
        return self._first_to_end.get(ready_ms) if ready_ms else None

    @cached_property
    def _first_to_end(self) -> dict[float, int]:
        return {self._ends_ms[node]: node for node in reversed(self.workload.order)}
