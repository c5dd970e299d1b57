"""Who waits for whom: a trace drawn with a lane per user and one for the channel."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from icssim.base.units import time_unit_for
from icssim.reports.plots.style import PALETTE, add_legend, new_figure, plain

_WIDTH = 11.0
_BAR = 0.56
_COLOURS = {"create": PALETTE[0], "verify": PALETTE[1], "transfer": PALETTE[2], "wait": "#BBBBBB"}
_ABORT: dict[str, Any] = {"marker": "X", "markersize": 13, "color": PALETTE[5], "linestyle": "", "zorder": 5}
_FAILED = "failed transfer"
_MOST_TASKS_AT_A_GLANCE = 60
_TRANSFERS_IN_DETAIL = 8
_MOST_ARROWS = 60
_MOST_NAMED_LANES = 12
_LETTER_INCHES = 0.065


def plot_timeline(
    trace: pd.DataFrame, lanes: Sequence[str], title: str, abort: tuple[int, float] | None = None
) -> Figure:
    """The whole run and, if that is crowded, its start in detail. `abort` is a user and a time."""
    trace, end = _drawable(trace)
    end = max(end, abort[1] * 1.03) if abort else end
    ends = {"the whole run": end}
    if len(trace) > _MOST_TASKS_AT_A_GLANCE:
        transfers = trace[trace["kind"] == "transfer"]
        detail = float(
            (transfers if len(transfers) else trace)["end_ms"].nsmallest(_TRANSFERS_IN_DETAIL).max()
        )
        ends |= {"its start, in detail": detail} if 0 < detail < end / 2 else {}
    figure, panels = _panels(len(ends), len(lanes), title)
    colours = _colours(trace)
    for axes, (name, until) in zip(panels, ends.items(), strict=True):
        _draw(axes, trace[trace["start_ms"] <= until], lanes, until, colours)
        axes.set_title(name if len(ends) > 1 else "", loc="left", fontsize=10)
        if abort:
            axes.plot(abort[1] / time_unit_for(until)[1], abort[0], **_ABORT)
    _legend(figure, colours, trace, aborted=abort is not None)
    return figure


def plot_timelines(traces: Mapping[str, pd.DataFrame], lanes: Sequence[str], title: str) -> Figure:
    """Several runs on the same time axis."""
    drawable = {name: _drawable(trace) for name, trace in traces.items()}
    everything = pd.concat([trace for trace, _ in drawable.values()])
    figure, panels = _panels(len(traces), len(lanes), title, compact=True)
    colours, longest = _colours(everything), max(end for _, end in drawable.values())
    unit, length = time_unit_for(longest)
    for axes, (name, (trace, end)) in zip(panels, drawable.items(), strict=True):
        _draw(axes, trace, [lane.replace("\n", ": ") for lane in lanes], longest, colours, detailed=False)
        axes.set_title(
            f"{plain(name)}: {end / length:.3g} {unit} in this replication", loc="left", fontsize=10
        )
        if axes is not panels[-1]:
            axes.set_xlabel("")
    _legend(figure, colours, everything)
    return figure


def _drawable(trace: pd.DataFrame) -> tuple[pd.DataFrame, float]:
    shown = trace[~trace["offline"].astype(bool)]
    shown = shown.assign(kind=shown["kind"].mask(shown["failed"].astype(bool), _FAILED))
    return shown, float(shown["end_ms"].max()) if len(shown) else 0.0


def _panels(count: int, users: int, title: str, compact: bool = False) -> tuple[Figure, list[Axes]]:
    lane_inches = 0.27 if compact else 0.45
    figure = new_figure(_WIDTH, 0.8 + count * (0.65 + lane_inches * (min(users, _MOST_NAMED_LANES) + 1)))
    figure.suptitle(plain(title), wrap=True)
    return figure, list(figure.subplots(count, 1, squeeze=False)[:, 0])


def _colours(trace: pd.DataFrame) -> dict[str, str]:
    present, spare = set(trace["kind"]), cycle((PALETTE[3], PALETTE[4], PALETTE[6]))
    usual = {kind: colour for kind, colour in (_COLOURS | {_FAILED: PALETTE[5]}).items() if kind in present}
    return usual | {kind: next(spare) for kind in sorted(present - set(usual))}


def _legend(figure: Figure, colours: Mapping[str, str], trace: pd.DataFrame, aborted: bool = False) -> None:
    handles: list[Artist] = [Patch(color=colour, label=plain(kind)) for kind, colour in colours.items()]
    if trace["critical"].any():
        handles.append(Line2D([], [], color="black", linewidth=2, label="critical path"))
    if aborted:
        handles.append(Line2D([], [], label="falls silent", **_ABORT))
    if handles:
        add_legend(figure, handles)


def _tracks(starts: Any, ends: Any) -> list[int]:
    """Give transfers that run side by side a track each within the channel's lane."""
    free: list[float] = []
    tracks = []
    for start, end in zip(starts, ends, strict=True):
        track = next((track for track, time in enumerate(free) if time <= start), len(free))
        free[track : track + 1] = [end]
        tracks.append(track)
    return tracks


