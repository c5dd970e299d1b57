"""Which paths hold where a flag and the file speak of the same number. The flag wins."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from icssim.base.documents import BadKeyError, blaming, key_of
from icssim.base.errors import InputError
from icssim.scenario.changes import number_at
from icssim.scenario.media import LOSS_KEYS, OWN_TIMERS, TIMER_KEYS, is_tcp
from icssim.scenario.paths import CHANNEL_KEYS, Path, find_path
from icssim.scenario.request import Request
from icssim.scenario.resolved import Scenario

_Spellings = dict[Path, str]
"""Each path as it was written."""
_Entries = dict[Path, tuple[str, Any]]
"""Each path as it was written, and its value."""


def paths_in_force(request: Request, scenario: Scenario, written: dict[str, Any]) -> dict[str, Any]:
    """The values to set in a scenario that has none set yet: the flags', and the file's that they leave."""
    given = _paths_of_flags(request, scenario, written)
    values = {}
    for path, (name, value) in _paths_of_file(request, scenario, written).items():
        if not any(_covers(flag, path) for flag in given):
            values[name] = value
            values |= _narrowed_to_party(scenario, path, given, written)
    return values | {name: written[name] for name in given.values()}


def with_ranges_in_force(request: Request, scenario: Scenario) -> Scenario:
    """With the flags' ranges, and the file's for other numbers that the scenario still has."""
    written = scenario.settings.uncertain
    if not written:
        return scenario
    of_flags = [name for name in written if name not in request.file_ranges]
    of_file = [name for name in written if name in request.file_ranges]
    of_file = [name for name in of_file if not _is_of_replaced_channel(request, scenario, name)]
    names = _found(scenario, of_file, "uncertain") | _found(scenario, of_flags, "uncertain")
    kept = {name: written[name] for name in names.values()}
    return replace(scenario, settings=scenario.settings.model_copy(update={"uncertain": kept or None}))


def _paths_of_flags(request: Request, scenario: Scenario, written: dict[str, Any]) -> _Spellings:
    """Those of `--set`. One that repeats another flag, or would do nothing, is refused."""
    given = _found(scenario, [name for name in written if name not in request.file_paths])
    for path, name in given.items():
        if _is_said_by_key(request, path):
            raise BadKeyError(("set", name), f"--{path.key} gives this number too; keep one")
        is_idle = path.key in TIMER_KEYS and is_tcp(scenario.media[path.medium].channel)
        if is_idle and not request.compares_channels:
            raise BadKeyError(("set", name), f"{OWN_TIMERS}; leave it out, or use a link over UDP")
    return given


def _paths_of_file(request: Request, scenario: Scenario, written: dict[str, Any]) -> _Entries:
    """The file's, without those whose number a flag gives, by itself or through the profile that it names."""
    names = [name for name in written if name in request.file_paths]
    names = [name for name in names if not _is_of_replaced_channel(request, scenario, name)]
    kept: _Entries = {}
    for path, name in _found(scenario, names).items():
        if _is_said_by_key(request, path) or _is_said_by_channel(request, scenario, path):
            continue
        users = [user for user in range(1, len(scenario.parties) + 1) if path.concerns(user)]
        others = [user for user in users if not _is_said_by_device(request, scenario, path, user)]
        if others == users:
            kept[path] = name, written[name]
            continue
        for user in others:
            hers = find_path(scenario, f"{path.name}.{scenario.parties[user - 1].name}")
            kept.setdefault(hers, (hers.name, written[name]))
    return kept


def _found(scenario: Scenario, names: list[str], key: str = "set") -> _Spellings:
    spellings: _Spellings = {}
    for name in names:
        with blaming((key, name)):
            first = spellings.setdefault(find_path(scenario, name), name)
            if first != name:
                raise InputError(f"is another spelling of {first}; keep one")
    return spellings


def _is_said_by_key(request: Request, path: Path) -> bool:
    """Whether a flag such as `--loss` or `--rtt` gives this number."""
    if path.kind != "link" or path.key not in (*LOSS_KEYS, "rtt") or not request.is_given(path.key):
        return False
    is_general = path.name.startswith("link.")
    return is_general or (path.key in LOSS_KEYS and request.reaches_links(path.key))


def _is_of_replaced_channel(request: Request, scenario: Scenario, name: str) -> bool:
    """Whether the path names a key that the channel of a flag lacks, such as BLE's interval on Wi-Fi."""
    is_replaced = request.is_given("channel") or request.is_given("rtt")
    if not is_replaced or key_of(name.partition(".")[0]) != "link":
        return False
    try:
        find_path(scenario, name)
    except InputError:
        return True
    return False


def _is_said_by_channel(request: Request, scenario: Scenario, path: Path) -> bool:
    """Whether the channel that a flag names states this number. Loss is the scenario's own, and stays."""
    if not request.is_given("channel") or not path.name.startswith("link.") or path.key in LOSS_KEYS:
        return False
    channel = scenario.media[path.medium].channel
    owner = channel if path.key in CHANNEL_KEYS else channel.link or channel
    return path.key in owner.model_fields_set


def _is_said_by_device(request: Request, scenario: Scenario, path: Path, user: int) -> bool:
    """Whether the device that a flag names for this user states the power. No profile states a `speed`."""
    if path.kind != "power" or not request.gives_device(scenario.parties[user - 1].name):
        return False
    return number_at(scenario, path._replace(user=user)) is not None


def _covers(flag: Path, other: Path) -> bool:
    """Whether the flag's path names every number that the other does."""
    same_subject = (flag.kind, flag.medium) == (other.kind, other.medium) and flag.user in (None, other.user)
    return same_subject and flag.owners in ((), other.owners) and _key_covers(flag.key, other.key)


def _key_covers(key: str, other: str) -> bool:
    """The empty key is every operation, and `radio` every type of radio."""
    return key in ("", other) or (key == "radio" and other.startswith("radios."))


def _narrowed_to_party(
    scenario: Scenario, kept: Path, given: _Spellings, written: dict[str, Any]
) -> dict[str, Any]:
    """The flags' paths for everyone, repeated for the one party that a path of the file names.

    A party's own path beats everyone's. So for `--set speed.verify` to beat a file's `speed.wallet`, it must
    also be set as `speed.wallet.verify`.
    """
    if kept.user is None:
        return {}
    party, values = scenario.parties[kept.user - 1].name, {}
    for flag, name in given.items():
        if flag.user is None and flag.kind == kept.kind and _key_covers(kept.key, flag.key):
            hers = f"speed.{party}.{flag.key}" if flag.kind == "speed" else f"{flag.name}.{party}"
            with suppress(InputError):  # her device may lack the operation
                if find_path(scenario, hers) not in given:
                    values[hers] = written[name]
    return values
