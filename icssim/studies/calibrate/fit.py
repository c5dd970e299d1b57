"""Fitting the numbers at some paths: first those that take time, and then the powers."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path as File
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from icssim.analysis.energy import missing_powers
from icssim.analysis.fitting import fit_parameters
from icssim.base.arrays import Floats
from icssim.base.errors import InputError, suggest
from icssim.base.files import PathLike, check_writable
from icssim.base.notes import Note
from icssim.profiles.channel import Channel
from icssim.profiles.quantities import DATA_RATE, FASTEST, POWER, SLOWEST, SPEED, Quantity
from icssim.profiles.quantities import TIME as DURATION
from icssim.scenario import Party, Scenario
from icssim.scenario.changes import number_at, with_numbers
from icssim.scenario.paths import Path, find_path, user_called
from icssim.scenario.resolve import resolve
from icssim.studies.calibrate.calibration import Calibration, Parameter, Stage
from icssim.studies.calibrate.copies import Copies, Subject
from icssim.studies.calibrate.runs import ENERGY, TIME, blaming_row, on_linear_channel, read_runs, request_of
from icssim.studies.outcome import Outcome, evaluate
from icssim.studies.run_notes import notes_of

_RATE_LIMITS = {SPEED: (SLOWEST, FASTEST), DATA_RATE: (1.0, 1e13)}
_GROWTH, _MOST_GROWTHS = 8, 7
_TRIALS_AHEAD = 10

Numbers = Mapping[str, float]
"""By each path as the user wrote it."""


class FitQuestion(NamedTuple):
    """What to fit, and from which profiles."""

    paths: Sequence[str]
    starts: dict[str, Any]
    """The `channel` and the `device` that replace the scenarios' own, where any does."""
    is_linear: bool = False
    """Whether the user named no paths, so that a linear channel is fitted."""


def fit_runs(
    file: File,
    unit_ms: float | None,
    question: FitQuestion,
    output: PathLike | None,
    force: bool,
    progress: Callable[[int, int], None] | None,
) -> Calibration:
    """Fit to the runs in a file, and with `output` write copies of the profiles that the fit changes."""
    written = question.paths
    on_energy = [name for name in written if _is_power(name)]
    by_column = {TIME: [name for name in written if name not in on_energy], ENERGY: on_energy}
    runs = read_runs(file, [column for column, names in by_column.items() if names], unit_ms)
    model = _Model(file, runs, question, progress)
    copies = Copies(output, list(model.subjects.values()), question.starts) if output else None
    check_writable(*(copies.files if copies else ()), force=force)
    numbers: dict[str, float] = {}
    stages = []
    for column, names in by_column.items():
        if names:
            stages.append(model.fit(column, names, numbers))
            numbers |= {name: each.value for name, each in zip(names, stages[-1].parameters, strict=True)}
    calibration = Calibration(stages, model.table(numbers), model.notes(numbers))
    if copies:
        copies.write(numbers, file, calibration)
        calibration.outputs = copies.files
    return calibration


def _is_power(path: str) -> bool:
    return path.lower().partition(".")[0] == "power"