def _draw(
    axes: Axes,
    trace: pd.DataFrame,
    lanes: Sequence[str],
    until: float,
    colours: Mapping[str, str],
    detailed: bool = True,
) -> None:
    unit, length = time_unit_for(until)
    span, channel = (until / length or 1.0) * 1.005, len(lanes) + 1
    start, end = trace["start_ms"].to_numpy(float) / length, trace["end_ms"].to_numpy(float) / length
    on_channel = trace["kind"].isin(["transfer", "wait", _FAILED]).to_numpy()
    middle = np.where(on_channel, channel, trace["user"].fillna(0).to_numpy(float))
    top, height = middle - _BAR / 2, np.full(len(trace), _BAR)
    if tracks := _tracks(start[on_channel], end[on_channel]):
        height[on_channel] = _BAR / (max(tracks) + 1)
        top[on_channel] += np.array(tracks) * height[on_channel]
    corners = np.stack([start, top, end, top, end, top + height, start, top + height], axis=1).reshape(
        -1, 4, 2
    )
    inches = (end - start) / span * (_WIDTH - 1.8)
    fills = [colours[kind] for kind in trace["kind"]]
    # A white edge separates neighbours, but would hide a bar that is only a hair wide.
    edges = ["white" if wide else fill for wide, fill in zip(inches > 0.04, fills, strict=True)]
    bars = PolyCollection(list(corners), facecolors=fills, edgecolors=edges, linewidths=0.5, zorder=2)
    bars.set_rasterized(len(trace) > 5000)
    axes.add_collection(bars)
    critical = trace["critical"].to_numpy(bool)
    under = middle[critical] + _BAR / 2 + 0.08
    marks = np.stack([start[critical], under, end[critical], under], axis=1).reshape(-1, 2, 2)
    axes.add_collection(LineCollection(list(marks), colors="black", linewidths=2, zorder=3))
    if detailed and len(lanes) <= _MOST_NAMED_LANES and on_channel.sum() <= _MOST_ARROWS:
        _annotate(
            axes,
            trace,
            (start + end) / 2,
            top + height / 2,
            np.where((height == _BAR) & (end <= span), inches, 0),
        )
    step = -(-len(lanes) // _MOST_NAMED_LANES)
    named = range(1, len(lanes) + 2 - step, step)
    labels = [plain(lanes[lane - 1] if step == 1 else lanes[lane - 1].split("\n")[0]) for lane in named]
    axes.set_yticks([*named, channel], [*labels, "channel"], fontsize=9)
    axes.set(xlim=(0, span), ylim=(channel + 0.55, 0.45), xlabel=f"time ({unit})")
    axes.grid(axis="y", color="#E5E5E5", zorder=0)
    axes.spines[["top", "right"]].set_visible(False)


def _annotate(axes: Axes, trace: pd.DataFrame, x: Any, y: Any, inches: Any) -> None:
    """Draw an arrow from sender to receiver for each transfer, and label the bars that have room."""
    for task, time, lane, room in zip(trace.to_dict("records"), x, y, inches, strict=True):
        label = task["signatures"]
        if task["receivers"]:
            both_ways = task["exchange"]
            to = task["receivers"][0] if len(task["receivers"]) == 1 else "…"
            label = f"{task['user']}{'↔' if both_ways else '→'}{to}"
            style = {"arrowstyle": "<|-|>" if both_ways else "-|>", "color": "#555555", "linewidth": 0.7}
            for receiver in task["receivers"]:
                axes.annotate(
                    "", (time, receiver), (time, task["user"]), arrowprops=style | {"mutation_scale": 7}
                )
        if label and room > _LETTER_INCHES * len(label):
            ink = "black" if task["kind"] == "verify" else "white"
            axes.text(time, lane, label, ha="center", va="center", fontsize=7, color=ink, zorder=4)
