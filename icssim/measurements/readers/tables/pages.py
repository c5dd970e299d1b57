"""Where one table of a file ends and the next begins."""

import re
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from icssim.base.cells import marks_shown, tidy
from icssim.base.headings import HEAD_CHARACTERS, candidate_headers, heading
from icssim.base.tables import CsvTable
from icssim.measurements.findings import Findings
from icssim.measurements.readers.tables.columns import Layout

MOST_TABLES = 100
_RULE = re.compile(r"(?m)^(?=[^|+\n]*[|+])(?=[^-=\n]*[-=])[-=|:+> \t]+$")
_SECTION = re.compile(r"(#{1,6}) ")
# Terminals draw the same tables with box characters.
_BOX = dict.fromkeys(range(0x2500, 0x2580), "+") | str.maketrans("│┃║─━═", "|||---")
_MARKUP = re.compile(r"\*+|[`$]|(?<!\w)_+|_+(?!\w)|\\(?=\W)|(?<=\])\([^()]*\)|\[(?=[^\[\]]*\]\()|\](?=\()")


class Page(NamedTuple):
    """A part of a file that starts with a table, as delimited text."""

    text: str
    first_line: int = 1
    is_markdown: bool = False
    title: str = ""
    has_points: bool = False
    """Whether any table of the file shows that points are decimal."""

    def rows_at(self, lines: list[int]) -> dict[int, str]:
        """What stands on these lines of the file, which are in order."""
        rows = self.text.split("\n", lines[-1] - self.first_line + 1) if lines else []
        return {line: rows[line - self.first_line] for line in lines}


def has_markdown(text: str) -> bool:
    """Whether the first lines have the rule that stands under a Markdown table's header."""
    head = text[:HEAD_CHARACTERS].translate(_BOX)
    return "|" in head and _RULE.search(head) is not None


def _as_tabs(row: str) -> str:
    if _RULE.fullmatch(row):
        return ""
    cells = re.split(r"(?<!\\)\|", tidy(row[:2000]).lstrip("> ").removeprefix("|").removesuffix("|"))
    plain = (_MARKUP.sub("", re.sub(r"<br ?/?>|&nbsp;", " ", cell)).replace('"', "") for cell in cells)
    return "\t".join(" ".join(cell.split()) for cell in plain)


def _ends_table(lines: list[str], at: int) -> bool:
    """A grid may have a rule between any two rows."""
    is_inner_rule = _RULE.fullmatch(lines[at]) and "|" in "".join(lines[at + 1 : at + 2])
    return "|" not in lines[at] and not is_inner_rule


def _title(above: list[str], below: list[str]) -> str:
    """The last lines above a table in its own section or one around it, and a note that ends its section."""
    kept: list[str] = []
    section: list[str] = []
    depth = 7
    for line in reversed(above):
        section.insert(0, line)
        if marks := _SECTION.match(line):
            kept = section + kept if len(marks[1]) < depth else kept
            section, depth = [], min(depth, len(marks[1]))
    after = list(takewhile(lambda line: not _SECTION.match(line), below))
    note = [] if any("|" in line for line in after) else [line for line in after if line.strip("+- ")][:1]
    return "\n".join([line for line in section + kept if line.strip("+- ")][-3:] + note)


def markdown_tables(found: Findings) -> list[Page]:
    """Each Markdown table. Its header is the line above the rule, or two lines."""
    lines, tables, end = found.text.translate(_BOX).split("\n"), [], 0
    for at, line in enumerate(lines):
        if at > end and "|" in lines[at - 1] and _RULE.fullmatch(line):
            start = (
                at - 2 if at - 2 >= end and lines[at - 2].count("|") == lines[at - 1].count("|") else at - 1
            )
            above = lines[end : at - 1]
            end = next((each for each in range(at + 1, len(lines)) if _ends_table(lines, each)), len(lines))
            header = [re.sub("[,;]", " ", each) for each in lines[start:at]]
            text = "\n".join(map(_as_tabs, [*header, *lines[at:end]]))
            tables.append(Page(text, start + 1, True, _title(above, lines[end : end + 20])))
    has_points = "." in marks_shown(cell for each in tables for cell in re.split("[\t\n]", each.text))
    return [table._replace(has_points=has_points) for table in tables]


def fill_merged_cells(table: CsvTable, column: int) -> None:
    """Markdown cannot merge cells, so people leave a name out where it is that of the row above."""
    cells = table.rows[column].astype(object)
    table.rows[column] = cells.mask(cells == "").ffill().fillna("")


def cut_at_next_header(page: Page, table: CsvTable, layout: Layout) -> list[Page]:
    """End the table where another begins, and return that one.

    The same header with no title above it only repeats, as when files are joined.
    """
    at = min([*layout.labels.values(), *(figure.position for figure in layout.figures)])
    cells, wanted = table.rows[at], layout.header.headings[at].name
    if cells.dtype.kind in "fiu":
        return []
    distinct = cells.cat.categories if cells.dtype == "category" else cells.unique()
    words = [cell for cell in distinct if isinstance(cell, str) and not cell[:1].isdigit()]
    repeats = [cell for cell in words if wanted and heading(cell).name == wanted]
    lines = table.rows.index[np.asarray(cells.isin(repeats))].tolist() if repeats else []
    lines += [line for line, row in table.overlong.items() if _headings(row)[at : at + 1] == [wanted]]
    rows = page.text.split("\n") if lines else []
    for line in sorted(lines):
        place = line - page.first_line
        above = next(at for at in range(place - 1, -1, -1) if rows[at].strip(" \t,;"))
        has_title = len(layout.header.headings) > 1 and len(list(filter(None, _headings(rows[above])))) == 1
        if has_title or rows[place].strip("\ufeff") != rows[layout.header.line - page.first_line]:
            start = above if has_title else place
            table.rows = table.rows[table.rows.index < start + page.first_line].copy()
            table.overlong = {at: row for at, row in table.overlong.items() if at < start + page.first_line}
            return [Page("\n".join(rows[start:]), start + page.first_line, page.is_markdown)]
    return []


def _headings(row: str) -> list[str]:
    return [each.name for header in candidate_headers(row) for each in header.headings]
