"""Who waits for whom: one replication, drawn with a lane for each user and each medium."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, cycle
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from icssim.base.units import time_unit_for
from icssim.reports.plots.page_width import BarLabel
from icssim.reports.plots.style import PALETTE, add_legend, new_figure, plain
from icssim.reports.timeline import FAILED, HOLDING, PAUSING, TRAVELLING, WAITING, Bar, Timeline

_WIDTH = 11.0
_BAR = 0.56
_COLOURS = {
    "create": PALETTE[0],
    "verify": PALETTE[1],
    HOLDING: PALETTE[2],
    TRAVELLING: "#8FD8C2",
    WAITING: "#777777",
    PAUSING: "#BBBBBB",
    FAILED: PALETTE[5],
}
_THICKNESS = {TRAVELLING: 0.6, WAITING: 0.2}  # these hold nothing, which shows in grey print too
_UNNEEDED_OPACITY = 0.25
_ABORT: dict[str, Any] = {"marker": "X", "markersize": 13, "color": PALETTE[5], "linestyle": "", "zorder": 5}
_FINISH: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1}
_MOST_TASKS_AT_A_GLANCE = 60
_TRANSFERS_IN_DETAIL = 8
_MOST_ARROWS = 60
_MOST_NAMED_LANES = 12
_TRACKS_PER_LANE, _TALLEST_LANE = 3, 3.0


class _Layout(NamedTuple):
    """Where lanes and tracks lie, in units of a user's lane."""

    middles: list[float]
    heights: list[float]
    track_counts: list[int]
    tracks: dict[object, int]

    def place(self, bar: Bar) -> tuple[float, float]:
        """The middle of a bar's track, and the track's height."""
        room = self.heights[bar.lane] - (1 - _BAR)
        height = room / self.track_counts[bar.lane]
        return self.middles[bar.lane] - room / 2 + (self.tracks[bar.group] + 0.5) * height, height


def plot_timeline(timeline: Timeline, title: str) -> Figure:
    """The whole run and, if that is crowded, its start in detail."""
    ends = {"the whole run": _shown_until(timeline)}
    if len({bar.group for bar in timeline.bars}) > _MOST_TASKS_AT_A_GLANCE:
        ends |= _detail(timeline)
    figure, panels = _panels([timeline] * len(ends), title, lane_inches=0.45)
    colours = _colours(timeline.bars)
    for axes, (name, until) in zip(panels, ends.items(), strict=True):
        _draw(axes, timeline, until, colours, detailed=True)
        axes.set_title(name if len(ends) > 1 else "", loc="left", fontsize=10)
    _legend(figure, colours, [timeline])
    return figure


def plot_timelines(timelines: Mapping[str, Timeline], title: str) -> Figure:
    """Several runs on the same time axis."""
    figure, panels = _panels(list(timelines.values()), title, lane_inches=0.27)
    colours = _colours(bar for timeline in timelines.values() for bar in timeline.bars)
    longest = max(map(_shown_until, timelines.values()))
    unit, length = time_unit_for(longest)
    for axes, (name, timeline) in zip(panels, timelines.items(), strict=True):
        _draw(axes, timeline, longest, colours, detailed=False)
        heading = f"{plain(name)}: {timeline.end_ms / length:.3g} {unit} in this replication"
        axes.set_title(heading, loc="left", fontsize=10)
        if axes is not panels[-1]:
            axes.set_xlabel("")
    _legend(figure, colours, list(timelines.values()))
    return figure


def _shown_until(timeline: Timeline) -> float:
    end_ms = timeline.end_ms * (1.06 if timeline.has_finish else 1)
    return max([end_ms, *(time_ms * 1.03 for _, time_ms in timeline.aborts)])


def _detail(timeline: Timeline) -> dict[str, float]:
    """The time by which the first few messages have arrived, unless that is most of the run."""
    messages = [bar for bar in timeline.bars if bar.lane >= len(timeline.users)]
    ends = sorted(end for _, end in _extents(messages or timeline.bars).values())
    until = ends[:_TRANSFERS_IN_DETAIL][-1]
    return {"its start, in detail": until} if 0 < until < timeline.end_ms / 2 else {}


