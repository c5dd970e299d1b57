"""What a path's name alone tells of its number, for tables and figures that have no scenario at hand."""

from collections.abc import Mapping

from icssim.base.documents import key_of
from icssim.profiles.channel import Channel
from icssim.profiles.links import LINK_TYPES
from icssim.profiles.quantities import POWER, SPEED, Quantity, quantities_of


def quantity_named(written: str) -> Quantity | None:
    """The kind of number at a path, or None if it is no path or holds no number."""
    head, *rest = map(key_of, written.split("."))
    if head == "speed":
        return SPEED
    if head == "power" and rest:
        return POWER
    if head not in ("link", "links") or not rest:
        return None
    kinds = (quantities_of(model).get(rest[-1]) for model in (Channel, *LINK_TYPES.values()))
    return next(filter(None, kinds), None)


def worded(path: str, value: object) -> str:
    """A value that was set, for a reader."""
    quantity = quantity_named(path)
    if quantity and isinstance(value, int | float):
        return quantity.worded(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{name}: {each}" for name, each in value.items()) + "}"
    return str(value).lower()
