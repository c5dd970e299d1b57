"""Predicted against measured times."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from icssim.reports.plots.style import MARKERS, PALETTE, label_log_axis, new_figure, plain

_GREY = "0.35"
_COLOURS = tuple(colour for colour in PALETTE if colour != "#F0E442")  # yellow dots vanish on white


def validation_figure(cases: pd.DataFrame, tolerance: float) -> Figure:
    """A point a case: its times on the left, and on the right its error with a 95% interval."""
    algorithms, schedules = list(cases["algorithm"].unique()), list(cases["schedule"].unique())
    figure = new_figure(11, 5.4)
    times, errors = figure.subplots(1, 2)
    handles = []
    for number, algorithm in enumerate(algorithms):
        colour = _COLOURS[number % len(_COLOURS)]
        fill = colour if number // len(_COLOURS) % 2 == 0 else "none"
        handles.append(
            Line2D([], [], color=colour, marker="h", mfc=fill, ms=9, ls="", label=plain(algorithm))
        )
        for marker, schedule in zip(cycle(MARKERS), schedules, strict=False):
            own = cases[(cases["algorithm"] == algorithm) & (cases["schedule"] == schedule)]
            low, high = 100 * np.array(own["error_ci95"].tolist()).T
            errors.vlines(own["measured_ms"], low, high, color=colour, lw=0.8, alpha=0.5)
            for axes, shown in ((times, own["predicted_ms"]), (errors, 100 * own["error"])):
                axes.plot(own["measured_ms"], shown, marker, color=colour, mfc=fill, ms=5)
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
