"""Figures of a profile's times: histogram, cumulative curve, time series and error bars.

Each takes a table with a row a figure and the columns `series`, `algorithm`, `operation`, `samples` (raw
times or None), `quantiles` (evenly spaced), and `mean`, `median`, `sd`, `min` and `max`, all in ms.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from icssim.base.units import time_unit_for
from icssim.reports.plots.style import LINE_STYLES, MARKERS, PALETTE, label_log_axis, new_figure, plain

_WIDE_RANGE = 30  # past this ratio of longest to shortest, a linear axis shows nothing
_MANY_POINTS = 1_000
_INCHES_A_LETTER = 0.085
_BAR_KEY = (
    Line2D([], [], color="black", marker="o", linestyle="", label="mean"),
    Line2D([], [], color="black", marker="|", markersize=12, linestyle="", label="median"),
    Line2D([], [], color="grey", linewidth=6, alpha=0.6, label="± 1 standard deviation"),
    Line2D([], [], color="black", linewidth=1, label="range, as far as known"),
)


class _Scale:
    """The unit and the kind of axis that suit some times."""

    def __init__(self, times: Sequence[float]) -> None:
        self.low, self.high = float(np.nanmin(times)), float(np.nanmax(times))
        self.logarithmic = self.low > 0 and self.high > _WIDE_RANGE * self.low
        unit, self.length = ("ms", 1.0) if self.logarithmic else time_unit_for(self.high)
        self.label = f"time ({unit.replace('u', 'µ')})"

    def apply(self, axes: Axes, direction: str = "x") -> None:
        axis = axes.xaxis if direction == "x" else axes.yaxis
        axis.set_label_text(self.label)
        if self.logarithmic:
            axes.set(**{f"{direction}scale": "log"})
            label_log_axis(axis, most_ticks=5 if self.high < 1e5 else 4)
        else:
            axis.set_major_locator(MaxNLocator(5))
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:.10g}"))


def _extent(rows: pd.DataFrame) -> _Scale:
    return _Scale([*rows["min"], *rows["mean"], *rows["max"]])


def _raw(axes: Axes, rows: pd.DataFrame) -> pd.DataFrame:
    raw = rows[rows["samples"].notna()]
    if raw.empty:
        axes.text(0.5, 0.5, "no raw samples", ha="center", transform=axes.transAxes, color="grey")
        axes.set(xticks=[], yticks=[])
    return raw


def _histogram(axes: Axes, rows: pd.DataFrame) -> None:
    if (raw := _raw(axes, rows)).empty:
        return
    scale = _extent(raw)
    count = int(np.clip(3 * np.sqrt(max(map(len, raw["samples"]))), 10, 80))
    margin = 0.0 if scale.high > scale.low * 1.0001 else scale.high / 100 or 1.0
    spaced = np.geomspace if scale.logarithmic else np.linspace
    edges = spaced(scale.low - margin, scale.high + margin, count + 1)
    for row in raw.to_dict("records"):
        shares = 100 * np.histogram(row["samples"], edges)[0] / len(row["samples"])
        axes.stairs(shares, edges / scale.length, color=row["colour"], fill=True, alpha=0.3)
        axes.stairs(shares, edges / scale.length, color=row["colour"], linestyle=row["line"])
    scale.apply(axes)
    axes.set_ylabel("share of samples (%)")


def _cumulative(axes: Axes, rows: pd.DataFrame) -> None:
    scale = _Scale([end for quantiles in rows["quantiles"] for end in (quantiles[0], quantiles[-1])])
    for row in rows.to_dict("records"):
        times = np.append(row["quantiles"][0], row["quantiles"]) / scale.length
        shares = np.linspace(0, 100, len(times))
        axes.step(times, shares, where="post", color=row["colour"], linestyle=row["line"])
    scale.apply(axes)
    axes.set_ylabel("share at most this long (%)")


def _series(axes: Axes, rows: pd.DataFrame) -> None:
    if (raw := _raw(axes, rows)).empty:
        return
    scale = _extent(raw)
    for row in raw.to_dict("records"):
        times = row["samples"] / scale.length
        many = len(times) > _MANY_POINTS
        look = {"color": row["colour"], "markersize": 1 if many else 3, "rasterized": many}
        axes.plot(np.arange(1, len(times) + 1), times, row["marker"], **look)
    scale.apply(axes, "y")
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.set_xlabel("sample, in the order taken")


def _error_bars(axes: Axes, rows: pd.DataFrame, places: Sequence[int] | None = None) -> None:
    scale = _extent(rows)
    for place, row in zip(places or range(len(rows)), rows.to_dict("records"), strict=True):
        low, median, mean, high, sd = (
            row[key] / scale.length for key in ("min", "median", "mean", "max", "sd")
        )
        floor = np.fmax(low, mean / 10 if scale.logarithmic else 0)
        axes.hlines(place, low, np.nanmax([median, mean, high]), color=row["colour"], linewidth=1)
        axes.hlines(
            place, np.maximum(mean - sd, floor), mean + sd, color=row["colour"], linewidth=6, alpha=0.4
        )
        axes.plot(median, place, "|", color="black", markersize=12)
        axes.plot(mean, place, row["marker"], color=row["colour"], markersize=5)
    scale.apply(axes)
    axes.grid(axis="x", alpha=0.3)
    if places is None:
        axes.set(yticks=[], ylim=(len(rows) - 0.5, -0.5))


KINDS: dict[str, tuple[str, Callable[[Axes, pd.DataFrame], None]]] = {
    "histogram": ("histogram", _histogram),
    "cumulative": ("cumulative", _cumulative),
    "series": ("time series", _series),
    "errorbars": ("error bars", _error_bars),
}


def _styled(table: pd.DataFrame) -> pd.DataFrame:
    """Give each series its look. Past the palette's end, the line and the marker still differ."""
    numbers = pd.factorize(table["series"])[0]
    laps = numbers // len(PALETTE)
    return table.assign(
        colour=[PALETTE[number % len(PALETTE)] for number in numbers],
        line=[LINE_STYLES[lap % len(LINE_STYLES)] for lap in laps],
        marker=[MARKERS[lap % len(MARKERS)] for lap in laps],
    )


