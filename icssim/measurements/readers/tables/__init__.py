"""Tables as people make them: CSV, tab-separated or Markdown, with an operation a row or a column.

A heading such as `p99`, `total` or `Goal` suggests something else than a call's time, and needs `--row`. So
do columns for several libraries or boards. Scaled figures and rates of several threads are refused.
"""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from icssim.base.algorithms import algorithm_name, lookup
from icssim.base.cells import marks_shown
from icssim.base.headings import candidate_headers
from icssim.base.tables import CsvTable, read_table
from icssim.measurements.findings import Findings, Reading, listed
from icssim.measurements.merging import state_name
from icssim.measurements.names import SEVERAL_ALGORITHMS, Identity, identify
from icssim.measurements.readers.tables import figures, pages, titles
from icssim.measurements.readers.tables.columns import MEDIAN, OPERATIONS, RAW, Layout, layout_of, roles
from icssim.measurements.readers.tables.figures import Measure
from icssim.measurements.readers.tables.series import Rows, Series, sort_rows

NAME = "a table"

_SUMMARY_ROWS = ("total", "sum", "mean", "average", "avg", "median", "min", "max", "sd", "stdev")
_NO_TIME = "a time is missing, negative, infinite or not a number"
_NO_UNIT = "its unit is missing; name it in the heading, as in `Sign (ms)` or `Sign (ops/s)`, or give --unit"
_PER_CALL = re.compile(r"(?i)(?:per.|/)(?:op|iter|call)|^real_time$")  # the last is Google Benchmark's
_PAYLOAD = re.compile(r"(?:(?:message|packet|payload|size|length|bytes)(?: |$))+")
_ROWS_SEEN = 8
_THREADS = {"threads", "workers", "concurrency"}
Mask = NDArray[np.bool_]


def _layout(text: str, is_markdown: bool = False) -> Layout | None:
    """The first line that has columns of times. A title such as `Times (ms)` gives way to a real header."""
    narrow, lines = [], list(candidate_headers(text))
    for header in lines:
        layout = layout_of(header, [row for row in lines if row.line > header.line][:_ROWS_SEEN])
        if layout is None:
            continue
        is_wide = sum(bool(cell.written) for cell in layout.header.headings) > 1
        if is_wide and (layout.is_named or layout.has_unit or is_markdown):
            return layout
        if layout.is_channel or layout.has_unit or not layout.header.headings[0].written:
            narrow.append(layout)
    return next(iter(narrow), None)


def is_delimited(found: Findings) -> bool:
    """Whether the file starts as CSV or with tabs, which its first lines tell."""
    return not pages.has_markdown(found.text) and _layout(found.text) is not None


def recognises(found: Findings) -> bool:
    """Whether the file has a Markdown table of times."""
    return any(_layout(page.text, is_markdown=True) for page in pages.markdown_tables(found))


def what_is_missing(found: Findings) -> str:
    """A clause on what the header lacks, if the file looks like a table."""
    for text in [page.text for page in pages.markdown_tables(found)] or [found.text]:
        for header in candidate_headers(text):
            if len(header.headings) > 1 and roles(header).keys() & {"algorithm", "operation"}:
                written = listed(each.written[:40] for each in header.headings)
                return f": the header ({written}) has no time column with a certain meaning"
    return ""


def read(found: Findings) -> None:
    """Read every table of the file. Those with no times, such as one of sizes, are reported."""
    waiting = [pages.Page(found.text)] if is_delimited(found) else pages.markdown_tables(found)
    while waiting:
        page = waiting.pop(0)
        if layout := _layout(page.text, page.is_markdown):
            waiting[:0] = _read_page(found, page, layout)
        else:
            found.skip(page.first_line, page.text.split("\n", 1)[0], "a table with no column of times")
        if len(found.run_starts) > pages.MOST_TABLES:
            raise found.error(f"holds more than the limit of {pages.MOST_TABLES} tables; use a part of it")


