"""Which columns of a sweep a reader is shown, in a terminal or in a paper."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from icssim.base.units import time_unit_for
from icssim.reports.sections import Table
from icssim.reports.wording import (
    format_figure,
    format_quantile,
    in_words,
    link_types_in,
    path_quantity,
    title_of,
)
from icssim.studies.provenance import MEANINGS
from icssim.studies.sweep.layout import (
    has_figures,
    is_numeric,
    label_columns,
    rows_that_ran,
    stops_short,
    with_marks,
)

_OPTIONAL = (
    "low_ms",
    "high_ms",
    "baseline_ratio",
    "diff_ms",
    "energy_mj",
    "energy_floor_mj",
    "signings_per_charge",
    "deadline_quantile_ms",
    "verdict",
)
_TITLES = {
    "low_ms": "plausible from",
    "high_ms": "plausible to",
    "energy_mj": "energy of all users",
    "signings_per_charge": "signings per charge",
    "energy_floor_mj": "energy floor of all users",
}
_ENDLESS_IF_MISSING = ("mean_ms", "p95_ms", "deadline_quantile_ms")
_INTERVAL = ("mean_ci95_low_ms", "mean_ci95_high_ms")
_PAPER_TITLES = {
    "baseline_ratio": "ratio",
    "diff_ms": "difference",
    "mean_if_completed_ms": "mean if completed",
}
_DIGITS, _MOST_DECIMALS = 3, 6

Row = dict[Any, Any]


def records(table: pd.DataFrame) -> list[Row]:
    """The rows, with None where a cell is empty."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _figure_titles(table: pd.DataFrame) -> dict[str, str]:
    """The figures worth showing, with their titles."""
    names = ["messages", "mean_ms", "p95_ms"]
    if has_figures(table, "threshold"):
        is_a_label = "steps.threshold" in table and table["steps.threshold"].dtype.kind == "i"
        names[:1] = ["messages", "bytes"] if is_a_label else ["threshold", "messages", "bytes"]
    if (table["completed"] < 1).any():
        names += ["completed", "mean_if_completed_ms"]
    names += [name for name in _OPTIONAL if has_figures(table, name)]
    ran = rows_that_ran(table)
    left_out = {"energy_floor_mj"} if ran["energy_mj"].notna().all() else set()
    if (ran["sd_ms"] == 0).all() and not _has_noise(ran):
        left_out |= {"p95_ms", "deadline_quantile_ms"}
    titles = {name: _TITLES.get(name, title_of(name)) for name in names if name not in left_out}
    if "deadline_quantile_ms" in titles:
        quantiles = {format_quantile(share) for share in table["deadline_quantile"].dropna()}
        titles["deadline_quantile_ms"] = quantiles.pop() if len(quantiles) == 1 else "at quantile"
        if titles["deadline_quantile_ms"] == "p95":
            del titles["deadline_quantile_ms"]
    return titles


def _varying(table: pd.DataFrame) -> list[str]:
    """The labels that tell the rows apart, and the schedule wherever it has to carry a mark."""
    marked = ["schedule"] if stops_short(table).any() else []
    varying = [name for name in label_columns(table) if table[name].nunique() > 1 or name in marked]
    return sorted(varying, key=lambda name: name != "protocol")  # it stands first, as a schedule does


def _missing(row: Row, name: str) -> str:
    if name not in _ENDLESS_IF_MISSING:
        return ""
    return "error" if row["error"] else "endless"


def reading_table(table: pd.DataFrame, setting: str, most: int, rest: str) -> Table:
    """The first rows, each figure with the unit that suits it. `rest` says where the others are."""
    labels = _varying(table) or [name for name in label_columns(table) if table[name].notna().any()]
    titles = {name: title_of(name) for name in labels} | _figure_titles(table)
    link_types = link_types_in(table)
    rows = [
        [
            _missing(row, name) if row[name] is None else format_figure(name, row[name], link_types)
            for name in titles
        ]
        for row in records(with_marks(table.head(most)))
    ]
    more = f"... and {len(table) - most} more {rest}." if len(table) > most else ""
    footer = " ".join(filter(None, [more, _against_baseline(table)]))
    return Table(list(titles.values()), rows, len(labels), setting, footer)


def _against_baseline(table: pd.DataFrame) -> str:
    if not has_figures(table, "baseline"):
        return ""
    return f"The ratio and the difference are of the mean, against {table['baseline'].dropna().iloc[0]}."


