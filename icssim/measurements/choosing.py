"""Which rows go into the profile, and as what: by their names, or by what the user says."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from icssim.base.algorithms import lookup
from icssim.base.errors import InputError
from icssim.measurements import names
from icssim.measurements.findings import ROUND_TRIP, Findings, Reading, listed

_ROW_FLAG = "--row NAME=ALGORITHM:OPERATION"
RowOption = str | Sequence[str] | Mapping[str, str] | None


class Choice(NamedTuple):
    """What the user says of the rows."""

    algorithm: str
    operation: str
    rows: dict[str, tuple[str, str]]
    """An algorithm and an operation, by a row's name or a part of it."""


def parse_choice(algorithm: str | None, operation: str | None, row: RowOption) -> Choice:
    """Check `--algorithm`, `--operation` and `--row`."""
    if isinstance(row, Mapping):
        row = [f"{name}={meaning}" for name, meaning in row.items()]
    rows: dict[str, tuple[str, str]] = {}
    for given in [row] if isinstance(row, str) else row or ():
        name, _, meaning = (part.strip() for part in given.rpartition("="))
        parts = [part.strip() for part in meaning.split(":")]
        if not name or len(parts) != 2 or not all(parts):
            raise InputError(
                f"--row {given}: write NAME=ALGORITHM:OPERATION, such as bench_sign=ed25519:sign"
            )
        pair = names.algorithm_of(parts[0]), names.operation_of(parts[1])
        if name in rows or pair in rows.values():
            repeated = name if name in rows else " ".join(pair)
            raise InputError(f"--row {given}: {repeated} is given twice; keep one")
        rows[name] = pair
    return Choice(names.algorithm_of(algorithm or ""), names.operation_of(operation or ""), rows)


def choose(files: Sequence[Findings], choice: Choice) -> set[str]:
    """Leave only readings with an algorithm and an operation. Returns the flags that had an effect."""
    if choice.rows:
        _take_named_rows(files, choice)
        return {"--row"}
    used = set()
    for found in files:
        filled = [_filled_in(reading, choice) for reading in found.readings]
        for before, after in zip(found.readings, filled, strict=True):
            used |= {"--algorithm"} if after.algorithm != before.algorithm else set()
            used |= {"--operation"} if after.operation and not before.operation else set()
        found.readings = _without_collisions(found, _certain(found, filled))
        _report_unknown_words(found)
    return used


def _filled_in(reading: Reading, choice: Choice) -> Reading:
    if reading.doubt or reading.label == ROUND_TRIP:
        return reading
    algorithm, given = reading.algorithm, choice.algorithm
    is_open = names.identify(given).family == reading.family if reading.family else not algorithm
    if given and is_open:
        sized = names.sized_by(reading.row, given)
        algorithm = given if lookup(given).size or not sized else sized
        if sized and lookup(sized).size != lookup(algorithm).size:
            return replace(reading, doubt=f"the name has another key size than --algorithm {given}")
    operation = reading.operation or choice.operation
    possible = names.possible(algorithm, operation)
    return replace(reading, algorithm=algorithm, operation=possible[0] if len(possible) == 1 else operation)


def _fault(reading: Reading) -> str | None:
    """Why a row cannot be taken as it is."""
    if reading.label == ROUND_TRIP:
        return None
    if reading.doubt:
        return f"{reading.doubt}; to take it, give {_ROW_FLAG}"
    missing = [part for part in ("algorithm", "operation") if not getattr(reading, part)]
    if missing:
        flags = " and ".join(f"--{part}" for part in missing)
        lacks_size = reading.family and missing == ["algorithm"] and reading.operation != "hash"
        lacks = "key size" if lacks_size else " and no ".join(missing)
        return f"the name has no {lacks}; give {flags}, or {_ROW_FLAG}"
    possible = names.possible(reading.algorithm, reading.operation)
    if not possible:
        return f"the algorithm has no such operation; to take it as another, give {_ROW_FLAG}"
    if len(possible) > 1:
        return f"the name has two operations, and the algorithm may do either; give {_ROW_FLAG}"
    return None


def _certain(found: Findings, readings: list[Reading]) -> list[Reading]:
    kept = []
    for reading in readings:
        if fault := _fault(reading):
            found.skip(reading.line, reading.row, fault)
        else:
            kept.append(reading)
    return kept


def _without_collisions(found: Findings, readings: list[Reading]) -> list[Reading]:
    """Rows of different names that would fill one place are all left out. One name twice is a second run."""
    rivals: dict[tuple[str | None, str], set[str]] = {}
    for reading in readings:
        rivals.setdefault((reading.state, reading.label), set()).update(filter(None, [reading.written]))
    kept = []
    for reading in readings:
        if reading.written and len(rivals[reading.state, reading.label]) > 1:
            flag = f"--row NAME={reading.algorithm}:{reading.operation}"
            found.skip(reading.line, reading.row, f"each would be {reading.label}; choose one with {flag}")
        else:
            kept.append(reading)
    return kept


def _report_unknown_words(found: Findings) -> None:
    """A harness's row such as `sign/1048576` or `verify_twice` may be more than it is taken for."""
    unsure = [reading for reading in found.readings if reading.has_unknown_words]
    if unsure:
        taken = listed((f"{reading.row} as {reading.label}" for reading in unsure), "; ")
        found.warn(f"check that each of these is one plain call: {taken}. If not, choose with {_ROW_FLAG}")


def _row_called(name: str, rows: list[str]) -> str:
    whole = [row for row in rows if name in (row, names.without_processors(row))]
    holding = [row for row in rows if name in row]
    alike = [row for row in rows if name.lower() in row.lower()]
    matches = [name] if name in rows else whole or holding or alike
    if not matches:
        raise InputError(f"--row {name}: no row has this in its name. The rows are: {listed(rows, '; ')}")
    if len(matches) > 1:
        raise InputError(
            f"--row {name}: {len(matches):,} rows have this in their names ({listed(matches, '; ')}); "
            "give one's whole name, or a part that only it has"
        )
    return matches[0]


def _take_named_rows(files: Sequence[Findings], choice: Choice) -> None:
    rows = list(dict.fromkeys(reading.row for found in files for reading in found.readings))
    meanings: dict[str, tuple[str, str]] = {}
    for name, pair in choice.rows.items():
        row = _row_called(name, rows)
        if row in meanings:
            raise InputError(f"--row {name}: the row {row} is given twice; keep one")
        meanings[row] = pair
    for found in files:
        taken = []
        for reading in found.readings:
            if reading.row not in meanings:
                found.skip(reading.line, reading.row, "not named with --row")
                continue
            algorithm, operation = meanings[reading.row]
            source = f"{Path(found.path).name}, row {reading.row}"
            taken.append(replace(reading, algorithm=algorithm, operation=operation, source=source))
        found.readings = taken
