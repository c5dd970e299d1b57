"""Reading users' text files, and writing files so that a failure loses nothing."""

import csv
import os
import re
import shutil
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from icssim.base.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

PathLike = str | os.PathLike[str]

MAX_FILE_BYTES = 64 * 2**20
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# Apostrophes before a formula are guarded too, so that the guard can always be told from the text.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class _Files(NamedTuple):
    """What one command or call has read and is going to write, by real path."""

    inputs: set[Path]
    outputs: dict[Path, PathLike]
    """Each with the name that the user gave it."""


_current: ContextVar[_Files] = ContextVar("files")


def _files() -> _Files:
    return _current.get(_Files(set(), {}))


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Within this command or call, no file is both read and written, whichever is asked for first."""
    token = _current.set(_files())
    try:
        yield
    finally:
        _current.reset(token)


def count_as_input(path: PathLike) -> None:
    """Protect a file from being replaced. `read_bytes` and `read_text` do so by themselves."""
    source = Path(os.path.realpath(path))
    for target, name in _files().outputs.items():
        if _is_same(source, target):
            raise _also(name, "an input")
    _files().inputs.add(source)


def _is_same(one: Path, other: Path) -> bool:
    """Real paths can differ by a hard link, or by letter case where the file system ignores it."""
    with suppress(OSError):
        return one.samefile(other)
    return one == other


def _also(output: PathLike, role: str) -> InputError:
    return InputError(f"{output}: is also {role}; name another file")


def read_bytes(path: PathLike) -> bytes:
    try:
        with Path(path).open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}); check the path") from None
    if len(raw) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES >> 20} MB; use a part of it")
    count_as_input(path)
    return raw


def read_text(path: PathLike) -> str:
    import chardet

    raw = read_bytes(path)
    plain = raw.replace(b"\x1b", b" ")  # chardet takes a log's colour codes for binary data
    encoding = chardet.detect(plain, include_encodings=_ENCODINGS, max_bytes=MAX_FILE_BYTES)["encoding"]
    if encoding is None:
        raise InputError(f"{path}: not a text file; save it as plain text")
    return raw.decode(encoding, errors="replace")


def unwritable(path: PathLike, error: OSError) -> InputError:
    """The error for a file that the system would not write."""
    return InputError(f"{path}: cannot be written ({error.strerror}); choose another place")


def check_writable(*outputs: PathLike | None, force: bool = True) -> None:
    """Refuse, before the work, outputs that cannot be written or would replace an input or each other.

    Unless `force`, refuse any that exists. It leaves nothing behind. None is a file that was not asked for.
    """
    targets: list[Path] = []
    for path in filter(None, outputs):
        target = _replaceable_target(path)
        if any(_is_same(target, other) for other in targets):
            raise _also(path, "another output")
        if not force and target.exists():
            raise InputError(f"{path}: already exists; choose another name, or replace it with --force")
        targets.append(target)
        _files().outputs[target] = path
        try:
            probe = _scratch_in(next(folder for folder in target.parents if folder.exists()))
            probe.touch(exist_ok=False)
            probe.unlink()
        except OSError as error:
            raise unwritable(path, error) from None


def check_same_kind(path: PathLike, kind: str, opening: bytes) -> None:
    """Refuse to replace anything but an empty file, or one whose start matches the pattern `opening`."""
    target = _replaceable_target(path)
    if not target.exists():
        return
    try:
        with target.open("rb") as file:
            content = file.read(MAX_FILE_BYTES)
    except OSError as error:
        raise unwritable(path, error) from None
    if content and not re.match(opening, content, re.DOTALL):
        raise InputError(f"{path}: is not {kind}, and would be lost; choose another name, or delete it")


def _replaceable_target(path: PathLike) -> Path:
    """The file that a path leads to. If it exists, it must be a regular one that may be written."""
    target = Path(os.path.realpath(path))
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return target
    except OSError as error:
        raise unwritable(path, error) from None
    if not stat.S_ISREG(mode):
        raise InputError(f"{path}: is not a regular file; name a file to write")
    # Python reads a schedule's module, and those that it imports, without us.
    if target.suffix.lower() == ".py" or any(_is_same(target, source) for source in _files().inputs):
        raise _also(path, "an input")
    if not os.access(target, os.W_OK):
        raise InputError(f"{path}: is read-only; choose another name, or allow writing to it")
    return target


def _scratch_in(folder: Path) -> Path:
    return folder / f".{uuid.uuid4().hex}.tmp"


def write_atomically(path: PathLike, content: str | bytes) -> None:
    """Replace the file in one step, so that it holds either all of the old or all of the new.

    It keeps its permissions.
    """
    target = _replaceable_target(path)
    scratch = _scratch_in(target.parent)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with scratch.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, scratch)
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(path, error) from None


def write_csv(path: PathLike, table: "pd.DataFrame") -> None:
    """Write a table. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    guarded = table.copy()
    for column in table.columns:
        if table[column].dtype.kind == "O":
            guarded[column] = table[column].astype(object).map(_as_plain_cell)
    guarded = guarded.rename(columns=_as_plain_cell)
    text = guarded.to_csv(index=False, lineterminator="\n")
    if "\r" in text:  # the csv module may leave it unquoted, where it would end the row
        text = guarded.to_csv(index=False, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    write_atomically(path, text)


def _as_plain_cell(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell):
        return f"'{cell}"
    return cell


def unguarded(cell: str) -> str:
    """A cell's text as it was before `write_csv` guarded it."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def printable(text: str) -> str:
    """Replace the control characters with which a name could steer a terminal."""
    return _CONTROL.sub("?", text)


def bundled_folder(name: str) -> Path:
    """`scenarios` or `device_profiles`: inside an installed wheel, or at the top of a checkout."""
    package = Path(__file__).parents[1]
    return package / "data" / name if (package / "data").is_dir() else package.parent / name
