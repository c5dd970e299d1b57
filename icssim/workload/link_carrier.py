"""Compiling transfers on a link model, where a message may wait, then holds the medium, and may travel."""

from collections import deque

from icssim.profiles.durations import Uniform
from icssim.profiles.links.model import Events, Frames, Message, Transmission
from icssim.protocols.graph import Task
from icssim.scenario import Scenario
from icssim.workload.builder import Builder
from icssim.workload.carrier import Carrier, Inputs, Users
from icssim.workload.operations import Notes, note_shape
from icssim.workload.work import JOINING, Leg, Rest, Work


class LinkCarrier(Carrier):
    """Each direction of a transfer goes its own way, through stages that are nodes."""

    def __init__(self, scenario: Scenario, index: int, nodes: Builder, notes: Notes) -> None:
        super().__init__(scenario, index, nodes, notes)
        assert self._channel.link is not None
        self._link = self._channel.link
        self._transmitter = self._link.transmitter(self._channel.loss)
        self._connecting = self._link.connecting(self._channel.loss)
        self._works: dict[tuple[object, ...], Work] = {}
        self._transmissions: dict[int, Transmission] = {}
        self._frames_sent: dict[Users, int] = {}
        self._latest_ready_ms: dict[int, float] = {}  # by sender, on mean times

    def connect(self, users: Users, inputs: Inputs) -> Inputs:
        """Add the wait for these users' connection, if the link needs one."""
        if self._connecting is None:
            return inputs
        name = f"{self.stream}: connection of {sorted(users)}"
        if (name, users) not in self._works:
            work = self._work("waiting", "connecting", users, Leg.of(self._connecting, name))
            self._works[name, users] = work._replace(once=name)
        return (self._nodes.add_drawn_once(self._works[name, users], inputs),)

    def _add_nodes(self, task: Task, sizes: tuple[int, ...], inputs: Inputs) -> int:
        users = (task.user, *task.receivers)
        inputs = self.connect(users, inputs)
        if self._link.events:
            inputs = self._next_event(self._link.events, users, inputs)
        there = self._one_way(users, sizes[0], "0", inputs)
        if not task.is_exchange or self.answers_apart(task):
            return there
        back = self._one_way(users[::-1], sizes[1], "1", inputs)
        return self._nodes.add(JOINING, (there, back))

    def answers_apart(self, task: Task) -> bool:
        """A step's reply waits for its message to arrive. A schedule's exchange is a swap."""
        return task.is_exchange and bool(self._scenario.steps)

    def answer(self, task: Task, arrival: int) -> int:
        """Add the nodes of the reply to a message that ends with this node, and return the last."""
        users = (task.peer, task.user)
        inputs: Inputs = (arrival,)
        if self._link.events:
            inputs = self._next_event(self._link.events, users, inputs)
        return self._one_way(users, self._payloads_of(task).sizes[1], "1", inputs)

    def _next_event(self, events: Events, users: Users, inputs: Inputs) -> Inputs:
        name = f"{self.stream}: events of {sorted(users)}"
        if (name, users) not in self._works:
            clock = Leg.of(Uniform(events.interval_ms), name)._replace(period_ms=events.interval_ms)
            self._works[name, users] = self._work("waiting", "waiting for connection events", users, clock)
        return (self._nodes.add_drawn_once(self._works[name, users], inputs),)

    def _one_way(self, users: Users, size: int, part: str, inputs: Inputs) -> int:
        if self._transmitter:
            start_ms = self._nodes.mean_start_ms(inputs, self._held(users[:1], rests=False))
            ready_ms = self._nodes.mean_start_ms(inputs)
            sent = self._transmitter(Message(users[0], users[1:], size, start_ms, start_ms - ready_ms))
            latest_ms = self._latest_ready_ms[users[0]] = max(
                self._latest_ready_ms.get(users[0], 0), ready_ms
            )
            if sent.wait_ms:
                wait = Leg(sent.wait_ms)
                inputs = (self._nodes.add(self._work("waiting", "waiting for credit", users, wait), inputs),)
                if ready_ms < latest_ms:
                    self._nodes.workload.waits_out_of_turn.update(inputs)
        else:
            sent = self._transmissions.get(size) or self._transmissions.setdefault(
                size, self._link.transmit(size)
            )
        self.frames += sum(run.number for run in sent.frames)
        events = self._link.events
        if events and events.frames_each_way:
            node = self._frame_by_frame(events, users, sent, part, inputs)
        else:
            node = self._nodes.add(self._holding(users, sent._replace(wait_ms=0.0), part), inputs)
        if sent.travel or self._link.delay:
            node = self._nodes.add(self._travelling(users, sent, part), (node,))
        return node

    def _holding(self, users: Users, sent: Transmission, part: str, lead: bool = True) -> Work:
        key = ("holding", users, sent, part)
        if key not in self._works:
            self._works[key] = self._sending(users, users[:1], self._air(sent, users[0], part, lead))
        return self._works[key]

    def _air(self, sent: Transmission, sender: int, part: str, lead: bool) -> Leg:
        """The time for which frames hold the medium. Only those that `lead` a message take the latency."""
        link = self._link
        leg = Leg(stream=self.stream, part=part)
        if link.latency and lead:
            note_shape(self._notes, link.latency, f"Latencies of {self._channel.name}")
            leg = Leg.of(link.latency.duration, self.stream, part)
        travel = (sent.travel, link.delay and link.delay.duration)
        attempt_ms = leg.mean_ms + max(run.air_ms for run in sent.frames if run.number)
        attempt_ms += sum(duration.mean for duration in travel if duration)
        return leg._replace(
            fixed_ms=leg.fixed_ms + sent.air_ms + sent.silent_ms,
            losses=self._losses(sent.frames, attempt_ms),
            rest=Rest(f"{self.stream}: duty cycle of {sender}", sent.rest_ms) if sent.rest_ms else None,
            frames=_with_silences(sent),
        )

    def _travelling(self, users: Users, sent: Transmission, part: str) -> Work:
        key = ("travelling", users, sent.travel, part)
        if key not in self._works:
            legs = [Leg.of(sent.travel, self.stream, f"{part}.travel")] if sent.travel else []
            if self._link.delay:
                note_shape(self._notes, self._link.delay, f"Delays of {self._channel.name}")
                legs.append(Leg.of(self._link.delay.duration, self.stream, f"{part}.delay"))
            lane = f"{self.stream}: arrivals of {users}" if self._link.is_reliable else ""
            self._works[key] = self._work("travelling", "travel", users, *legs)._replace(lane=lane)
        return self._works[key]

    def _frame_by_frame(
        self, events: Events, users: Users, sent: Transmission, part: str, inputs: Inputs
    ) -> int:
        """Frames take an event's places in turn, and a place is free again an event later."""
        assert events.frames_each_way is not None
        frames_ms = [run.air_ms for run in sent.frames for _ in range(run.number)]
        self._nodes.check_room(2 * len(frames_ms), "send less, or leave `packets_per_interval` out")
        previous: Inputs = ()
        places: deque[int] = deque(maxlen=events.frames_each_way)
        for number, air_ms in enumerate(frames_ms):
            count = self._frames_sent[users] = self._frames_sent.get(users, -1) + 1
            # A frame asks for its place only after the one that had it before, which keeps queues short.
            asking = (places[0],) if len(places) == places.maxlen else inputs
            places.append(self._nodes.add(self._place(events, users, count % events.frames_each_way), asking))
            frame = self._holding(
                users, Transmission((Frames(1, air_ms),)), f"{part}.{number}", lead=not number
            )
            previous = (self._nodes.add(frame, (places[-1], *previous)),)
        return previous[0]

    def _place(self, events: Events, users: Users, number: int) -> Work:
        name = f"{self.stream}: place {number} of {users}"
        if (name,) not in self._works:
            taking = Leg(rest=Rest(name, events.interval_ms))
            work = self._work("waiting", "waiting for connection events", users, taking)
            self._works[(name,)] = work._replace(resources=(name,))
        return self._works[(name,)]


def _with_silences(sent: Transmission) -> tuple[Frames, ...]:
    """The frames, each with the silence that follows it; none if the transmission has no silence."""
    if not sent.silent_ms:
        return ()
    *earlier, last = sent.frames
    earlier.append(last._replace(number=last.number - 1))
    pause_ms = sent.pause_ms / sum(run.number for run in earlier)
    paused = [run._replace(rest_ms=run.rest_ms + pause_ms) for run in earlier if run.number]
    return (*paused, Frames(1, last.air_ms))
