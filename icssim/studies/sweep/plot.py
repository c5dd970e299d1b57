"""A sweep as curves with intervals, or as a map of the winning schedule."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from icssim.base.arrays import Floats
from icssim.base.errors import InputError
from icssim.base.units import time_unit_for
from icssim.reports.plots.drawing import add_panels, add_tile, curve_look, levels, named, parts, value_text
from icssim.reports.plots.style import COLOURS, add_legend, label_log_axis, new_figure, plain
from icssim.reports.wording import format_figure, format_quantile, in_words, link_types_in, path_quantity
from icssim.studies.judge import SHORT_MARK, marked
from icssim.studies.sweep.layout import (
    FLOOR,
    HIGHER_IS_BETTER,
    JUDGED,
    RATIOS,
    FigureChoices,
    FigureLayout,
    has_figures,
    interval_columns,
    is_numeric,
    label_columns,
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
_DEADLINE: dict[str, Any] = {"color": "black", "linewidth": 1.2}
_ENDLESS: dict[str, Any] = {"marker": r"$\uparrow$", "markersize": 10, "color": "grey", "linestyle": ""}
_BEST: dict[str, Any] = {"markersize": 13.5, "markerfacecolor": "none", "color": "black", "linestyle": ""}
_PLAUSIBLE = {"mean_ms": ["low_ms", "high_ms"], JUDGED: ["deadline_low_ms", "deadline_high_ms"]}
_TITLES = {
    JUDGED: "time at the judged quantile",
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


def plot_sweep(
    table: pd.DataFrame,
    kind: str = "auto",
    y: str | None = None,
    *,
    x: str | None = None,
    colour: str | None = None,
    panel: str | None = None,
    log: str | bool | None = None,
) -> Figure:
    """Draw a sweep's table, as `sweep` returns it or as pandas reads its CSV.

    `y` is the column to draw: by default the ratio to a baseline, the quantile that a deadline judges, or
    the mean. `x`, `colour` and `panel` each take a key that varies. If `x` is a figure, like "energy_mj",
    the best schedule on each axis is marked. `log` is "x", "y", "both" or "none". `kind` is "curves", or
    "map" of the schedule with the best `y`; "auto" is a map where schedules and two more axes vary.
    """
    layout = lay_out(table, FigureChoices(kind, y, x, colour, panel, log))
    for column in (layout.y, layout.x):
        if layout.rows[column].isna().all():
            other = FLOOR if column == "energy_mj" else "completed"
            raise InputError(
                f"{column} is endless or unknown at every point; draw another column, such as {other}"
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
    if column == JUDGED and table["deadline_quantile"].nunique() == 1:
        title = f"time at {format_quantile(table['deadline_quantile'].max())}"
    if (quantity := path_quantity(column, link_types_in(table))) and is_numeric(table[column]):
        unit, size = quantity.unit_for(float(table[column].max()))
        return plain(f"{title} ({unit})" if unit else title), size
    if column.endswith("_ms") and is_numeric(table[column]):
        longest = float(table[column].abs().max())
        spans_units = 0 < 100 * table[column].min() < longest  # then seconds read better than hours
        unit, length = time_unit_for(min(longest, 1000) if spans_units else longest)
        return f"{title} ({unit})", length
    return plain(f"{title} (mJ)" if column.endswith("_mj") else title), 1.0


def _best(table: pd.DataFrame, column: str) -> str:
    """Such as `lowest mean time`."""
    end = "highest" if column in HIGHER_IS_BETTER else "lowest"
    return f"{end} {_scale(table, column)[0].partition(' (')[0]}"


def _panels(layout: FigureLayout, title: str) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    titled = parts(layout.rows, layout.panels)
    across = 2 if len(titled) == 4 else min(len(titled), 3)
    down = math.ceil(len(titled) / across)
    figure = new_figure(8 if across == 1 else 11, 1.2 + down * (3.4 if down == 1 else 2.8))
    figure.suptitle(title, fontsize=11)
    return figure, add_panels(figure, titled, across, share_y=not layout.is_map)


def _curves(layout: FigureLayout, everything: pd.DataFrame) -> Figure:
    """A schedule keeps the look that it has in `everything`, even if the baseline is left out."""
    table, x, y, colour = layout.rows, layout.x, layout.y, layout.second
    title = _setting(table).removeprefix("; ")
    if layout.along:
        first, *_, last = (format_figure(layout.along, each) for each in _places(table, layout.along))
        title += f"\nalong each curve: {in_words(layout.along)} from {first} to {last}"
    figure, panels = _panels(layout, title)
    (x_label, x_scale), (y_label, y_scale) = _scale(table, x), _scale(table, y)
    lines = {0: None}
    if colour:
        drawn = set(table[colour])
        lines = {index: name for index, name in enumerate(levels(everything, colour)) if name in drawn}
    places, numeric, is_tradeoff = levels(table, x), is_numeric(table[x]), x not in label_columns(table)
    band_name, ends = _band(table, y)
    is_joined = numeric and (layout.along or not is_tradeoff)
    unjoined: dict[str, Any] = {} if is_joined else {"linestyle": "", "markersize": 7, "markevery": None}
    marks: dict[str, Artist] = {}  # each kind once, for the legend
    for axes, part in panels:
        for index, name in lines.items():
            line = part[part[colour] == name] if colour else part
            if numeric:
                line = line.sort_values(layout.along or x)
                across = line[x].to_numpy(float) / x_scale
            else:  # side by side, so that close values do not hide each other
                shift = 0.6 * ((index + 0.5) / (max(lines) + 1) - 0.5)
                across = line[x].map(places.index).to_numpy(float) + shift
            look = curve_look(index, 1 if is_tradeoff else len(places)) | unjoined
            up = line[y].to_numpy(float) / y_scale
            axes.plot(across, up, **look)
            if (short := stops_short(line).to_numpy()).any():
                marks[f"{SHORT_MARK} of the contract"] = axes.plot(across[short], up[short], **_SHORT)[0]
            if ends:
                low, high = (line[end].to_numpy(float) / y_scale for end in ends)
                if numeric and not is_tradeoff:
                    axes.fill_between(across, low, high, color=look["color"], alpha=0.2)
                else:
                    axes.vlines(across, low, high, color=look["color"], alpha=0.25, linewidth=5)
                marks[band_name] = Patch(color="grey", alpha=0.25)
            if y == JUDGED:
                marks |= _mark_deadline(axes, line, across, y_scale)
        if is_tradeoff:
            marks |= _mark_best(axes, part, layout)
        if not numeric:
            axes.set_xticks(range(len(places)), list(map(value_text, places)), rotation=30, ha="right")
        if y in (*RATIOS, "diff_ms") and not (y == "diff_ms" and "y" in (layout.log or "")):
            axes.axhline(float(y in RATIOS), color="black", linewidth=0.8)  # the baseline
        axes.set(xlabel=x_label, ylabel=y_label)
        axes.grid(alpha=0.3)
    _share_scales([axes for axes, _ in panels], layout)
    handles: list[Artist] = [
        Line2D(
            [],
            [],
            label=named(colour, name, link_types_in(table)) if colour else y_label,
            **curve_look(index) | unjoined,
        )
        for index, name in lines.items()
    ]
    for label, mark in marks.items():
        mark.set_label(label)
    add_legend(figure, [*handles, *marks.values()])
    return figure


def _band(table: pd.DataFrame, y: str) -> tuple[str, list[str]]:
    """What surrounds a curve, and the columns of its ends. A plausible range hides an interval."""
    for name, ends in (("plausible range", _PLAUSIBLE.get(y)), ("95% interval", interval_columns(y))):
        if ends and ends[0] in table and (table[ends[0]] < table[ends[1]]).any():
            return name, ends
    return "", []


def _mark_deadline(axes: Axes, line: pd.DataFrame, across: Floats, scale: float) -> dict[str, Artist]:
    """Draw a curve's deadline, and an arrow wherever its quantile is endless, or plausibly so."""
    marks: dict[str, Artist] = {}
    if has_figures(line, "deadline_limit_ms"):
        limits = line["deadline_limit_ms"].to_numpy(float) / scale
        if limits.min() == limits.max():
            marks["deadline"] = axes.axhline(limits[0], **_DEADLINE)
        else:
            marks["deadline"] = axes.plot(across, limits, "_-", **_DEADLINE)[0]
    low, high = line.reindex(columns=_PLAUSIBLE[JUDGED]).to_numpy(float).T
    endless = across[line[JUDGED].isna() | (np.isnan(high) & ~np.isnan(low))]
    if len(endless):
        near_the_top, transform = [0.97] * len(endless), axes.get_xaxis_transform()
        axes.plot(endless, near_the_top, transform=transform, **_ENDLESS)
        marks["too many runs may fail"] = Line2D([], [], **_ENDLESS)
    return marks