def _read_page(found: Findings, page: pages.Page, layout: Layout) -> list[pages.Page]:
    """Read one table, and return what follows it under another header."""
    title = page.title or page.text[: layout.header.offset].rstrip("\n").rpartition("\n")[0]
    header = layout.header._replace(line=layout.header.line + page.first_line - 1)
    title_units = titles.units_in(title)
    if len(title_units) == 1 and not layout.has_unit:
        layout = layout.in_unit(title_units[0])
        found.warn(
            f"the unit, {title_units[0].written}, is taken from the text around the table", header.line
        )
    layout = layout._replace(header=layout.header._replace(line=header.line))
    labelled = [at for role, at in layout.labels.items() if role != "count"]
    table = read_table(
        found.path, page.text, layout.header, labelled, [each.position for each in layout.figures]
    )
    if page.is_markdown and not table.mark:
        # Whoever types three decimals types them in every cell, whereas a spreadsheet drops zeros.
        cells = [
            str(cell).removesuffix(".0") for each in layout.figures for cell in table.rows[each.position]
        ]
        table.mark = "." if page.has_points or "" in marks_shown(cells) else ""
    table.cycle_ms = partial(found.cycle_ms, header.line)
    following = pages.cut_at_next_header(page, table, layout)
    if following or page.first_line > 1:
        found.run_starts.append(header.line)
    for line, row in table.overlong.items():
        found.skip(line, row, "more cells than the header; write decimal points, or put the number in quotes")
    if page.is_markdown and "algorithm" in layout.labels:
        pages.fill_merged_cells(table, layout.labels["algorithm"])
    if scale := titles.scale_in(title):
        found.skip(header.line, scale, "the title scales the figures; multiply them out, and delete it")
        return following
    page = page._replace(title=title)
    is_plain = "algorithm" in layout.labels or layout.is_channel
    needs_unit = is_plain and not page.is_markdown and not title_units
    quantities = figures.quantities(found, table, layout, needs_unit)
    labels = {
        role: table.labels(at, algorithm_name if role == "algorithm" else str)
        for role, at in layout.labels.items()
        if role not in ("unit", "count")
    }
    named = _report_skipped(found, page, table, layout, labels, quantities)
    every, splitting = sort_rows(found, table, layout, labels, np.flatnonzero(named))
    count = len(found.readings)
    for series in every:
        for quantity in quantities:
            _add(found, page, table, layout, series, quantity, len(quantities) > 1)
    used = {
        *layout.labels.values(),
        *splitting,
        *(at for each in quantities for at in each.positions.values()),
    }
    if layout.is_channel:
        used |= _read_payloads(found, table, layout)
    _report_assumptions(found, layout, used, found.readings[count:])
    _report_states(found, layout, every)
    return following


def _read_payloads(found: Findings, table: CsvTable, layout: Layout) -> set[int]:
    """Keep the message sizes beside round trips, and return the columns that gave them."""
    columns = {at for at, each in enumerate(layout.header.headings) if _PAYLOAD.fullmatch(each.name)}
    for at in columns:
        sizes = pd.to_numeric(table.rows[at], errors="coerce")
        found.payloads.update(int(size) for size in sizes[np.isfinite(sizes)].unique())
    return columns


def _among(column: pd.Categorical, names: Sequence[str]) -> Mask:
    wanted = column.categories.isin(names)
    return wanted.take(column.codes) if wanted.any() else np.zeros(len(column), bool)


def _report_skipped(
    found: Findings,
    page: pages.Page,
    table: CsvTable,
    layout: Layout,
    labels: dict[str, pd.Categorical],
    quantities: list[Measure],
) -> Mask:
    """Report each row that holds something unusable, and return which rows have their names and a time."""
    nothing = np.zeros(len(table.rows), bool)
    faults = {
        f"no {role}": _among(labels[role], [""]) for role in ("algorithm", "operation") if role in labels
    }
    if "algorithm" in labels:
        faults["a summary, not a measurement"] = _among(labels["algorithm"], _SUMMARY_ROWS)
    named = ~np.any([nothing, *faults.values()], axis=0)
    timeless = [np.isnan(each.columns[each.centre]) for each in quantities]
    # With a column an operation, the columns may differ in length.
    filled = [~table.is_empty(each.positions[each.centre]).to_numpy() for each in quantities]
    damaged = np.any([nothing, *(lacks & has for lacks, has in zip(timeless, filled, strict=True))], axis=0)
    all_timeless = np.all([~nothing, *timeless], axis=0)
    lacks_unit = all_timeless.all() and not layout.has_unit
    faults[f"{_NO_TIME}, or {_NO_UNIT}" if lacks_unit else _NO_TIME] = named & (damaged | all_timeless)
    reported = nothing.copy()
    for reason, faulty in faults.items():
        for line, row in page.rows_at(table.rows.index[faulty & ~reported].tolist()).items():
            if row.strip(' \t,;"`'):
                found.skip(line, row, reason)
        reported |= faulty
    return np.asarray(named & ~all_timeless)


def _may_be_total(page: pages.Page, table: CsvTable, layout: Layout, quantity: Measure, rows: Rows) -> bool:
    """A lone time under or beside a number of calls may be that of all of them, unless a rate settles it."""
    if quantity.centre != RAW or len(rows) > 1 or "sd" in quantity.columns:
        return False
    time, by_rate = quantity.first(RAW, rows), quantity.first(figures.RATE, rows)
    if _PER_CALL.search(quantity.title) or 0.5 * by_rate < time < 2 * by_rate:
        return False
    counted = layout.labels.get("count")
    has_count = counted is not None and str(table.rows[counted].iloc[rows[0]]) not in ("1", "1.0")
    return has_count or titles.says_totals(page.title)


