"""What TCP remembers from one message to the next: each direction's window, and what is still on its way."""

from dataclasses import dataclass
from functools import lru_cache

from icssim.profiles.durations import Duration, shifted
from icssim.profiles.links.model import Message
from icssim.profiles.links.route import Route, segments
from icssim.profiles.links.tcp_loss import TIMER_MARGIN_MS, LossyTravel


@dataclass
class _Burst:
    """Messages in one direction that follow each other so closely that slow start takes them as one."""

    start_ms: float
    window: int
    size: int = 0
    arrival_ms: float = 0.0
    """Of the newest message, on mean times."""
    is_stalled: bool = False
    """Whether the newest message had to wait for the window."""

    @property
    def grown_window(self) -> int:
        """Each acknowledged segment adds one, but a window that is not used does not grow."""
        if not self.size:
            return self.window
        sent = segments(self.size)
        return max(self.window, min(self.window + sent, 2 * sent))


class Connections:
    """The TCP connections of one medium, which are shown their messages in planned order."""

    def __init__(self, route: Route, initial_window: int, loss: float) -> None:
        self._route, self._initial_window, self._loss = route, initial_window, loss
        self._bursts: dict[tuple[int, tuple[int, ...]], _Burst] = {}

    def travel(self, message: Message) -> Duration:
        """The time from the end of the message's wire time to its arrival."""
        route, burst = self._route, self._burst_of(message)
        window = burst.grown_window
        burst.size += message.size

        sent_ms = message.start_ms + route.wire_ms(message.size)
        own_stall_ms = route.stall_ms(message.size, window)
        stall_ms = own_stall_ms
        if burst.size > message.size:
            stall_ms = max(stall_ms, self._stall_in_burst(burst, sent_ms))
        alone = _travel(route, message.size, window, self._loss)
        travel = shifted(alone, stall_ms - own_stall_ms)

        burst.arrival_ms = sent_ms + travel.mean
        burst.is_stalled = stall_ms > 0
        return travel

    def _stall_in_burst(self, burst: _Burst, sent_ms: float) -> float:
        """How long after `sent_ms` the window lets the burst's last byte leave."""
        stall_ms = self._route.stall_ms(burst.size, burst.window)
        if not stall_ms:
            return 0.0
        return burst.start_ms + self._route.wire_ms(burst.size) + stall_ms - sent_ms

    def _burst_of(self, message: Message) -> _Burst:
        """The burst that the message continues, or a new one with the window that the last one left."""
        direction = message.sender, message.receivers
        rtt_ms, last = self._route.rtt.mean, self._bursts.get(direction)
        if last is None or message.start_ms - last.arrival_ms > rtt_ms + TIMER_MARGIN_MS:
            burst = _Burst(message.start_ms, self._initial_window)
        elif self._continues(last, message.start_ms):
            burst = last
        else:
            burst = _Burst(message.start_ms, last.grown_window)
        self._bursts[direction] = burst
        return burst

    def _continues(self, burst: _Burst, start_ms: float) -> bool:
        rtt_ms = self._route.rtt.mean
        last_byte_left_ms = burst.arrival_ms - rtt_ms / 2
        if start_ms >= last_byte_left_ms + rtt_ms:
            return False
        # A trickle that never waits for its window must not save up turns for a later, large message.
        return burst.is_stalled or start_ms < burst.start_ms + rtt_ms


def _travel(route: Route, size: int, window: int, loss: float) -> Duration:
    """The travel of a message with nothing before it on the way."""
    if not loss:
        return route.travel(size, window)
    # Windows far beyond the message behave alike, and so share a table.
    return _lossy_travel(route, size, min(window, 2 * segments(size)), loss)


_lossy_travel = lru_cache(maxsize=4096)(LossyTravel)  # one object keeps its mean
