"""Sorting a table's rows into series, so that no column that tells rows apart is dropped."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from icssim.base.algorithms import algorithm_name, lookup
from icssim.base.cells import tidy
from icssim.base.headings import heading
from icssim.base.tables import CsvTable
from icssim.measurements import names
from icssim.measurements.findings import Findings
from icssim.measurements.names import Identity
from icssim.measurements.readers.tables.columns import (
    MEAN,
    MEDIAN,
    STATISTICS,
    Layout,
    is_machine,
    is_setting,
    unit_in_name,
)

MOST_SERIES = 2_000
_MOST_CONDITIONS = 50  # a column with more values than this describes single calls
_MOST_SINGLES = 12  # and so does one with more than this, if none of them repeats
_ROWS_JUDGED = 5_000
_NUMBER = re.compile(r"(?:[-+.]?\d[-+\d.,eE :/TZ]*)?")  # or a date, or nothing
_BYTES = re.compile(r"(?i)\d[\d,]*\.\d+ ?[kmg]?i?b")
_STATISTIC = re.compile(rf"(?i)[(\[]?(?<![a-z])({'|'.join(STATISTICS)}|p9\d+)(?:[ _]time)?(?![a-z])[.)\]]?")
Rows = NDArray[np.intp]


@dataclass
class Series:
    """The rows that agree in every column that says what was measured."""

    rows: Rows
    labels: dict[str, str]
    """By role."""
    conditions: dict[int, str]
    """The other columns' cells, by position."""
    said: Identity = field(default_factory=Identity)
    written: str = ""
    state: str = ""
    statistic: str = ""
    """The one that a cell names, as in `Sign (median)`."""


def _is_text(cell: str) -> bool:
    return not _NUMBER.fullmatch(cell)


def _is_planned(rows: pd.DataFrame, known: list[int], at: int) -> bool:
    """A number that was chosen comes equally often, or in blocks. One that was measured wanders."""
    counts, cells = rows[at].value_counts(), rows[at].dropna()
    if cells.dtype.kind == "f" and (cells % 1).any() and cells.max() - cells.min() < 0.05 * cells.max():
        return False  # such as 3.29 V and 3.30 V
    blocks = (cells != cells.shift()).sum()
    return bool(counts.max() <= 1.1 * counts.min() + 1 or blocks <= (~rows.duplicated([*known, at])).sum())


def _condition_columns(table: CsvTable, layout: Layout) -> dict[int, pd.Categorical]:
    """The further columns that may tell conditions apart: text first, then numbers."""
    holds_means = any(figure.statistic or figure.heading.is_rate for figure in layout.figures)
    judged = table.rows.iloc[:_ROWS_JUDGED]
    values = {at: judged[at].dropna().unique() for at in layout.others}
    firsts = {at: [str(cell) for cell in values[at][:_MOST_CONDITIONS]] for at in layout.others}
    # A broken number of kilobytes was measured, and is no message's size.
    others = [at for at in layout.others if not any(map(_BYTES.fullmatch, firsts[at]))]
    texts = [at for at in others if any(map(_is_text, firsts[at]))]
    known = list(layout.labels.values())
    chosen: list[int] = []
    for at in [*texts, *(at for at in others if at not in texts)]:
        count = len(values[at])
        repeats = count <= _MOST_CONDITIONS and judged.duplicated([*known, *chosen, at]).mean() >= 0.5
        may_be_single = at in texts or is_setting(layout.header.headings[at])
        repeats = repeats and (may_be_single or _is_planned(judged, known, at))
        may_name_rows = holds_means or (at in texts and not layout.labels)
        is_short = len(table.rows) <= MOST_SERIES
        if repeats or (may_name_rows and is_short) or (may_be_single and count <= _MOST_SINGLES):
            chosen.append(at)
    return {at: table.labels(at) for at in chosen}


def _groups(found: Findings, columns: list[pd.Categorical], rows: Rows) -> list[Rows]:
    """The rows of each combination of the columns' values, in the order of their first rows."""
    if not len(rows):
        return []
    group, count = np.zeros(rows[-1] + 1, np.int32), 1
    for column in columns:
        _check_count(found, len(column.categories))
        combined = group * len(column.categories) + column.codes[: len(group)]
        present = np.bincount(combined[rows], minlength=count * len(column.categories)) > 0
        group, count = np.maximum(present.cumsum(dtype=np.int32) - 1, 0).take(combined), int(present.sum())
        _check_count(found, count)
    group = group[rows]
    order = np.argsort(group.astype(np.int16), kind="stable")
    return sorted(np.split(rows[order], np.bincount(group).cumsum()[:-1]), key=lambda members: members[0])


