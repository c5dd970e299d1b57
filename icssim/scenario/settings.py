"""The keys of a scenario, each checked on its own."""

import math
from collections.abc import Mapping
from os import PathLike
from typing import Annotated, Any, Literal, NamedTuple, get_args

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator

from icssim.base.algorithms import algorithm_name
from icssim.base.documents import (
    AnyCase,
    Capacity,
    FormatVersion,
    Milliseconds,
    Model,
    Name,
    Share,
    one_or_more,
)
from icssim.base.errors import InputError
from icssim.base.units import parse_ms, parse_share
from icssim.profiles.channel import Channel, Retries
from icssim.profiles.device import Device
from icssim.protocols.key_agreement import Event, Protocol
from icssim.protocols.orders import Order
from icssim.protocols.schedules import Schedule
from icssim.protocols.steps import Step

MAX_USERS = 200
MAX_REPLICATIONS = 20_000_000
MAX_TASKS = 1_000_000

Timing = Literal["lockstep", "overlapped"]
Engine = Literal["auto", "simpy", "batch"]
TIMINGS: tuple[Timing, ...] = get_args(Timing)


class Abort(NamedTuple):
    user: str
    time_ms: float


def _abort(value: object) -> Abort:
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
        raise InputError("expected a bundled name or a path")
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
    if value in ([], ()):
        raise InputError("there are no steps; add one, such as {at: card, do: create}")
    return value


_Reference = Annotated[Any, PlainValidator(_reference, json_schema_input_type=str)]
_Span = Annotated[Milliseconds, AfterValidator(_positive)]


class Settings(Model):
    """A scenario."""

    format: FormatVersion = 1
    name: str | None = None
    description: str | None = None
    notes: tuple[str, ...] = ()
    """Appear in the result."""
    schedule: Annotated[Schedule, AnyCase] | None = None
    protocol: Annotated[Protocol, AnyCase] | None = None
    """Group key agreement, in place of a schedule."""
    steps: Annotated[tuple[Step, ...], BeforeValidator(_some_steps)] | None = None
    """A protocol of your own, in place of a schedule."""
    event: Annotated[Event, AnyCase] = "setup"
    users: Annotated[int, Field(le=MAX_USERS), AfterValidator(_two_or_more)] | None = None
    prolongations: Annotated[int, Field(ge=1, le=MAX_TASKS)] | None = None
    validity: _Span | None = None
    """How long the contract holds. With `risk`, it sets the prolongations."""
    risk: _Span | None = None
    """The lead that a user is willing to grant: the length of one level."""
    algorithm: Annotated[str, AfterValidator(algorithm_name)] | None = None
    device: _Reference = None
    """One device for everyone: a bundled name or a path."""
    devices: Annotated[
        Any, PlainValidator(_group, json_schema_input_type=str | list[str] | dict[str, str])
    ] = None
    """One device per user, as a list or by the parties' names."""
    state: Name | None = None
    states: Annotated[tuple[Name, ...], one_or_more(str | int)] | None = None
    """One state per user."""
    channel: _Reference = None
    rtt: Milliseconds | None = None
    """A constant round trip on a shared channel, in place of `channel`."""
    order: Annotated[Order, AnyCase] = "round-robin"
    timing: Annotated[Timing, AnyCase] = "lockstep"
    closing: bool = False
    """Add the lap that gives everyone on a ring the final contract."""
    cold_start: bool = False
    keygen: bool = False
    certificates: Annotated[int, Field(ge=0, le=1000)] = 0
    """Certificates that every pair exchanges and verifies first, with a challenge."""
    envelope: Annotated[int, Field(ge=0, le=1_000_000)] = 16
    """Bytes sent with each contract signature, for its signer, level and expiry."""
    loss: Share | None = None
    timeout: Milliseconds | None = None
    retries: Retries | None = None
    battery: Capacity | None = None
    """Every device's capacity, such as 1200 mAh at 3.7 V."""
    abort: Annotated[Any, PlainValidator(_abort, json_schema_input_type=str)] = None
    """USER@TIME: that user falls silent."""
    deadline: Milliseconds | None = None
    quantile: Annotated[float, BeforeValidator(_quantile, json_schema_input_type=float | str)] = 0.95
    replications: Annotated[int, Field(ge=1, le=MAX_REPLICATIONS)] = 1000
    seed: Annotated[int, Field(ge=0, le=2**63 - 1)] = 2009
    engine: Annotated[Engine, AnyCase] = "auto"

    @property
    def levels_needed(self) -> int:
        """The prolongations that reach the validity in steps of the risk."""
        assert self.validity and self.risk
        return max(math.ceil(round(self.validity / self.risk, 9)), 1)
