"""Finding a profile by its bundled name or its path."""

from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from icssim.base.documents import Document, read_bundled, read_document
from icssim.base.errors import InputError, suggest
from icssim.base.files import PathLike, bundled_folder, count_as_input
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device

Profile = TypeVar("Profile", Device, Channel)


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


def _kind_of(document: Document) -> type[Device | Channel] | None:
    keys = {key.lower() for key in document.data}
    if "states" in keys:
        return Device
    return Channel if keys & {"rtt", "link"} else None


def _parse(document: Document, kind: type[Profile]) -> Profile:
    assert document.path is not None
    if (found := _kind_of(document)) not in (kind, None):
        raise InputError(
            f"{document.path}: is a {found.__name__.lower()}; give a {kind.__name__.lower()} here"
        )
    if not any(key.lower() == "name" for key in document.data):
        document.data["name"] = document.path.stem
    return document.parse(kind)


def load(kind: type[Profile], reference: PathLike | Profile, folder: Path = Path()) -> Profile:
    """A bundled profile by its name, or a file by its path from `folder`."""
    if isinstance(reference, Device | Channel):
        return reference
    if _bundled_name(reference) in bundled(kind):
        count_as_input(bundled(kind)[_bundled_name(reference)])  # an earlier call may have read it
        return cast(Profile, _load_bundled(kind, _bundled_name(reference)))
    return _parse(_read(reference, folder, kind.__name__.lower(), list(bundled(kind))), kind)


def load_profile(reference: PathLike) -> Device | Channel:
    """A device or a channel, whichever the name or the file turns out to be."""
    if _bundled_name(reference) in bundled(Device):
        return load(Device, reference)
    if _bundled_name(reference) in bundled(Channel):
        return load(Channel, reference)
    document = _read(reference, Path(), "profile", [*bundled(Device), *bundled(Channel)])
    return _parse(document, Channel) if _kind_of(document) is Channel else _parse(document, Device)


def anchored(reference: PathLike, folder: Path) -> PathLike:
    """A device's name or path from a file in `folder`, made usable from the working folder."""
    return reference if _bundled_name(reference) in bundled(Device) else folder / str(reference)
