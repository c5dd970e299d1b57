"""Looking at profiles."""

from typing import TYPE_CHECKING, Any

from icssim.base.files import PathLike
from icssim.profiles.catalogue import bundled, load_profile
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device, Entry
from icssim.profiles.durations import Samples
from icssim.profiles.links import LINK_TYPES, Link
from icssim.profiles.quantities import Quantity, quantities_of
from icssim.profiles.timing import Timing

if TYPE_CHECKING:
    import pandas as pd

_CHANNELS = "channels"  # the group of a bundled channel that names none
_GROUPS = (
    "cards and secure chips",
    "microcontrollers",
    "phones",
    "computers",
    _CHANNELS,
    "the papers' devices",
    "the papers' channels",
)


def list_profiles() -> "pd.DataFrame":
    """The bundled devices and channels, a row each: today's groups first, and the papers' last."""
    import pandas as pd

    profiles = [load_profile(name) for kind in (Device, Channel) for name in bundled(kind)]
    rows = [
        (each.name, type(each).__name__.lower(), each.description, each.source, each.group or _CHANNELS)
        for each in profiles
    ]
    rows.sort(key=lambda row: _GROUPS.index(row[-1]))
    return pd.DataFrame(rows, columns=["name", "kind", "description", "source", "group"])


def describe_profile(reference: PathLike | dict[str, Any]) -> dict[str, Any]:
    """A device's or channel's figures with their sources, as `profile show --json` prints them."""
    profile = load_profile(reference)
    common = profile.model_dump(include={"name", "group", "description", "source", "provenance", "details"})
    ranges = profile.uncertain if isinstance(profile, Device) else profile.ranges
    common["uncertain"] = {path: each.model_dump() for path, each in ranges.items()}
    return common | (_device(profile) if isinstance(profile, Device) else _channel(profile))


def _entry(device: Device, entry: Entry) -> dict[str, Any]:
    duration = entry.timing.duration
    first = device.times(entry.state, entry.algorithm).first.get(entry.operation)
    return {
        "state": entry.state,
        "algorithm": entry.algorithm,
        "operation": entry.operation,
        "mean_ms": duration.mean,
        "median_ms": duration.median,
        "first_ms": first.duration.mean if first else None,
        "samples": len(duration.values) if isinstance(duration, Samples) else 0,
        "power_mw": entry.timing.power,
        "provenance": entry.provenance,
        "source": entry.source,
    }


def _device(device: Device) -> dict[str, Any]:
    notes = [
        f"{algorithm}: {times.note}"
        for algorithms in device.states.values()
        for algorithm, times in algorithms.items()
        if times.note
    ]
    notes += [f"Cannot run {name}: {reason}." for name, reason in device.unsupported.items()]
    return {
        "entries": [_entry(device, entry) for entry in device.entries()],
        "power_mw": device.power.model_dump(include={"busy", "idle", "radio"}),
        "base_power_mw": device.power.base,
        "radios_mw": dict(device.power.radios),
        "power_source": device.power.source or device.source,
        "battery_mj": device.battery,
        "notes": [*device.notes, *dict.fromkeys(notes)],
    }


def _round_trip(timing: Timing) -> dict[str, float | None]:
    return {"min": timing.duration.minimum, "median": timing.duration.median, "mean": timing.duration.mean}


def link_settings(link: Link) -> dict[str, Any]:
    """A link's keys, each with its unit as a suffix. A duration is given by its mean."""
    quantities, settings = quantities_of(type(link)), {"type": link.type}
    for key, value in link:
        if value is not None:
            suffix = _unit_suffix(quantities[key]) if key in quantities else ""
            settings[key + suffix] = value.duration.mean if isinstance(value, Timing) else value
    return settings


def _unit_suffix(quantity: Quantity) -> str:
    """What a field's name ends in, such as `_ms` or `_bit_s`."""
    return "_" + quantity.unit.lower().replace("/", "_") if quantity.unit else ""


def link_in_words(settings: dict[str, Any]) -> str:
    """The `link` of `describe_profile`, under the keys and with the units that a file has."""
    quantities = quantities_of(LINK_TYPES[settings["type"]])
    by_field = {key + _unit_suffix(quantity): key for key, quantity in quantities.items()}
    words = []
    for field, value in settings.items():
        key = by_field.get(field, field)
        words.append(f"{key} {quantities[key].worded(value) if key in quantities else str(value).lower()}")
    return ", ".join(words)


def _channel(channel: Channel) -> dict[str, Any]:
    pairs = [
        {
            "sender": sender,
            "replier": replier,
            "rtt_ms": _round_trip(timing),
            "provenance": timing.provenance or channel.provenance,
            "source": timing.source or channel.source,
        }
        for sender, repliers in channel.pairs.items()
        for replier, timing in repliers.items()
    ]
    return {
        "rtt_ms": _round_trip(channel.rtt) if channel.rtt else None,
        "rtt_provenance": (channel.rtt and channel.rtt.provenance) or channel.provenance,
        "rtt_source": (channel.rtt and channel.rtt.source) or channel.source,
        "covers_bytes": channel.covers_bytes,
        "per_byte_ms": channel.per_byte,
        "one_way": None if channel.link else channel.one_way,
        "pairs": pairs,
        "link": link_settings(channel.link) if channel.link else None,
        "timeout_ms": channel.timeout,
        **channel.model_dump(include={"loss", "retries", "shared", "broadcast"}),
        "notes": list(channel.notes),
    }
