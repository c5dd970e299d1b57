"""Each measurement as a scenario of steps, run through `icssim.run` as a user's would be."""

import csv
from collections.abc import Iterator
from itertools import cycle, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from icssim.profiles.channel import Channel
from icssim.studies.run import run
from icssim.studies.run.result import Result

_REPLICATIONS = 20_000
_IDLE_MS = 2500
_ANY_DEVICE: dict[str, Any] = {"device": "nrf52840", "algorithm": "ecdsa-256"}  # no step computes

_LORA = {"type": "lora", "payload_bytes": 255, "header_bytes": 0}
_BLE = {"type": "ble", "interval": "30 ms"}
_RADIOS: dict[str, tuple[str, dict[str, Any]]] = {
    "lora-sf7": ("lora", _LORA | {"spreading_factor": 7, "bandwidth": "250 kHz", "coding_rate": "4/5"}),
    "lora-sf11": (
        "lora",
        _LORA
        | {"spreading_factor": 11, "bandwidth": "62.5 kHz", "coding_rate": "4/6", "low_data_rate": False},
    ),
    "ble-nrf52840": ("ble-nrf52840", _BLE | {"phy": 2, "packet_bytes": 251}),
    "ble-esp32-nimble": ("ble-esp32", _BLE | {"phy": 1, "packet_bytes": 204}),
    # The bundled ieee-802154, less the 0.544 ms of its acknowledgement.
    "ieee802154": (
        "ieee-802154",
        {"type": "linear", "per_byte": "0.032 ms", "frame_bytes": 127, "per_frame": "2.272 ms"},
    ),
}
_STACKS: dict[str, tuple[str, dict[str, Any]]] = {
    "ble-nrf54": ("ble-2m", {}),
    "ble-nrf54-duplex": ("ble-2m", {}),
    "ble-phone": ("ble-phone", {"link.phy": 1}),
    "nfc-readers": ("nfc-106", {}),
}
_QUANTILES = {"median": 0.5, "p75": 0.75, "p95": 0.95}

Row = dict[str, str]
Step = dict[str, Any]


class Replayed(NamedTuple):
    """One measured figure, and the simulator's."""

    case: str
    statistic: str
    setting: str
    measured_ms: float
    predicted_ms: float
    low_ms: float | None = None
    high_ms: float | None = None
    """The run's plausible range, where it has one. Being that of the mean, it does not apply to a tail."""

    @property
    def error(self) -> float:
        """Negative where the simulator is too fast."""
        return self.predicted_ms / self.measured_ms - 1


def measured_rows() -> list[tuple[str, Row]]:
    """Every measurement, with the name of its file."""
    rows = []
    for name in _REPLAYS:
        lines = Path(__file__).with_name(f"{name}.csv").read_text(encoding="utf-8").splitlines()
        rows += [(name, row) for row in csv.DictReader(lines)]
    return rows


def replay(name: str, row: Row) -> list[Replayed]:
    """Simulate one row of the file of this name."""
    return list(_REPLAYS[name](row))


def _run(steps: list[Step], replications: int, **channel: Any) -> Result:
    users = max(max(step.get("from", 0), step.get("to", 0)) for step in steps)
    profile = Channel.model_validate({"name": "measured", **channel})
    return run(steps=steps, users=users, channel=profile, replications=replications, **_ANY_DEVICE)


def _ends_ms(result: Result) -> tuple[float, ...]:
    return (result.plausible["low_ms"], result.plausible["high_ms"]) if result.plausible else ()


def _quantiles(case: str, setting: str, row: Row, result: Result, *statistics: str) -> Iterator[Replayed]:
    for statistic in statistics:
        predicted_ms = float(np.quantile(result.times_ms, _QUANTILES[statistic], method="inverted_cdf"))
        ends_ms = _ends_ms(result) if statistic == "median" else ()
        yield Replayed(case, statistic, setting, float(row[f"{statistic}_ms"]), predicted_ms, *ends_ms)


def _request_and_reply(row: Row) -> list[Step]:
    return [
        {"from": 1, "to": 2, "bytes": int(row["request_bytes"])},
        {"wait": float(row.get("cpu_ms", 0))},
        {"from": 2, "to": 1, "bytes": int(row["reply_bytes"])},
    ]


def _all_to_all(row: Row) -> list[Step]:
    hosts = range(1, int(row["hosts"]) + 1)
    steps = []
    for number in range(int(row["rounds"])):
        for sender in hosts:
            others = [host for host in hosts if host != sender]
            last_round = [f"{number - 1}-{other}-{sender}" for other in others if number]
            for receiver in others:
                message = {"from": sender, "to": receiver, "bytes": int(row["request_bytes"])}
                steps.append(message | {"id": f"{number}-{sender}-{receiver}", "after": last_round})
    return steps


