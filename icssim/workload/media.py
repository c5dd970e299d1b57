"""Compiling transfers into nodes that hold a medium."""

from icssim.base.notes import Note, Weight
from icssim.profiles.links.model import Frames, LinkModel, Transmission
from icssim.protocols.graph import Task
from icssim.scenario import Scenario
from icssim.workload.builder import Builder
from icssim.workload.operations import Notes, note_shape
from icssim.workload.payloads import Payloads, payloads_of
from icssim.workload.round_trips import RoundTrips, losses_of
from icssim.workload.work import Activity, Leg, Purpose, Rest, Work

Inputs = tuple[int, ...]
Users = tuple[int, ...]
"""A sender, and then her receivers."""


class Medium:
    """A medium on which a transfer is one node: a round trip, or its directions one after the other."""

    def __init__(self, scenario: Scenario, index: int, nodes: Builder, notes: Notes) -> None:
        self._scenario, self._index, self._nodes, self._notes = scenario, index, nodes, notes
        self._channel, self._name = scenario.media[index].channel, scenario.media[index].name
        self.stream = scenario.media[index].stream
        self._round_trips = RoundTrips(scenario, self._channel, self.stream, notes)
        self._payloads: dict[tuple[object, ...], Payloads] = {}
        self._whole: dict[tuple[object, ...], tuple[Work, int]] = {}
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
        return self._round_trips.closing_notes() if self._payloads else []

    def _add_nodes(self, task: Task, sizes: tuple[int, ...], inputs: Inputs) -> int:
        key = (task.user, task.receivers, sizes)
        if key not in self._whole:
            self._whole[key] = self._whole_transfer(task, sizes)
        work, frames = self._whole[key]
        self.frames += frames
        return self._nodes.add(work, inputs)

    def _note_channel(self) -> None:
        channel = self._channel
        notes = [Note("profile", "links", f"{channel.name}: {text}") for text in channel.notes]
        if channel.provenance == "assumed" and channel.source:
            text = f"The times of {channel.name} are assumed ({channel.source})."
            notes.append(Note("assumed-time", "links", text, Weight.DECISIVE))
        if channel.link:
            notes += channel.link.notes(channel.name)
        self._notes.update(dict.fromkeys(notes))

    def _whole_transfer(self, task: Task, sizes: tuple[int, ...]) -> tuple[Work, int]:
        """The work, and its number of frames."""
        senders, link = (task.user, task.peer)[: len(sizes)], self._channel.link
        if link is None:
            legs, frames = [self._round_trips.leg(task, sizes)], 1
        else:
            sent = [link.transmit(size) for size in sizes]
            legs = [self._air(link, each, senders[number], str(number)) for number, each in enumerate(sent)]
            frames = sum(run.number for each in sent for run in each.frames)
        return self._sending((task.user, *task.receivers), senders, *legs), frames

    def _air(self, link: LinkModel, sent: Transmission, sender: int, part: str, lead: bool = True) -> Leg:
        """The time for which frames hold the medium. Only those that `lead` a message take the latency."""
        leg = Leg(stream=self.stream, part=part)
        if link.latency and lead:
            note_shape(self._notes, link.latency, f"Latencies of {self._channel.name}")
            leg = Leg.of(link.latency.duration, self.stream, part)
        travel = (sent.travel, link.delay and link.delay.duration)
        attempt_ms = leg.mean_ms + max(run.air_ms for run in sent.frames if run.number)
        attempt_ms += sum(duration.mean for duration in travel if duration)
        return leg._replace(
            fixed_ms=leg.fixed_ms + sent.air_ms + sent.silent_ms,
            losses=losses_of(self._channel, sent.frames, attempt_ms, self._notes),
            rest=Rest(f"{self.stream}: duty cycle of {sender}", sent.rest_ms) if sent.rest_ms else None,
            frames=_with_silences(sent),
        )

    def _held(self, senders: Users, rests: bool) -> tuple[str, ...]:
        """The resources that these senders' frames hold. One who must rest sends one thing at a time."""
        if self._channel.shared is True:
            return (self.stream,)
        link = self._channel.link
        if self._channel.shared == "per-sender" or rests or (link and link.rations_airtime):
            return tuple(f"{self.stream}: uplink of {sender}" for sender in senders)
        return ()

    def _sending(self, users: Users, senders: Users, *legs: Leg) -> Work:
        resources = self._held(senders, rests=any(leg.rest for leg in legs))
        is_instant = not any(leg.is_random or leg.fixed_ms for leg in legs)
        if is_instant and self._nodes.workload.graph.finish is not None:
            resources = ()  # a place in a queue is all that it could hold a quorum up by
        return self._work("sending", "transfers", users, *legs)._replace(resources=resources)

    def _work(self, activity: Activity, doing: str, users: Users, *legs: Leg) -> Work:
        # A broadcast goes out even if one of its receivers has aborted.
        stopped_by = users if len(users) == 2 else users[:1]
        purpose = Purpose(activity, f"{doing} on {self._name}", users, self._index)
        return Work(legs, stopped_by=stopped_by, purpose=purpose)


def _with_silences(sent: Transmission) -> tuple[Frames, ...]:
    """The frames, each with the silence that follows it; none if the transmission has no silence."""
    if not sent.silent_ms:
        return ()
    *earlier, last = sent.frames
    earlier.append(last._replace(number=last.number - 1))
    pause_ms = sent.pause_ms / sum(run.number for run in earlier)
    paused = [run._replace(rest_ms=run.rest_ms + pause_ms) for run in earlier if run.number]
    return (*paused, Frames(1, last.air_ms))
