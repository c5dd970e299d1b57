"""Which figure suits a sweep, and which of its axes goes where. This needs no figures, only the points."""

import math
from typing import Any, NamedTuple

import pandas as pd

from icssim.base.errors import InputError, suggest

KINDS = ("auto", "curves", "map")
RATIOS = ("baseline_ratio", "baseline_signature_ratio")
_MOST_PANELS = 24


class Layout(NamedTuple):
    """The rows to draw, and the columns that place them."""

    rows: pd.DataFrame
    is_map: bool
    y: str
    x: str
    second: str | None
    """The axis that gives curves their colours, or runs up a map."""
    panels: list[str]


def label_columns(table: pd.DataFrame) -> list[str]:
    """The columns that say which point a row is. They stand before the figures."""
    if "signatures" not in table or "error" not in table:
        raise InputError("this table is not a sweep; pass what icssim.sweep returns")
    return list(table.columns[: list(table.columns).index("signatures")])


def rows_that_ran(table: pd.DataFrame) -> pd.DataFrame:
    """Without the points that have an error."""
    return table[table["error"].isna() | (table["error"] == "")]


def contenders(rows: pd.DataFrame) -> pd.DataFrame:
    """Without the schedules that stop short of the contract, which would win by doing less."""
    if "note_codes" not in rows:
        return rows
    return rows[~rows["note_codes"].astype("string").str.contains(r"(?:^| )stops-early:", na=False)]


def is_numeric(column: "pd.Series[Any]") -> bool:
    """Whether the values have an order and a distance, as true and false do not."""
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def lay_out(table: pd.DataFrame, kind: str = "auto", y: str | None = None) -> Layout:
    """Arrange a sweep's figure, or say why it cannot be drawn."""
    if kind not in KINDS:
        raise InputError(f"plot kind {kind!r}: {suggest(kind, KINDS)}")
    labels, rows = label_columns(table), rows_that_ran(table)
    y = y or _usual_column(rows)
    figures = [name for name in table.columns[len(labels) :] if pd.api.types.is_numeric_dtype(table[name])]
    if y not in figures:
        raise InputError(f"no column {y!r} to draw; {suggest(y, figures)}")
    axes = independent_axes(rows, labels)
    if kind == "map" and ("schedule" not in axes or len(axes) < 2):
        raise InputError("a map needs several schedules and another axis; add --schedule all, or draw curves")
    if kind == "map" or (kind == "auto" and "schedule" in axes and len(axes) > 2 and y not in RATIOS):
        x, *rest = [name for name in axes if name != "schedule"]
        layout = Layout(rows, True, y, x, next(iter(rest), None), rest[1:])
    else:
        layout = _curves(rows, axes or ["users"], y)
    count = len(layout.rows[layout.panels].drop_duplicates()) if layout.panels else 1
    if count > _MOST_PANELS:
        raise InputError(
            f"the figure would need {count} panels; vary fewer keys, or plot a part of the table"
        )
    return layout


def _curves(rows: pd.DataFrame, axes: list[str], y: str) -> Layout:
    if y in RATIOS and "schedule" in axes[1:]:
        rows = rows[rows["schedule"] != rows["baseline"]]  # the baseline itself is the line at 1
    x, *rest = [name for name in axes if rows[name].nunique() > 1] or axes
    colour = "schedule" if "schedule" in rest else next(iter(rest), None)
    return Layout(rows, False, y, x, colour, [name for name in rest if name != colour])


def _usual_column(table: pd.DataFrame) -> str:
    """One failed replication makes a mean endless, which would leave a gap."""
    if (table["completed"] < 1).any():
        return "mean_if_completed_ms"
    return "baseline_ratio" if "baseline_ratio" in table else "mean_ms"


def independent_axes(table: pd.DataFrame, labels: list[str]) -> list[str]:
    """The labels that vary, the longest numeric one first.

    One that others fix, as a risk does the prolongations, is left out.
    """
    kept = [name for name in labels if table[name].nunique() > 1]
    for name in list(kept):
        others = [other for other in kept if other != name]
        if others and not table.duplicated(others).any():
            kept = others
    ranks = {name: (not is_numeric(table[name]), -table[name].nunique()) for name in kept}
    return sorted(kept, key=ranks.__getitem__)


def interval_columns(y: str) -> list[str]:
    """The columns that hold the ends of this one's interval, if it has one."""
    return [f"{y.removesuffix('_ms')}_ci95_{end}_ms" for end in ("low", "high")]


def is_close(ranked: pd.DataFrame, y: str) -> bool:
    """Whether the two best are equal, or their intervals overlap. An open end overlaps everything."""
    if len(ranked) < 2:
        return False
    low, high = interval_columns(y)
    overlap = low in ranked and not ranked[low].iloc[1] > ranked[high].iloc[0]
    return bool(overlap) or math.isclose(ranked[y].iloc[0], ranked[y].iloc[1])
