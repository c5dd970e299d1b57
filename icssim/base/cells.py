"""A table's cells as people type them: stray spaces, units, decimal commas and thousands separators."""

import re
import unicodedata

import numpy as np
import pandas as pd

from icssim.base.arrays import Floats
from icssim.base.errors import InputError
from icssim.base.units import TIME_UNITS

_CELL = re.compile(r"([-+]?[\d.,]*\d\.?)(e[-+]?\d{1,3})?\s*([^\s\d]*)")
_PER_CALL = re.compile(r"(?<=s) ?/ ?(?:op|iter|call)$")
_RATE = re.compile(r"(?:ops?)?/(.+)")
_DIGIT_GAP = re.compile(r"(?<=\d)[ '\u2019](?=\d{3}(?!\d))")
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+") for mark in ".,"}
_WHOLE = re.compile(r"[-+]?(?:\d*|\d{1,3}(?:[.,]\d{3})+)")


def tidy(text: str) -> str:
    """A cell without the differences that nobody sees."""
    visible = re.sub(r"\x1b\[[\d;]*m|[\u200b\ufeff]", "", unicodedata.normalize("NFKC", text))
    return " ".join(visible.split())


def decimal_mark(digits: str) -> str | None:
    """The mark that this number shows to be decimal: empty if it has none, None if it is ambiguous."""
    marks = re.findall("[.,]", digits)
    if not marks:
        return ""
    if _GROUPED[marks[0]].fullmatch(digits):
        return None if len(marks) == 1 else ".,".replace(marks[0], "")
    return str(marks[-1])


def _parts(cell: object) -> re.Match[str] | None:
    """A cell's digits, exponent and unit."""
    return _CELL.fullmatch(_PER_CALL.sub("", _DIGIT_GAP.sub("", tidy(str(cell)).lower())))


def shows_decimal_point(cell: str) -> bool:
    """Whether the cell is a number that can only be written so where points are decimal."""
    parts = _parts(cell)
    return parts is not None and parts[1].count(".") <= 1 and decimal_mark(parts[1]) == "."


def typed_numbers(
    path: str, cells: "pd.Series[str]", decimal: str, has_points: bool
) -> tuple[Floats, Floats]:
    """Each cell's number and the length of its own unit, NaN where it has none.

    A rate such as `500 ops/s` becomes the time that it stands for.
    The rest of the column settles an ambiguous cell: `decimal` is what the file's first rows suggest,
    and `has_points` whether any other cell has a fraction.
    """
    found = [_parts(cell) for cell in cells]
    marks = {decimal_mark(each[1]) for each in found if each}
    commas = decimal == "," or "," in marks
    points = "." in marks or (has_points and not commas)
    numbers, units = np.full(len(cells), np.nan), np.full(len(cells), np.nan)
    for index, each in enumerate(found):
        if not each:
            continue
        rate = _RATE.fullmatch(each[3])
        unit = rate[1] if rate else each[3]
        if unit and unit not in TIME_UNITS:
            continue
        digits, mark = each[1], decimal_mark(each[1])
        if mark is None and "," in digits and commas != points:
            mark = "," if commas else "."
        elif mark is None and ("," in digits or commas):
            whole, fraction = re.split("[.,]", digits)
            raise InputError(
                f"{path}, line {cells.index[index]}: {digits} may be {whole}{fraction} or a number "
                f"near {whole}; save the file with one decimal mark and no thousands separators"
            )
        whole, _, fraction = digits.partition(mark or ".")
        if _WHOLE.fullmatch(whole) and not re.search("[.,]", fraction):
            numbers[index] = float(f"{re.sub('[.,]', '', whole)}.{fraction}{each[2] or ''}")
            units[index] = TIME_UNITS.get(unit, np.nan)
        if rate:
            numbers[index] = 1 / float(numbers[index]) if numbers[index] else np.nan
    return numbers, units
