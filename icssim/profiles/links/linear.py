"""A link whose time grows in a straight line with the bytes."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from icssim.base.documents import BadKeyError, Milliseconds
from icssim.profiles.links.model import Frames, LinkModel, Transmission, fragments


class Linear(LinkModel):
    """One transmission takes latency + frames * per_frame + bytes * per_byte."""

    type: Literal["linear"]
    per_byte: Milliseconds
    frame_bytes: Annotated[int, Field(ge=1, le=10_000_000)] | None = Field(
        default=None,
        description="The most payload in one frame. Without it, a message is one frame. Loss is by frame.",
    )
    per_frame: Milliseconds | None = Field(
        default=None,
        description="What each frame costs besides its bytes: backoff, preamble, headers, acknowledgement "
        "and gaps.",
    )

    @model_validator(mode="after")
    def _has_a_fixed_cost(self) -> Self:
        if self.latency is None and self.delay is None and self.per_frame is None:
            raise BadKeyError((), "the key latency is missing; add it, or `delay` or `per_frame`")
        return self

    def transmit(self, payload: int) -> Transmission:
        if self.frame_bytes is None:
            return Transmission((self._frames(1, payload),))
        full, last = fragments(payload, self.frame_bytes)
        return Transmission((self._frames(full, self.frame_bytes), self._frames(1, last)))

    def _frames(self, number: int, payload: int) -> Frames:
        return Frames(number, (self.per_frame or 0.0) + payload * self.per_byte)
