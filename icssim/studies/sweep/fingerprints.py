"""Naming a point of a sweep by its inputs, so that a saved row is reused only for the same question."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from pydantic import BaseModel

from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.scenario import Scenario
from icssim.scenario.settings import Settings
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

    def _plain(self, value: Any) -> Any:
        if isinstance(value, Device | Channel):
            return self._of_profile(value)
        if isinstance(value, Settings):
            return value.bearing_on_figures()
        if isinstance(value, BaseModel):
            return value.model_dump(mode="json", exclude_defaults=True)
        if is_dataclass(value):
            # A field at its default is left out, so that a new one changes no fingerprint.
            compared = [each for each in fields(value) if each.compare]
            given = [each.name for each in compared if getattr(value, each.name) != each.default]
            return {name: self._plain(getattr(value, name)) for name in given}
        if isinstance(value, Mapping):
            return [[self._plain(key), self._plain(each)] for key, each in value.items()]
        if isinstance(value, list | tuple):
            return [self._plain(each) for each in value]
        return value

    def of(self, scenario: Scenario) -> str:
        """The fingerprint of one point."""
        return digest([self._options, self._plain(scenario)], 20)
