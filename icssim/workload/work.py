"""What a node does: what it holds, for how long, and what the time is spent on."""

import math
from typing import Literal, NamedTuple, Self

from icssim.profiles.durations import Constant, Duration, Shifted
from icssim.profiles.links.model import Frames
from icssim.workload.loss import Loss


class Rest(NamedTuple):
    """After a leg, the next leg with a rest of the same name may start only this much later."""

    name: str
    length_ms: float


class Leg(NamedTuple):
    """An unbroken stretch of a node's time: an operation, a round trip, one direction of an exchange."""

    fixed_ms: float = 0.0
    varying: Duration | None = None
    """Drawn anew for each occurrence, multiplied by `factor`, and added."""
    losses: tuple[Loss, ...] = ()
    factor: float = 1.0
    stream: str = ""
    part: str = "0"
    """The stream and the part name the leg's random numbers."""
    period_ms: float = 0.0
    """If set, the leg lasts until a clock of this period next ticks. What is drawn is the first tick."""
    rest: Rest | None = None
    frames: tuple[Frames, ...] = ()
    """Where the radios pause within the leg: its frames, each with the silence that follows it."""

    @classmethod
    def of(cls, duration: Duration, stream: str, part: str = "0") -> Self:
        """A leg that takes this duration."""
        if isinstance(duration, Constant):
            return cls(duration.mean, stream=stream, part=part)
        if isinstance(duration, Shifted):
            return cls(duration.by_ms, duration.duration, stream=stream, part=part)
        return cls(0.0, duration, stream=stream, part=part)

    @property
    def is_random(self) -> bool:
        """Whether it differs from one replication to the next."""
        return self.varying is not None or bool(self.losses)

    @property
    def may_fail(self) -> bool:
        """Whether a frame can use up its retries, however seldom."""
        return any(loss.frame_failure for loss in self.losses)

    @property
    def mean_ms(self) -> float:
        """The mean length, given that the leg does not fail."""
        varying = self.factor * self.varying.mean if self.varying else 0.0
        return self.fixed_ms + varying + sum(loss.mean_lost * loss.lost_ms for loss in self.losses)

    @property
    def silent_ms(self) -> float:
        """The part of the mean length in which the radios are off."""
        between_frames = sum(run.number * run.rest_ms for run in self.frames)
        return between_frames + sum(loss.mean_lost * loss.silent_ms for loss in self.losses)

    def scaled(self, factor: float) -> Self:
        """The same work at another speed. A timeout is a setting, and stays."""
        return self._replace(
            fixed_ms=self.fixed_ms * factor,
            losses=tuple(loss._replace(frame_ms=loss.frame_ms * factor) for loss in self.losses),
            factor=self.factor * factor,
            period_ms=self.period_ms * factor,
            rest=self.rest and Rest(self.rest.name, self.rest.length_ms * factor),
            frames=tuple(
                Frames(run.number, run.air_ms * factor, run.rest_ms * factor) for run in self.frames
            ),
        )


def until_tick(now_ms: float, first_tick_ms: float, period_ms: float) -> float:
    """The wait for a clock's next tick. The batch engine makes the same operations on arrays."""
    return max(math.ceil((now_ms - first_tick_ms) / period_ms) * period_ms + first_tick_ms - now_ms, 0.0)


Activity = Literal["computing", "sending", "travelling", "waiting", "pausing", "joining"]
"""`waiting` is for a link to allow a message, and `pausing` is a protocol's own wait."""


class Purpose(NamedTuple):
    """What a node's time is spent on. It serves the analysis; the engines never read it."""

    activity: Activity = "joining"
    label: str = ""
    """As a bottleneck is named, such as `verify on nokia-e50`."""
    users: tuple[int, ...] = ()
    """Who computes; or the sender, and then the receivers."""
    medium: int | None = None
    """For a message, the index of its medium in the scenario."""
    power_mw: float | None = None
    operation: str = ""
    offline_ms: float = 0.0
    """Computing that is done before the clock starts."""


class Work(NamedTuple):
    """What a node does once its inputs are there. Equal nodes share one."""

    legs: tuple[Leg, ...] = ()
    resources: tuple[str, ...] = ()
    """Held from the start of the first leg to the end of the last. Each serves one node at a time."""
    lane: str = ""
    """Nodes in one lane cannot overtake: each ends no earlier than the one that started before it."""
    once: str = ""
    """Of the nodes with this name only the first does the work, and the others wait for it to end."""
    stopped_by: tuple[int, ...] = ()
    """The users whose abort cancels it."""
    purpose: Purpose = Purpose()

    @property
    def is_random(self) -> bool:
        """Whether its length differs from one replication to the next."""
        return any(leg.is_random for leg in self.legs)


JOINING = Work()
"""For a node that only gathers its inputs."""
