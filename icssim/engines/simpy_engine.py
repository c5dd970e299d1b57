"""The reference engine: one replication as a SimPy simulation, with a process for each node.

It shares only the links' rules with `serve`. Who waits for whom follows from events and real queues. SimPy's
clock counts whole nanoseconds, so that rounding decides no tie, and exact times are carried beside it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Generator
from typing import Any

import simpy
from simpy.events import NORMAL, EventPriority

from icssim.base.arrays import NANOSECOND_MS
from icssim.base.collector import paused_collector
from icssim.base.errors import DeadlockError
from icssim.engines.execution import Execution, Span
from icssim.engines.sampler import failure_ms
from icssim.engines.serving import Aborts
from icssim.profiles.links.rules import Draws, State
from icssim.workload.workload import Durations, Workload

Process = Generator[simpy.Event, Any, None]
Timed = Generator[simpy.Event, Any, float]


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


class _Baton:
    """A node's place in a planned line. The next node gets it with the time from which it may go."""

    def __init__(self, env: simpy.Environment, ahead: "_Baton | None") -> None:
        self.received = ahead.passed if ahead else env.event().succeed(0.0)
        self.passed: simpy.Event = env.event()
        self._is_given = False

    def give(self, time_ms: float) -> None:
        """Pass it on as soon as it has come."""
        if self._is_given:
            return
        self._is_given = True

        def pass_on(received: Any) -> None:
            self.passed.succeed(max(time_ms, received.value))

        if self.received.processed:
            pass_on(self.received)
        else:
            self.received.callbacks.append(pass_on)


