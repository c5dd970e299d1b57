"""A point's notes as two cells of its row, from which they can be read back whole."""

from collections.abc import Iterable
from typing import cast

from icssim.base.notes import Note, Subject, Weight

NOTE_SEPARATOR = " | "


def note_cells(notes: Iterable[Note]) -> dict[str, str | None]:
    """`notes` holds the texts, and `note_codes` for each CODE:SUBJECT:WEIGHT:LENGTH.

    It takes the length to find where a text ends, as a user's own may hold the separator.
    """
    distinct = {note.text: note for note in notes}.values()
    codes = [f"{note.code}:{note.subject}:{note.weight:d}:{len(note.text)}" for note in distinct]
    return {
        "notes": NOTE_SEPARATOR.join(note.text for note in distinct) or None,
        "note_codes": " ".join(codes) or None,
    }


def notes_in(texts: object, codes: object) -> list[Note]:
    """The notes of these two cells. Without codes that fit, as in a table of release 1.0, all are remarks."""
    if not isinstance(texts, str):
        return []
    try:
        return _coded(texts, str(codes))
    except ValueError:
        return [Note("scenario", "scenario", text) for text in texts.split(NOTE_SEPARATOR)]


def _coded(texts: str, codes: str) -> list[Note]:
    notes, start = [], 0
    for entry in codes.split():
        code, subject, weight, length = entry.split(":")
        end = start + int(length)
        notes.append(Note(code, cast(Subject, subject), texts[start:end], Weight(int(weight))))
        start = end + len(NOTE_SEPARATOR)
    if start != len(texts) + len(NOTE_SEPARATOR):
        raise ValueError("the texts were edited")
    return notes
