"""Compiling transfers on a channel that is given by round trips, where a transfer is one node."""

from icssim.base.errors import InputError
from icssim.base.notes import Note, Weight
from icssim.profiles.links.model import Frames
from icssim.protocols.graph import Task
from icssim.scenario import Scenario
from icssim.workload.builder import Builder
from icssim.workload.carrier import Carrier, Inputs
from icssim.workload.operations import Notes, note_shape
from icssim.workload.work import Leg, Work


class RoundTripCarrier(Carrier):
    """Looks up the round trip between two devices, and notes where one had to be filled in."""

    def __init__(self, scenario: Scenario, index: int, nodes: Builder, notes: Notes) -> None:
        super().__init__(scenario, index, nodes, notes)
        self._works: dict[tuple[object, ...], Work] = {}
        self._filled_pairs: dict[str, dict[str, None]] = {}

    def _add_nodes(self, task: Task, sizes: tuple[int, ...], inputs: Inputs) -> int:
        key = (task.user, task.receivers, sizes)
        if key not in self._works:
            users = (task.user, *task.receivers)
            senders = users if task.is_exchange else users[:1]
            self._works[key] = self._sending(users, senders, self._leg(task, sizes))
        self.frames += 1
        return self._nodes.add(self._works[key], inputs)

    def _leg(self, task: Task, sizes: tuple[int, ...]) -> Leg:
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
        leg = Leg.of(timing.duration, self.stream)
        if self._scenario.steps and not task.is_exchange:
            leg = leg.scaled(channel.one_way)
        leg = leg._replace(fixed_ms=leg.fixed_ms + self._further_bytes_ms(max(sizes)))
        return leg._replace(losses=self._losses((Frames(1, 0.0),), leg.mean_ms))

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
        if not self.frames:
            return []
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
