"""What the figures of tables share: panels, the looks of curves, and tiles."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from icssim.profiles.path_units import LinkTypes
from icssim.reports.plots.style import COLOURS, LINE_STYLES, MARKERS, plain
from icssim.reports.wording import format_figure, in_words, link_types_in

_MOST_MARKERS = 14


def levels(table: pd.DataFrame, column: str) -> list[Any]:
    """A column's values, each once, in the order of the table."""
    return list(dict.fromkeys(table[column]))


def value_text(value: object) -> str:
    """A value as a label."""
    return plain(f"{value:g}" if isinstance(value, float) else value)


def named(column: str, value: object, link_types: LinkTypes | None = None) -> str:
    """A number means nothing in a legend or a title without its column."""
    if isinstance(value, str):
        return plain(value)
    return plain(f"{in_words(column)} = {format_figure(column, value, link_types)}")


def parts(table: pd.DataFrame, by: Sequence[str]) -> dict[str, pd.DataFrame]:
    """The rows of each panel, by its title."""
    if not by:
        return {"": table}
    groups = table.groupby(list(by), sort=False)
    title = partial(named, link_types=link_types_in(table))
    return {"\n".join(map(title, by, values)): rows for values, rows in groups}


def add_panels(
    figure: Figure, panels: dict[str, pd.DataFrame], across: int, share_y: bool = False
) -> list[tuple[Axes, pd.DataFrame]]:
    """A titled panel for each part, with its rows."""
    grid = figure.add_gridspec(math.ceil(len(panels) / across), across)
    added: list[tuple[Axes, pd.DataFrame]] = []
    for place, (title, rows) in enumerate(panels.items()):
        axes = figure.add_subplot(grid[place], sharey=added[0][0] if share_y and added else None)
        axes.set_title(title, fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
        added.append((axes, rows))
    return added


def curve_look(index: int, points: int = 1) -> dict[str, Any]:
    """Each curve has its own colour, dashes and marker, so that it can be told apart in grey too.

    Where curves coincide, each shows through the gaps in the next, and their hollow markers nest.
    """
    lap, place = divmod(index, len(COLOURS))
    step = math.ceil(points / _MOST_MARKERS)
    return {
        "color": COLOURS[place],
        "linestyle": LINE_STYLES[place],
        "linewidth": 1.3,
        "marker": MARKERS[(place + lap) % len(MARKERS)],
        "markersize": 7.5 - 1.1 * (place % 4),
        "markerfacecolor": "none",
        "markevery": (index % step, step),
    }


def add_tile(axes: Axes, column: int, row: int, **look: Any) -> None:
    """A square in a grid."""
    axes.bar(column, 1, 1, row - 0.5, edgecolor="white", **look)
