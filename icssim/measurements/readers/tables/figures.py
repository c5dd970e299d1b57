"""From a table's columns of times, rates and statistics to one figure for each series."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pandas as pd

from icssim.base.arrays import Floats
from icssim.base.headings import CYCLES, Heading, unit_cell
from icssim.base.tables import CsvTable
from icssim.base.units import format_ms
from icssim.measurements.findings import Findings, Reading
from icssim.measurements.names import Identity
from icssim.measurements.readers.tables.columns import MEAN, MEDIAN, RAW, Figure, Layout, unit_in_name
from icssim.measurements.readers.tables.series import MOST_SERIES, Rows
from icssim.measurements.readers.tables.titles import without_remark

RATE = "rate"
_CENTRES = (MEAN, RAW, RATE, MEDIAN)  # the first that a table has is used
_SPREAD = re.compile(
    r"^(?P<mean>.*?(?P<unit>[^\d\s.,]*))\s*\(?(?:±|\+/-|\+-)\s*(?P<sd>[\d.,]+)\s*(?P<own>[^\s)]*)\)?$"
)
_AGREEMENT = 0.1
_UNLIKE = 1.5  # means of one thing differ by less than this factor


class Measure(NamedTuple):
    """The columns that describe one thing, in ms, by statistic."""

    said: Identity
    title: str
    columns: dict[str, Floats]
    positions: dict[str, int]

    @property
    def centre(self) -> str:
        """The statistic that gives the time."""
        return next(statistic for statistic in _CENTRES if statistic in self.columns)

    def first(self, statistic: str, rows: Rows) -> float:
        """A statistic in the first of these rows, or NaN."""
        return float(self.columns[statistic][rows[0]]) if statistic in self.columns else np.nan


def _kind(figure: Figure) -> str | None:
    if not figure.heading.is_rate:
        return figure.statistic
    return RATE if figure.statistic in (RAW, MEAN) else None


def _preference(unit: Heading) -> int:
    """Of two columns, one with a unit wins: a bare `time` may be the time of day."""
    return {None: 2, CYCLES: 1}.get(unit.unit, 0)


def _best_columns(found: Findings, layout: Layout) -> dict[Identity, dict[str, Figure]]:
    best: dict[Identity, dict[str, Figure]] = {}
    for figure in sorted(layout.figures, key=lambda figure: _preference(figure.heading)):
        if (kind := _kind(figure)) is None:
            continue
        first = best.setdefault(figure.said, {}).setdefault(kind, figure)
        if first is not figure and figure.heading.unit and first.heading.unit == figure.heading.unit:
            raise found.error(
                f"the columns {first.heading.written} and {figure.heading.written} would be the same figure; "
                "name the operation in each heading, or keep one",
                layout.header.line,
            )
    for kinds in best.values():
        ranks = {kind: _preference(each.heading) for kind, each in kinds.items()}
        least = min((rank for kind, rank in ranks.items() if kind in _CENTRES), default=0)
        for kind in [kind for kind, rank in ranks.items() if rank == 1 > least]:
            del kinds[kind]  # cycles beside times would ask for a clock that nothing needs
    return best


def _row_units(table: CsvTable, layout: Layout) -> tuple[list[Heading | None], pd.Categorical] | None:
    """The units that a column of their own gives, or the rows' names, as in `Sign (ms)`."""
    if "unit" in layout.labels:
        column = table.labels(layout.labels["unit"])
        return [unit_cell(cell) for cell in column.categories], column
    if len(table.rows) > MOST_SERIES:
        return None
    column = table.labels(layout.labels.get("operation", layout.labels.get("name", 0)))
    units = [unit_in_name(cell) for cell in column.categories]
    return (units, column) if any(units) else None


def _milliseconds(table: CsvTable, layout: Layout, at: int, unit: Heading, bare_ms: float | None) -> Floats:
    """`bare_ms` is None to refuse a number that has no unit anywhere, and NaN to skip it."""
    if unit.unit:
        return table.milliseconds(at, table.unit_ms(unit), unit.is_rate)
    if not (by_row := _row_units(table, layout)):
        return table.milliseconds(at, bare_ms)
    units, column = by_row
    lengths = np.array([table.unit_ms(each) for each in units], float)
    rates = np.array([bool(each and each.is_rate) for each in units])
    return table.milliseconds(at, lengths.take(column.codes), rates.take(column.codes))


def _split_spread(table: CsvTable, at: int) -> int | None:
    """Drop remarks, move the second half of cells such as `2.0 ± 0.1 ms` to a new column, and return that."""
    cells = table.rows[at]
    if cells.dtype.kind in "fiu" or not any(
        re.search(r"[(\[±]|\+/?-", str(cell)) for cell in cells.iloc[:200]
    ):
        return None
    table.rows[at] = cells = cells.map(lambda cell: without_remark(str(cell)), na_action="ignore").astype(
        object
    )
    parts = cells.astype(str).str[:80].str.extract(_SPREAD)
    if parts["sd"].isna().all():
        return None
    unit = parts["unit"].where(parts["unit"] != "", parts["own"].replace("%", ""))
    position = len(table.rows.columns)
    table.rows[at] = (parts["mean"] + unit.where(parts["unit"] == "", "")).fillna(cells)
    spreads = parts["sd"] + parts["own"].where(parts["own"] != "", unit)
    table.rows[position] = spreads.mask(unit.str.contains("/.?s", na=False))  # that of a rate is no time
    return position


