"""CSV of raw timings: a row a call, a column an operation, or a column of round trips."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from icssim.base.algorithms import algorithm_name, lookup, operation_name
from icssim.base.arrays import Floats
from icssim.base.tables import CYCLES, Header, Heading, Table, candidate_headers, read_table, unit_of
from icssim.base.units import TIME_UNITS
from icssim.measurements.findings import ROUND_TRIP, Findings, Reading, listed

NAME = "CSV"
LAYOUTS = "the header algorithm,operation,time_ms, or algorithm,sign_ms,verify_ms, or rtt_ms"
MOST_SERIES = 2_000

_OPERATIONS = ("keygen", "create", "verify", "agree", "multiply", "hash")
_ROLES = {
    "algorithm": ("algorithm", "algorithm name", "algo", "alg", "scheme"),
    "size": ("bits", "key size", "keysize", "key bits", "key length", "key size bits", "key length bits"),
    "operation": ("operation", "op"),
    "state": ("state", "condition"),
    "unit": ("unit", "units"),
    ROUND_TRIP: (
        "rtt",
        "round trip",
        "round trips",
        "roundtrip",
        "round trip time",
        "roundtrip time",
        "ping",
    ),
    "time": ("time", "duration", "elapsed", "elapsed time", "runtime", "run time", "execution time", ""),
}
_ROLE_OF = {name: role for role, names in _ROLES.items() for name in names}
_SUMMARY_ROWS = ("total", "sum", "mean", "average", "avg", "median", "min", "max", "sd", "stdev")


class _Layout(NamedTuple):
    header: Header
    labels: dict[str, int]
    times: dict[int, str | None]
    """The operation that each column of times holds; None where the rows name it."""


def _role(heading: Heading) -> str | None:
    if not heading.name and not heading.unit:
        return None
    operation = operation_name(re.sub(r"^time | time$", "", heading.name))
    return _ROLE_OF.get(heading.name) or (operation if operation in _OPERATIONS else None)


def _columns(header: Header) -> dict[str, int]:
    """Each role's column. Of two, the one with a unit wins: a bare `time` may be the time of day."""
    order = sorted(range(len(header.headings)), key=lambda at: (header.headings[at].unit is not None, -at))
    return {role: at for at in order if (role := _role(header.headings[at]))}


def _layout(text: str) -> _Layout | None:
    for header in candidate_headers(text):
        columns = _columns(header)
        labels = {role: at for role, at in columns.items() if role in ("state", "algorithm", "size", "unit")}
        operations: dict[int, str | None] = {columns[role]: role for role in _OPERATIONS if role in columns}
        if {"algorithm", "operation", "time"} <= columns.keys():
            return _Layout(header, labels | {"operation": columns["operation"]}, {columns["time"]: None})
        if "algorithm" in columns and operations:
            return _Layout(header, labels, operations)
        if ROUND_TRIP in columns and "algorithm" not in columns:
            unit = {"unit": columns["unit"]} if "unit" in columns else {}
            return _Layout(header, unit, {columns[ROUND_TRIP]: ROUND_TRIP})
    return None


def recognises(found: Findings) -> bool:
    return _layout(found.text) is not None


def explain_header(found: Findings) -> None:
    """Name what is missing, if the file looks like a table of timings."""
    for header in candidate_headers(found.text):
        if roles := {"algorithm", "operation", "time", *_OPERATIONS} & _columns(header).keys():
            needed = ["algorithm"] if roles & {*_OPERATIONS} else ["algorithm", "operation", "time"]
            missing = " or ".join(role for role in needed if role not in roles)
            written = listed(heading.written[:40] for heading in header.headings)
            raise found.error(
                f"unknown format: the header ({written}) has no {missing} column; use {LAYOUTS}", header.line
            )


def read(found: Findings) -> None:
    layout = _layout(found.text)
    assert layout is not None
    table = read_table(
        found.path, found.text, layout.header, list(layout.labels.values()), list(layout.times)
    )
    for line, row in table.overlong.items():
        found.skip(line, row, "more cells than the header; write decimal points, or put the number in quotes")
    renames = {"algorithm": algorithm_name, "operation": operation_name}
    names = {role: table.labels(at, renames.get(role, str)) for role, at in layout.labels.items()}
    units = names.pop("unit", None)
    times = {at: table.milliseconds(at, _unit_ms(found, table, at, units)) for at in layout.times}
    named = _report_skipped(found, table, names, times)
    for at, operation in layout.times.items():
        _add_series(found, table, names, operation, times[at], named & ~np.isnan(times[at]))
    _report_assumptions(found, table, layout)


