"""Side-by-side panels of one long table, as curves, bars or tiles, under one legend.

A column's name is its label, with a unit in its last part: `time_s` reads "Time (s)".
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from icssim.reports.plots.style import (
    LINE_STYLES,
    MARKERS,
    PALETTE,
    add_legend,
    label_log_axis,
    new_figure,
    plain,
)

_UNITS = {"s": "s", "ms": "ms", "mj": "mJ", "percent": "%", "creations": "base creations"}
_RATIOS = {"inner_ratio": "Inner ratio (verify / create)", "outer_ratio": "Outer ratio (time / base key's)"}
_COLOURS = (*PALETTE[:6], PALETTE[7], PALETTE[6])  # yellow last: a thin line of it is hard to see
_DARK = (PALETTE[0], PALETTE[2], PALETTE[5], PALETTE[7])


def column_label(column: str) -> str:
    if column in _RATIOS:
        return _RATIOS[column]
    *words, last = column.split("_")
    text = f"{' '.join(words)} ({_UNITS[last]})" if words and last in _UNITS else " ".join([*words, last])
    return text[0].upper() + text[1:]


def _levels(table: pd.DataFrame, column: str) -> list[Any]:
    return list(dict.fromkeys(table[column]))


def _panels(
    figure: Figure, table: pd.DataFrame, x: str, y: str, panel: str | None, across: int
) -> Iterator[tuple[Axes, pd.DataFrame]]:
    names = _levels(table, panel) if panel else [None]
    for index, name in enumerate(names, 1):
        axes = figure.add_subplot(math.ceil(len(names) / across), across, index)
        axes.set(xlabel=column_label(x), ylabel=column_label(y))
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
        if panel:
            axes.set_title(plain(name), fontsize=11)
        yield axes, table[table[panel] == name] if panel else table


def _figure(
    table: pd.DataFrame, panel: str | None, across: int | None, height: float = 3.6
) -> tuple[Figure, int]:
    count = len(_levels(table, panel)) if panel else 1
    across = across or count
    return new_figure(10.5, 0.5 + height * math.ceil(count / across)), across


def _name(column: str, value: object) -> str:
    """A number means nothing in a legend without its column."""
    return plain(value if isinstance(value, str) else f"{column} = {value}")


def curves(
    table: pd.DataFrame,
    *,
    x: str,
    y: str,
    colour: str,
    style: str | None = None,
    panel: str | None = None,
    level: float | None = None,
) -> Figure:
    """With a `level` to compare against, the panels mark it and share their scale."""
    figure, across = _figure(table, panel, None)
    colours, styles = _levels(table, colour), _levels(table, style) if style else []

    def look(colour_index: int | None, style_index: int) -> dict[str, Any]:
        marker = "" if style else MARKERS[colour_index or 0]
        return {
            "color": "grey" if colour_index is None else _COLOURS[colour_index],
            "linestyle": LINE_STYLES[style_index],
            "marker": marker,
            "markersize": 4,
        }

    for axes, part in _panels(figure, table, x, y, panel, across):
        for keys, line in part.groupby([colour, style] if style else [colour], sort=False):
            axes.plot(line[x], line[y], **look(colours.index(keys[0]), styles.index(keys[1]) if style else 0))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        if level is None:
            axes.set_ylim(bottom=0)
        else:
            axes.axhline(level, color="black", linewidth=0.8)
            axes.set_ylim(0.9 * table[y].min(), 1.05 * table[y].max())
        axes.grid(alpha=0.3)
    handles = [
        Line2D([], [], label=_name(colour, name), **look(index, 0)) for index, name in enumerate(colours)
    ]
    handles += [
        Line2D([], [], label=_name(style or "", name), **look(None, index))
        for index, name in enumerate(styles)
    ]
    add_legend(figure, handles)
    return figure


def bars(
    table: pd.DataFrame,
    *,
    x: str,
    y: str,
    colour: str,
    panel: str | None = None,
    across: int | None = None,
    log: bool = False,
) -> Figure:
    figure, across = _figure(table, panel, across, 3.2)
    colours = _levels(table, colour)
    for axes, part in _panels(figure, table, x, y, panel, across):
        places, width = _levels(part, x), 0.8 / len(_levels(part, colour))
        for index, (name, each) in enumerate(part.groupby(colour, sort=False)):
            centres = np.array([places.index(place) for place in each[x]]) - 0.4 + (index + 0.5) * width
            axes.bar(centres, each[y], width, color=_COLOURS[colours.index(name)], log=log)
        axes.set_xticks(range(len(places)), [plain(place) for place in places])
        axes.grid(axis="y", alpha=0.3)
        if log:
            axes.set_ylim(bottom=10 ** math.floor(math.log10(part[y].min()) - 0.1))
            label_log_axis(axes.yaxis, part[y].max() / part[y].min())
            axes.set_ylabel(f"{column_label(y)}, log scale")
    add_legend(
        figure,
        [Patch(color=_COLOURS[index], label=_name(colour, name)) for index, name in enumerate(colours)],
    )
    return figure


def tiles(table: pd.DataFrame, *, x: str, y: str, colour: str, text: str, panel: str | None = None) -> Figure:
    """A grid with a coloured, labelled tile a row of the table."""
    figure, across = _figure(table, panel, None)
    colours = sorted(_levels(table, colour))
    for axes, part in _panels(figure, table, x, y, panel, across):
        columns, rows = _levels(part, x), _levels(part, y)
        for tile in part.to_dict("records"):
            across_at, up_at, fill = (
                columns.index(tile[x]),
                rows.index(tile[y]),
                _COLOURS[colours.index(tile[colour])],
            )
            axes.bar(across_at, 0.9, 0.9, bottom=up_at - 0.45, color=fill)
            ink = "white" if fill in _DARK else "black"
            axes.text(across_at, up_at, plain(tile[text]), ha="center", va="center", color=ink, fontsize=9)
        axes.set_xticks(range(len(columns)), [plain(column) for column in columns])
        axes.set_yticks(range(len(rows)), [plain(row) for row in rows])
        axes.set(xlim=(-0.55, len(columns) - 0.45), ylim=(len(rows) - 0.45, -0.55))
    add_legend(
        figure,
        [Patch(color=_COLOURS[index], label=_name(colour, name)) for index, name in enumerate(colours)],
    )
    return figure