def _mark_best(axes: Axes, part: pd.DataFrame, layout: FigureLayout) -> dict[str, Artist]:
    """In a trade-off, mark the rival that the judge puts first on each axis, or all who tie."""
    rival, marks = rival_column(part), dict[str, Artist]()
    if layout.second != rival:
        return marks
    settings = [rows for _, rows in part.groupby(layout.along)] if layout.along else [part]
    for column, marker in ((layout.y, "o"), (layout.x, "s")):
        best = pd.concat(rows[rows[rival].isin(leading_schedules(rows, column))] for rows in settings)
        if column not in (FLOOR, *RATIOS) and not best.empty:
            place = [
                best[each].to_numpy(float) / _scale(layout.rows, each)[1] for each in (layout.x, layout.y)
            ]
            marks[_best(layout.rows, column)] = axes.plot(*place, marker=marker, **_BEST)[0]
    return marks


def _share_scales(panels: list[Axes], layout: FigureLayout) -> None:
    """One scale for all panels. Upward it starts at zero, unless the values span a factor of 100."""
    first, across, up = panels[0], layout.rows[layout.x], layout.rows[layout.y]
    is_relative = layout.y in (*RATIOS, "diff_ms")
    log = layout.log
    if log is None:
        log = "y" if 0 < 100 * up.min() < up.max() and not is_relative else ""
    for other in panels[1:]:
        other.sharex(first)
    if across.dtype.kind == "i":
        first.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    for letter, values in (("x", across), ("y", up)):
        if letter in log and not (is_numeric(values) and values.min() > 0):
            raise InputError(
                f"a log scale needs numbers above zero, and {values.name} has others; leave it out"
            )
        if letter in log:
            first.set(**{f"{letter}scale": "log"})
            low, high = getattr(first, f"get_{letter}lim")()
            label_log_axis(getattr(first, f"{letter}axis"), high / low)
    if "y" not in log and not is_relative:
        first.set_ylim(0, 1.07 * first.get_ylim()[1])


def _winner_map(layout: FigureLayout) -> Figure:
    table, x, y, up = layout.rows, layout.x, layout.y, layout.second
    fills: dict[str, dict[str, Any]] = {
        name: {"facecolor": COLOURS[index % len(COLOURS)], "hatch": _HATCHES[index % len(_HATCHES)]}
        for index, name in enumerate(levels(table, rival_column(table)))
    }
    title = f"The {rival_column(table)} with the {_best(table, y)}"
    figure, panels = _panels(layout, title)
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
