"""A user's own protocol, as a list of steps."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from icssim.base.algorithms import algorithm_name, operation_name
from icssim.base.documents import BadKeyError, Model, Name, first_problem, key_of, one_or_more
from icssim.base.errors import InputError, suggest
from icssim.profiles.durations import Constant
from icssim.profiles.timing import Timing
from icssim.protocols.graph import JOIN, TRANSFER, WAIT, Payload

EVERYONE, CHOSEN = "all", "chosen"
UNNAMED_OPERATION = "compute"
MAX_PAYLOAD_BYTES = 10_000_000
_ITEMS = ("signature", "public-key", "certificate", "ciphertext")


def _item(value: object) -> str | int:
    text = key_of(value).replace("_", "-")
    if text in _ITEMS:
        return text
    if not text.isdecimal():
        raise InputError(f"neither a number of bytes nor a known item; {suggest(text, _ITEMS)}")
    if len(text) > 9 or int(text) > MAX_PAYLOAD_BYTES:
        raise InputError(f"past the limit; give at most {MAX_PAYLOAD_BYTES} bytes")
    return int(text)


_Item = Annotated[str | int, BeforeValidator(_item)]
_Items = Annotated[tuple[_Item, ...], one_or_more(str | int)]
_Names = Annotated[tuple[Name, ...], one_or_more(str | int)]


def _wait(value: Any) -> float | Timing:
    """A constant stays a number, as records show it."""
    try:
        timing = Timing.model_validate(value)
    except ValidationError as error:
        raise BadKeyError(*first_problem(error)) from None
    return timing.duration.mean if isinstance(timing.duration, Constant) else timing


_Wait = Annotated[float | Timing, BeforeValidator(_wait, json_schema_input_type=Timing)]
_KEYS = {
    "do": {"at", "do", "takes", "algorithm", "offline"},
    "takes": {"at", "takes", "offline"},
    "to": {"sender", "to", "bytes", "carries", "reply", "algorithm"},
    "wait": {"wait"},
}


class Step(Model):
    """An operation (`at`, with `do` or `takes`), a message (`from`, `to`), or a `wait`."""

    at: Name | None = None
    do: Annotated[str, AfterValidator(operation_name)] | None = Field(
        default=None, description="Any operation that the party's profile defines."
    )
    takes: _Wait | None = Field(
        default=None,
        description="The operation's own time, in any form of duration, in place of a profile's.",
    )
    offline: bool = Field(default=False, description="Done before the clock starts. It still costs energy.")
    sender: Name | None = Field(None, alias="from")
    to: _Names | None = Field(default=None, description="A party, a list of parties, `all`, or `chosen`.")
    bytes: Annotated[int, Field(ge=0, le=MAX_PAYLOAD_BYTES)] | None = Field(
        default=None, description="The whole payload."
    )
    carries: _Items | None = Field(
        default=None,
        description="signature, public-key, certificate, ciphertext, and numbers of further bytes.",
    )
    reply: _Items | None = Field(
        default=None,
        description="The answer, which leaves when the message has arrived. It is written like `carries`.",
    )
    wait: _Wait | None = Field(default=None, description="Any form of duration, such as a person's reaction.")
    algorithm: Annotated[str, AfterValidator(algorithm_name)] | None = None
    times: Annotated[int, Field(ge=1)] = 1
    id: Name | None = None
    after: _Names | None = Field(
        default=None,
        description="The ids that this step waits for. Without it, the step before; with [], nothing.",
    )
    need: Annotated[int, Field(ge=1)] | None = Field(
        default=None, description="It starts when so many of the steps in `after` have succeeded."
    )

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        given = {name for name in self.model_fields_set if getattr(self, name) not in (None, False)}
        given |= {name for name in ("wait", "takes") if getattr(self, name) is not None}  # even if 0
        kind = next((kind for kind in _KEYS if kind in given), None)
        is_complete = {"do": self.at, "takes": self.at, "to": self.sender and self.to, "wait": True}
        if kind is None or not is_complete[kind]:
            raise InputError("incomplete; a step has `at` and `do` or `takes`, or `from` and `to`, or `wait`")
        if stray := sorted(given - _KEYS[kind] - {"times", "id", "after", "need"}):
            key = "from" if stray[0] == "sender" else stray[0]
            raise BadKeyError(key, f"does not go with `{kind}`; remove it, or make it a step of its own")
        if self.do in (TRANSFER, WAIT, JOIN):
            raise BadKeyError("do", "this word is reserved; give the operation another name")
        if self.bytes is not None and self.carries is not None:
            raise BadKeyError(
                "bytes", f"is the whole payload; to add bytes, write carries: [..., {self.bytes}]"
            )
        return self

    @model_validator(mode="after")
    def _awaits_enough(self) -> Self:
        awaited = len(set(self.after or ()))
        if self.need and not awaited:
            raise BadKeyError("need", "counts the steps in `after`, and there are none; list them")
        if self.need and self.need > awaited:
            raise BadKeyError("need", f"more than the {awaited} in `after`; give from 1 to {awaited}")
        return self

    @classmethod
    def of(cls, step: "Step", **keys: Any) -> Self:
        """A checked step as one of this kind, with these further keys."""
        return cls.model_construct(**dict(step) | keys)

    @property
    def payload(self) -> Payload:
        """What a message carries."""
        return (self.bytes,) if self.bytes is not None else self.carries or ()

    @property
    def operation(self) -> str:
        """What an operation is called."""
        return self.do or UNNAMED_OPERATION


class PricedStep(Step):
    """An operation of a built-in protocol that takes the time of others in the profile."""

    priced_as: str
    repeats: int = 1


class ToTheChosen(Step):
    """A message `to: chosen`, whose `to` lists everyone who may be."""


Who = str | int
After = str | Sequence[str] | None


class Steps:
    """Builds `steps` from Python, for protocols that depend on the size of the group.

    Each method returns its step's id, for use in `after`. Further keywords are those of a step in
    a scenario file. A step waits for the one before, unless `after` says otherwise.
    """

    def __init__(self) -> None:
        self._steps: list[dict[str, Any]] = []
        self._finish: str | None = None

    def do(self, at: Who, operation: str | None = None, *, after: After = None, **keys: Any) -> str:
        """Add an operation of one party's device. One that says what it `takes` needs no name."""
        return self._add({"at": at, "do": operation, "after": after, **keys})

    def send(self, sender: Who, to: Who | Sequence[Who], *, after: After = None, **keys: Any) -> str:
        """Add a message."""
        return self._add({"from": sender, "to": to, "after": after, **keys})

    def wait(self, duration: str | float | Mapping[str, Any], *, after: After = None, **keys: Any) -> str:
        """Add a wait of any form of duration."""
        return self._add({"wait": duration, "after": after, **keys})

    def finish(self, step: str) -> None:
        """Let the run end when this step ends, as the scenario's key `finish` does."""
        self._finish = step

    def _keys(self) -> dict[str, Any]:
        """The scenario's keys that these steps give."""
        return {"steps": self.to_list()} | ({"finish": self._finish} if self._finish else {})

    def to_list(self) -> list[dict[str, Any]]:
        """The steps as a scenario file would hold them."""
        return list(self._steps)

    def _add(self, step: dict[str, Any]) -> str:
        name = str(step.setdefault("id", f"step-{len(self._steps) + 1}"))
        self._steps.append({key: value for key, value in step.items() if value is not None})
        return name
