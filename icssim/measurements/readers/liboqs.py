"""liboqs's `speed_sig`: a table with a block of rows for each algorithm."""

import re

from icssim.base.algorithms import algorithm_name, operation_name
from icssim.measurements.findings import ENCAPSULATION, NO_TIME, NUMBER, Findings, Reading, printed_time

NAME = "liboqs's speed_sig"

_HEADER = re.compile(r"Operation *\| *Iterations *\| *Total time \(s\) *\| *Time \(us\): mean")
_OPERATIONS = ("keygen", "create", "verify")


def recognises(found: Findings) -> bool:
    return found.has(_HEADER)


def read(found: Findings) -> None:
    blocks: list[tuple[str, dict[int, list[str]]]] = [("", {})]
    for number, line in found.lines.items():
        name, *cells = (cell.strip() for cell in line.strip("|").split("|"))
        if version := re.match(r"OQS version: *(\S+)", line):
            found.details["library"] = f"liboqs {version[1]}"
        elif _HEADER.search(line):
            found.run_starts.append(number)
        elif cells and not any(cells):
            blocks.append((name, {}))
        elif cells and name.strip("-: "):
            blocks[-1][1][number] = [name, *cells]
    for algorithm, rows in blocks:
        encapsulates = any(cells[0] == "encaps" for cells in rows.values())
        for number, cells in rows.items():
            if encapsulates:
                found.skip(number, algorithm, ENCAPSULATION)
            else:
                _add(found, number, algorithm, cells)


def _add(found: Findings, number: int, algorithm: str, cells: list[str]) -> None:
    operation, label = operation_name(cells[0]), f"{algorithm} {cells[0]}"
    if not algorithm or operation not in _OPERATIONS:
        found.skip(number, label, "not a keypair, sign or verify row under an algorithm's name")
    elif len(cells) < 5 or not re.fullmatch(
        rf"\d{{1,12}} {NUMBER} {NUMBER}", " ".join([cells[1], *cells[3:5]])
    ):
        found.skip(number, label, "the row is cut short or damaged")
    elif mean := printed_time(cells[3], 1e-3):
        sd = printed_time(cells[4], 1e-3)
        summary = {"mean": mean.ms} | ({"sd": sd.ms} if sd else {})
        found.readings.append(
            Reading(algorithm_name(algorithm), operation, None, summary, int(cells[1]), line=number)
        )
    else:
        found.skip(number, label, NO_TIME)
