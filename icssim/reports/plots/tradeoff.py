"""A plan's options: what less risk costs in time, and what speed costs in energy."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from icssim.base.errors import InputError
from icssim.base.units import MS_PER_HOUR, time_unit_for
from icssim.reports.plots.drawing import curve_look, named
from icssim.reports.plots.style import PALETTE, add_legend, label_log_axis, new_figure
from icssim.reports.wording import link_types_in

_STAR: dict[str, Any] = {
    "marker": "*",
    "markersize": 19,
    "markerfacecolor": "none",
    "markeredgecolor": "black",
    "linestyle": "",
}


def plot_tradeoff(options: pd.DataFrame, deadline_ms: float, quantile: str, has_choice: bool) -> Figure:
    """`options` come best first. The best of each schedule, timing and algorithm are drawn."""
    shown = options.dropna(subset=["time_ms"])
    if shown.empty:
        raise InputError("no option ever finishes, so there is nothing to draw; leave out --plot")
    unit, length = time_unit_for(deadline_ms)
    lines = _leading_lines(
        shown.assign(
            time=shown["time_ms"] / length,
            worst=shown["worst_ms"].astype(float) / length,
            risk=shown["risk_ms"].astype(float) / MS_PER_HOUR,
        )
    )
    drawn = pd.concat(lines.values())
    if drawn["risk"].nunique() > 1:
        across = {"risk": "risk (h)"}
    elif drawn["prolongations"].nunique() > 1:
        across = {"prolongations": "prolongations (more is less risk)"}
    else:
        across = {} if drawn["energy_mj"].notna().any() else {"place": "option, best first"}
    across |= {"energy_mj": "energy of all users (mJ)"} if drawn["energy_mj"].notna().any() else {}
    figure = new_figure(11 if len(across) > 1 else 9.5, 5.8)
    for axes, (column, title) in zip(
        figure.subplots(1, len(across), squeeze=False)[0], across.items(), strict=True
    ):
        for index, (name, line) in enumerate(lines.items()):
            line = line.sort_values("time")
            axes.plot(line[column], line["time"], label=name, **curve_look(index))
            axes.vlines(
                line[column], line["time"], line["worst"], color=curve_look(index)["color"], alpha=0.4
            )
        if drawn["worst"].notna().any():
            axes.plot([], [], "|", markersize=12, color="grey", label="up to its plausible worst")
        axes.axhline(deadline_ms / length, color="black", linewidth=0.8, label="deadline")
        if has_choice:
            axes.plot(drawn[column].iloc[0], drawn["time"].iloc[0], label="the choice", **_STAR)
        _scales(axes, drawn[column], drawn["time"])
        axes.set(xlabel=title, ylabel=f"time at {quantile} ({unit})")
    add_legend(figure, axes.get_legend_handles_labels()[0])
    return figure


def _leading_lines(options: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """As many configurations as there are colours: each algorithm's best, and then the next best."""
    figures: tuple[str, ...] = (
        "prolongations",
        "risk_ms",
        "risk",
        "time_ms",
        "time",
        "mean_ms",
        "energy_mj",
        "verdict",
    )
    figures += ("worst_ms", "worst", "low_ms", "high_ms")
    keys = [name for name in options.columns if name not in figures and options[name].notna().all()]
    kinds = options.drop_duplicates([key for key in keys if key != "order"])
    kinds = kinds.iloc[
        kinds.duplicated("algorithm").to_numpy().argsort(kind="stable")[: len(PALETTE)]
    ].sort_index()
    telling = [key for key in keys if kinds[key].nunique() > 1] or keys
    return {
        ", ".join(named(key, kind[key], link_types_in(options)) for key in telling): options[
            (options[keys] == kind[keys]).all(axis="columns")
        ].assign(place=place)
        for place, (_, kind) in enumerate(kinds.iterrows(), 1)
    }


def _scales(axes: Axes, x: "pd.Series[float]", y: "pd.Series[float]") -> None:
    """Time is nearly linear in the prolongations, so on these scales a line between options stays true."""
    if x.dtype.kind == "i":
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    elif 0 < 5 * x.min() < x.max() and y.min() > 0:
        axes.set(xscale="log", yscale="log")
        label_log_axis(axes.xaxis, x.max() / x.min())
        label_log_axis(axes.yaxis, y.max() / y.min())
    axes.grid(alpha=0.3)
