"""pqm4's table of cycle counts, as benchmarks.csv or benchmarks.md."""

import csv
import re
from typing import NamedTuple

from icssim.base.algorithms import algorithm_name
from icssim.base.errors import suggest
from icssim.measurements.findings import NO_TIME, Findings, Reading
from icssim.measurements.names import operation_of

NAME = "pqm4"

_HEADER = re.compile(r"(?i)^[| \"]*scheme[ \"]*([,;\t|])[ \"]*implementation\b")
_COLUMN = re.compile(r"(.+?) \[cycles\](?: \((mean|min|max)\))?")
_SCHEME = re.compile(r"(.+?)(?: \((\d{1,9}) executions?\))?")
_COUNT = re.compile(r"(?:(AVG|MIN|MAX): *)?(?<![\w.,+-])(\d{1,3}(?:,\d{3}){1,5}|\d{1,15})(?![\w.,])")
_MAIN_OPERATIONS = {"create", "encapsulate", "decapsulate"}  # these decide which implementation is fastest


class _Row(NamedTuple):
    line: int
    scheme: str
    implementation: str
    calls: int | None
    cycles: dict[str, dict[str, int]]
    """By operation, the mean and perhaps the minimum and maximum."""


def recognises(found: Findings) -> bool:
    """Whether a table of schemes and implementations counts cycles."""
    return any(_HEADER.match(line) and "[cycles]" in line for line in found.lines.values())


def read(found: Findings) -> None:
    """Read one implementation of each scheme."""
    rows = _timed_rows(found)
    if not rows:
        return
    cycle_ms = found.cycle_ms(rows[0].line)
    chosen = _choose(found, rows)
    for row in rows:
        if chosen.get(row.scheme) != row.implementation:
            reason = (
                f"not the implementation asked for ({', '.join(found.implementations)})"
                if found.implementations
                else "another implementation is faster; choose with --implementation"
            )
            found.skip(row.line, f"{row.scheme} {row.implementation}", reason)
            continue
        algorithm = algorithm_name(row.scheme.replace("fndsa_provisional", "falcon"))
        note = f"pqm4's {row.scheme}, implementation {row.implementation}, at {found.details['clock']}"
        for operation, cycles in row.cycles.items():
            kept = cycles if len(cycles) == 3 else {"mean": cycles["mean"]}
            summary = {figure: count * cycle_ms for figure, count in kept.items()}
            found.readings.append(
                Reading(
                    algorithm,
                    operation,
                    None,
                    summary,
                    row.calls,
                    line=row.line,
                    provenance="derived",
                    note=note,
                )
            )
    found.notes.append(
        "pqm4 counts cycles at a low clock, without flash wait states, so a fast clock is optimistic."
    )


def _timed_rows(found: Findings) -> list[_Row]:
    rows, separator = [], ","
    columns: list[str] = []
    for number, line in found.lines.items():
        if header := _HEADER.match(line):
            separator = header[1]
        cells = [cell.strip() for cell in next(csv.reader([line.strip("|")], delimiter=separator), [])]
        if header:
            columns = [cell.lower() for cell in cells[2:]]
            found.run_starts.append(number)
        elif not columns or len(cells) < 3 or not cells[0].strip("-:") or not any(cells[1:]):
            continue
        elif "[cycles]" not in columns[0]:
            found.skip(number, cells[0].split()[0], "memory, hashing or code size, not a time")
        elif (cycles := _cycles(columns, cells[2:])) and (scheme := _SCHEME.fullmatch(cells[0])):
            rows.append(_Row(number, scheme[1], cells[1], int(scheme[2]) if scheme[2] else None, cycles))
        else:
            found.skip(number, line, NO_TIME)
    return rows


def _cycles(columns: list[str], cells: list[str]) -> dict[str, dict[str, int]] | None:
    cycles: dict[str, dict[str, int]] = {}
    for column, cell in zip(columns, cells + [""] * len(columns), strict=False):
        if heading := _COLUMN.fullmatch(column):
            figures = cycles.setdefault(operation_of(heading[1]), {})
            for figure, count in _COUNT.findall(cell):
                figures[figure.lower().replace("avg", "mean") or heading[2] or "mean"] = int(
                    count.replace(",", "")
                )
            if not figures.get(heading[2] or "mean"):
                return None
        elif cell:
            return None
    is_ordered = all(
        0 < figures.get("min", 1) <= figures.get("mean", 0) <= figures.get("max", 10**15)
        for figures in cycles.values()
    )
    return cycles if is_ordered and cycles.keys() & _MAIN_OPERATIONS else None


def _main_cycles(row: _Row) -> int:
    return sum(figures["mean"] for operation, figures in row.cycles.items() if operation in _MAIN_OPERATIONS)


def _choose(found: Findings, rows: list[_Row]) -> dict[str, str]:
    """Each scheme's implementation: the first of those asked for that it has, or else its fastest."""
    wanted = [name.lower() for name in found.implementations]
    known = sorted({row.implementation.lower() for row in rows})
    for name in wanted:
        if name not in known:
            raise found.error(f"no scheme has the implementation {name!r}; {suggest(name, known)}")
    if wanted:
        offered = [row for row in rows if row.implementation.lower() in wanted]
        ranked = sorted(offered, key=lambda row: wanted.index(row.implementation.lower()))
    else:
        ranked = sorted(rows, key=_main_cycles)
    return {row.scheme: row.implementation for row in reversed(ranked)}
