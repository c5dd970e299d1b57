"""A device: what each operation takes in each named state, and what power it draws."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from icssim.base.algorithms import algorithm_name, lookup, operation_name
from icssim.base.documents import BadKeyError, Capacity, Milliwatts, Model, key_of
from icssim.base.errors import InputError, suggest
from icssim.base.units import parse_mw
from icssim.profiles.common_keys import Described
from icssim.profiles.links import LINK_TYPES
from icssim.profiles.timing import Provenance, Timing

MAX_CORES = 256
MAX_BYTES = 10_000_000
ByteCount = Annotated[int, Field(ge=0, le=MAX_BYTES)]


def _renamed(mapping: Any, rename: Callable[[str], str]) -> Any:
    if not isinstance(mapping, Mapping):
        return mapping
    renamed = {}
    for written, value in mapping.items():
        if (name := rename(str(written))) in renamed:
            raise BadKeyError(written, f"{name} is given twice, in two spellings; keep one")
        renamed[name] = value
    return renamed


Operations = Annotated[dict[str, Timing], BeforeValidator(lambda data: _renamed(data, operation_name))]


class AlgorithmTimes(Model):
    """An algorithm's operations: keygen, create (or sign), verify, agree, hash, and any others."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Timing]

    first: Operations = Field(
        default={}, description="The first execution of an operation, used once per device on a cold start."
    )
    signature_bytes: ByteCount | None = None
    public_key_bytes: ByteCount | None = None
    ciphertext_bytes: ByteCount | None = None
    provenance: Provenance | None = None
    source: str | None = None
    note: str | None = Field(default=None, description="Appears in every result that uses this algorithm.")

    @model_validator(mode="before")
    @classmethod
    def _normalise_keys(cls, data: Any) -> Any:
        return _renamed(
            data, lambda key: key_of(key) if key_of(key) in cls.known_keys() else operation_name(key)
        )

    @property
    def operations(self) -> dict[str, Timing]:
        return self.__pydantic_extra__


def _link_type(written: str) -> str:
    if key_of(written) not in LINK_TYPES:
        raise BadKeyError(written, f"not a type of link; {suggest(written, LINK_TYPES)}")
    return key_of(written)


def _power_or_unknown(value: object) -> float | None:
    if key_of(value) == "unknown":
        return None
    try:
        return parse_mw(value)
    except InputError as error:
        raise InputError(f"{error}, or unknown") from None


RadioPower = Annotated[float | None, BeforeValidator(_power_or_unknown, json_schema_input_type=str)]
Radios = Annotated[dict[str, RadioPower], BeforeValidator(lambda data: _renamed(data, _link_type))]


class Power(Model):
    """A device draws `base`, plus `busy` or `idle`, plus its radio's power during its transfers."""

    busy: Milliwatts | None = None
    idle: Milliwatts | None = None
    radio: Milliwatts | None = None
    base: Milliwatts | None = Field(default=None, description="Drawn all the time, on top of the rest.")
    radios: Radios = Field(
        default={},
        description="Overrides `radio` by type of link (linear, ble, nfc, lora, sms, ip), with a power or "
        "`unknown`.",
    )
    provenance: Provenance | None = None
    source: str | None = None

    def radio_mw(self, link_type: str | None) -> float | None:
        """The radio's power on a type of link, or None if unknown. A channel of round trips has no type."""
        if link_type is None:
            return self.radio
        return self.radios.get(link_type, self.radio)


class Entry(NamedTuple):
    """One figure of a device, with the provenance and source that apply to it."""

    state: str
    algorithm: str
    operation: str
    timing: Timing
    provenance: str
    source: str


State = Annotated[dict[str, AlgorithmTimes], BeforeValidator(lambda data: _renamed(data, algorithm_name))]


class Device(Described):
    """A device profile."""

    power: Power = Field(default_factory=Power)
    cores: Annotated[int, Field(ge=1, le=MAX_CORES)] = Field(
        default=1, description="How many operations it does side by side, each at the profile's speed."
    )
    battery: Capacity | None = None
    unsupported: dict[str, str] = Field(
        default={}, description="Algorithms or families that the device cannot run, each with the reason."
    )
    states: Annotated[dict[str, State], Field(min_length=1)] = Field(
        description="Named conditions. The first is the default."
    )

    def state_name(self, wanted: str | None) -> str:
        if wanted is None:
            return next(iter(self.states))
        name = wanted if wanted in self.states else self._states_by_key.get(key_of(wanted))
        if name is None:
            raise InputError(f"{self.name} has no state {wanted!r}; {suggest(wanted, self.states)}")
        return name

    @cached_property
    def _states_by_key(self) -> dict[str, str]:
        return {key_of(name): name for name in self.states}

    def times(self, state: str, algorithm: str) -> AlgorithmTimes:
        known = self.states[state]
        if algorithm in known:
            return known[algorithm]
        for name, reason in self.unsupported.items():
            if algorithm_name(name) in (algorithm, lookup(algorithm).family):
                raise InputError(
                    f"{self.name} cannot run {algorithm}: {reason}. Use another device, or {', '.join(known)}"
                )
        raise InputError(
            f"{self.name} has no times for {algorithm!r} in state {state}; {suggest(algorithm, known)}"
        )

    def can_sign(self, state: str, algorithm: str) -> bool:
        """Whether the state has times to both create and verify."""
        times = self.states[state].get(algorithm)
        return times is not None and {"create", "verify"} <= times.operations.keys()

    def entry(self, state: str, algorithm: str, operation: str, *, first: bool = False) -> Entry:
        times = self.times(state, algorithm)
        figures = times.first if first else times.operations
        if operation not in figures:
            raise InputError(
                f"{self.name} has no operation {operation!r} for {algorithm} in state {state}; "
                f"add it to the profile. It has: {', '.join(figures) or 'none'}"
            )
        timing = figures[operation]
        provenance = timing.provenance or times.provenance or self.provenance
        source = timing.source or times.source or self.source
        return Entry(state, algorithm, operation, timing, provenance, source)

    def entries(self, *, first: bool = False) -> Iterator[Entry]:
        """Every usual figure, or with `first` every first execution."""
        for state, algorithms in self.states.items():
            for algorithm, times in algorithms.items():
                for operation in times.first if first else times.operations:
                    yield self.entry(state, algorithm, operation, first=first)
