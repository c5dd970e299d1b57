"""The inner ratio and the cost indicator. A key has a colour, and a device a marker."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from icssim.base.errors import InputError
from icssim.reports.plots.drawing import curve_look, levels
from icssim.reports.plots.style import COLOURS, MARKERS, add_legend, label_log_axis, new_figure, plain
from icssim.reports.wording import counted

_GROUP = ("users", "prolongations")


def plot_ratios(table: pd.DataFrame) -> Figure:
    """Draw what `ratios` returns. The cost indicator runs over the users, or else the prolongations.

    What it does not run over is at its largest. So is the group, if there are more algorithms than colours.
    """
    has_curves = table["algorithm"].nunique() <= len(COLOURS)
    x = next((name for name in _GROUP if has_curves and table[name].nunique() > 1), None)
    fixed = {name: int(table[name].max()) for name in _GROUP if name != x}
    rows = table[(table[list(fixed)] == pd.Series(fixed)).all(axis=1) & (table["cost_indicator"] > 0)]
    if rows.empty:
        raise InputError("these profiles have no time for `verify`, so there is nothing to draw; add one")
    distinct = rows.round(9).drop_duplicates(["device", "algorithm", *_GROUP, "inner", "cost_indicator"])
    if (distinct.groupby("device")["state"].nunique() == 1).all():  # further states only repeat the first
        rows = distinct
    else:
        rows = rows.assign(device=rows["device"] + " (" + rows["state"] + ")")
    unlike = rows[rows.groupby("algorithm")["outer_base"].transform("nunique") > 1]
    for name, own in unlike.groupby("device"):  # or a device without short keys would seem the cheaper
        rows = rows.replace({"device": {name: f"{name}, base {' or '.join(levels(own, 'outer_base'))}"}})
    devices, algorithms = levels(rows, "device"), levels(rows, "algorithm")
    figure = new_figure(10.5, 4 + 0.06 * max(map(len, algorithms)))
    inner, cost = figure.subplots(1, 2)
    for (device, algorithm), own in rows.groupby(["device", "algorithm"], sort=False):
        number, place = devices.index(device), algorithms.index(algorithm)
        look = curve_look(place, len(own)) | _marker(number)
        beside = place + 0.6 * ((number + 0.5) / len(devices) - 0.5)
        inner.plot(beside, own["inner"].iloc[0], **look)
        cost.plot(sorted(own[x]) if x else beside, sorted(own["cost_indicator"]), **look)
    group = " and ".join(counted(count, name.removesuffix("s")) for name, count in fixed.items())
    bases = levels(rows, "outer_base")
    unit = plain(" or ".join(bases)) if len(bases) < 3 else "the family's base key"
    inner.set(title="Inner ratio", ylabel="Time to verify over time to create")
    cost.set(title=f"Cost indicator for {group}", ylabel=f"Creations with {unit}")
    for axes, column in ((inner, "inner"), (cost, "cost_indicator")):
        low, high = rows[column].min() / 1.4, rows[column].max() * 1.4
        axes.set(yscale="log", ylim=(low, high))
        label_log_axis(axes.yaxis, high / low)
        axes.grid(alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    for axes in (inner,) if x else (inner, cost):
        slant: dict[str, Any] = {"rotation": 45, "ha": "right"} if len(algorithms) > 4 else {}
        axes.set_xticks(range(len(algorithms)), list(map(plain, algorithms)), **slant)
        axes.set(xlabel="Algorithm and key size", xlim=(-0.5, len(algorithms) - 0.5))
    handles = [
        Line2D([], [], label=plain(name), color="0.3", ls="", mfc="none", **_marker(number))
        for number, name in enumerate(devices)
    ]
    if x:
        cost.set_xlabel(x.capitalize())
        cost.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
        for place, name in enumerate(algorithms):
            look = curve_look(place) | {"marker": "", "label": plain(name)}
            handles.append(Line2D([], [], **look))
    add_legend(figure, handles)
    return figure


def _marker(number: int) -> dict[str, Any]:
    """Markers differ in size, so that they nest where devices have the same ratios."""
    return {"marker": MARKERS[number % len(MARKERS)], "markersize": (9, 4.5, 7, 6)[number % 4]}
