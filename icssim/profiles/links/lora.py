"""LoRa, and the two ways of keeping its duty cycle."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from icssim.base.arrays import NANOSECOND_MS, Numbers, anywhere, floor, maximum, where
from icssim.base.documents import AnyCase, BadKeyError, Hertz, Milliseconds, Share
from icssim.base.notes import Note, Weight
from icssim.base.units import MS_PER_HOUR, format_ms
from icssim.profiles.links.model import FrameRule, Frames, LinkModel, Losing, Transmission, fragments
from icssim.profiles.links.rules import LONG_AGO_MS, Draws, Rule, State

_SAVED_NAME = BeforeValidator(lambda rule: "window" if rule == "hourly" else rule)  # in files of release 1.1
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
    duty_rule: Annotated[Literal["window", "rest"], _SAVED_NAME, AnyCase] = Field(
        default="window",
        description="`window` grants a credit for each hour; `rest` pauses for t / duty_cycle - t after a "
        "frame of length t.",
    )
    pause: Milliseconds | None = Field(
        default=None,
        description="The least time from the end of a sender's frame to her next: 2 s for LoRaWAN's receive "
        "windows.",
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
        least = self.frame_ms(self.payload_bytes + self.header_bytes) / MS_PER_HOUR
        if self._credit_ms <= least * MS_PER_HOUR:
            raise BadKeyError(
                "duty_cycle",
                f"an hour's credit is less than one frame; give {math.ceil(1e6 * least) / 1e4:g}% to 100%, "
                "or duty_rule: rest",
            )
        return self

    @property
    def _credit_ms(self) -> float:
        return self.duty_cycle * MS_PER_HOUR if self.duty_cycle and self.duty_rule == "window" else math.inf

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
        if self.duty_cycle and self.duty_rule == "rest" and not self.pause:
            return Frames(number, air_ms, air_ms / self.duty_cycle - air_ms)
        return Frames(number, air_ms)

    def transmit(self, payload: int) -> Transmission:
        full, last = fragments(payload, self.payload_bytes)
        return Transmission((self._frames(full, self.payload_bytes), self._frames(1, last)))

    def frame_rule(self, losing: Losing) -> FrameRule | None:
        if math.isinf(self._credit_ms) and not self.pause:
            return None
        rest_factor = 1 / self.duty_cycle - 1 if self.duty_cycle and self.duty_rule == "rest" else 0.0
        rule = _Airtime(
            self._credit_ms, self.pause or 0.0, rest_factor, losing.timeout_ms or 0.0, losing.retries
        )
        return FrameRule(rule, f"LoRa by {self.duty_rule} at {self.duty_cycle}")

    def notes(self, channel: str) -> list[Note]:
        notes = []
        if not (self.latency or self.delay):
            text = "Airtime is a floor: a real stack adds delays, which the link's `delay` can stand for."
            notes.append(Note("airtime-floor", "links", text, Weight.DECISIVE))
        if math.isfinite(self._credit_ms):
            text = (
                f"On {channel}, each sender starts with an hour's credit, {format_ms(self._credit_ms)} "
                "of air, so runs that follow each other are slower."
            )
            notes.append(Note("full-credit", "links", text))
        return notes


@dataclass(frozen=True)
class _Airtime(Rule):
    """A sender's credit, as in LoRaMac-node since 4.7.0, and her silence after each frame."""

    credit_ms: float
    pause_ms: float
    rest_factor: float
    timeout_ms: float
    retries: int | None

    takes_turns = True

    @property
    def initial(self) -> State:
        """When her window opened, the credit that is left in it, and when her silence ends."""
        return LONG_AGO_MS, self.credit_ms, 0.0

    def least_rest_ms(self, size: Numbers) -> Numbers:
        return maximum(self.pause_ms, self.rest_factor * size)

    def wait(self, state: State, now_ms: Numbers, draws: Draws) -> tuple[Numbers, State]:
        """Make the attempts that are lost, and give the start of the one that gets through."""
        if not draws.luck:
            return self._earliest_ms(state, now_ms, draws.size), state
        lost_ms = maximum(self.timeout_ms, draws.size + self.least_rest_ms(draws.size))
        fails = draws.luck[0] == math.inf
        lost = where(fails, (self.retries or 0) + 1.0, draws.luck[0] / lost_ms)
        attempts = floor(lost + 1e-9)
        now_ms = now_ms + (lost - attempts) * lost_ms * (
            lost > attempts + 1e-9
        )  # on mean times, a part of one
        while anywhere(is_lost := attempts > 0):
            start_ms = self._earliest_ms(state, now_ms, draws.size)
            spent = self._spent(state, start_ms, start_ms + draws.size, draws.size)
            state = [where(is_lost, new, old) for new, old in zip(spent, state, strict=True)]
            now_ms = where(is_lost, start_ms + lost_ms, now_ms)
            attempts = attempts - 1
        return where(fails, now_ms, self._earliest_ms(state, now_ms, draws.size)), state

    def length(self, state: State, start_ms: Numbers, draws: Draws) -> tuple[Numbers, Numbers, State]:
        held_ms, end_ms = draws.ends(start_ms)
        spent = self._spent(state, start_ms, held_ms, draws.size)
        if draws.luck and anywhere(fails := draws.luck[0] == math.inf):
            spent = [where(fails, old, new) for new, old in zip(spent, state, strict=True)]
        return held_ms, end_ms, spent

    def _earliest_ms(self, state: State, now_ms: Numbers, air_ms: Numbers) -> Numbers:
        opened_ms, credit_ms, silent_until_ms = state
        now_ms = maximum(now_ms, silent_until_ms)
        return where(credit_ms > air_ms + NANOSECOND_MS, now_ms, maximum(now_ms, opened_ms + MS_PER_HOUR))

    def _spent(self, state: State, start_ms: Numbers, end_ms: Numbers, air_ms: Numbers) -> State:
        opened_ms, credit_ms, _ = state
        opens = start_ms > opened_ms + MS_PER_HOUR - NANOSECOND_MS
        credit_ms = where(opens, self.credit_ms, credit_ms) - air_ms
        return where(opens, start_ms, opened_ms), credit_ms, end_ms + self.least_rest_ms(air_ms)
