"""The result of a calibration."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from icssim.analysis.fitting import Fit
from icssim.base.arrays import Floats
from icssim.base.notes import Note, Weight, texts
from icssim.base.units import finite_or_none, format_mj, format_ms
from icssim.base.version import __version__
from icssim.profiles.quantities import Quantity
from icssim.reports.answer import Answer
from icssim.reports.sections import Facts, Notes, Section, Table
from icssim.reports.wording import counted, listed

LINEAR_PATHS = ("link.latency", "link.per_byte")
"""Fitted when no path is named. Each has fields of its own in the result."""
_POOR_FIT, _POOR_TIMES = 0.10, 0.05
_FORMATS: dict[str, Callable[[float], str]] = {"ms": format_ms, "mj": format_mj}


class Parameter(NamedTuple):
    """A fitted number."""

    path: str
    quantity: Quantity
    value: float
    interval: tuple[float, float] | None


class Stage(NamedTuple):
    """The fit of some parameters to one column of the runs."""

    column: str
    parameters: list[Parameter]
    fit: Fit
    measured: Floats

    @property
    def unit(self) -> str:
        """The ending of its columns."""
        return self.column.rpartition("_")[2]

    @property
    def residual(self) -> float:
        """The root mean square."""
        return _rms(self.measured - self.fit.predicted)

    @property
    def left_out_error(self) -> float | None:
        """The root mean square, unless some run cannot be left out."""
        return None if self.fit.left_out_errors is None else _rms(self.fit.left_out_errors)

    @property
    def misses(self) -> bool:
        """Whether the fit is poor."""
        return self.residual > _POOR_FIT * float(self.measured.mean())


class Calibration(Answer):
    """Fitted numbers, with what the fit leaves unexplained. `runs` has a row a measured run."""

    def __init__(self, stages: list[Stage], runs: pd.DataFrame, notes: list[Note]) -> None:
        self._stages, self._notes = stages, notes
        self._parameters = [parameter for stage in stages for parameter in stage.parameters]
        self.parameters = {parameter.path: parameter.value for parameter in self._parameters}
        """By path, with times in ms, powers in mW and rates in bit/s."""
        self.latency_ms = self.parameters.get("link.latency")
        self.per_byte_ms = self.parameters.get("link.per_byte")
        self.runs = runs.reset_index(drop=True)
        self.notes = texts(notes)
        self.outputs: list[Path] = []
        """The profiles that were written."""

    @property
    def warnings(self) -> list[str]:
        """Why the fit should not be trusted."""
        return texts(self._warnings())

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `calibrate --json` prints it."""
        described: dict[str, Any] = {"version": __version__}
        intervals = {each.path: each.interval for each in self._parameters}
        for path in LINEAR_PATHS:
            key = path.removeprefix("link.")
            described[f"{key}_ms"] = self.parameters.get(path)
            described[f"{key}_ci95"] = intervals.get(path)
        described["parameters"] = {
            each.path: {"value": each.value, "ci95": each.interval, "unit": each.quantity.unit}
            for each in self._parameters
        }
        described["separable"] = all(stage.fit.separable for stage in self._stages)
        stages = {stage.unit: stage for stage in self._stages}
        for unit in _FORMATS:
            stage = stages.get(unit)
            described[f"rms_residual_{unit}"] = stage.residual if stage else None
            described[f"leave_one_out_rms_{unit}"] = stage.left_out_error if stage else None
        described["runs"] = self.runs.to_dict("records")
        described["outputs"] = list(map(str, self.outputs))
        return dict(finite_or_none(described | {"warnings": self.warnings, "notes": self.notes}))

    def _warnings(self) -> list[Note]:
        doubts = [doubt for stage in self._stages for doubt in _doubts(stage)]
        timed = self.runs.dropna(subset="time_ms")
        if self._stages[0].unit == "mj" and not timed.empty:
            miss = _rms(timed["residual_ms"].to_numpy()) / timed["time_ms"].mean()
            if miss > _POOR_TIMES:
                text = (
                    f"the simulated times miss the measured ones by {miss:.0%}, and the power makes up for it"
                )
                doubts.append(("poor-times", f"{text}; fit a path of the link or a speed as well"))
        return [Note(code, "links", text, Weight.SUSPICIOUS) for code, text in doubts]

    def _sections(self) -> list[Section]:
        rows = [[each.path, each.quantity.worded(each.value), _interval(each)] for each in self._parameters]
        caption = f"Fitted to {counted(len(self.runs), 'measured run')}"
        sections: list[Section] = [Table(["parameter", "fitted", "95% interval"], rows, caption=caption)]
        for stage in self._stages:
            sections += [self._runs_table(stage), Facts(_errors(stage))]
        return [*sections, Notes(self._notes)]

    def _runs_table(self, stage: Stage) -> Table:
        figures = (stage.column, f"predicted_{stage.unit}", f"residual_{stage.unit}")
        labels = ["scenario", "party"] if stage.unit == "mj" else ["scenario"]
        rows = [
            [*(run[key] or "all" for key in labels), *(_rounded(run[key], stage.unit) for key in figures)]
            for run in self.runs.dropna(subset=stage.column).to_dict("records")
        ]
        return Table([*labels, "measured", "predicted", "residual"], rows, left=len(labels))

    def _repr_html_(self) -> str:
        from icssim.reports.html import as_html

        return as_html([Notes(self._warnings()), *self._sections()])  # a notebook has no standard error

    def __repr__(self) -> str:
        values = (f"{each.path} {each.quantity.worded(each.value)}" for each in self._parameters)
        return f"<Calibration: {', '.join(values)}>"


