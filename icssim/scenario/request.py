"""Gathering a scenario's keys from a file, flags and the bundled defaults, remembering each one's origin."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from icssim.base.documents import BadKeyError, Document, blaming, key_of, read_bundled, read_document
from icssim.base.errors import InputError, suggest
from icssim.base.files import PathLike, bundled_folder
from icssim.base.yaml_reader import Location
from icssim.profiles.catalogue import Profile, kind_of, load
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.protocols import quorums
from icssim.scenario.by_party import (
    assign_batteries,
    assign_devices,
    assign_states,
    assigned_devices,
    names_in_steps,
)
from icssim.scenario.keys import KEYS

# A flag also displaces the file's other way of saying the same thing.
_RIVALS = {name: key.instead_of for name, key in KEYS.items() if key.instead_of} | {
    "prolongations": "validity"
}
_RIVALS |= {rival: key for key, rival in _RIVALS.items()}


def bundled_scenarios() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled_folder("scenarios").glob("*.yaml"))}


@dataclass(frozen=True)
class Request:
    """A scenario's keys as they were given, not yet checked. In a sweep, some are lists."""

    values: dict[str, Any]
    files: dict[str, Document]
    """The file that gave each key that was not a flag or an argument."""
    default_name: str | None = None
    """The bundled scenario that filled the gaps, if the user named none."""
    names: tuple[str, ...] = ()
    """The file's names for its parties, which outlast a flag that replaces their devices."""
    profiles: dict[Any, Any] = field(default_factory=dict)
    """Profiles already read, which the points of a sweep share."""
    file_paths: frozenset[str] = frozenset()
    """The paths of `set` that only the file gave."""
    file_ranges: frozenset[str] = frozenset()
    """The same of `uncertain`."""
    assigned: tuple[str, ...] = ()
    """The parties that `--device PARTY=DEVICE` named. The others keep the file's devices."""
    compares_channels: bool = False
    """Whether this is one point of several, which differ in their channel."""

    def with_values(self, **values: Any) -> "Request":
        """The request at one point of its axes."""
        merged = dict(self.values)
        for axis, value in values.items():
            name, _, path = axis.partition(".")
            merged[name] = {**merged.get(name, {}), path: value} if path else value
        channel, written = merged.get("channel"), self.values.get("channel")
        is_another = type(channel) is not type(written) or ("channel" in values and channel != written)
        return replace(self, values=merged, compares_channels=self.compares_channels or is_another)

    def without(self, *keys: str) -> "Request":
        values = {key: value for key, value in self.values.items() if key not in keys}
        return replace(
            self, values=values, files={key: self.files[key] for key in values if key in self.files}
        )

    def is_given(self, key: str) -> bool:
        """Whether a flag or an argument gave the key, and no file."""
        return key in self.values and key not in self.files

    def reaches_links(self, key: str) -> bool:
        """Whether a key on loss is a flag, and so wins over the file's `links` too."""
        return self.is_given(key) and "links" in self.files

    def gives_device(self, party: str) -> bool:
        """Whether a flag or an argument names this party's device."""
        if self.assigned:
            return party in self.assigned
        return self.is_given("device") or self.is_given("devices")

    def is_default(self, key: str) -> bool:
        return self.default_name is not None and key in self.files

    def folder(self, key: str) -> Path:
        """Where a path under this key starts from."""
        path = self.files[key].path if key in self.files else None
        return path.parent if path else Path()

    def profile(self, kind: type[Profile], reference: Any, location: Location) -> Profile:
        if isinstance(reference, kind):
            return reference
        folder = self.folder(str(location[0]))
        if (kind, reference, folder) not in self.profiles:
            with blaming(location):
                self.profiles[kind, reference, folder] = load(kind, reference, folder)
        return self.profiles[kind, reference, folder]  # type: ignore[no-any-return]

    def error(self, location: Location, message: str) -> InputError:
        key = key_of(location[0]) if location else ""
        if key in self.values and (key not in self.files or self.is_default(key)):
            return Document(self.values).error(location, message)
        file = None if self.default_name else next(iter(self.files.values()), None)
        if file is None:
            return Document(self.values).error(location, message)
        data = {written: self.values.get(key_of(written)) for written in file.data}
        return replace(file, data=data).error(location, message)


def missing_key(key: str, example: str) -> BadKeyError:
    return BadKeyError((), f"the key {key} is missing; add it, such as `{key}: {example}`, or give --{key}")


def _keys_of(document: Document) -> dict[str, Any]:
    known, values = list(KEYS), {}
    for written, value in document.data.items():
        key = key_of(written)
        if key not in known:
            raise document.error((written,), f"unknown key; {suggest(key, known)}")
        if key in values:
            raise document.error((written,), "this key is given twice; keep one")
        if value is None and document.path:
            raise document.error((written,), "has no value; give one, or remove the key")
        try:
            values[key] = _with_profiles(key, value)
        except InputError as error:
            raise document.error((written,), str(error)) from None
    return {key: value for key, value in values.items() if value is not None}


