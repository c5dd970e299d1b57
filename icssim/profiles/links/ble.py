"""Bluetooth Low Energy."""

from itertools import groupby
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from icssim.base.documents import BadKeyError, Milliseconds
from icssim.profiles.links.model import Events, Frames, LinkModel, Transmission, fragments, one_of
from icssim.profiles.quantities import StepsOf
from icssim.profiles.uncertainty import Uncertain

_ATT_BYTES, _L2CAP_BYTES = 3, 4
_HEADER_BYTES = _ATT_BYTES + _L2CAP_BYTES
_GAP_MS = 0.150
_INTERVAL_STEP_MS = 1.25
_STACKS = "host stacks in the measurements that `icssim validate --links` lists"


class Ble(LinkModel):
    """Bluetooth Low Energy. A message waits for its pair's next connection event."""

    type: Literal["ble"]
    phy: Annotated[int, one_of(1, 2)] = Field(description="1 or 2 Mbit/s.")
    packet_bytes: Annotated[int, Field(ge=27, le=251)] = Field(
        description="The link layer's payload, of which L2CAP and ATT take 7 bytes."
    )
    interval: Annotated[Milliseconds, StepsOf(_INTERVAL_STEP_MS)] = Field(
        description="The time from one connection event to the next."
    )
    packets_per_interval: Annotated[int, Field(ge=1)] | None = Field(
        default=None,
        description="The stack's cap for each direction. Without one, an interval holds as many packets as "
        "fit.",
    )
    encrypted: bool = False
    mtu: int | None = Field(
        default=None,
        description="The ATT MTU, with which one header covers several packets. Without it, each packet has "
        "its own.",
    )
    per_frame: Milliseconds | None = Field(
        default=None,
        description="The host's time for each write of `mtu - 3` bytes, or of one packet without an `mtu`.",
    )

    usual_ranges: ClassVar[dict[str, Uncertain]] = {
        "delay": Uncertain(range="0..15 ms", source=_STACKS),
        "per_frame": Uncertain(range="0..10 ms", source=_STACKS),
    }

    @model_validator(mode="after")
    def _settings_exist(self) -> Self:
        steps = round(self.interval / _INTERVAL_STEP_MS, 9)
        if not (steps.is_integer() and 7.5 <= steps * _INTERVAL_STEP_MS <= 4000):
            raise BadKeyError("interval", "BLE allows multiples of 1.25 ms from 7.5 ms to 4 s; choose one")
        if self.mtu is not None and not 23 <= self.mtu <= 517:
            raise BadKeyError("mtu", "BLE allows an MTU from 23 to 517; 247 fills one long packet")
        return self

    def packet_ms(self, length: int) -> float:
        """The airtime of a packet with this many bytes of link-layer payload."""
        integrity_check = 4 if self.encrypted and length else 0
        return 8 * (self.phy + 9 + length + integrity_check) / self.phy / 1000

    def _acknowledged_ms(self, length: int) -> float:
        return self.packet_ms(length) + self.packet_ms(0) + 2 * _GAP_MS

    @property
    def events(self) -> Events:
        return Events(self.interval, self.packets_per_interval)

    def transmit(self, payload: int) -> Transmission:
        *earlier, last = [self._acknowledged_ms(length) for length in self._packet_lengths(payload)]
        runs = [Frames(len(list(equal)), air_ms) for air_ms, equal in groupby(earlier)]
        frames = (*(runs or [Frames(0, last)]), Frames(1, last))
        writes = fragments(payload, self._write_bytes)[0] + 1
        return Transmission(frames, self._pause_ms(earlier), host_ms=writes * (self.per_frame or 0.0))

    @property
    def _write_bytes(self) -> int:
        """The payload that one header covers."""
        return self.mtu - _ATT_BYTES if self.mtu else self.packet_bytes - _HEADER_BYTES

    def _packet_lengths(self, payload: int) -> list[int]:
        full, last = fragments(payload, self._write_bytes)
        return self._split(self._write_bytes) * full + self._split(last)

    def _split(self, payload: int) -> list[int]:
        """The packets that carry one header with its payload."""
        full, last = fragments(payload + _HEADER_BYTES, self.packet_bytes)
        return [self.packet_bytes] * full + [last]

    def _pause_ms(self, packets_ms: list[float]) -> float:
        """The ends of intervals that these packets leave unused, with another packet still to follow."""
        longest_ms = self._acknowledged_ms(self.packet_bytes)
        pause_ms, used_ms, count = 0.0, 0.0, 0
        for packet_ms in packets_ms:
            used_ms, count = used_ms + packet_ms, count + 1
            if count == self.packets_per_interval or used_ms + longest_ms > self.interval + 1e-9:
                pause_ms += self.interval - used_ms
                used_ms, count = 0.0, 0
        return pause_ms
