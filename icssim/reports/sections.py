"""What an answer is made of. Each format renders these sections, and knows nothing else.

All text in them is plain: a format escapes it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from icssim.base.notes import Note, Subject, Weight, texts
from icssim.reports.wording import counted

_HEADINGS: dict[Subject, str] = {
    "scenario": "Notes on the scenario",
    "protocol": "Notes on the protocol",
    "devices": "Notes on the devices",
    "links": "Notes on the links",
    "energy": "Notes on energy",
    "statistics": "Notes on the statistics",
}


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

    @property
    def groups(self) -> dict[str, list[str]]:
        """Each text once, under its heading: first those that can change the answer, then by subject."""
        weighty = texts(note for note in self.notes if note.weight > Weight.REMARK)
        groups = {"Notes that can change the answer": weighty}
        seen = set(weighty)
        for subject, heading in _HEADINGS.items():
            groups[heading] = texts(
                note for note in self.notes if note.subject == subject and note.text not in seen
            )
            seen.update(groups[heading])
        return {heading: group for heading, group in groups.items() if group}

    def weighty_only(self) -> "Notes":
        """Those that can change the answer, and a line that counts the others."""
        weighty = [note for note in self.notes if note.weight > Weight.REMARK]
        others = len(texts(self.notes)) - len(texts(weighty))
        if not others:
            return Notes(weighty, self.footer)
        count = counted(others, "more note" if weighty else "note")
        return Notes(weighty, f"{self.footer} {count} on what was assumed; --notes prints all.".lstrip())


Section = Lead | Prose | Facts | Table | Command | Notes


@dataclass(frozen=True)
class ReportPage:
    """An answer with all that a reader needs who was not there when it was asked."""

    question: str
    sections: Sequence[Section]
    figure_caption: str
    background: Sequence[Section]
    """The settings and the sources."""
    command: str
    """What repeats it, or nothing if that is not known."""
    setting: str = ""
    """What the question is about, where that is too long for a heading."""
