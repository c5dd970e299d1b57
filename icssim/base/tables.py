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
from icssim.base.cells import decimal_mark, marks_shown, parts_of, tidy, typed_numbers
from icssim.base.errors import InputError
from icssim.base.headings import CYCLES, HEAD_CHARACTERS, Header, Heading, unit_after_number, unit_of_cell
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
    mark: str
    """The decimal mark that the first rows show, if they show one."""
    cycle_ms: Callable[[], float] = lambda: np.nan
    """The length of a cycle, which is asked for only if the table counts cycles."""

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

    def unit_ms(self, unit: Heading | None) -> float:
        """The time that a 1 stands for in this unit, be it one of times, cycles or rates. NaN for none."""
        if unit is None or unit.unit is None or (unit.unit == CYCLES and unit.is_rate):
            return np.nan
        length = self.cycle_ms() if unit.unit == CYCLES else TIME_UNITS[unit.unit]
        return length / unit.scale if unit.is_rate else length * unit.scale

    def numbers(self, column: int) -> tuple[Floats, "pd.Series[str]"]:
        """A column's numbers, with NaN for each cell that holds none, and by line, any text after them."""
        cells = self.rows[column]
        if cells.dtype.kind in "fiu":
            return cells.to_numpy(float), pd.Series([], dtype=object)
        numbers = np.array(pd.to_numeric(cells, errors="coerce"), dtype=float)
        typed = np.isnan(numbers) & cells.notna().to_numpy()
        if self.mark == "," or cells[typed].astype(str).str.contains(r"\d,\d").any():
            typed = np.array([isinstance(cell, str) for cell in cells], dtype=bool)
        has_fractions = np.any(np.isfinite(numbers) & (numbers != np.round(numbers)))
        parts = cells[typed].astype(object).map(parts_of)
        numbers[typed] = typed_numbers(self.path, parts, self.mark or ("." if has_fractions else ""))
        return numbers, pd.Series(
            {line: each.unit for line, each in parts.items() if each and each.unit}, dtype=object
        )

    def milliseconds(
        self, column: int, unit_ms: float | Floats | None, is_rate: bool | NDArray[np.bool_] = False
    ) -> Floats:
        """A column of times or rates as times, with NaN for each cell that holds none.

        A cell's own unit wins over `unit_ms`. With neither, a number is refused.
        """
        numbers, written = self.numbers(column)
        lines = self.rows.index
        if unit_ms is None and (bare := lines[np.isfinite(numbers)].difference(written.index)).size:
            title = self.header.headings[column].written
            raise InputError(
                f"{self.path}, line {bare[0]}: in the column {title}, the unit is missing; "
                "name it in the heading, as in time_ms, or give it with --unit, as in --unit ms"
            )
        lengths, rates = np.full(len(lines), unit_ms, float), np.full(len(lines), is_rate)
        own, places = [unit_after_number(text) for text in written], lines.get_indexer(written.index)
        lengths[places] = [self.unit_ms(unit) for unit in own]
        rates[places] = [bool(unit and unit.is_rate) for unit in own]
        with np.errstate(all="ignore"):
            times = lengths * (np.where(rates, 1 / numbers, numbers) if rates.any() else numbers)
        return np.where((times >= 0) & (times <= LARGEST_QUANTITY), np.abs(times), np.nan)

    def times(self, column: int, unit_ms: float | None) -> Floats:
        """A column that must hold times. `unit_ms` is that of `--unit`, for a heading that names none."""
        heading, place = self.header.headings[column], f"{self.path}, line {self.header.line}"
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
    head = dict(islice(first_rows, 200))
    mark = _usual_mark(header, list(head.values()), times)
    if header.separator == ";" and not mark:
        _refuse_grouping_points(path, head, times)
    names = [*labels, *(at for at in range(width) if at not in times and _repeats_words(head, at))]
    widest = min(max([width, *map(len, head.values())]), 2 * width + 10)
    rows = _parse(path, text, header, widest + 1, names, "," if mark == "," else ".")
    rows.index = pd.RangeIndex(line, line + len(rows))
    if text.find('"', start) >= 0 and text.count("\n", start, -1) >= len(rows):  # a cell has several lines
        breaks = rows.astype(str).apply(lambda cells: cells.str.count("\n")).sum(axis="columns").to_numpy(int)
        rows.index += breaks.cumsum() - breaks
    too_long = rows.index[np.asarray(rows.iloc[:, width:].notna().any(axis=1), bool)]
    lines = text[start:].split("\n") if len(too_long) else []
    overlong = {at: lines[at - line] for at in too_long}
    return CsvTable(path, header, rows.drop(index=too_long, columns=rows.columns[width:]), overlong, mark)


