"""Sections as text for a terminal."""

import textwrap
from collections.abc import Iterable

from icssim.base.files import printable
from icssim.reports.sections import Command, Facts, Lead, Notes, Prose, Section, Table

_PROSE_WIDTH = 110
_NEVER_FOLDED = 10_000


def as_text(sections: Iterable[Section], *, fit_terminal: bool = False) -> str:
    """The sections, with an empty line between them. Only to fit a terminal is a table's row folded."""
    blocks = ["\n".join(filter(None, _lines(section, fit_terminal))) for section in sections]
    return printable("\n\n".join(filter(None, blocks)))


def _lines(section: Section, fit_terminal: bool) -> list[str]:
    match section:
        case Lead():
            return [_folded(line) for line in section.lines]
        case Prose():
            return [_folded(line) for line in section.text.splitlines()]
        case Facts():
            return list(section.lines)
        case Table():
            return [section.caption, _grid(section, fit_terminal), section.footer]
        case Command():
            return [section.caption, section.text]
        case Notes():
            return _notes(section)


def _notes(section: Notes) -> list[str]:
    lines = []
    for heading, texts in section.groups.items():
        lines += [heading, *bullets(texts)]
    return [*lines, section.footer]


def bullets(texts: Iterable[str]) -> list[str]:
    """The items of a list, folded."""
    return [_folded(text, "- ") for text in texts]


def _folded(text: str, bullet: str = "") -> str:
    indent = " " * len(bullet)
    return textwrap.fill(
        text, _PROSE_WIDTH, initial_indent=bullet, subsequent_indent=indent, break_on_hyphens=False
    )


def _grid(table: Table, fit_terminal: bool) -> str:
    import rich.box
    import rich.console
    import rich.table
    from rich.text import Text

    grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, title in enumerate(table.header):
        grid.add_column(
            Text(printable(title)), justify="left" if index < table.left else "right", overflow="fold"
        )
    for row in table.rows:
        grid.add_row(*(Text(printable(str(cell))) for cell in row))
    console = rich.console.Console(width=None if fit_terminal else _NEVER_FOLDED, force_jupyter=False)
    # Plain segments, since colour codes would not pass `printable`.
    lines = console.render_lines(grid, pad=False)
    return "\n".join("".join(segment.text for segment in line).rstrip() for line in lines)
