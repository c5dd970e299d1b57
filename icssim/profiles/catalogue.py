"""Finding a profile by its bundled name or its path, or making one of a dict."""

import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from icssim.base.documents import Document, key_of, read_bundled, read_document
from icssim.base.errors import InputError, suggest
from icssim.base.files import PathLike, bundled_folder, count_as_input
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device

Profile = TypeVar("Profile", Device, Channel)
Written = Mapping[str, Any]
"""What a profile's file would hold."""
_LONGEST_NAME = 40


@cache
def bundled(kind: type[Device | Channel]) -> dict[str, Path]:
    """The files of the bundled devices or channels, by name."""
    folder = bundled_folder("device_profiles") / ("channels" if kind is Channel else "")
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


@cache
def _load_bundled(kind: type[Profile], name: str) -> Profile:
    return read_bundled(bundled(kind)[name]).parse(kind)


def _bundled_name(reference: PathLike) -> str:
    return str(reference).strip().lower()


def _read(reference: PathLike, folder: Path, wanted: str, choices: list[str]) -> Document:
    path = folder / Path(reference).expanduser()
    if path.name == str(reference) and path.suffix.lower() not in (".yaml", ".yml") and not path.is_file():
        raise InputError(
            f"no bundled {wanted} or file is called {path.name!r}; {suggest(path.name, choices)}"
        )
    return read_document(path)


def kind_of(written: Written) -> type[Device | Channel] | None:
    """The kind of profile that these keys describe, if any."""
    keys = set(map(key_of, written))
    if "states" in keys:
        return Device
    return Channel if keys & {"rtt", "link"} else None


def _parse(document: Document, kind: type[Profile]) -> Profile:
    if (found := kind_of(document.data)) not in (kind, None):
        raise document.error((), f"is a {found.__name__.lower()}; give a {kind.__name__.lower()} here")
    if "name" not in map(key_of, document.data):
        document.data["name"] = document.path.stem if document.path else _name_for(document.data, kind)
    return document.parse(kind)


def _name_for(written: Written, kind: type[Profile]) -> str:
    """A short dict is its own name, such as `rtt 5 ms`. A long one has a checksum, so that two differ."""
    words = str(written).translate(str.maketrans("", "", "{}':"))
    if len(words) <= _LONGEST_NAME:
        return words
    return f"{kind.__name__.lower()}-{zlib.crc32(words.encode()):08x}"


def load(kind: type[Profile], reference: PathLike | Written | Profile, folder: Path = Path()) -> Profile:
    """A bundled profile by its name, a file by its path from `folder`, or a dict of a file's keys."""
    reference = getattr(reference, "profile", reference)  # what `import_profile` returns
    if isinstance(reference, kind):
        return reference
    if isinstance(reference, Device | Channel):
        raise InputError(f"{reference.name} is no {kind.__name__.lower()}; give one here")
    if isinstance(reference, Mapping):
        return _parse(Document(dict(reference)), kind)
    if _bundled_name(reference) in bundled(kind):
        count_as_input(bundled(kind)[_bundled_name(reference)])  # an earlier call may have read it
        return cast(Profile, _load_bundled(kind, _bundled_name(reference)))
    return _parse(_read(reference, folder, kind.__name__.lower(), list(bundled(kind))), kind)


def load_profile(reference: PathLike | Written) -> Device | Channel:
    """A device or a channel, whichever the name or the file turns out to be."""
    if isinstance(reference, Mapping):
        return load(Channel, reference) if kind_of(reference) is Channel else load(Device, reference)
    if _bundled_name(reference) in bundled(Device):
        return load(Device, reference)
    if _bundled_name(reference) in bundled(Channel):
        return load(Channel, reference)
    document = _read(reference, Path(), "profile", [*bundled(Device), *bundled(Channel)])
    return _parse(document, Channel) if kind_of(document.data) is Channel else _parse(document, Device)


def anchored(reference: PathLike | Device, folder: Path) -> PathLike | Device:
    """A device's name or path from a file in `folder`, made usable from the working folder."""
    if isinstance(reference, Device) or _bundled_name(reference) in bundled(Device):
        return reference
    return folder / str(reference)
