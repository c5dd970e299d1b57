"""Readings as a profile: checked by the profile's own model, and written so that people can read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from icssim.base.documents import FORMAT, first_problem
from icssim.base.errors import InputError
from icssim.base.files import PathLike, check_writable, write_atomically
from icssim.base.units import format_ms
from icssim.base.yaml_writer import as_yaml
from icssim.measurements.findings import ROUND_TRIP, Reading
from icssim.measurements.merging import State
from icssim.measurements.quality import has_slow_first_call, quality_warnings
from icssim.profiles.channel import Channel
from icssim.profiles.device import AlgorithmTimes, Device
from icssim.profiles.durations import Samples
from icssim.profiles.links.ip import Ip
from icssim.profiles.timing import pack_samples
from icssim.reports.answer import JsonFields
from icssim.reports.sections import Facts, Table

MOST_SAMPLES = 5_000_000  # packed, they stay under the limit on a file's size
MOST_FIGURES = 10_000
_READABLE_SERIES = 500
_READABLE_IN_ALL = 20_000  # as text, these load in a fraction of a second


@dataclass(frozen=True)
class NewProfile(JsonFields):
    """An imported or measured profile, and what to know before trusting it."""

    profile: Device | Channel = field(repr=False)
    """Can be given wherever a device or a channel is asked for."""
    path: Path | None
    warnings: tuple[str, ...]
    skipped: tuple[dict[str, Any], ...] = field(default=(), repr=False)
    """Every row that was skipped, as `{file, line, content, reason}`."""

    def _repr_html_(self) -> str:
        from icssim.reports.html import as_html

        names = ["state", "algorithm", "operation"]
        rows = [
            [*(entry[key] for key in names), format_ms(entry["mean_ms"]), entry["samples"] or ""]
            for entry in self.to_dict()["entries"]
        ]
        table = Table([*names, "mean", "samples"], rows, left=len(names), caption=self.profile.name)
        return as_html([table, Facts(self.warnings)])

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        profile = self.profile
        if isinstance(profile, Device):
            timings = [(*entry[:3], entry.timing) for entry in profile.entries()]
        else:
            round_trip = profile.link.rtt if isinstance(profile.link, Ip) else profile.rtt
            timings = [("", "", ROUND_TRIP, round_trip)] if round_trip else []
        entries = [
            {
                "state": state,
                "algorithm": algorithm,
                "operation": operation,
                "mean_ms": timing.duration.mean,
                "samples": len(timing.duration.values) if isinstance(timing.duration, Samples) else 0,
            }
            for state, algorithm, operation, timing in timings
        ]
        return {
            "name": profile.name,
            "kind": type(profile).__name__.lower(),
            "output": self.path and str(self.path),
            "entries": entries,
            "loss": profile.loss if isinstance(profile, Channel) else None,
            "warnings": list(self.warnings),
            "skipped": list(self.skipped),
        }


def with_unit(ms: float) -> str:
    return f"{ms:.9g} ms"


def _timing(reading: Reading, readable: bool) -> Any:
    """A figure as a profile writes it, with what it has of its own to say about its origin."""
    duration = _duration(reading, readable)
    source = "; ".join(filter(None, (reading.source, reading.assumption)))
    if not source:
        return duration
    origin = {"provenance": "assumed"} if reading.assumption else {}
    return (duration if isinstance(duration, dict) else {"mean": duration}) | origin | {"source": source}


def _duration(reading: Reading, readable: bool) -> Any:
    if reading.samples is None:
        figures = {name: float(f"{ms:.7g}") for name, ms in sorted(reading.summary.items())}
        if "min" in figures and figures["min"] < figures["mean"] < figures["max"]:
            return {name: with_unit(figures[name]) for name in ("min", "mean", "max")}
        if "sd" in figures:
            return {name: with_unit(ms) for name, ms in figures.items()}
        return with_unit(figures["mean"])
    if readable and len(reading.samples) <= _READABLE_SERIES:
        return {"samples": [float(f"{ms:.12g}") for ms in reading.samples]}
    return {"packed_samples": pack_samples(reading.samples)}


def _check_size(readings: list[Reading]) -> bool:
    """Refuse what could not be loaded again, and tell whether the short series fit as text."""
    sizes = [len(reading.samples) for reading in readings if reading.samples is not None]
    if sum(sizes) > MOST_SAMPLES or len(readings) > MOST_FIGURES:
        raise InputError(
            f"{sum(sizes):,} samples in {len(readings):,} figures are past the limit of {MOST_SAMPLES:,} "
            f"and {MOST_FIGURES:,}; use a part of them"
        )
    return sum(size for size in sizes if size <= _READABLE_SERIES) <= _READABLE_IN_ALL


def _states(states: Mapping[str, State], readable: bool) -> dict[str, Any]:
    written: dict[str, Any] = {name: {} for name in states}
    for name, state in states.items():
        for (algorithm, operation), reading in state.items():
            if operation.replace("-", "_").replace(" ", "_") in AlgorithmTimes.known_keys():
                raise InputError(f"an operation cannot be called {operation!r}, a key of profiles; rename it")
            times = written[name].setdefault(algorithm, {})
            times |= {key: text for key in ("provenance", "note") if (text := getattr(reading, key))}
            times[operation] = _timing(reading, readable)
            first = reading.first
            if first is None and reading.samples is not None and has_slow_first_call(reading):
                first = reading.samples[0]
            if first is not None:
                times["first"] = times.pop("first", {}) | {operation: with_unit(first)}
    return written


def check_output(output: PathLike | None, force: bool) -> None:
    """Refuse a place where no profile should or can be written, before any work is done."""
    if output is not None and (Path(output).suffix.lower() not in (".yaml", ".yml") or Path(output).is_dir()):
        raise InputError(f"{output}: a profile is a YAML file; give a file name that ends in .yaml")
    check_writable(output, force=force)


def new_profile(
    head: dict[str, Any],
    states: Mapping[str, State],
    output: PathLike | None,
    warnings: list[str],
    skipped: tuple[dict[str, Any], ...] = (),
) -> NewProfile:
    """A channel if the readings are round trips, or else a device. `head` holds the keys before the times."""
    readings = {
        f"{reading.label} ({name})" if len(states) > 1 else reading.label: reading
        for name, state in states.items()
        for reading in state.values()
    }
    readable = _check_size(list(readings.values()))
    data: dict[str, Any] = {"format": FORMAT} | {
        key: value for key, value in head.items() if value or value is False
    }
    # A file's name need not be valid Unicode.
    data |= {key: head[key].encode(errors="replace").decode() for key in ("name", "source")}
    if "link" in data:
        data["link"] = data["link"] | {"rtt": _timing(readings[ROUND_TRIP], readable)}
    elif ROUND_TRIP in readings:
        data["rtt"] = _timing(readings[ROUND_TRIP], readable)
    else:
        data["states"] = _states(states, readable)
    try:
        profile: Device | Channel = (Device if "states" in data else Channel).model_validate(data)
    except ValidationError as error:
        location, problem = first_problem(error)
        raise InputError(f"{head['source']}: {' '.join(map(str, location))}: {problem}") from None
    if output is not None:
        write_atomically(output, as_yaml(data))
    return NewProfile(
        profile, Path(output) if output else None, (*warnings, *quality_warnings(readings)), skipped
    )
