"""A scenario with other values at some paths. `set`, break-even, calibration and improvements all use it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from icssim.base.documents import BadKeyError, blaming, first_problem, key_of
from icssim.base.errors import InputError
from icssim.base.notes import Note, Weight
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device, Power
from icssim.profiles.quantities import given_keys
from icssim.profiles.timing import Timing
from icssim.scenario.paths import CHANNEL_KEYS, Path, find_path
from icssim.scenario.resolved import Party, Scenario

Changes = dict[Path, Any]
_Copies = dict[tuple[object, ...], Device]
"""Parties who shared a device share its copy, which is then fingerprinted and sent to a worker once."""


def changed(scenario: Scenario, values: Mapping[str, Any]) -> Scenario:
    """The scenario with these values, written as in a file, on top of what it has set already."""
    paths, changes = {}, {}
    for written, value in values.items():
        with blaming(("set", written)):
            path = find_path(scenario, written)
            paths[path], changes[path] = written, checked_value(path, value)
    earlier = {find_path(scenario, name): value for name, value in (scenario.settings.set or {}).items()}
    everything = earlier | changes
    copies: _Copies = {}
    parties = tuple(_party(user, party, everything, copies) for user, party in enumerate(scenario.parties, 1))
    media = list(scenario.media)
    for index in {path.medium for path in changes if path.kind == "link"}:
        own = {path: value for path, value in changes.items() if path.kind == "link" and path.medium == index}
        with _blaming_one_of({path.key: paths[path] for path in own}):
            media[index] = replace(media[index], channel=changed_channel(media[index].channel, own))
        everything |= {path: _value_in(media[index].channel, path) for path in own if path.quantity is None}
    record = {path.name: value for path, value in sorted(everything.items(), key=lambda item: item[0].name)}
    return replace(
        scenario,
        settings=scenario.settings.model_copy(update={"set": record or None}),
        parties=parties,
        channel=media[0].channel if scenario.channel else None,
        links=tuple(media[len(media) - len(scenario.links) :]),
    )


def with_numbers(scenario: Scenario, numbers: Mapping[Path, float]) -> Scenario:
    """The scenario with these numbers, each in its quantity's own unit."""
    values = {path.name: path.quantity.written(number) for path, number in numbers.items() if path.quantity}
    return changed(scenario, values)


def checked_value(path: Path, value: Any) -> Any:
    """A number in its own unit. Anything else is left for the channel to check."""
    if path.kind == "link" and (value is None or key_of(value) == "none"):
        return None
    if path.quantity is None or (path.kind == "link" and isinstance(value, Mapping)):
        return value
    if isinstance(value, list | tuple | range) or ".." in str(value):
        raise InputError("expected one value; lists and ranges are for sweep and plan")
    return path.quantity.parse(value)


def number_at(scenario: Scenario, path: Path) -> float | None:
    """The number that a path has now, which for a duration is its mean; None if it has none."""
    party, channel = scenario.parties[(path.user or 1) - 1], scenario.media[path.medium].channel
    if path.kind == "speed":
        return party.speed_at(path.key)
    if path.kind == "power":
        part, _, link_type = path.key.partition(".")
        value = party.device.power.radios.get(link_type) if link_type else getattr(party.device.power, part)
    else:
        value = _value_in(channel, path)
    return value.duration.mean if isinstance(value, Timing) else value


def _value_in(channel: Channel, path: Path) -> Any:
    return getattr(channel if path.key in CHANNEL_KEYS else channel.link or channel, path.key)


@contextmanager
def _blaming_one_of(paths_by_key: dict[str, str]) -> Iterator[None]:
    """A value can make another key impossible, and then the message names both."""
    try:
        yield
    except ValidationError as error:
        location, message = first_problem(error)
    except BadKeyError as error:
        location, message = error.location, str(error)
    else:
        return
    keys = [str(part) for part in location if part in paths_by_key]
    if not keys and location:
        message = f"with this value, {location[-1]}: {message}"
    raise BadKeyError(("set", paths_by_key[keys[-1] if keys else next(iter(paths_by_key))]), message)


