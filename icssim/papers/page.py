"""The results page, as Markdown."""

import math
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from icssim.papers.exhibit import Exhibit
from icssim.papers.printed import papers
from icssim.papers.verdicts import STATUSES, Cell
from icssim.reports.paper_tables import markdown_table
from icssim.reports.plots.panels import column_label
from icssim.reports.sections import Table

MARK = "<!-- Written by `icssim reproduce`; the next run replaces any edit. -->"
BEYOND = "Beyond the papers"
_MOST_LISTED = 6
_INTRODUCTION = """\
Five papers' printed numbers, each beside the value that icssim computes, and their figures redrawn.
[cells.csv](cells.csv) holds every cell with its method, and each figure links to its numbers.
Times are simulated from the bundled profiles, so they do not depend on the machine that wrote this page.

- A **match** is computed, and lies within the printed precision.
- An **erratum** does not follow from the paper's own numbers or model, and comes with the reason.
- An **input** is a value that a bundled profile was built from. It equals the profile, and confirms nothing.
- Anything else is a **mismatch**, and fails the run."""


def _figure(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    if math.isnan(value):
        return ""
    return f"{value:.0f}" if value >= 1000 else f"{value:.4g}"


def _is_number(cell: str) -> bool:
    return cell.lstrip("-")[:1].isdigit()


def _wrapped(text: str) -> str:
    lines = (
        textwrap.fill(
            line,
            110,
            subsequent_indent="  " * line.startswith("- "),
            break_on_hyphens=False,
            break_long_words=False,
        )
        for line in text.splitlines()
    )
    return "\n".join(lines)


def _link(heading: str) -> str:
    return f"[{heading}](#{heading.lower().replace(' ', '-')})"


def tally_table(cells: Sequence[Cell]) -> Table:
    """The number of cells with each verdict: a row for each paper, and a last one for all."""
    counts: dict[str, Counter[str]] = {}
    for cell in cells:
        counts.setdefault(papers()[cell.printed.paper].name, Counter())[cell.status] += 1
    counts["All"] = Counter(cell.status for cell in cells)
    rows = [[name, *(count[status] for status in STATUSES)] for name, count in counts.items()]
    return Table(["paper", *STATUSES], rows)


def _shown(cell: Cell) -> str:
    printed, computed = cell.printed.value, cell.computed_text
    if cell.status in ("erratum", "mismatch"):
        return f"{printed} → **{computed}**" + " MISMATCH" * (cell.status == "mismatch")
    return f"{printed}" if cell.status == "input" else f"{printed} → {computed}"


def _block(cells: Sequence[Cell]) -> Iterator[str]:
    block = cells[0].printed.block
    yield _wrapped(f"**{block.heading}.** {block.method[0].upper()}{block.method[1:]}.")
    shown = {(cell.printed.row, cell.printed.column): _shown(cell) for cell in cells}
    rows = [[row, *(shown.get((row, column), "") for column in block.columns)] for row in block.rows]
    yield markdown_table(Table(["", *block.columns], rows))


def _first_few(values: Sequence[object], unit: str) -> str:
    shown = ", ".join(map(str, values[:_MOST_LISTED]))
    if len(values) > _MOST_LISTED:
        shown += ", …"
    return f"{shown} {unit}" if unit else shown


def _disagreements(cells: Sequence[Cell]) -> str:
    """A table with a row for each reason in each block, and the first few values that it concerns."""
    found: dict[tuple[str, str, str], list[Cell]] = {}
    for cell in cells:
        block = cell.printed.block
        reason = f"**Mismatch.** {cell.reason}" if cell.status == "mismatch" else cell.reason
        found.setdefault((f"{block.table}: {block.title}", block.unit, reason), []).append(cell)
    rows = []
    for (place, unit, reason), each in found.items():
        labels = ", ".join(dict.fromkeys(cell.printed.row for cell in each))
        printed = _first_few([cell.printed.value for cell in each], unit)
        computed = _first_few([cell.computed_text for cell in each], unit)
        rows.append([f"{place} ({labels})", printed, computed, reason])
    return markdown_table(Table(["Place", "Printed", "Computed", "Reason"], rows, left=4))


def _folded(summary: str, cells: Sequence[Cell]) -> Iterator[str]:
    if cells:
        yield f"<details><summary>{summary}</summary>"
        for _, each in groupby(cells, lambda cell: id(cell.printed.block)):
            yield from _block(list(each))
        yield "</details>"


def _exhibit(exhibit: Exhibit) -> Iterator[str]:
    yield f"### {exhibit.title}"
    yield _wrapped(exhibit.text)
    if exhibit.summary is not None:
        rows = [[_figure(value) for value in row] for row in exhibit.summary.itertuples(index=False)]
        columns = enumerate(zip(*rows, strict=True))
        worded = [index for index, cells in columns if not any(map(_is_number, cells))]
        header = [column_label(str(column)) for column in exhibit.summary.columns]
        yield markdown_table(Table(header, rows, left=0), also_left=worded)
    if exhibit.draw:
        yield f"![{exhibit.title}](figures/{exhibit.name}.png)"
    yield f"Numbers: [{exhibit.name}.csv](tables/{exhibit.name}.csv)"


def _paper(key: str, cells: Sequence[Cell]) -> Iterator[str]:
    paper = papers()[key]
    yield f"## {paper.name}"
    yield _wrapped(f"{paper.citation}.")
    if differing := [cell for cell in cells if cell.status in ("erratum", "mismatch")]:
        yield _disagreements(differing)
    else:
        yield "Every claim that was checked holds."
    if paper.unchecked:
        yield _wrapped("Not checked: " + " ".join(paper.unchecked))
    yield from _folded(
        "Every computed cell: printed → computed", [c for c in cells if not c.printed.block.input]
    )
    yield from _folded("The inputs", [cell for cell in cells if cell.printed.block.input])


def page(cells: Sequence[Cell], exhibits: Mapping[str, Sequence[Exhibit]]) -> str:
    """`exhibits` are keyed by paper, and by `BEYOND` for those of no paper."""
    *by_paper, total = tally_table(cells).rows
    rows = [*([_link(str(name)), *counts] for name, *counts in by_paper), total]
    parts = [MARK, "# Results", _INTRODUCTION, markdown_table(Table(["Paper", *STATUSES], rows))]
    if exhibits.get(BEYOND):
        topics = "; ".join(exhibit.title[0].lower() + exhibit.title[1:] for exhibit in exhibits[BEYOND])
        parts.append(_wrapped(f"{_link(BEYOND)}: {topics}."))
    for key, each in groupby(cells, lambda cell: cell.printed.paper):
        parts += _paper(key, list(each))
        parts += [part for exhibit in exhibits.get(key, ()) for part in _exhibit(exhibit)]
    if exhibits.get(BEYOND):
        parts += [f"## {BEYOND}", *(part for exhibit in exhibits[BEYOND] for part in _exhibit(exhibit))]
    return "\n\n".join(parts) + "\n"
