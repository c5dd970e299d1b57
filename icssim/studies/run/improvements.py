"""What to improve first: each party's operations and each link's numbers, by what a tenth would save."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from icssim.analysis.rare_events import NORMAL_95, unseen_error_ms
from icssim.analysis.statistics import Interval, Times, mean_interval
from icssim.base.errors import InputError
from icssim.base.units import format_ms
from icssim.engines.simulate import mean_time_ms
from icssim.profiles.quantities import TIME
from icssim.reports.sections import Facts, Table
from icssim.reports.wording import format_quantile
from icssim.scenario import Scenario
from icssim.scenario.changes import number_at
from icssim.scenario.paths import Path, find_path, link_paths, speed_path
from icssim.studies.outcome import Outcome, evaluate

_STEP = 0.10
_ROUNDING = 1e-12
_RESAMPLES, _MOST_RESAMPLED = 200, 10_000
_MOST_ROWS = 12
_NOT_IMPROVED = ("retries", "covers_bytes", "one_way")
"""Retries decide whether a run finishes and not when. The others say how a round trip was measured."""


@dataclass(frozen=True)
class Improvement:
    """What one number saves when it goes from `value` to `improved`, as `--set` at its path would show."""

    what: str
    path: str
    value: float
    improved: float
    change: float
    """As a share: 0.1, unless the number has no such value."""
    statistic: str
    saving_ms: float
    saving_ci95: Interval
    saving_per_10_percent_ms: float
    """The saving in proportion to a change of 10%, by which improvements are ranked."""

    @property
    def saves_anything(self) -> bool:
        """Whether the time changes by more than rounding."""
        return bool(round(self.saving_ms, 6))


def improvements(outcome: Outcome) -> list[Improvement]:
    """Largest saving first, on the same draws."""
    operations = list(_operations(outcome))
    rows = _tried(outcome, [*operations, *_link_numbers(outcome.scenario)])
    # Among equal devices, each waits for the others, and only improving them all saves anything.
    saving = {row.path for row in rows if row.saves_anything}
    doers = Counter(path.key for _, path in operations)
    helped = {path.key for _, path in operations if path.name in saving}
    together = [
        (f"{operation} by everyone", speed_path(outcome.scenario, None, operation))
        for operation, count in doers.items()
        if count > 1 and operation not in helped
    ]
    set_paths = [find_path(outcome.scenario, name) for name in outcome.settings.set or ()]
    has_own_speed = any(path.kind == "speed" and (path.user or path.owners) for path in set_paths)
    if not has_own_speed:  # which would win over everyone's
        rows += [row for row in _tried(outcome, together) if row.saves_anything]
    return sorted(rows, key=lambda row: -np.nan_to_num(round(row.saving_per_10_percent_ms, 9), nan=-math.inf))


def _tried(outcome: Outcome, subjects: list[tuple[str, Path]]) -> list[Improvement]:
    """A change that leaves every task as it was is not simulated."""
    statistic, measure = _measure(outcome)
    rows = []
    for done, (what, path) in enumerate(subjects):
        value = number_at(outcome.scenario, path)
        assert value
        better = _better(outcome, path, value)
        if better is None:
            continue
        improved, trial = better
        after = outcome.times
        if (trial.workload.works, trial.workload.order) != (outcome.workload.works, outcome.workload.order):
            after = Times(trial.times_ms, exact=not trial.workload.is_random)
        if outcome.progress:
            outcome.progress(done + 1, len(subjects))
        saving, (low, high) = measure(outcome.times, after)
        if path.key in ("loss", "timeout") and measure is _saving_in_mean and math.isfinite(high):
            # All that these save is saved in the runs that lose a message, which may be too rare to be seen.
            unseen = unseen_error_ms(
                outcome.sources_of_spread, outcome.times.errors() - after.errors(), _STEP
            )
            low, high = low - unseen, high + unseen
        change = round(1 - value / improved if path.kind == "speed" else abs(improved / value - 1), 9)
        figures = (saving, (low, high), saving * _STEP / change)
        rows.append(Improvement(what, path.name, value, improved, change, statistic, *figures))
    return rows


def _operations(outcome: Outcome) -> Iterator[tuple[str, Path]]:
    """Those that take time while the clock runs."""
    scenario, workload = outcome.scenario, outcome.workload
    timed = {
        (task.user, task.kind)
        for task, node in zip(workload.graph.tasks, workload.last_nodes, strict=True)
        if task.computes and any(leg.mean_ms for leg in workload.works[node].legs)
    }
    for user, operation in sorted(timed):
        party = scenario.parties[user - 1]
        yield f"{operation} by {party.name} ({party.device.name})", speed_path(scenario, user, operation)


def _link_numbers(scenario: Scenario) -> Iterator[tuple[str, Path]]:
    """A timeout matters only with loss."""
    for index, medium in enumerate(scenario.media):
        left_out = _NOT_IMPROVED if medium.channel.loss else (*_NOT_IMPROVED, "timeout")
        for path in link_paths(scenario, index):
            if path.quantity and path.key not in left_out and number_at(scenario, path):
                yield f"{path.key} of {medium.name}", path


class _Trial(NamedTuple):
    """The scenario with another value at one path."""

    value: float
    outcome: Outcome


def _better(outcome: Outcome, path: Path, value: float) -> _Trial | None:
    """Times and loss go down, and rates go up. Of a size or a count, the run on mean times tells the way."""
    scenario, quantity = outcome.scenario, path.quantity
    assert quantity
    if path.kind == "speed":
        return _trial(scenario, path, value / (1 - _STEP))
    if quantity.unit == TIME.unit or path.key == "loss":
        return _moved(scenario, path, value, -1)
    if quantity.is_rate:
        return _moved(scenario, path, value, +1)
    now_ms = mean_time_ms(outcome.workload)
    higher, lower = _moved(scenario, path, value, +1), _moved(scenario, path, value, -1)
    higher_ms, lower_ms = (
        mean_time_ms(each.outcome.workload) if each else math.inf for each in (higher, lower)
    )
    if lower_ms < min(higher_ms, now_ms) * (1 - _ROUNDING):
        return lower
    return higher if higher_ms <= now_ms * (1 + _ROUNDING) else None


def _moved(scenario: Scenario, path: Path, value: float, direction: int) -> _Trial | None:
    """At the existing value nearest to a tenth away; or where that is past a limit, at a nearer one."""
    assert path.quantity
    beyond = (value, math.inf) if direction > 0 else (0.0, value)
    for step in (_STEP, _STEP / 2, _STEP / 4, _STEP / 100):
        moved = path.quantity.nearest(float(f"{value * (1 + direction * step):.12g}"), *beyond)
        if moved and (trial := _trial(scenario, path, moved)):
            return trial
    return None


def _trial(scenario: Scenario, path: Path, value: float) -> _Trial | None:
    try:
        return _Trial(value, evaluate(scenario, {path: value}))
    except InputError:
        return None


def _measure(outcome: Outcome) -> tuple[str, Callable[[Times, Times], tuple[float, Interval]]]:
    """The deadline's quantile, unless failures make it endless."""
    share = outcome.settings.quantile
    if outcome.settings.deadline is not None and math.isfinite(outcome.times.quantile(share)):
        return format_quantile(share), partial(_saving_at_quantile, share)
    return "mean" if outcome.times.completed == 1 else "mean of finished runs", _saving_in_mean


