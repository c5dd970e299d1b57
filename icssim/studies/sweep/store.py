"""Keeping finished points, so that an interrupted sweep can go on.

While a sweep runs, each point is appended to a journal beside the CSV. The CSV is written once, at the
end. A row is reused only if its fingerprint matches the inputs, and its check matches its figures.
"""

import itertools
import shutil
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from icssim.base.errors import InputError, Notice
from icssim.base.files import check_writable, unwritable, write_atomically, write_csv
from icssim.base.locks import exclusively
from icssim.studies.sweep.columns import Figures
from icssim.studies.sweep.saved import JOURNAL_HEADER, Saved, journal_line, read_journal, read_table

if TYPE_CHECKING:
    import pandas as pd

_REMEDY = "choose another name, or overwrite it with --force"


def _journal_of(path: Path) -> Path:
    return path.with_name(path.name + ".partial")


class Store:
    """A sweep's CSV and its journal."""

    def __init__(self, path: Path) -> None:
        if path.name in ("", ".."):
            raise InputError(f"{path}: is a folder; name a file, such as sweep.csv")
        self._path, self._journal = path, _journal_of(path)
        check_writable(self._path, self._journal)

    @contextmanager
    def opened(
        self, wanted: Collection[str], columns: Collection[str], force: bool
    ) -> Iterator[dict[str, Figures]]:
        """Hold the files, and give the finished points by fingerprint. Only `force` loses other work."""
        with exclusively(self._path, "sweep"):
            try:
                table, journal = self._forced() if force else self._protected(set(wanted), set(columns))
            except OSError as error:
                raise unwritable(self._path, error) from None
            unfinished = {name: figures for name, figures in journal.points.items() if name in wanted}
            lines = itertools.starmap(journal_line, unfinished.items())
            write_atomically(self._journal, JOURNAL_HEADER + "".join(lines))
            yield table.points | unfinished

    def add(self, fingerprint: str, figures: Figures) -> None:
        """Keep a point that has just been computed."""
        try:
            with self._journal.open("a", encoding="utf-8") as journal:
                journal.write(journal_line(fingerprint, figures))
        except OSError as error:
            raise unwritable(self._journal, error) from None

    def finish(self, table: "pd.DataFrame | None") -> None:
        """Write the CSV, unless no point could run, and remove the journal."""
        if table is not None:
            write_csv(self._path, table)
        self._journal.unlink(missing_ok=True)

    def _forced(self) -> tuple[Saved, Saved]:
        """Even a forced sweep goes on from its own journal."""
        return Saved({}), read_journal(self._journal) or Saved({})

    def _protected(self, wanted: set[str], columns: set[str]) -> tuple[Saved, Saved]:
        """What the two files hold, if this sweep would lose none of it."""
        table, journal = read_table(self._path), read_journal(self._journal)
        if table is None:
            raise InputError(f"{self._path}: exists, and is not a sweep as icssim wrote it; {_REMEDY}")
        if journal is None:
            raise InputError(
                f"{self._journal}: is in the way of the sweep's journal; move it, or use --force"
            )
        is_ours = not table.edited and table.points.keys() <= wanted and set(table.columns) <= columns
        if not is_ours and not table.older_release:
            raise InputError(
                f"{self._path}: holds rows that were edited, or come from other settings, another profile, "
                f"seed or version; {_REMEDY}"
            )
        others = journal.points.keys() - wanted
        if others and not journal.older_release:
            raise InputError(
                f"{self._journal}: holds {len(others):,} finished points of an interrupted sweep that "
                f"this one would lose; run that sweep again to finish it, {_REMEDY}"
            )
        if version := table.older_release or journal.older_release:
            kept = self._unused_name(version)
            table = _set_aside(table, self._path, kept)
            journal = _set_aside(journal, self._journal, _journal_of(kept))
        return table, journal

    def _unused_name(self, version: str) -> Path:
        labels = itertools.chain([version], (f"{version}-{number}" for number in itertools.count(2)))
        names = (self._path.with_stem(f"{self._path.stem}-{label}") for label in labels)
        return next(name for name in names if not name.exists() and not _journal_of(name).exists())


def _set_aside(saved: Saved, path: Path, kept: Path) -> Saved:
    """Move a file away if an older release wrote it, and return what is left in its place."""
    if not saved.older_release:
        return saved
    write_atomically(kept, path.read_bytes())
    shutil.copymode(path, kept)
    write_atomically(path, "")  # so that the new table gets its permissions, and any link to it stays
    message = f"{path} was computed by icssim {saved.older_release}; it is kept as {kept}, and computed again"
    warnings.warn(message, Notice, stacklevel=1)
    return Saved({})
