"""Keeping finished points, so that an interrupted sweep can go on.

While a sweep runs, each point is appended to a journal beside the CSV. The CSV is written once, at the
end. A row is reused only if its fingerprint matches the inputs, and its check matches its figures.
"""

import csv
import io
import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from icssim.base.errors import InputError
from icssim.studies.sweep.fingerprints import digest
from icssim.studies.sweep.point import FIGURE_TYPES, Figures

_JOURNAL_HEADER = "icssim sweep journal 1\n"


def signed(fingerprint: str, figures: Figures) -> str:
    """The value of the `fingerprint` column: the inputs' digest, then the figures'."""
    return f"{fingerprint}/{digest(figures, 6)}"


class Store:
    def __init__(self, path: Path) -> None:
        self.path, self._journal = path, path.with_name(path.name + ".partial")

    def open(self, wanted: Collection[str], columns: Collection[str], force: bool) -> dict[str, Figures]:
        """Return the finished points by fingerprint, having made sure that no other work will be lost."""
        try:
            if self.path.is_dir():
                raise InputError(f"{self.path}: is a folder; name a file, such as sweep.csv")
            found = {} if force else self._from_csv(wanted, columns)
            found |= self._from_journal(force)
            self._journal.parent.mkdir(parents=True, exist_ok=True)
            with self._journal.open("a", encoding="utf-8") as journal:
                journal.write("\n" if journal.tell() else _JOURNAL_HEADER)  # a kill may have cut a line short
        except OSError as error:
            raise self._unwritable(error) from None
        return {fingerprint: figures for fingerprint, figures in found.items() if fingerprint in wanted}

    def add(self, fingerprint: str, figures: Figures) -> None:
        try:
            with self._journal.open("a", encoding="utf-8") as journal:
                journal.write(json.dumps([signed(fingerprint, figures), figures]) + "\n")
        except OSError as error:
            raise self._unwritable(error) from None

    def close(self) -> None:
        self._journal.unlink(missing_ok=True)

    def _unwritable(self, error: OSError) -> InputError:
        return InputError(f"{self.path}: cannot be written ({error.strerror}); choose another place")

    def _from_csv(self, wanted: Collection[str], columns: Collection[str]) -> dict[str, Figures]:
        if not self.path.exists() or not self.path.stat().st_size:
            return {}
        remedy = "choose another name, or overwrite it with --force"
        found = {}
        try:
            rows = csv.DictReader(io.StringIO(self.path.read_bytes().decode(), newline=""))
            if not {"fingerprint", "error"} <= set(rows.fieldnames or ()):
                raise ValueError
            for row in rows:
                if not row["error"]:
                    cells = {key: row[key].removeprefix("'") for key in FIGURE_TYPES if row.get(key)}
                    found[row["fingerprint"]] = {key: FIGURE_TYPES[key](cell) for key, cell in cells.items()}
        except (ValueError, csv.Error):
            raise InputError(
                f"{self.path}: exists, and is not a sweep as icssim wrote it; {remedy}"
            ) from None
        reusable = _intact(found)
        if len(reusable) < len(found) or not (
            set(reusable) <= set(wanted) and set(rows.fieldnames or ()) <= set(columns)
        ):
            raise InputError(
                f"{self.path}: holds rows that were edited, or come from other settings, another profile, "
                f"seed or version; {remedy}"
            )
        return reusable

    def _from_journal(self, force: bool) -> dict[str, Figures]:
        if not self._journal.exists():
            return {}
        text = self._journal.read_text(encoding="utf-8", errors="replace")
        if text and not text.startswith(_JOURNAL_HEADER):
            if not force:
                raise InputError(
                    f"{self._journal}: is in the way of the sweep's journal; move it, or use --force"
                )
            self._journal.unlink()
        found = {}
        for line in text.split("\n"):
            with suppress(ValueError, TypeError):
                mark, figures = json.loads(line)
                found[mark] = figures
        return _intact(found)


def _intact(found: dict[str, Figures]) -> dict[str, Figures]:
    fingerprints = {mark: str(mark).partition("/")[0] for mark in found}
    return {
        fingerprints[mark]: figures
        for mark, figures in found.items()
        if signed(fingerprints[mark], figures) == mark
    }
