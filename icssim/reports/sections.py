"""What an answer is made of. Each format renders these sections, and knows nothing else.

All text in them is plain: a format escapes it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from icssim.base.notes import Note


@dataclass(frozen=True)
class Lead:
    """The answer itself, in a sentence or a few. It comes first."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Prose:
    """Sentences, which a terminal folds."""

    text: str


@dataclass(frozen=True)
class Facts:
    """Short statements, one a line."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Table:
    """Cells that are already worded. The first `left` columns hold text, and the others figures."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    left: int = 1
    caption: str = ""
    footer: str = ""


@dataclass(frozen=True)
class Command:
    """A command line to copy, which is never folded."""

    caption: str
    text: str


@dataclass(frozen=True)
class Notes:
    """What was assumed. Without a note, the section is left out."""

    notes: Sequence[Note]
    footer: str = ""


Section = Lead | Prose | Facts | Table | Command | Notes


@dataclass(frozen=True)
class Page:
    """An answer with all that a reader needs who was not there when it was asked."""

    question: str
    sections: Sequence[Section]
    figure_caption: str
    background: Sequence[Section]
    """The settings and the sources."""
    command: str
    """What repeats it, or nothing if that is not known."""
