"""A sweep as curves with intervals, or as a map of the winning schedule."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from icssim.base.errors import InputError
from icssim.base.units import time_unit_for
from icssim.reports.plots.style import (
    LINE_STYLES,
    MARKERS,
    PALETTE,
    add_legend,
    label_log_axis,
    new_figure,
    plain,
)
from icssim.reports.plots.sweep_layout import RATIOS, Layout, is_numeric, lay_out, rows_that_ran

_MOST_TICKS = 10
_TITLES = {
    "mean_if_completed_ms": "mean time of finished runs",
    "baseline_signature_ratio": "signatures over the baseline's",
    "energy_mj": "known energy of all users",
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
        raise InputError(
            f"{layout.y} is endless or unknown at every point; draw another column, such as completed"
        )
    if layout.is_map:
        return _winner_map(layout)
    return _curves(layout, rows_that_ran(table))


def _setting(table: pd.DataFrame) -> str:
    """What all points have in common."""
    keys = [key for key in ("schedule", "users", "prolongations", "algorithm") if table[key].nunique() == 1]
    setting = ", ".join(_name(key, table[key].dropna().iloc[0]) for key in keys)
    baselines = table["baseline"].dropna() if "baseline" in table else ()
    return setting + "".join(f"; baseline: {plain(name)}" for name in set(baselines))


def _scale(table: pd.DataFrame, column: str) -> tuple[str, float]:
    """A column's axis label, and what to divide its values by."""
    title = _TITLES.get(column, column.removesuffix("_ms").removesuffix("_mj").replace("_", " "))
    if column.endswith("_ms") and is_numeric(table[column]):
        longest = float(table[column].abs().max())
        spans_units = 0 < 100 * table[column].min() < longest  # then seconds read better than hours
        unit, length = time_unit_for(min(longest, 1000) if spans_units else longest)
        return f"{title} ({unit})", length
    return plain(f"{title} (mJ)" if column.endswith("_mj") else title), 1.0


