"""Fitting a finished figure to a width, such as a paper's column, with text that stays legible.

Shrinking the picture would shrink its text. Here panels are stacked, and labels folded or slanted.
"""

import itertools
import math
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator

_SCREEN_POINTS, _PRINT_POINTS = 10, 8
_WIDEST_PAGE_INCHES = 7.5
_NARROWEST_PANEL_INCHES = 2.3
_TALLEST_PANEL = 0.8  # of its width
_ROW_NAMES = 0.45  # of their panel's width, at most
_LETTER_WIDTH = 0.58 / 72  # in inches for each point of the font's size
_LEGEND_KEY_INCHES = 0.7


class BarLabel(Text):
    """A label in the middle of a bar that is `room` long. It shows only at widths where it fits."""

    def __init__(self, x: float, y: float, text: str, room: float, **look: Any) -> None:
        super().__init__(x, y, text, ha="center", va="center", in_layout=False, **look)
        self._room = room

    def draw(self, renderer: RendererBase) -> None:
        """Draw it, or leave it out."""
        (left, _), (right, _) = self.get_transform().transform([(0, 0), (self._room, 0)])
        self.set_visible(True)  # or it has no extent
        self.set_visible(bool(1.1 * self.get_window_extent(renderer).width < right - left))
        super().draw(renderer)


def add_legend(figure: Figure, handles: Sequence[Artist], points: float = _SCREEN_POINTS) -> None:
    """A legend under the figure, in as few and as even rows as its labels allow."""
    even_columns = dict.fromkeys(math.ceil(len(handles) / rows) for rows in range(1, len(handles) + 1))
    for columns in even_columns:
        legend = figure.legend(
            handles=handles,
            loc="outside lower center",
            ncols=columns,
            frameon=False,
            fontsize=points,
            handleheight=1.2,
            handlelength=2.8,  # long enough to show a dash pattern
            columnspacing=0.8,
        )
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # saving names missing letters
            fits = legend.get_window_extent().width < 0.98 * figure.bbox.width
        if fits or columns == 1:
            return
        legend.remove()


def fit(figure: Figure, inches: float) -> None:
    """Give the figure this width, and the height that it then needs."""
    points = _PRINT_POINTS if inches <= _WIDEST_PAGE_INCHES else _SCREEN_POINTS
    rows, columns = _grid(figure)
    row_inches = (figure.get_figheight() - _furniture_inches(figure)) / rows * points / _SCREEN_POINTS
    figure.set_figwidth(inches)
    _limit_text(figure, points)
    across = min(columns, max(int(inches / _NARROWEST_PANEL_INCHES), 1))
    if across < columns:
        rows = _restack(figure, across)
    if _has_named_rows(figure.axes[0]):
        needed = [_fold_row_names(axes, _ROW_NAMES * inches / across, points) for axes in figure.axes]
        row_inches = max(row_inches, *needed)
    else:
        row_inches = min(row_inches, _TALLEST_PANEL * inches / across)
    for title in figure.texts:
        _fold(title, inches)
    _move_legend_below(figure, points)
    for axes in figure.axes:
        _fold(axes.yaxis.label, row_inches - 0.4)
    panels_inches = rows * row_inches
    figure.set_figheight(panels_inches + _furniture_inches(figure))
    figure.draw_without_rendering()
    grown = max(_fit_labels(figure, axes) for axes in figure.axes)
    figure.set_figheight(figure.get_figheight() + rows * grown)


def _grid(figure: Figure) -> tuple[int, int]:
    grid = figure.axes[0].get_gridspec()
    assert grid is not None
    return grid.get_geometry()


def _furniture_inches(figure: Figure) -> float:
    """The height of the title, and of a legend that lies under the panels."""
    boxes = [each.get_window_extent() for each in (*figure.texts, *figure.legends)]
    middle = figure.bbox.width / 2
    return sum(box.height for box in boxes if box.x0 <= middle <= box.x1) / figure.dpi


def _has_named_rows(axes: Axes) -> bool:
    """Such as a timeline's lanes, which need their height whatever the width."""
    return isinstance(axes.yaxis.get_major_locator(), FixedLocator) and axes.yaxis_inverted()


def _fold_row_names(axes: Axes, inches: float, points: float) -> float:
    """Fold the rows' names to this width, and return the height that the panel then needs."""
    names = axes.get_yticklabels()
    if not names:
        return 0.0
    for name in names:
        _fold(name, inches)
    texts = [name.get_text() for name in names]
    axes.set_yticks(axes.get_yticks(), texts)
    lines = max(len(text.splitlines()) for text in texts)
    return 0.6 + len(texts) * (lines + 0.4) * points / 72


def _limit_text(figure: Figure, points: float) -> None:
    for text in figure.findobj(Text):
        text.set_fontsize(min(float(text.get_fontsize()), points))
    for axes in figure.axes:
        axes.tick_params(labelsize=points - 1)


def _restack(figure: Figure, across: int) -> int:
    """Put the panels into rows of this many, and return the number of rows."""
    rows = math.ceil(len(figure.axes) / across)
    grid = figure.add_gridspec(rows, across)
    panels = figure.axes
    if across == 1:  # those that share their scale stay one above the other
        panels.sort(key=lambda axes: min(map(figure.axes.index, axes.get_shared_x_axes().get_siblings(axes))))
    for place, axes in enumerate(panels):
        axes.set_subplotspec(grid[place])
        axes.tick_params(labelbottom=True)
        if place % across == 0:
            axes.tick_params(labelleft=True)  # it may have shared its neighbour's
    return rows


def _fold(text: Text, inches: float) -> None:
    letters = max(int(inches / (_LETTER_WIDTH * float(text.get_fontsize()))), 12)
    lines = [textwrap.fill(line, letters) for line in text.get_text().splitlines()]
    text.set_wrap(False)
    text.set_text("\n".join(lines))


def _move_legend_below(figure: Figure, points: float) -> None:
    for legend in list(figure.legends):
        handles = [handle for handle in legend.legend_handles if handle]
        for handle, text in zip(handles, legend.get_texts(), strict=True):
            _fold(text, figure.get_figwidth() - _LEGEND_KEY_INCHES)
            handle.set_label(text.get_text())
        legend.remove()
        add_legend(figure, handles, points - 1)


def _fit_labels(figure: Figure, axes: Axes) -> float:
    """Fold what is wider than the panel, slant ticks that collide, and return the inches that this adds."""
    before = _height(axes)
    texts = [child for child in axes.get_children() if isinstance(child, Text) and child not in axes.texts]
    for text in (*texts, axes.xaxis.label):
        _fold(text, axes.bbox.width / figure.dpi)
    ticks = [tick for tick in axes.get_xticklabels() if tick.get_text()]
    boxes = [tick.get_window_extent().padded(2) for tick in ticks]
    if any(left.overlaps(right) for left, right in itertools.pairwise(boxes)):
        for tick in ticks:
            tick.set(rotation=45, horizontalalignment="right", rotation_mode="anchor")
    return (_height(axes) - before) / figure.dpi


def _height(axes: Axes) -> float:
    box = axes.get_tightbbox()
    return box.height if box else 0.0
