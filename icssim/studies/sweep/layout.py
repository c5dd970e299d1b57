"""Which figure suits a sweep, and which of its axes goes where. This needs no figures, only the points."""

from typing import Any, NamedTuple

import pandas as pd

from icssim.base.errors import InputError, suggest
from icssim.studies.judge import leaders, marked, rank_figures

KINDS = ("auto", "curves", "map")
RATIOS = ("baseline_ratio", "baseline_signature_ratio")
_BY_THE_MEAN = ("mean_ms", "baseline_ratio", "diff_ms")
_FLOOR = "energy_floor_mj"
_MOST_PANELS = 24


class FigureLayout(NamedTuple):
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


def has_figures(table: pd.DataFrame, column: str) -> bool:
    """Whether a column applies to this sweep."""
    return column in table and bool(table[column].notna().any())


def stops_short(rows: pd.DataFrame) -> "pd.Series[bool]":
    """Which points end with someone short of the contract. A table of release 1 shows it by the levels."""
    if "stops_short" in rows:
        return rows["stops_short"].astype("boolean").fillna(False).astype(bool)
    return (rows["completed"] == 1) & (rows["lowest_level"] < rows["prolongations"])


def with_marks(table: pd.DataFrame) -> pd.DataFrame:
    """A copy for readers, in which a schedule's name says where it stops short."""
    return table.assign(schedule=list(map(marked, table["schedule"], stops_short(table))))


def rival_column(table: pd.DataFrame) -> str:
    """The label whose values the judge ranks."""
    return "protocol" if "protocol" in table else "schedule"


def leading_schedules(rivals: pd.DataFrame, y: str) -> list[str]:
    """Of rows that differ only in their rival: the winner by this column, or all who tie, or nobody."""
    rivals = rivals[~stops_short(rivals)].set_index(rival_column(rivals))
    if y in _BY_THE_MEAN and "rank" in rivals:
        return leaders(dict(rivals["rank"].dropna().sort_values(kind="stable")))
    if not y.endswith("_ms") and rivals[y].isna().any():
        return []  # a missing time is endless, and any other figure is unknown
    intervals = None
    low, high = interval_columns(y)
    if low in rivals:
        intervals = dict(zip(rivals.index, zip(rivals[low], rivals[high], strict=True), strict=True))
    return leaders(rank_figures(dict(rivals[y].astype(float)), intervals))


def is_numeric(column: "pd.Series[Any]") -> bool:
    """Whether the values have an order and a distance, as true and false do not."""
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def lay_out(table: pd.DataFrame, kind: str = "auto", y: str | None = None) -> FigureLayout:
    """Arrange a sweep's figure, or say why it cannot be drawn."""
    if kind not in KINDS:
        raise InputError(f"plot kind {kind!r}: {suggest(kind, KINDS)}")
    labels, rows = label_columns(table), rows_that_ran(table)
    asked, y = y, y or _usual_column(rows)
    figures = [name for name in table.columns[len(labels) :] if pd.api.types.is_numeric_dtype(table[name])]
    if y not in figures:
        raise InputError(f"no column {y!r} to draw; {suggest(y, figures)}")
    if y in (*RATIOS, "diff_ms") and not has_figures(table, "baseline"):
        raise InputError(f"{y} needs a baseline; add one, such as --baseline parallelized")
    axes = independent_axes(rows, labels)
    rival = rival_column(table)
    if kind == "map" and (rival not in axes or len(axes) < 2):
        raise InputError("a map needs several schedules and another axis; add --schedule all, or draw curves")
    if kind == "map" and y == _FLOOR:
        raise InputError(f"{y} leaves a part of the energy out, so it picks no winner; draw curves")
    suits_a_map = "schedule" in axes and len(axes) > 2 and y not in (*RATIOS, _FLOOR)
    if kind == "map" or (kind == "auto" and suits_a_map):
        x, *rest = [name for name in axes if name != rival]
        layout = FigureLayout(rows, True, asked or "mean_ms", x, next(iter(rest), None), rest[1:])
    else:
        layout = _curves(rows, axes or ["users"], y)
    count = len(layout.rows[layout.panels].drop_duplicates()) if layout.panels else 1
    if count > _MOST_PANELS:
        raise InputError(
            f"the figure would need {count} panels; vary fewer keys, or plot a part of the table"
        )
    return layout


def _curves(rows: pd.DataFrame, axes: list[str], y: str) -> FigureLayout:
    if y in RATIOS and "schedule" in axes[1:]:
        rows = rows[rows["schedule"] != rows["baseline"]]  # the baseline itself is the line at 1
    x, *rest = [name for name in axes if rows[name].nunique() > 1] or axes
    colour = rival_column(rows) if rival_column(rows) in rest else next(iter(rest), None)
    return FigureLayout(rows, False, y, x, colour, [name for name in rest if name != colour])


def _usual_column(table: pd.DataFrame) -> str:
    """One failed replication makes a mean endless, which would leave a gap."""
    if (table["completed"] < 1).any():
        return "mean_if_completed_ms"
    return "baseline_ratio" if has_figures(table, "baseline") else "mean_ms"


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