def _has_threads(table: CsvTable, layout: Layout, rows: Rows) -> bool:
    """Whether a column says that several threads ran these rows at once."""
    columns = [at for at, each in enumerate(layout.header.headings) if {*each.name.split()} & _THREADS]
    return any(pd.to_numeric(table.rows[at].iloc[rows[0]], errors="coerce") > 1 for at in columns)


def _crossing(column: Identity, row: Identity) -> Identity:
    """What a cell is, by its column and its row."""
    algorithm, operation = column.algorithm or row.algorithm, column.operation or row.operation
    doubt = row.doubt or column.doubt
    if column.algorithm and row.algorithm and column.algorithm != row.algorithm:
        doubt = SEVERAL_ALGORITHMS
    family = row.family if row.algorithm else row.family or column.family
    return Identity(algorithm, operation, "" if column.algorithm else family, doubt)


def _add(
    found: Findings,
    page: pages.Page,
    table: CsvTable,
    layout: Layout,
    series: Series,
    quantity: Measure,
    is_wide: bool,
) -> None:
    rows = series.rows
    if is_wide:
        rows = rows[~np.isnan(quantity.columns[quantity.centre][rows])]
    if not len(rows):
        return
    if series.statistic == MEDIAN:
        quantity = quantity._replace(columns={MEDIAN: quantity.columns[quantity.centre]})
    said = _crossing(quantity.said, series.said)
    written = f"{series.written} {quantity.title if is_wide else ''}".strip()
    blank = Reading(
        said.algorithm,
        said.operation,
        state=series.state or None,
        line=int(table.rows.index[rows[0]]),
        written=written or Path(found.path).name,
        family=said.family,
        doubt=said.doubt,
    )
    if layout.is_channel:
        blank = Reading("", said.operation, line=blank.line)
    is_unsure = _may_be_total(page, table, layout, quantity, rows)
    if is_unsure and quantity.first(figures.RATE, rows) > 0:
        quantity = quantity._replace(columns={figures.RATE: quantity.columns[figures.RATE]})
    elif is_unsure:
        reason = (
            "this may be the time of one call or of all; if it is of one, put `mean` in the column's heading"
        )
        found.skip(blank.line, blank.row, reason)
        return
    if quantity.centre == figures.RATE and _has_threads(table, layout, rows):
        found.skip(blank.line, blank.row, "a rate of several threads is not one call's; run one thread")
        return
    reading = figures.with_figure(found, blank, quantity, rows, page.is_markdown)
    if reading.summary.get("mean") or (reading.samples is not None and reading.samples.any()):
        found.readings.append(reading)
        return
    for line in table.rows.index[rows].tolist():
        found.skip(line, reading.row, "every time is 0; repeat the call inside the timer, and divide")


def _report_assumptions(found: Findings, layout: Layout, used: set[int], readings: list[Reading]) -> None:
    line = layout.header.line
    unused = [
        each.written for at, each in enumerate(layout.header.headings) if at not in used and each.written
    ]
    if unused:
        found.warn(f"columns not used: {listed(unused)}. Call one `state` if it tells conditions apart", line)
    if qualified := [
        each.heading.written for each in layout.figures if each.qualifier and not each.said.doubt
    ]:
        found.warn(f"check that these columns hold the time of one call: {listed(qualified)}", line)
    named = [reading for reading in readings if reading.algorithm and not reading.doubt]
    stateless = [reading for reading in named if reading.state is None]
    if stateless and ("state" in layout.labels or len(stateless) < len(named)):
        found.warn("rows with no state are kept apart from the others; fill in each cell", stateless[0].line)
    sizeless = {each.algorithm: None for each in named if not lookup(each.algorithm).size and not each.family}
    unknown = [name for name in sizeless if identify(name).algorithm != name]
    unknown += [each.operation for each in named if each.operation.split("/")[0] not in ("", *OPERATIONS)]
    if unknown:
        found.warn(f"unknown names are kept as they are: {listed(unknown)}. Check their spelling")


def _report_states(found: Findings, layout: Layout, every: list[Series]) -> None:
    if layout.is_channel and len(every) > 1:
        links = listed(series.written or series.state for series in every)
        raise found.error(
            f"holds the round trips of several links ({links}); "
            "keep the rows of one, or delete the column that parts them",
            layout.header.line,
        )
    if any(series.state != series.labels.get("state", "") for series in every):
        states = listed(state_name(series.state) for series in every)
        found.warn(
            f"a column splits the rows, which are kept apart as the states {states}. "
            "The first is the default; choose another with --state when you run, or delete the column",
            layout.header.line,
        )