def _unit_ms(
    found: Findings, table: Table, column: int, units: pd.Categorical | None
) -> float | Floats | None:
    def length(unit: str | None) -> float:
        return found.cycle_ms(table.header.line) if unit == CYCLES else TIME_UNITS.get(unit or "", np.nan)

    if table.units[column]:
        return length(table.units[column])
    if units is None:
        return None
    return np.take(np.array([length(unit_of(unit)) for unit in units.categories], float), units.codes)


def _among(column: pd.Categorical, names: Sequence[str]) -> NDArray[np.bool_]:
    wanted = column.categories.isin(names)
    return wanted.take(column.codes) if wanted.any() else np.zeros(len(column), bool)


def _report_skipped(
    found: Findings, table: Table, names: dict[str, pd.Categorical], times: dict[int, Floats]
) -> NDArray[np.bool_]:
    """Report each row that holds something unusable, and return which rows have their names."""
    empty = {at: table.is_empty(at).to_numpy() for at in times}
    # With a column an operation, the columns may differ in length.
    unusable = [np.isnan(times[at]) & ~(empty[at] & (len(times) > 1)) for at in times]
    faults = {f"no {role}": _among(names[role], [""]) for role in ("algorithm", "operation") if role in names}
    if "algorithm" in names:
        faults["a summary, not a measurement"] = _among(names["algorithm"], _SUMMARY_ROWS)
    named = ~np.any([np.zeros(len(table.rows), bool), *faults.values()], axis=0)
    timeless = np.any(unusable, axis=0) | np.all(list(empty.values()), axis=0)
    faults["a time is missing, negative, infinite or not a number"] = named & timeless
    reported = np.zeros(len(table.rows), bool)
    for reason, faulty in faults.items():
        lines = table.rows.index[faulty & ~reported].tolist()
        for line, row in _rows_at(found.text, lines).items():
            if row.strip(' \t,;"`'):
                found.skip(line, row, reason)
        reported |= faulty
    return np.asarray(named)


def _rows_at(text: str, lines: list[int]) -> dict[int, str]:
    rows = text.split("\n", lines[-1]) if lines else []
    return {line: rows[line - 1] for line in lines}


def _check_count(found: Findings, count: int) -> None:
    if count > MOST_SERIES:
        raise found.error(
            f"more than the limit of {MOST_SERIES:,} combinations of state, algorithm and operation; "
            "check that these columns hold names"
        )


def _add_series(
    found: Findings,
    table: Table,
    names: dict[str, pd.Categorical],
    operation: str | None,
    times: Floats,
    usable: NDArray[np.bool_],
) -> None:
    rows = np.flatnonzero(usable)
    if not len(rows):
        return
    series, count = np.zeros(len(times), np.int32), 1
    for column in names.values():
        _check_count(found, len(column.categories))
        combined = series * len(column.categories) + column.codes
        present = np.bincount(combined[rows], minlength=count * len(column.categories)) > 0
        series, count = np.maximum(present.cumsum(dtype=np.int32) - 1, 0).take(combined), int(present.sum())
        _check_count(found, count)
    series = series[rows]
    order = np.argsort(series.astype(np.int16), kind="stable")
    for members in np.split(rows[order], np.bincount(series).cumsum()[:-1]):
        name = {role: str(column[members[0]]) for role, column in names.items()}
        algorithm, line = name.get("algorithm", ""), int(table.rows.index[members[0]])
        if name.get("size") and not re.search(r"\d", algorithm):
            algorithm = algorithm_name(f"{algorithm}-{name['size']}")
        state = name.get("state") or None
        reading = Reading(algorithm, operation or name["operation"], times[members], state=state, line=line)
        if reading.samples is not None and reading.samples.any():
            found.readings.append(reading)
            continue
        for line in table.rows.index[members].tolist():
            found.skip(line, reading.label, "every time is 0; repeat the call inside the timer, and divide")


def _report_assumptions(found: Findings, table: Table, layout: _Layout) -> None:
    line, used = layout.header.line, {*layout.labels.values(), *layout.times}
    unused = [
        each.written for at, each in enumerate(layout.header.headings) if at not in used and each.written
    ]
    if unused:
        found.warn(f"columns not used: {listed(unused)}. Call one `state` if it tells conditions apart", line)
    if table.bare:
        found.warn("the times have no unit and are read as ms; if wrong, name it, as in time_us", line)
    named = [reading for reading in found.readings if reading.algorithm]
    stateless = [reading for reading in named if reading.state is None]
    if "state" in layout.labels and stateless:
        found.warn("rows with no state are kept apart from the others; fill in each cell", stateless[0].line)
    unknown = [reading.algorithm for reading in named if not lookup(reading.algorithm).size]
    unknown += [reading.operation for reading in named if reading.operation not in _OPERATIONS]
    if unknown:
        found.warn(f"unknown names are kept as they are: {listed(unknown)}. Check their spelling")
