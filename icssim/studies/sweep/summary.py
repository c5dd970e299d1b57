"""What a sweep found, in a few sentences."""

from collections import Counter
from typing import Any

import pandas as pd

from icssim.base.units import format_ms
from icssim.reports.plots.sweep_layout import (
    contenders,
    independent_axes,
    is_close,
    label_columns,
    rows_that_ran,
)
from icssim.reports.wording import counted, labelled, listed


def summary_lines(table: pd.DataFrame) -> list[str]:
    """Which schedule wins where, how far the times spread, and how many points fail or fit."""
    ran = rows_that_ran(table)
    axes = independent_axes(ran, label_columns(table))
    finished = ran.dropna(subset=["mean_ms"])
    lines = []
    competing = contenders(finished)
    if "schedule" in axes and len(competing):
        lines.append(_winners(competing, [name for name in axes if name != "schedule"]))
        if early := len(finished) - len(competing):
            lines.append(f"Not counted, for stopping short of the contract: {counted(early, 'point')}.")
    if len(finished):
        lines.append(_spread(finished, axes))
    if failing := len(ran) - len(finished):
        lines.append(f"At {failing} of {counted(len(ran), 'point')} some runs fail, so the mean is endless.")
    if "verdict" in ran:
        verdicts = Counter(ran["verdict"])
        close = f", and too close to call at {verdicts['too-close']}" if verdicts["too-close"] else ""
        lines.append(f"The deadline is met at {verdicts['fits']} of {counted(len(ran), 'point')}{close}.")
    return lines


def _winners(finished: pd.DataFrame, others: list[str]) -> str:
    ranked = finished.sort_values("mean_ms", kind="stable")
    settings = [rows for _, rows in ranked.groupby(others, dropna=False)] if others else [ranked]
    wins = Counter(rows["schedule"].iloc[0] for rows in settings if not is_close(rows, "mean_ms"))
    if not wins:
        return "No schedule is clearly fastest: the best two tie, or their intervals overlap."
    (leader, count), *followers = wins.most_common()
    if len(settings) == 1:
        return f"{leader} is fastest."
    claims = [f"{leader} is fastest in {count} of {len(settings)} settings"]
    claims += [f"{name} in {count}" for name, count in followers]
    ties = len(settings) - wins.total()
    return listed(claims) + (f"; in {ties}, the best two are too close to call." if ties else ".")


def _spread(finished: pd.DataFrame, axes: list[str]) -> str:
    ranked = finished.sort_values("mean_ms", kind="stable")
    least, most = ranked.iloc[0], ranked.iloc[-1]
    if not axes or least["mean_ms"] == most["mean_ms"]:
        return f"The mean time is {format_ms(least['mean_ms'])}."
    return f"The mean time runs from {_point(least, axes)} to {_point(most, axes)}."


def _point(row: "pd.Series[Any]", axes: list[str]) -> str:
    labels = [labelled(name, row[name]) for name in axes]
    return f"{format_ms(row['mean_ms'])} ({', '.join(labels)})"