class _Model:
    """What the simulator predicts for the measured runs."""

    def __init__(
        self,
        file: File,
        runs: pd.DataFrame,
        question: FitQuestion,
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self._runs, self._progress, self._trials = runs, progress, 0
        self._question, self._fits_power = question, any(map(_is_power, question.paths))
        self._scenarios: dict[str, Scenario] = {}
        self.subjects: dict[str, Subject] = {}
        self._users: dict[int, list[int]] = {}
        """By line, those whose energy was measured."""
        for line, name, party, energy in runs[["scenario", "party", ENERGY]].itertuples():
            with blaming_row(file, line):
                if name not in self.subjects:
                    self._add_scenario(file, name)
                self._users[line] = self._measured_users(self._scenarios[name], party)
                if not math.isnan(energy):
                    self.subjects[name].metered.update(self._users[line])

    def _add_scenario(self, file: File, name: str) -> None:
        question = self._question
        if question.is_linear:
            request = on_linear_channel(request_of(file, name, {}), question.starts["channel"])
        else:
            request = request_of(file, name, question.starts)
        self._scenarios[name] = resolve(request)
        paths = _fitted_paths(self._scenarios[name], question.paths)
        self.subjects[name] = Subject(resolve(request.without("set")), paths, set())

    def _measured_users(self, scenario: Scenario, party: str) -> list[int]:
        """A name that no party has is an error only where the fit depends on it."""
        if user := user_called(scenario, party):
            return [user]
        if party.lower() in ("", "all"):
            return list(range(1, len(scenario.parties) + 1))
        if self._fits_power:
            names = (each.name for each in scenario.parties)
            raise InputError(f"no party is called {party!r}; {suggest(party, names)}")
        return []

    def fit(self, column: str, names: list[str], known: Numbers) -> Stage:
        """Fit some paths to one column, with the `known` numbers in place."""
        subject = next(iter(self.subjects.values()))
        paths = [subject.paths[each] for each in names]
        quantities = [path.quantity for path in paths if path.quantity]
        measured = self._runs[column].dropna()

        def predict(costs: Floats) -> Floats:
            values = map(_number, quantities, costs)
            return self._predict(column, measured.index, {**known, **dict(zip(names, values, strict=True))})

        before = [number_at(subject.scenario, path) or 0.0 for path in paths]
        resting = np.array(list(map(_cost, quantities, before)))
        total = measured.to_numpy(float)
        scale = [
            _scale(partial(_along, predict, resting, index), resting[index], total)
            for index in range(len(paths))
        ]
        self._refuse_idle_paths(column, paths, scale)
        fit = fit_parameters(predict, total, np.array([size or 1.0 for size in scale]), resting)
        parameters = []
        for index, (path, quantity) in enumerate(zip(paths, quantities, strict=True)):
            value = float(f"{_number(quantity, fit.parameters[index]):.7g}")
            interval = None if fit.intervals is None else _interval(quantity, fit.intervals[index])
            parameters.append(Parameter(path.name, quantity, value, interval))
        return Stage(column, parameters, fit, total)

    def _refuse_idle_paths(self, column: str, paths: list[Path], scale: list[float]) -> None:
        idle = [path.name for path, size in zip(paths, scale, strict=True) if not size]
        if idle and not self._question.is_linear:
            raise InputError(f"--fit {idle[0]}: it has no effect on the {column} of these runs; leave it out")
        if not any(scale):
            raise InputError("no scenario sends a message, so there is no channel to fit; add one that does")

    def table(self, numbers: Numbers) -> pd.DataFrame:
        """The runs, each with what is predicted for it. Nothing is, for a column with no measurement."""
        runs = self._runs
        table = runs[["scenario", "party"]].copy()
        for column in (TIME, ENERGY):
            unit = column.rpartition("_")[2]
            predicted = np.full(len(runs), np.nan)
            if runs[column].notna().any():
                predicted = self._predict(column, runs.index, numbers)
            table[column] = runs[column]
            table[f"predicted_{unit}"] = predicted
            table[f"residual_{unit}"] = runs[column] - predicted
        if runs[ENERGY].isna().all():
            table["party"] = None
        return table

    def notes(self, numbers: Numbers) -> list[Note]:
        """What the runs assume, apart from what is said of their replications."""
        notes = [note for name in self.subjects for note in notes_of(self._outcome(name, numbers))]
        if self._question.is_linear:
            notes.append(_medium_note(self._question.starts["channel"]))
        left_out = ("statistics",) if self._fits_power else ("statistics", "energy")
        return [note for note in notes if note.subject not in left_out]

    def _outcome(self, name: str, numbers: Numbers) -> Outcome:
        """The run as it will be on the fitted profiles."""
        subject = self.subjects[name]
        changes = {subject.paths[each]: number for each, number in numbers.items()}
        speeds = {path: changes.pop(path) for path in list(changes) if path.kind == "speed"}
        if not speeds:
            return evaluate(self._scenarios[name], dict(changes.items()))
        # A fitted speed goes into the device, so the speeds that the scenario sets multiply it.
        scenario = with_numbers(self._scenarios[name], changes)
        parties = map(_times_speeds_of, scenario.parties, with_numbers(subject.scenario, speeds).parties)
        return evaluate(replace(scenario, parties=tuple(parties)))

    def _predict(self, column: str, lines: "pd.Index[int]", numbers: Numbers) -> Floats:
        """A measured run is one that finished, so these are means over the replications that do."""
        names = self._runs["scenario"][lines]
        outcomes = {name: self._outcome(name, numbers) for name in names.unique()}
        for name, outcome in outcomes.items():
            if not outcome.times.completed:
                raise InputError(
                    f"{name}: no simulated run finishes, so nothing can be fitted; check its loss"
                )
        self._trials += 1
        if self._progress:
            self._progress(self._trials, self._trials + _TRIALS_AHEAD)
        if column == TIME:
            return names.map(
                {name: each.times.mean_if_completed for name, each in outcomes.items()}
            ).to_numpy(float)
        energies = [
            _energy_mj(outcomes[name], self._users[line]) for line, name in zip(lines, names, strict=True)
        ]
        if None in energies and self._fits_power:
            outcome = outcomes[names.iloc[energies.index(None)]]
            raise InputError(
                f"the energy needs {missing_powers(outcome.scenario, outcome.energy)}; "
                "add that to the profile, or fit it too"
            )
        return np.array(energies, float)


def _medium_note(channel: Channel) -> Note:
    medium = "one transfer at a time" if channel.shared else "transfers side by side"
    broadcast = "with" if channel.broadcast else "without"
    return Note("fitted-medium", "links", f"The fitted channel carries {medium}, {broadcast} broadcast.")


def _energy_mj(outcome: Outcome, users: list[int]) -> float | None:
    totals = [outcome.energy[user - 1].total_mj for user in users]
    if not totals or None in totals:
        return None
    return sum(total or 0.0 for total in totals)


def _times_speeds_of(party: Party, other: Party) -> Party:
    operations = sorted(dict(party.speeds + other.speeds))
    return replace(
        party, speeds=tuple((each, party.speed_at(each) * other.speed_at(each)) for each in operations)
    )


def _overriding(scenario: Scenario, fitted: Path) -> list[str]:
    """What the scenario sets that would replace the fitted number, when it runs on the fitted profile."""
    if fitted.kind == "speed":
        return []
    if fitted.name == "link.timeout" and scenario.settings.timeout is not None:
        return ["timeout"]
    paths = (find_path(scenario, name) for name in scenario.settings.set or ())
    return [
        path.name
        for path in paths
        if path.name in (fitted.name, f"power.{fitted.key}") and path.kind == fitted.kind
    ]


def _fitted_paths(scenario: Scenario, written: Sequence[str]) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for name in written:
        try:
            path = find_path(scenario, name)
        except InputError as error:
            raise InputError(f"--fit {name}: {error}") from None
        if path.quantity not in (DURATION, POWER, *_RATE_LIMITS):
            raise InputError(
                f"--fit {name}: this is a setting, which belongs in the channel or under `set`; "
                "a fit finds durations, data rates, speeds and powers"
            )
        if path in paths.values():
            raise InputError(f"--fit {name}: this path is given twice; keep one")
        for given in _overriding(scenario, path):
            raise InputError(
                f"--fit {name}: the scenario sets this path, as {given}, which would replace the fitted "
                "number; remove it there, or fit another"
            )
        paths[name] = path
    return paths


def _cost(quantity: Quantity, number: float) -> float:
    """The figure to fit in place of a number. Totals grow in line with it, so a rate is inverted."""
    if quantity in _RATE_LIMITS:
        return 1 / number - 1 / _RATE_LIMITS[quantity][1]
    return number


def _number(quantity: Quantity, cost: float) -> float:
    if quantity in _RATE_LIMITS:
        least, most = _RATE_LIMITS[quantity]
        return min(max(1 / (float(cost) + 1 / most), least), most)
    return float(cost)


def _interval(quantity: Quantity, costs: Floats) -> tuple[float, float]:
    """A rate whose cost may be 0 has no upper end."""
    low, high = (_number(quantity, cost) for cost in costs)
    if quantity in _RATE_LIMITS:
        return high, low if costs[0] else math.inf
    return low, high


def _along(predict: Callable[[Floats], Floats], resting: Floats, index: int, cost: float) -> Floats:
    costs = resting.copy()
    costs[index] = cost
    return predict(costs)


def _scale(predict: Callable[[float], Floats], start: float, measured: Floats) -> float:
    """The cost at which one parameter alone would explain the runs that it bears on; 0 if on none."""
    without, cost, scale = predict(0.0), start or 1.0, 0.0
    for _ in range(_MOST_GROWTHS):
        added = np.abs(predict(cost) - without)
        is_affected = added > 1e-9 * without
        if is_affected.any():
            scale = cost * max(measured[is_affected].sum(), 1e-3 * measured.sum()) / added.sum()
            if scale < 2 * cost:
                break
        cost *= _GROWTH
    return float(scale)
