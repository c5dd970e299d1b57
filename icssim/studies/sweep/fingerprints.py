"""Naming a point of a sweep by its inputs, so that a saved row is reused only for the same question."""

import hashlib
import json
from typing import Any

from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.scenario import Scenario
from icssim.studies.sweep.point import Options


def digest(value: Any, length: int) -> str:
    """A short name for anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


class Fingerprints:
    """Names a point by everything that its figures depend on."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._profiles: dict[int, tuple[Device | Channel, str]] = {}

    def _of_profile(self, profile: Device | Channel) -> str:
        if id(profile) not in self._profiles:  # a profile can hold a million samples
            self._profiles[id(profile)] = profile, digest(profile.model_dump_json(exclude_defaults=True), 32)
        return self._profiles[id(profile)][1]

    def of(self, scenario: Scenario) -> str:
        parties = [(party.name, self._of_profile(party.device), party.state) for party in scenario.parties]
        settings = scenario.settings.model_dump_json(exclude={"engine", "name", "description"})
        return digest(
            [self._options, settings, parties, self._of_profile(scenario.channel), scenario.notes], 20
        )
