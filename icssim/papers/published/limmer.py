"""Limmer, Dressler, Gonzalez: Evaluation of real-time aspects of multiparty security on low-power devices."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from icssim.papers.exhibit import Exhibit
from icssim.papers.sources import constant_device, elapsed_ms, group, profile_ms, rank_of
from icssim.profiles.catalogue import load
from icssim.profiles.channel import Channel
from icssim.reports.plots.panels import bars, curves
from icssim.studies.run import run

_DEVICE, _CHANNEL, _ALGORITHM = "nokia-6630", "gsm-2s", "ecdsa-160"
_PROTOCOLS = {"AKE1": "ake1", "TGDH": "tgdh", "LLK": "llk", "MTI/A0": "mti-a0"}
_EVENTS = ("setup", "join", "leave")
_OPERATIONS = {"signing": "create", "verifying": "verify", "key generation": "keygen"}
_GROUP_SIZES = range(2, 11)


def _setting(row: str, users: int, **keys: Any) -> dict[str, Any]:
    protocol, event = row.split()
    defaults = {"devices": [_DEVICE], "channel": _CHANNEL, "algorithm": _ALGORITHM}
    return defaults | {"protocol": _PROTOCOLS[protocol], "event": event, "users": users} | keys


def _multiplication_ms() -> float:
    return profile_ms(_DEVICE, _ALGORITHM, "multiply")


def _message_ms() -> float:
    return load(Channel, _CHANNEL).round_trip(_DEVICE, _DEVICE)[0].duration.mean


def unit_time(row: str, _: str) -> float:
    return (_message_ms() if row == "message" else _multiplication_ms()) / 1000


def multiplications_in(row: str, _: str) -> float:
    return profile_ms(_DEVICE, _ALGORITHM, _OPERATIONS[row]) / _multiplication_ms()


def multiplications(row: str, column: str) -> float:
    instant = Channel.model_validate({"name": "instant", "rtt": 0, "shared": False, "broadcast": True})
    return elapsed_ms(**_setting(row, **group(column), channel=instant)) / _multiplication_ms()


def messages(row: str, column: str) -> float:
    instant = constant_device(_ALGORITHM, multiply=0, create=0, verify=0)
    return elapsed_ms(**_setting(row, **group(column), devices=[instant])) / _message_ms()


def seconds(row: str, column: str) -> float:
    return elapsed_ms(**_setting(row, **group(column))) / 1000


def rank(protocol: str, event: str) -> float:
    return rank_of(protocol, {name: seconds(f"{name} {event}", "n=5") for name in _PROTOCOLS})


def largest_waiting_group(protocol: str, _: str) -> float:
    def manager_waits(users: int) -> bool:
        result = run(**_setting(f"{protocol} setup", users))
        manager_ms = result.per_user["cpu_ms"][0]
        return bool(result.time_ms["mean"] > manager_ms + _message_ms() + 1e-6)

    return max(filter(manager_waits, _GROUP_SIZES), default=0)


def exhibits() -> Iterator[Exhibit]:
    table = pd.DataFrame(
        {
            "protocol": protocol,
            "event": event,
            "members": n,
            "time_s": seconds(f"{protocol} {event}", f"n={n}"),
        }
        for event in _EVENTS
        for protocol in _PROTOCOLS
        for n in _GROUP_SIZES[event == "leave" :]
    )
    five = table[table["members"] == 5]
    yield Exhibit(
        "limmer-figure-2b",
        "Figure 2b: key agreement among five members",
        f"On `{_DEVICE}` over `{_CHANNEL}`. TGDH has the tree level that Table 1 leaves out.",
        five,
        lambda: bars(five, x="event", y="time_s", colour="protocol"),
    )
    yield Exhibit(
        "limmer-figure-3",
        "Figure 3: key agreement by group size",
        "For a join or a leave, the size is the one before. LLK and MTI/A0 leave in the same time.",
        table,
        lambda: curves(table, x="members", y="time_s", colour="protocol", panel="event"),
    )
