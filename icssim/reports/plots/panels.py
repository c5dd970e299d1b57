"""Side-by-side panels of one long table, as curves, bars or tiles, under one legend.

A column's name is its label, with a unit in its last part: `time_s` reads "Time (s)".
"""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from icssim.reports.plots.drawing import add_panels, add_tile, curve_look, levels, named, parts
from icssim.reports.plots.style import (
    COLOURS,
    LINE_STYLES,
    PALETTE,
    add_legend,
    label_log_axis,
    new_figure,
    plain,
)

_UNITS = {"s": "s", "ms": "ms", "mj": "mJ", "percent": "%", "creations": "base creations"}
_RATIOS = {"inner_ratio": "Inner ratio (verify / create)", "outer_ratio": "Outer ratio (time / base key's)"}
_DARK = (PALETTE[0], PALETTE[2], PALETTE[5], PALETTE[7])


def column_label(column: str) -> str:
    if column in _RATIOS:
        return _RATIOS[column]
    *words, last = column.split("_")
    text = f"{' '.join(words)} ({_UNITS[last]})" if words and last in _UNITS else " ".join([*words, last])
    return text[0].upper() + text[1:]


def _panels(
    table: pd.DataFrame, x: str, y: str, panel: str | None, across: int | None = None, height: float = 3.6
) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    titled = parts(table, [panel] if panel else [])
    across = across or len(titled)
    figure = new_figure(10.5, 0.5 + height * math.ceil(len(titled) / across))
    panels = add_panels(figure, titled, across)
    for axes, _ in panels:
        axes.set(xlabel=column_label(x), ylabel=column_label(y))
    return figure, panels


def _add_patch_legend(figure: Figure, column: str, values: list[Any]) -> None:
    add_legend(
        figure, [Patch(color=COLOURS[index], label=named(column, name)) for index, name in enumerate(values)]
    )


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
    figure, panels = _panels(table, x, y, panel)
    colours, styles = levels(table, colour), levels(table, style) if style else []

    def look(name: object, points: int = 1) -> dict[str, Any]:
        """Where dashes stand for `style`, the small markers alone tell the colours apart in grey."""
        own = curve_look(colours.index(name), points)
        return own | {"linestyle": "-", "markersize": 4} if style else own

    for axes, part in panels:
        for keys, line in part.groupby([colour, style] if style else [colour], sort=False):
            dashes = {"linestyle": LINE_STYLES[styles.index(keys[1])]} if style else {}
            axes.plot(line[x], line[y], **look(keys[0], len(line)) | dashes)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        if level is None:
            axes.set_ylim(bottom=0)
        else:
            axes.axhline(level, color="black", linewidth=0.8)
            axes.set_ylim(0.9 * table[y].min(), 1.05 * table[y].max())
        axes.grid(alpha=0.3)
    handles = [Line2D([], [], label=named(colour, name), **look(name)) for name in colours]
    handles += [
        Line2D([], [], label=named(style or "", name), color="grey", linestyle=LINE_STYLES[index])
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
    """A group of bars for each `x`."""
    figure, panels = _panels(table, x, y, panel, across, 3.2)
    colours = levels(table, colour)
    for axes, part in panels:
        places, width = levels(part, x), 0.8 / len(levels(part, colour))
        for index, (name, each) in enumerate(part.groupby(colour, sort=False)):
            centres = np.array([places.index(place) for place in each[x]]) - 0.4 + (index + 0.5) * width
            axes.bar(centres, each[y], width, color=COLOURS[colours.index(name)], log=log)
        axes.set_xticks(range(len(places)), [plain(place) for place in places])
        axes.grid(axis="y", alpha=0.3)
        if log:
            axes.set_ylim(bottom=10 ** math.floor(math.log10(part[y].min()) - 0.1))
            label_log_axis(axes.yaxis, part[y].max() / part[y].min())
            axes.set_ylabel(f"{column_label(y)}, log scale")
    _add_patch_legend(figure, colour, colours)
    return figure


def tiles(table: pd.DataFrame, *, x: str, y: str, colour: str, text: str, panel: str | None = None) -> Figure:
    """A grid with a coloured, labelled tile a row of the table."""
    figure, panels = _panels(table, x, y, panel)
    colours = sorted(levels(table, colour))
    for axes, part in panels:
        columns, rows = levels(part, x), levels(part, y)
        for tile in part.to_dict("records"):
            across_at, up_at = columns.index(tile[x]), rows.index(tile[y])
            fill = COLOURS[colours.index(tile[colour])]
            add_tile(axes, across_at, up_at, color=fill, linewidth=2)
            ink = "white" if fill in _DARK else "black"
            axes.text(across_at, up_at, plain(tile[text]), ha="center", va="center", color=ink, fontsize=9)
        axes.set_xticks(range(len(columns)), [plain(column) for column in columns])
        axes.set_yticks(range(len(rows)), [plain(row) for row in rows])
        axes.set(xlim=(-0.55, len(columns) - 0.45), ylim=(len(rows) - 0.45, -0.55))
    _add_patch_legend(figure, colour, colours)
    return figure
