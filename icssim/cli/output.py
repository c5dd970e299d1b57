"""Printing: results on standard output, progress and warnings on standard error."""

import json
import math
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from icssim.files import printable

_TEXT_WIDTH = 110


def say(text: str = "") -> None:
    print(printable(text))


def status(text: str) -> None:
    print(printable(text), file=sys.stderr)


def warn(message: str) -> None:
    status(f"warning: {message}")


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_json(value: Any) -> None:
    """A figure that is endless or unknown becomes null."""
    print(json.dumps(_finite(value), indent=2, allow_nan=False))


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
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def print_notes(notes: Sequence[str]) -> None:
    if notes:
        say("\nNotes")
    for note in notes:
        say(
            textwrap.fill(
                note, _TEXT_WIDTH, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
            )
        )


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a callback that takes the steps done and their total. Only a terminal shows the bar."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=Console(stderr=True), disable=not sys.stderr.isatty(), transient=True
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