def _doubts(stage: Stage) -> Iterator[tuple[str, str]]:
    """The code and the text of each reason not to trust this fit."""
    paths = listed([each.path for each in stage.parameters])
    if not stage.fit.separable:
        remedy = "Use the fit only for runs like them, fit fewer paths, or add a different run"
        yield "inseparable", f"these runs do not settle {paths}: other values fit just as well. {remedy}"
        return
    for parameter, cost in zip(stage.parameters, stage.fit.parameters, strict=True):
        if not cost:
            best = "zero or less, so it is set to 0"
            if parameter.quantity.is_rate:
                best = "endless, so it is set to its limit"
            remedy = "check the figures that are not fitted, or add runs"
            yield "at-zero", f"the best {parameter.path} would be {best}; {remedy}"
    if stage.misses:
        remedy = "check the scenarios, and whether the medium is shared or broadcasts, or fit other paths"
        if stage.unit == "mj":
            remedy = "check the scenarios, or fit other paths"
        yield "poor-fit", f"the fit misses the runs by over {_POOR_FIT:.0%}; {remedy}"
    if len(stage.measured) == len(stage.parameters):
        cause = f"there is only one {stage.column} for each of {paths}"
        yield "unchecked-fit", f"{cause}, so nothing checks the fit; add runs for intervals"


def _interval(parameter: Parameter) -> str:
    ends = parameter.interval or ()
    return " to ".join(parameter.quantity.worded(end) if end < math.inf else "open" for end in ends)


def _errors(stage: Stage) -> list[str]:
    left_out = "Leave-one-out error: needs runs that still tell the parameters apart when any one is left out"
    if stage.left_out_error is not None:
        left_out = f"Leave-one-out error (root mean square): {_rounded(stage.left_out_error, stage.unit)}"
    return [f"Residual (root mean square): {_rounded(stage.residual, stage.unit)}", left_out]


def _rounded(figure: float, unit: str) -> str:
    """An exact fit's residual reads 0, and not as a rounding error."""
    return _FORMATS[unit](round(figure, 6))


def _rms(errors: Floats) -> float:
    return float(np.sqrt(np.mean(errors**2)))
