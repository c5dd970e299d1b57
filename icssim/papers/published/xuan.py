"""Xuan, Du, Chen: Comparison Research on Digital Signature Algorithms in Mobile Web Services."""

from collections.abc import Iterator

import pandas as pd

from icssim.papers.exhibit import Exhibit
from icssim.papers.sources import alone, profile_ms, rank_of, run_bundled

_DEVICE = "wtk-emulator"
_OPERATIONS = {"keygen": "keygen", "signing": "create", "verifying": "verify"}
_MOST_SIGNATURES = 100


def by_speed(row: str, column: str) -> float:
    algorithm, speed = row.split(" at ")
    return profile_ms(_DEVICE, algorithm, _OPERATIONS[column], f"vm-{speed}")


def by_key_size(algorithm: str, column: str) -> float:
    return by_speed(f"{algorithm} at 1000", column)


def _elapsed_ms(algorithm: str, *operations: tuple[str, int]) -> float:
    return float(alone(_DEVICE, algorithm, *operations).time_ms["mean"])


def key_and_signature(algorithm: str, _: str) -> float:
    return _elapsed_ms(algorithm, ("keygen", 1), ("create", 1)) / 60_000


def rank(algorithm: str, column: str) -> float:
    operations = [(_OPERATIONS[name], 1) for name in column.split(" and ")]
    return rank_of(
        algorithm, {name: _elapsed_ms(name, *operations) for name in ("DSA1024", "RSA1024", "ECDSA160")}
    )


def signatures_a_key(algorithm: str, _: str) -> float:
    for signatures in range(1, _MOST_SIGNATURES):
        work = ("keygen", 1), ("create", signatures)
        if _elapsed_ms("rsa-1024", *work) < _elapsed_ms(algorithm, *work):
            return signatures - 1
    return float("nan")


def exhibits() -> Iterator[Exhibit]:
    table = pd.DataFrame(
        {
            "client_signs_with": algorithm,
            "with_a_key_at_hand_s": run_bundled("signed-request", algorithm=algorithm).time_ms["mean"] / 1000,
            "with_a_new_key_s": run_bundled("signed-request-keygen", algorithm=algorithm).time_ms["mean"]
            / 1000,
        }
        for algorithm in ("dsa-1024", "rsa-1024", "ecdsa-160")
    )
    text = (
        "The scenarios `signed-request` and `signed-request-keygen`, on the emulator over `gsm-2s`. "
        "The response is always signed with RSA-1024."
    )
    yield Exhibit("xuan-signed-request", "A signed request to a web service", text, table, summary=table)
