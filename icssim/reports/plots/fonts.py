"""Fonts for users' names, whose letters matplotlib's own font may lack."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from icssim.base.errors import Notice

# What Linux, Windows and macOS install for Chinese, Japanese and Korean.
_FALLBACKS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "WenQuanYi Zen Hei",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Hiragino Sans GB",
    "Arial Unicode MS",
)
_LETTERS_NAMED = 12


def choose_fonts(figure: Figure) -> None:
    """Let labels fall back on the installed fonts, and warn once of the letters that none has."""
    labels = [label for label in figure.findobj(Text) if not label.get_text().isascii()]
    if not labels:
        return
    installed = set(font_manager.get_font_names())
    fallbacks = [name for name in _FALLBACKS if name in installed]
    missing: dict[str, None] = {}
    for label in labels:
        families = list(dict.fromkeys([*label.get_fontfamily(), *fallbacks]))
        label.set_fontfamily(families)
        missing |= dict.fromkeys(_lacking(label.get_text().replace("\n", ""), families))
    if missing:
        letters = "".join(missing)[:_LETTERS_NAMED]
        message = f"the figure shows boxes for {letters}; install a font such as Noto Sans CJK, or rename"
        warnings.warn(message, Notice, stacklevel=1)


def _lacking(text: str, families: list[str]) -> list[str]:
    paths = [font_manager.findfont(font_manager.FontProperties(family=[name])) for name in families]
    fonts = [font_manager.get_font(path) for path in paths]
    return [letter for letter in text if not any(font.get_char_index(ord(letter)) for font in fonts)]


@contextmanager
def without_glyph_warnings() -> Iterator[None]:
    """matplotlib warns of each missing letter each time that it measures a label."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield
