"""Fitting a linear channel, which replaces whatever link the scenarios have."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from icssim.analysis.fitting import fit_link
from icssim.base.arrays import Floats
from icssim.base.documents import key_of
from icssim.base.errors import InputError
from icssim.base.files import PathLike, check_writable
from icssim.base.notes import Note
from icssim.base.tables import read_columns
from icssim.base.units import parse_share
from icssim.profiles.channel import Channel
from icssim.profiles.links.linear import Linear
from icssim.scenario import Scenario
from icssim.scenario.resolve import resolve
from icssim.studies.calibrate.calibration import Calibration, LineCalibration
from icssim.studies.calibrate.copies import fitted_by, write_profile
from icssim.studies.calibrate.runs import TIME, blaming_row, check_count, request_of
from icssim.studies.outcome import evaluate


def _link(latency_ms: float, per_byte_ms: float) -> dict[str, str]:
    return {"type": "linear", "latency": f"{latency_ms:.15g} ms", "per_byte": f"{per_byte_ms:.15g} ms"}


def _channel(parameters: Floats, **medium: bool) -> Channel:
    return Channel.model_validate({"name": "the fitted channel", "link": _link(*parameters), **medium})


def _would_change_the_line(key: str) -> InputError:
    return InputError(
        f"the scenario sets {key}, which would change the fitted channel when it runs; "
        "remove it there, or fit the scenario's own channel with --fit"
    )


def _scenario(path: Path, line: int, name: str) -> Scenario:
    """The scenario of a row, on a channel of ours, of which it can set nothing."""
    with blaming_row(path, line):
        request = request_of(path, name, {})
        if parse_share(request.values.get("loss", 0)):
            raise _would_change_the_line("loss")
        request = request.without("channel", "rtt", "loss", "timeout", "retries")
        if isinstance(changes := request.values.get("set"), dict):
            kept = {}
            for written, value in changes.items():
                head, _, key = key_of(written).partition(".")
                if head != "link":
                    kept[written] = value
                elif key in (*Linear.known_keys(), "loss", "shared", "broadcast"):
                    raise _would_change_the_line(written)
            request = request.with_values(set=kept)
        return resolve(request.with_values(channel=_channel(np.zeros(2))))


def fit_line(
    path: Path, output: PathLike | None, shared: bool, broadcast: bool, unit_ms: float | None, force: bool
) -> Calibration:
    """Fit a latency and a cost per byte, and with `output` write them as a channel."""
    table = read_columns(path, ["scenario"], unit_ms)
    check_count(path, table)
    firsts = table["scenario"].drop_duplicates()
    scenarios = {name: _scenario(path, line, name) for line, name in zip(firsts.index, firsts, strict=True)}
    check_writable(output, force=force)
    outcomes = {name: evaluate(scenario) for name, scenario in scenarios.items()}
    counts = [outcome.counts for outcome in outcomes.values()]
    if not any(count.messages for count in counts):
        raise InputError(
            f"{path}: no scenario sends a message, so there is no channel to fit; add one that does"
        )

    def predict(parameters: Floats) -> Floats:
        channel = _channel(parameters, shared=shared, broadcast=broadcast)
        means = {
            name: evaluate(replace(each.scenario, channel=channel)).times.mean
            for name, each in outcomes.items()
        }
        return table["scenario"].map(means).to_numpy(float)

    sizes = max(count.messages for count in counts), max(count.bytes or 0 for count in counts)
    fit = fit_link(predict, table[TIME].to_numpy(float), *sizes)
    notes = [note for each in outcomes.values() for note in each.scenario.notes]
    notes += [note for each in outcomes.values() for note in each.workload.notes]
    medium = "one transfer at a time" if shared else "transfers side by side"
    text = f"The fitted channel carries {medium}, {'with' if broadcast else 'without'} broadcast."
    notes.append(Note("fitted-medium", "links", text))
    calibration = LineCalibration(fit, table, notes)
    if output:
        profile = {
            "format": 1,
            "name": Path(output).stem,
            "source": fitted_by(path, len(table)),
            "provenance": "derived",
            "notes": [f"{warning}." for warning in calibration.warnings],
            "link": _link(*(float(f"{value:.7g}") for value in fit.parameters)),
            "shared": shared,
            "broadcast": broadcast,
        }
        write_profile(output, profile)
        calibration.outputs = [Path(output)]
    return calibration
