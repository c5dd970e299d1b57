"""Which figure suits a sweep, and which of its axes goes where. This needs no figures, only the points."""

from collections.abc import Collection
from typing import Any, NamedTuple, cast

import pandas as pd

from icssim.base.documents import key_of
from icssim.base.errors import InputError, suggest
from icssim.reports.wording import title_of
from icssim.studies.judge import leaders, marked, rank_figures

KINDS = ("auto", "curves", "map")
RATIOS = ("baseline_ratio", "baseline_signature_ratio")
_BY_THE_MEAN = ("mean_ms", "baseline_ratio", "diff_ms")
JUDGED = "deadline_quantile_ms"
HIGHER_IS_BETTER = ("completed", "deadline_probability", "signings_per_charge", "lowest_level")
FLOOR = "energy_floor_mj"
_LOG_AXES = {"x": "x", "y": "y", "both": "xy", "xy": "xy", "none": "", "true": "y", "false": ""}
_MOST_PANELS = 24


class FigureChoices(NamedTuple):
    """What the user asked of the figure, as `plot_sweep` takes it. The table decides the rest."""

    kind: str = "auto"
    y: str | None = None
    x: str | None = None
    colour: str | None = None
    panel: str | None = None
    log: str | bool | None = None


class FigureLayout(NamedTuple):
    """The rows to draw, and the columns that place them."""

    rows: pd.DataFrame
    is_map: bool
    y: str
    x: str
    second: str | None
    """The axis that gives curves their colours, or runs up a map."""
    panels: list[str]
    along: str | None = None
    """In a trade-off of two figures: the axis whose points a curve joins."""
    log: str | None = None
    """The letters of the logarithmic axes, if the user chose them."""

    @property
    def panel_count(self) -> int:
        return len(self.rows[self.panels].drop_duplicates()) if self.panels else 1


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
    sign = -1 if y in HIGHER_IS_BETTER else 1
    return leaders(rank_figures(dict(sign * rivals[y].astype(float)), intervals))


def is_numeric(column: "pd.Series[Any]") -> bool:
    """Whether the values have an order and a distance, as true and false do not."""
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def lay_out(table: pd.DataFrame, choices: FigureChoices) -> FigureLayout:
    """Arrange a sweep's figure, or say why it cannot be drawn."""
    labels, rows = label_columns(table), rows_that_ran(table)
    choices = _checked(table, labels, choices)
    y = choices.y or _usual_column(rows)
    placed = [name for name in (choices.x, choices.colour, choices.panel) if name in labels]
    axes = independent_axes(rows, labels, placed)
    needs_curves = choices.colour or choices.log is not None or choices.x not in (None, *labels)
    if choices.kind == "map" and needs_curves:
        raise InputError("a map has keys on its axes, no log scale, and the winner's colour; draw curves")
    layout = _curves(rows, axes, y, choices)
    shows_the_deadline = y == JUDGED and not choices.y and layout.panel_count <= _MOST_PANELS
    suits_a_map = "schedule" in axes and "schedule" not in placed and len(axes) > 2
    suits_curves = needs_curves or shows_the_deadline or y in (*RATIOS, FLOOR)
    if choices.kind == "map" or (choices.kind == "auto" and suits_a_map and not suits_curves):
        layout = _map(rows, axes, choices)
    if layout.panel_count > _MOST_PANELS:
        raise InputError(
            f"the figure would need {layout.panel_count} panels; vary fewer keys, or plot a part of the table"
        )
    return layout


def _checked(table: pd.DataFrame, labels: list[str], choices: FigureChoices) -> FigureChoices:
    """The same choices, with each column under the name that it has in the table."""
    if choices.kind not in KINDS:
        raise InputError(f"plot kind {choices.kind!r}: {suggest(choices.kind, KINDS)}")
    if choices.log is not None and key_of(choices.log) not in _LOG_AXES:
        raise InputError(f"log scale {choices.log!r}: give x, y, both or none")
    figures = [name for name in table.columns[len(labels) :] if pd.api.types.is_numeric_dtype(table[name])]
    keys = [name for name in labels if has_figures(table, name)]
    y, x = _column(choices.y, figures, "to draw"), _column(choices.x, [*keys, *figures], "to draw")
    colour, panel = _column(choices.colour, keys, "for colours"), _column(choices.panel, keys, "for panels")
    chosen = [name for name in (y, x, colour, panel) if name]
    for name in chosen:
        if chosen.count(name) > 1:
            raise InputError(f"{name} is given two places in the figure; keep one")
        if name in (*RATIOS, "diff_ms") and not has_figures(table, "baseline"):
            raise InputError(f"{name} needs a baseline; add one, such as --baseline parallelized")
    log = None if choices.log is None else _LOG_AXES[key_of(choices.log)]
    return FigureChoices(choices.kind, y, x, colour, panel, log)


