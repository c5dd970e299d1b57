"""Printing: results on standard output, progress and warnings on standard error."""

import json
import os
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from icssim.base.files import printable
from icssim.base.units import finite_or_none

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TEXT_WIDTH = 110


def say(text: str = "") -> None:
    _emit(printable(text))


def _emit(text: str) -> None:
    try:
        print(text, flush=True)
    except BrokenPipeError:
        # The reader, such as head, has seen enough. Go on, so that the exit code still tells the verdict.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def status(text: str) -> None:
    print(printable(text), file=sys.stderr)


def warn(message: str) -> None:
    status(f"warning: {message}")


def print_json(value: Any) -> None:
    """A figure that is endless or unknown becomes null."""
    say(json.dumps(finite_or_none(value), indent=2, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, left: int = 1) -> None:
    """The first `left` columns hold text, and the others figures. In a pipe, no row is folded."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, title in enumerate(header):
        table.add_column(Text(printable(title)), justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as captured:
        console.print(table)
    _emit("\n".join(line.rstrip() for line in captured.get().splitlines()))


def wrapped(text: str, bullet: str = "") -> str:
    indent = " " * len(bullet)
    return textwrap.fill(
        text, _TEXT_WIDTH, initial_indent=bullet, subsequent_indent=indent, break_on_hyphens=False
    )


def print_notes(notes: Sequence[str], *, before: bool = False) -> None:
    """Print notes after a result, or before it."""
    if notes:
        items = [wrapped(note, "- ") for note in notes]
        say("\n".join(["Notes", *items, ""] if before else ["", "Notes", *items]))


def _figure_path(path: Path | None) -> Path | None:
    if path:
        from icssim.reports.plots.style import check_figure_path

        check_figure_path(path)  # before the work, not after it
    return path


PlotFlag = Annotated[
    Path | None,
    typer.Option("--plot", metavar="FILE", callback=_figure_path, help="Draw it as .png, .svg or .pdf."),
]


def write_figure(path: Path | None, draw: Callable[[], "Figure"]) -> None:
    if path:
        from icssim.reports.plots.style import save_figure

        save_figure(draw(), path)
        status(f"Wrote {path}")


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
