"""A table's header: where it stands, and the name and unit in each of its cells."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from icssim.base.cells import parts_of, tidy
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
_SCALES = {"k": 1e3, "kilo": 1e3, "thousand": 1e3, "m": 1e6, "mega": 1e6, "million": 1e6}
_SCALE = re.compile(rf"(?<!\S)(?<!cortex )({'|'.join(_SCALES)})(?:s of)? ?(?=(?:{_CALLS}|{CYCLES})\b)")
_ONE_CALL = re.compile(r"(?:per )?(?:sig|verif|key)\w*|")  # as in `sig/s` or `ms/signature`
_SECOND_LINE = ("mean", "avg", "average", "median", "time")  # these and units go on from the line above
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
    scale: float = 1
    """1,000 in `kcycles` or `kops/s`."""


class Header(NamedTuple):
    """A line that may be a table's header."""

    line: int
    offset: int
    """Where in the text the rows start."""
    separator: str
    headings: list[Heading]


@lru_cache(maxsize=1000)
def heading(written: str) -> Heading:
    """Take a header's cell apart."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", tidy(written).translate(_SYMBOLS))
    text = " ".join(re.findall(r"[^\W_]+", parted.lower()))
    scaled = _SCALE.search(text)
    text, scale = _SCALE.sub("", text), _SCALES[scaled[1]] if scaled else 1
    for form, is_rate in _UNIT_FORMS:
        if found := form.search(text):
            name = f"{text[: found.start()]} {found.groupdict().get('kept', '')} {text[found.end() :]}"
            return Heading(tidy(written), " ".join(name.split()), found["unit"], is_rate, scale)
    return Heading(tidy(written), text, None)


def unit_cell(written: str) -> Heading | None:
    """A cell that holds a unit and nothing else, such as `[ms]`, `min` or `ops/s`."""
    parts = heading(written.lower())
    if parts.name in TIME_UNITS and not parts.unit:
        return Heading(parts.written, "", parts.name)
    return parts if parts.unit and not parts.name else None


@lru_cache(maxsize=1000)
def unit_after_number(written: str) -> Heading | None:
    """The unit that a number has after it, such as `us`, `op/ms` or `signatures/s`."""
    parts = heading(written.lower())
    return parts if parts.unit and _ONE_CALL.fullmatch(parts.name) else unit_cell(written)


def unit_of_cell(cell: str) -> Heading | None:
    """The unit of a cell such as `2.5 ms`, whatever follows in brackets or after a `±`."""
    parts = parts_of(re.split(r"[(±]|\+/?-", cell)[0])
    return parts and unit_after_number(parts.unit)


def time_unit(written: str) -> str:
    """The unit of time that `--unit` names, as a key of `TIME_UNITS`."""
    cell = unit_cell(written)
    if cell is None or cell.unit is None or cell.is_rate or cell.unit not in TIME_UNITS:
        raise InputError(f"--unit {written}: not a unit of time; give ns, us, ms or s")
    return cell.unit


def _split_lines(text: str) -> Iterator[Header]:
    offset = 0
    for number, line in enumerate(text[:HEAD_CHARACTERS].split("\n")[:HEAD_LINES], 1):
        offset += len(line) + 1
        splits = {
            mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for mark in _SEPARATORS
        }
        separator = max(splits, key=lambda mark: len(splits[mark]))
        if 0 < len(splits[separator]) <= _MOST_COLUMNS:
            yield Header(number, offset, separator, [heading(cell) for cell in splits[separator]])


def _joined(upper: Header, lower: Header) -> Header | None:
    """One header from two lines, such as `Sign` above `ms`. A heading also spans the blanks after it."""
    pairs = list(zip_longest(upper.headings, lower.headings, fillvalue=heading("")))
    goes_on = [
        top.name not in ("", "unit", "units") and not top.unit
        for top, low in pairs
        if low.name in ("", *TIME_UNITS, *_SECOND_LINE) and (low.name or low.unit)
    ]
    is_title = len(pairs) > 1 and not any(top.written for top, _ in pairs[1:])
    if not any(goes_on) or is_title or any(parts_of(each.written) for pair in pairs for each in pair):
        return None
    has_statistics = any(low.name in _SECOND_LINE for _, low in pairs)
    headings, spanning = [], ""
    for at, (top, low) in enumerate(pairs):
        spanning = top.written or (spanning if low.written and at > 1 else "")
        joined = heading(f"{spanning} {low.written}")
        if low.name in TIME_UNITS and not has_statistics:  # without them, `min` is minutes
            joined = top._replace(unit=low.name)
        headings.append(joined)
    return Header(lower.line, lower.offset, upper.separator, headings)


def candidate_headers(text: str) -> Iterator[Header]:
    """Each of the first lines, split by the separator that gives most cells. Two may make one header."""
    lines = list(_split_lines(text))
    for upper, lower in zip_longest(lines, lines[1:]):
        yield (lower and _joined(upper, lower)) or upper
