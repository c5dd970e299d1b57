"""Fitting a linear channel to the measured totals of whole runs."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from icssim.analysis.link_fit import LinkFit, fit_link
from icssim.base.arrays import Floats
from icssim.base.display import tables_html
from icssim.base.errors import InputError
from icssim.base.files import PathLike, check_writable, write_atomically
from icssim.base.tables import read_columns
from icssim.base.version import __version__
from icssim.profiles.channel import Channel
from icssim.scenario import Scenario
from icssim.scenario.request import bundled_scenarios, gather
from icssim.scenario.resolve import resolve
from icssim.studies.outcome import Outcome

MAX_RUNS = 5_000
_POOR_FIT = 0.10
_PARAMETERS = ("latency_ms", "per_byte_ms")


class Calibration:
    """A fitted channel, with what the fit leaves unexplained. `runs` has a row a measured run."""

    def __init__(self, fit: LinkFit, runs: pd.DataFrame, notes: list[str]) -> None:
        self._fit, self.notes = fit, notes
        self.latency_ms, self.per_byte_ms = map(float, fit.parameters)
        self.runs = runs.assign(predicted_ms=fit.predicted, residual_ms=runs["time_ms"] - fit.predicted)

    @property
    def warnings(self) -> list[str]:
        fit = self._fit
        if not fit.separable:
            return [
                "these runs cannot tell latency from cost per byte: they have the same bytes per message, "
                "or their transfers hide behind computation. Use the fit only for runs like them, or add "
                "a different run"
            ]
        found = [
            f"the best {name} would be zero or less, so it is set to 0; check the devices' times, or add runs"
            for name, value in zip(("latency", "cost per byte"), fit.parameters, strict=True)
            if not value
        ]
        if _rms(self.runs["residual_ms"].to_numpy()) > _POOR_FIT * self.runs["time_ms"].mean():
            found.append(
                f"the fit misses the runs by over {_POOR_FIT:.0%}; check the scenarios, and whether "
                "the medium is shared or broadcasts"
            )
        if len(self.runs) == 2:
            found.append("two runs fix two parameters, so nothing checks the fit; add runs for intervals")
        return found

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `calibrate --json` prints it."""
        intervals, errors = self._fit.intervals, self._fit.left_out_errors
        return {
            "version": __version__,
            **dict(zip(_PARAMETERS, (self.latency_ms, self.per_byte_ms), strict=True)),
            "latency_ci95": None if intervals is None else intervals[0].tolist(),
            "per_byte_ci95": None if intervals is None else intervals[1].tolist(),
            "separable": self._fit.separable,
            "rms_residual_ms": _rms(self.runs["residual_ms"].to_numpy()),
            "leave_one_out_rms_ms": None if errors is None else _rms(errors),
            "runs": self.runs.to_dict("records"),
            "warnings": self.warnings,
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        return f"<Calibration: latency {self.latency_ms:.4g} ms, {self.per_byte_ms:.4g} ms per byte>"

    def _repr_html_(self) -> str:
        parameters = pd.DataFrame([self._fit.parameters], columns=list(_PARAMETERS))
        return tables_html(parameters, self.runs, notes=self.warnings + self.notes)


def _rms(errors: Floats) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def _link(latency_ms: float, per_byte_ms: float) -> dict[str, str]:
    return {"type": "linear", "latency": f"{latency_ms:.15g} ms", "per_byte": f"{per_byte_ms:.15g} ms"}


def _channel(parameters: Floats, **medium: bool) -> Channel:
    return Channel.model_validate({"name": "the fitted channel", "link": _link(*parameters), **medium})


def _scenario_file(runs: Path, name: str) -> Path:
    return runs.parent / name.replace("\\", "/")


def _scenario(path: Path, line: int, name: str) -> Scenario:
    """The scenario of a row, on a channel of ours."""
    file = _scenario_file(path, name)
    try:
        request = gather(name if name.lower() in bundled_scenarios() and not file.is_file() else file, {})
        request = request.without("channel", "rtt", "loss", "timeout", "retries", "abort")
        return resolve(request.with_values(channel=_channel(np.zeros(2))))
    except InputError as error:
        raise InputError(f"{path}, line {line}: {error}") from None


def calibrate(
    runs: PathLike, output: PathLike | None = None, *, shared: bool = True, broadcast: bool = False
) -> Calibration:
    """Fit a linear channel to a CSV of `scenario,time_ms`, and with `output` write it as a profile."""
    path = Path(runs)
    table = read_columns(path, ["scenario"])
    if len(table) > MAX_RUNS:
        raise InputError(f"{path}: {len(table):,} runs are past the limit of {MAX_RUNS:,}; use fewer")
    firsts = table["scenario"].drop_duplicates()
    check_writable(output, inputs=[path, *(_scenario_file(path, name) for name in firsts)])
    outcomes = {
        name: Outcome(_scenario(path, line, name)) for line, name in zip(firsts.index, firsts, strict=True)
    }
    counts = [outcome.counts for outcome in outcomes.values()]
    if not any(count["messages"] for count in counts):
        raise InputError(
            f"{path}: no scenario sends a message, so there is no channel to fit; add one that does"
        )

    def predict(parameters: Floats) -> Floats:
        channel = _channel(parameters, shared=shared, broadcast=broadcast)
        means = {
            name: Outcome(replace(each.scenario, channel=channel)).times.mean
            for name, each in outcomes.items()
        }
        return table["scenario"].map(means).to_numpy(float)

    sizes = (max(count[key] for count in counts) for key in ("messages", "bytes"))
    fit = fit_link(predict, table["time_ms"].to_numpy(float), *sizes)
    notes = [note for each in outcomes.values() for note in (*each.scenario.notes, *each.workload.notes)]
    medium = "one transfer at a time" if shared else "transfers side by side"
    notes.append(f"The fitted channel carries {medium}, {'with' if broadcast else 'without'} broadcast.")
    calibration = Calibration(fit, table.reset_index(drop=True), list(dict.fromkeys(notes)))
    if output:
        profile = {
            "format": 1,
            "name": Path(output).stem,
            "source": f"fitted by icssim {__version__} to the {len(table)} runs in {path.name}",
            "provenance": "derived",
            "notes": [f"{warning}." for warning in calibration.warnings],
            "link": _link(*(float(f"{value:.7g}") for value in fit.parameters)),
            "shared": shared,
            "broadcast": broadcast,
        }
        write_atomically(output, yaml.safe_dump(profile, sort_keys=False, allow_unicode=True, width=110))
    return calibration
