"""The kind of number at a path, for tables and figures that have no scenario at hand."""

from collections.abc import Iterable, Mapping, Sequence

from icssim.base.documents import key_of
from icssim.profiles.channel import ROUND_TRIP_KEYS, Channel
from icssim.profiles.links import LINK_TYPES
from icssim.profiles.quantities import NUMBER, POWER, SPEED, WHOLE, Quantity, quantities_of

ROUND_TRIPS = "round trips"
"""Stands for the type of link on a channel that has no link model."""
LinkTypes = Mapping[str, Sequence[str]]
"""For each path of a link, the types of link that it belongs to in a table's scenarios."""


def possible_quantities(written: str, link_types: Iterable[str] | None = None) -> list[Quantity]:
    """What the path can hold on these types of link, or else on any."""
    head, *rest = map(key_of, written.split("."))
    if head == "speed":
        return [SPEED]
    if head == "cores":
        return [WHOLE]
    if head == "steps":
        return [NUMBER]
    if head == "power" and rest:
        return [POWER]
    if head not in ("link", "links") or not rest:
        return []
    declared = (_quantities_on(kind) for kind in link_types or (ROUND_TRIPS, *LINK_TYPES))
    return [quantities[rest[-1]] for quantities in declared if rest[-1] in quantities]


def _quantities_on(link_type: str) -> dict[str, Quantity]:
    of_channel = quantities_of(Channel)
    if link_type == ROUND_TRIPS:
        return of_channel
    on_any_link = {key: quantity for key, quantity in of_channel.items() if key not in ROUND_TRIP_KEYS}
    return quantities_of(LINK_TYPES[link_type]) | on_any_link


def quantity_named(written: str, link_types: LinkTypes | None = None) -> Quantity | None:
    """The kind of number at a path; None if it holds none, or if the links that it may belong to differ."""
    possible = possible_quantities(written, (link_types or {}).get(written))
    if len({quantity.parse for quantity in possible}) == 1:
        return possible[0]
    return None


def worded(path: str, value: object, link_types: LinkTypes | None = None) -> str:
    """A value that was set, for a reader."""
    quantity = quantity_named(path, link_types)
    if quantity and isinstance(value, int | float):
        return quantity.worded(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{name}: {each}" for name, each in value.items()) + "}"
    return str(value).lower()
