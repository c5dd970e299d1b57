"""Parties by name: where the names come from, and flags such as `--device wallet=nrf52840`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from icssim.base.documents import key_of
from icssim.base.errors import InputError, suggest
from icssim.profiles.catalogue import anchored
from icssim.protocols.steps import CHOSEN, EVERYONE, Steps

Values = dict[str, Any]


def names_in_steps(steps: Any) -> tuple[str, ...]:
    """The parties of steps that are not yet checked, as they first appear. Numbers and `all` name no one."""
    if isinstance(steps, Steps):
        steps = steps.to_list()
    if not isinstance(steps, list | tuple):
        return ()
    names: dict[str, None] = {}
    for step in steps:
        written = {key_of(key): value for key, value in step.items()} if isinstance(step, Mapping) else {}
        for key in ("at", "from", "to"):
            parties = [str(party) for party in _listed(written.get(key, ()))]
            reserved = (EVERYONE, CHOSEN) if key == "to" else (EVERYONE,)
            names |= dict.fromkeys(party for party in parties if key_of(party) not in reserved)
    return () if all(name.isdecimal() for name in names) else tuple(names)


def _listed(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else [value]


def _assignments(given: Values, one: str, several: str) -> list[tuple[str, str]]:
    """Each `PARTY=VALUE` under these two keys as a pair, and any other value with no party."""
    written = _listed(given[several]) if several in given else [given.get(one)]
    pairs = []
    for each in written:
        party, separator, value = each.partition("=") if isinstance(each, str) else ("", "", "")
        pairs.append((party, value) if separator else ("", value))
    return pairs


def _check_once(pairs: list[tuple[str, str]], names: tuple[str, ...], flag: str) -> None:
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    parties = [party if party in names else by_number.get(party, party) for party, _ in pairs]
    if twice := [party for party in parties if parties.count(party) > 1]:
        raise InputError(f"--{flag} is given twice for {twice[0]}; keep one")


def _device_flags(given: Values, names: tuple[str, ...]) -> tuple[dict[str, str], list[Any]]:
    """The devices that `PARTY=DEVICE` gives, by a party's name or else her number, and the others."""
    written = _listed(given.get("devices", given.get("device", ())))
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    assigned, others = [], []
    for each in written:
        is_assignment = isinstance(each, str) and "=" in each and not Path(each).is_file()
        party, _, device = each.partition("=") if is_assignment else ("", "", "")
        party = party if party in names else by_number.get(party, party)
        if names and party and party not in names:
            raise InputError(f"no party is called {party!r}; {suggest(party, names)}")
        if device and (party in names or party.isdecimal()):
            assigned.append((party, device))
        else:
            others.append(each)
    _check_once(assigned, names, "device")
    return dict(assigned), others


def assigned_devices(given: Values, names: tuple[str, ...]) -> tuple[str, ...]:
    """The parties that `PARTY=DEVICE` names, if the others keep the file's devices."""
    assigned, others = _device_flags(given, names)
    return () if others else tuple(assigned)


def assign_devices(given: Values, file: Values, names: tuple[str, ...], folder: Path) -> Values:
    """Let `PARTY=DEVICE` replace one party's device. The others get the one for everyone, or the file's."""
    assigned, others = _device_flags(given, names)
    if not assigned:
        return given
    if len(others) > 1:
        raise InputError("--device is given twice for everyone; keep one, or write PARTY=DEVICE")
    rest = {key: value for key, value in given.items() if key != "device"}
    everyone, kept = (others[0], {}) if others else _devices_in(file, folder)
    devices = kept | assigned
    if everyone and not names:  # only `users` tells how many the others are
        return rest | {"device": everyone, "devices": devices}
    names = names or tuple(kept)
    if not names:
        raise InputError("the other users have no device; give them one with --device DEVICE")
    _device_flags(given, names)  # refuses a number past the file's list
    devices = {name: devices.get(name, everyone) for name in names}
    if lacking := [name for name, device in devices.items() if not device]:
        raise InputError(f"{lacking[0]} has no device; give it one with --device {lacking[0]}=DEVICE")
    return rest | {"devices": devices}


def _devices_in(file: Values, folder: Path) -> tuple[Any, Values]:
    """A file's device for everyone, and those of single parties by their names or numbers."""
    everyone, group = file.get("device"), file.get("devices", {})
    if not isinstance(group, Mapping) and len(_listed(group)) == 1:
        everyone, group = group, {}
    members = group.items() if isinstance(group, Mapping) else enumerate(group, 1)
    own = {str(party): _anchored(device, folder) for party, device in members if device}
    return everyone and _anchored(everyone, folder), own


def _anchored(device: Any, folder: Path) -> Any:
    """A list is an axis here, which a sweep file may hold."""
    found = [anchored(each, folder) for each in _listed(device)]
    return found[0] if len(found) == 1 else found


def assign_states(given: Values, file: Values, names: tuple[str, ...]) -> Values:
    """Let `PARTY=STATE` set the state of one party, by name or number, and keep the file's for the others."""
    assigned = _assignments(given, "state", "states")
    if not assigned or not all(party in names or party.isdecimal() for party, _ in assigned):
        return given
    _check_once(assigned, names, "state")
    rest = {key: value for key, value in given.items() if key not in ("state", "states")}
    if "state" in given and "states" in given:
        rest["state"] = given["state"]
    before = file.get("states", {})
    if not isinstance(before, Mapping) and len(_listed(before)) == 1:
        rest.setdefault("state", _listed(before)[0])
        before = {}
    elif not isinstance(before, Mapping):
        before = {str(number): state for number, state in enumerate(before, 1)}
    if "state" in file:
        rest.setdefault("state", file["state"])
    changed = dict(assigned)
    kept = {party: state for party, state in before.items() if str(party) not in changed}
    return rest | {"states": kept | changed}


def assign_batteries(given: Values, file: Values, names: tuple[str, ...]) -> Values:
    """Let `PARTY=CAPACITY` set the battery of one party, and keep everyone's for the others."""
    written = [given["battery"]] if "battery" in given else []
    assigned, for_everyone = [], []
    for each in (*written, *_listed(given.get("batteries", ()))):
        if isinstance(each, Mapping):
            assigned += [(str(party), capacity) for party, capacity in each.items()]
        elif isinstance(each, str) and "=" in each:
            party, _, capacity = each.partition("=")
            assigned.append((party.strip(), capacity))
        else:
            for_everyone.append(each)
    if len(for_everyone) > 1:
        raise InputError("--battery is given twice for everyone; keep one, or write PARTY=CAPACITY")
    if not assigned:
        return given
    _check_once(assigned, names, "battery")
    if for_everyone:
        return given | {"battery": for_everyone[0], "batteries": dict(assigned)}
    before = file.get("batteries")
    kept = {str(party): each for party, each in before.items()} if isinstance(before, Mapping) else {}
    rest = {key: value for key, value in given.items() if key != "battery"}
    if "battery" in file:
        rest["battery"] = file["battery"]
    return rest | {"batteries": kept | dict(assigned)}
