"""The kinds of value that a scenario's keys take, each checked on its own."""

import re
from collections.abc import Callable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, WrapValidator, model_validator

from icssim.base import documents
from icssim.base.algorithms import algorithm_name
from icssim.base.errors import InputError
from icssim.base.units import parse_ms, parse_share
from icssim.profiles import channel
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.profiles.uncertainty import Uncertain
from icssim.protocols import key_agreement, quorums
from icssim.protocols.graph import MAX_USERS
from icssim.protocols.schedules import BUILT_IN
from icssim.protocols.schedules.own import name_of, names_code, names_file
from icssim.protocols.steps import Step

AnyCase = documents.AnyCase
Capacity = documents.Capacity
FormatVersion = documents.FormatVersion
Milliseconds = documents.Milliseconds
Name = documents.Name
Share = documents.Share
Retries = channel.Retries


def between(least: int, most: int) -> Any:
    """The limits of a number, both included."""
    return Field(ge=least, le=most)


class Abort(NamedTuple):
    """Who falls silent, and when."""

    user: str
    time_ms: float


def _abort(value: object) -> Abort:
    if isinstance(value, list | tuple) or re.search("@.*,.*@", str(value)):
        raise InputError(
            "a list is for sweep; for several aborts in one run, repeat --abort, or write `aborts`"
        )
    user, separator, time = str(value).rpartition("@")
    if not separator or not user.strip():
        raise InputError("write USER@TIME, such as 2@1.5s")
    return Abort(user.strip(), parse_ms(time))


def _quantile(value: object) -> float:
    text = str(value).strip().lower()
    try:
        quantile = parse_share(text[1:] + "%" if text.startswith("p") else text)
    except InputError:
        quantile = 0
    if not 0 < quantile < 1:
        raise InputError("expected a quantile between 0 and 1, written as 0.95, 95% or p95")
    return round(quantile, 12)


def _two_or_more(users: int) -> int:
    if users < 2:
        raise InputError("a protocol needs at least 2 users; give 2 or more")
    return users


def _positive(ms: float) -> float:
    if ms < 1e-6:
        raise InputError("must be longer than zero; give a time such as 4 h")
    return ms


def _reference(value: Any) -> Any:
    if isinstance(value, list | tuple):
        raise InputError("expected one name or path; for one device per user, write `devices`")
    if not isinstance(value, str | PathLike | Device | Channel):
        raise InputError("expected a bundled name, a path, or the keys of a profile")
    return value


def _group(value: Any) -> list[Any] | dict[str, Any]:
    if isinstance(value, Mapping):
        group: Any = {str(name): _reference(each) for name, each in value.items()}
    else:
        group = [_reference(each) for each in (value if isinstance(value, list | tuple) else [value])]
    if not 0 < len(group) <= MAX_USERS + 1:
        raise InputError(f"give from 1 to {MAX_USERS} devices")
    return group  # type: ignore[no-any-return]


def _some_steps(value: Any) -> Any:
    if isinstance(value, str) and names_code(value):
        raise InputError("only a flag may name code; give it with --steps, or in Python pass the function")
    if isinstance(value, str):
        raise InputError("expected a list of steps, or on the command line FILE.py:FUNCTION")
    if value in ([], ()):
        raise InputError("there are no steps; add one, such as {at: card, do: create}")
    return value


def _schedule(value: Any, built_in: Callable[[Any], str]) -> str:
    if callable(value):
        return name_of(value)
    if names_file(value):
        return str(value)
    if isinstance(value, str) and names_code(value):
        raise InputError("only a flag may name code; give it with --schedule, or in Python pass the function")
    return built_in(value)


def _states(value: Any) -> tuple[str, ...] | dict[str, str]:
    if isinstance(value, Mapping):
        return {str(party): _state(each) for party, each in value.items()}
    if isinstance(value, list | tuple | range):
        return tuple(map(_state, value))
    return (_state(value),)


def _state(value: Any) -> str:
    if not isinstance(value, str | int):
        raise InputError("expected the name of a state")
    return str(value)


if TYPE_CHECKING:
    ScheduleName = str
else:
    _BuiltIn, _File = Literal[tuple(BUILT_IN)], Annotated[str, Field(pattern=r"\.ya?ml$")]
    ScheduleName = Annotated[
        _BuiltIn, AnyCase, WrapValidator(_schedule, json_schema_input_type=_BuiltIn | _File)
    ]
    """A built-in schedule's name, the path of a file of moves, or a function, which is read as its name."""
Protocol = Annotated[Literal[key_agreement.Protocol, quorums.Protocol], AnyCase]
Event = Annotated[key_agreement.Event, AnyCase]
SomeSteps = Annotated[tuple[Step, ...], BeforeValidator(_some_steps)]
GroupSize = Annotated[int, Field(le=MAX_USERS), AfterValidator(_two_or_more)]
Span = Annotated[Milliseconds, AfterValidator(_positive)]
AlgorithmName = Annotated[str, AfterValidator(algorithm_name)]
Reference = Annotated[Any, PlainValidator(_reference, json_schema_input_type=str | dict)]
"""A profile: a bundled name, a path, or the profile itself. `gather` makes one of a dict."""
Group = Annotated[Any, PlainValidator(_group, json_schema_input_type=str | dict | list[str | dict[str, Any]])]
States = Annotated[
    Any, PlainValidator(_states, json_schema_input_type=str | int | list[str | int] | dict[str, str | int])
]
Paths = dict[str, Any]
"""Values by path. Only the scenario's profiles can tell whether they exist."""
Ranges = dict[str, Uncertain]
Aborting = Annotated[Any, PlainValidator(_abort, json_schema_input_type=str)]
Aborts = Annotated[tuple[Aborting, ...], documents.one_or_more(str)]
Quantile = Annotated[float, BeforeValidator(_quantile, json_schema_input_type=float | str)]


class LinkEntry(documents.Model):
    """A channel between some of the parties."""

    between: Annotated[tuple[Name, ...], documents.one_or_more(str | int)] = Field(
        description="Two or more parties, by name or number."
    )
    channel: Reference = Field(default=None, description="A bundled name or a path.")
    rtt: Milliseconds | None = Field(
        default=None, description="A constant round trip, in place of `channel`."
    )
    loss: Share | None = None
    timeout: Milliseconds | None = None
    retries: Retries | None = None

    @model_validator(mode="after")
    def _has_one_channel(self) -> Self:
        if (self.channel is None) == (self.rtt is None):
            raise InputError("give one of `channel` and `rtt`, such as channel: ble-1m")
        return self