class Simulation:
    """The processes of one replication, ready for `env` to run."""

    def __init__(self, workload: Workload, durations: Durations, aborts: Aborts | None, seed: int) -> None:
        self.workload, self.env = workload, simpy.Environment()
        self._durations, self._aborts, self._seed = durations, aborts or {}, seed
        self._resources: dict[str, simpy.Resource] = {}
        self._released_ms: dict[str, float] = defaultdict(float)
        self._memories: dict[str, State] = {}
        self._turns: dict[str, simpy.Resource] = defaultdict(lambda: simpy.Resource(self.env))
        self._turn_passed_ms: dict[str, float] = defaultdict(float)
        self._first_used: dict[str, simpy.Event] = defaultdict(self.env.event)
        # A node is decided when it is ready or cancelled. It is over when it has ended or is cancelled.
        self._decided = [self.env.event() for _ in workload.works]
        self._over_ms: list[float | None] = [None] * len(workload.works)
        self._missing = [len(inputs) for inputs in workload.inputs]
        self._spare = [0] * len(workload.works)
        for node, need in workload.needs.items():
            self._missing[node], self._spare[node] = need, self._missing[node] - need
        self._unfinished = Counter(workload.phases if workload.lockstep else ())  # by phase, in rising order
        self._phase_open = {phase: self.env.event() for phase in self._unfinished}
        self._latest_ms = 0.0
        self._members: dict[int, list[int]] = {}  # by quorum, the inputs that made it
        self._in_queues: dict[int, list[_Baton]] = defaultdict(list)
        self._in_memory: dict[int, _Baton] = {}
        self._spans: list[Span | None] = [None] * len(workload.works)
        self.silenced: set[int] = set()
        self._open_next_phase()
        if not workload.first_come:
            self._line_up()
        for node in workload.order:
            self.env.process(self._live(node))

    def execution(self) -> Execution:
        """What happened, once `env` has no more to do."""
        if stuck := [node for node, time_ms in enumerate(self._over_ms) if time_ms is None]:
            raise DeadlockError(f"{len(stuck)} nodes wait for each other, the first being node {stuck[0]}")
        return Execution(self.workload, self._spans, frozenset(self.silenced))

    def spend(self, node: int, start_ms: float, until_ms: float) -> Timed:
        """Let a node's first leg pass, and give its end. A run with real parties does the work here."""
        yield from self.until(until_ms)
        return until_ms

    def until(self, time_ms: float) -> Process:
        """Wait for the nanosecond in which this time lies."""
        if (ticks := round(time_ms / NANOSECOND_MS)) > self.env.now:
            yield self.env.timeout(ticks - self.env.now)

    def _line_up(self) -> None:
        """In a planned order, a node waits for the one before it on each resource, and in its memory."""
        last_in_queue: dict[str, _Baton] = {}
        last_in_memory: dict[str, _Baton] = {}
        for node in self.workload.order:
            work = self.workload.works[node]
            for name in work.resources:
                last_in_queue[name] = _Baton(self.env, last_in_queue.get(name))
                self._in_queues[node].append(last_in_queue[name])
            if work.rule and work.rule.initial:
                last_in_memory[work.memory] = _Baton(self.env, last_in_memory.get(work.memory))
                self._in_memory[node] = last_in_memory[work.memory]

    def _live(self, node: int) -> Process:
        """A node's life: it gets ready, waits for its rule, queues, and works."""
        ready_ms = yield from self._until_ready(node)
        if self._over_ms[node] is not None:
            return
        if node in self.workload.choices and not self._made_it(node):
            self._cancel([node], ready_ms)
            return
        work = self.workload.works[node]
        allowed_ms = ready_ms
        memory: State = ()
        if work.rule:
            turn_ms = max(ready_ms, (yield from self._until_its_turn(node)))
            before = self._memories.get(work.memory, work.rule.initial)
            allowed_ms, memory = work.rule.wait(before, turn_ms, self._draws(node)[0])
            if self._is_silenced(node, allowed_ms):
                self._cancel_itself(node, turn_ms)
                return
        if not work.resources and not (work.rule and work.rule.takes_turns):
            yield from self._work(node, ready_ms, allowed_ms, memory, [])
            return

        yield from self.until(allowed_ms)
        if self.workload.first_come:
            yield _AfterTies(self.env, node)
        for baton in self._in_queues[node]:
            allowed_ms = max(allowed_ms, (yield baton.received))
        requests = [self._resource(name, work.cores).request() for name in work.resources]
        for baton in self._in_queues[node]:
            baton.give(allowed_ms)
        yield from requests
        start_ms = max([allowed_ms, *(self._released_ms[name] for name in work.resources)])
        if work.rule and not work.rule.takes_turns:  # others with its memory may have started meanwhile
            memory = self._memories.get(work.memory, work.rule.initial)
        yield from self._work(node, ready_ms, start_ms, memory, requests)

    def _until_ready(self, node: int) -> Timed:
        workload = self.workload
        if self._missing[node] > 0:
            yield self._decided[node]
        opened_ms, phase = 0.0, self._phase_open.get(workload.phases[node])
        if phase is not None and self._over_ms[node] is None:
            opened_ms = yield phase
        if node in workload.needs:
            yield _AfterTies(self.env, node)
            self._members[node] = self._in_order_of_ends(workload.inputs[node])[: workload.needs[node]]
        spans = (self._spans[earlier] for earlier in workload.inputs[node])
        ends_ms = sorted(span.end_ms for span in spans if span and not span.failed)
        return max([opened_ms, *ends_ms[: workload.needs.get(node)]])

    def _in_order_of_ends(self, nodes: tuple[int, ...]) -> list[int]:
        spans = {node: span for node in nodes if (span := self._spans[node]) and not span.failed}
        return sorted(spans, key=lambda node: round(spans[node].end_ms / NANOSECOND_MS))

    def _made_it(self, node: int) -> bool:
        (quorum,) = self.workload.inputs[node]
        return self.workload.choices[node] in self._members[quorum]

    def _until_its_turn(self, node: int) -> Timed:
        """Wait until the node may read its memory, and give the time from which it may."""
        work = self.workload.works[node]
        assert work.rule
        if self.workload.first_come:
            if work.opens_message:
                yield _AfterTies(self.env, node)
            if work.opens_message and work.rule.takes_turns:
                yield self._turns[work.memory].request()
                yield _AfterTies(self.env, node)
            return self._turn_passed_ms[work.memory]
        if node not in self._in_memory:
            return 0.0
        received = self._in_memory[node].received
        if not work.rule.is_chained:  # it waits only for the first that takes place
            yield received | self._first_used[work.memory]
            if work.memory in self._memories:
                return 0.0
        turn_ms: float = yield received
        return turn_ms

    def _resource(self, name: str, cores: int) -> simpy.Resource:
        if name not in self._resources:
            self._resources[name] = simpy.Resource(self.env, cores)
        return self._resources[name]

    def _draws(self, node: int) -> tuple[Draws, bool]:
        work, drawn = self.workload.works[node], self._durations[node]
        hold_ms, *travel_ms = drawn[: len(work.legs)] or (0.0,)
        if fails := math.inf in drawn:
            hold_ms = failure_ms(self.workload, node, self._seed)
        return Draws(hold_ms, travel_ms, drawn[len(work.legs) :], work.size), fails

    def _work(
        self, node: int, ready_ms: float, start_ms: float, memory: State, requests: list[Any]
    ) -> Process:
        work, (draws, fails) = self.workload.works[node], self._draws(node)
        held_ms, end_ms = draws.ends(start_ms)
        if work.rule:
            held_ms, end_ms, memory = work.rule.length(memory, start_ms, draws)
        if self._is_silenced(node, held_ms if fails else end_ms):
            yield from self.until(start_ms)
            self._release(node, requests, start_ms)
            self._cancel_itself(node, start_ms)
            return
        if work.rule:
            self._remember(node, memory, start_ms)
        if work.legs:
            held_ms = yield from self.spend(node, start_ms, held_ms)
        self._release(node, requests, held_ms)
        if fails or work.closes_message:
            self._pass_the_turn(node, held_ms)
        end_ms = held_ms if fails else max(end_ms, held_ms)
        yield from self.until(end_ms)
        self._spans[node] = Span(ready_ms, start_ms, held_ms, end_ms, fails)
        self._end(node, end_ms)
        if fails:
            self._cancel(self._left_short(node), end_ms)
        else:
            self._pass_on(node)

    def _remember(self, node: int, memory: State, start_ms: float) -> None:
        name = self.workload.works[node].memory
        if name not in self._memories:
            self._first_used[name].succeed()
        self._memories[name] = memory
        if node in self._in_memory:
            self._in_memory[node].give(start_ms)

    def _release(self, node: int, requests: list[Any], time_ms: float) -> None:
        for name, request in zip(self.workload.works[node].resources, requests, strict=True):
            self._released_ms[name] = max(self._released_ms[name], time_ms)
            request.resource.release(request)

    def _pass_the_turn(self, node: int, time_ms: float) -> None:
        work = self.workload.works[node]
        if self.workload.first_come and work.rule and work.rule.takes_turns:
            self._turn_passed_ms[work.memory] = time_ms
            turn = self._turns[work.memory]
            turn.release(turn.users[0])

    def _is_silenced(self, node: int, end_ms: float) -> bool:
        """Whether a user whom the node needs aborts before this time. If so, that is noted."""
        quitters = (user for user in self.workload.works[node].stopped_by if user in self._aborts)
        silent = [user for user in quitters if end_ms > self._aborts[user] + NANOSECOND_MS]
        self.silenced.update(silent)
        return bool(silent)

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

    def _cancel_itself(self, node: int, time_ms: float) -> None:
        self._pass_the_turn(node, time_ms)
        self._cancel([node], time_ms)

    def _cancel(self, nodes: list[int], time_ms: float) -> None:
        """Cancel these nodes and all that they leave short, at once, so that nothing waits for their turn."""
        while nodes:
            node = nodes.pop()
            if not self._decided[node].triggered:
                self._decided[node].succeed()
            for baton in filter(None, (*self._in_queues[node], self._in_memory.get(node))):
                baton.give(time_ms)
            self._end(node, time_ms)
            nodes += self._left_short(node)

    def _end(self, node: int, time_ms: float) -> None:
        self._over_ms[node] = time_ms
        self._latest_ms = max(self._latest_ms, time_ms)
        if self.workload.lockstep:
            self._unfinished[self.workload.phases[node]] -= 1
            self._open_next_phase()

    def _open_next_phase(self) -> None:
        """Open the first phase that has nodes which are not over."""
        while self._unfinished:
            phase = next(iter(self._unfinished))
            if not self._phase_open[phase].triggered:
                self._phase_open[phase].succeed(self._latest_ms)
            if self._unfinished[phase]:
                return
            del self._unfinished[phase]
