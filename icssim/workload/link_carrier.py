"""Compiling transfers on a link model, where a message may wait, then holds the medium, and may travel."""

from icssim.profiles.durations import Uniform
from icssim.profiles.links.model import Frames, Transmission
from icssim.profiles.links.rules import Clock, Connection, Places, Rest
from icssim.protocols.graph import Task
from icssim.scenario import Scenario
from icssim.workload.builder import Builder
from icssim.workload.carrier import Carrier, Inputs, Users
from icssim.workload.operations import Notes, note_shape
from icssim.workload.work import JOINING, Leg, Work


class LinkCarrier(Carrier):
    """Each direction of a transfer goes its own way, through stages that are nodes."""

    def __init__(self, scenario: Scenario, index: int, nodes: Builder, notes: Notes) -> None:
        super().__init__(scenario, index, nodes, notes)
        assert self._channel.link is not None
        self._link = link = self._channel.link
        self._message_rule = link.message_rule(self._channel.losing)
        self._frame_rule = link.frame_rule(self._channel.losing)
        self._connecting, self._events = link.connecting(self._channel.loss), link.events
        self._is_by_frame = self._channel.spreads_messages
        self._works: dict[tuple[object, ...], Work] = {}
        self._transmissions: dict[int, Transmission] = {}

    def _add_nodes(self, task: Task, sizes: tuple[int, ...], inputs: Inputs) -> int:
        users, sent = (task.user, *task.receivers), self._transmission(sizes[0])
        connected = self._connected(users, inputs)
        inputs = self._ready_for_the_air(users, sent, connected)
        there = self._one_way(users, sizes[0], "0", inputs)
        if not task.is_exchange or self.answers_apart(task):
            return there
        if sent.host_ms:  # otherwise both directions wait for the same event
            inputs = self._ready_for_the_air(users[::-1], self._transmission(sizes[1]), connected)
        back = self._one_way(users[::-1], sizes[1], "1", inputs)
        return self._nodes.add(JOINING, (there, back))

    def answers_apart(self, task: Task) -> bool:
        """A step's reply waits for its message to arrive. A schedule's exchange is a swap."""
        return task.is_exchange and bool(self._scenario.steps)

    def answer(self, task: Task, arrival: int) -> int:
        """Add the nodes of the reply to a message that ends with this node, and return the last."""
        users, size = (task.peer, task.user), self._payloads_of(task).sizes[1]
        inputs = self._ready_for_the_air(users, self._transmission(size), (arrival,))
        return self._one_way(users, size, "1", inputs)

    def _transmission(self, size: int) -> Transmission:
        if size not in self._transmissions:
            self._transmissions[size] = self._link.transmit(size)
        return self._transmissions[size]

    def _connected(self, users: Users, inputs: Inputs) -> Inputs:
        """Add the wait for these users' connection, if the link needs one."""
        if self._connecting is None:
            return inputs
        if (key := ("connection", users)) not in self._works:
            name = f"{self.stream}: connection of {sorted(users)}"
            work = self._work("waiting", "connecting", users, Leg.of(self._connecting, name))
            self._works[key] = work._replace(rule=Connection(), memory=name)
        return (self._nodes.add_drawn_once(self._works[key], inputs),)

    def _ready_for_the_air(self, users: Users, sent: Transmission, inputs: Inputs) -> Inputs:
        """Add the host's writes and the wait for a connection event, where the link has them."""
        if sent.host_ms:
            work = self._work("waiting", "the host's writes", users, Leg(sent.host_ms))
            work = work._replace(resources=(f"host of {users[0]}",))
            inputs = (self._nodes.add(self._works.setdefault(("host", work), work), inputs),)
        if self._events is None:
            return inputs
        if (key := ("events", users)) not in self._works:
            name, interval_ms = f"{self.stream}: events of {sorted(users)}", self._events.interval_ms
            work = self._waiting_for_events(users, Leg.of(Uniform(interval_ms), name))
            self._works[key] = work._replace(rule=Clock(interval_ms), memory=name)
        return (self._nodes.add_drawn_once(self._works[key], inputs),)

    def _waiting_for_events(self, users: Users, leg: Leg) -> Work:
        return self._work("waiting", "waiting for connection events", users, leg)

    def _one_way(self, users: Users, size: int, part: str, inputs: Inputs) -> int:
        sent = self._transmission(size)
        count = sum(run.number for run in sent.frames)
        self.frames += count
        if not self._is_by_frame:
            if (key := ("message", users, size, part)) not in self._works:
                self._works[key] = self._message(users, size, part)
            return self._nodes.add(self._works[key], inputs)

        self._nodes.check_room(count * (2 if self._events else 1), "send less")
        previous: Inputs = () if self._events else inputs
        airs_ms = (run.air_ms for run in sent.frames for _ in range(run.number))
        for number, air_ms in enumerate(airs_ms):
            if self._events:
                previous = (self._nodes.add(self._place(users), inputs), *previous)
            travel = self._travel(sent, part) if number == count - 1 else None
            if (frame := ("frame", users, air_ms, part, number, travel)) not in self._works:
                self._works[frame] = self._frame(users, air_ms, part, number, travel)
            previous = (self._nodes.add(self._works[frame], previous),)
        return previous[0]

    def _message(self, users: Users, size: int, part: str) -> Work:
        """All of a message's frames as one node, which holds the medium from the first to the last."""
        sent = self._transmission(size)
        travel = self._travel(sent, part)
        work = self._sending(users, users[:1], self._air(sent, part, travel, leads=True), *travel)
        if sent.rest_ms:
            return work._replace(rule=Rest(sent.rest_ms), memory=f"{self.stream}: duty cycle of {users[0]}")
        if rule := self._message_rule:
            luck = tuple(Leg.of(each, self.stream, f"{part}.luck") for each in rule.luck(size))
            return work._replace(rule=rule, memory=f"{self.stream}: from {users}", size=size, luck=luck)
        return work

    def _frame(
        self, users: Users, air_ms: float, part: str, number: int, travel: tuple[Leg, ...] | None
    ) -> Work:
        """One frame of a message that leaves the medium free between its frames. Only the last travels."""
        air = self._air(
            Transmission((Frames(1, air_ms),)), f"{part}.{number}", travel or (), leads=not number
        )
        work = self._sending(users, users[:1], air, *travel or ())
        if self._frame_rule is None:
            return work
        rule, allowance = self._frame_rule
        # Lost attempts hold no medium here, or one that waits for credit could hold it for an hour.
        silent_ms = rule.least_rest_ms(air_ms)
        losses = tuple(loss._replace(frame_ms=air_ms + silent_ms, rests=True) for loss in air.losses)
        return work._replace(
            legs=(air._replace(losses=()), *work.legs[1:]),
            rule=rule,
            memory=f"{allowance} of {users[0]}",
            size=air_ms,
            luck=(Leg(losses=losses, stream=air.stream, part=air.part),) if losses else (),
            opens_message=not number,
            closes_message=travel is not None,
        )

    def _place(self, users: Users) -> Work:
        """A frame takes one of an event's places, which is free again an event later."""
        assert self._events and self._events.frames_each_way
        if (key := ("place", users)) not in self._works:
            rule = Places(self._events.interval_ms, self._events.frames_each_way)
            work = self._waiting_for_events(users, Leg())
            self._works[key] = work._replace(rule=rule, memory=f"{self.stream}: places of {users}")
        return self._works[key]

    def _air(self, sent: Transmission, part: str, travel: tuple[Leg, ...], leads: bool) -> Leg:
        """The time for which frames hold the medium. Only those that lead a message take the latency."""
        latency, leg = self._link.latency, Leg(stream=self.stream, part=part)
        if latency and leads:
            note_shape(self._notes, latency, f"Latencies of {self._channel.name}")
            leg = Leg.of(latency.duration, self.stream, part)
        attempt_ms = leg.mean_ms + max(run.air_ms for run in sent.frames if run.number)
        attempt_ms += sum(each.mean_ms for each in travel)
        return leg._replace(
            fixed_ms=leg.fixed_ms + sent.air_ms + sent.silent_ms,
            losses=self._losses(sent.frames, attempt_ms),
            frames=_with_silences(sent),
        )

    def _travel(self, sent: Transmission, part: str) -> tuple[Leg, ...]:
        legs = [Leg.of(sent.travel, self.stream, f"{part}.travel")] if sent.travel else []
        if self._link.delay:
            note_shape(self._notes, self._link.delay, f"Delays of {self._channel.name}")
            legs.append(Leg.of(self._link.delay.duration, self.stream, f"{part}.delay"))
        return tuple(legs)


def _with_silences(sent: Transmission) -> tuple[Frames, ...]:
    """The frames, each with the silence that follows it; none if the transmission has no silence."""
    if not sent.silent_ms:
        return ()
    *earlier, last = sent.frames
    earlier.append(last._replace(number=last.number - 1))
    pause_ms = sent.pause_ms / sum(run.number for run in earlier)
    paused = [run._replace(rest_ms=run.rest_ms + pause_ms) for run in earlier if run.number]
    return (*paused, Frames(1, last.air_ms))
