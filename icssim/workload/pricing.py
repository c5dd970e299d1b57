"""Looking up what each task costs in a scenario's profiles, and noting what had to be assumed."""

from typing import Any

from icssim.base.algorithms import lookup
from icssim.base.errors import InputError
from icssim.base.units import format_ms
from icssim.profiles.links import Frames, Link
from icssim.profiles.timing import Timing
from icssim.protocols.graph import JOIN, TRANSFER, WAIT, Payload, Task
from icssim.scenario import Scenario
from icssim.workload.costs import CHANNEL, Cost, Leg
from icssim.workload.loss import Loss

CERTIFICATE_FIELDS_BYTES = 200  # names, dates and framing of a small X.509 certificate


class PriceList:
    """Prices the tasks of one graph, in listing order. Equal tasks share one `Cost`."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._channel = scenario, scenario.channel
        self._costs: dict[tuple[Any, ...], Cost] = {(JOIN,): Cost()}
        self._warm: set[tuple[Any, ...]] = set()
        self._notes: dict[str, None] = {}
        self.warnings: dict[str, None] = {}
        self._filled_pairs: dict[str, dict[str, None]] = {}

    @property
    def notes(self) -> list[str]:
        filled = [
            f"{self._channel.name} has no round trip for {', '.join(pairs)}: {rule}."
            for rule, pairs in self._filled_pairs.items()
        ]
        return [*self._notes, *filled]

    def _note(self, *notes: str | None) -> None:
        self._notes.update(dict.fromkeys(filter(None, notes)))

    def cost(self, task: Task) -> Cost:
        key: tuple[Any, ...]
        if task.kind == JOIN:
            key = (JOIN,)
        elif task.kind == WAIT:
            return Cost(legs=(Leg(task.wait_ms),))
        elif task.kind == TRANSFER:
            sizes = (len(task.signatures), len(task.reply), task.payload, task.reply_payload)
            key = (TRANSFER, task.user, task.receivers, task.algorithm, *sizes)
        else:
            operation = (task.kind, task.user, task.algorithm or self._scenario.settings.algorithm)
            key = (
                *operation,
                task.offline,
                self._scenario.settings.cold_start and operation not in self._warm,
            )
            self._warm.add(operation)
        if key not in self._costs:
            self._costs[key] = (
                self._transfer(task) if task.kind == TRANSFER else self._operation(task, bool(key[-1]))
            )
        return self._costs[key]

    def _algorithm(self, task: Task) -> str:
        return task.algorithm or self._scenario.settings.algorithm or ""

    def _leg(self, timing: Timing, subject: str) -> Leg:
        if timing.assumed_shape:
            self._note(f"{subject} are given as {timing.assumed_shape}.")
        return Leg.of(timing.duration)

    def _operation(self, task: Task, cold: bool) -> Cost:
        party, algorithm = self._scenario.parties[task.user - 1], self._algorithm(task)
        device = party.device
        times = device.times(party.state, algorithm)
        if cold and task.kind not in times.first:
            self._note(
                f"{device.name} has no first-call time for {algorithm} {task.kind}; the usual one is used."
            )
        entry = device.entry(party.state, algorithm, task.kind, first=cold and task.kind in times.first)
        self._note(*(f"{device.name}: {note}" for note in (*device.notes, times.note) if note))
        if entry.provenance == "assumed":
            self._note(f"{device.name}: the time of {algorithm} {task.kind} is assumed.")
        powers = (entry.timing.power, times.operations[task.kind].power, device.power.busy)
        return Cost(
            resources=() if task.offline else (task.user,),
            legs=(self._leg(entry.timing, f"Times of {device.name}"),),
            stream=f"user {task.user}/{task.kind}",
            offline=task.offline,
            power_mw=next((power for power in powers if power is not None), None),
        )

    def _transfer(self, task: Task) -> Cost:
        channel = self._channel
        self._note(*(f"{channel.name}: {note}" for note in channel.notes))
        if channel.provenance == "assumed" and channel.source:
            self._note(f"The times of {channel.name} are assumed ({channel.source}).")
        directions = [(task.user, len(task.signatures), task.payload)]
        if task.reply or task.reply_payload:
            directions.append((task.peer, len(task.reply), task.reply_payload))
        sizes = [self._size(task, *direction) for direction in directions]
        known = [size for size in sizes if size is not None]
        if channel.link:
            sent = [
                self._transmission(channel.link, each[0], size)
                for each, size in zip(directions, known, strict=True)
            ]
            legs, frames = tuple(leg for leg, _ in sent), sum(frames for _, frames in sent)
        else:
            legs, frames = (self._round_trip(task),), 1
        radios = tuple(-leg.sender for leg in legs if leg.rest_ms)
        payload = sum(known) if known == sizes else None
        return Cost(
            (CHANNEL,) if channel.shared else radios, legs, "channel", payload_bytes=payload, frames=frames
        )

    def _size(self, task: Task, sender: int, signatures: int, payload: Payload) -> int | None:
        """The bytes sent in one direction. A channel given by round trips can do without them."""
        party, name = self._scenario.parties[sender - 1], self._algorithm(task)
        sizes = {"signature": lookup(name).signature_bytes, "public-key": lookup(name).public_key_bytes}
        if own := party.device.states[party.state].get(name):
            sizes["signature"] = own.signature_bytes or sizes["signature"]
            sizes["public-key"] = own.public_key_bytes or sizes["public-key"]
        items: list[str | int] = []
        for item in (*payload, *("signature", self._scenario.settings.envelope) * signatures):
            items += (
                ["signature", "public-key", CERTIFICATE_FIELDS_BYTES] if item == "certificate" else [item]
            )
        counted = [item if isinstance(item, int) else sizes[item] for item in items]
        if self._channel.link:
            if None in counted:
                raise InputError(
                    f"{self._channel.name} needs the sizes of {name}, which are unknown; add signature_bytes "
                    f"and public_key_bytes under {name} in the profile of {party.device.name}"
                )
            if signatures:
                envelope = self._scenario.settings.envelope
                self._note(
                    f"A signature is sent as {sizes['signature']} bytes and an envelope of {envelope}."
                )
            if "certificate" in payload:
                self._note(
                    f"A certificate is assumed to be a key, a signature and {CERTIFICATE_FIELDS_BYTES} bytes."
                )
        return None if None in counted or not counted else sum(size or 0 for size in counted)

    def _losses(self, runs: tuple[Frames, ...], longest_attempt_ms: float) -> tuple[Loss, ...]:
        channel = self._channel
        if not channel.loss or channel.timeout is None:
            return ()
        if channel.loss == 1:
            self._note("Every attempt is lost, so the run can never finish.")
        elif channel.retries is None:
            self._note("No limit on retries is given, so a lost attempt is repeated until it gets through.")
        if channel.timeout < longest_attempt_ms:
            warning = (
                f"The timeout of {format_ms(channel.timeout)} is shorter than an attempt that gets through."
            )
            self.warnings[warning] = None
            self._note(warning)
        return tuple(
            Loss(
                run.number,
                channel.loss,
                channel.retries,
                channel.timeout,
                run.air_ms + run.rest_ms,
                run.rest_ms > 0,
            )
            for run in runs
            if run.number
        )

    def _round_trip(self, task: Task) -> Leg:
        channel, parties = self._channel, self._scenario.parties
        sender = parties[task.user - 1].device.name
        replier = parties[task.peer - 1].device.name if task.peer else "a broadcast"
        timing, rule = channel.round_trip(sender, replier)
        if timing.provenance == "assumed":
            rule = f"{rule or 'it is assumed'} ({timing.source or 'no source given'})"
        if rule:
            self._filled_pairs.setdefault(rule, {})[f"{sender} to {replier}"] = None
        leg = self._leg(timing, f"Round trips of {channel.name}")
        return leg._replace(losses=self._losses((Frames(1, 0.0),), timing.duration.mean))

    def _transmission(self, link: Link, sender: int, size: int) -> tuple[Leg, int]:
        """The leg, and its number of frames."""
        if link.type not in ("linear", "sms"):
            self._note(
                "Airtime is a floor: a real stack adds delays, which the link's `latency` can stand for."
            )
        sent = link.transmit(size)
        leg = self._leg(link.latency, f"Latencies of {self._channel.name}") if link.latency else Leg(0.0)
        leg = leg._replace(
            fixed_ms=leg.fixed_ms + sent.air_ms + sent.silent_ms,
            losses=self._losses(
                sent.frames, leg.mean_ms + max(run.air_ms for run in sent.frames if run.number)
            ),
            sender=sender,
            rest_ms=sent.rest_ms,
            silent_ms=sent.silent_ms,
        )
        return leg, sum(run.number for run in sent.frames)
