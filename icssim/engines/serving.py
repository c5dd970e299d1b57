"""The rules of execution: what becomes of a node that is ready, in one replication or in many.

The two drivers, `planned` and `first_come`, only decide which node is served next. The SimPy engine has
rules of its own, so that each checks the other.
"""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

from icssim.base.arrays import NANOSECOND_MS, Numbers, anywhere, maximum, minimum, where
from icssim.profiles.links.rules import Draws, Rule, State
from icssim.workload.work import Work
from icssim.workload.workload import Workload

Aborts = Mapping[int, float]
"""By user, when she falls silent. Every node that she stops, and that would end later, is cancelled."""


class Kind(NamedTuple):
    """What nodes must have in common to be served in one call."""

    rule: Rule | None
    resources: int
    cores: int
    legs: int
    luck: int
    may_fail: bool
    may_abort: bool


class Seat(NamedTuple):
    """Where a work's entries stand in the state, and the numbers that differ within its kind."""

    resources: Sequence[Numbers]
    """For each resource, the entry that says when it is free. With several cores, the first of that many."""
    memory: Numbers
    """The entry that says when the memory's next turn may start. The rule's own state follows it."""
    size: Numbers
    latest_end_ms: Numbers


class StateRow:
    """The state of a run as a row of numbers: when each resource is free, and what each memory holds."""

    def __init__(self, workload: Workload, aborts: Aborts) -> None:
        self.initial: list[float] = []
        self._entries: dict[tuple[str, str], int] = {}
        self._kinds: dict[Kind, Kind] = {}
        self.of_work = {id(work): self._place(work, aborts) for work, _ in workload.work_counts}
        """By a work's identity, its kind and its seat."""

    def _place(self, work: Work, aborts: Aborts) -> tuple[Kind, Seat]:
        resources = [self._entry("resource", name, [0.0] * work.cores) for name in work.resources]
        memory = self._entry("memory", work.memory, [0.0, *work.rule.initial]) if work.rule else 0
        stop_ms = min((aborts[user] for user in work.stopped_by if user in aborts), default=math.inf)
        shape = (len(resources), work.cores, len(work.legs), len(work.luck))
        kind = Kind(work.rule, *shape, work.may_fail, math.isfinite(stop_ms))
        return self._kinds.setdefault(kind, kind), Seat(resources, memory, work.size, stop_ms + NANOSECOND_MS)

    def _entry(self, role: str, name: str, initial: list[float]) -> int:
        if (role, name) not in self._entries:
            self._entries[role, name] = len(self.initial)
            self.initial += initial
        return self._entries[role, name]


class Served(NamedTuple):
    """A node that is cancelled takes no time: all its times are that at which this became known."""

    start_ms: Numbers
    held_ms: Numbers
    """When it let its resources go."""
    end_ms: Numbers
    cancelled: Numbers
    succeeded: Numbers


def admission(kind: Kind, seat: Seat, ready_ms: Numbers, draws: Draws, state: Any) -> tuple[Any, Any, Any]:
    """When a node with a rule has its turn, when it may then queue, and what its memory holds by then."""
    assert kind.rule
    turn_ms = maximum(ready_ms, state[seat.memory])
    memory = [state[seat.memory + place] for place in range(1, 1 + len(kind.rule.initial))]
    return turn_ms, *kind.rule.wait(memory, turn_ms, draws)


def serve(
    kind: Kind,
    seat: Seat,
    ready_ms: Numbers,
    draws: Draws,
    state: Any,
    fails: Numbers,
    doomed: Numbers = False,
) -> Served:
    """Serve a node behind all that were served before it, and bring the state up to date.

    A node that `fails` holds its resources until it gives up. One that is `doomed` lacks an input, which
    became known at `ready_ms`.
    """
    start_ms, unqueued = ready_ms, doomed
    memory: State = ()
    if kind.rule:
        turn_ms, start_ms, memory = admission(kind, seat, ready_ms, draws, state)
        ready_ms = where(doomed, ready_ms, turn_ms)
        if kind.may_abort:
            unqueued = doomed | (start_ms > seat.latest_end_ms)  # she need not wait to find that out
    for entry in seat.resources:
        start_ms = maximum(start_ms, state[entry])

    if kind.rule:
        held_ms, end_ms, memory = kind.rule.length(memory, start_ms, draws)
    else:
        held_ms, end_ms = draws.ends(start_ms)
    if kind.may_fail:
        end_ms = where(fails, held_ms, end_ms)

    cancelled = unqueued | (end_ms > seat.latest_end_ms) if kind.may_abort else unqueued
    if is_ever_cancelled := anywhere(cancelled):
        start_ms = where(unqueued, ready_ms, start_ms)
        held_ms, end_ms = where(cancelled, start_ms, held_ms), where(cancelled, start_ms, end_ms)
    for place, value in enumerate(memory, 1):
        entry = seat.memory + place
        state[entry] = where(cancelled, state[entry], value) if is_ever_cancelled else value
    for entry in seat.resources:
        free_ms = maximum(state[entry], held_ms) if is_ever_cancelled else held_ms
        _hand_back(state, entry, kind.cores, start_ms, free_ms)
    return Served(start_ms, held_ms, end_ms, cancelled, True ^ (cancelled | fails))


def _hand_back(state: Any, first: Numbers, cores: int, start_ms: Numbers, free_ms: Numbers) -> None:
    """Keep the cores in the order in which they are free. None serves a later node before this one starts."""
    for core in range(1, cores):
        other_ms = maximum(state[first + core], start_ms)
        state[first + core - 1], free_ms = minimum(other_ms, free_ms), maximum(other_ms, free_ms)
    state[first + cores - 1] = free_ms


def latest(times_ms: Sequence[Numbers]) -> Numbers:
    """In each replication, the last of these."""
    return reduce(maximum, times_ms)