def _untimed_and_timed(row: Row) -> tuple[list[Step], list[Step]]:
    """The steps that came before the stopwatch started, and those that it timed."""
    exchange = _request_and_reply(row)
    match row["case"]:
        case "all-to-all":
            return [], _all_to_all(row)
        case "tcp-again":
            return exchange, exchange
        case "tcp-after-idle":
            return [*exchange, *exchange, {"wait": _IDLE_MS}], exchange
    return [], exchange


def _ip_setting(row: Row) -> str:
    return (
        f"{row['request_bytes']} and {row['reply_bytes']} bytes, rtt {row['rtt_ms']} ms, loss {row['loss']}"
    )


def _linux(row: Row) -> Iterator[Replayed]:
    case, loss = row["case"], float(row["loss"])
    link: dict[str, Any] = {"type": "ip", "rate": f"{row['rate_bit_s']} bit/s", "rtt": row["rtt_ms"]}
    setting = f"{_ip_setting(row)}, {row['rate_bit_s']} bit/s"
    if case == "udp":
        link["transport"] = "udp"
    if case == "all-to-all":
        link["connected"] = True
        setting += f", {row['hosts']} hosts, {row['rounds']} rounds, shared: {row['shared']}"
    channel = {"link": link, "shared": row["shared"], "loss": loss}
    untimed, timed = _untimed_and_timed(row)
    if loss:
        result = _run(timed, _REPLICATIONS, **channel)
        yield from _quantiles("tcp-lossy", setting, row, result, "median", "p95")
        return
    predicted_ms = _run(untimed + timed, 1, **channel).times_ms[0]
    if untimed:
        predicted_ms -= _run(untimed, 1, **channel).times_ms[0]
    yield Replayed(case, "min", setting, float(row["min_ms"]), float(predicted_ms))


def _tls(row: Row) -> Iterator[Replayed]:
    link = {"type": "ip", "rate": "1 Gbit/s", "rtt": row["rtt_ms"]}
    result = _run(_request_and_reply(row), _REPLICATIONS, link=link, loss=row["loss"])
    if float(row["loss"]):
        yield from _quantiles("paquin-lossy", _ip_setting(row), row, result, "median", "p75", "p95")
    else:
        yield from _quantiles("paquin", _ip_setting(row), row, result, "median")


def _radio(row: Row) -> Iterator[Replayed]:
    case, link = _RADIOS[row["link"]]
    result = _run([{"from": 1, "to": 2, "bytes": int(row["bytes"])}], _REPLICATIONS, link=link)
    yield from _quantiles(case, f"{row['link']}, {row['bytes']} bytes", row, result, "median", "p95")


def _dtls(row: Row) -> Iterator[Replayed]:
    result = run(row["scenario"])
    measured_ms, predicted_ms = float(row["mean_ms"]), result.time_ms["mean"]
    yield Replayed("dtls", "mean", row["scenario"], measured_ms, predicted_ms, *_ends_ms(result))


def _messages_in_turn(row: Row) -> list[Step]:
    """Two parties take turns, and each computes before she answers."""
    steps: list[Step] = []
    turns = zip_longest(row["bytes"].split(), row["computing_ms"].split())
    for (size, computing_ms), (sender, receiver) in zip(turns, cycle([(1, 2), (2, 1)])):
        steps.append({"from": sender, "to": receiver, "bytes": int(size)})
        if computing_ms:
            steps.append({"wait": float(computing_ms)})
    return steps


def _stack(row: Row) -> Iterator[Replayed]:
    """A bundled channel, with just the settings that the source gives."""
    case, setting, steps = row["case"], row["setting"], _messages_in_turn(row)
    if case == "ble-nrf54-duplex":
        steps = [step | {"after": []} for step in steps]
    channel, paths = _STACKS[case]
    if row["interval_ms"]:
        paths = paths | {"link.interval": row["interval_ms"], "link.mtu": row["mtu"]}
        setting += f", interval {row['interval_ms']} ms, MTU {row['mtu']}"
    result = run(steps=steps, users=2, channel=channel, set=paths, **_ANY_DEVICE)
    yield from _quantiles(case, setting, row, result, "median")


_REPLAYS = {"linux": _linux, "tls": _tls, "radios": _radio, "dtls": _dtls, "stacks": _stack}
