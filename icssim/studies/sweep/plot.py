"""A sweep as curves with intervals, or as a map of the winning schedule."""

import math
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from icssim.base.errors import InputError
from icssim.base.units import time_unit_for
from icssim.reports.plots.drawing import add_panels, add_tile, curve_look, levels, named, parts, value_text
from icssim.reports.plots.style import COLOURS, add_legend, label_log_axis, new_figure, plain
from icssim.reports.wording import in_words, link_types_in, path_quantity
from icssim.studies.judge import SHORT_MARK, marked
from icssim.studies.sweep.layout import (
    RATIOS,
    FigureLayout,
    has_figures,
    interval_columns,
    is_numeric,
    lay_out,
    leading_schedules,
    rival_column,
    rows_that_ran,
    stops_short,
)

_MOST_TICKS = 10
_HATCHES = ("", "//", "..", "\\\\", "xx", "--", "||", "oo")
_TIED: dict[str, Any] = {"marker": "o", "markerfacecolor": "white", "color": "black", "linestyle": ""}
_SHORT: dict[str, Any] = {"marker": "x", "markersize": 11, "color": "black", "linestyle": ""}
_TITLES = {
    "mean_if_completed_ms": "mean time of finished runs",
    "baseline_signature_ratio": "signatures over the baseline's",
    "energy_mj": "energy of all users",
    "energy_floor_mj": "floor of the energy of all users",
    "mean_ms": "mean time",
    "diff_ms": "difference from the baseline",
    "baseline_ratio": "mean time over the baseline's",
    "rtt_ms": "round trip",
    "loss": "loss (share of attempts)",
    "completed": "share of runs completed",
}


def plot_sweep(table: pd.DataFrame, kind: str = "auto", y: str | None = None) -> Figure:
    """Draw a sweep's table, as `sweep` returns it or as pandas reads its CSV.

    `y` is the column to draw: by default the mean, or its ratio to the baseline if there is one. A map
    shows the schedule with the lowest `y`. `auto` is a map where schedules and two more axes vary.
    """
    layout = lay_out(table, kind, y)
    if layout.rows[layout.y].isna().all():
        other = "energy_floor_mj" if layout.y == "energy_mj" else "completed"
        raise InputError(
            f"{layout.y} is endless or unknown at every point; draw another column, such as {other}"
        )
    if layout.is_map:
        return _winner_map(layout)
    return _curves(layout, rows_that_ran(table))


def _setting(table: pd.DataFrame) -> str:
    """What all points have in common."""
    keys = [key for key in ("schedule", "users", "prolongations", "algorithm") if table[key].nunique() == 1]
    setting = ", ".join(named(key, table[key].dropna().iloc[0]) for key in keys)
    baselines = table["baseline"].dropna() if "baseline" in table else ()
    return setting + "".join(f"; baseline: {plain(name)}" for name in set(baselines))


def _scale(table: pd.DataFrame, column: str) -> tuple[str, float]:
    """A column's axis label, and what to divide its values by."""
    title = _TITLES.get(column, in_words(column))
    if (quantity := path_quantity(column, link_types_in(table))) and is_numeric(table[column]):
        unit, size = quantity.unit_for(float(table[column].max()))
        return plain(f"{title} ({unit})" if unit else title), size
    if column.endswith("_ms") and is_numeric(table[column]):
        longest = float(table[column].abs().max())
        spans_units = 0 < 100 * table[column].min() < longest  # then seconds read better than hours
        unit, length = time_unit_for(min(longest, 1000) if spans_units else longest)
        return f"{title} ({unit})", length
    return plain(f"{title} (mJ)" if column.endswith("_mj") else title), 1.0


def _panels(
    layout: FigureLayout, title: str, share_y: bool
) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    titled = parts(layout.rows, layout.panels)
    across = 2 if len(titled) == 4 else min(len(titled), 3)
    down = math.ceil(len(titled) / across)
    figure = new_figure(8 if across == 1 else 11, 1.2 + down * (3.4 if down == 1 else 2.8))
    figure.suptitle(title, fontsize=11)
    return figure, add_panels(figure, titled, across, share_y)


