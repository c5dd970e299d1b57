"""Choosing the figures of some profiles to draw, for quality control or to compare them."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from icssim.base.algorithms import algorithm_name, operation_name
from icssim.base.documents import key_of
from icssim.base.errors import InputError, suggest
from icssim.base.files import PathLike, check_writable, protecting_inputs
from icssim.measurements.timing_plots import KINDS, distribution_figure, error_bar_figure
from icssim.profiles.catalogue import load_profile
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.profiles.durations import Samples, quantile_table
from icssim.profiles.timing import Timing
from icssim.reports.plots.style import check_figure_path, save_figure

_MOST_PANEL_ROWS = 24
_MOST_BARS = 200
_QUANTILES = 1_024
_KIND_SPELLINGS = {"cdf": "cumulative", "timeseries": "series", "hist": "histogram"}

Names = str | Sequence[str] | None
Source = PathLike | dict[str, Any] | Device | Channel


@protecting_inputs()
def plot_profile(
    profiles: Source | Sequence[Source],
    output: PathLike | None = None,
    *,
    kind: Names = None,
    algorithm: Names = None,
    operation: Names = None,
    state: Names = None,
) -> Figure:
    """Draw the times of devices or channels, and save the figure to `output` if that is given.

    `kind` is any of histogram, cumulative, series and errorbars: by default all four where there are raw
    samples, or else error bars. Error bars alone show every algorithm. The other kinds show those named,
    or the first that most of the profiles have.
    """
    if output is not None:
        check_figure_path(output)
        check_writable(output)
    sources = (
        [profiles] if isinstance(profiles, str | os.PathLike | dict | Device | Channel) else list(profiles)
    )
    if not sources:
        raise InputError("no profile to plot; name at least one")
    rows = [row for source in sources for row in _rows(source)]
    if not rows:
        raise InputError("these profiles hold no times; plot others")
    filters = (
        ("state", state, key_of),
        ("algorithm", algorithm, algorithm_name),
        ("operation", operation, operation_name),
    )
    for column, wanted, spelling in filters:
        rows = _select(rows, column, _split(wanted), spelling)
    kinds = _kinds(_split(kind), any(isinstance(row["timing"].duration, Samples) for row in rows))
    only_bars = kinds == ["errorbars"]
    if not only_bars and not _split(algorithm):
        rows = _of_commonest_algorithm(rows)
    parts = {(row["algorithm"], row["series"] if only_bars else row["operation"]) for row in rows}
    if len(parts) > (limit := _MOST_BARS if only_bars else _MOST_PANEL_ROWS):
        raise InputError(f"{len(parts)} rows are past the limit of {limit}; choose fewer with --algorithm")
    table = pd.DataFrame([row | _statistics(row["timing"]) for row in rows])
    figure = error_bar_figure(table) if only_bars else distribution_figure(table, kinds)
    if output is not None:
        save_figure(figure, output)
    return figure


def _split(names: Names) -> list[str]:
    joined = ",".join([names] if isinstance(names, str) else names or ())
    return [name.strip() for name in joined.split(",") if name.strip()]


def _rows(source: Source) -> list[dict[str, Any]]:
    profile = source if isinstance(source, Device | Channel) else load_profile(source)
    if isinstance(profile, Device):
        several = len(profile.states) > 1
        return [
            entry._asdict() | {"series": f"{profile.name}, {entry.state}" if several else profile.name}
            for entry in profile.entries()
        ]
    if profile.rtt is None:
        raise InputError(
            f"{profile.name} is a link model, with no round trips to plot; use `icssim profile show`"
        )
    trips = {
        f"{sender} to {replier}": timing
        for sender, repliers in profile.pairs.items()
        for replier, timing in repliers.items()
    }
    return [
        {"series": series, "state": "", "algorithm": "", "operation": "round trip", "timing": timing}
        for series, timing in ({profile.name: profile.rtt} | trips).items()
    ]


def _select(
    rows: list[dict[str, Any]], column: str, wanted: list[str], spelling: Callable[[str], str]
) -> list[dict[str, Any]]:
    known = {spelling(row[column]): row[column] for row in rows}
    for name in wanted:
        if spelling(name) not in known:
            choices = [choice for choice in known.values() if choice]
            remedy = suggest(name, choices) if choices else "a channel has none, so leave it out"
            raise InputError(f"--{column} {name}: not in these profiles; {remedy}")
    chosen = {spelling(name) for name in wanted}
    return [row for row in rows if not chosen or spelling(row[column]) in chosen]


def _kinds(wanted: list[str], has_samples: bool) -> list[str]:
    squeezed = [key_of(name).replace("_", "") for name in wanted]
    kinds = list(dict.fromkeys(_KIND_SPELLINGS.get(name, name) for name in squeezed))
    for kind in kinds:
        if kind not in KINDS:
            raise InputError(f"--kind {kind}: unknown; {suggest(kind, KINDS)}")
        if kind in ("histogram", "series") and not has_samples:
            raise InputError(
                f"--kind {kind}: needs raw samples, and there are none; use errorbars or cumulative"
            )
    return kinds or (list(KINDS) if has_samples else ["errorbars"])


def _of_commonest_algorithm(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    raw = {row["algorithm"] for row in rows if isinstance(row["timing"].duration, Samples)}
    held = dict.fromkeys((row["algorithm"], row["series"]) for row in rows)
    [(commonest, _)] = Counter(name for name, _ in held if name in raw or not raw).most_common(1)
    return [row for row in rows if row["algorithm"] in (commonest, "")]


def _statistics(timing: Timing) -> dict[str, Any]:
    """Bars show only what the profile states or its samples give; what is unknown is NaN."""
    duration = timing.duration
    if not isinstance(duration, Samples):
        stated = {key: getattr(timing, key) for key in ("min", "median", "mean", "max", "sd")}
        quantiles = quantile_table(duration).reshape(_QUANTILES, -1).mean(axis=1)
        figures = {key: np.nan if value is None else value for key, value in stated.items()}
        return figures | {"samples": None, "quantiles": quantiles}
    values = duration.values
    ordered = np.sort(values)
    return {
        "samples": values,
        "quantiles": ordered[
            np.linspace(0, len(values) - 1, min(len(values), _QUANTILES)).round().astype(int)
        ],
        "min": ordered[0],
        "median": duration.median,
        "mean": duration.mean,
        "max": ordered[-1],
        "sd": values.std(ddof=1) if len(values) > 1 else np.nan,
    }