def paper_table(table: pd.DataFrame, setting: str) -> Table:
    """Every row, with one unit a column, in its header. What all rows share is in the caption."""
    ran = rows_that_ran(table)
    varying = _varying(table)
    words = [name for name in varying if not is_numeric(table[name])]
    labels = [*words, *(name for name in varying if name not in words)]
    titles = {name: in_words(name) for name in labels} | _figure_titles(table)
    time_unit = time_unit_for(_typical(ran["mean_if_completed_ms"]))
    rows, columns = records(with_marks(table)), {}
    for name, title in titles.items():
        unit, length = _unit(table, name, None if name in labels else time_unit)
        form = "{:g}" if name in labels else fixed_form(ran[name], length)
        heading = _PAPER_TITLES.get(name, title) + (f" ({unit})" if unit else "")
        columns[heading] = [_cell(row, name, form, length) for row in rows]
        if name == "mean_ms" and _has_noise(ran):
            columns[f"± ({unit})"] = _half_widths(rows, form, length)
    return Table(list(columns), list(zip(*columns.values(), strict=True)), len(words), setting, _method(ran))


def _typical(values: "pd.Series[Any]") -> float:
    known = values.dropna().abs()
    return float(known.median()) if len(known) else 0.0


def _unit(table: pd.DataFrame, name: str, time_unit: tuple[str, float] | None) -> tuple[str, float]:
    """A column's unit, and what to divide its values by."""
    values = table[name]
    if not is_numeric(values):
        return "", 1.0
    if quantity := path_quantity(name, link_types_in(table)):
        return quantity.unit_for(_typical(values))
    if name.endswith("_ms"):
        return time_unit or time_unit_for(_typical(values))
    if name.endswith("_mj"):
        return ("J", 1000.0) if _typical(values) >= 1000 else ("mJ", 1.0)
    if name in ("loss", "completed"):
        return "%", 0.01
    return "", 1.0


def fixed_form(values: "pd.Series[Any]", length: float = 1.0) -> str:
    """The same decimals throughout, so that the points line up, and enough for the smallest value."""
    if values.dtype.kind != "f":
        return "{:.0f}"
    sizes = values.abs() / length
    smallest = sizes[sizes > 10**-_MOST_DECIMALS].min()
    decimals = 0 if math.isnan(smallest) else _DIGITS - 1 - math.floor(math.log10(smallest))
    return f"{{:z.{min(max(decimals, 0), _MOST_DECIMALS)}f}}"


def _cell(row: Row, name: str, form: str, length: float) -> str:
    value = row[name]
    if value is None:
        return _missing(row, name)
    if not isinstance(value, float):
        return str(value)
    text = form.format(value / length)
    if name == "completed" and value < 1 and float(text) == 100:
        return f"{value / length:.8g}"
    return text


def _has_noise(ran: pd.DataFrame) -> bool:
    low, high = (ran[end] for end in _INTERVAL)
    return bool((ran["mean_ms"].notna() & (low != high)).any())


def _half_widths(rows: Sequence[Row], form: str, length: float) -> list[str]:
    cells = []
    for row in rows:
        low, high = (row[end] for end in _INTERVAL)
        if row["mean_ms"] is None:
            cells.append("")
        elif low is None or high is None:
            cells.append("open")
        else:
            cells.append(_never_zero((high - low) / 2 / length, form))
    return cells


def _never_zero(half_width: float, form: str) -> str:
    """A width that rounds to 0 would claim an exact mean, so it is given as under one last digit."""
    text = form.format(half_width)
    if half_width > 0 and float(text) == 0:
        return f"<{text[:-1]}1"
    return text


def _method(ran: pd.DataFrame) -> str:
    fewest, most = int(ran["replications"].min()), int(ran["replications"].max())
    count = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    seed = f", seed {int(ran['seed'].iloc[0])}" if ran["seed"].nunique() == 1 else ""
    method = f"Simulated with icssim {ran['version'].iloc[0]}, {count} replications a row{seed}."
    if against := _against_baseline(ran):
        method += f" {against}"
    if stops_short(ran).any():
        method += " A schedule that stops short leaves someone without the contract, and cannot win."
    if has_figures(ran, "low_ms"):
        method += f" {MEANINGS['plausible range']}"
    if _has_noise(ran):
        method += " ± is half the width of the mean's 95% interval."
    return method
