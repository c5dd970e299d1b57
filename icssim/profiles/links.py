"""Link models: how a payload becomes frames, and how long those are on the air.

Airtime is a floor. A real stack adds delays of its own, which `latency` can stand for.
"""

import math
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from icssim.base.documents import BadKeyError, Hertz, Milliseconds, Model, Share, key_of
from icssim.base.errors import InputError, suggest
from icssim.profiles.timing import Timing


class Frames(NamedTuple):
    """A run of equal frames. After each, the sender may have to rest for its duty cycle."""

    number: int
    air_ms: float
    rest_ms: float = 0.0


class Transmission(NamedTuple):
    """A payload on its way in one direction."""

    frames: tuple[Frames, ...]
    pause_ms: float = 0.0
    """Silence between frames that the link's own rhythm forces."""

    @property
    def air_ms(self) -> float:
        return sum(run.number * run.air_ms for run in self.frames)

    @property
    def rest_ms(self) -> float:
        """The rest after the last frame, which delays only this sender's next transmission."""
        return self.frames[-1].rest_ms

    @property
    def silent_ms(self) -> float:
        """The time for which the transmission holds the channel with the radios off."""
        return self.pause_ms + sum(run.number * run.rest_ms for run in self.frames) - self.rest_ms


def _fragments(payload: int, capacity: int) -> tuple[int, int]:
    """The number of full frames before the last one, and the bytes in the last."""
    full = max(payload - 1, 0) // capacity
    return full, payload - full * capacity


def _one_of(*choices: int) -> BeforeValidator:
    def check(value: Any) -> int:
        if str(value) not in map(str, choices):
            raise InputError(f"no such setting; choose from: {', '.join(map(str, choices))}")
        return int(value)

    return BeforeValidator(check)


class _Link(Model):
    latency: Timing | None = None
    """Added to each transmission."""


class Linear(_Link):
    """One transmission takes latency + bytes * per_byte."""

    type: Literal["linear"]
    latency: Timing
    per_byte: Milliseconds

    def transmit(self, payload: int) -> Transmission:
        return Transmission((Frames(1, payload * self.per_byte),))


class Ble(_Link):
    """Bluetooth Low Energy. A transmission starts with a connection event, without waiting for one."""

    type: Literal["ble"]
    phy: Annotated[int, _one_of(1, 2)]
    """1 or 2 Mbit/s."""
    packet_bytes: Annotated[int, Field(ge=27, le=251)]
    """The link layer's payload, of which L2CAP and ATT take 7 bytes."""
    interval: Milliseconds
    packets_per_interval: Annotated[int, Field(ge=1)] | None = None
    """The stack's cap. Without one, an interval holds as many packets as fit."""
    encrypted: bool = False

    @model_validator(mode="after")
    def _interval_exists(self) -> Self:
        if not 7.5 <= self.interval <= 4000 or not math.isclose(self.interval % 1.25, 0, abs_tol=1e-9):
            raise BadKeyError("interval", "BLE allows multiples of 1.25 ms from 7.5 ms to 4 s; choose one")
        return self

    def packet_ms(self, length: int) -> float:
        integrity_check = 4 if self.encrypted and length else 0
        return 8 * (self.phy + 9 + length + integrity_check) / self.phy / 1000

    def _acknowledged_ms(self, length: int) -> float:
        return self.packet_ms(length) + self.packet_ms(0) + 2 * 0.150

    def transmit(self, payload: int) -> Transmission:
        full, last = _fragments(payload, self.packet_bytes - 7)
        slot = self._acknowledged_ms(self.packet_bytes)
        fitting = int(self.interval / slot)
        per_interval = min(fitting, self.packets_per_interval or fitting)
        pause = full // per_interval * (self.interval - per_interval * slot)
        return Transmission((Frames(full, slot), Frames(1, self._acknowledged_ms(last + 7))), pause)


