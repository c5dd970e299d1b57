"""A scenario with other values at some paths. `set`, break-even, calibration and improvements all use it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from icssim.base.documents import BadKeyError, blaming, first_problem, key_of
from icssim.base.errors import InputError
from icssim.profiles.channel import Channel
from icssim.profiles.device import MAX_CORES, AlgorithmTimes, Device
from icssim.profiles.quantities import given_keys
from icssim.profiles.timing import Timing
from icssim.protocols.recipes import as_argument
from icssim.scenario.paths import CHANNEL_KEYS, Path, find_path
from icssim.scenario.resolved import Party, Scenario
from icssim.scenario.step_making import with_steps

_ONE_VALUE = "expected one value; lists and ranges are for sweep and plan"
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
    link_types = {medium.channel.link.type for medium in scenario.media if medium.channel.link}
    parties = tuple(
        _party(user, party, everything, copies, link_types) for user, party in enumerate(scenario.parties, 1)
    )
    media = list(scenario.media)
    for index in {path.medium for path in changes if path.kind == "link"}:
        own = {path: value for path, value in changes.items() if path.kind == "link" and path.medium == index}
        with _blaming_one_of({path.key: paths[path] for path in own}):
            media[index] = replace(media[index], channel=changed_channel(media[index].channel, own))
        everything |= {path: _value_in(media[index].channel, path) for path in own if path.quantity is None}
    record = {path.name: value for path, value in sorted(everything.items(), key=lambda item: item[0].name)}
    copy = replace(
        scenario,
        settings=scenario.settings.model_copy(update={"set": record or None}),
        parties=parties,
        channel=media[0].channel if scenario.channel else None,
        links=tuple(media[len(media) - len(scenario.links) :]),
    )
    has_other_steps = scenario.recipe and (not scenario.steps or copy.arguments != scenario.arguments)
    return with_steps(copy) if has_other_steps else copy


def with_numbers(scenario: Scenario, numbers: Mapping[Path, float]) -> Scenario:
    """The scenario with these numbers, each in its quantity's own unit."""
    values = {path.name: path.quantity.written(number) for path, number in numbers.items() if path.quantity}
    return changed(scenario, values)


def checked_value(path: Path, value: Any) -> Any:
    """A number in its own unit. Anything else is left for the channel to check."""
    if path.kind == "steps":
        return _argument(value)
    if path.kind == "link" and (value is None or key_of(value) == "none"):
        return None
    if path.quantity is None or (path.kind == "link" and isinstance(value, Mapping)):
        return value
    if isinstance(value, list | tuple | range) or ".." in str(value):
        raise InputError(_ONE_VALUE)
    number = path.quantity.parse(value)
    if path.kind == "cores" and not 1 <= number <= MAX_CORES:
        raise InputError(f"give from 1 to {MAX_CORES} cores")
    return number


def _argument(value: Any) -> Any:
    if isinstance(value, list | tuple | range) or (isinstance(value, str) and re.search(r",|\.\.", value)):
        raise InputError(_ONE_VALUE)
    return as_argument(value)


def number_at(scenario: Scenario, path: Path) -> float | None:
    """The number that a path has now, which for a duration is its mean; None if it has none."""
    party, channel = (
        scenario.parties[(path.user or min(path.owners, default=1)) - 1],
        scenario.media[path.medium].channel,
    )
    if path.kind == "speed":
        return party.speed_at(path.key)
    if path.kind == "cores":
        return party.device.cores
    if path.kind == "steps":
        return _parameter_value(scenario, path)
    if path.kind == "power":
        part, _, link_type = path.key.partition(".")
        value = party.device.power.radios.get(link_type) if link_type else getattr(party.device.power, part)
    else:
        value = _value_in(channel, path)
    return value.duration.mean if isinstance(value, Timing) else value


def _parameter_value(scenario: Scenario, path: Path) -> float | None:
    assert scenario.recipe
    if path.key == "threshold" and scenario.threshold:
        return scenario.threshold
    value = scenario.arguments.get(path.key, scenario.recipe.defaults[path.key])
    if isinstance(value, int | float):
        return value
    with suppress(InputError):
        return path.quantity.parse(value) if path.quantity and value else None
    return None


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
    if channel.uncertain:
        keys["uncertain"] = channel.ranges_without(path.key for path in changes)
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


def _party(user: int, party: Party, changes: Changes, copies: _Copies, link_types: set[str]) -> Party:
    """Where several paths concern her, the one that names her wins, and then one that names an operation."""
    own = [path for path in changes if path.kind not in ("link", "steps") and path.concerns(user)]
    speeds: dict[str, float] = {}
    powers: Changes = {}
    cores = party.device.cores
    for path in sorted(own, key=lambda path: (path.user is not None, bool(path.owners), path.key)):
        if path.kind == "power":
            powers[path] = changes[path]
        elif path.kind == "cores":
            cores = int(changes[path])
        elif path.key:
            speeds[path.key] = changes[path]
        else:
            speeds = {"": changes[path]}
    device = party.device
    if powers:
        copy = _with_powers(device, powers, link_types)
        device = copies.setdefault((id(device), *powers), copy)
    if cores != device.cores:
        device = copies.setdefault((id(device), cores), device.model_copy(update={"cores": cores}))
    return replace(party, device=device, speeds=tuple(sorted(speeds.items())))


def _with_powers(device: Device, changes: Changes, link_types: set[str]) -> Device:
    """A copy with these powers, in mW. Each takes the place of the finer figures that would override it."""
    power, states = device.power, device.states
    for path, milliwatts in changes.items():
        part, _, link_type = path.key.partition(".")
        update: dict[str, Any] = {part: power.radios | {link_type: milliwatts} if link_type else milliwatts}
        if part == "radio" and link_types & power.radios.keys():
            update["radios"] = {kind: mw for kind, mw in power.radios.items() if kind not in link_types}
        if part == "busy":
            states = {
                state: {algorithm: _without_powers(times) for algorithm, times in algorithms.items()}
                for state, algorithms in states.items()
            }
        power = power.model_copy(update=update)
    return device.model_copy(update={"power": power, "states": states})


def _without_powers(times: AlgorithmTimes) -> AlgorithmTimes:
    def powered(timings: Mapping[str, Timing]) -> dict[str, Timing]:
        own = {name: timing for name, timing in timings.items() if timing.power is not None}
        return {name: timing.model_copy(update={"power": None}) for name, timing in own.items()}

    update: dict[str, Any] = dict(powered(times.operations))
    if first := powered(times.first):
        update["first"] = times.first | first
    return times.model_copy(update=update)
