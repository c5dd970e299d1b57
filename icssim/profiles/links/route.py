"""The way between two hosts of an IP network, and how long bytes take on it when none is lost."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from icssim.base.arrays import Floats
from icssim.profiles.durations import Constant, Duration, Tabulated, quantile_table
from icssim.profiles.links.model import fragments

PACKET_BYTES = 1500
TCP_HEADER_BYTES = 52  # IPv4 and TCP with timestamps; also the size of an acknowledgement
SEGMENT_BYTES = PACKET_BYTES - TCP_HEADER_BYTES


def segments(size: int) -> int:
    """The TCP segments of a message. An empty message takes one."""
    return fragments(size, SEGMENT_BYTES)[0] + 1


@dataclass(frozen=True)
class Route:
    """A rate in bit/s, which counts IP packets with their headers, and a round trip."""

    rate: float
    rtt: Duration

    def sending_ms(self, packet_bytes: float) -> float:
        """How long this many bytes, headers included, hold the uplink."""
        return 8000 * packet_bytes / self.rate

    def wire_ms(self, size: int) -> float:
        """How long a TCP message holds the uplink."""
        return self.sending_ms(size + TCP_HEADER_BYTES * segments(size))

    @property
    def turn_sending_ms(self) -> float:
        """What a segment and its acknowledgement add to a round trip, before the window moves on."""
        return self.sending_ms(PACKET_BYTES + TCP_HEADER_BYTES)

    def travel(self, size: int = 0, window: int = 1) -> Duration:
        """From the end of `wire_ms` to the arrival: half a round trip, and the stalls of slow start."""
        return _simplest(SlowStart.of(self, size, window))

    def stall_ms(self, size: int, window: int) -> float:
        """How long slow start holds a message up, at the mean round trip."""
        return _mean_stall_ms(SlowStart.of(self, size, window))


@dataclass(frozen=True)
class SlowStart(Tabulated):
    """The travel of a message that outlasts `turns` windows, each twice the one before."""

    route: Route
    window: int
    turns: int

    @classmethod
    def of(cls, route: Route, size: int, window: int) -> "SlowStart":
        """All messages that fit their first window get an equal one, and so share a table."""
        turns = ((segments(size) - 1) // window + 1).bit_length() - 1
        return cls(route, window if turns else 1, turns)

    def given(self, rtt_ms: Floats) -> Floats:
        """The travel at each of these round trips."""
        stall_ms = np.zeros_like(rtt_ms)
        for turn in range(1, self.turns + 1):
            waited_ms = turn * (rtt_ms + self.route.turn_sending_ms)
            sent_meanwhile = self.window * (2**turn - 1)
            stall_ms = np.maximum(stall_ms, waited_ms - self.route.sending_ms(sent_meanwhile * PACKET_BYTES))
        return rtt_ms / 2 + stall_ms

    def slice_means(self) -> Floats:
        return self.given(quantile_table(self.route.rtt))


@lru_cache(maxsize=4096)
def _mean_stall_ms(travel: SlowStart) -> float:
    rtt_ms = travel.route.rtt.mean
    return float(travel.given(np.array(rtt_ms))) - rtt_ms / 2


@lru_cache(maxsize=4096)  # one object for equal messages, so that its mean is worked out once
def _simplest(travel: SlowStart) -> Duration:
    if isinstance(travel.route.rtt, Constant):
        return Constant(travel.route.rtt.mean / 2 + _mean_stall_ms(travel))
    return travel
