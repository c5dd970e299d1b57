"""What a task costs: the resources it holds, and the legs that it spends on them."""

from typing import NamedTuple

from icssim.profiles.durations import Constant, Duration
from icssim.workload.loss import Loss

CHANNEL = 0
"""As a resource. User u's core is u, and her radio, where it needs to be one, is -u."""


class Leg(NamedTuple):
    """An unbroken stretch of work: an operation, a round trip, or a transmission in one direction."""

    fixed_ms: float
    varying: Duration | None = None
    """Drawn anew for each occurrence, multiplied by `factor`, and added."""
    losses: tuple[Loss, ...] = ()
    sender: int = 0
    rest_ms: float = 0.0
    """The sender's next leg may start only this long after this one ends."""
    silent_ms: float = 0.0
    """The part of `fixed_ms` in which the radios are off."""
    factor: float = 1.0

    @classmethod
    def of(cls, duration: Duration) -> "Leg":
        return cls(duration.mean) if isinstance(duration, Constant) else cls(0.0, duration)

    @property
    def is_random(self) -> bool:
        return self.varying is not None or bool(self.losses)

    @property
    def mean_ms(self) -> float:
        """Given that the leg does not fail."""
        varying = self.factor * self.varying.mean if self.varying else 0.0
        return self.fixed_ms + varying + sum(loss.mean_lost * loss.lost_ms for loss in self.losses)

    def scaled(self, factor: float) -> "Leg":
        """The same work at another speed. A timeout is a setting, and stays."""
        return self._replace(
            fixed_ms=self.fixed_ms * factor,
            losses=tuple(loss._replace(frame_ms=loss.frame_ms * factor) for loss in self.losses),
            rest_ms=self.rest_ms * factor,
            silent_ms=self.silent_ms * factor,
            factor=self.factor * factor,
        )


class Cost(NamedTuple):
    resources: tuple[int, ...] = ()
    legs: tuple[Leg, ...] = ()
    stream: str = ""
    """Names the random numbers, by user and operation."""
    offline: bool = False
    """The legs cost energy, but no time on the clock."""
    power_mw: float | None = None
    payload_bytes: int | None = 0
    frames: int = 0

    @property
    def timed_legs(self) -> tuple[Leg, ...]:
        return () if self.offline else self.legs
