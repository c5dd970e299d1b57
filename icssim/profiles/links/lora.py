"""LoRa, and the two ways of keeping its duty cycle."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from icssim.base.documents import AnyCase, BadKeyError, Hertz, Share
from icssim.base.notes import Note
from icssim.base.units import MS_PER_HOUR, format_ms
from icssim.profiles.links.model import Frames, LinkModel, Message, Transmission, Transmitter, fragments

_LOW_RATE_SYMBOL_MS = 16  # SF11 and SF12 at 125 kHz are slower than this


class Lora(LinkModel):
    """LoRa with CRC, an explicit header and 8 preamble symbols."""

    type: Literal["lora"]
    spreading_factor: Annotated[int, Field(ge=7, le=12)]
    bandwidth: Hertz
    coding_rate: Literal["4/5", "4/6", "4/7", "4/8"]
    payload_bytes: Annotated[int, Field(ge=1, le=255)] = Field(description="The most payload in one frame.")
    header_bytes: Annotated[int, Field(ge=0, le=254)] = Field(
        default=13, description="Added to each frame: 13 for LoRaWAN."
    )
    duty_cycle: Share | None = Field(
        default=None, description="The share of the time for which a sender may be on the air."
    )
    duty_rule: Annotated[Literal["rest", "hourly"], AnyCase] = Field(
        default="rest",
        description="`rest` pauses for t / duty_cycle - t after a frame of length t; `hourly` first spends "
        "a credit.",
    )
    low_data_rate: bool | None = Field(
        default=None,
        description="Low-data-rate optimisation. Without this key, it is on where a symbol takes over 16 ms.",
    )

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
        if self.duty_rule == "hourly":
            self._check_credit()
        return self

    def _check_credit(self) -> None:
        if self.duty_cycle is None:
            raise BadKeyError("duty_rule", "needs a duty cycle beside it; add one, such as duty_cycle: 1%")
        least = self.frame_ms(self.payload_bytes + self.header_bytes) / MS_PER_HOUR
        if self.duty_cycle < least:
            raise BadKeyError(
                "duty_cycle",
                f"an hour's credit is less than one frame; give {math.ceil(1e6 * least) / 1e4:g}% to 100%",
            )

    def frame_ms(self, length: int) -> float:
        """The airtime of a frame of this many bytes."""
        symbol = 2.0**self.spreading_factor / self.bandwidth * 1000
        low_rate = self.low_data_rate
        if low_rate is None:
            low_rate = symbol > _LOW_RATE_SYMBOL_MS
        bits = 8 * length - 4 * self.spreading_factor + 44
        blocks = max(math.ceil(bits / (4 * (self.spreading_factor - 2 * low_rate))), 0)
        return symbol * (20.25 + blocks * int(self.coding_rate[-1]))

    def _frames(self, number: int, payload: int) -> Frames:
        air_ms = self.frame_ms(payload + self.header_bytes)
        if self.duty_cycle and self.duty_rule == "rest":
            return Frames(number, air_ms, air_ms / self.duty_cycle - air_ms)
        return Frames(number, air_ms)

    def transmit(self, payload: int) -> Transmission:
        full, last = fragments(payload, self.payload_bytes)
        return Transmission((self._frames(full, self.payload_bytes), self._frames(1, last)))

    @property
    def rations_airtime(self) -> bool:
        return self.duty_rule == "hourly"

    def transmitter(self, loss: float) -> Transmitter | None:
        if self.duty_cycle and self.duty_rule == "hourly":
            return _Credits(self, self.duty_cycle, loss).transmit
        return None

    def notes(self, channel: str) -> list[Note]:
        notes = self._floor_notes()
        if self.duty_cycle and self.duty_rule == "hourly":
            text = (
                f"On {channel}, each sender starts with an hour's credit, "
                f"{format_ms(self.duty_cycle * MS_PER_HOUR)} of air, so runs that follow each other are "
                "slower."
            )
            notes.append(Note("full-credit", "links", text))
        return notes


class _Credits:
    """Each sender's credit of airtime, as in LoRaMac-node: it starts full, and refills at the duty cycle."""

    def __init__(self, link: Lora, duty_cycle: float, loss: float) -> None:
        self._link, self._duty_cycle = link, duty_cycle
        self._full_ms = duty_cycle * MS_PER_HOUR
        # A lost frame was on the air too. Where all are lost, the run fails whatever the credit.
        self._attempts = 1 / (1 - loss) if loss < 1 else 1.0
        self._balances: dict[int, tuple[float, float]] = {}  # by sender: a time, and the credit then

    def transmit(self, message: Message) -> Transmission:
        """A frame starts once the credit covers it. The message's waits are made one, before its start.

        They count from when it is ready, since real frames would go out between those of other senders.
        """
        sent = self._link.transmit(message.size)
        since_ms, credit_ms = self._balances.get(message.sender, (0.0, self._full_ms))
        asked_ms = message.start_ms - message.queued_ms
        ready_ms = max(asked_ms, since_ms)
        credit_ms = min(credit_ms + self._duty_cycle * (ready_ms - since_ms), self._full_ms)
        waited_ms = aired_ms = 0.0
        for run in sent.frames:
            air_ms = run.air_ms * self._attempts
            for _ in range(run.number):
                lacking_ms = max(air_ms - credit_ms, 0.0)
                waited_ms += lacking_ms / self._duty_cycle
                credit_ms += lacking_ms - air_ms * (1 - self._duty_cycle)
                aired_ms += air_ms
        start_ms = max(ready_ms + waited_ms, message.start_ms)
        earned_in_queue_ms = self._duty_cycle * (start_ms - (ready_ms + waited_ms))
        most_ms = self._full_ms - aired_ms * (1 - self._duty_cycle)  # had she started with a full credit
        credit_ms = max(credit_ms, min(credit_ms + earned_in_queue_ms, most_ms))
        self._balances[message.sender] = start_ms + aired_ms, credit_ms
        if not waited_ms:
            return sent
        return sent._replace(wait_ms=ready_ms + waited_ms - asked_ms)
