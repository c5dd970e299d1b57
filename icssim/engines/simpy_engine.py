"""The reference engine: one replication as a SimPy simulation, with a process per task."""

import math
from collections import defaultdict
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import simpy

from icssim.base.errors import DeadlockError
from icssim.engines.sampler import named_generator
from icssim.protocols.graph import TRANSFER, VERIFY
from icssim.workload.loss import time_to_fail
from icssim.workload.workload import Durations, Workload

_Process = Generator[simpy.Event, Any, None]


class Silence(NamedTuple):
    """From this time on the user creates and transfers nothing, but still verifies what she holds."""

    user: int
    time_ms: float


class Span(NamedTuple):
    ready_ms: float
    start_ms: float
    end_ms: float
    held_ms: float
    """From start to end, less the wait for a resting peer in the middle of an exchange."""
    failed: bool
    """The transfer used up its retries."""


@dataclass(frozen=True)
class Execution:
    spans: list[Span | None]
    """For each task, when it ran, or None if it was cancelled."""
    silenced: bool
    """Whether an abort cancelled any."""

    @property
    def succeeded(self) -> list[int]:
        return [index for index, span in enumerate(self.spans) if span and not span.failed]

    @property
    def end_ms(self) -> float:
        return max((span.end_ms for span in self.spans if span), default=0.0)

    @property
    def time_ms(self) -> float:
        """Endless unless every task succeeded, so that an unfinished protocol never looks finished."""
        return self.end_ms if len(self.succeeded) == len(self.spans) else math.inf


def execute(
    workload: Workload, durations: Durations, silence: Silence | None = None, seed: int = 0
) -> Execution:
    """Run the workload once. The seed decides only at which frame a failing transfer gives up."""
    if not all(length >= 0 for legs in durations for length in legs):
        raise ValueError("a duration is negative or not a number")  # SimPy would accept a NaN
    return _Simulation(workload, durations, silence, seed).run()


class _Simulation:
    def __init__(self, workload: Workload, durations: Durations, silence: Silence | None, seed: int) -> None:
        self.workload, self.durations, self.silence, self.seed = workload, durations, silence, seed
        self.tasks = workload.graph.tasks
        self.env = simpy.Environment()
        self.resources: dict[int, simpy.Resource] = defaultdict(lambda: simpy.Resource(self.env, capacity=1))
        self.over = [self.env.event() for _ in self.tasks]  # a task is over when it ends or is cancelled
        self.spans: list[Span | None] = [None] * len(self.tasks)
        self.rests: dict[int, tuple[float, simpy.Event]] = {}
        self.silenced = False
        may_cancel = silence or any(math.inf in legs for legs in durations)
        self.successors = workload.graph.successors() if may_cancel else None

    def run(self) -> Execution:
        gates = self._phase_gates()
        last_queued: dict[int, simpy.Event] = {}
        for index in self.workload.order:
            resources = self.workload.costs[index].resources
            turn = [last_queued[resource] for resource in resources if resource in last_queued]
            queued = self.env.event()
            last_queued.update(dict.fromkeys(resources, queued))
            needs = [self.over[earlier] for earlier in self.tasks[index].after]
            self.env.process(self._task(index, needs + gates[self.tasks[index].phase], turn, queued))
        self.env.run()
        if stuck := [index for index, event in enumerate(self.over) if not event.triggered]:
            raise DeadlockError(f"{len(stuck)} tasks wait for each other, the first being task {stuck[0]}")
        return Execution(self.spans, self.silenced)

    def _phase_gates(self) -> dict[int, list[simpy.Event]]:
        gates: dict[int, list[simpy.Event]] = defaultdict(list)
        if self.workload.lockstep:
            phases = defaultdict(list)
            for task, over in zip(self.tasks, self.over, strict=True):
                phases[task.phase].append(over)
            gate: list[simpy.Event] = []
            for phase, members in sorted(phases.items()):
                gates[phase], gate = gate, [self.env.process(self._gate(gate + members))]
        return gates

    def _gate(self, events: list[simpy.Event]) -> _Process:
        # Not a bare condition: SimPy dismantles one as soon as any condition built on it has fired.
        yield self.env.all_of(events)

    def _task(
        self, index: int, needs: list[simpy.Event], turn: list[simpy.Event], queued: simpy.Event
    ) -> _Process:
        over = self.over[index]
        if needs:
            ready = needs[0] if len(needs) == 1 else self.env.all_of(needs)
            yield ready | over if self.successors else ready
        ready_ms = self.env.now
        yield from turn
        resources = (
            [] if over.triggered else [self.resources[each] for each in self.workload.costs[index].resources]
        )
        requests = [resource.request() for resource in resources]
        queued.succeed()
        yield from requests
        if not over.triggered:
            if self._is_silenced(index):
                self.silenced = True
                self._cancel([index])
            else:
                yield from self._work(index, ready_ms)
        for resource, request in zip(resources, requests, strict=True):
            resource.release(request)

    def _lengths(self, index: int) -> list[float]:
        """The lengths of the legs that take place: up to the first that fails, if one does."""
        lengths = list(self.durations[index])
        if math.inf in lengths:
            failing = lengths.index(math.inf)
            losses = self.workload.costs[index].legs[failing].losses
            lengths[failing:] = [time_to_fail(losses, named_generator(self.seed, f"failure {index}"))]
        return lengths

    def _work(self, index: int, ready_ms: float) -> _Process:
        starts, lengths = [], self._lengths(index)
        for leg, length in zip(self.workload.costs[index].timed_legs, lengths, strict=False):
            if leg.sender in self.rests:
                yield self.rests[leg.sender][1]
            starts.append(self.env.now)
            yield self.env.timeout(length)
            if leg.rest_ms:
                self.rests[leg.sender] = self.env.now + leg.rest_ms, self.env.timeout(leg.rest_ms)
        failed = math.inf in self.durations[index]
        self.spans[index] = Span(
            ready_ms, starts[0] if starts else self.env.now, self.env.now, sum(lengths), failed
        )
        if failed and self.successors:
            self._cancel(self.successors[index])
        self.over[index].succeed()

    def _is_silenced(self, index: int) -> bool:
        task = self.tasks[index]
        if self.silence is None or self.silence.user not in (task.user, task.peer):
            return False
        if task.kind != TRANSFER and (task.kind == VERIFY or not task.computes):
            return False
        end = self.env.now
        for leg, length in zip(self.workload.costs[index].timed_legs, self._lengths(index), strict=False):
            end = max(end, self.rests.get(leg.sender, (0.0,))[0]) + length
        return end > self.silence.time_ms

    def _cancel(self, tasks: Sequence[int]) -> None:
        """Cancel these tasks and all that depend on them, at once, so that nothing waits for their turn."""
        assert self.successors is not None
        pending = list(tasks)
        while pending:
            index = pending.pop()
            if not self.over[index].triggered:
                self.over[index].succeed()
                pending += self.successors[index]
