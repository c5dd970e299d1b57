"""The kinds of number that a key can hold, read off its declaration; and a model as a file writes it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from pydantic import BaseModel, BeforeValidator

from icssim.base import units
from icssim.base.documents import types_within
from icssim.base.errors import InputError
from icssim.profiles.timing import Timing

_PREFIXES = (("G", 1e9), ("M", 1e6), ("k", 1e3))
SLOWEST, FASTEST = 1e-6, 1e6


@dataclass(frozen=True)
class StepsOf:
    """Declares, in a key's annotation, that the key has only multiples of this value."""

    step: float


@dataclass(frozen=True)
class OneOf:
    """A validator that accepts only these numbers."""

    choices: tuple[int, ...]

    def __call__(self, value: Any) -> int:
        if str(value) not in map(str, self.choices):
            raise InputError(f"no such setting; choose from: {', '.join(map(str, self.choices))}")
        return int(value)


@dataclass(frozen=True)
class Quantity:
    """A kind of number: how it is read and written, and which values exist."""

    parse: Callable[[Any], float]
    unit: str = ""
    """That of the number inside icssim, in tables and in JSON."""
    step: float | None = None
    """If set, only multiples of it exist."""
    choices: tuple[int, ...] = ()
    is_rate: bool = False
    """Whether times fall in proportion as it grows."""

    @property
    def is_discrete(self) -> bool:
        """Whether there are gaps between its values."""
        return bool(self.step or self.choices)

    def written(self, number: float) -> str | float:
        """The number as a file gives it, to the last digit."""
        if not self.unit:
            return number
        return f"{repr(float(number)).removesuffix('.0')} {self.unit}"

    def unit_for(self, number: float) -> tuple[str, float]:
        """The unit in which a number of this size reads best, and that unit's size."""
        if self.unit == "ms":
            return units.time_unit_for(number)
        if self.parse is units.parse_share:
            return "%", 0.01
        prefixes = _PREFIXES if self.is_rate and self.unit else ()
        prefix, size = next((each for each in prefixes if number >= each[1]), ("", 1.0))
        return prefix + self.unit, size

    def worded(self, number: float) -> str:
        """The number for a reader."""
        unit, size = self.unit_for(number)
        rounded = number / size if self.is_discrete else float(f"{number / size:.4g}")
        return f"{rounded:.12g} {unit}".replace(" %", "%").strip()

    def nearest(self, number: float, low: float = 0.0, high: float = math.inf) -> float | None:
        """The existing value that is nearest to a number, of those strictly between `low` and `high`."""
        candidates: Sequence[float] = self.choices or [number]
        if self.step:
            below = math.floor(number / self.step)
            candidates = [count * self.step for count in range(below - 1, below + 3)]
        within = [each for each in candidates if low < each < high]
        return min(within, key=lambda each: abs(each - number), default=None)


def _parse_whole(value: Any) -> int:
    number = _plain_number(value, "a whole number")
    if not number.is_integer():
        raise InputError("expected a whole number")
    return int(number)


def _parse_number(value: Any) -> float:
    number = _plain_number(value, "a number")
    return int(number) if number.is_integer() else number


def _parse_speed(value: Any) -> float:
    speed = _plain_number(value, "a factor, such as 2 for half the time")
    if not SLOWEST <= speed <= FASTEST:
        raise InputError(f"a speed lies between {SLOWEST:f} and {FASTEST:,.0f}; 2 halves the time")
    return speed


def _plain_number(value: Any, expected: str) -> float:
    try:
        return float(str(value))
    except ValueError:
        raise InputError(f"expected {expected}") from None


TIME = Quantity(units.parse_ms, "ms")
POWER = Quantity(units.parse_mw, "mW")
DATA_RATE = Quantity(units.parse_bit_s, "bit/s", is_rate=True)
SHARE = Quantity(units.parse_share)
SPEED = Quantity(_parse_speed, is_rate=True)
WHOLE = Quantity(_parse_whole, step=1)
NUMBER = Quantity(_parse_number)
_WITH_PARSERS = (
    *(TIME, POWER, DATA_RATE, SHARE),
    Quantity(units.parse_hz, "Hz", is_rate=True),
    Quantity(units.parse_capacity_mj, "mJ"),
)


@cache
def quantities_of(model: type[BaseModel]) -> dict[str, Quantity]:
    """The keys of a model that hold a number. A duration of any form counts as one: its mean."""
    declared = {name: _quantity_in(info.rebuild_annotation()) for name, info in model.model_fields.items()}
    return {name: quantity for name, quantity in declared.items() if quantity}


def _quantity_in(annotation: Any) -> Quantity | None:
    parts = list(types_within(annotation))
    validators = [part.func for part in parts if isinstance(part, BeforeValidator)]
    if any(container in parts for container in (str, bool, Ellipsis)):
        return None
    if Timing in parts:
        return TIME
    for validator in validators:
        if isinstance(validator, OneOf):
            return replace(WHOLE, step=None, choices=validator.choices)
    quantity = next((each for each in _WITH_PARSERS if each.parse in validators), None)
    if quantity is None and int in parts:
        quantity = WHOLE
    elif quantity is None and float in parts and not validators:
        quantity = Quantity(lambda value: _plain_number(value, "a number"))
    steps = [part.step for part in parts if isinstance(part, StepsOf)]
    return replace(quantity, step=steps[0]) if quantity and steps else quantity


def given_keys(model: BaseModel) -> dict[str, Any]:
    """The keys that a model was given, with their units, from which it can be made again."""
    quantities = quantities_of(type(model))
    keys: dict[str, Any] = {}
    for name, value in model:
        if name in model.model_fields_set and value is not None:
            has_unit = name in quantities and not isinstance(value, Timing)
            keys[name] = quantities[name].written(value) if has_unit else value
    if radios := keys.get("radios"):
        keys["radios"] = {kind: "unknown" if mw is None else POWER.written(mw) for kind, mw in radios.items()}
    return keys


def as_written(value: Any) -> Any:
    """A profile, or a part of one, as the plain data of a file."""
    if isinstance(value, BaseModel):
        keys = given_keys(value)
        is_constant = isinstance(value, Timing) and list(keys) == ["mean"]
        return keys["mean"] if is_constant else as_written(keys)
    if isinstance(value, Mapping):
        return {name: as_written(each) for name, each in value.items()}
    return list(value) if isinstance(value, tuple) else value
