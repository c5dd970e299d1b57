"""Pricing what devices compute, and a protocol's own waits."""

from functools import cached_property

from icssim.base.notes import Note, Weight
from icssim.profiles.timing import Timing
from icssim.protocols.graph import HASH, Task
from icssim.scenario import Scenario
from icssim.scenario.ranges import Range, ranges_of
from icssim.scenario.resolved import NO_DEVICE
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
        assert task.takes is not None
        note_shape(self._notes, task.takes, "Waits")
        leg = Leg.of(task.takes.duration, "wait")
        label = "waits" if leg.is_random else "fixed waits"
        return self._works.setdefault((leg,), Work((leg,), purpose=Purpose("pausing", label)))

    def work(self, task: Task, cold: bool) -> Work:
        """The work of an operation; with `cold`, as the device's first of its kind."""
        price = (task.algorithm, task.priced_as, task.takes and (task.takes.duration, task.takes.power), cold)
        key = (task.kind, task.user, task.offline, task.repeats, task.checks, price)
        if key not in self._works:
            self._works[key] = self._priced(task, cold)
        return self._works[key]

    def _note(self, code: str, text: str, weight: Weight = Weight.REMARK) -> None:
        self._notes[Note(code, "devices", text, weight)] = None

    def _priced(self, task: Task, cold: bool) -> Work:
        party = self._scenario.parties[task.user - 1]
        device, algorithm = party.device, task.algorithm or self._scenario.settings.algorithm or ""
        place = f"at {party.called}" if device.name == NO_DEVICE.name else f"on {device.name}"
        purpose = Purpose(
            "computing", f"{task.kind} {place}", (task.user,), power_mw=0.0, operation=task.kind
        )
        stopped_by = () if task.checks else (task.user,)
        if not task.repeats or self._lacks_hash_time(task, algorithm):
            return Work(stopped_by=stopped_by, purpose=purpose)
        if task.takes:
            note_shape(self._notes, task.takes, "Times in steps")
            leg, power_mw = Leg.of(task.takes.duration, f"user {task.user}/{task.kind}"), task.takes.power
        else:
            leg, power_mw = self._from_profile(task, algorithm, cold)
        purpose = purpose._replace(power_mw=device.power.busy if power_mw is None else power_mw)
        timed_as = task.kind if task.kind in dict(party.speeds) else task.priced_as or task.kind
        leg = leg.scaled(task.repeats / party.speed_at(timed_as))
        if task.offline:
            return Work(stopped_by=stopped_by, purpose=purpose._replace(offline_ms=leg.mean_ms))
        return Work((leg,), (core_of(task.user),), device.cores, stopped_by=stopped_by, purpose=purpose)

    @cached_property
    def _ranges(self) -> tuple[Range, ...]:
        return ranges_of(self._scenario)

    def _has_speed_range(self, user: int) -> bool:
        return any(each.path.kind == "speed" and each.path.concerns(user) for each in self._ranges)

    def _from_profile(self, task: Task, algorithm: str, cold: bool) -> tuple[Leg, float | None]:
        """The time of one repeat at the profile's speed, and the power where the operation has its own."""
        party, operation = self._scenario.parties[task.user - 1], task.priced_as or task.kind
        device = party.device
        times = device.times(party.state, algorithm)
        if cold and operation not in times.first:
            text = f"{device.name} has no first-call time for {algorithm} {operation}; the usual one is used."
            self._note("no-first-call", text)
        entry = device.entry(party.state, algorithm, operation, first=cold and operation in times.first)
        for text in filter(None, (*device.notes, times.note)):
            self._note("profile", f"{device.name}: {text}")
        if entry.provenance == "assumed":
            text = f"{device.name}: the time of {algorithm} {operation} is assumed."
            self._note("assumed-time", text, Weight.DECISIVE)
        note_shape(self._notes, entry.timing, f"Times of {device.name}")
        leg, usual = (
            Leg.of(entry.timing.duration, f"user {task.user}/{task.kind}"),
            times.operations[operation],
        )
        if not leg.is_random and not task.offline and not self._has_speed_range(task.user):
            weight = Weight.REMARK if self._scenario.settings.deadline is None else Weight.DECISIVE
            self._notes[_NO_SPREAD._replace(weight=weight)] = None
        if task.priced_as and entry.timing is not usual:  # only the first of the repeats is cold
            further_ms = (task.repeats - 1) * usual.duration.mean
            leg = leg._replace(fixed_ms=leg.fixed_ms + further_ms).scaled(1 / task.repeats)
        return leg, usual.power if entry.timing.power is None else entry.timing.power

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
