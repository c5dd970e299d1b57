"""A channel: round-trip times or a link model, and how it loses frames."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from icssim.base.documents import BadKeyError, Milliseconds, Share
from icssim.base.errors import InputError
from icssim.profiles.described import Described
from icssim.profiles.links import Link
from icssim.profiles.timing import Timing

Retries = Annotated[int, Field(ge=0, le=10_000)]


class Channel(Described):
    """A channel profile."""

    rtt: Timing | None = None
    """What any transfer takes, whatever its size."""
    pairs: dict[str, dict[str, Timing]] = {}
    """Round trips by the names of the sending and then the replying device."""
    link: Link | None = None
    shared: bool = True
    """Whether transfers queue for the channel. If not, they run side by side."""
    broadcast: bool = False
    """Whether one message can reach everyone."""
    loss: Share = 0.0
    """The chance that an attempt is lost; on a link that fragments, per frame."""
    timeout: Milliseconds | None = None
    """How long a lost attempt holds the channel."""
    retries: Retries | None = None
    """After this many repeats the run has failed. Without it, there is no limit."""

    @model_validator(mode="after")
    def _has_one_cost(self) -> Self:
        if self.link and (self.rtt or self.pairs):
            raise BadKeyError("link", "a channel has round trips or a link, not both; keep one")
        if not self.link and not self.rtt:
            raise InputError("a channel needs `rtt` or `link`; add one, such as rtt: 600 ms")
        return self

    def round_trip(self, sender: str, replier: str) -> tuple[Timing, str | None]:
        """The round trip between two devices, and the rule that filled it in if the pair is missing."""
        assert self.rtt is not None
        if timing := self.pairs.get(sender, {}).get(replier):
            return timing, None
        if timing := self.pairs.get(replier, {}).get(sender):
            return timing, "the opposite direction is used"
        return self.rtt, "the general round trip is used" if self.pairs else None
