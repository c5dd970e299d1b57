"""The reference engine: one replication as a SimPy simulation, with a process for each node.

This is one of the two places where the rules of execution stand; the other is the precedence form.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Generator
from typing import Any

import simpy
from simpy.events import NORMAL, EventPriority

from icssim.base.collector import paused_collector
from icssim.base.errors import DeadlockError
from icssim.engines.execution import Aborts, Execution, Span
from icssim.engines.sampler import failure_ms
from icssim.workload.work import Leg, until_tick
from icssim.workload.workload import Durations, Workload

Process = Generator[simpy.Event, Any, None]


@paused_collector()
def execute(
    workload: Workload, durations: Durations, aborts: Aborts | None = None, seed: int = 0
) -> Execution:
    """Run the workload once. The seed decides only at which frame a failing transfer gives up."""
    if not all(length >= 0 for legs in durations for length in legs):
        raise ValueError("a duration is negative or not a number")  # SimPy would accept a NaN
    simulation = Simulation(workload, durations, aborts, seed)
    simulation.env.run()
    return simulation.execution()


class _AfterTies(simpy.Event):
    """Happens without delay, but after all else that is due now, and after those of a lower rank."""

    def __init__(self, env: simpy.Environment, rank: int) -> None:
        super().__init__(env)
        self._ok, self._value = True, None
        env.schedule(self, EventPriority(NORMAL + 1 + rank))


class Simulation:
    """The processes of one replication, ready for `env` to run."""

    def __init__(self, workload: Workload, durations: Durations, aborts: Aborts | None, seed: int) -> None:
        self.workload, self.env = workload, simpy.Environment()
        self._durations, self._aborts, self._seed = durations, aborts or {}, seed
        self._resources: dict[str, simpy.Resource] = defaultdict(lambda: simpy.Resource(self.env, capacity=1))
        # A node is decided when it is ready or cancelled, and over when it has ended or is cancelled.
        self._decided = [self.env.event() for _ in workload.works]
        self._over = [self.env.event() for _ in workload.works]
        self._missing = [len(inputs) for inputs in workload.inputs]
        self._spare = [0] * len(workload.works)
        for node, need in workload.needs.items():
            self._missing[node], self._spare[node] = need, self._missing[node] - need
        self._unfinished = Counter(workload.phases if workload.lockstep else ())  # by phase, in rising order
        self._phase_open = {phase: self.env.event() for phase in self._unfinished}
        self._rests: dict[str, tuple[float, simpy.Event]] = {}
        self._firsts: dict[str, int] = {}  # by `once`
        self._last_in_lane: dict[str, int] = {}
        self._ahead_in_lane: dict[int, int] = {}
        self._spans: list[Span | None] = [None] * len(workload.works)
        self._served: list[int] = []
        self.silenced: set[int] = set()
        self._open_next_phase()
        self._start_processes()

    def execution(self) -> Execution:
        """What happened, once `env` has no more to do."""
        if stuck := [node for node, event in enumerate(self._over) if not event.triggered]:
            raise DeadlockError(f"{len(stuck)} nodes wait for each other, the first being node {stuck[0]}")
        return Execution(self.workload, self._durations, self._spans, self._served, frozenset(self.silenced))

    def spend(self, node: int, length_ms: float) -> Process:
        """Let the time of one leg pass. A run with real parties does the node's work here."""
        yield self.env.timeout(length_ms)

    def _start_processes(self) -> None:
        last_queued: dict[str, simpy.Event] = {}
        for node in self.workload.order:
            if self.workload.first_come:
                self.env.process(self._first_come(node))
                continue
            self._line_up(node)
            resources = self.workload.works[node].resources
            turn = [last_queued[resource] for resource in resources if resource in last_queued]
            queued = self.env.event()
            last_queued.update(dict.fromkeys(resources, queued))
            self.env.process(self._in_planned_order(node, turn, queued))

    def _line_up(self, node: int) -> None:
        """Take the node's place in its lane, and among those whose work is done once."""
        work = self.workload.works[node]
        if work.once:
            self._firsts.setdefault(work.once, node)
        if work.lane:
            if work.lane in self._last_in_lane:
                self._ahead_in_lane[node] = self._last_in_lane[work.lane]
            self._last_in_lane[work.lane] = node

    def _until_ready(self, node: int) -> Process:
        if self._missing[node] > 0:
            yield self._decided[node]
        phase = self._phase_open.get(self.workload.phases[node])
        if phase is not None and not phase.triggered and not self._over[node].triggered:
            yield phase

    def _in_planned_order(self, node: int, turn: list[simpy.Event], queued: simpy.Event) -> Process:
        """A node joins its resources' queues only after the one that is planned before it."""
        yield from self._until_ready(node)
        ready_ms = self.env.now
        yield from turn
        is_cancelled = self._over[node].triggered
        requests = self._request(() if is_cancelled else self.workload.works[node].resources)
        queued.succeed()
        yield from requests
        if not is_cancelled:
            yield from self._work(node, ready_ms)
        self._release(requests)

    def _first_come(self, node: int) -> Process:
        """A node joins its resources' queues as soon as it could start. Ties go to the task listed first."""
        yield from self._until_ready(node)
        if self._over[node].triggered:
            return
        ready_ms, work, rank = self.env.now, self.workload.works[node], self.workload.tasks[node]
        rest, requests = work.legs[0].rest if work.legs else None, []
        if rest:  # she must not hold the others up while she rests
            yield _AfterTies(self.env, rank)
            requests = self._request((f"turn to rest: {rest.name}",))
            yield from requests
            if rest.name in self._rests:
                yield self._rests[rest.name][1]
        if work.resources:
            yield _AfterTies(self.env, rank)
            requests += self._request(work.resources)
            yield from requests
        self._line_up(node)
        yield from self._work(node, ready_ms)
        self._release(requests)

    def _request(self, resources: tuple[str, ...]) -> list[Any]:
        return [self._resources[resource].request() for resource in resources]

    def _release(self, requests: list[Any]) -> None:
        for request in requests:
            request.resource.release(request)

    def _work(self, node: int, ready_ms: float) -> Process:
        self._served.append(node)
        start_ms, once = self.env.now, self.workload.works[node].once
        legs = self._legs(node)
        while once and (first := self._firsts.setdefault(once, node)) != node:
            yield self._over[first]
            if self._spans[first]:
                legs = []
                break
            if self._firsts.get(once) == first:  # it was cancelled, so the work falls to the next
                del self._firsts[once]
        if silent := self._silent_before_end(node, legs):
            self.silenced.update(silent)
            self._cancel([node])
            return
        spent = []
        for leg, drawn_ms in legs:
            if leg.rest and leg.rest.name in self._rests:
                yield self._rests[leg.rest.name][1]
            spent.append((self.env.now, _length(leg, drawn_ms, self.env.now)))
            yield from self.spend(node, spent[-1][1])
            if leg.rest:
                rested_ms = self.env.now + leg.rest.length_ms
                self._rests[leg.rest.name] = rested_ms, self.env.timeout(leg.rest.length_ms)
        if node in self._ahead_in_lane:
            yield self._over[self._ahead_in_lane[node]]
        failed = math.inf in self._durations[node]
        self._spans[node] = Span(ready_ms, spent[0][0] if spent else start_ms, self.env.now, spent, failed)
        self._end(node)
        if failed:
            self._cancel(self._left_short(node))
        else:
            self._pass_on(node)

    def _legs(self, node: int) -> list[tuple[Leg, float]]:
        """The legs that take place, with their draws: up to the first that fails, if one does."""
        legs: list[tuple[Leg, float]] = []
        for leg, drawn_ms in zip(self.workload.works[node].legs, self._durations[node], strict=True):
            if drawn_ms == math.inf:
                return [*legs, (leg, failure_ms(self.workload, node, leg, self._seed))]
            legs.append((leg, drawn_ms))
        return legs

    def _silent_before_end(self, node: int, legs: list[tuple[Leg, float]]) -> list[int]:
        """The users whom the node needs, and who abort before it would end."""
        quitters = [user for user in self.workload.works[node].stopped_by if user in self._aborts]
        if not quitters:
            return []
        end_ms = self.env.now
        for leg, drawn_ms in legs:
            if leg.rest and leg.rest.name in self._rests:
                end_ms = max(end_ms, self._rests[leg.rest.name][0])
            end_ms += _length(leg, drawn_ms, end_ms)
        return [user for user in quitters if end_ms > self._aborts[user]]

    def _pass_on(self, node: int) -> None:
        for later in self.workload.successors[node]:
            self._missing[later] -= 1
            if not self._missing[later]:
                self._decided[later].succeed()

    def _left_short(self, node: int) -> list[int]:
        """Those that can no longer get the inputs that they need, now that this one will never come."""
        short = []
        for later in self.workload.successors[node]:
            self._spare[later] -= 1
            if self._spare[later] == -1:
                short.append(later)
        return short

    def _cancel(self, nodes: list[int]) -> None:
        """Cancel these nodes and all that they leave short, at once, so that nothing waits for their turn."""
        while nodes:
            node = nodes.pop()
            if not self._decided[node].triggered:
                self._decided[node].succeed()
            self._end(node)
            nodes += self._left_short(node)

    def _end(self, node: int) -> None:
        self._over[node].succeed()
        if self.workload.lockstep:
            self._unfinished[self.workload.phases[node]] -= 1
            self._open_next_phase()

    def _open_next_phase(self) -> None:
        """Open the first phase that has nodes which are not over."""
        while self._unfinished:
            phase = next(iter(self._unfinished))
            if not self._phase_open[phase].triggered:
                self._phase_open[phase].succeed()
            if self._unfinished[phase]:
                return
            del self._unfinished[phase]


def _length(leg: Leg, drawn_ms: float, start_ms: float) -> float:
    return until_tick(start_ms, drawn_ms, leg.period_ms) if leg.period_ms else drawn_ms
