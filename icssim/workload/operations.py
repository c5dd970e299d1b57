"""Pricing what devices compute, and a protocol's own waits."""

from functools import cached_property

from icssim.base.notes import Note, Weight
from icssim.profiles.timing import Timing
from icssim.protocols.graph import HASH, Task
from icssim.scenario import Scenario
from icssim.scenario.ranges import Range, ranges_of
from icssim.workload.work import Leg, Purpose, Work

Notes = dict[Note, None]
"""An ordered set."""

_NO_SPREAD = Note(
    "no-spread",
    "statistics",
    "Some of the devices' times are single figures, with no spread, so p95 and p99 may be too low. "
    "Raw samples or an `sd` in the profile mend that.",
)


def core_of(user: int) -> str:
    """The resource on which a user computes."""
    return f"core {user}"


def note_shape(notes: Notes, timing: Timing, subject: str) -> None:
    """Say so if sampling this figure assumes a shape that the profile does not state."""
    if timing.assumed_shape:
        notes[Note("assumed-shape", "statistics", f"{subject} are given as {timing.assumed_shape}.")] = None


class Operations:
    """Looks up each operation in its device's profile, and notes what had to be assumed."""

    def __init__(self, scenario: Scenario, notes: Notes) -> None:
        self._scenario, self._notes = scenario, notes
        self._works: dict[tuple[object, ...], Work] = {}

    def pause(self, task: Task) -> Work:
        """The work of a `wait`."""
        assert task.wait is not None
        note_shape(self._notes, task.wait, "Waits")
        leg = Leg.of(task.wait.duration, "wait")
        label = "waits" if leg.is_random else "fixed waits"
        return self._works.setdefault((leg,), Work((leg,), purpose=Purpose("pausing", label)))

    def work(self, task: Task, cold: bool) -> Work:
        """The work of an operation; with `cold`, as the device's first of its kind."""
        key = (task.kind, task.user, task.algorithm, task.offline, task.repeats, task.checks, cold)
        if key not in self._works:
            self._works[key] = self._priced(task, cold)
        return self._works[key]

    def _note(self, code: str, text: str, weight: Weight = Weight.REMARK) -> None:
        self._notes[Note(code, "devices", text, weight)] = None

    def _priced(self, task: Task, cold: bool) -> Work:
        party = self._scenario.parties[task.user - 1]
        device, algorithm = party.device, task.algorithm or self._scenario.settings.algorithm or ""
        purpose = Purpose(
            "computing", f"{task.kind} on {device.name}", (task.user,), power_mw=0.0, operation=task.kind
        )
        stopped_by = () if task.checks else (task.user,)
        if not task.repeats or self._lacks_hash_time(task, algorithm):
            return Work(stopped_by=stopped_by, purpose=purpose)
        times = device.times(party.state, algorithm)
        if cold and task.kind not in times.first:
            text = f"{device.name} has no first-call time for {algorithm} {task.kind}; the usual one is used."
            self._note("no-first-call", text)
        entry = device.entry(party.state, algorithm, task.kind, first=cold and task.kind in times.first)
        for text in filter(None, (*device.notes, times.note)):
            self._note("profile", f"{device.name}: {text}")
        if entry.provenance == "assumed":
            text = f"{device.name}: the time of {algorithm} {task.kind} is assumed."
            self._note("assumed-time", text, Weight.DECISIVE)
        note_shape(self._notes, entry.timing, f"Times of {device.name}")
        powers = (entry.timing.power, times.operations[task.kind].power, device.power.busy)
        purpose = purpose._replace(power_mw=next((power for power in powers if power is not None), None))
        leg = Leg.of(entry.timing.duration, f"user {task.user}/{task.kind}")
        if not leg.is_random and not task.offline and not self._has_speed_range(task.user):
            weight = Weight.REMARK if self._scenario.settings.deadline is None else Weight.DECISIVE
            self._notes[_NO_SPREAD._replace(weight=weight)] = None
        leg = leg.scaled(task.repeats / party.speed_at(task.kind))
        if task.offline:
            return Work(stopped_by=stopped_by, purpose=purpose._replace(offline_ms=leg.mean_ms))
        return Work((leg,), (core_of(task.user),), device.cores, stopped_by=stopped_by, purpose=purpose)

    @cached_property
    def _ranges(self) -> tuple[Range, ...]:
        return ranges_of(self._scenario)

    def _has_speed_range(self, user: int) -> bool:
        return any(each.path.kind == "speed" and each.path.concerns(user) for each in self._ranges)

    def _lacks_hash_time(self, task: Task, algorithm: str) -> bool:
        """The report counts hashing as free, so a schedule goes on without its time, and says so."""
        if task.kind != HASH or self._scenario.steps:
            return False
        party = self._scenario.parties[task.user - 1]
        times = party.device.states[party.state].get(algorithm)
        if times and HASH in times.operations:
            return False
        text = f"{party.device.name} has no time for a {algorithm} hash, so hashing is taken to cost nothing."
        self._note("no-hash-time", text)
        return True