class Nfc(_Link):
    """NFC-A. Each chained frame gets a 3-byte reply, and a gap follows every frame."""

    type: Literal["nfc"]
    kbit_per_s: Annotated[int, _one_of(106, 212, 424, 848)]
    frame_bytes: Annotated[int, Field(ge=16, le=256)] = 256
    """The longest frame, of which 3 bytes are overhead."""

    def frame_ms(self, length: int) -> float:
        return (9 * length + 2) * 128 / (13.56 * (self.kbit_per_s // 106)) / 1000

    def transmit(self, payload: int) -> Transmission:
        gap = 0.0864
        full, last = _fragments(payload, self.frame_bytes - 3)
        chained = self.frame_ms(self.frame_bytes) + self.frame_ms(3) + 2 * gap
        return Transmission((Frames(full, chained), Frames(1, self.frame_ms(last + 3) + gap)))


class Lora(_Link):
    """LoRa with CRC, an explicit header and 8 preamble symbols."""

    type: Literal["lora"]
    spreading_factor: Annotated[int, Field(ge=7, le=12)]
    bandwidth: Hertz
    coding_rate: Literal["4/5", "4/6", "4/7", "4/8"]
    payload_bytes: Annotated[int, Field(ge=1, le=255)]
    """The most payload in one frame."""
    header_bytes: Annotated[int, Field(ge=0, le=254)] = 13
    """Added to each frame: 13 for LoRaWAN."""
    duty_cycle: Share | None = None
    """After a frame of length t, its sender rests for t / duty_cycle - t."""

    @model_validator(mode="after")
    def _settings_exist(self) -> Self:
        if not 7_800 <= self.bandwidth <= 500_000:
            raise BadKeyError("bandwidth", "LoRa has 7.8 kHz to 500 kHz; 125 kHz is usual")
        if self.payload_bytes + self.header_bytes > 255:
            most = 255 - self.header_bytes
            raise BadKeyError(
                "payload_bytes", f"a frame holds 255 bytes with its header; give at most {most}"
            )
        if self.duty_cycle is not None and self.duty_cycle < 1e-6:
            raise BadKeyError("duty_cycle", "nothing could ever be sent; leave the key out for no limit")
        return self

    def frame_ms(self, length: int) -> float:
        symbol = 2.0**self.spreading_factor / self.bandwidth * 1000
        low_rate = symbol > 16  # SF11 and SF12 at 125 kHz
        bits = 8 * length - 4 * self.spreading_factor + 44
        blocks = max(math.ceil(bits / (4 * (self.spreading_factor - 2 * low_rate))), 0)
        return symbol * (20.25 + blocks * int(self.coding_rate[-1]))

    def _frames(self, number: int, payload: int) -> Frames:
        air = self.frame_ms(payload + self.header_bytes)
        return Frames(number, air, air / self.duty_cycle - air if self.duty_cycle else 0.0)

    def transmit(self, payload: int) -> Transmission:
        full, last = _fragments(payload, self.payload_bytes)
        return Transmission((self._frames(full, self.payload_bytes), self._frames(1, last)))


class Sms(_Link):
    """One part up to 140 bytes, else parts of 134 bytes, sent one after another."""

    type: Literal["sms"]
    per_part: Milliseconds

    def transmit(self, payload: int) -> Transmission:
        return Transmission((Frames(1 if payload <= 140 else math.ceil(payload / 134), self.per_part),))


_TYPES = ("linear", "ble", "nfc", "lora", "sms")


def _with_plain_type(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    written = next((key for key in data if key_of(key) == "type"), "type")
    kind = key_of(data.get(written, ""))
    if kind not in _TYPES:
        raise BadKeyError(written, f"a link needs a known type; {suggest(kind, _TYPES)}")
    return {key: value for key, value in data.items() if key != written} | {"type": kind}


Link = Annotated[
    Linear | Ble | Nfc | Lora | Sms, Field(discriminator="type"), BeforeValidator(_with_plain_type)
]