def _text(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _name(column: str, value: Any) -> str:
    return plain(value if isinstance(value, str) else f"{column} = {_text(value)}")


def _panels(
    table: pd.DataFrame, by: Sequence[str], share_y: bool
) -> tuple[Figure, Iterator[tuple[Axes, pd.DataFrame]]]:
    groups = list(table.groupby(list(by), sort=False)) if by else [((), table)]
    across = len(groups) if len(groups) <= 3 else 2 if len(groups) == 4 else 3
    down = math.ceil(len(groups) / across)
    figure = new_figure(8 if across == 1 else 11, 1.2 + down * (3.4 if down == 1 else 2.8))

    def panels() -> Iterator[tuple[Axes, pd.DataFrame]]:
        for number, (values, part) in enumerate(groups, 1):
            axes = figure.add_subplot(
                down, across, number, sharey=figure.axes[0] if share_y and number > 1 else None
            )
            axes.set_title("\n".join(map(_name, by, values)), fontsize=10)
            yield axes, part

    return figure, panels()


def _look(index: int, points: int, joined: bool) -> dict[str, Any]:
    lap, place = divmod(index, len(PALETTE))
    marker = MARKERS[place] if points <= 30 or not joined else ""
    return {
        "color": PALETTE[place],
        "linestyle": LINE_STYLES[lap % len(LINE_STYLES)] if joined else "",
        "marker": marker,
        "markersize": 4 if joined else 7,
    }


def _curves(layout: Layout, everything: pd.DataFrame) -> Figure:
    """A schedule keeps the colour that it has in `everything`, even if the baseline is left out."""
    table, x, y, colour = layout.rows, layout.x, layout.y, layout.second
    lines = dict(enumerate(dict.fromkeys(everything[colour]))) if colour else {0: None}
    lines = {index: name for index, name in lines.items() if not colour or name in set(table[colour])}
    figure, panels = _panels(table, layout.panels, share_y=y in RATIOS)
    figure.suptitle(_setting(table).removeprefix("; "), fontsize=11)
    (x_label, x_scale), (y_label, y_scale) = _scale(table, x), _scale(table, y)
    places = list(dict.fromkeys(table[x]))
    numeric = is_numeric(table[x])
    ends = [f"{y.removesuffix('_ms')}_ci95_{end}_ms" for end in ("low", "high")]
    has_band = ends[0] in table and bool((table[ends[0]] < table[ends[1]]).any())
    for axes, part in panels:
        for index, name in lines.items():
            line = part[part[colour] == name] if colour else part
            line = line.sort_values(x) if numeric else line
            if numeric:
                across = line[x].to_numpy(float) / x_scale
            else:  # side by side, so that close values do not hide each other
                across = line[x].map(places.index).to_numpy(float) + 0.6 * (
                    (index + 0.5) / (max(lines) + 1) - 0.5
                )
            look = _look(index, len(places), numeric)
            axes.plot(across, line[y].to_numpy(float) / y_scale, **look)
            if has_band:
                low, high = (line[end].to_numpy(float) / y_scale for end in ends)
                band = axes.fill_between if numeric else axes.vlines
                band(across, low, high, color=look["color"], alpha=0.25)
        if not numeric:
            axes.set_xticks(
                range(len(places)), [plain(_text(each)) for each in places], rotation=30, ha="right"
            )
        elif table[x].dtype.kind == "i":
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        if y in (*RATIOS, "diff_ms"):
            axes.axhline(float(y in RATIOS), color="black", linewidth=0.8)
        elif 0 < 100 * part[y].min() < part[y].max():
            axes.set_yscale("log")
            label_log_axis(axes.yaxis, part[y].max() / part[y].min())
        else:
            axes.set_ylim(bottom=0)
        axes.set(xlabel=x_label, ylabel=y_label)
        axes.grid(alpha=0.3)
    handles: list[Artist] = [
        Line2D([], [], label=_name(colour, name) if colour else y_label, **_look(index, len(places), numeric))
        for index, name in lines.items()
    ]
    add_legend(figure, handles + [Patch(color="grey", alpha=0.25, label="95% interval")] * has_band)
    return figure


def _winner_map(layout: Layout) -> Figure:
    table, x, y, up = layout.rows, layout.x, layout.y, layout.second
    schedules = list(dict.fromkeys(table["schedule"]))
    figure, panels = _panels(table, layout.panels, share_y=False)
    figure.suptitle(f"The schedule with the lowest {_scale(table, y)[0].partition(' (')[0]}")
    columns, rows = _places(table, x), _places(table, up) if up else [0]
    any_close = False
    for axes, part in panels:
        for values, cell in part.dropna(subset=[y]).groupby([x, up] if up else [x], sort=False):
            ranked = cell.sort_values(y, kind="stable")
            across, height = columns.index(values[0]), rows.index(values[1]) if up else 0
            close = _is_close(ranked, y)
            any_close |= close
            fill = PALETTE[schedules.index(ranked["schedule"].iloc[0])]
            axes.bar(
                across, 1, 1, height - 0.5, color=fill, edgecolor="white", hatch="////" if close else None
            )
        for name, places, axis in ((x, columns, axes.xaxis), (up, rows, axes.yaxis)):
            title, scale = _scale(table, name) if name else ("", 1.0)
            ticks = range(0, len(places) if name else 0, -(-len(places) // _MOST_TICKS))
            texts = [plain(_text(places[tick] if scale == 1 else places[tick] / scale)) for tick in ticks]
            slanted = axis is axes.xaxis and sum(map(len, texts)) > 28
            slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if slanted else {}
            axis.set_ticks(ticks, texts, **slant)
            axis.set_label_text(title)
        axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(-0.5, len(rows) - 0.5))
    handles = [Patch(color=PALETTE[index], label=plain(name)) for index, name in enumerate(schedules)]
    close_call = Patch(facecolor="grey", edgecolor="white", hatch="////", label="tied with the runner-up")
    add_legend(figure, handles + [close_call] * any_close)
    return figure


def _places(table: pd.DataFrame, column: str) -> list[Any]:
    values = list(dict.fromkeys(table[column]))
    return sorted(values) if is_numeric(table[column]) else values


def _is_close(ranked: pd.DataFrame, y: str) -> bool:
    """Whether the two best are equal, or their intervals overlap."""
    if len(ranked) < 2:
        return False
    low, high = (f"{y.removesuffix('_ms')}_ci95_{end}_ms" for end in ("low", "high"))
    overlap = low in ranked and ranked[low].iloc[1] <= ranked[high].iloc[0]
    return bool(overlap) or math.isclose(ranked[y].iloc[0], ranked[y].iloc[1])
