"""Executing a workload on the wall clock, by telling each party when her next task may start.

The SimPy engine decides what may start; only its clock is the real one, and a task lasts until its party has
answered. The conductor holds the channel for the injected round trip and then lets the sender call her peer,
so a transfer either happens whole or not at all. It never sees a signature.
"""

import math
import select
import time
from collections import defaultdict
from typing import NamedTuple

import simpy

from icssim.base.arrays import NANOSECOND_MS
from icssim.engines.serving import Aborts
from icssim.engines.simpy_engine import Simulation, Timed
from icssim.protocols.graph import TRANSFER, Task
from icssim.realcrypto.live.processes import Group, lost
from icssim.realcrypto.live.wire import ANSWER_TIMEOUT_S, Line, Message
from icssim.workload.workload import Workload

# A sender gives up on her peer first, and so names the party who is really at fault.
_PATIENCE_MS = 1000 * (ANSWER_TIMEOUT_S + 1)
_LEAST_MS = 1e-3  # no real task is instant, so none slips through at the moment of an abort


class _Awaited(NamedTuple):
    answered: simpy.Event
    overdue_ms: float


class Conductor(Simulation):
    """One run. Times count from its start."""

    def __init__(self, group: Group, workload: Workload, rtt_ms: float, aborts: Aborts | None) -> None:
        self._group, self._rtt_ms = group, rtt_ms
        self._tasks = [workload.graph.tasks[index] for index in workload.tasks]
        self._users = {line: user for lines in (group.cores, group.radios) for user, line in lines.items()}
        self._awaited: dict[Line, _Awaited] = {}
        self.took_ms: dict[str, list[float]] = defaultdict(list)
        """The length of each finished task as seen from here, so with its order and answer."""
        self.now_ms = 0.0
        self.completed = False
        least_durations = [
            [_LEAST_MS + rtt_ms * (task.kind == TRANSFER)] * len(work.legs)
            for task, work in zip(self._tasks, workload.works, strict=True)
        ]
        super().__init__(workload, least_durations, aborts, seed=0)

    def run(self) -> None:
        """Raises HaltError as soon as a party dies or refuses."""
        origin = time.perf_counter()
        self._catch_up()
        while self._awaited or math.isfinite(self.env.peek()):
            due_ms = min(
                [self.env.peek() * NANOSECOND_MS, *(awaited.overdue_ms for awaited in self._awaited.values())]
            )
            wait_s = max(0.0, origin + due_ms / 1000 - time.perf_counter())
            # Idle parties are watched too: a death shows as a line that can be read.
            answering = select.select(list(self._users), [], [], wait_s)[0]
            self.now_ms = 1000 * (time.perf_counter() - origin)
            self._catch_up()
            for line in answering:
                self._group.hear(self._users[line], line)
                self._awaited.pop(line).answered.succeed()
            for line, awaited in self._awaited.items():
                if awaited.overdue_ms <= self.now_ms:
                    raise lost(self._users[line])
            self._catch_up()
        self.completed = math.isfinite(self.execution().time_ms)

    def _catch_up(self) -> None:
        """Move the simulation's clock to the wall's, and do all that is due."""
        self.env.run(self.env.timeout(max(round(self.now_ms / NANOSECOND_MS) - self.env.now, 0)))
        while self.env.peek() <= self.env.now:
            self.env.step()

    def spend(self, node: int, start_ms: float, until_ms: float) -> Timed:
        """Have the party do the task, and wait for her answer."""
        task = self._tasks[node]
        line = self._group.cores[task.user]
        if task.kind == TRANSFER:
            line = self._group.radios[task.user]
            yield from self.until(start_ms + self._rtt_ms)
        self._group.tell(task.user, line, _order_for(task))
        self._awaited[line] = _Awaited(self.env.event(), self.now_ms + _PATIENCE_MS)
        yield self._awaited[line].answered
        end_ms = self.env.now * NANOSECOND_MS
        self.took_ms[task.kind].append(end_ms - start_ms)
        return end_ms


def _order_for(task: Task) -> Message:
    if task.kind == TRANSFER:
        sent = {"signatures": task.signatures, "reply": task.reply, "signed": task.full_signatures or (0, 0)}
        return {"peers": task.receivers, **sent}
    return {"do": "compute", "kind": task.kind, "signatures": task.signatures}
