"""Printing: results on standard output, progress and warnings on standard error."""

import json
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TextIO

from icssim.base.errors import Notice
from icssim.base.files import printable, unwritable
from icssim.base.units import finite_or_none

if TYPE_CHECKING:
    from icssim.reports.answer import Answer
    from icssim.reports.sections import Section


def say(text: str = "") -> None:
    """Print a line of the result."""
    try:
        print(printable(text), flush=True)
    except OSError as error:
        _silence(sys.stdout)
        # After a broken pipe the reader, such as head, has seen enough, and the exit code tells the verdict.
        if not isinstance(error, BrokenPipeError):
            raise unwritable("standard output", error) from None


def _silence(stream: TextIO) -> None:
    """Send a stream that has failed nowhere, or the flush at exit would fail too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def drop_unwritten_output() -> None:
    """Give up on what standard output would not take."""
    try:
        sys.stdout.flush()
    except OSError:
        _silence(sys.stdout)


def status(text: str) -> None:
    """Print a line beside the result. The work goes on even if nobody can read it."""
    try:
        print(printable(text), file=sys.stderr, flush=True)
    except OSError:
        _silence(sys.stderr)


def warn(message: str) -> None:
    status(f"warning: {message}")


@contextmanager
def notices_as_warnings() -> Iterator[None]:
    """Print Python's warnings like our own, without a file and a line of source."""
    with warnings.catch_warnings():
        warnings.simplefilter("default", Notice)
        warnings.showwarning = lambda message, *_, **__: warn(str(message))
        yield


def print_json(value: Any) -> None:
    """A figure that is endless or unknown becomes null."""
    say(json.dumps(finite_or_none(value), indent=2, allow_nan=False))


def print_sections(sections: Iterable["Section"]) -> None:
    """Print sections as text."""
    from icssim.reports.text import as_text

    say(as_text(sections, fit_terminal=sys.stdout.isatty()))


def print_answer(answer: "Answer", as_json: bool, *, all_notes: bool = True) -> None:
    """Print a result, as text or as JSON, after its warnings."""
    from icssim.reports.sections import Notes

    for note in answer._warnings():
        warn(note.text)
    if as_json:
        print_json(answer.to_dict())
    elif all_notes:
        print_sections(answer._sections())
    else:
        print_sections(
            each.weighty_only() if isinstance(each, Notes) else each for each in answer._sections()
        )


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, left: int = 1) -> None:
    """The first `left` columns hold text, and the others figures."""
    from icssim.reports.sections import Table

    print_sections([Table(header, list(rows), left)])


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a callback that takes the steps done and their total. Only a terminal shows the bar."""
    if not sys.stderr.isatty():
        yield lambda _done, _total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console, shown_at = Console(stderr=True), 0.0
    # Without a refreshing thread, the bar neither disturbs a measurement nor gets in the way of a fork.
    with Progress(*columns, console=console, transient=True, auto_refresh=False) as bar:
        task = bar.add_task(label, total=None)

        def show(done: int, total: int) -> None:
            nonlocal shown_at
            due = time.monotonic() - shown_at > 0.1
            bar.update(task, completed=done, total=total, refresh=due)
            shown_at = time.monotonic() if due else shown_at

        yield show
