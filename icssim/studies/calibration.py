"""The result of a calibration."""

from typing import Any

import numpy as np
import pandas as pd

from icssim.analysis.link_fit import LinkFit
from icssim.base.arrays import Floats
from icssim.base.notes import Note, Weight, texts
from icssim.base.units import format_ms
from icssim.base.version import __version__
from icssim.reports.answer import Answer
from icssim.reports.sections import Facts, Notes, Section, Table
from icssim.reports.wording import format_interval

_POOR_FIT = 0.10


class Calibration(Answer):
    """A fitted channel, with what the fit leaves unexplained. `runs` has a row a measured run."""

    def __init__(self, fit: LinkFit, runs: pd.DataFrame, notes: list[Note]) -> None:
        self._fit, self._notes = fit, notes
        self.notes = texts(notes)
        self.latency_ms, self.per_byte_ms = map(float, fit.parameters)
        self.runs = runs.assign(predicted_ms=fit.predicted, residual_ms=runs["time_ms"] - fit.predicted)

    @property
    def warnings(self) -> list[str]:
        """Why the fit should not be trusted."""
        return texts(self._warnings())

    def _warnings(self) -> list[Note]:
        if not self._fit.separable:
            text = (
                "these runs cannot tell latency from cost per byte: they have the same bytes per message, "
                "or their transfers hide behind computation. Use the fit only for runs like them, or add "
                "a different run"
            )
            return [_doubt("inseparable", text)]
        found = []
        for name, value in (("latency", self.latency_ms), ("cost per byte", self.per_byte_ms)):
            if not value:
                remedy = "check the devices' times, or add runs"
                found.append(
                    _doubt("at-zero", f"the best {name} would be zero or less, so it is set to 0; {remedy}")
                )
        if self._residual_ms > _POOR_FIT * self.runs["time_ms"].mean():
            remedy = "check the scenarios, and whether the medium is shared or broadcasts"
            found.append(_doubt("poor-fit", f"the fit misses the runs by over {_POOR_FIT:.0%}; {remedy}"))
        if len(self.runs) == 2:
            text = "two runs fix two parameters, so nothing checks the fit; add runs for intervals"
            found.append(_doubt("unchecked-fit", text))
        return found

    @property
    def _residual_ms(self) -> float:
        return _rms(self.runs["residual_ms"].to_numpy())

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `calibrate --json` prints it."""
        intervals, errors = self._fit.intervals, self._fit.left_out_errors
        return {
            "version": __version__,
            "latency_ms": self.latency_ms,
            "per_byte_ms": self.per_byte_ms,
            "latency_ci95": None if intervals is None else intervals[0].tolist(),
            "per_byte_ci95": None if intervals is None else intervals[1].tolist(),
            "separable": self._fit.separable,
            "rms_residual_ms": self._residual_ms,
            "leave_one_out_rms_ms": None if errors is None else _rms(errors),
            "runs": self.runs.to_dict("records"),
            "warnings": self.warnings,
            "notes": self.notes,
        }

    def _sections(self) -> list[Section]:
        intervals = ["", ""] if self._fit.intervals is None else map(format_interval, self._fit.intervals)
        parameters = zip(
            ("latency", "per_byte"), map(format_ms, self._fit.parameters), intervals, strict=True
        )
        times = ("time_ms", "predicted_ms", "residual_ms")
        runs = [
            [run["scenario"], *(_rounded(run[key]) for key in times)] for run in self.runs.to_dict("records")
        ]
        left_out = (
            "Leave-one-out error: needs runs that still tell the parameters apart when any one is left out"
        )
        if (errors := self._fit.left_out_errors) is not None:
            left_out = f"Leave-one-out error (root mean square): {_rounded(_rms(errors))}"
        return [
            Table(["parameter", "fitted", "95% interval"], list(parameters)),
            Table(["scenario", "measured", "predicted", "residual"], runs),
            Facts([f"Residual (root mean square): {_rounded(self._residual_ms)}", left_out]),
            Notes(self._notes),
        ]

    def _repr_html_(self) -> str:
        from icssim.reports.html import as_html

        return as_html([Notes(self._warnings()), *self._sections()])  # a notebook has no standard error

    def __repr__(self) -> str:
        return f"<Calibration: latency {self.latency_ms:.4g} ms, {self.per_byte_ms:.4g} ms per byte>"


def _doubt(code: str, text: str) -> Note:
    return Note(code, "links", text, Weight.SUSPICIOUS)


def _rounded(ms: float) -> str:
    """An exact fit's residual reads 0, and not as a rounding error."""
    return format_ms(round(ms, 6))


def _rms(errors: Floats) -> float:
    return float(np.sqrt(np.mean(errors**2)))
