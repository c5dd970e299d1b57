"""A table's header: where it stands, and the name and unit in each of its cells."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from icssim.base.cells import tidy
from icssim.base.errors import InputError
from icssim.base.units import TIME_UNITS

CYCLES = "cycles"
HEAD_CHARACTERS, HEAD_LINES = 50_000, 100  # the header is looked for in these
_SEPARATORS = ";,\t"
_MOST_COLUMNS = 200
_SYMBOLS = str.maketrans({"%": " percent ", "±": " error ", "#": " number ", "/": " per "})
# `min` is a minimum, and `h` or `d` anything but the unit of a signature's time.
_UNIT = "|".join([CYCLES, *(unit for unit, ms in TIME_UNITS.items() if ms <= TIME_UNITS["s"])])
_SECOND = "s|secs?|seconds?"
_CALLS = "ops?|operations?|iters?|iterations?|calls?"
_QUANTITY = "time|duration|latency|elapsed|runtime|rtt|trip|mean|avg|average"
# Tried in order. Each takes a unit out of a heading, and says whether the numbers are rates.
_UNIT_FORMS = [
    (re.compile(rf"(?<!\S){pattern}(?!\S)"), is_rate)
    for pattern, is_rate in (
        (rf"(?:{_CALLS}|throughput|rate)(?: per)? (?P<unit>{_UNIT})", True),
        (rf"(?P<kept>{_QUANTITY}) per (?P<unit>{_UNIT})", False),  # `time/s`, as physicists write it
        (rf"per (?P<unit>{_SECOND})", True),
        (rf"(?P<kept>signs|signatures|verifies|verifications|keygens) (?:per )?(?P<unit>{_UNIT})", True),
        (rf"(?:in |per )?(?P<unit>{_UNIT})(?: per (?:{_CALLS}))?", False),
    )
]


class Heading(NamedTuple):
    """`Sign time (µs)` has the name `sign time` and the unit `µs`. `sign/s` is a rate, in the unit `s`."""

    written: str
    name: str
    unit: str | None
    is_rate: bool = False


class Header(NamedTuple):
    """A line that may be a table's header."""

    line: int
    offset: int
    """Where in the text the rows start."""
    separator: str
    headings: list[Heading]


def heading(written: str) -> Heading:
    """Take a header's cell apart."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", tidy(written).translate(_SYMBOLS))
    text = " ".join(re.findall(r"[^\W_]+", parted.lower()))
    for form, is_rate in _UNIT_FORMS:
        if found := form.search(text):
            name = f"{text[: found.start()]} {found.groupdict().get('kept', '')} {text[found.end() :]}"
            return Heading(tidy(written), " ".join(name.split()), found["unit"], is_rate)
    return Heading(tidy(written), text, None)


def unit_cell(written: str) -> Heading | None:
    """A cell that holds a unit and nothing else, such as `[ms]`, `min` or `ops/s`."""
    parts = heading(written.lower())
    if parts.name in TIME_UNITS and not parts.unit:
        return Heading(parts.written, "", parts.name)
    return parts if parts.unit and not parts.name else None


def time_unit(written: str) -> str:
    """The unit of time that `--unit` names, as a key of `TIME_UNITS`."""
    cell = unit_cell(written)
    if cell is None or cell.unit is None or cell.is_rate or cell.unit not in TIME_UNITS:
        raise InputError(f"--unit {written}: not a unit of time; give ns, us, ms or s")
    return cell.unit


def candidate_headers(text: str) -> Iterator[Header]:
    """Each of the first lines, split by the separator that gives most cells."""
    offset = 0
    for number, line in enumerate(text[:HEAD_CHARACTERS].split("\n")[:HEAD_LINES], 1):
        offset += len(line) + 1
        splits = {
            mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for mark in _SEPARATORS
        }
        separator = max(splits, key=lambda mark: len(splits[mark]))
        if 0 < len(splits[separator]) <= _MOST_COLUMNS:
            yield Header(number, offset, separator, [heading(cell) for cell in splits[separator]])
