"""Copies of a channel and of a device, with fitted numbers in them."""

from collections.abc import Mapping, Sequence
from pathlib import Path as File
from typing import Any, NamedTuple

from icssim.base.errors import InputError
from icssim.base.files import PathLike, write_atomically
from icssim.base.version import __version__
from icssim.base.yaml_writer import as_yaml
from icssim.profiles.catalogue import load
from icssim.profiles.channel import Channel
from icssim.profiles.device import AlgorithmTimes
from icssim.profiles.quantities import as_written, given_keys
from icssim.profiles.timing import Timing
from icssim.scenario import Party, Scenario
from icssim.scenario.changes import changed_channel, with_numbers
from icssim.scenario.paths import Path
from icssim.studies.calibrate.calibration import Calibration

Profile = dict[str, Any]


class Subject(NamedTuple):
    """One scenario of the measured runs."""

    scenario: Scenario
    """Without what it sets, which is no part of its profiles."""
    paths: dict[str, Path]
    """By the way in which the user wrote them."""
    metered: set[int]
    """The users whose energy was measured."""


class Copies:
    """The profiles that a fit changes. It checks before the fit that one channel and one device suffice."""

    def __init__(self, output: PathLike, subjects: Sequence[Subject], starts: Mapping[str, Any]) -> None:
        self._subjects, self._starts, paths = subjects, starts, subjects[0].paths
        self._on_link = {name: path for name, path in paths.items() if path.kind == "link"}
        self._on_device = {name: path for name, path in paths.items() if path.kind != "link"}
        output = File(output)
        self.files = [output]
        """The channel's, and then the device's."""
        if self._on_link and self._on_device:
            self.files = [output.with_stem(f"{output.stem}-{kind}") for kind in ("channel", "device")]
        if self._on_link:
            self._channel()
        if self._on_device:
            self._party({name: 2.0 + index for index, name in enumerate(paths)})

    def write(self, numbers: Mapping[str, float], runs: File, calibration: Calibration) -> None:
        """Write each copy, with the fit's warnings among its notes."""
        source = f"fitted by icssim {__version__} to the {len(calibration.runs)} runs in {runs.name}"
        profiles = []
        if self._on_link:
            profiles.append(self._channel_copy(numbers, source))
        if self._on_device:
            profiles.append(self._device_copy(numbers, source))
        for file, profile in zip(self.files, profiles, strict=True):
            profile.pop("group", None)
            notes = [*profile.pop("notes", ()), *(f"{warning}." for warning in calibration.warnings)]
            profile = {"format": 1, "name": file.stem} | profile | ({"notes": notes} if notes else {})
            write_atomically(file, as_yaml(profile))

    def _channel(self) -> Channel:
        media = {path.medium for path in self._on_link.values()}
        channels = [
            subject.scenario.media[subject.paths[name].medium].channel
            for subject in self._subjects
            for name in self._on_link
        ]
        if len(media) > 1:
            raise InputError("one file holds one channel; fit the paths of one link at a time")
        if "channel" in self._starts and media == {0}:
            return load(Channel, self._starts["channel"])
        if any(channel != channels[0] for channel in channels):
            raise InputError("the scenarios differ in their channel or its loss; give one with --channel")
        return channels[0]

    def _party(self, numbers: Mapping[str, float]) -> Party:
        """One of the parties that the fit is about, with the numbers in place."""
        found = []
        for subject in self._subjects:
            paths = [subject.paths[name] for name in self._on_device]
            scenario = with_numbers(
                subject.scenario, {subject.paths[name]: numbers[name] for name in self._on_device}
            )
            found += [
                party
                for user, party in enumerate(scenario.parties, 1)
                if any(
                    path.concerns(user) and (path.kind == "speed" or user in subject.metered)
                    for path in paths
                )
            ]
        if len(names := dict.fromkeys(party.device.name for party in found)) > 1:
            raise InputError(
                f"the fit writes a copy of one device, and the parties have {', '.join(names)}; "
                "name the party, as in speed.PARTY or power.base.PARTY, or give everyone one --device"
            )
        if not found or any(
            (party.device, party.speeds) != (found[0].device, found[0].speeds) for party in found
        ):
            raise InputError("one file holds one device; fit the paths of one measured party at a time")
        return found[0]

    def _channel_copy(self, numbers: Mapping[str, float], source: str) -> Profile:
        channel = changed_channel(
            self._channel(), {path: numbers[name] for name, path in self._on_link.items()}
        )
        profile: Profile = as_written(channel)
        keys = [path.key for path in self._on_link.values()]
        if details := {name: text for name, text in profile.pop("details", {}).items() if name not in keys}:
            profile["details"] = details
        profile["notes"] = [f"Of {channel.name}, before the fit: {note}" for note in channel.notes]
        del profile["name"]
        return profile | _credit(keys, source, channel.name, channel.source)

    def _device_copy(self, numbers: Mapping[str, float], source: str) -> Profile:
        party = self._party(numbers)
        device, paths = party.device, self._on_device.values()
        profile: Profile = as_written(device)
        if party.speeds:
            speeds = [
                f"{path.name} {numbers[name]:.4g}"
                for name, path in self._on_device.items()
                if path.kind == "speed"
            ]
            profile |= _credit(speeds, source, device.name, device.source)
            profile["states"] = {
                state: {algorithm: _at_speed(times, party) for algorithm, times in algorithms.items()}
                for state, algorithms in device.states.items()
            }
        if parts := [path.key for path in paths if path.kind == "power"]:
            profile["power"] |= _credit(parts, source, device.name, device.power.source or device.source)
        if device.uncertain:
            profile["uncertain"] = as_written(
                device.ranges_without(f"{path.kind}.{path.key}".rstrip(".") for path in paths)
            )
        if not self._is_named_in_pairs(device.name):
            del profile["name"]
        return profile

    def _is_named_in_pairs(self, device: str) -> bool:
        """A channel's round trips go by the devices' names, and would not find a copy under another."""
        pairs = [medium.channel.pairs for subject in self._subjects for medium in subject.scenario.media]
        return any(device in (sender, *repliers) for each in pairs for sender, repliers in each.items())


def _credit(fitted: list[str], source: str, original: str, its_source: str) -> Profile:
    rest = f"the rest is that of {original} ({its_source or 'no source given'})"
    return {"source": f"{', '.join(fitted)} {source}; {rest}", "provenance": "derived"}


def _at_speed(times: AlgorithmTimes, party: Party) -> Profile:
    """An algorithm's keys, with each operation at the party's speed. What was measured is then derived."""

    def scaled(figures: Mapping[str, Timing]) -> Profile:
        return {name: _sped_up(timing, party.speed_at(name)) for name, timing in figures.items()}

    keys = given_keys(times) | scaled(times.operations)
    if times.first:
        keys["first"] = scaled(times.first)
    written: Profile = as_written(keys)
    for each in (written, *written.values(), *written.get("first", {}).values()):
        if isinstance(each, dict) and each.get("provenance") == "measured":
            each["provenance"] = "derived"
    return written


def _sped_up(timing: Timing, speed: float) -> Timing:
    """To the digits that the fitted speed has."""
    if speed == 1:
        return timing
    scaled = timing.scaled(1 / speed)
    return Timing.model_construct(**{name: _rounded(each) for name, each in scaled if each is not None})


def _rounded(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_rounded, value))
    return float(f"{value:.7g}") if isinstance(value, float) else value
