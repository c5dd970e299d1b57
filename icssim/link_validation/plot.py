"""Predicted against measured times on real links."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from icssim.link_validation.cases import CASES
from icssim.reports.plots.style import MARKERS, PALETTE, label_log_axis, new_figure

_PANELS = {
    "IP without loss": ("udp", "tcp-new", "tcp-again", "tcp-after-idle", "tls", "all-to-all", "paquin"),
    "TCP with loss: medians and upper quantiles": ("paquin-lossy", "tcp-lossy"),
    "Radios": ("lora", "ble-nrf52840", "ble-esp32", "ieee-802154", "dtls"),
    "Radios with their host stacks": ("ble-nrf54", "ble-nrf54-duplex", "ble-phone", "nfc-readers"),
}
_COLOURS = tuple(colour for colour in PALETTE if colour != "#F0E442")  # yellow dots vanish on white
_GREY = "0.35"


def link_validation_figure(points: pd.DataFrame) -> Figure:
    """A column for each kind of link: the times with their ranges above, and their errors below."""
    figure = new_figure(16, 7.2)
    grid = figure.subplots(2, len(_PANELS), sharex="col", height_ratios=(3, 2))
    for (title, cases), times, errors in zip(_PANELS.items(), *grid, strict=True):
        times.set_title(title)
        _draw_column(times, errors, points[points["case"].isin(cases)], cases)
    return figure


def _draw_column(times: Axes, errors: Axes, points: pd.DataFrame, cases: tuple[str, ...]) -> None:
    for case, colour, marker in zip(cases, _COLOURS, MARKERS, strict=False):
        own = points[points["case"] == case]
        for axes, shown in ((times, own["predicted_ms"]), (errors, 100 * own["error"])):
            axes.plot(
                own["measured_ms"], shown, marker, color=colour, mfc="none", ms=5, label=CASES[case].title
            )
        ranged = own.dropna()
        times.vlines(ranged["measured_ms"], ranged["low_ms"], ranged["high_ms"], color=colour, lw=0.8)
    if points["high_ms"].notna().any():
        times.plot([], [], "|", color=_GREY, ms=10, label="plausible range")
    every_time = points.filter(like="_ms").astype(float)
    span = (every_time.min().min() / 1.4, every_time.max().max() * 1.4)
    times.plot(span, span, color=_GREY, lw=0.8, zorder=0, label="exact prediction")
    times.set(xscale="log", yscale="log", xlim=span, ylim=span, ylabel="Predicted time (ms)")
    times.legend(frameon=False, loc="upper left", fontsize="small")
    errors.axhline(0, color=_GREY, lw=0.8, zorder=0)
    errors.set(xlabel="Measured time (ms)", ylabel="Error of the prediction (%)")
    for axis in (times.yaxis, errors.xaxis):
        label_log_axis(axis, max(span[1] / span[0], 300))