def _with_profiles(key: str, value: Any) -> Any:
    """A key's value, with a profile for each dict that stands where a profile's name can."""
    if key not in ("device", "devices", "channel", "links"):
        return value
    if isinstance(value, list | tuple):
        return [_with_profiles(key, each) for each in value]
    if key == "links" and isinstance(value, Mapping):
        return {name: _with_profiles(key_of(name), each) for name, each in value.items()}
    if key == "devices" and isinstance(value, Mapping) and not kind_of(value):  # its keys are the parties
        return {party: _with_profiles("device", each) for party, each in value.items()}
    if key == "links" or not isinstance(getattr(value, "profile", value), Mapping | Device | Channel):
        return value
    return load(Channel, value) if key == "channel" else load(Device, value)


def _read_scenario(scenario: PathLike) -> Document:
    bundled, path = bundled_scenarios(), Path(scenario)
    if str(scenario).lower() in bundled and not path.is_file():
        return read_bundled(bundled[str(scenario).lower()])
    if not path.exists() and not path.suffix:
        raise InputError(
            f"no file or bundled scenario is called {str(scenario)!r}; {suggest(path.name, bundled)}"
        )
    return read_document(path)


def for_one_run(keys: Mapping[str, Any]) -> dict[str, Any]:
    """One run has no axes, so there the argument `abort=[...]` can only mean that all take place."""
    if isinstance(keys.get("abort"), list | tuple) and keys.get("aborts") is None:
        return {**keys, "abort": None, "aborts": keys["abort"]}
    return dict(keys)


def functions_as_protocols(keys: Mapping[str, Any]) -> dict[str, Any]:
    """A function that makes steps is one more value of `protocol`, so that all compare along one key."""
    steps = keys.get("steps")
    functions = list(steps) if isinstance(steps, list | tuple) else [steps]
    if not functions or not all(map(callable, functions)):
        return dict(keys)
    protocols = [*_protocols(keys), *functions]
    others = {key: value for key, value in keys.items() if key != "steps"}
    return others | {"protocol": protocols if len(protocols) > 1 else protocols[0]}


def _protocols(keys: Mapping[str, Any]) -> list[Any]:
    given = keys.get("protocol")
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [given]


def _default_scenario(given: Mapping[str, Any]) -> str | None:
    """The bundled scenario that fills the gaps. A user's own steps have none."""
    names = [str(each).lower() for each in _protocols(given) if not callable(each)]
    if any(quorum in name for name in names for quorum in quorums.PROTOCOLS):
        return "phone-quorum"
    if names:
        return "key-agreement"
    return None if given.keys() & {"steps", "protocol"} else "three-phones"


def gather(scenario: PathLike | None, keys: Mapping[str, Any]) -> Request:
    """Lay the keys that were given over those of the file, or of a bundled default."""
    given = functions_as_protocols(_keys_of(Document(dict(keys))))
    default = None if scenario else _default_scenario(given)
    if scenario:
        file = _read_scenario(scenario)
    else:
        file = read_bundled(bundled_scenarios()[default]) if default else Document({})
    values = _keys_of(file)
    if "protocol" in given and values.pop("steps", None) and not any(map(callable, _protocols(given))):
        values.pop("finish", None)
    if default:
        values = {key: value for key, value in values.items() if key not in ("name", "description")}
    names = _party_names(values, given)
    assigned = assigned_devices(given, names)
    file_paths, file_ranges = (
        frozenset(_paths_of(values, key) - _paths_of(given, key)) for key in ("set", "uncertain")
    )
    given = assign_devices(given, values, names, file.path.parent if file.path else Path())
    given = assign_states(given, values, names)
    given = assign_batteries(given, values, names)
    for name in given.keys() & values.keys():
        both_mappings = isinstance(given[name], Mapping) and isinstance(values[name], Mapping)
        if KEYS[name].is_by_path and both_mappings:
            given[name] = {**values[name], **given[name]}
    kept = {key: value for key, value in values.items() if key not in given and _RIVALS.get(key) not in given}
    files = dict.fromkeys(kept, file)
    return Request(kept | given, files, default, names, {}, file_paths, file_ranges, assigned)


def _paths_of(values: dict[str, Any], key: str) -> set[str]:
    paths = values.get(key)
    return set(paths) if isinstance(paths, Mapping) else set()


def _party_names(values: dict[str, Any], given: dict[str, Any]) -> tuple[str, ...]:
    """The names of the file's devices; or where one device serves everyone, those that the steps use."""
    for keys in (values, given):
        if isinstance(keys.get("devices"), Mapping) and "device" not in keys:
            return tuple(map(str, keys["devices"]))
    devices = values.get("devices")
    if isinstance(devices, list) and len(devices) > 1 and "device" not in given:
        return ()
    return names_in_steps((values | given).get("steps"))
