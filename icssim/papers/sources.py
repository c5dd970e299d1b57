"""Where computed values come from: the bundled profiles, and the engine."""

import re
from collections.abc import Mapping
from typing import Any

from icssim.base.algorithms import algorithm_name
from icssim.profiles.catalogue import load
from icssim.profiles.device import Device, Entry
from icssim.scenario.request import bundled_scenarios
from icssim.studies.judge import Name, leaders, rank_figures
from icssim.studies.run import run
from icssim.studies.run.result import Result


def entry(
    device: str, algorithm: str, operation: str, state: str | None = None, *, first: bool = False
) -> Entry:
    profile = load(Device, device)
    return profile.entry(profile.state_name(state), algorithm_name(algorithm), operation, first=first)


def profile_ms(
    device: str, algorithm: str, operation: str, state: str | None = None, *, first: bool = False
) -> float:
    return entry(device, algorithm, operation, state, first=first).timing.duration.mean


def constant_device(algorithm: str, **operations_ms: float) -> Device:
    """A device with just these times, to look at one part of a cost alone."""
    return Device.model_validate({"name": "constant", "states": {"default": {algorithm: operations_ms}}})


def run_bundled(scenario: str, **keys: Any) -> Result:
    """By its path, since a file of the same name in the current folder would win over a bundled name."""
    return run(bundled_scenarios()[scenario], **keys)


def elapsed_ms(**keys: Any) -> float:
    return float(run(**keys).time_ms["mean"])


def alone(device: str, algorithm: str, *operations: tuple[str, int]) -> Result:
    """One device does each operation a number of times, one after another."""
    steps = [{"at": "phone", "do": operation, "times": times} for operation, times in operations]
    return run(devices={"phone": device}, algorithm=algorithm, channel="ideal", steps=steps)


def group(label: str) -> dict[str, Any]:
    """The scenario keys in a label such as `n=3 g=4`."""
    keys = {"n": "users", "g": "prolongations"}
    return {keys[letter]: int(number) for letter, number in re.findall(r"\b([ng])=(\d+)", label)}


def rank_of(name: str, times: dict[str, float]) -> int:
    """1 for the fastest. Equal times share a rank."""
    return rank_figures(times)[name]


def fastest_of(times: Mapping[Name, float]) -> Name:
    """The judge's winner among runs that all reach the contract; of several that tie, the first."""
    return leaders(rank_figures(times))[0]