def _quantity(
    found: Findings,
    table: CsvTable,
    layout: Layout,
    said: Identity,
    kinds: dict[str, Figure],
    needs_unit: bool,
) -> Measure:
    centres = {kind: kinds[kind].position for kind in _CENTRES if kind in kinds}
    spreads = {kind: figure.position for kind, figure in kinds.items() if kind not in centres}
    units = {figure.position: figure.heading for figure in kinds.values()}
    if any(units[at].unit for at in centres.values()):
        needs_unit = False
    elif found.unit and not _row_units(table, layout):
        units |= dict.fromkeys(centres.values(), Heading(found.unit, "", found.unit))
        found.has_used_unit = True
    columns = {}
    for kind, at in centres.items():
        if (after_sign := _split_spread(table, at)) and kind in (RAW, MEAN):
            spreads.setdefault("sd", after_sign)
            found.caution("Figures after ± are taken as standard deviations.", "Delete them if they are not")
        columns[kind] = _milliseconds(table, layout, at, units[at], None if needs_unit else np.nan)
    filled = {kind: times for kind, times in columns.items() if not np.isnan(times).all()}
    if filled.keys() == {RATE, MEDIAN} and (filled[MEDIAN] > _UNLIKE * filled[RATE]).any():
        del filled[RATE]  # so many calls a second must have overlapped
    centre = next(iter(filled or columns))
    columns = {centre: columns[centre]} | {kind: filled[kind] for kind in filled.keys() & {RATE}}
    for kind, at in spreads.items() if centre in (RAW, MEAN) else ():
        unit = units[at] if at in units and units[at].unit else units[centres[centre]]
        columns[kind] = _milliseconds(table, layout, at, unit, np.nan)
    positions = {kind: at for kind, at in (centres | spreads).items() if kind in columns}
    return Measure(said, kinds[centre].heading.written, columns, positions)


def quantities(found: Findings, table: CsvTable, layout: Layout, needs_unit: bool) -> list[Measure]:
    """Each thing that the columns describe. A bare number is skipped, or with `needs_unit` refused."""
    described = _best_columns(found, layout).items()
    timed = sorted(
        (pair for pair in described if pair[1].keys() & set(_CENTRES)),
        key=lambda pair: min(figure.position for figure in pair[1].values()),
    )
    return [_quantity(found, table, layout, said, kinds, needs_unit) for said, kinds in timed]


def _finer(ms: float, by_rate: float) -> float:
    """A time of one or two digits gives way to a rate that rounds to it."""
    digits = Decimal(f"{ms:.10g}").normalize().as_tuple()
    is_rounded = len(digits.digits) <= 2 and abs(by_rate - ms) <= 0.5001 * 10 ** int(digits.exponent)
    return by_rate if is_rounded or (not ms and by_rate > 0) else ms


def _summary(figures: dict[str, float], mean: float) -> dict[str, float]:
    if figures.get("sd", 0) > 0:
        return {"mean": mean, "sd": figures["sd"]}
    if figures.get("min", np.nan) < mean < figures.get("max", np.nan):
        return {"min": figures["min"], "mean": mean, "max": figures["max"]}
    return {"mean": mean}


def with_figure(found: Findings, blank: Reading, quantity: Measure, rows: Rows, is_mean: bool) -> Reading:
    """Fill in raw samples, or a summary. With `is_mean`, a lone time is a summary too."""
    centre, times = quantity.centre, quantity.columns[quantity.centre][rows]
    is_single = len(rows) == 1 and (is_mean or len(quantity.columns) > 1)
    if centre == RAW and not is_single:
        return replace(blank, samples=times)
    figures = {kind: float(column[rows].mean()) for kind, column in quantity.columns.items()}
    by_rate = figures.get(RATE, np.nan)
    mean = _finer(figures[centre], by_rate)
    if abs(by_rate - mean) > _AGREEMENT * mean:
        found.warn(
            f"the time of {blank.row}, {format_ms(mean)}, is used, but its rate means {format_ms(by_rate)}",
            blank.line,
        )
    if times.max() > _UNLIKE * times.min():
        blank = replace(blank, doubt="its rows differ too much to be averaged, and no column tells why")
    elif len(rows) > 1:
        found.warn(f"{blank.row} has {len(rows):,} rows of summaries, whose mean is used", blank.line)
    if centre == MEDIAN:
        found.caution("Medians stand in for means.", "Where times have a long tail, that is optimistic")
        return replace(blank, summary={"mean": mean}, assumption="the median stands in for the mean")
    return replace(blank, summary=_summary(figures, mean))