def _series_key(table: pd.DataFrame) -> list[Line2D]:
    return [
        Line2D(
            [],
            [],
            color=row["colour"],
            linestyle=row["line"],
            marker=row["marker"],
            label=plain(row["series"]),
        )
        for row in table.drop_duplicates("series").to_dict("records")
    ]


def _figure_with_legend(width: float, height: float, handles: list[Line2D]) -> Figure:
    widest = max(len(str(handle.get_label())) for handle in handles) * _INCHES_A_LETTER + 0.7
    columns = max(1, min(len(handles), int(width / widest)))
    figure = new_figure(width, height + 0.25 * -(-len(handles) // columns))
    figure.legend(handles=handles, loc="outside lower center", ncols=columns, frameon=False)
    return figure


def distribution_figure(table: pd.DataFrame, kinds: Sequence[str]) -> Figure:
    """A row of panels for each algorithm and operation, with a column for each kind."""
    table = _styled(table)
    groups = list(table.groupby(["algorithm", "operation"], sort=False))
    key = [*_series_key(table), *(_BAR_KEY if "errorbars" in kinds else ())]
    figure = _figure_with_legend(max(3.6 * len(kinds), 7), 2.7 * len(groups) + 0.3, key)
    for panels, (names, rows) in zip(
        figure.subplots(len(groups), len(kinds), squeeze=False), groups, strict=True
    ):
        for axes, kind in zip(panels, kinds, strict=True):
            title, draw = KINDS[kind]
            draw(axes, rows)
            axes.set_title(plain(f"{' '.join(map(str, names)).strip()}: {title}"), fontsize="medium")
    return figure


def error_bar_figure(table: pd.DataFrame) -> Figure:
    """A panel for each operation, with a bar for each algorithm in each state of each device."""
    table = _styled(table)
    bars = table[["algorithm", "series"]].drop_duplicates()
    bars = bars.iloc[np.argsort(pd.factorize(bars["algorithm"])[0], kind="stable")]
    places = {(algorithm, series): place for place, (algorithm, series) in enumerate(bars.to_numpy())}
    several = table["series"].nunique() > 1
    labels = [
        ", ".join(filter(None, (name, series))) if several or not name else name for name, series in places
    ]
    groups = list(table.groupby("operation", sort=False))
    width = 3.2 * len(groups) + _INCHES_A_LETTER * max(map(len, labels))
    key = [*(() if several else _series_key(table)), *_BAR_KEY]  # several series are named beside their bars
    figure = _figure_with_legend(max(width, 7), 0.26 * len(places) + 1.3, key)
    panels = figure.subplots(1, len(groups), sharey=True, squeeze=False)[0]
    for axes, (operation, rows) in zip(panels, groups, strict=True):
        _error_bars(axes, rows, [places[bar] for bar in zip(rows["algorithm"], rows["series"], strict=True)])
        axes.set_title(plain(operation), fontsize="medium")
        axes.grid(axis="y", alpha=0.15)
    panels[0].set_yticks(range(len(places)), [plain(label) for label in labels])
    panels[0].set_ylim(len(places) - 0.5, -0.5)
    return figure
