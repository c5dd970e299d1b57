"""A channel: round-trip times or a link model, and how it loses frames."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError, model_validator

from icssim.base.documents import BadKeyError, Milliseconds, Share, key_of
from icssim.base.errors import InputError
from icssim.profiles.common_keys import Described
from icssim.profiles.links import Link
from icssim.profiles.links.model import Losing, Sharing
from icssim.profiles.timing import Timing
from icssim.profiles.uncertainty import Uncertain

Retries = Annotated[int, Field(ge=0, le=10_000)]
ROUND_TRIP_KEYS = ("rtt", "covers_bytes", "per_byte", "one_way")
"""The numbers of a channel that has no link model."""


def _sharing(value: object) -> Sharing:
    if key_of(value) == "per_sender":
        return "per-sender"
    try:
        return TypeAdapter(bool).validate_python(value)
    except ValidationError:
        raise InputError("expected true, false or per-sender") from None


def _usual_sharing(earlier_keys: dict[str, Any]) -> Sharing:
    link: Link | None = earlier_keys.get("link")
    return link.usual_sharing if link else True


class Channel(Described):
    """A channel profile."""

    rtt: Timing | None = Field(default=None, description="What a message and its answer take together.")
    covers_bytes: Annotated[int, Field(ge=0)] | None = Field(
        default=None,
        description="The most bytes in one direction for which the round trip holds. Without it, any size "
        "takes as long.",
    )
    per_byte: Milliseconds | None = Field(
        default=None,
        description="The time of each further byte of the larger direction. Without it, a larger message is "
        "refused.",
    )
    one_way: Share = Field(
        default=0.5, description="The share of a round trip that a step's message takes if it has no `reply`."
    )
    pairs: dict[str, dict[str, Timing]] = Field(
        default={}, description="Round trips by the names of the sending and then the replying device."
    )
    link: Link | None = None
    shared: Annotated[Sharing, BeforeValidator(_sharing, json_schema_input_type=Sharing)] = Field(
        default_factory=_usual_sharing,
        description="true: one transmission at a time. per-sender: one at a time for each sender. false: "
        "nothing queues.",
    )
    broadcast: bool = Field(default=False, description="Whether one message can reach everyone.")
    loss: Share = Field(
        default=0.0, description="The chance that an attempt is lost; on a link that fragments, per frame."
    )
    timeout: Milliseconds | None = Field(
        default=None, description="How long a lost attempt holds the channel."
    )
    retries: Retries | None = Field(
        default=None, description="After this many repeats the run has failed. Without it, there is no limit."
    )

    @model_validator(mode="after")
    def _has_one_cost(self) -> Self:
        if self.link and (self.rtt or self.pairs):
            raise BadKeyError("link", "a channel has round trips or a link, not both; keep one")
        if not self.link and not self.rtt:
            raise InputError("a channel needs `rtt` or `link`; add one, such as rtt: 600 ms")
        for key in ROUND_TRIP_KEYS:
            if self.link and key in self.model_fields_set and getattr(self, key) is not None:
                raise BadKeyError(key, "goes with `rtt`, and this channel has a `link`; remove this key")
        if self.per_byte is not None and self.covers_bytes is None:
            raise BadKeyError("per_byte", "is for the bytes beyond `covers_bytes`; give that too, such as 0")
        if self.link and self.link.is_reliable and self.broadcast:
            raise BadKeyError("broadcast", "a connection has one receiver; remove this key, or use UDP")
        return self

    @property
    def ranges(self) -> dict[str, Uncertain]:
        """By key: those that it states, and its type of link's for the keys that it leaves out."""
        usual = self.link.usual_ranges if self.link else {}
        unstated = {key: given for key, given in usual.items() if getattr(self.link, key) is None}
        return unstated | {key_of(path).removeprefix("link."): each for path, each in self.uncertain.items()}

    @property
    def losing(self) -> Losing:
        """Its keys on loss."""
        return Losing(self.loss, self.timeout, self.retries)

    @property
    def spreads_messages(self) -> bool:
        """Whether a long message leaves the medium free between its frames."""
        link = self.link
        return bool(link and ((link.events and link.events.frames_each_way) or link.frame_rule(self.losing)))

    def round_trip(self, sender: str, replier: str) -> tuple[Timing, str | None]:
        """The round trip between two devices, and the rule that filled it in if the pair is missing."""
        assert self.rtt is not None
        if timing := self.pairs.get(sender, {}).get(replier):
            return timing, None
        if timing := self.pairs.get(replier, {}).get(sender):
            return timing, "the opposite direction is used"
        return self.rtt, "the general round trip is used" if self.pairs else None
