"""Figures in words, the same in every answer."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from icssim.base.units import format_mj, format_ms, time_unit_for

if TYPE_CHECKING:
    import pandas as pd

    from icssim.profiles.path_units import LinkTypes
    from icssim.profiles.quantities import Quantity

LINK_TYPES_ATTRIBUTE = "icssim link types"


def format_time(ms: float | None) -> str:
    """A simulated time, which is missing only when the run does not finish."""
    return format_ms(math.inf if ms is None else ms)


def exact_time(ms: float) -> str:
    """A time for a flag, in a unit that suits its size and with all the digits that it needs."""
    unit, length = time_unit_for(ms)
    return f"{ms / length:.15g}{unit}"


def format_interval(bounds: Sequence[float | None]) -> str:
    """An interval of times. One that has no upper end is open."""
    low, high = bounds
    if low is None or not math.isfinite(low):
        return ""
    if high is None or not math.isfinite(high):
        return f"{format_ms(low)} to open"
    return f"{format_ms(low)} to {format_ms(high)}"


def format_quantile(share: float) -> str:
    """Such as p95."""
    return f"p{100 * share:.10g}"


def format_percent(share: float) -> str:
    """A share, which is never rounded up to 100%."""
    if 0.999 < share < 1:
        return f"{100 * share:.6g}%"
    return f"{100 * share:.1f}%"


def title_of(field: str) -> str:
    """A field's name without its unit."""
    return field.removesuffix("_ms").removesuffix("_mj")


def in_words(field: str) -> str:
    """A field's name as a sentence would have it."""
    if "." in field:
        return field  # a path stays as it is typed
    return "round trip" if field == "rtt_ms" else title_of(field).replace("_", " ")


def link_types_in(table: "pd.DataFrame") -> "LinkTypes":
    """The links that give a table's paths their units. A table that was read from a CSV names none."""
    return dict(table.attrs.get(LINK_TYPES_ATTRIBUTE, {}))


def path_quantity(field: str, link_types: "LinkTypes | None" = None) -> "Quantity | None":
    """The kind of number in a field that is named by a path, such as `link.delay`."""
    if "." not in field:
        return None
    from icssim.profiles.path_units import quantity_named  # slow to import, and seldom needed

    return quantity_named(field, link_types)


def format_figure(field: str, value: object, link_types: "LinkTypes | None" = None) -> str:
    """A value with the unit that its field's name ends in, or that its path has."""
    if not isinstance(value, float):
        return str(value)
    if quantity := path_quantity(field, link_types):
        return quantity.worded(value)
    if field.endswith("_ms"):
        return format_ms(value)
    if field.endswith("_mj"):
        return format_mj(value)
    if field == "signings_per_charge":
        return f"{int(value):,}"
    if field.endswith("_ratio"):
        return f"{value:.4g}"
    return f"{value:g}"


def labelled(field: str, value: object, link_types: "LinkTypes | None" = None) -> str:
    """A name stands for itself, and a number needs its field, as in `round trip 20 ms`."""
    if isinstance(value, str):
        return value
    return f"{in_words(field)} {format_figure(field, value, link_types)}"


def in_common(descriptions: Sequence[Sequence[str]]) -> list[str]:
    """The phrases that every description has, in the order of the first."""
    return [phrase for phrase in descriptions[0] if all(phrase in each for each in descriptions)]


def counted(count: int, noun: str) -> str:
    """Such as `1 message` or `1,200 messages`."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(words: Sequence[str]) -> str:
    """Such as `a, b and c`."""
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
