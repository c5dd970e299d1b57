"""Pricing transfers on a channel that is given by round trips, and what all channels share: loss."""

from collections import Counter

from icssim.base.errors import InputError
from icssim.base.notes import Note, Weight
from icssim.base.units import format_ms
from icssim.profiles.channel import Channel
from icssim.profiles.links.model import Frames
from icssim.protocols.graph import Task
from icssim.scenario import Scenario
from icssim.workload.loss import Loss
from icssim.workload.operations import Notes, note_shape
from icssim.workload.work import Leg


def losses_of(
    channel: Channel, frames: tuple[Frames, ...], attempt_ms: float, notes: Notes
) -> tuple[Loss, ...]:
    """How these frames are lost and repeated. `attempt_ms` is the longest attempt that gets through."""
    if not channel.loss or channel.timeout is None or (channel.link and channel.link.is_reliable):
        return ()
    if channel.loss == 1:
        text = "Every attempt is lost, so the run can never finish."
        notes[Note("total-loss", "links", text, Weight.DECISIVE)] = None
    elif channel.retries is None:
        text = "No limit on retries is given, so a lost attempt is repeated until it gets through."
        notes[Note("endless-retries", "links", text)] = None
    if channel.timeout < attempt_ms:
        text = (
            f"The timeout of {format_ms(channel.timeout)} is shorter than an attempt that gets through. "
            "Check its unit: a bare number is milliseconds."
        )
        notes[Note("short-timeout", "links", text, Weight.SUSPICIOUS)] = None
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


def _few_runs(frames: tuple[Frames, ...]) -> list[Frames]:
    """Each run has random numbers of its own, so equal frames are gathered wherever they stand."""
    *earlier, last = frames
    numbers: Counter[tuple[float, float]] = Counter()
    for run in earlier:
        numbers[run.air_ms, run.rest_ms] += run.number
    runs = [Frames(number, *times) for times, number in numbers.items()]
    return [run for run in (*runs, last) if run.number]


class RoundTrips:
    """Looks up the round trip between two devices, and notes where one had to be filled in."""

    def __init__(self, scenario: Scenario, channel: Channel, stream: str, notes: Notes) -> None:
        self._scenario, self._channel, self._stream, self._notes = scenario, channel, stream, notes
        self._filled_pairs: dict[str, dict[str, None]] = {}

    def leg(self, task: Task, sizes: tuple[int, ...]) -> Leg:
        """A round trip, or a step's share of one, and the time of the bytes that it does not cover."""
        channel, parties = self._channel, self._scenario.parties
        sender = parties[task.user - 1].device.name
        replier = parties[task.peer - 1].device.name if task.peer else "a broadcast"
        timing, rule = channel.round_trip(sender, replier)
        if timing.provenance == "assumed":
            rule = f"{rule or 'it is assumed'} ({timing.source or 'no source given'})"
        if rule:
            self._filled_pairs.setdefault(rule, {})[f"{sender} to {replier}"] = None
        note_shape(self._notes, timing, f"Round trips of {channel.name}")
        leg = Leg.of(timing.duration, self._stream)
        if self._scenario.steps and not task.is_exchange:
            leg = leg.scaled(channel.one_way)
        leg = leg._replace(fixed_ms=leg.fixed_ms + self._further_bytes_ms(max(sizes)))
        return leg._replace(losses=losses_of(channel, (Frames(1, 0.0),), leg.mean_ms, self._notes))

    def _further_bytes_ms(self, largest: int) -> float:
        channel = self._channel
        if channel.covers_bytes is None or largest <= channel.covers_bytes:
            return 0.0
        if channel.per_byte is None:
            raise InputError(
                f"a message has {largest:,} bytes, and the round trip of {channel.name} covers only "
                f"{channel.covers_bytes:,}; import the ping with the link's rate, as in `profile import "
                "--rate 100Mbit/s`, or give the channel a `per_byte`"
            )
        return (largest - channel.covers_bytes) * channel.per_byte

    def closing_notes(self) -> list[Note]:
        """What can be said only once all transfers are priced."""
        name = self._channel.name
        notes = [
            Note("missing-pair", "links", f"{name} has no round trip for {', '.join(pairs)}: {rule}.")
            for rule, pairs in self._filled_pairs.items()
        ]
        if mistaken := self._mistaken_names():
            devices = ", ".join(dict.fromkeys(party.device.name for party in self._scenario.parties))
            text = (
                f"The `pairs` of {name} name {', '.join(mistaken)}, and are ignored there: they go by the "
                f"devices' names, here {devices}. For a channel between two parties, use `links`."
            )
            notes.append(Note("pairs-name-no-device", "links", text, Weight.SUSPICIOUS))
        return notes

    def _mistaken_names(self) -> list[str]:
        """Names in `pairs` that are no device's, but that seem to mean one of this scenario's parties."""
        pairs, parties = self._channel.pairs, self._scenario.parties
        named = dict.fromkeys([*pairs, *(name for repliers in pairs.values() for name in repliers)])
        devices = {party.device.name for party in parties}
        meant = {name.casefold() for name in devices} | {party.name.casefold() for party in parties}
        meant |= {form.format(number) for number in range(1, len(parties) + 1) for form in ("{}", "user-{}")}
        return [name for name in named if name not in devices and name.casefold() in meant]
