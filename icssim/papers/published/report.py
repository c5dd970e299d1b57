"""Stini, Baselt, Mauve: Feasibility of Incremental Contract Signing."""

from statistics import fmean
from typing import Any

from icssim.base.algorithms import algorithm_name, lookup
from icssim.papers.report_figures import BASES, PHONES, exhibits
from icssim.papers.sources import constant_device, elapsed_ms, group, profile_ms
from icssim.profiles.catalogue import load
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.profiles.timing import Timing
from icssim.studies.run import run

__all__ = ["exhibits"]

_MODELS = PHONES | {"K800i": "sony-ericsson-k800i"}
_STATES = {"idle": "online-powered", "full-load": "fullload-unpowered"}
_GENERIC = "generic-2009"
_MOST_PROLONGATIONS = 20


def _setting(algorithm: str = "rsa-1024", **keys: Any) -> dict[str, Any]:
    """Table IV's phone, no time for messages and the report's open ring, unless the keys say otherwise."""
    defaults = {"schedule": "parallelized", "prolongations": 1, "devices": [_GENERIC], "channel": "ideal"}
    return defaults | {"algorithm": algorithm, "closing": False} | keys


def _count(what: str, **keys: Any) -> float:
    return run(**_setting(**keys)).counts[what] or 0


def _inner(device: str, algorithm: str, state: str | None = None) -> float:
    return profile_ms(device, algorithm, "verify", state) / profile_ms(device, algorithm, "create", state)


def _outer(device: str, algorithm: str, state: str | None = None) -> float:
    base = BASES[lookup(algorithm).family]
    return profile_ms(device, algorithm, "create", state) / profile_ms(device, base, "create", state)


def inner_ratio(phone: str, column: str) -> list[float]:
    algorithms = ("ecdsa-192", "ecdsa-239", "ecdsa-256") if column == "ECDSA" else (column,)
    return [_inner(PHONES[phone], algorithm, state) for algorithm in algorithms for state in _STATES.values()]


def outer_ratio(_: str, algorithm: str) -> list[float]:
    able = [
        name for name in PHONES.values() if lookup(algorithm).family not in load(Device, name).unsupported
    ]
    return [_outer(phone, algorithm, state) for phone in able for state in _STATES.values()]


def outer_ratio_of_phones(algorithm: str, _: str) -> list[float]:
    return outer_ratio("", algorithm)


def creation(phone: str, column: str) -> float:
    algorithm, state = column.split()
    return profile_ms(PHONES[phone], algorithm, "create", _STATES[state])


def increase(phone: str, column: str) -> float:
    algorithm = column.split()[0]
    return 100 * (creation(phone, f"{algorithm} full-load") / creation(phone, f"{algorithm} idle") - 1)


def mean_increase(*_: str) -> float:
    both = [increase(phone, algorithm) for phone in ("M600i", "5800xm") for algorithm in BASES.values()]
    return fmean([*both, increase("6300", "RSA512")])


def inter_algorithm(phone: str, column: str) -> float:
    state = column.split()[1]
    return creation(phone, f"ECDSA192 {state}") / creation(phone, f"RSA512 {state}")


def rounded_input(algorithm: str, column: str) -> float:
    if column == "base in ms":
        return profile_ms(_GENERIC, BASES[lookup(algorithm).family], "create")
    return (_inner if column == "inner ratio" else _outer)(_GENERIC, algorithm)


def prolongation(algorithm: str, column: str) -> float:
    return elapsed_ms(**_setting(algorithm, **group(column)))


def ecdsa_over_rsa(_: str, column: str) -> float:
    return prolongation("ecdsa-192", column) / prolongation("rsa-1024", column)


def processing(row: str, column: str) -> float:
    spelling, inner = row.split(" at ")
    algorithm = algorithm_name(spelling)
    device = constant_device(algorithm, create=1, verify=float(inner))
    return elapsed_ms(**_setting(algorithm, devices=[device], **group(column)))


def _pair(channel: str, sender: str, replier: str) -> Timing:
    return load(Channel, channel).round_trip(_MODELS[sender], _MODELS[replier])[0]


def round_trip(row: str, statistic: str) -> float:
    return float(getattr(_pair("bluetooth-2009", *row.split(" to ")), statistic))


def round_trip_by_payload(row: str, statistic: str) -> list[float]:
    phone, payload = row.split()
    channels = [f"bluetooth-2009-{payload}"]
    if row == "6300 1kb":  # Table V lacks this pair, so its channel borrows it
        channels.append("bluetooth-2009")
    return [getattr(_pair(channel, phone, phone), statistic) for channel in channels]


def _median_ms(phone: str, payload: str) -> float:
    return round_trip_by_payload(f"{phone} {payload}", "median")[0]


def bandwidth(phone: str, payload: str) -> float:
    return int(payload.removesuffix("kb")) * 1024 * 8 / _median_ms(phone, payload)


def payload_factor(phone: str, _: str) -> float:
    return _median_ms(phone, "4kb") / _median_ms(phone, "0kb")


def assumed_round_trip(*_: str) -> float:
    return _pair("bluetooth-600ms", "E50", "6300").duration.mean


def messages(schedule: str, column: str) -> float:
    return _count("messages", schedule=schedule, prolongations=10, **group(column))


def messages_with_closing(schedule: str, column: str) -> float:
    return _count("messages", schedule=schedule, prolongations=10, closing=True, **group(column))


def communication(schedule: str, column: str) -> float:
    instant = constant_device("rsa-1024", create=0, verify=0)
    keys = _setting(schedule=schedule, prolongations=10, devices=[instant], channel="bluetooth-600ms")
    return elapsed_ms(**keys, **group(column)) / 1000


def signatures(schedule: str, column: str) -> float:
    return _count("signatures", schedule=schedule, **group(column))


def effort(_: str, column: str) -> float:
    return 100 * signatures("semi-sequential", column) / signatures("parallelized", column)


def signatures_saved(row: str, _: str) -> float:
    return 100 - effort("", row)


def time_saved(algorithm: str, column: str, channel: str = "ideal") -> float:
    semi_sequential, parallelized = (
        elapsed_ms(**_setting(algorithm, schedule=schedule, channel=channel, **group(column)))
        for schedule in ("semi-sequential", "parallelized")
    )
    return 100 * (1 - semi_sequential / parallelized)


def time_saved_with_link(algorithm: str, column: str) -> float:
    return time_saved(algorithm, column, "bluetooth-600ms")


def first_saving(algorithm: str, column: str) -> float:
    saving = (g for g in range(1, _MOST_PROLONGATIONS) if time_saved(algorithm, f"{column} g={g}") > 0)
    return next(saving, float("nan"))


def semi_sequential_time(row: str, column: str) -> float:
    size = group(column)
    rounds = signatures("semi-sequential", column) / size["users"]
    total = elapsed_ms(**_setting(schedule="semi-sequential", **size))
    return total / (rounds if row == "per round" else int(size["prolongations"]))


def piggybacked_time(schedule: str, column: str) -> float:
    two, three = (elapsed_ms(**_setting(schedule=schedule, prolongations=g, **group(column))) for g in (2, 3))
    return three - two
