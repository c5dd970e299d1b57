"""Lists and ranges in a scenario's keys, and the points that they span."""

import math
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from icssim.base.errors import InputError
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.protocols.key_agreement import EVENTS, PROTOCOLS
from icssim.protocols.orders import ORDERS
from icssim.protocols.schedules import SCHEDULES
from icssim.scenario.request import Request
from icssim.scenario.settings import TIMINGS, Settings

MAX_POINTS = 100_000
Axes = dict[str, list[Any]]

EVERY_VALUE: dict[str, tuple[Any, ...]] = {
    "schedule": SCHEDULES,
    "timing": TIMINGS,
    "order": ORDERS,
    "protocol": PROTOCOLS,
    "event": EVENTS,
}
_NEVER_AXES = ("format", "name", "description", "notes", "steps")
_PROFILES = ("device", "devices", "channel")
_UNIT_OF = dict.fromkeys(("validity", "risk", "rtt", "timeout", "deadline"), "_ms") | {"battery": "_mj"}
_QUANTITIES = (*_UNIT_OF, "loss", "quantile")
_NUMBER = r"\s*(\d{1,18}(?:\.\d{1,18})?)\s*([^\s\d.:]*)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


def _check_count(count: int) -> None:
    if count > MAX_POINTS:
        raise InputError(f"{count:,} points are past the limit of {MAX_POINTS:,}; use fewer values")


def _range(key: str, text: str) -> list[str]:
    """`2..5`, `10..100:10`, or with one unit throughout, `0%..20%:5%`."""
    found = _RANGE.fullmatch(text)
    units = {unit for unit in found.groups()[1::2] if unit} if found else set()
    if not found or len(units) > 1:
        raise InputError("not a range; write FIRST..LAST or FIRST..LAST:STEP in one unit, such as 2..5")
    if key in _QUANTITIES and not found[5]:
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
    if key in EVERY_VALUE and value.strip().lower() == "all":
        return list(EVERY_VALUE[key])
    items = [item.strip() for item in value.split(",") if item.strip()]
    bare = [item for item in items if re.fullmatch(r"[\d.]*[1-9][\d.]*", item)]
    if key in _QUANTITIES and (bare or re.match(r"\s*0,\d", value)) and not items[-1][-1].isdigit():
        raise InputError("may be a list or a decimal comma; give each value its unit, or use a decimal point")
    return [each for item in items for each in (_range(key, item) if _is_range(key, item) else [item])]


def _is_range(key: str, item: str) -> bool:
    return ".." in item and key not in (*_PROFILES, "state", "states")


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


def find_axes(request: Request) -> Axes:
    """Every key that could be an axis, with its values, in the order of the scenario format."""
    axes = {}
    for key in Settings.known_keys():
        if key in request.values and key not in _NEVER_AXES:
            try:
                values = (_groups if key in ("devices", "states") else alternatives)(
                    key, request.values[key], request.folder(key)
                )
                if not values:
                    raise InputError("the list is empty; give at least one value")
            except InputError as error:
                raise request.error((key,), str(error)) from None
            axes[key] = values
    return axes


def points(axes: Axes) -> Iterator[dict[str, Any]]:
    _check_count(math.prod(map(len, axes.values())))
    return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))


def column_name(key: str) -> str:
    return key + _UNIT_OF.get(key, "")


def label(key: str, value: Any) -> Any:
    """A value as a table shows it: in its usual spelling and unit, or as written if it is not valid."""
    if isinstance(value, Device | Channel):
        return value.name
    if isinstance(value, Mapping):
        return " ".join(f"{name}={label(key, each)}" for name, each in value.items())
    if isinstance(value, list | tuple):
        return " ".join(str(label(key, each)) for each in value)
    if key in (*_PROFILES, "states", "abort"):
        return str(value)
    try:
        return getattr(Settings.model_validate({key: value}), key)
    except ValidationError:
        return int(value) if re.fullmatch(r"\d{1,18}", str(value)) else value
