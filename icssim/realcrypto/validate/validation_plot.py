"""The measured ratios beside the report's, and predicted against measured times."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from icssim.reports.plots.style import MARKERS, PALETTE, label_log_axis, new_figure, plain

_GREY = "0.35"
_COLOURS = tuple(colour for colour in PALETTE if colour != "#F0E442")  # yellow dots vanish on white
_REPORT: dict[str, Any] = {"color": "black", "marker": "_", "ms": 16, "mew": 1.5, "ls": ""}


def _look(number: int) -> dict[str, Any]:
    """An algorithm's colour. Once the colours run out, the markers are hollow."""
    lap, place = divmod(number, len(_COLOURS))
    return {"color": _COLOURS[place], "mfc": "none" if lap % 2 else _COLOURS[place]}


def _beside_the_report(axes: Axes, ratios: pd.DataFrame, key: str, label: str) -> None:
    for number, (value, ends) in enumerate(zip(ratios[key], ratios[f"{key}_ci95"], strict=True)):
        axes.vlines(number, *ends, color=_look(number)["color"])
        axes.plot(number, value, "h", ms=8, **_look(number))
    axes.plot(ratios[f"report_{key}"].astype(float), **_REPORT)
    axes.set_xticks(ratios.index, list(map(plain, ratios["algorithm"])), rotation=30, ha="right")
    axes.set(yscale="log", ylabel=label, title=f"{key.capitalize()} ratios, with 95% intervals")
    low, high = axes.get_ylim()
    axes.set(xlim=(-0.5, len(ratios) - 0.5), ylim=(low / 1.3, high * 1.3))
    label_log_axis(axes.yaxis, high / low)


def validation_figure(ratios: pd.DataFrame, cases: pd.DataFrame, tolerance: float) -> Figure:
    """Above, a point an algorithm. Below, a point a case: its times, and its error with a 95% interval."""
    algorithms, schedules = list(cases["algorithm"].unique()), list(cases["schedule"].unique())
    figure = new_figure(11, 8.4)
    (inner, outer), (times, errors) = figure.subplots(2, 2)
    _beside_the_report(inner, ratios, "inner", "Time to verify over time to create")
    _beside_the_report(outer, ratios, "outer", "Time to create over the base key's")
    handles = [Line2D([], [], label="the report's phones", **_REPORT)]
    for number, algorithm in enumerate(algorithms):
        look = _look(number)
        handles.append(Line2D([], [], marker="h", ms=9, ls="", label=plain(algorithm), **look))
        for marker, schedule in zip(cycle(MARKERS), schedules, strict=False):
            own = cases[(cases["algorithm"] == algorithm) & (cases["schedule"] == schedule)]
            low, high = 100 * np.array(own["error_ci95"].tolist()).T
            errors.vlines(own["measured_ms"], low, high, color=look["color"], lw=0.8, alpha=0.5)
            for axes, shown in ((times, own["predicted_ms"]), (errors, 100 * own["error"])):
                axes.plot(own["measured_ms"], shown, marker, ms=5, **look)
    handles += [
        Line2D([], [], color=_GREY, marker=marker, ls="", label=plain(schedule))
        for marker, schedule in zip(cycle(MARKERS), schedules, strict=False)
    ]
    both = cases[["predicted_ms", "measured_ms"]].to_numpy()
    span = (both.min() / 1.3, both.max() * 1.3)
    handles += times.plot(span, span, color=_GREY, lw=0.8, zorder=0, label="exact prediction")
    band = errors.axhspan(
        -100 * tolerance, 100 * tolerance, color="0.92", zorder=0, label=f"tolerance, {100 * tolerance:.4g}%"
    )
    errors.axhline(0, color=_GREY, lw=0.8, zorder=0)
    times.set(yscale="log", ylim=span, ylabel="Predicted time (ms)", title="Predicted against measured")
    errors.set(ylabel="Error of the prediction (%)", title="Errors, with 95% intervals")
    for axes in (times, errors):
        axes.set(xscale="log", xlim=span, xlabel="Measured time (ms)")
    for axis in (times.xaxis, times.yaxis, errors.xaxis):
        label_log_axis(axis, span[1] / span[0])
    columns = 1 if len(handles) < 22 else 2
    figure.legend(handles=[*handles, band], loc="outside right upper", frameon=False, ncols=columns)
    return figure
