"""A scenario's plausible ranges: the user's own, and those of its profiles and types of link."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icssim.base.documents import blaming, key_of
from icssim.base.errors import InputError
from icssim.profiles.quantities import TIME, Quantity
from icssim.profiles.uncertainty import Uncertain, ends_of, share_of
from icssim.scenario.changes import changed, number_at
from icssim.scenario.paths import Path, find_path
from icssim.scenario.resolved import Scenario

_NO_CAP = ("none", "no_cap")


class Range(NamedTuple):
    """Where one number may lie, in its quantity's own unit. An infinite end is no cap."""

    path: Path
    quantity: Quantity
    low: float
    high: float
    source: str

    def value_at(self, place: float) -> float:
        """The value at a place strictly between 0 and 1. Evenly spread places give evenly spread values."""
        if math.isinf(self.high):  # a cap acts through its reciprocal, which has two ends
            return max(round(self.low / (1 - place)), self.low)
        if self.quantity.choices:
            within = [each for each in self.quantity.choices if self.low <= each <= self.high]
            return within[min(int(place * len(within)), len(within) - 1)]
        if step := self.quantity.step:
            return min(self.low + step * int(place * ((self.high - self.low) / step + 1)), self.high)
        return self.low + place * (self.high - self.low)

    @property
    def in_words(self) -> str:
        """Its two ends, for a reader."""
        low, high = (
            self.quantity.worded(end) if end < math.inf else "no cap" for end in (self.low, self.high)
        )
        return f"{low} to {high}"


Setting = Mapping[Range, float]
"""A value for some ranges. The other numbers stay as the scenario has them."""


def drawn_settings(paths: list[str], count: int, seed: int) -> list[dict[str, float]]:
    """Places from 0 to 1 by path, as a Latin hypercube: even along each path, and paired at random."""
    generator = np.random.default_rng(seed)
    places = {path: (generator.permutation(count) + 0.5) / count for path in sorted(paths)}
    return [{path: float(each[index]) for path, each in places.items()} for index in range(count)]


def at_setting(scenario: Scenario, setting: Setting) -> Scenario:
    """The scenario with these values. If they change nothing, it is the same object."""
    values = {
        each.path.name: "none" if math.isinf(value) else each.quantity.written(value)
        for each, value in setting.items()
        if not _has_already(scenario, each.path, value)
    }
    if not values:
        return scenario
    moved = changed(scenario, values)
    # A party's speed would undo what the user set for one of everyone's operations.
    parties = (
        replace(new, speeds=tuple(sorted((_by_operation(old.speeds) | dict(new.speeds)).items())))
        for old, new in zip(scenario.parties, moved.parties, strict=True)
    )
    return replace(moved, parties=tuple(parties))


def _by_operation(speeds: tuple[tuple[str, float], ...]) -> dict[str, float]:
    return {operation: speed for operation, speed in speeds if operation}


def _has_already(scenario: Scenario, path: Path, value: float) -> bool:
    if path.kind == "link":
        number = number_at(scenario, path)
        return value == (0 if number is None and path.quantity == TIME else number)
    users = filter(path.concerns, range(1, len(scenario.parties) + 1))
    return all(value == number_at(scenario, path._replace(user=user)) for user in users)


def ranges_of(scenario: Scenario) -> tuple[Range, ...]:
    """Every range. The user's own replace the defaults, and a number that she set has no default."""
    own: dict[Path, Range] = {}
    for written, given in (scenario.settings.uncertain or {}).items():
        with blaming(("uncertain", written)):
            path = find_path(scenario, written)
            own[path] = _range(scenario, path, given, "as given")
    spoken_for = [*own, *(find_path(scenario, name) for name in scenario.settings.set or ())]
    defaults = [*_of_links(scenario, spoken_for), *_of_devices(scenario, spoken_for)]
    return tuple(each for each in (*own.values(), *defaults) if not _is_known(scenario, each))


