"""CSV as people save it: any separator, a title above the header, empty rows and decimal commas."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from icssim.base.arrays import Floats
from icssim.base.cells import decimal_mark, shows_decimal_point, tidy, typed_numbers
from icssim.base.errors import InputError
from icssim.base.headings import CYCLES, HEAD_CHARACTERS, Header, Heading, unit_cell
from icssim.base.units import LARGEST_QUANTITY, TIME_UNITS

_MOST_NAMES = 20_000


def plain_lines(text: str) -> str:
    """The text with one kind of line end, and without the NULs that pad fixed-width exports."""
    if "\r" in text:
        text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    return text.replace("\0", "") if "\0" in text else text


@dataclass
class CsvTable:
    """The rows under a header. `rows` has line numbers as its index and positions as its columns."""

    path: str
    header: Header
    rows: pd.DataFrame
    overlong: dict[int, str]
    """Rows left out because they have more cells than the header."""
    decimal: str
    units: dict[int, Heading]
    """For each column of times, the heading or the cell under it that gives its unit."""
    has_points: bool
    """Whether a cell of the first rows shows that points are decimal, and so that commas group digits."""

    def refuse_overlong(self) -> None:
        """For a table of which no row may be left out."""
        for line, row in self.overlong.items():
            raise InputError(
                f"{self.path}, line {line}: {row!r} has more cells than the header; quote its commas"
            )

    def labels(self, column: int, rename: Callable[[str], str] = str) -> pd.Categorical:
        """A text column, tidied and renamed. Spellings of one name become one category."""
        cells = self.rows[column]
        written = (cells.astype(object).fillna("") if cells.hasnans else cells).astype("category").cat
        if len(written.categories) > _MOST_NAMES:
            title = self.header.headings[column].written
            raise InputError(
                f"{self.path}: {title} has more than the limit of {_MOST_NAMES:,} names; use fewer"
            )
        codes, names = pd.factorize(
            pd.Index([rename(tidy(str(cell)).rstrip(".")) for cell in written.categories], dtype=object)
        )
        return pd.Categorical.from_codes(codes.astype(np.int32).take(written.codes), pd.Index(names))

    def is_empty(self, column: int) -> "pd.Series[bool]":
        """Which cells of a column hold nothing."""
        cells = self.rows[column]
        return cells.isna() if cells.dtype.kind in "fiu" else cells.isna() | cells.isin(["", " "])

    def milliseconds(
        self, column: int, unit_ms: float | Floats | None, is_rate: bool | NDArray[np.bool_] = False
    ) -> Floats:
        """A column of times or rates as times, with NaN for each cell that holds none.

        A cell's own unit wins over `unit_ms`. With neither, a number is refused.
        """
        cells = self.rows[column]
        own_units = np.full(len(cells), np.nan)
        if cells.dtype.kind in "fiu":
            numbers = cells.to_numpy(float)
        else:
            numbers = np.array(pd.to_numeric(cells, errors="coerce"), dtype=float)
            typed = np.isnan(numbers) & cells.notna().to_numpy()
            if self.decimal == "," or cells[typed].astype(str).str.contains(r"\d,\d").any():
                typed = np.array([isinstance(cell, str) for cell in cells], dtype=bool)
            fractions = bool(np.any(np.isfinite(numbers) & (numbers != np.round(numbers))))
            points = fractions or self.has_points or self.units[column].unit == CYCLES
            numbers[typed], own_units[typed] = typed_numbers(self.path, cells[typed], self.decimal, points)
        unitless = np.isnan(own_units)
        if unit_ms is None and (bare := cells.index[unitless & np.isfinite(numbers)]).size:
            title = self.header.headings[column].written
            raise InputError(
                f"{self.path}, line {bare[0]}: in the column {title}, the unit is missing; "
                "name it in the heading, as in time_ms, or give it with --unit, as in --unit ms"
            )
        with np.errstate(all="ignore"):
            if np.any(is_rate):
                numbers = np.where(unitless & is_rate, 1 / numbers, numbers)
            times = numbers * np.where(unitless, np.nan if unit_ms is None else unit_ms, own_units)
        return np.where((times >= 0) & (times <= LARGEST_QUANTITY), np.abs(times), np.nan)

    def times(self, column: int, unit_ms: float | None) -> Floats:
        """A column that must hold times. `unit_ms` is that of `--unit`, for a heading that names none."""
        heading, place = self.units[column], f"{self.path}, line {self.header.line}"
        if heading.unit is None:
            return self.milliseconds(column, unit_ms)
        if heading.is_rate or heading.unit == CYCLES:
            wrong = "rates" if heading.is_rate else CYCLES
            raise InputError(f"{place}: expected times, not {wrong}; name the column time_ms")
        if unit_ms not in (None, TIME_UNITS[heading.unit]):
            raise InputError(f"{place}: {heading.written} names another unit than --unit; keep one")
        return self.milliseconds(column, TIME_UNITS[heading.unit])


def read_table(path: str, text: str, header: Header, labels: Sequence[int], times: Sequence[int]) -> CsvTable:
    """Read the rows under a header. `labels` and `times` are the positions of the columns wanted."""
    start, line, width = header.offset, header.line + 1, len(header.headings)
    first_rows = _split_rows(path, text[start : start + HEAD_CHARACTERS], header.separator, line)
    numbered = list(islice(first_rows, 200))
    head = [cells for _, cells in numbered]
    units = {column: header.headings[column] for column in times}
    below = {column: unit for column, cell in enumerate(head[0] if head else ()) if (unit := unit_cell(cell))}
    if below.keys() >= set(times):
        units = {column: below[column] for column in times}
        start, line = text.find("\n", start) + 1 or len(text), line + 1
    decimal = _decimal_of(header, [cells[at] for cells in head for at in times if at < len(cells)])
    points = any(shows_decimal_point(cell) for cells in head for cell in cells)
    if header.separator == ";":
        if decimal == "." and not points:
            _refuse_grouping_points(path, [(at, cells) for at, cells in numbered if at >= line], times)
        points = False
    fits = all(len(cells) <= width for cells in head)
    names = [*labels, *(at for at in range(width) if at not in times and _repeats_words(head, at))]
    rows = _read_quickly(text, header._replace(offset=start), names, times, decimal) if fits else None
    if rows is not None:
        return CsvTable(
            path, header, rows.set_axis(range(line, line + len(rows))), {}, decimal, units, points
        )
    split = dict(_split_rows(path, text[start:], header.separator, line))
    overlong = {at: header.separator.join(cells) for at, cells in split.items() if any(cells[width:])}
    kept = {at: (cells + [""] * width)[:width] for at, cells in split.items() if at not in overlong}
    rows = pd.DataFrame(list(kept.values()), list(kept), range(width), dtype=object)
    return CsvTable(path, header, rows, overlong, decimal, units, points)


def _refuse_grouping_points(path: str, rows: list[tuple[int, list[str]]], times: Sequence[int]) -> None:
    """Where semicolons separate the cells, `1.250` is as likely to be 1250 as it is to be 1.25."""
    for line, cells in rows:
        for cell in (cells[at].strip() for at in times if at < len(cells)):
            if "." in cell and decimal_mark(cell) is None:
                raise InputError(
                    f"{path}, line {line}: {cell} may be {cell.replace('.', '')} or a number near "
                    f"{cell.partition('.')[0]}; remove the thousands separators, or separate cells by commas"
                )


def _repeats_words(head: list[list[str]], column: int) -> bool:
    """Whether a column's first cells are a few names, which are quickest to read as categories."""
    names = {cells[column] for cells in head if column < len(cells)}
    return 0 < len(names) <= len(head) / 10 and all(name[:1].isalpha() for name in names)


