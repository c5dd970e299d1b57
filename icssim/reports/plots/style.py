"""What every figure shares: the palette, plain-text labels, and saving."""

import io
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from matplotlib import font_manager, rc_context
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from icssim.base.errors import InputError, Notice
from icssim.base.files import PathLike, check_same_kind, printable, write_atomically
from icssim.base.units import parse_inches
from icssim.reports.plots.page_width import add_legend as add_legend
from icssim.reports.plots.page_width import fit

# Okabe and Ito's palette, which colour-blind readers can tell apart.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
COLOURS = (*PALETTE[:6], PALETTE[7], PALETTE[6])  # yellow last: a thin line of it is hard to see
LINE_STYLES: tuple[Any, ...] = (
    *("-", "--", ":", "-."),
    *((0, (8, 3)), (0, (5, 2, 1, 2, 1, 2)), (0, (2, 4)), (0, (9, 2, 3, 2))),
)
_PRINT_DPI = 300
# What Linux, Windows and macOS install for Chinese, Japanese and Korean.
_FALLBACK_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Zen Hei"),
    *("Microsoft YaHei", "Malgun Gothic", "Hiragino Sans GB", "Arial Unicode MS"),
)
_LETTERS_NAMED = 12
_SAVING: dict[Any, Any] = {
    "pdf.fonttype": 42,  # TrueType: publishers refuse the default, Type 3
    "ps.fonttype": 42,
    "svg.hashsalt": "icssim",  # the same figure gives the same file
}
_METADATA: dict[str, dict[str, None]] = {
    ".png": {"Software": None},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}

# How matplotlib begins each kind of file. A paper, a photograph or a drawing begins otherwise.
_OPENINGS = {
    ".png": rb"\x89PNG.{8}IHDR.{21}(tEXtSoftware\0Matplotlib|pHYs.{17}IDAT)",
    ".svg": rb"<\?xml.{,1000}<dc:title>Matplotlib",
    ".pdf": rb"%PDF-1\.\d\n%\xac\xdc \xab\xba\n",
}


@contextmanager
def _missing_letters() -> Iterator[list[str]]:
    """Collect the letters that no font has, in place of matplotlib's warning for each use of each."""
    letters: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph .* missing")
        warnings.filterwarnings("ignore", "Matplotlib currently does not support")
        yield letters
    for each in caught:
        if glyph := re.match(r"Glyph (\d+) ", str(each.message)):
            letters.append(chr(int(glyph[1])))
        else:
            warnings.warn(each.message, stacklevel=1)


class _Picture(Figure):
    """Shows itself in a notebook without pyplot having been imported, and saves itself fit to publish."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        """Save with fonts that have the labels' letters, and in a PDF embed them as TrueType."""
        # matplotlib logs a complaint for each family that is not installed.
        fallbacks = [name for name in _FALLBACK_FONTS if name in font_manager.get_font_names()]
        for label in self.findobj(Text):
            if not label.get_text().isascii():
                label.set_fontfamily(list(dict.fromkeys([*label.get_fontfamily(), *fallbacks])))
        with rc_context(_SAVING), _missing_letters() as missing:
            super().savefig(*arguments, **options)
        if missing:
            letters = "".join(dict.fromkeys(missing))[:_LETTERS_NAMED]
            message = f"the figure shows boxes for {letters}; install a font such as Noto Sans CJK, or rename"
            warnings.warn(message, Notice, stacklevel=1)

    def fit_width(self, width: str) -> Self:
        """Lay the figure out for a width such as `8.5 cm`, with text that stays legible, and return it."""
        inches = parse_inches(width)
        with _missing_letters():
            fit(self, inches)
        return self

    def _repr_png_(self) -> bytes:
        return rendered(self, ".png")


def new_figure(width: float, height: float) -> Figure:
    """An empty figure, sized in inches, that lays itself out without overlaps."""
    figure = _Picture(figsize=(width, height), layout="constrained", dpi=110)
    FigureCanvasAgg(figure)
    return figure


def plain(text: object) -> str:
    """A user's text as a label that matplotlib neither reads as a formula nor hides from a legend."""
    label = printable(str(text)).replace("$", r"\$")
    return f" {label}" if label.startswith("_") else label


def label_log_axis(axis: Axis, span: float = math.inf, most_ticks: int | None = None) -> None:
    """Plain numbers on a log axis. The smaller `span`, the ratio of its ends, the finer the ticks."""
    if span < 10:
        steps: tuple[float, ...] = (1, 1.5, 2, 3, 5, 7)
    elif span < 300:
        steps = (1, 2, 5)
    else:
        steps = (1,)
    axis.set_major_locator(LogLocator(subs=steps, numticks=most_ticks))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.12g}"))
    axis.set_minor_formatter(NullFormatter())


def check_figure_path(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in _METADATA:
        raise InputError(f"{path}: unknown picture format; end the name in .png, .svg or .pdf")
    check_same_kind(path, "a figure as icssim draws them", _OPENINGS[suffix])
    return suffix


def rendered(figure: Figure, suffix: str, width: str | None = None) -> bytes:
    """The picture as a file of this kind, fitted to `width` if that is given."""
    picture, dpi = io.BytesIO(), figure.dpi
    if width:
        assert isinstance(figure, _Picture)
        figure.fit_width(width)
        dpi = _PRINT_DPI
    figure.savefig(picture, format=suffix[1:], metadata=_METADATA[suffix], dpi=dpi)
    return picture.getvalue()


def save_figure(figure: Figure, path: PathLike, width: str | None = None) -> None:
    """Write the picture in the format that the name's ending gives."""
    write_atomically(path, rendered(figure, check_figure_path(path), width))
