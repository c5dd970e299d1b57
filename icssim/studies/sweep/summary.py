"""What a sweep found, in a few sentences."""

from collections import Counter
from typing import Any

import pandas as pd

from icssim.base.units import format_ms
from icssim.profiles.path_units import LinkTypes
from icssim.reports.wording import counted, labelled, link_types_in, listed
from icssim.studies.sweep.layout import (
    has_figures,
    independent_axes,
    label_columns,
    leading_schedules,
    rival_column,
    rows_that_ran,
    stops_short,
    with_marks,
)


def summary_lines(table: pd.DataFrame) -> list[str]:
    """Who wins where, how far the times spread, and how many points fail or fit."""
    ran = rows_that_ran(table)
    axes = independent_axes(ran, label_columns(table))
    finished = ran.dropna(subset=["mean_ms"])
    lines = []
    if (rival := rival_column(table)) in axes:
        others = [name for name in axes if name != rival]
        settings = [rows for _, rows in ran.groupby(others, dropna=False)] if others else [ran]
        lines += [_winners(settings, rival), *_winners_at_the_ends(settings)]
    if short := int(stops_short(ran).sum()):
        lines.append(f"Not counted, for stopping short of the contract: {counted(short, 'point')}.")
    if len(finished):
        complete = finished[~stops_short(finished)]
        lines.append(_spread(complete if len(complete) else finished, axes))
    if failing := len(ran) - len(finished):
        lines.append(f"At {failing} of {counted(len(ran), 'point')} some runs fail, so the mean is endless.")
    if has_figures(ran, "expired_ms"):
        expired = f"{ran['expired_ms'].count()} of {counted(len(ran), 'point')}"
        lines.append(f"At {expired} the contract expires before signing has ended.")
    if has_figures(ran, "verdict"):
        verdicts = Counter(ran["verdict"])
        words = {"depends": "depends on the plausible range", "too-close": "is too close to call"}
        rest = [f"{text} at {verdicts[verdict]}" for verdict, text in words.items() if verdicts[verdict]]
        met = f"is met at {verdicts['fits']} of {counted(len(ran), 'point')}"
        lines.append(f"The deadline {listed([met, *rest])}.")
    return lines


def _winners_at_the_ends(settings: list[pd.DataFrame]) -> list[str]:
    """The table has only the two ends. Drawing settings between them at every point would take too long."""

    def changes(rows: pd.DataFrame) -> bool:
        leading = [set(leading_schedules(rows, column)) for column in ("mean_ms", "low_ms", "high_ms")]
        return all(leading) and not set.intersection(*leading)

    count = sum(changes(rows) for rows in settings if has_figures(rows, "low_ms"))
    if not count:
        return []
    where = f" in {count} of {len(settings)} settings" if len(settings) > 1 else ""
    return [
        f"Another wins at an end of the plausible range{where}; `icssim run` with a list tells how often."
    ]


def _winners(settings: list[pd.DataFrame], kind: str) -> str:
    leading = [leading_schedules(rows, "mean_ms") for rows in settings]
    wins = Counter(names[0] for names in leading if len(names) == 1)
    ties = sum(len(names) > 1 for names in leading)
    if not wins and not ties:
        goal = "gives everyone the contract" if kind == "schedule" else "finishes"
        return f"No {kind} wins: none {goal} in every replication."
    if len(settings) == 1 and wins:
        return f"{leading[0][0]} is fastest."
    if len(settings) == 1:
        return f"No {kind} is clearly fastest: {listed(leading[0])} tie."
    if not wins:
        return f"No {kind} is clearly fastest: the best tie."
    (leader, count), *followers = wins.most_common()
    claims = [f"{leader} is fastest in {count} of {len(settings)} settings"]
    claims += [f"{name} in {count}" for name, count in followers]
    return listed(claims) + (f"; in {ties}, the best tie." if ties else ".")


def _spread(finished: pd.DataFrame, axes: list[str]) -> str:
    ranked = with_marks(finished).sort_values("mean_ms", kind="stable")
    least, most = ranked.iloc[0], ranked.iloc[-1]
    if not axes or least["mean_ms"] == most["mean_ms"]:
        return f"The mean time is {format_ms(least['mean_ms'])}."
    shortest, longest = (_point(row, axes, link_types_in(finished)) for row in (least, most))
    return f"The mean time runs from {shortest} to {longest}."


def _point(row: "pd.Series[Any]", axes: list[str], link_types: LinkTypes) -> str:
    labels = [labelled(name, row[name], link_types) for name in axes]
    return f"{format_ms(row['mean_ms'])} ({', '.join(labels)})"
