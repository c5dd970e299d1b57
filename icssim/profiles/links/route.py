"""The way between two hosts of an IP network, and how long bytes take on it."""

from dataclasses import dataclass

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

    @property
    def half_trip(self) -> Duration:
        """A packet's travel one way."""
        return Constant(self.rtt.mean / 2) if isinstance(self.rtt, Constant) else _Halved(self.rtt)


@dataclass(frozen=True)
class _Halved(Tabulated):
    whole: Duration

    def slice_means(self) -> Floats:
        return quantile_table(self.whole) / 2
