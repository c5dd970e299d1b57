"""Times against one number, with the places marked at which the answer changes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from icssim.base.errors import InputError
from icssim.base.units import time_unit_for
from icssim.reports.plots.drawing import curve_look
from icssim.reports.plots.style import add_legend, label_log_axis, new_figure, plain

_MOST_NAMED_MARKS = 3
_MARKER_SPACING = 0.09  # of the panel's diagonal; the points themselves crowd around a crossing

Mark = tuple[float, float, float, str]
"""A crossing's value, the ends of its interval, and its value in words."""


class Scale(NamedTuple):
    """The horizontal axis."""

    title: str
    unit: str
    size: float
    """Of that unit, by which values are divided."""
    is_logarithmic: bool
    is_discrete: bool


def plot_break_even(
    curves: pd.DataFrame,
    across: Scale,
    statistic: str,
    deadlines_ms: Sequence[float],
    marks: Sequence[Mark],
    title: str,
) -> Figure:
    """`curves` has the rows of `BreakEven.curves`, and `deadlines_ms` is empty or has one for each value."""
    curves = curves.replace(np.inf, np.nan)
    if curves["time_ms"].isna().all():
        raise InputError("the time is endless at every value, so there is nothing to draw")
    times = pd.concat([curves["time_ms"], pd.Series(deadlines_ms, dtype=float)])
    unit, length = time_unit_for(times.median())
    figure = new_figure(8, 4.8)
    figure.suptitle(plain(title), fontsize=11)
    axes = figure.add_subplot()
    _draw_curves(axes, curves, across, length)
    if deadlines_ms:
        values = curves["value"] / across.size
        axes.plot(values, np.divide(deadlines_ms, length), color="black", linewidth=0.9, label="deadline")
    _draw_marks(axes, marks, across.size)
    if across.is_logarithmic:
        axes.set_xscale("log")
        label_log_axis(axes.xaxis, curves["value"].max() / curves["value"].min())
    elif curves["value"].dtype.kind == "i":
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    if 0 < (10 if across.is_logarithmic else 30) * times.min() < times.max():
        axes.set_yscale("log")
        label_log_axis(axes.yaxis, times.max() / times.min())
    else:
        axes.set_ylim(bottom=0)
    x_label = f"{across.title} ({across.unit})" if across.unit else across.title
    axes.set(xlabel=plain(x_label), ylabel=f"time, {statistic} ({unit})")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)
    add_legend(figure, axes.get_legend_handles_labels()[0])
    return figure


def _draw_curves(axes: Axes, curves: pd.DataFrame, across: Scale, length_ms: float) -> None:
    for index, (name, line) in enumerate(curves.groupby("name", sort=False)):
        values, look = line["value"] / across.size, curve_look(index, len(line))
        if not across.is_discrete:
            look["markevery"] = (index % 4 * _MARKER_SPACING / 4, _MARKER_SPACING)
        axes.plot(values, line["time_ms"] / length_ms, label=plain(name), **look)
        low, high = line["low_ms"] / length_ms, line["high_ms"] / length_ms
        axes.fill_between(values, low, high, color=look["color"], alpha=0.25, linewidth=0)


def _draw_marks(axes: Axes, marks: Sequence[Mark], size: float) -> None:
    named = ", ".join(words for *_, words in marks) if len(marks) <= _MOST_NAMED_MARKS else ""
    label = f"break-even: {named}" if named else "break-even"
    for value, low, high, _ in marks:
        axes.axvline(value / size, color="0.3", linewidth=0.9, linestyle=(0, (1, 2)), label=label)
        axes.axvspan(low / size, high / size, color="0.5", alpha=0.15, linewidth=0)
        label = "_once"
