"""Keeping two runs from writing to one place at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from icssim.base.errors import InputError
from icssim.base.files import unwritable


@contextmanager
def exclusively(path: Path, writer: str) -> Iterator[None]:
    """Hold `path` for one `writer`, such as a sweep. The system frees the lock if the process is killed.

    The lock's file stays. Were it deleted, one run could lock the old file and another a new one.
    """
    target = path.resolve()
    marker = target.with_name(f".{target.name}.lock")
    lock = FileLock(marker, blocking=False)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"{path}: another {writer} is writing it; wait, or write elsewhere") from None
    except OSError as error:
        raise unwritable(path, error) from None
    try:
        yield
    finally:
        lock.release()
