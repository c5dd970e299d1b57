"""Reading the points that an earlier sweep has saved, in its CSV or in its journal."""

import csv
import io
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from icssim.base.files import MAX_FILE_BYTES, unguarded
from icssim.base.version import __version__
from icssim.studies.sweep.columns import COLUMNS, Figures, parse_cell
from icssim.studies.sweep.fingerprints import digest

JOURNAL_HEADER = "icssim sweep journal 1\n"
# Release 1.0 left a lone CR unquoted, where a reader would end the row. UTF-8 cannot hold the stand-in.
_LONE_CR, _STAND_IN = re.compile(r"\r(?!\n)"), "\udc0d"


def signed(fingerprint: str, figures: Figures) -> str:
    """The value of the `fingerprint` column: the inputs' digest, then the figures'."""
    known = {name: value for name, value in figures.items() if value is not None}
    return f"{fingerprint}/{digest(known, 6)}"


class Saved(NamedTuple):
    """What a file holds."""

    points: dict[str, Figures]
    """Those that are as icssim wrote them, by fingerprint."""
    edited: bool = False
    columns: tuple[str, ...] = ()

    @property
    def older_release(self) -> str | None:
        """The version that computed the points, if they are intact and all older than this release."""
        versions = {str(figures.get("version")) for figures in self.points.values()}
        if self.edited or not versions:
            return None
        newest = max(versions, key=_numbers)
        return newest if [] < _numbers(newest) < _numbers(__version__) else None


def _numbers(version: str) -> list[int]:
    if not re.fullmatch(r"\d{1,9}(\.\d{1,9})*", version):
        return []
    return [int(part) for part in version.split(".")]


def read_table(path: Path) -> Saved | None:
    """The points in a sweep's CSV, or None if the file is something else."""
    if not path.exists() or not path.stat().st_size:
        return Saved({})
    csv.field_size_limit(MAX_FILE_BYTES)  # a note may be long
    marked = {}
    try:
        text = _LONE_CR.sub(_STAND_IN, path.read_bytes().decode())
        rows = csv.DictReader(io.StringIO(text, newline=""))
        columns = tuple(rows.fieldnames or ())
        if not {"fingerprint", "error"} <= set(columns):
            return None
        for row in rows:
            if not row["error"]:
                marked[row["fingerprint"]] = _figures(row)
    except (ValueError, csv.Error):
        return None
    points = _intact(marked)
    return Saved(points, len(points) < len(marked), columns)


def _figures(row: dict[str, str]) -> Figures:
    cells = {name: (row[name] or "").replace(_STAND_IN, "\r") for name in COLUMNS if name in row}
    return {name: parse_cell(name, unguarded(cell)) for name, cell in cells.items()}


def journal_line(fingerprint: str, figures: Figures) -> str:
    """A point as the journal holds it."""
    return json.dumps([signed(fingerprint, figures), figures]) + "\n"


def read_journal(path: Path) -> Saved | None:
    """The points in a journal, or None if the file is something else."""
    if not path.exists():
        return Saved({})
    text = path.read_text(encoding="utf-8", errors="replace")
    if text and not text.startswith(JOURNAL_HEADER):
        return None
    marked = {}
    for line in text.split("\n"):
        with suppress(ValueError, TypeError):  # a kill may have cut the last line short
            mark, figures = json.loads(line)
            marked[mark] = figures
    return Saved(_intact(marked))


def _intact(marked: dict[str, Figures]) -> dict[str, Figures]:
    points = {}
    for mark, figures in marked.items():
        fingerprint = str(mark).partition("/")[0]
        if isinstance(figures, dict) and signed(fingerprint, figures) == mark:
            points[fingerprint] = figures
    return points
