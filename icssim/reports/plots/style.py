"""What every figure shares: the palette, plain-text labels, and saving."""

import io
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from icssim.base.errors import InputError
from icssim.base.files import PathLike, printable, write_atomically
from icssim.reports.plots.fonts import choose_fonts, without_glyph_warnings

# Okabe and Ito's palette, which colour-blind readers can tell apart.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
LINE_STYLES = ("-", "--", ":", "-.")
_LETTERS_PER_INCH = 12
_SAVING: dict[Any, Any] = {"pdf.fonttype": 42, "ps.fonttype": 42}  # publishers refuse the default, Type 3
_METADATA: dict[str, dict[str, None]] = {
    ".png": {"Software": None},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}


class _Picture(Figure):
    """Shows itself in a notebook without pyplot having been imported, and saves itself fit to publish."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        """Save with fonts that have the labels' letters, and in a PDF embed them as TrueType."""
        choose_fonts(self)
        with rc_context(_SAVING), without_glyph_warnings():
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        return _rendered(self, ".png")


def new_figure(width: float, height: float) -> Figure:
    """An empty figure, sized in inches, that lays itself out without overlaps."""
    figure = _Picture(figsize=(width, height), layout="constrained", dpi=110)
    FigureCanvasAgg(figure)
    return figure


def plain(text: object) -> str:
    """A user's text as a label that matplotlib neither reads as a formula nor hides from a legend."""
    label = printable(str(text)).replace("$", r"\$")
    return f" {label}" if label.startswith("_") else label


def add_legend(figure: Figure, handles: Sequence[Artist]) -> None:
    """A legend under the figure, in as few and as even rows as its labels allow."""
    letters = sum(len(str(handle.get_label())) + 8 for handle in handles)
    longest = max(len(str(handle.get_label())) + 8 for handle in handles)
    room = figure.get_figwidth() * _LETTERS_PER_INCH
    rows = 1 if letters <= room else math.ceil(len(handles) / max(room // longest, 1))
    figure.legend(
        handles=handles, loc="outside lower center", ncols=math.ceil(len(handles) / rows), frameon=False
    )


def label_log_axis(axis: Axis, span: float) -> None:
    """Plain numbers on a logarithmic axis whose ends differ by the factor `span`."""
    axis.set_major_locator(
        LogLocator(subs=(1, 1.5, 2, 3, 5, 7) if span < 10 else (1, 2, 5) if span < 300 else (1,))
    )
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.12g}"))
    axis.set_minor_formatter(NullFormatter())


def check_figure_path(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in _METADATA:
        raise InputError(f"{path}: unknown picture format; end the name in .png, .svg or .pdf")
    return suffix


def _rendered(figure: Figure, suffix: str) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format=suffix[1:], metadata=_METADATA[suffix])
    return picture.getvalue()


def save_figure(figure: Figure, path: PathLike) -> None:
    write_atomically(path, _rendered(figure, check_figure_path(path)))