def changed_channel(channel: Channel, changes: Changes) -> Channel:
    """A copy that is checked as a file is."""
    keys = given_keys(channel)
    link_keys = given_keys(channel.link) if channel.link else keys
    for path, value in changes.items():
        owner = keys if path.key in CHANNEL_KEYS else link_keys
        before = owner.pop(path.key, None)
        if value is not None:
            owner[path.key] = _as_key(path, value, before)
    if channel.link:
        keys["link"] = link_keys
    copy = Channel.model_validate(keys)
    if copy.loss and copy.timeout is None and not (copy.link and copy.link.is_reliable):
        prefix = next(iter(changes)).name.rpartition(".")[0]
        raise BadKeyError("loss", f"{channel.name} has no timeout; give one, such as {prefix}.timeout=1s")
    return _with_pairs_in_proportion(copy, channel)


def _as_key(path: Path, value: Any, before: Any) -> Any:
    """A number gives a distribution its new mean, and the spread stays in proportion."""
    if path.quantity is None or isinstance(value, Mapping):
        return value
    if isinstance(before, Timing) and before.duration.mean:
        return before.with_mean(value)
    return path.quantity.written(value)


def _with_pairs_in_proportion(channel: Channel, before: Channel) -> Channel:
    """The round trips of single pairs follow the general one."""
    if not (channel.pairs and channel.rtt and before.rtt and before.rtt.duration.mean):
        return channel
    factor = channel.rtt.duration.mean / before.rtt.duration.mean
    pairs = {
        sender: {replier: timing.scaled(factor) for replier, timing in repliers.items()}
        for sender, repliers in channel.pairs.items()
    }
    return channel.model_copy(update={"pairs": pairs})


def _party(user: int, party: Party, changes: Changes, copies: _Copies) -> Party:
    """Where several paths concern her, the one that names her wins, and then one that names an operation."""
    own = [path for path in changes if path.kind != "link" and path.concerns(user)]
    speeds: dict[str, float] = {}
    powers: Changes = {}
    for path in sorted(own, key=lambda path: (path.user is not None, path.key)):
        if path.kind == "power":
            powers[path] = changes[path]
        elif path.key:
            speeds[path.key] = changes[path]
        else:
            speeds = {"": changes[path]}
    device = party.device
    if powers:
        copy = device.model_copy(update={"power": _changed_power(device.power, powers)})
        device = copies.setdefault((id(device), *powers), copy)
    return replace(party, device=device, speeds=tuple(sorted(speeds.items())))


def _changed_power(power: Power, changes: Changes) -> Power:
    """A copy with these powers, in mW."""
    for path, milliwatts in changes.items():
        part, _, link_type = path.key.partition(".")
        value = power.radios | {link_type: milliwatts} if link_type else milliwatts
        power = power.model_copy(update={part: value})
    return power


def overridden_powers(scenario: Scenario) -> list[Note]:
    """Where a power was set that a finer figure of the profile overrides."""
    paths = [find_path(scenario, name) for name in scenario.settings.set or ()]
    link_types = [medium.channel.link.type for medium in scenario.media if medium.channel.link]
    texts = []
    for user, party in enumerate(scenario.parties, 1):
        parts, device = (
            {path.key for path in paths if path.kind == "power" and path.concerns(user)},
            party.device,
        )
        if "busy" in parts and any(entry.timing.power is not None for entry in device.entries()):
            texts.append(f"Operations of {device.name} that have a power of their own ignore power.busy.")
        texts += [
            f"On {kind}, {device.name} ignores power.radio; set power.radios.{kind}."
            for kind in link_types
            if "radio" in parts and kind in device.power.radios
        ]
    return [Note("power-overridden", "energy", text, Weight.DECISIVE) for text in dict.fromkeys(texts)]
