"""Castiglione et al.: Engineering a Secure Mobile Messaging Framework."""

import math
from collections.abc import Iterator
from statistics import fmean

import pandas as pd

from icssim.base.algorithms import lookup
from icssim.papers.exhibit import Exhibit
from icssim.papers.sources import alone, profile_ms, run_bundled
from icssim.profiles.catalogue import load
from icssim.profiles.device import Device

_DEVICE = "nokia-n95"
_BUILDS = {
    "ECDSA": ("standard",),
    "ECDSA_OPT1": ("mutable-integers",),
    "ECDSA_OPT2": ("optimised",),
    "RSA": ("standard",),
    "RSA_OPT1": ("mutable-integers", "optimised"),
}
_OPERATIONS = {"signing": "create", "verifying": "verify"}


def _sizes(family: str) -> list[int]:
    algorithms = map(lookup, load(Device, _DEVICE).states["standard"])
    return sorted(algorithm.size for algorithm in algorithms if algorithm.family == family)


def _signing_ms(build: str, bits: int) -> list[float]:
    algorithm = f"{build.split('_')[0]}-{bits}"
    return [profile_ms(_DEVICE, algorithm, "create", state) for state in _BUILDS[build]]


def signing(row: str, build: str) -> list[float]:
    return _signing_ms(build, int(row.split()[build.startswith("RSA")].strip("()")))


def paired_key(curve: str, _: str) -> float:
    return _sizes("rsa")[_sizes("ecdsa").index(int(curve))]


def additions(_: str, build: str) -> float:
    bits = 160
    if build == "ECDSA":
        return bits / 2
    return min(math.ceil(bits / w) * (1 - 2.0**-w) - 1 + 2.0**w - 2 for w in range(1, 9))


def power(algorithm: str, column: str) -> list[float]:
    """The one figure of a family serves for its every key size and build."""
    device, wanted = load(Device, _DEVICE), (lookup(algorithm).family, _OPERATIONS[column.split()[1]])
    return [
        (entry.timing.power or device.power.busy or math.nan) / 1000
        for entry in device.entries()
        if (lookup(entry.algorithm).family, entry.operation) == wanted
    ]


def energy(algorithm: str, column: str) -> float:
    result = alone(_DEVICE, algorithm, (_OPERATIONS[column.split()[1]], 1))
    return float(result.per_user["computing_mj"][0]) / 1000


def _ratio(build: str, other: str, bits: int) -> float:
    return _signing_ms(build, bits)[0] / _signing_ms(other, bits)[0]


def speed_up(build: str, bits: str) -> float:
    return _ratio("ECDSA", build, int(bits))


def mean_saving(build: str, _: str) -> float:
    return fmean(100 * (1 - _ratio(build, "RSA", bits)) for bits in _sizes("rsa"))


def share(row: str, bits: str) -> float:
    return 100 * _ratio("ECDSA_OPT2", row.removeprefix("of "), int(bits))


def exhibits() -> Iterator[Exhibit]:
    results = {
        name: run_bundled("secure-sms", algorithm=name) for name in ("rsa-1024", "dsa-1024", "ecdsa-160")
    }
    table = pd.DataFrame(
        {
            "algorithm": algorithm,
            "bytes": result.counts["bytes"],
            "SMS_parts": result.counts["frames"],
            "time_s": result.time_ms["mean"] / 1000,
            "sender_mj": result.per_user["computing_mj"][0],
            "receiver_mj": result.per_user["computing_mj"][1],
        }
        for algorithm, result in results.items()
    )
    text = (
        "The scenario `secure-sms`: two public keys, then 80 bytes of signed text. The time rests on an "
        "assumed 5 s a part. The energy is that of computing alone, since the paper gives no radio power."
    )
    yield Exhibit("castiglione-secure-sms", "A signed SMS", text, table, summary=table)
