"""A point's notes as two cells of its row, from which they can be read back whole."""

from collections.abc import Iterable
from typing import cast

from icssim.base.notes import Note, Subject, Weight, texts

NOTE_SEPARATOR = " | "


def note_texts(notes: Iterable[Note]) -> str | None:
    """The cell `notes`."""
    return NOTE_SEPARATOR.join(texts(notes)) or None


def note_codes(notes: Iterable[Note]) -> str | None:
    """The cell `note_codes`: CODE:SUBJECT:WEIGHT:LENGTH for each text.

    It takes the length to find where a text ends, as a user's own may hold the separator.
    """
    distinct = {note.text: note for note in notes}.values()
    codes = [f"{note.code}:{note.subject}:{note.weight:d}:{len(note.text)}" for note in distinct]
    return " ".join(codes) or None


def notes_in(cell: object, codes: object) -> list[Note]:
    """The notes of these two cells. Without codes that fit, as in a table of release 1.0, all are remarks."""
    if not isinstance(cell, str):
        return []
    try:
        return _coded(cell, str(codes))
    except ValueError:
        return [Note("scenario", "scenario", text) for text in cell.split(NOTE_SEPARATOR)]


def _coded(cell: str, codes: str) -> list[Note]:
    notes, start = [], 0
    for entry in codes.split():
        code, subject, weight, length = entry.split(":")
        end = start + int(length)
        notes.append(Note(code, cast(Subject, subject), cell[start:end], Weight(int(weight))))
        start = end + len(NOTE_SEPARATOR)
    if start != len(cell) + len(NOTE_SEPARATOR):
        raise ValueError("the texts were edited")
    return notes
