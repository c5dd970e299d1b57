"""Gathering a scenario's keys from a file, flags and the bundled defaults, remembering each one's origin."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from icssim.base.documents import BadKeyError, Document, blaming, key_of, read_document
from icssim.base.errors import InputError, suggest
from icssim.base.files import PathLike, bundled_folder
from icssim.base.yaml_reader import Location
from icssim.profiles.catalogue import Profile, anchored, load
from icssim.scenario.settings import Settings

_DEFAULT_SIGNING, _DEFAULT_KEY_AGREEMENT = "three-phones", "key-agreement"
# A flag also displaces the file's other way of saying the same thing.
_RIVALS = {"device": "devices", "state": "states", "prolongations": "validity", "channel": "rtt"}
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

    def with_values(self, **values: Any) -> "Request":
        return replace(self, values=self.values | values)

    def without(self, *keys: str) -> "Request":
        values = {key: value for key, value in self.values.items() if key not in keys}
        return replace(
            self, values=values, files={key: self.files[key] for key in values if key in self.files}
        )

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
    known, values = Settings.known_keys(), {}
    for written, value in document.data.items():
        key = key_of(written)
        if key not in known:
            raise document.error((written,), f"unknown key; {suggest(key, known)}")
        if key in values:
            raise document.error((written,), "this key is given twice; keep one")
        if value is None and document.path:
            raise document.error((written,), "has no value; give one, or remove the key")
        values[key] = value
    return {key: value for key, value in values.items() if value is not None}


def _read_scenario(scenario: PathLike) -> Document:
    bundled, path = bundled_scenarios(), Path(scenario)
    if str(scenario).lower() in bundled and not path.is_file():
        return read_document(bundled[str(scenario).lower()])
    if not path.exists() and not path.suffix:
        raise InputError(
            f"no file or bundled scenario is called {str(scenario)!r}; {suggest(path.name, bundled)}"
        )
    return read_document(path)


def _named_devices(given: dict[str, Any], file: Document, named: Mapping[str, Any]) -> dict[str, Any]:
    """Let `name=device` replace the device of one named party, and keep the others."""
    assert file.path is not None
    devices = given["devices"] if "devices" in given else [given["device"]]
    if not isinstance(devices, list | tuple):
        return given
    assigned = [str(each).partition("=") for each in devices]
    rest = {key: value for key, value in given.items() if key not in ("device", "devices")}
    if all(name in named and device for name, _, device in assigned):
        kept = {name: anchored(device, file.path.parent) for name, device in named.items()}
        return rest | {"devices": kept | {name: device for name, _, device in assigned}}
    for name, separator, device in assigned:
        if separator and name not in named and not Path(f"{name}={device}").is_file():
            raise InputError(f"no party is called {name!r}; {suggest(name, named)}")
    return given


def gather(scenario: PathLike | None, keys: Mapping[str, Any]) -> Request:
    given = _keys_of(Document(dict(keys)))
    if scenario is None and "steps" in given:
        return Request(given, {})
    default = None if scenario else _DEFAULT_KEY_AGREEMENT if "protocol" in given else _DEFAULT_SIGNING
    file = read_document(bundled_scenarios()[default]) if default else _read_scenario(scenario or "")
    values = _keys_of(file)
    if default:
        values = {key: value for key, value in values.items() if key not in ("name", "description")}
    named = values.get("devices")
    names = tuple(named) if isinstance(named, Mapping) else ()
    if isinstance(named, Mapping) and given.keys() & {"device", "devices"}:
        given = _named_devices(given, file, named)
    kept = {key: value for key, value in values.items() if key not in given and _RIVALS.get(key) not in given}
    return Request(kept | given, dict.fromkeys(kept, file), default, names=names)
