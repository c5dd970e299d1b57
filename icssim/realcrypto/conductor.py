"""Executing a workload on the wall clock, by telling each party when her next task may start.

The conductor stands for what the parties share: the channel, and in lockstep the phases. It holds the
channel for the injected round trip and then lets the sender call her peer, so a transfer either happens
whole or not at all. It never sees a signature.
"""

import select
import time
from collections import Counter, defaultdict, deque
from typing import NamedTuple

from icssim.engines.simpy_engine import Silence
from icssim.protocols.graph import CREATE, JOIN, TRANSFER, VERIFY, Task
from icssim.realcrypto.group import Group, lost
from icssim.realcrypto.wire import ANSWER_TIMEOUT_S, Line, Message
from icssim.workload.costs import CHANNEL
from icssim.workload.workload import Workload

# A sender gives up on her peer first, and so names the party who is really at fault.
_PATIENCE_MS = 1000 * (ANSWER_TIMEOUT_S + 1)


class _Running(NamedTuple):
    task: int
    start_ms: float
    due_ms: float
    """When the injected delay ends or, once the party has her order, when her answer is overdue."""
    ordered: bool


class Conductor:
    """One run. Times count from its start."""

    def __init__(self, group: Group, workload: Workload, rtt_ms: float, silence: Silence | None) -> None:
        self._group, self._workload, self._rtt_ms, self._silence = group, workload, rtt_ms, silence
        self._tasks, self._successors = workload.graph.tasks, workload.graph.successors()
        self._missing = [len(task.after) for task in self._tasks]
        self._over = [False] * len(self._tasks)
        self._open_phases = Counter(task.phase for task in self._tasks)  # listed in rising order
        self._queues: dict[int, deque[int]] = defaultdict(deque)
        for index in workload.order:
            for resource in workload.costs[index].resources:
                self._queues[resource].append(index)
        self._running: dict[int, _Running] = {}
        self._lines = {line: (user, user) for user, line in group.cores.items()}
        self._lines |= {line: (user, CHANNEL) for user, line in group.radios.items()}
        self.took_ms: dict[str, list[float]] = {CREATE: [], VERIFY: [], TRANSFER: []}
        """The length of each finished task as seen from here, so with its order and answer."""
        self.now_ms = 0.0
        self.completed = False

    def run(self) -> None:
        """Raises HaltError as soon as a party dies or refuses."""
        origin = time.perf_counter()
        self._start_what_is_ready()
        while self._running:
            due_ms = min(running.due_ms for running in self._running.values())
            wait_s = max(0.0, origin + due_ms / 1000 - time.perf_counter())
            # Idle parties are watched too: a death shows as a line that can be read.
            answering = select.select(list(self._lines), [], [], wait_s)[0]
            self.now_ms = 1000 * (time.perf_counter() - origin)
            for line in answering:
                self._hear(line)
            self._act_on_what_is_due()
            self._start_what_is_ready()
        self.completed = sum(map(len, self.took_ms.values())) == sum(self._workload.graph.counts().values())

    def _hear(self, line: Line) -> None:
        user, resource = self._lines[line]
        self._group.hear(user, line)
        running = self._running.pop(resource)
        self.took_ms[self._tasks[running.task].kind].append(self.now_ms - running.start_ms)
        self._end(running.task, cancelled=False)

    def _act_on_what_is_due(self) -> None:
        for resource, running in self._running.items():
            if running.due_ms <= self.now_ms:
                if running.ordered:
                    raise lost(self._tasks[running.task].user)
                self._order(resource, running.task, running.start_ms)

    def _start_what_is_ready(self) -> None:
        look_again = True
        while look_again:
            look_again = False
            for resource, queue in self._queues.items():
                while queue and self._over[queue[0]]:
                    queue.popleft()
                if not queue or resource in self._running or not self._is_ready(queue[0]):
                    continue
                index = queue.popleft()
                if self._is_silenced(self._tasks[index]):
                    self._end(index, cancelled=True)
                    look_again = True
                elif resource == CHANNEL:
                    self._running[resource] = _Running(index, self.now_ms, self.now_ms + self._rtt_ms, False)
                else:
                    self._order(resource, index, self.now_ms)

    def _is_ready(self, index: int) -> bool:
        in_phase = not self._workload.lockstep or self._tasks[index].phase == next(iter(self._open_phases))
        return in_phase and not self._missing[index]

    def _is_silenced(self, task: Task) -> bool:
        if self._silence is None or task.kind == VERIFY or self._silence.user not in (task.user, task.peer):
            return False
        return self.now_ms + (self._rtt_ms if task.kind == TRANSFER else 0) >= self._silence.time_ms

    def _order(self, resource: int, index: int, start_ms: float) -> None:
        task = self._tasks[index]
        lines = self._group.radios if resource == CHANNEL else self._group.cores
        self._group.tell(task.user, lines[task.user], _order_for(task))
        self._running[resource] = _Running(index, start_ms, self.now_ms + _PATIENCE_MS, True)

    def _end(self, index: int, *, cancelled: bool) -> None:
        """A cancelled task takes all that depend on it along. A finished one may complete a join."""
        pending = [index]
        while pending:
            index = pending.pop()
            if self._over[index]:
                continue
            self._over[index] = True
            phase = self._tasks[index].phase
            self._open_phases[phase] -= 1
            if not self._open_phases[phase]:
                del self._open_phases[phase]
            for later in self._successors[index]:
                self._missing[later] -= 1
                if cancelled or (self._tasks[later].kind == JOIN and not self._missing[later]):
                    pending.append(later)


def _order_for(task: Task) -> Message:
    if task.kind == TRANSFER:
        return {"peer": task.peer, "signatures": task.signatures, "reply": task.reply}
    ((signer, level),) = task.signatures
    return {"do": task.kind, "level": level} | ({"signer": signer} if task.kind == VERIFY else {})
