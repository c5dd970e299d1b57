"""What a node does: what it holds, for how long, and what the time is spent on."""

from typing import Literal, NamedTuple, Self

from icssim.profiles.durations import Constant, Duration, Shifted
from icssim.profiles.links.model import Frames
from icssim.profiles.links.rules import Rule
from icssim.workload.loss import Loss


class Leg(NamedTuple):
    """An unbroken stretch of a node's time: an operation, a round trip, a message's frames or its travel."""

    fixed_ms: float = 0.0
    varying: Duration | None = None
    """Drawn anew for each occurrence, multiplied by `factor`, and added."""
    losses: tuple[Loss, ...] = ()
    factor: float = 1.0
    stream: str = ""
    part: str = "0"
    """The stream and the part name the leg's random numbers."""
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
            frames=tuple(
                Frames(run.number, run.air_ms * factor, run.rest_ms * factor) for run in self.frames
            ),
        )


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
    """The first holds the resources. Any others are a message's travel, and hold nothing."""
    resources: tuple[str, ...] = ()
    cores: int = 1
    """How many nodes its one resource serves side by side."""
    rule: Rule | None = None
    memory: str = ""
    """Names the rule's state, which all nodes of this name share."""
    size: float = 0.0
    luck: tuple[Leg, ...] = ()
    """Drawn as legs are, for the rule to read with the size."""
    opens_message: bool = True
    closes_message: bool = True
    """Where a message is several nodes, which of them are its first and its last."""
    stopped_by: tuple[int, ...] = ()
    """The users whose abort cancels it."""
    purpose: Purpose = Purpose()

    @property
    def drawn(self) -> tuple[Leg, ...]:
        """All that is drawn for it."""
        return self.legs + self.luck

    @property
    def is_random(self) -> bool:
        """Whether its length differs from one replication to the next."""
        return any(leg.is_random for leg in self.drawn)

    @property
    def may_fail(self) -> bool:
        """Whether a frame can use up its retries, however seldom."""
        return any(leg.may_fail for leg in self.drawn)

    @property
    def draws_once(self) -> bool:
        """Whether all nodes with its memory meet the same draw."""
        return self.rule is not None and self.rule.draws_once

    @property
    def rest_ms(self) -> float:
        """The least silence that its rule keeps after it."""
        return self.rule.least_rest_ms(self.size) if self.rule else 0.0

    @property
    def purpose_of_waiting(self) -> Purpose:
        """Of the time for which its rule keeps it from its queue."""
        label = self.purpose.label.replace("transfers", "waiting for credit or pauses", 1)
        return self.purpose._replace(activity="waiting", label=label)

    def purpose_of(self, leg: int) -> Purpose:
        """What one of its legs is spent on."""
        if not leg:
            return self.purpose
        return self.purpose._replace(
            activity="travelling", label=self.purpose.label.replace("transfers", "travel", 1)
        )


JOINING = Work()
"""For a node that only gathers its inputs."""