def _column(written: str | None, columns: list[str], purpose: str) -> str | None:
    """Its unit may be left out, as in `rtt` for `rtt_ms`."""
    if written is None:
        return None
    by_name = {key_of(name): column for column in columns for name in (title_of(column), column)}
    if key_of(written) not in by_name:
        raise InputError(f"no column {written!r} {purpose}; {suggest(str(written), columns)}")
    return by_name[key_of(written)]


def _map(rows: pd.DataFrame, axes: list[str], choices: FigureChoices) -> FigureLayout:
    rival = rival_column(rows)
    free = [name for name in axes if name not in (rival, choices.x, choices.panel)]
    if rival not in axes or rival in (choices.x, choices.panel) or not (free or choices.x):
        raise InputError("a map needs several schedules and another axis; add --schedule all, or draw curves")
    if choices.y == FLOOR:
        raise InputError(f"{FLOOR} leaves a part of the energy out, so it picks no winner; draw curves")
    x = choices.x or free.pop(0)
    up = free.pop(0) if free else None
    return FigureLayout(rows, True, choices.y or "mean_ms", x, up, [*filter(None, [choices.panel, *free])])


def _curves(rows: pd.DataFrame, axes: list[str], y: str, choices: FigureChoices) -> FigureLayout:
    """The axes that the user has not placed run across, take the colours, and make panels, in this order."""
    rival, placed = rival_column(rows), (choices.x, choices.colour, choices.panel)
    x = choices.x or next((name for name in axes if name not in placed), "users")
    if y in RATIOS and "schedule" in axes and x != "schedule":
        rows = rows[rows["schedule"] != rows["baseline"]]  # the baseline itself is the line at 1
    free = [name for name in axes if name not in (x, *placed) and rows[name].nunique() > 1]
    is_tradeoff = x not in label_columns(rows)
    numeric = [name for name in free if is_numeric(rows[name])]
    along = numeric[0] if is_tradeoff and numeric and (choices.colour or len(free) > 1) else None
    free = [name for name in free if name != along]
    colour = choices.colour or (rival if rival in free else next(iter(free), None))
    panels = [name for name in (choices.panel, *free) if name and name != colour]
    return FigureLayout(rows, False, y, x, colour, panels, along, cast(str | None, choices.log))


def _usual_column(table: pd.DataFrame) -> str:
    """One failed replication makes a mean endless, which would leave a gap."""
    has_baseline = has_figures(table, "baseline")
    if has_figures(table, JUDGED) and not has_baseline:
        return JUDGED
    if (table["completed"] < 1).any():
        return "mean_if_completed_ms"
    return "baseline_ratio" if has_baseline else "mean_ms"


def independent_axes(table: pd.DataFrame, labels: list[str], wanted: Collection[str] = ()) -> list[str]:
    """The labels that vary, the longest numeric one first.

    One that others fix, as a risk does the prolongations, is left out, unless it is `wanted`.
    """
    kept = [name for name in labels if table[name].nunique() > 1]
    for name in [name for name in kept if name not in wanted]:
        others = [other for other in kept if other != name]
        if others and not table.duplicated(others).any():
            kept = others
    ranks = {name: (not is_numeric(table[name]), -table[name].nunique()) for name in kept}
    return sorted(kept, key=ranks.__getitem__)


def interval_columns(y: str) -> list[str]:
    """The columns that hold the ends of this one's interval, if it has one."""
    return [f"{y.removesuffix('_ms')}_ci95_{end}_ms" for end in ("low", "high")]
