"""What a result says about itself: what was assumed, filled in or left out."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Literal, NamedTuple

Subject = Literal["scenario", "protocol", "devices", "links", "energy", "statistics"]


class Weight(IntEnum):
    """How much a note should worry its reader."""

    REMARK = 0
    DECISIVE = 1
    """It can change the verdict or the winner."""
    SUSPICIOUS = 2
    """It suggests a mistake in the input, so the command line warns of it too."""


class Note(NamedTuple):
    """A note. Code that needs to find one goes by its `code`, and never by its text."""

    code: str
    subject: Subject
    text: str
    weight: Weight = Weight.REMARK


def texts(notes: Iterable[Note]) -> list[str]:
    """The notes as the public results give them: each text once."""
    return list(dict.fromkeys(note.text for note in notes))


def suspicious(notes: Iterable[Note]) -> list[Note]:
    """Those that suggest a mistake in the input, each once."""
    return list(dict.fromkeys(note for note in notes if note.weight is Weight.SUSPICIOUS))
