"""What compiling a transfer involves on every medium: its sizes, what it holds, and loss."""

from abc import ABC, abstractmethod
from collections import Counter

from icssim.base.notes import Note, Weight
from icssim.base.units import format_ms
from icssim.profiles.links.model import Frames
from icssim.protocols.graph import Task
from icssim.scenario import Scenario
from icssim.workload.builder import Builder
from icssim.workload.loss import Loss
from icssim.workload.operations import Notes
from icssim.workload.payloads import Payloads, payloads_of
from icssim.workload.work import Activity, Leg, Purpose, Work

Inputs = tuple[int, ...]
Users = tuple[int, ...]
"""A sender, and then her receivers."""


class Carrier(ABC):
    """Compiles the transfers of one medium into nodes."""

    def __init__(self, scenario: Scenario, index: int, nodes: Builder, notes: Notes) -> None:
        self._scenario, self._index, self._nodes, self._notes = scenario, index, nodes, notes
        self._channel, self._name = scenario.media[index].channel, scenario.media[index].name
        self.stream = scenario.media[index].stream
        self._payloads: dict[tuple[object, ...], Payloads] = {}
        self.frames = 0
        self.payload_bytes: int | None = 0

    def carry(self, task: Task, inputs: Inputs) -> int:
        """Add the nodes of a transfer, and return the one with which it ends."""
        sizes, is_known = self._payloads_of(task)
        if is_known and self.payload_bytes is not None:
            self.payload_bytes += sum(sizes)
        else:
            self.payload_bytes = None
        return self._add_nodes(task, sizes, inputs)

    def _payloads_of(self, task: Task) -> Payloads:
        shape = (len(task.signatures), len(task.reply), task.payload, task.reply_payload)
        key = (task.user, task.receivers, task.algorithm, task.full_signatures, shape)
        if key not in self._payloads:
            self._note_channel()
            self._payloads[key] = payloads_of(self._scenario, self._channel, task, self._notes)
        return self._payloads[key]

    def closing_notes(self) -> list[Note]:
        """What can be said only once all transfers are compiled."""
        return []

    @abstractmethod
    def _add_nodes(self, task: Task, sizes: tuple[int, ...], inputs: Inputs) -> int:
        """Add the nodes of a transfer of these sizes, count its frames, and return the last node."""

    def _note_channel(self) -> None:
        channel = self._channel
        notes = [Note("profile", "links", f"{channel.name}: {text}") for text in channel.notes]
        if channel.provenance == "assumed" and channel.source:
            text = f"The times of {channel.name} are assumed ({channel.source})."
            notes.append(Note("assumed-time", "links", text, Weight.DECISIVE))
        if channel.link:
            notes += channel.link.notes(channel.name)
        self._notes.update(dict.fromkeys(notes))

    def _losses(self, frames: tuple[Frames, ...], attempt_ms: float) -> tuple[Loss, ...]:
        """How these frames are lost and repeated. `attempt_ms` is the longest attempt that gets through."""
        channel = self._channel
        if not channel.loss or channel.timeout is None or (channel.link and channel.link.is_reliable):
            return ()
        if channel.loss == 1:
            text = "Every attempt is lost, so the run can never finish."
            self._notes[Note("total-loss", "links", text, Weight.DECISIVE)] = None
        elif channel.retries is None:
            text = "No limit on retries is given, so a lost attempt is repeated until it gets through."
            self._notes[Note("endless-retries", "links", text)] = None
        if channel.timeout < attempt_ms:
            text = (
                f"The timeout of {format_ms(channel.timeout)} is shorter than an attempt that gets through. "
                "Check its unit: a bare number is milliseconds."
            )
            self._notes[Note("short-timeout", "links", text, Weight.SUSPICIOUS)] = None
        return tuple(
            Loss(
                run.number,
                channel.loss,
                channel.retries,
                channel.timeout,
                run.air_ms + run.rest_ms,
                run.rest_ms > 0,
            )
            for run in _few_runs(frames)
        )

    def _held(self, senders: Users) -> tuple[str, ...]:
        """The resources that these senders' frames hold."""
        if self._channel.shared == "per-sender":
            return tuple(f"{self.stream}: uplink of {sender}" for sender in senders)
        return (self.stream,) if self._channel.shared else ()

    def _sending(self, users: Users, senders: Users, leg: Leg, *travel: Leg) -> Work:
        resources = self._held(senders)
        is_instant = not (leg.is_random or leg.fixed_ms)
        if is_instant and self._nodes.workload.graph.finish is not None:
            resources = ()  # a place in a queue is all that it could hold a quorum up by
        return self._work("sending", "transfers", users, leg, *travel)._replace(resources=resources)

    def _work(self, activity: Activity, doing: str, users: Users, *legs: Leg) -> Work:
        # A broadcast goes out even if one of its receivers has aborted.
        stopped_by = users if len(users) == 2 else users[:1]
        purpose = Purpose(activity, f"{doing} on {self._name}", users, self._index)
        return Work(legs, stopped_by=stopped_by, purpose=purpose)


def _few_runs(frames: tuple[Frames, ...]) -> list[Frames]:
    """Each run has random numbers of its own, so equal frames are gathered wherever they stand."""
    *earlier, last = frames
    numbers: Counter[tuple[float, float]] = Counter()
    for run in earlier:
        numbers[run.air_ms, run.rest_ms] += run.number
    runs = [Frames(number, *times) for times, number in numbers.items()]
    return [run for run in (*runs, last) if run.number]
