"""What lost attempts add to a run of frames, and when they use up the retries."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from icssim.base.arrays import Floats
from icssim.base.errors import InputError

_NEGLIGIBLE = 1e-18
_MAX_OUTCOMES = 4_000_000


class Loss(NamedTuple):
    """Each attempt at each frame is lost independently. A frame lost `retries + 1` times fails the run."""

    frames: int
    chance: float
    retries: int | None
    timeout_ms: float
    frame_ms: float = 0.0
    """A frame that gets through, with the sender's rest after it. On a round-trip channel, 0."""
    rests: bool = False

    @property
    def lost_ms(self) -> float:
        """What a lost attempt adds. It was on the air too, so a duty cycle applies to it."""
        return max(self.timeout_ms, self.frame_ms) if self.rests else self.timeout_ms

    @property
    def silent_ms(self) -> float:
        """The part of that in which the sender only rests, with her radio off."""
        return self.lost_ms - self.timeout_ms

    @property
    def frame_failure(self) -> float:
        return float(self.chance == 1) if self.retries is None else self.chance ** (self.retries + 1)

    def cumulative(self) -> Floats:
        """Entry k is the chance that all frames get through with at most k lost attempts among them."""
        return _cumulative(self.frames, self.chance, self.retries)

    @property
    def mean_lost(self) -> float:
        """The mean number of lost attempts, given that all frames get through."""
        one = _one_frame(self.chance, self.retries)
        return self.frames * float(one @ np.arange(len(one)))

    @property
    def lost_moments(self) -> tuple[float, float]:
        """The second and third central moments of that number."""
        one = _one_frame(self.chance, self.retries)
        deviations = np.arange(len(one)) - self.mean_lost / self.frames
        return self.frames * float(one @ deviations**2), self.frames * float(one @ deviations**3)


@lru_cache(maxsize=32)
def _one_frame(chance: float, retries: int | None) -> Floats:
    """The chances of 0, 1, ... lost attempts at one frame, given that it gets through."""
    length = 1 if chance == 1 else math.ceil(math.log(_NEGLIGIBLE) / math.log(chance)) + 1
    length = length if retries is None else min(length, retries + 1)
    _check_outcomes(length, chance)
    weights: Floats = chance ** np.arange(length, dtype=float)
    return weights / float(weights.sum())


def _check_outcomes(outcomes: int, chance: float) -> None:
    if outcomes > _MAX_OUTCOMES:
        raise InputError(
            f"at {100 * chance:.8g}% loss a transfer could take millions of attempts; give fewer --retries"
        )


@lru_cache(maxsize=256)
def _cumulative(frames: int, chance: float, retries: int | None) -> Floats:
    one = total = _one_frame(chance, retries)
    if frames > 1:
        lost = np.arange(len(one))
        mean = one @ lost
        spread = math.sqrt(frames * (one @ (lost - mean) ** 2))
        length = min(frames * (len(one) - 1), int(frames * mean + 12 * spread) + 2 * len(one)) + 1
        _check_outcomes(length, chance)
        total = np.maximum(np.fft.irfft(np.fft.rfft(one, length + 1) ** frames, length + 1)[:length], 0)
    cumulative = total.cumsum()
    success = (1 - Loss(frames, chance, retries, 0).frame_failure) ** frames
    return cumulative / cumulative[-1] * success  # type: ignore[no-any-return]


def time_to_fail(runs: tuple[Loss, ...], generator: np.random.Generator) -> float:
    """Draw how long a transmission holds the channel, given that one of its frames uses up its retries."""
    first = runs[0]
    if first.retries is None:
        return first.lost_ms  # total loss and no limit: the trace shows the first attempt
    frames = [run for run in runs for _ in range(run.frames)]
    weights = (1 - first.frame_failure) ** np.arange(len(frames))
    failing = generator.choice(len(frames), p=weights / weights.sum())
    one = _one_frame(first.chance, first.retries)
    losses = generator.choice(len(one), size=failing, p=one)
    before = sum(run.frame_ms + lost * run.lost_ms for run, lost in zip(frames, losses, strict=False))
    return float(before + (first.retries + 1) * frames[failing].lost_ms)
