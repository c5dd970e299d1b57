"""liboqs's `speed_sig` and `speed_kem`: a table with a block of rows for each algorithm."""

import re
from dataclasses import replace

from icssim.measurements.findings import DAMAGED, NO_TIME, NUMBER, Findings, Reading, printed_time
from icssim.measurements.names import algorithm_of, operation_of

NAME = "liboqs's speed tests"

_HEADER = re.compile(r"Operation *\| *Iterations *\| *Total time \(s\) *\| *Time \(us\): mean")
_ORDER = ("keygen", "create", "verify", "encapsulate", "decapsulate")


def recognises(found: Findings) -> bool:
    """Whether the file has the table's header."""
    return found.has(_HEADER)


def read(found: Findings) -> None:
    """Read each row under the algorithm above it. A row out of order has lost its algorithm's line."""
    algorithm: str | None = None  # None once it is lost, and empty where --algorithm may give it
    reached = -1
    for number, line in found.lines.items():
        name, *cells = (cell.strip() for cell in line.removeprefix("|").split("|"))
        operation, label = operation_of(name), f"{algorithm or ''} {name}"
        if version := re.match(r"OQS version: *(\S+)", line):
            found.details["library"] = f"liboqs {version[1]}"
        elif _HEADER.search(line):
            found.run_starts.append(number)
            algorithm, reached = "", -1
        elif not cells or not name.strip("-: "):
            continue
        elif not any(cells):
            algorithm, reached = name, -1
        elif algorithm is None or operation not in _ORDER:
            found.skip(number, label, "not one operation under an algorithm's name")
        elif _ORDER.index(operation) <= reached:
            found.skip(number, name, "the line with its algorithm is missing")
            algorithm = None
        else:
            reached = _ORDER.index(operation)
            _add(found, Reading(algorithm_of(algorithm), operation, line=number), cells)


def _add(found: Findings, blank: Reading, cells: list[str]) -> None:
    figures = " ".join([cells[0], *cells[2:4]])
    if not re.fullmatch(rf"\d{{1,12}} {NUMBER} (?:\d+\.\d{{3}}|-?nan)", figures):
        found.skip(blank.line, blank.label, DAMAGED)
    elif mean := printed_time(cells[2], 1e-3):
        sd = printed_time(cells[3], 1e-3)
        summary = {"mean": mean.ms} | ({"sd": sd.ms} if sd else {})
        found.readings.append(replace(blank, summary=summary, calls=int(cells[0])))
    else:
        found.skip(blank.line, blank.label, NO_TIME)
