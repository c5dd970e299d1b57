"""Serving a workload in its planned order, which is the same in every replication."""

import math
from collections import Counter
from functools import reduce
from itertools import chain
from typing import NamedTuple

import numpy as np

from icssim.base.arrays import NANOSECOND_MS, Numbers, anywhere, maximum, minimum, where
from icssim.base.errors import DeadlockError
from icssim.engines.execution import Log
from icssim.engines.sampler import Source, draws_of
from icssim.engines.serving import Aborts, Kind, Seat, Served, StateRow, latest, serve
from icssim.workload.workload import Workload


class _Over(NamedTuple):
    """When a node ended, failed or was cancelled."""

    time_ms: Numbers
    lost: Numbers
    """Where it did not succeed. Plain False if it did in every replication."""


class Planned:
    """Lays a workload out once, and then runs any number of blocks of replications."""

    def __init__(self, workload: Workload, aborts: Aborts) -> None:
        self._workload, self._row = workload, StateRow(workload, aborts)
        self._readers = Counter(chain.from_iterable(workload.inputs))
        self._choosing = {workload.inputs[node][0] for node in workload.choices}

    def run(self, source: Source, log: Log) -> Numbers:
        """The time of each of the source's replications. One that does not finish is endless."""
        workload, state = self._workload, list(self._row.initial)
        unread, over = dict(self._readers), dict[int, _Over]()
        phase, opened_ms, any_lost = 0, 0.0, False
        unawaited: dict[int, Numbers] = {}  # the ends that no later node is known to outlast
        last_ms: Numbers = 0.0
        finish = _Over(math.inf, False)
        too_late: dict[int, dict[int, Numbers]] = {}  # by quorum and input
        for node in workload.order:
            if workload.lockstep and workload.phases[node] != phase:
                phase, opened_ms = workload.phases[node], latest([last_ms, *unawaited.values()])
                last_ms, unawaited = opened_ms, {}
            ready_ms, doomed = self._readiness(node, over, opened_ms, phase)
            if node in self._choosing:
                inputs = {earlier: over[earlier] for earlier in workload.inputs[node]}
                too_late[node] = _too_late(inputs, workload.needs[node])
            elif node in workload.choices:
                doomed = doomed | too_late[workload.inputs[node][0]][workload.choices[node]]

            work = workload.works[node]
            kind, seat = self._row.of_work[id(work)]
            draws, fails = draws_of(workload, node, source)
            served = serve(kind, seat, ready_ms, draws, state, fails, doomed)
            if kind.rule:
                _pass_the_turn(kind, seat, served, state)
            log.add(node, slice(None), ready_ms, served)

            lost = True ^ served.succeeded
            ended = _Over(served.end_ms, lost if anywhere(lost) else False)
            any_lost = any_lost | ended.lost
            for earlier in workload.inputs[node]:
                if doomed is False and node not in workload.needs:
                    unawaited.pop(earlier, None)
                unread[earlier] -= 1
                if not unread[earlier]:
                    last_ms = maximum(last_ms, unawaited.pop(earlier)) if earlier in unawaited else last_ms
                    del over[earlier]
            if node in unread:
                over[node], unawaited[node] = ended, ended.time_ms
            else:
                last_ms = maximum(last_ms, ended.time_ms)
            if node == workload.finish:
                finish = ended
        if workload.finish is None:
            finish = _Over(latest([last_ms, *unawaited.values()]), any_lost)
        return where(finish.lost, math.inf, finish.time_ms)

    def _readiness(
        self, node: int, over: dict[int, _Over], opened_ms: Numbers, phase: int
    ) -> tuple[Numbers, Numbers]:
        """When the node has the inputs that it needs, or is known never to get them; and where that is so."""
        workload = self._workload
        try:
            inputs = [over[earlier] for earlier in workload.inputs[node]]
        except KeyError as missing:
            raise DeadlockError(
                f"node {node} waits for node {missing}, which can only come after it"
            ) from None
        if node in workload.needs:
            ready_ms, doomed = _quorum(inputs, workload.needs[node])
            return maximum(ready_ms, opened_ms), doomed

        # A phase opens after all before it, and a node of this phase ends after that.
        ends_ms = [
            each.time_ms
            for earlier, each in zip(workload.inputs[node], inputs, strict=True)
            if not workload.lockstep or workload.phases[earlier] == phase
        ]
        ready_ms = latest(ends_ms or [opened_ms])
        if losses_ms := [
            where(each.lost, each.time_ms, math.inf) for each in inputs if each.lost is not False
        ]:
            known_ms = reduce(minimum, losses_ms)
            doomed = known_ms < math.inf
            return where(doomed, maximum(known_ms, opened_ms), ready_ms), doomed
        return ready_ms, False


def _quorum(inputs: list[_Over], need: int) -> tuple[Numbers, Numbers]:
    def nth(times_ms: list[Numbers], count: int) -> Numbers:
        return np.partition(np.broadcast_arrays(*times_ms), count - 1, axis=0)[count - 1]

    ready_ms = nth([where(each.lost, math.inf, each.time_ms) for each in inputs], need)
    if not anywhere(doomed := ready_ms == math.inf):
        return ready_ms, False
    known_ms = nth([where(each.lost, each.time_ms, math.inf) for each in inputs], len(inputs) - need + 1)
    return where(doomed, known_ms, ready_ms), doomed


def _too_late(inputs: dict[int, _Over], need: int) -> dict[int, Numbers]:
    """For each input of a quorum, where it is not among the first. Ties go as listed."""
    ends_ms = np.broadcast_arrays(*(where(each.lost, math.inf, each.time_ms) for each in inputs.values()))
    ranks = np.rint(np.array(ends_ms) / NANOSECOND_MS).argsort(axis=0, kind="stable").argsort(axis=0)
    is_late = ranks >= need
    return dict(zip(inputs, is_late if is_late.ndim > 1 else is_late.tolist(), strict=True))


def _pass_the_turn(kind: Kind, seat: Seat, served: Served, state: list[Numbers]) -> None:
    """The next node with this memory waits until this one has started, or is known to be cancelled."""
    assert kind.rule
    if kind.rule.is_chained and not anywhere(served.cancelled):
        state[seat.memory] = served.start_ms
    elif kind.rule.is_chained:
        state[seat.memory] = maximum(state[seat.memory], served.start_ms)
    elif kind.rule.initial and anywhere(served.cancelled):
        is_left_to_the_next = served.cancelled & (state[seat.memory + 1] == kind.rule.initial[0])
        state[seat.memory] = maximum(state[seat.memory], where(is_left_to_the_next, served.start_ms, 0.0))