def _panels(timelines: Sequence[Timeline], title: str, lane_inches: float) -> tuple[Figure, list[Axes]]:
    heights = []
    for timeline in timelines:
        other_lanes = sum(_layout(timeline, timeline.bars).heights[len(timeline.users) :])
        heights.append(0.65 + lane_inches * (min(len(timeline.users), _MOST_NAMED_LANES) + other_lanes))
    figure = new_figure(_WIDTH, 0.8 + sum(heights))
    figure.suptitle(plain(title), wrap=True)
    return figure, list(figure.subplots(len(heights), 1, squeeze=False, height_ratios=heights)[:, 0])


def _colours(bars: Iterable[Bar]) -> dict[str, str]:
    present, spare = (
        {bar.kind for bar in bars},
        cycle((PALETTE[3], PALETTE[4], PALETTE[6], "#332288", "#882255")),
    )
    usual = {kind: colour for kind, colour in _COLOURS.items() if kind in present}
    return usual | {kind: next(spare) for kind in sorted(present - set(usual))}


def _legend(figure: Figure, colours: Mapping[str, str], timelines: Sequence[Timeline]) -> None:
    bars = [bar for timeline in timelines for bar in timeline.bars]
    handles: list[Artist] = []
    for kind, colour in colours.items():
        if kind in _THICKNESS:
            thickness = 8 * _THICKNESS[kind]
            handles.append(
                Line2D([], [], color=colour, linewidth=thickness, solid_capstyle="butt", label=kind)
            )
        else:
            handles.append(Patch(color=colour, label=plain(kind)))
    if not all(bar.needed for bar in bars):
        handles.append(Patch(color=PALETTE[0], alpha=_UNNEEDED_OPACITY, label="pale: not needed"))
    if any(bar.critical for bar in bars):
        handles.append(Line2D([], [], color="black", linewidth=2, label="critical path"))
    if any(timeline.has_finish for timeline in timelines):
        handles.append(Line2D([], [], label="finish", **_FINISH))
    if any(timeline.aborts for timeline in timelines):
        handles.append(Line2D([], [], label="falls silent", **_ABORT))
    if handles:
        add_legend(figure, handles)


def _extents(bars: Iterable[Bar]) -> dict[tuple[int, object], tuple[float, float]]:
    """For each lane and group, the first start and the last end."""
    extents: dict[tuple[int, object], tuple[float, float]] = {}
    for bar in bars:
        start, end = extents.get((bar.lane, bar.group), (bar.start_ms, bar.end_ms))
        extents[bar.lane, bar.group] = min(start, bar.start_ms), max(end, bar.end_ms)
    return extents


def _layout(timeline: Timeline, bars: Sequence[Bar]) -> _Layout:
    """Give groups that run side by side a track each within their lane."""
    free: dict[int, list[float]] = defaultdict(list)
    tracks = {}
    for (lane, group), (start, end) in sorted(_extents(bars).items(), key=lambda item: item[1]):
        track = next((track for track, time in enumerate(free[lane]) if time <= start), len(free[lane]))
        free[lane][track : track + 1] = [end]
        tracks[group] = track
    counts = [max(len(free[lane]), 1) for lane in range(len(timeline.users) + len(timeline.other_lanes))]
    heights = [min(1 + (count - 1) / _TRACKS_PER_LANE, _TALLEST_LANE) for count in counts]
    middles = [bottom - height / 2 for bottom, height in zip(accumulate(heights), heights, strict=True)]
    return _Layout(middles, heights, counts, tracks)


def _draw(
    axes: Axes, timeline: Timeline, until_ms: float, colours: Mapping[str, str], detailed: bool
) -> None:
    unit, length = time_unit_for(until_ms)
    span_ms = (until_ms or length) * 1.005
    bars = [bar for bar in timeline.bars if bar.start_ms <= until_ms]
    layout = _layout(timeline, bars)
    _draw_bars(axes, bars, layout, colours, length, span_ms)
    messages = {bar.group for bar in bars if bar.users}
    if detailed and len(timeline.users) <= _MOST_NAMED_LANES and len(messages) <= _MOST_ARROWS:
        _annotate(axes, bars, layout, length, span_ms)
    if timeline.has_finish:
        axes.axvline(timeline.end_ms / length, **_FINISH)
    for lane, time_ms in timeline.aborts:
        axes.plot(time_ms / length, layout.middles[lane], clip_on=False, **_ABORT)
    _name_lanes(axes, timeline, layout, detailed)
    axes.set(xlim=(0, span_ms / length), ylim=(sum(layout.heights) + 0.05, -0.05), xlabel=f"time ({unit})")
    axes.grid(axis="y", color="#E5E5E5", zorder=0)
    axes.spines[["top", "right"]].set_visible(False)