def _check_count(found: Findings, count: int) -> None:
    if count > MOST_SERIES:
        raise found.error(
            f"more than the limit of {MOST_SERIES:,} combinations of state, algorithm and operation; "
            "check that these columns hold names"
        )


def _algorithm(series: Series) -> Identity:
    """What the algorithm's cell says, with the size from another column if it gives only a family."""
    cell, size = series.labels["algorithm"], series.labels.get("size")
    if size and not re.search(r"\d", cell):
        return Identity(algorithm_name(f"{cell}-{size}"))
    said = names.identify(cell)
    if names.is_parameter_set(cell):
        return Identity()
    if said.algorithm or not said.family or said.unknown:
        return Identity(algorithm_name(cell))
    further = (names.identify(f"{cell} / {text}") for text in series.conditions.values() if _is_text(text))
    algorithm = names.at_level(said.family, series.labels.get("level", ""))
    algorithm = algorithm or next((each.algorithm for each in further if each.algorithm), "")
    return Identity(algorithm) if algorithm else Identity(algorithm_name(cell), family=said.family)


def _identity(series: Series, has_operations: bool) -> Identity:
    """A column of algorithms or of operations is taken at its word. Other cells must be understood."""
    labels = series.labels
    if "algorithm" in labels and ("operation" in labels or has_operations):
        cell = labels.get("operation", "")
        operation = names.operation_of(heading(cell).name if unit_in_name(cell) else cell)
        return _algorithm(series)._replace(operation=operation)
    cells = [labels.get(role, "") for role in ("algorithm", "name", "operation")]
    if "algorithm" not in labels:
        cells += [text for text in series.conditions.values() if _is_text(text)]
    said = names.identify(" / ".join([*cells, f"key size {labels['size']}" if labels.get("size") else ""]))
    algorithm = said.algorithm or names.at_level(said.family, labels.get("level", ""))
    if "algorithm" in labels and not names.identify(labels["algorithm"]).operation:
        return _algorithm(series)._replace(operation=said.operation, doubt=said.doubt)
    return said._replace(algorithm=algorithm, family="" if algorithm else said.family)


def _take_statistic(series: Series) -> None:
    """Move a word such as `median` out of a cell that has nothing else, or that names an operation."""

    def without(cell: str) -> str:
        word, rest = _STATISTIC.search(cell), tidy(_STATISTIC.sub(" ", cell)).strip("_-:, ")
        if not word or (rest and not unit_in_name(rest) and not names.identify(rest).operation):
            return cell
        series.statistic = STATISTICS.get(word[1].lower(), word[1])
        return rest

    series.labels |= {role: without(cell) for role, cell in series.labels.items() if role != "state"}
    series.conditions = {at: without(cell) for at, cell in series.conditions.items()}


def _means(found: Findings, table: CsvTable, layout: Layout, every: list[Series]) -> list[Series]:
    """Of rows that give statistics, keep the means, and a median where it is the only figure of its kind."""

    def subject(series: Series) -> tuple[str, ...]:
        return (*series.labels.values(), *filter(_is_text, series.conditions.values()))

    for series in every:
        _take_statistic(series)
    has_mean = {subject(series) for series in every if series.statistic in ("", MEAN)}
    kept = []
    for series in every:
        if series.statistic in ("", MEAN) or (series.statistic == MEDIAN and subject(series) not in has_mean):
            kept.append(series)
        else:
            row = _row_name(table, layout, series, list(series.conditions))
            found.skip(int(table.rows.index[series.rows[0]]), row, "another statistic than the mean")
    return kept


def _use_known_names(every: list[Series]) -> None:
    """`ECDSA (P-256)` is `ecdsa-256`, unless another row is that already."""
    spellings: dict[tuple[str, str], set[str]] = {}
    for series in every:
        known = names.algorithm_of(series.said.algorithm)
        spellings.setdefault((known, series.said.operation), set()).add(series.said.algorithm)
    for series in every:
        known = names.algorithm_of(series.said.algorithm)
        if len(spellings[known, series.said.operation]) == 1 and not lookup(series.said.algorithm).size:
            series.said = series.said._replace(algorithm=known)


