"""Fitting a linear channel to the measured totals of whole runs."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml

from icssim.analysis.link_fit import fit_link
from icssim.base.arrays import Floats
from icssim.base.errors import InputError
from icssim.base.files import PathLike, check_writable, write_atomically
from icssim.base.notes import Note
from icssim.base.tables import read_columns
from icssim.base.version import __version__
from icssim.profiles.channel import Channel
from icssim.scenario import Scenario
from icssim.scenario.request import bundled_scenarios, gather
from icssim.scenario.resolve import resolve
from icssim.studies.calibration import Calibration
from icssim.studies.outcome import Outcome

MAX_RUNS = 5_000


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
    if not any(count.messages for count in counts):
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

    sizes = max(count.messages for count in counts), max(count.bytes or 0 for count in counts)
    fit = fit_link(predict, table["time_ms"].to_numpy(float), *sizes)
    notes = [note for each in outcomes.values() for note in each.scenario.notes]
    notes += [note for each in outcomes.values() for note in each.workload.notes]
    medium = "one transfer at a time" if shared else "transfers side by side"
    text = f"The fitted channel carries {medium}, {'with' if broadcast else 'without'} broadcast."
    notes.append(Note("fitted-medium", "links", text))
    calibration = Calibration(fit, table.reset_index(drop=True), notes)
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