def _saving_in_mean(before: Times, after: Times) -> tuple[float, Interval]:
    saving = before.mean_if_completed - after.mean_if_completed
    if not math.isfinite(saving):
        return math.nan, (math.nan, math.nan)
    _, (low, high) = mean_interval(before.errors() - after.errors(), exact=before.exact and after.exact)
    return saving, (saving + low, saving + high)


def _saving_at_quantile(share: float, before: Times, after: Times) -> tuple[float, Interval]:
    """The interval comes from resampling pairs of replications, of which a large run lends only some."""
    saving = before.quantile(share) - after.quantile(share)
    if before.exact and after.exact:
        return saving, (saving, saving)
    pairs = np.stack(np.broadcast_arrays(before.values, after.values))
    count = min(pairs.shape[1], _MOST_RESAMPLED)
    chosen = np.random.default_rng(0).integers(count, size=(_RESAMPLES, count))
    with np.errstate(invalid="ignore"):
        first, second = np.quantile(pairs[:, chosen], share, axis=2, method="inverted_cdf")
        half = (
            NORMAL_95 * float(np.std(first - second)) * math.sqrt(count / pairs.shape[1])
            if count > 1
            else math.nan
        )
    return saving, (saving - half, saving + half)


def improvements_table(rows: list[Improvement], scenario: Scenario) -> Table | Facts:
    """The leading improvements, for a reader."""
    effective = [row for row in rows if row.saves_anything]
    if not effective:
        return Facts([f"No single improvement of 10% takes anything off the {rows[0].statistic}."])
    shown = effective[:_MOST_ROWS]
    header = ["improve", "with --set", "change", "saves"]
    cells = [[row.what, row.path, _change(row, scenario), _saving(row)] for row in shown]
    if any(row.change != _STEP for row in shown):
        header.append("per 10%")
        for line, row in zip(cells, shown, strict=True):
            line.append(format_ms(round(row.saving_per_10_percent_ms, 6)))
    rest = ""
    if len(rows) > len(shown):
        which = "more" if len(effective) > len(shown) else "that would save nothing"
        rest = f"--json also lists {len(rows) - len(shown)} {which}."
    caption = f"What a 10% improvement takes off the {rows[0].statistic}"
    return Table(header, cells, left=3, caption=caption, footer=rest)


def _change(row: Improvement, scenario: Scenario) -> str:
    return f"{scenario.worded(row.path, row.value)} to {scenario.worded(row.path, row.improved)}"


def _saving(row: Improvement) -> str:
    saving, half = format_ms(round(row.saving_ms, 6)), (row.saving_ci95[1] - row.saving_ci95[0]) / 2
    return f"{saving} ± {format_ms(float(f'{half:.2g}'))}" if half > 1e-6 else saving
