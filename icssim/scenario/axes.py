"""Lists and ranges in a scenario's keys, and the points that they span."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from icssim.base.errors import InputError
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.profiles.path_units import possible_quantities
from icssim.profiles.quantities import SHARE, Quantity
from icssim.protocols.schedules import SCHEDULES
from icssim.protocols.schedules.own import name_of
from icssim.scenario.declaration import Offered, Shape
from icssim.scenario.keys import KEYS
from icssim.scenario.media import LOSS_KEYS
from icssim.scenario.request import Request
from icssim.scenario.resolve import is_overridden
from icssim.scenario.settings import Settings, column_name, every_value

__all__ = [
    "Axes",
    "alternatives",
    "column_name",
    "find_axes",
    "label",
    "named_schedules",
    "points",
]

MAX_POINTS = 100_000
Axes = dict[str, list[Any]]
"""The values of each axis. An axis is a key, or `key.path` for an entry of a mapping of paths."""

_EVERY_VALUE: dict[str, tuple[Any, ...]] = {name: choices for name in KEYS if (choices := every_value(name))}
_PROFILES = ("device", "devices", "channel")
_QUANTITIES = [name for name, key in KEYS.items() if key.unit is not None]
_NUMBER = r"\s*(\d{1,18}(?:\.\d{1,18})?(?:[eE]\+?\d{1,2})?)\s*([^\s\d.:]*)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


def _check_count(count: int) -> None:
    if count > MAX_POINTS:
        raise InputError(f"{count:,} points are past the limit of {MAX_POINTS:,}; use fewer values")


def _has_unit(axis: str) -> bool:
    """Whether its values are quantities, such as times or shares, and not plain numbers."""
    possible = possible_quantities(axis.partition(".")[2])
    return axis in _QUANTITIES or any(quantity.unit or quantity == SHARE for quantity in possible)


def _range(key: str, text: str) -> list[str]:
    """`2..5`, `10..100:10`, or with one unit throughout, `0%..20%:5%`."""
    found = _RANGE.fullmatch(text)
    units = {unit for unit in found.groups()[1::2] if unit} if found else set()
    if not found or len(units) > 1:
        raise InputError("not a range; write FIRST..LAST or FIRST..LAST:STEP in one unit, such as 2..5")
    if _has_unit(key) and not found[5]:
        raise InputError("this range needs a step; write it like 100ms..500ms:100ms")
    first, last, step = Decimal(found[1]), Decimal(found[3]), Decimal(found[5] or 1)
    if last < first or not step:
        raise InputError("the range is empty; put the smaller end first, with a step above 0")
    count = int((last - first) / step) + 1
    _check_count(count)
    return [f"{first + index * step:f}{''.join(units)}" for index in range(count)]


def alternatives(key: str, value: Any, folder: Path = Path()) -> list[Any]:
    """The values that one written value stands for."""
    if isinstance(value, range):
        _check_count(len(value))
    if hasattr(value, "tolist"):
        value = value.tolist()  # NumPy's arrays and scalars
    if isinstance(value, list | tuple | range):
        return [each for item in value for each in alternatives(key, item, folder)]
    if not isinstance(value, str) or (key in _PROFILES and "," in value and (folder / value).is_file()):
        return [value]
    items = [item.strip() for item in value.split(",") if item.strip()]
    bare = [item for item in items if re.fullmatch(r"[\d.]*[1-9][\d.]*", item)]
    if _has_unit(key) and (bare or re.match(r"\s*0,\d", value)) and not items[-1][-1].isdigit():
        raise InputError("may be a list or a decimal comma; give each value its unit, or use a decimal point")
    return [each for item in items for each in _expanded(key, item)]


def _expanded(key: str, item: str) -> list[Any]:
    """One item of a list: `all`, `report`, a range, or a value."""
    if key in _EVERY_VALUE and item.lower() == "all":
        return list(map(Offered, _EVERY_VALUE[key]))
    if key == "schedule" and item.lower() == "report":
        return list(map(Offered, SCHEDULES))
    if ".." in item and key not in (*_PROFILES, "state", "states"):
        return _range(key, item)
    return [item]


def _groups(key: str, value: Any, folder: Path) -> list[Any]:
    """`devices` and `states` list the users, so it takes a list of lists, or commas, to make an axis."""
    if not isinstance(value, list | tuple | Mapping):
        return alternatives(key, value, folder)
    if not isinstance(value, Mapping) and any(isinstance(each, list | tuple | Mapping) for each in value):
        return list(value)
    members = value.values() if isinstance(value, Mapping) else value
    choices = [alternatives(key, member, folder) for member in members]
    _check_count(math.prod(map(len, choices)))
    return [
        dict(zip(value, group, strict=True)) if isinstance(value, Mapping) else group
        for group in product(*choices)
    ]


def _each_once(choices: list[Any]) -> list[Any]:
    """A choice that is named beside `all` is among those already."""
    return [each for place, each in enumerate(choices) if each not in choices[:place]]


def _axes_of(name: str, value: Any, folder: Path) -> Axes:
    match KEYS[name].shape:
        case Shape.ONE:
            values = alternatives(name, value, folder)
            return {name: _each_once(values) if name in _EVERY_VALUE else values}
        case Shape.PER_USER:
            return {name: _groups(name, value, folder)}
        case Shape.PATHS if isinstance(value, Mapping):
            written = {f"{name}.{path}": each for path, each in value.items()}
            return {axis: alternatives(axis, each, folder) for axis, each in written.items()}
        case _:
            return {}


def find_axes(request: Request) -> Axes:
    """Every key that could be an axis, with its values, in the order of the scenario format."""
    axes: Axes = {}
    for name in filter(request.values.__contains__, KEYS):
        try:
            axes |= _axes_of(name, request.values[name], request.folder(name))
            if KEYS[name].takes_code:
                named_schedules(axes.get(name, []), name)
            if not all(axes.values()):
                raise InputError("the list is empty; give at least one value")
        except InputError as error:
            raise request.error((name,), str(error)) from None
    return {axis: values[:1] if _gives_way(request, axes, axis) else values for axis, values in axes.items()}


def _gives_way(request: Request, axes: Axes, axis: str) -> bool:
    """Whether a flag gives the number that the file varies, whose rows would then all be the same."""
    name, _, path = axis.partition(".")
    is_a_number = path in request.file_paths or (name in (*LOSS_KEYS, "rtt") and name in request.files)
    if not is_a_number or len(axes[axis]) < 2:
        return False
    first = {key: values[0] for key, values in axes.items()}
    answers = set()
    for profiles in points({key: axes[key] for key in _PROFILES if request.is_given(key)}):
        with suppress(InputError):  # such a point gets its error later
            answers.add(is_overridden(request.with_values(**first | profiles), axis))
    if len(answers) > 1:
        remedy = f"to vary it for all, give its values with --set {path}=..."
        raise InputError(f"the file varies {path}, and only some of the flag's profiles state it; {remedy}")
    return answers == {True}


def named_schedules(schedules: list[Any], key: str = "schedule") -> dict[str, Any]:
    """Each function, or name in its usual spelling, by its name. Two different ones may not share it."""
    by_name: dict[str, Any] = {}
    for schedule in schedules:
        name = str(label(key, schedule))
        meant = schedule if callable(schedule) or isinstance(schedule, Offered) else name
        if by_name.setdefault(name, meant) != meant:
            raise InputError(f"two different {key}s are called {name}; give the function another name")
    return by_name


def points(axes: Axes) -> Iterator[dict[str, Any]]:
    """Every combination of the axes' values."""
    _check_count(math.prod(map(len, axes.values())))
    return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))


def quantity_written(path: str, value: Any) -> Quantity | None:
    """The kind of number that a value at a path is. Where links differ, its written unit tells."""
    for quantity in possible_quantities(path):
        with suppress(InputError):
            quantity.parse(value)
            return quantity
    return None


def label(key: str, value: Any) -> Any:
    """A value as a table shows it: in its usual spelling and unit, or as written if it is not valid."""
    if isinstance(value, Device | Channel):
        return value.name
    if callable(value):
        return name_of(value)
    if isinstance(value, Mapping):
        return " ".join(f"{name}={label(key, each)}" for name, each in value.items())
    if isinstance(value, list | tuple):
        return " ".join(str(label(key, each)) for each in value)
    if key in (*_PROFILES, "states", "abort", "aborts"):
        return str(value)
    name, _, path = key.partition(".")
    if path:
        quantity = quantity_written(path, value)
        return quantity.parse(value) if quantity else value
    try:
        return getattr(Settings.model_validate({name: value}), name)
    except (ValidationError, InputError):
        return int(value) if re.fullmatch(r"\d{1,18}", str(value)) else value