def _is_known(scenario: Scenario, each: Range) -> bool:
    return each.low == each.high and _has_already(scenario, each.path, each.low)


def _of_links(scenario: Scenario, spoken_for: list[Path]) -> Iterator[Range]:
    for index, medium in enumerate(scenario.media):
        channel = medium.channel
        for key, given in channel.ranges.items():
            found = _of_profile(scenario, f"{scenario.path_prefix(index)}.{key}", given, channel.name)
            if found.path not in spoken_for:
                yield found


def _of_devices(scenario: Scenario, spoken_for: list[Path]) -> Iterator[Range]:
    """What is unknown about a device is the same for all who have it, so they share one range."""
    everyone = range(1, len(scenario.parties) + 1)
    for name in dict.fromkeys(party.device.name for party in scenario.parties):
        owners = [user for user in everyone if scenario.parties[user - 1].device.name == name]
        for written, given in scenario.parties[owners[0] - 1].device.uncertain.items():
            kind, _, key = key_of(written).partition(".")
            said = [path for path in spoken_for if path.kind == kind and path.key in ("", key)]
            left = [user for user in owners if not any(path.concerns(user) for path in said)]
            whose = [scenario.parties[user - 1].name for user in left]
            if len(left) == len(everyone):
                whose = [""]
            elif len(left) > 1 and (kind, key) == ("speed", ""):
                whose = [name]  # a path that names one of the owners wins over it
            for party in whose:
                parts = (kind, party, key) if kind == "speed" else (kind, key, party)
                yield _of_profile(scenario, ".".join(filter(None, parts)), given, name)


def _of_profile(scenario: Scenario, written: str, given: Uncertain, profile: str) -> Range:
    try:
        return _range(scenario, find_path(scenario, written), given, f"the profile {profile}")
    except InputError as error:
        raise InputError(f"{profile}: uncertain: {written}: {error}") from None


def _range(scenario: Scenario, path: Path, given: Uncertain, origin: str) -> Range:
    quantity = path.quantity
    if quantity is None:
        raise InputError("holds no number; to compare its values, list them in a sweep's --set")
    if ends := ends_of(given.range):
        is_uncapped = key_of(ends[1]) in _NO_CAP and quantity.step == 1
        low, high = quantity.parse(ends[0]), math.inf if is_uncapped else quantity.parse(ends[1])
    else:
        number, share = _shared_number(scenario, path), share_of(given.range) or 0.0
        if not number:
            raise InputError("has no value here to take a share of; write LOW..HIGH")
        low, high = (quantity.nearest(number * factor, -1) or 0.0 for factor in (1 - share, 1 + share))
    if low > high:
        raise InputError("put the smaller end first")
    return Range(path, quantity, low, high, given.source or origin)


def _shared_number(scenario: Scenario, path: Path) -> float | None:
    """The number of all whom a path governs. It does not govern those whose own number was set."""
    if path.user or path.kind in ("link", "steps"):
        return number_at(scenario, path)
    set_paths = (find_path(scenario, name) for name in scenario.settings.set or ())
    finer = [each for each in set_paths if (each.kind, each.key) == (path.kind, path.key)]
    finer = [each for each in finer if each.user or (each.owners and not path.owners)]
    users = [user for user in range(1, len(scenario.parties) + 1) if path.concerns(user)]
    governed = [user for user in users if not any(each.concerns(user) for each in finer)]
    numbers = {number_at(scenario, path._replace(user=user)) for user in governed}
    if len(numbers) > 1:
        raise InputError("differs between the parties; name one of them in the path, or write LOW..HIGH")
    return next(iter(numbers), None)


def check_ranges(scenario: Scenario) -> None:
    """Refuse an end that the number cannot take."""
    for each in ranges_of(scenario) if scenario.settings.uncertain else ():
        for end in (each.low, each.high):
            try:
                at_setting(scenario, {each: end})
            except InputError as error:
                raise InputError(f"uncertain: {each.path.name} from {each.in_words}: {error}") from None