def _curves(layout: FigureLayout, everything: pd.DataFrame) -> Figure:
    """A schedule keeps the look that it has in `everything`, even if the baseline is left out."""
    table, x, y, colour = layout.rows, layout.x, layout.y, layout.second
    figure, panels = _panels(layout, _setting(table).removeprefix("; "), share_y=y in RATIOS)
    (x_label, x_scale), (y_label, y_scale) = _scale(table, x), _scale(table, y)
    lines = {0: None}
    if colour:
        drawn = set(table[colour])
        lines = {index: name for index, name in enumerate(levels(everything, colour)) if name in drawn}
    places, numeric, ends = levels(table, x), is_numeric(table[x]), interval_columns(y)
    is_plausible = y == "mean_ms" and has_figures(table, "low_ms")
    if is_plausible:  # it is far wider than the interval
        ends = ["low_ms", "high_ms"]
    has_band = ends[0] in table and bool((table[ends[0]] < table[ends[1]]).any())
    unjoined: dict[str, Any] = {} if numeric else {"linestyle": "", "markersize": 7, "markevery": None}
    for axes, part in panels:
        for index, name in lines.items():
            line = part[part[colour] == name] if colour else part
            if numeric:
                line = line.sort_values(x)
                across = line[x].to_numpy(float) / x_scale
            else:  # side by side, so that close values do not hide each other
                shift = 0.6 * ((index + 0.5) / (max(lines) + 1) - 0.5)
                across = line[x].map(places.index).to_numpy(float) + shift
            look = curve_look(index, len(places)) | unjoined
            axes.plot(across, line[y].to_numpy(float) / y_scale, **look)
            if (short := stops_short(line).to_numpy()).any():
                axes.plot(across[short], line[y].to_numpy(float)[short] / y_scale, **_SHORT)
            if has_band:
                low, high = (line[end].to_numpy(float) / y_scale for end in ends)
                band = axes.fill_between if numeric else axes.vlines
                band(across, low, high, color=look["color"], alpha=0.25)
        if not numeric:
            axes.set_xticks(range(len(places)), list(map(value_text, places)), rotation=30, ha="right")
        elif table[x].dtype.kind == "i":
            axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
        _scale_upward(axes, part[y], y)
        axes.set(xlabel=x_label, ylabel=y_label)
        axes.grid(alpha=0.3)
    handles: list[Artist] = [
        Line2D(
            [],
            [],
            label=named(colour, name, link_types_in(table)) if colour else y_label,
            **curve_look(index) | unjoined,
        )
        for index, name in lines.items()
    ]
    if stops_short(table).any():
        handles.append(Line2D([], [], label=f"{SHORT_MARK} of the contract", **_SHORT))
    if has_band:
        handles.append(
            Patch(color="grey", alpha=0.25, label="plausible range" if is_plausible else "95% interval")
        )
    add_legend(figure, handles)
    return figure


def _scale_upward(axes: Axes, values: "pd.Series[Any]", y: str) -> None:
    """Mark where the baseline lies, or else start at zero, unless the values span a factor of 100."""
    if y in (*RATIOS, "diff_ms"):
        axes.axhline(float(y in RATIOS), color="black", linewidth=0.8)
    elif 0 < 100 * values.min() < values.max():
        axes.set_yscale("log")
        label_log_axis(axes.yaxis, values.max() / values.min())
    else:
        axes.set_ylim(0, 1.05 * axes.get_ylim()[1])


def _winner_map(layout: FigureLayout) -> Figure:
    table, x, y, up = layout.rows, layout.x, layout.y, layout.second
    fills: dict[str, dict[str, Any]] = {
        name: {"facecolor": COLOURS[index % len(COLOURS)], "hatch": _HATCHES[index % len(_HATCHES)]}
        for index, name in enumerate(levels(table, rival_column(table)))
    }
    title = f"The {rival_column(table)} with the lowest {_scale(table, y)[0].partition(' (')[0]}"
    figure, panels = _panels(layout, title, share_y=False)
    columns, rows = _places(table, x), _places(table, up) if up else [0]
    any_close = any_blank = False
    for axes, part in panels:
        for values, cell in part.groupby([x, up] if up else [x], sort=False):
            leading = leading_schedules(cell, y)
            column, row = columns.index(values[0]), rows.index(values[1]) if up else 0
            if leading:
                add_tile(axes, column, row, **fills[leading[0]])
            else:
                any_blank = True
            if len(leading) > 1:
                any_close = True
                axes.plot(column, row, **_TIED)
        _label_places(axes.xaxis, table, x)
        if up:
            _label_places(axes.yaxis, table, up)
        else:
            axes.set_yticks([])
        axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(-0.5, len(rows) - 0.5))
    short = set(table["schedule"][stops_short(table)])
    handles: list[Artist] = [
        Patch(edgecolor="white", label=plain(marked(name, name in short)), **fill)
        for name, fill in fills.items()
    ]
    if any_blank:
        handles.append(Patch(edgecolor="grey", facecolor="white", label="no winner"))
    if any_close:
        handles.append(Line2D([], [], label="tied with the runner-up", **_TIED))
    add_legend(figure, handles)
    return figure


def _label_places(axis: Axis, table: pd.DataFrame, column: str) -> None:
    places = _places(table, column)
    title, scale = _scale(table, column)
    ticks = range(0, len(places), math.ceil(len(places) / _MOST_TICKS))
    texts = [value_text(places[tick] if scale == 1 else places[tick] / scale) for tick in ticks]
    slant: dict[str, Any] = {}
    if isinstance(axis, XAxis) and sum(map(len, texts)) > 28:
        slant = {"rotation": 40, "ha": "right"}
    axis.set_ticks(ticks, texts, **slant)
    axis.set_label_text(title)


def _places(table: pd.DataFrame, column: str) -> list[Any]:
    values = levels(table, column)
    return sorted(values) if is_numeric(table[column]) else values
