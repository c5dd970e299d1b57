"""Paths, which name the numbers in a scenario's profiles: `link.delay`, `speed.wallet`, `power.base`."""

import difflib
from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import Literal, NamedTuple

from icssim.base.algorithms import operation_name
from icssim.base.documents import key_of
from icssim.base.errors import InputError
from icssim.profiles.channel import ROUND_TRIP_KEYS, Channel
from icssim.profiles.device import Device, Power
from icssim.profiles.links import LINK_TYPES
from icssim.profiles.quantities import POWER, SPEED, Quantity, quantities_of
from icssim.scenario.resolved import Party, Scenario

CHANNEL_KEYS = ("loss", "timeout", "retries", "shared", "broadcast")
"""They belong to the channel, and have paths beside those of its link."""
_MOST_LISTED = 24


class Path(NamedTuple):
    """A path as one scenario understands it."""

    name: str
    """In its usual spelling."""
    kind: Literal["link", "speed", "power", "cores", "steps"]
    key: str = ""
    """The link's key, the one operation, the part of the power, or the parameter of the steps."""
    quantity: Quantity | None = None
    """None for a key that holds no number."""
    medium: int = 0
    user: int | None = None
    """The one party whom it concerns."""
    owners: tuple[int, ...] = ()
    """All who have one device, if it concerns just those."""

    def concerns(self, user: int) -> bool:
        """Whether a number of a device applies to this user."""
        return self.user in (None, user) and (not self.owners or user in self.owners)


def find_path(scenario: Scenario, written: str) -> Path:
    """What a path names, or an error with the nearest valid paths."""
    head, _, rest = written.strip().partition(".")
    finders = {"link": _general_link, "links": _named_link, "speed": _speed, "power": _power, "cores": _cores}
    finder = (finders | {"steps": _parameter}).get(key_of(head))
    path = finder(scenario, rest) if finder else None
    if path is None:
        raise InputError(f"no such path; {_remedy(scenario, written)}")
    return path


def link_paths(scenario: Scenario, medium: int) -> list[Path]:
    """A path for each key of one medium. Round trips have their own in place of a link's."""
    link = scenario.media[medium].channel.link
    own: dict[str, Quantity | None] = {key: quantities_of(Channel)[key] for key in ROUND_TRIP_KEYS}
    if link:
        own = {key: quantities_of(type(link)).get(key) for key in link.known_keys() if key != "type"}
    keys = own | {key: quantities_of(Channel).get(key) for key in CHANNEL_KEYS}
    prefix = scenario.path_prefix(medium)
    return [Path(f"{prefix}.{key}", "link", key, quantity, medium) for key, quantity in keys.items()]


def link_types_of(scenarios: Iterable[Scenario], paths: Iterable[str]) -> dict[str, list[str]]:
    """For those of these paths that name a link's key, the types of link that they belong to."""
    one_of_each = {tuple(medium.link_type for medium in scenario.media): scenario for scenario in scenarios}
    found: dict[str, list[str]] = {}
    for written in (each for each in paths if key_of(each).startswith("link")):
        for link_types, scenario in one_of_each.items():
            path = find_path(scenario, written)
            if path.kind == "link":
                found.setdefault(written, []).append(link_types[path.medium])
    return found


def speed_path(scenario: Scenario, user: int | None, operation: str = "") -> Path:
    """The speed of one party or all, at one operation or all."""
    party = scenario.parties[user - 1].name if user else ""
    return Path(".".join(filter(None, ("speed", party, operation))), "speed", operation, SPEED, user=user)


def _general_link(scenario: Scenario, key: str) -> Path | None:
    return _link_key(scenario, 0, key) if scenario.channel else None


def _named_link(scenario: Scenario, rest: str) -> Path | None:
    """An entry of `links` goes by its number, or by two of its parties: `links.wallet-phone.delay`."""
    entry, _, key = rest.rpartition(".")
    first = len(scenario.media) - len(scenario.links)
    for number, medium in enumerate(scenario.links, 1):
        names = [scenario.parties[user - 1].name for user in medium.users]
        pairs = (key_of("-".join(pair)) for pair in permutations(names, 2))
        if entry == str(number) or key_of(entry) in pairs:
            return _link_key(scenario, first + number - 1, key)
    return None


def _link_key(scenario: Scenario, medium: int, key: str) -> Path | None:
    return next((path for path in link_paths(scenario, medium) if path.key == key_of(key)), None)