def _name_levels(every: list[Series]) -> None:
    """Two levels of a scheme that icssim does not know are two algorithms."""
    levels: dict[str, set[str]] = {}
    for series in every:
        levels.setdefault(series.said.algorithm, set()).add(series.labels.get("level", ""))
    for series in every:
        name = series.said.algorithm
        if name and len(levels[name]) > 1 and not re.search(r"\d", name):
            series.said = Identity(
                algorithm_name(f"{name} level {series.labels['level']}"), series.said.operation
            )


def _splitting(layout: Layout, every: list[Series], positions: list[int]) -> list[int]:
    """The columns that part rows of one algorithm, operation and state. Of two that agree, the first."""
    keys = [
        (series.said.algorithm, series.said.operation, series.labels.get("state", "").lower())
        for series in every
    ]
    machines = [at for at in positions if is_machine(layout.header.headings[at])]
    chosen = [at for at in machines if len({series.conditions[at] for series in every}) > 1][:1]

    def kinds(columns: list[int]) -> int:
        return len(
            {(key, *(each.conditions[at] for at in columns)) for key, each in zip(keys, every, strict=True)}
        )

    for at in positions:
        if kinds([*chosen, at]) > kinds(chosen):
            chosen.append(at)
    return chosen


def _condition(layout: Layout, at: int, cell: str) -> str:
    """A number or a yes means nothing without its heading."""
    is_telling = not cell or (_is_text(cell) and cell.lower() not in ("true", "false", "yes", "no"))
    return cell if is_telling else f"{layout.header.headings[at].name} {cell}"


def sort_rows(
    found: Findings, table: CsvTable, layout: Layout, labels: dict[str, pd.Categorical], rows: Rows
) -> tuple[list[Series], list[int]]:
    """The series, and the further columns that split the rows."""
    conditions = {layout.labels[role]: labels[role] for role in ("name", "size", "level") if role in labels}
    conditions |= _condition_columns(table, layout)
    every = [
        Series(
            members,
            {role: str(column[members[0]]) for role, column in labels.items()},
            {at: str(column[members[0]]) for at, column in conditions.items()},
        )
        for members in _groups(found, [*labels.values(), *conditions.values()], rows)
    ]
    every = _means(found, table, layout, every)
    has_operations = all(figure.said.operation or figure.said.doubt for figure in layout.figures)
    for series in every:
        series.said = _identity(series, has_operations)
        settings = [cell for at, cell in series.conditions.items() if is_setting(layout.header.headings[at])]
        if series.said.algorithm == "sha-256" and any(
            names.identify(f"hash {cell}").doubt for cell in settings
        ):
            series.said = series.said._replace(doubt=names.SEVERAL_BLOCKS)
    _use_known_names(every)
    _name_levels(every)
    # Rows that are not told apart by a column of algorithms collide under their names instead.
    makes_states = "algorithm" in labels or all(figure.said.algorithm for figure in layout.figures)
    splitting = _splitting(layout, every, list(conditions))
    naming = [at for at, column in conditions.items() if at in splitting or _names_algorithms(column)]
    parting = [at for at in splitting if makes_states or is_machine(layout.header.headings[at])]
    pooled: dict[tuple[Identity, str, str], Series] = {}
    for series in every:
        parts = [_condition(layout, at, series.conditions[at]) for at in parting]
        series.state = " ".join(filter(None, [series.labels.get("state"), *parts]))
        series.written = _row_name(table, layout, series, naming)
        first = pooled.setdefault(
            (series.said, series.state.lower(), "" if makes_states else series.written), series
        )
        if first is not series:
            first.rows = np.sort(np.concatenate([first.rows, series.rows]))
    return list(pooled.values()), splitting + naming


def _names_algorithms(column: pd.Categorical) -> bool:
    return any(names.identify(cell).family or names.identify(cell).operation for cell in column.categories)


def _row_name(table: CsvTable, layout: Layout, series: Series, naming: list[int]) -> str:
    positions = [layout.labels[role] for role in series.labels if role != "state"]
    cells = {at: tidy(str(table.rows[at].iloc[series.rows[0]])) for at in positions}
    if "size" in layout.labels and "algorithm" not in layout.labels:
        cells[layout.labels["size"]] = f"key size {series.labels['size']}"
    written = {at: tidy(str(table.rows[at].iloc[series.rows[0]])) for at in naming if at not in cells}
    cells |= {at: _condition(layout, at, cell) for at, cell in written.items()}
    return " ".join(cell for _, cell in sorted(cells.items()) if cell)
