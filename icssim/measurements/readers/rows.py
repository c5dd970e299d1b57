"""What all benchmark harnesses print: rows of a name, a number and a unit."""

import re
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from icssim.base.headings import CYCLES, unit_cell
from icssim.base.units import TIME_UNITS
from icssim.measurements.findings import NO_TIME, Findings, Reading, RoundedTime, printed_rate, printed_time
from icssim.measurements.names import identify

DECIMAL = r"\d{1,20}(?:\.\d{1,20})?(?:[eE][-+]?\d{1,3})?"
_BATCH_ITEMS = 1.9
_GARBLED_MICRO = re.compile(r"^(?:[^\x00-\x7f]{1,3}|\?{1,2})s")


class Row(NamedTuple):
    """One result of a harness."""

    line: int
    name: str
    number: str | float
    unit: str
    """Such as `us`, `ns/op` or `ops/s`."""
    calls: int | None = None
    workers: int = 1
    """How many threads a rate is the sum of."""
    says: str | None = None
    """What to read the algorithm and the operation from, where that is not the name."""
    operation: str = ""
    """The operation, where the name misleads."""
    repeats: bool = False
    """Whether it measures once more what the last row of its name did, in the same run."""
    items_per_s: float = 0.0
    """The harness's own count of what was done, which tells a batch from a call."""
    batch: int = 1
    """How many calls the harness says that it timed as one."""


@dataclass(frozen=True)
class Harness:
    """A reader that needs to know only how to find the rows."""

    NAME: str
    rows: Callable[[Findings], Iterable[Row]]

    def recognises(self, found: Findings) -> bool:
        """Whether the file holds any such row."""
        trial = copy(found)  # shares the lines, which are slow to make
        trial.skipped, trial.warnings, trial.notes = {}, [], []
        return any(self.rows(trial))

    def read(self, found: Findings) -> None:
        """Add each row's mean time. Spreads are of whole batches, not of calls, and so are not taken."""
        series: list[list[Row]] = []
        latest: dict[str, list[Row]] = {}
        for row in self.rows(found):
            if not (row.repeats and row.name in latest):
                latest[row.name] = []
                series.append(latest[row.name])
            latest[row.name].append(row)
        for repeats in series:
            _add(found, repeats)


def _time(found: Findings, row: Row) -> RoundedTime | None:
    """The time of one call."""
    unit = unit_cell(_GARBLED_MICRO.sub("us", row.unit))
    if unit is None or not unit.unit or not re.fullmatch(DECIMAL, str(row.number)):
        return None
    unit_ms = found.cycle_ms(row.line) if unit.unit == CYCLES else TIME_UNITS[unit.unit]
    if not unit.is_rate:
        return printed_time(str(row.number), unit_ms / row.batch)
    rate = printed_rate(str(row.number))
    return rate and RoundedTime(rate.ms * unit_ms / TIME_UNITS["s"] * row.workers / row.batch, rate.rounding)


def _add(found: Findings, repeats: list[Row]) -> None:
    row = repeats[0]
    times = [time for each in repeats if (time := _time(found, each))]
    if not times:
        found.skip(row.line, row.name, NO_TIME)
        return
    if row.workers > 1:
        found.caution(
            f"Times are those of one of {row.workers} threads that ran at once.",
            "For a call on a quiet machine, run the benchmark with one thread",
        )
    said = identify(row.name if row.says is None else row.says)
    items = row.items_per_s * times[0].ms / TIME_UNITS["s"]
    if items > _BATCH_ITEMS and said.operation != "hash":
        doubt = (
            f"its throughput shows that it times several calls at once, so its time is divided by {items:.0f}"
        )
        said, times = said._replace(doubt=doubt), [time._replace(ms=time.ms / round(items)) for time in times]
    found.readings.append(
        Reading(
            said.algorithm,
            row.operation or said.operation,
            summary={"mean": fmean(time.ms for time in times)},
            calls=row.calls and row.calls * len(times),
            rounding=max(time.rounding for time in times) if isinstance(row.number, str) else 0.0,
            line=row.line,
            source=f"{Path(found.path).name}, row {row.name}",
            written=row.name,
            family="" if said.algorithm else said.family,
            doubt=said.doubt,
            has_unknown_words=bool(said.unknown),
        )
    )


def line_of(found: Findings, name: str) -> int:
    """The line on which a JSON file first has a name."""
    return found.text.count("\n", 0, max(found.text.find(f'{name}"'), 0)) + 1