def _parse(
    path: str, text: str, header: Header, width: int, names: Sequence[int], decimal: str
) -> pd.DataFrame:
    """A row for each line, with its first `width` cells. The columns `names` are text, whatever they hold."""
    # pandas counts the columns in the first row, and converts a column unless some cell is a word.
    first_row = header.separator.join("x" if at in names else "0" for at in range(width))
    body = memoryview(text.encode())[len(text[: header.offset].encode()) :]
    blanks: dict[Any, list[str]] = {at: [""] for at in range(width) if at not in names}
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            rows: pd.DataFrame = pd.read_csv(
                io.BytesIO(f"{first_row}\n".encode() + body),
                sep=header.separator,
                decimal=decimal,
                header=None,
                usecols=list(range(width)),
                dtype=dict.fromkeys(names, "category"),
                na_values=blanks,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
            )
    except pd.errors.ParserError as error:
        row = re.search(r"row (\d+)", str(error))
        line = header.line + (int(row[1]) if row else 1)
        raise InputError(f"{path}, line {line}: a cell never ends; close its quotation mark") from None
    return rows.iloc[1:]


def _refuse_grouping_points(path: str, head: dict[int, list[str]], times: Sequence[int]) -> None:
    """Where semicolons separate the cells, `1.250` is as likely to be 1250 as it is to be 1.25."""
    for line, cells in head.items():
        for cell in (cells[at].strip() for at in times if at < len(cells)):
            if "." in cell and decimal_mark(cell) is None:
                raise InputError(
                    f"{path}, line {line}: {cell} may be {cell.replace('.', '')} or a number near "
                    f"{cell.partition('.')[0]}; remove the thousands separators, or separate cells by commas"
                )


def _repeats_words(head: dict[int, list[str]], column: int) -> bool:
    """Whether a column's first cells are a few names, which are quickest to read as categories."""
    names = {cells[column] for cells in head.values() if column < len(cells)}
    return 0 < len(names) <= len(head) / 10 and all(name[:1].isalpha() for name in names)


def _usual_mark(header: Header, head: list[list[str]], times: Sequence[int]) -> str:
    """The decimal mark of a table's first rows, which settles a cell such as `1,250`. Empty if unknown."""
    timed = [cells[at] for cells in head for at in times if at < len(cells)]
    marks = marks_shown(timed)
    has_points = "." in marks_shown(cell for cells in head for cell in cells)
    if header.separator == ";":
        # Semicolons separate the cells where commas are decimal. A single column has no separator to tell by.
        commas = "".join(cell for cell in timed if re.search(r"\d,\d", cell))
        if commas and "." not in commas and len(header.headings) > 1:
            return ","
    elif "," not in marks:
        # Nobody gives three decimals of a rate, a cycle or a nanosecond.
        units = [*(header.headings[at] for at in times), *filter(None, map(unit_of_cell, timed))]
        has_points |= any(unit.is_rate or unit.unit in (CYCLES, "ns") for unit in units)
    if "," in marks and "." not in marks:
        return ","
    return "." if has_points else ""


def _split_rows(path: str, body: str, separator: str, first_line: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(body), delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error:
        raise InputError(f"{path}, line {line}: a cell never ends; close its quotation mark") from None