def _speed(scenario: Scenario, rest: str) -> Path | None:
    user = user_called(scenario, rest)
    if user or not rest:
        return speed_path(scenario, user)
    devices = [party.device.name for party in scenario.parties]
    if owners := tuple(user for user, name in enumerate(devices, 1) if key_of(name) == key_of(rest)):
        return Path(f"speed.{devices[owners[0] - 1]}", "speed", quantity=SPEED, owners=owners)
    party, _, written = rest.rpartition(".")
    user, operation = user_called(scenario, party), operation_name(written)
    parties = [scenario.parties[user - 1]] if user else scenario.parties
    if (party and not user) or not any(operation in _operations(scenario, each) for each in parties):
        return None
    return speed_path(scenario, user, operation)


def _operations(scenario: Scenario, party: Party) -> list[str]:
    """Those of her profile, and those of her steps that take their time from elsewhere."""
    algorithms = party.device.states[party.state].values()
    in_profile = [operation for times in algorithms for operation in times.operations]
    in_steps = [step.operation for step in scenario.steps if step.at == party.name]
    return list(dict.fromkeys([*in_profile, *in_steps]))


def _parameter(scenario: Scenario, written: str) -> Path | None:
    recipe = scenario.recipe
    for name in recipe.defaults if recipe else ():
        if recipe and key_of(name) == key_of(written):
            return Path(f"steps.{name}", "steps", name, recipe.quantity(name))
    return None


def _power_parts() -> list[str]:
    return [*quantities_of(Power), *(f"radios.{link_type}" for link_type in LINK_TYPES)]


def _power(scenario: Scenario, rest: str) -> Path | None:
    for part in _power_parts():
        if key_of(rest) == part:
            return Path(f"power.{part}", "power", part, POWER)
        user = user_called(scenario, rest[len(part) + 1 :])
        if user and key_of(rest).startswith(f"{part}."):
            return Path(f"power.{part}.{scenario.parties[user - 1].name}", "power", part, POWER, user=user)
    return None


def _cores(scenario: Scenario, party: str) -> Path | None:
    user = user_called(scenario, party)
    if party and not user:
        return None
    name = f"cores.{scenario.parties[user - 1].name}" if user else "cores"
    return Path(name, "cores", quantity=quantities_of(Device)["cores"], user=user)


def user_called(scenario: Scenario, written: str) -> int | None:
    """The user of this name, or else of this name in another letter case, or else of this number."""
    names = [party.name for party in scenario.parties]
    if written in names:
        return names.index(written) + 1
    numbers = {str(user): user for user in range(1, len(names) + 1)}
    numbers |= {key_of(name): user for user, name in enumerate(names, 1)}
    return numbers.get(key_of(written))


def _usual_paths(scenario: Scenario) -> Iterator[str]:
    for medium in range(len(scenario.media)):
        yield from (path.name for path in link_paths(scenario, medium))
    yield "speed"
    yield from (f"speed.{party.name}" for party in scenario.parties)
    yield from (f"power.{part}" for part in quantities_of(Power))
    yield "cores"
    if scenario.recipe:
        yield from (f"steps.{name}" for name in scenario.recipe.defaults)


def _finer_paths(scenario: Scenario) -> Iterator[str]:
    yield from (f"power.{part}" for part in _power_parts())
    for party in scenario.parties:
        yield from (f"speed.{party.name}.{operation}" for operation in _operations(scenario, party))
        yield f"cores.{party.name}"
        yield from (f"power.{part}.{party.name}" for part in quantities_of(Power))


def _remedy(scenario: Scenario, written: str) -> str:
    usual, typed = list(_usual_paths(scenario)), written[:100].lower()
    head = key_of(typed.partition(".")[0])
    if head == "link" and scenario.channel and scenario.channel.link is None:
        keys = ", ".join(path.name for path in link_paths(scenario, 0))
        return f"{scenario.channel.name} is given by round trips, not by a link model. Choose from: {keys}"
    if head == "steps" and not (scenario.recipe and scenario.recipe.defaults):
        return (
            f"{scenario.protocol_name} has no parameters; frost, multisig and a function for --steps can have"
        )
    everything = list(dict.fromkeys([*usual, *_finer_paths(scenario)]))
    same_ending = [name for name in usual if name.endswith(f".{typed.rpartition('.')[2]}")]
    nearest = difflib.get_close_matches(typed, everything, n=1, cutoff=0.85) or same_ending[:3]
    nearest = nearest or difflib.get_close_matches(typed, usual, n=3)
    listed = [name for name in usual if name.startswith(head[:4])] or usual
    choices = ", ".join(listed[:_MOST_LISTED]) + (", ..." if len(listed) > _MOST_LISTED else "")
    guess = f"did you mean {' or '.join(nearest)}? " if nearest else ""
    if head == "steps":  # in a comparison, another may have it
        return f"{guess}{scenario.protocol_name} has only {choices}"
    return f"{guess}Choose from: {choices}"
