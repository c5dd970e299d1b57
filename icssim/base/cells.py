"""A table's cells as people type them: stray spaces, units, decimal commas and thousands separators."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from icssim.base.arrays import Floats
from icssim.base.errors import InputError

_CELL = re.compile(
    r"[~≈]? ?(?P<digits>[-+]?[\d.,]*\d\.?)(?P<exponent>[eE][-+]?\d{1,3})?"
    r"(?: ?(?P<prefix>[kKM])\b)? ?(?P<unit>\D*)"
)
_PREFIXES = {"k": 1e3, "K": 1e3, "M": 1e6}
_DIGIT_GAP = re.compile(r"(?<=\d)[ '\u2019](?=\d{3}(?!\d))")
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+") for mark in ".,"}
_WHOLE = re.compile(r"[-+]?(?:\d*|\d{1,3}(?:[.,]\d{3})+)")


class Parts(NamedTuple):
    """A number as it was typed, and the text after it."""

    digits: str
    exponent: str
    factor: float
    unit: str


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


def parts_of(cell: object) -> Parts | None:
    """A cell such as `1,200 us` or `40K ops/s` taken apart. None if it is no number."""
    found = _CELL.fullmatch(_DIGIT_GAP.sub("", tidy(str(cell)[:100])))
    if found is None:
        return None
    return Parts(found["digits"], found["exponent"] or "", _PREFIXES.get(found["prefix"], 1), found["unit"])


def marks_shown(cells: Iterable[str]) -> set[str | None]:
    """What `decimal_mark` says of each number. A date or a version has several points, and is none."""
    numbers = [parts.digits for cell in cells if (parts := parts_of(cell))]
    return {decimal_mark(digits) for digits in numbers if digits.count(".") <= 1 or "," in digits}


def typed_numbers(path: str, cells: "pd.Series[Any]", usual_mark: str) -> Floats:
    """The number in each of these `Parts`, or NaN.

    The rest of the column settles an ambiguous cell, or else `usual_mark`, the decimal mark of the table.
    """
    marks = {decimal_mark(each.digits) for each in cells if each}
    commas = usual_mark == "," or "," in marks
    points = "." in marks or (usual_mark == "." and not commas)
    numbers = np.full(len(cells), np.nan)
    for index, each in enumerate(cells):
        if not each:
            continue
        digits, mark = each.digits, decimal_mark(each.digits)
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
            numbers[index] = float(f"{re.sub('[.,]', '', whole)}.{fraction}{each.exponent}") * each.factor
    return numbers