def _decimal_of(header: Header, numbers: list[str]) -> str:
    """Semicolons separate the cells where commas are decimal. A single column has no separator to tell by."""
    commas = [cell for cell in numbers if re.search(r"\d,\d", cell)]
    sure = len(header.headings) > 1 or any(decimal_mark(cell.strip()) == "," for cell in commas)
    return "," if header.separator == ";" and commas and sure and "." not in "".join(commas) else "."


def _read_quickly(
    text: str, header: Header, labels: Sequence[int], times: Sequence[int], decimal: str
) -> pd.DataFrame | None:
    """None unless each line is one row that fits under the header."""
    body = io.BytesIO(text.encode())
    blanks: dict[Any, list[str]] = {column: [""] for column in times}
    # Categories are twice as quick, but pandas turns names that look like numbers into numbers.
    for kind in ("category", "object"):
        body.seek(len(text[: header.offset].encode()))
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                rows: pd.DataFrame = pd.read_csv(
                    body,
                    sep=header.separator,
                    decimal=decimal,
                    names=list(range(len(header.headings))),
                    dtype=dict.fromkeys(labels, kind),
                    na_values=blanks,
                    keep_default_na=False,
                    skip_blank_lines=False,
                    skipinitialspace=True,
                )
        except (ValueError, TypeError, OverflowError):
            continue
        if kind == "object" or all(
            rows[column].cat.categories.inferred_type == "string" for column in labels
        ):
            lines = text.count("\n", header.offset) + (not text.endswith("\n")) if '"' in text else len(rows)
            return rows if lines == len(rows) and all(rows[at].dtype.kind != "b" for at in times) else None
    return None


def _split_rows(path: str, body: str, separator: str, first_line: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(body), delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error:
        raise InputError(f"{path}, line {line}: a cell never ends; close its quotation mark") from None
