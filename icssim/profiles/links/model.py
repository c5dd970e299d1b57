"""What every link model is asked, and the words in which it answers."""

from typing import Any, ClassVar, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from icssim.base.documents import Model
from icssim.base.notes import Note
from icssim.profiles.durations import Duration
from icssim.profiles.links.rules import Rule
from icssim.profiles.quantities import OneOf
from icssim.profiles.timing import Timing
from icssim.profiles.uncertainty import Uncertain

Sharing = bool | Literal["per-sender"]
"""What a transmission holds: the whole medium, nothing, or its sender's uplink."""


class Frames(NamedTuple):
    """A run of equal frames. After each, the sender may have to rest for its duty cycle."""

    number: int
    air_ms: float
    rest_ms: float = 0.0


class Transmission(NamedTuple):
    """A payload on its way in one direction: it waits, its frames hold the medium, and then it travels."""

    frames: tuple[Frames, ...]
    pause_ms: float = 0.0
    """Silence between frames that the link's own rhythm forces."""
    host_ms: float = 0.0
    """For how long the sender's host works on it first, which holds no medium."""
    travel: Duration | None = None
    """From the end of the last frame to the arrival, besides the link's `delay`. It holds nothing."""

    @property
    def air_ms(self) -> float:
        """The time for which its frames are on the air."""
        return sum(run.number * run.air_ms for run in self.frames)

    @property
    def rest_ms(self) -> float:
        """The rest after the last frame, which delays only this sender's next transmission."""
        return self.frames[-1].rest_ms

    @property
    def silent_ms(self) -> float:
        """The time for which the transmission holds the medium with the radios off."""
        return self.pause_ms + sum(run.number * run.rest_ms for run in self.frames) - self.rest_ms


class Losing(NamedTuple):
    """How a channel loses frames, and how they are repeated."""

    chance: float
    timeout_ms: float | None
    retries: int | None


class FrameRule(NamedTuple):
    """A rule for each frame by itself, whose `Draws.size` is the frame's airtime."""

    rule: Rule
    allowance: str
    """A sender has one memory over all her links that name the same."""


class Events(NamedTuple):
    """A pair can start to talk only once an interval, at a phase that is drawn for each pair and run."""

    interval_ms: float
    frames_each_way: int | None = None
    """The most frames that one event carries in a direction, across messages."""


class LinkModel(Model):
    """A link model needs a `type` and `transmit`. Everything else is for links that do more."""

    type: Any
    latency: Timing | None = Field(
        default=None, description="Added to each transmission, during which it holds the medium."
    )
    delay: Timing | None = Field(default=None, description="Travel time one way, which holds nothing.")

    usual_sharing: ClassVar[Sharing] = True
    """Applies where the channel does not give `shared`."""
    usual_ranges: ClassVar[dict[str, Uncertain]] = {}
    """What real stacks were seen to add, by key. It applies where a link does not give that key."""

    def transmit(self, payload: int) -> Transmission:
        """How a payload of this many bytes is sent."""
        raise NotImplementedError

    def message_rule(self, losing: Losing) -> Rule | None:
        """What each direction remembers from one message to the next. Its `Draws.size` is the bytes."""
        return None

    def frame_rule(self, losing: Losing) -> FrameRule | None:
        """What a sender remembers from one frame to the next. Its luck is the time of the lost attempts."""
        return None

    def connecting(self, loss: float) -> Duration | None:
        """What a pair's first message waits for."""
        return None

    @property
    def events(self) -> Events | None:
        """The clock that messages wait for."""
        return None

    @property
    def is_reliable(self) -> bool:
        """Whether it delivers in order and repairs loss itself, in the time of its travel."""
        return False

    def notes(self, channel: str) -> list[Note]:
        """What the model leaves out, for every result that uses it."""
        return []


def fragments(payload: int, capacity: int) -> tuple[int, int]:
    """The number of full frames before the last one, and the bytes in the last."""
    full = max(payload - 1, 0) // capacity
    return full, payload - full * capacity


def one_of(*choices: int) -> BeforeValidator:
    """Accepts only these numbers."""
    return BeforeValidator(OneOf(choices))