def _inches(bar: Bar, span_ms: float) -> float:
    return (bar.end_ms - bar.start_ms) / span_ms * (_WIDTH - 1.8)


def _draw_bars(
    axes: Axes,
    bars: Sequence[Bar],
    layout: _Layout,
    colours: Mapping[str, str],
    length: float,
    span_ms: float,
) -> None:
    corners, fills, edges, marks = [], [], [], []
    for bar in sorted(
        bars, key=lambda bar: _THICKNESS.get(bar.kind, 1)
    ):  # frames cover the wait between them
        middle, height = layout.place(bar)
        start, end, half = (
            bar.start_ms / length,
            bar.end_ms / length,
            height * _THICKNESS.get(bar.kind, 1) / 2,
        )
        corners.append(
            [(start, middle - half), (end, middle - half), (end, middle + half), (start, middle + half)]
        )
        fills.append(_paled(colours[bar.kind], 1 if bar.needed else _UNNEEDED_OPACITY))
        # A white edge separates neighbours, but would hide a bar that is only a hair wide.
        is_wide = _inches(bar, span_ms) > 0.04 and bar.kind not in _THICKNESS
        edges.append((1.0, 1.0, 1.0) if is_wide else fills[-1])
        if bar.critical:
            under = layout.middles[bar.lane] + layout.heights[bar.lane] / 2 - 0.14
            marks.append([(start, under), (end, under)])
    drawn = PolyCollection(corners, facecolors=fills, edgecolors=edges, linewidths=0.5, zorder=2)
    drawn.set_rasterized(len(bars) > 5000)
    axes.add_collection(drawn)
    axes.add_collection(LineCollection(marks, colors="black", linewidths=2, zorder=3))


def _paled(colour: str, opacity: float) -> tuple[float, float, float]:
    """Mixed with white, so that bars which overlap do not darken."""
    red, green, blue = (1 - opacity * (1 - part) for part in to_rgba(colour)[:3])
    return red, green, blue


def _name_lanes(axes: Axes, timeline: Timeline, layout: _Layout, detailed: bool) -> None:
    count = len(timeline.users)
    step = -(-count // _MOST_NAMED_LANES)
    names = {lane: timeline.users[lane] for lane in range(0, count + 1 - step, step)}
    if step > 1:
        names = {lane: name.split("\n")[0] for lane, name in names.items()}
    if not detailed:
        names = {lane: name.replace("\n", ": ") for lane, name in names.items()}
    for lane, name in enumerate(timeline.other_lanes, count):
        names[lane] = name if detailed else name.replace("\n", " ")
    axes.set_yticks(
        [layout.middles[lane] for lane in names], [plain(name) for name in names.values()], fontsize=9
    )


def _annotate(axes: Axes, bars: Sequence[Bar], layout: _Layout, length: float, span_ms: float) -> None:
    """Draw an arrow from sender to receiver for each message, and label the bars that have room."""
    with_arrow = set()
    for bar in bars:
        time, label = (bar.start_ms + bar.end_ms) / 2 / length, bar.label
        if bar.users:
            sender, *receivers = bar.users
            arrow = "↔" if bar.both_ways else "→"
            label = f"{sender + 1}{arrow}{receivers[0] + 1 if len(receivers) == 1 else '…'}"
            if bar.group not in with_arrow:
                with_arrow.add(bar.group)
                _draw_arrows(axes, bar, time, layout)
        middle, height = layout.place(bar)
        has_room = height > 0.99 * _BAR and bar.end_ms <= span_ms
        if label and has_room:
            ink = "black" if bar.kind == "verify" or not bar.needed else "white"
            room = (bar.end_ms - bar.start_ms) / length
            axes.add_artist(BarLabel(time, middle, label, room, fontsize=7, color=ink, zorder=4))


def _draw_arrows(axes: Axes, bar: Bar, time: float, layout: _Layout) -> None:
    style = {
        "arrowstyle": "<|-|>" if bar.both_ways else "-|>",
        "color": "#555555" if bar.needed else "#CCCCCC",
        "linewidth": 0.7,
        "mutation_scale": 7,
    }
    sender, *receivers = (layout.middles[lane] for lane in bar.users)
    for receiver in receivers:
        axes.annotate("", (time, receiver), (time, sender), arrowprops=style)
