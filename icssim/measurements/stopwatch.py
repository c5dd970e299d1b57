"""Timing this machine by the report's method (Sections VII-B and VII-C)."""

import hashlib
import math
import os
import platform
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import TypeVar

import numpy as np

from icssim import signers
from icssim.measurements.findings import Reading
from icssim.measurements.quality import retries_at_random

MESSAGE_BYTES = 128
HASH = "sha-256"
SHORTEST_TIMING_MS = 0.5
_MOST_REPEATS = 1_000
_OPERATIONS = ("keygen", "create", "verify")
Result = TypeVar("Result")


class BadSignatureError(RuntimeError):
    """A signature that was just created does not verify, so the machine's times mean nothing."""


def _timed(call: Callable[[int], Result], repeats: int) -> tuple[float, list[Result]]:
    """The mean time of `repeats` calls inside one timer, and what they returned."""
    start = time.perf_counter_ns()
    results = [call(index) for index in range(repeats)]
    return (time.perf_counter_ns() - start) / 1e6 / repeats, results


@dataclass
class _Test:
    """One algorithm's key, and its times so far."""

    algorithm: str
    key: signers.PrivateKey
    repeats: dict[str, int] = field(default_factory=lambda: dict.fromkeys(_OPERATIONS, 1))
    times: dict[str, list[float]] = field(default_factory=lambda: {name: [] for name in _OPERATIONS})
    first: dict[str, float] = field(default_factory=dict)

    def prepare(self) -> None:
        """Time the first calls, then find how many calls of each operation fill the timer."""
        self.first = self.sign_and_verify()
        trials = [self.sign_and_verify() for _ in range(3)]
        quickest = {operation: min(trial[operation] for trial in trials) for operation in self.first}
        if not retries_at_random(self.algorithm, "keygen"):
            quickest["keygen"] = min(self.generate_key() for _ in range(2))
        for operation, ms in quickest.items():
            # Averaging calls that retry would hide the long tail that a deadline depends on.
            if not retries_at_random(self.algorithm, operation):
                self.repeats[operation] = min(math.ceil(SHORTEST_TIMING_MS / max(ms, 1e-6)), _MOST_REPEATS)

    def generate_key(self) -> float:
        # Only the library's call is timed: wrapping a P-256 key takes twice as long as generating it.
        generate = signers.key_generator(self.algorithm)
        ms, keys = _timed(lambda _: generate(), self.repeats["keygen"])
        self.key = signers.PrivateKey(keys[-1])
        self.sign_and_verify()  # a key's first use fills its caches
        return ms

    def sign_and_verify(self) -> dict[str, float]:
        count, sign, verify = self.repeats["create"], self.key.sign, self.key.public.verify
        messages = [os.urandom(MESSAGE_BYTES) for _ in range(count)]
        create_ms, signatures = _timed(lambda index: sign(messages[index]), count)
        verify_ms, verdicts = _timed(
            lambda index: verify(signatures[index % count], messages[index % count]), self.repeats["verify"]
        )
        verdicts += [verify(signatures[index], messages[index]) for index in range(len(verdicts), count)]
        if not all(verdicts):
            raise BadSignatureError(
                f"a new {self.algorithm} signature does not verify; check the machine and its library"
            )
        return {"create": create_ms, "verify": verify_ms}

    def run_round(self, renews_key: bool) -> None:
        if renews_key:
            self.times["keygen"].append(self.generate_key())
        for operation, ms in self.sign_and_verify().items():
            self.times[operation].append(ms)

    def readings(self) -> list[Reading]:
        note = (
            "this key is too weak to use, and is for measurement only"
            if signers.is_weak(self.algorithm)
            else None
        )
        first = {operation: _rounded(ms) for operation, ms in self.first.items()}
        return [
            Reading(
                self.algorithm,
                name,
                np.array([*map(_rounded, times)]),
                first=first.get(name),
                warm=True,
                note=note,
            )
            for name, times in self.times.items()
        ]


@dataclass
class _HashTest:
    """SHA-256 of one block: the 32 bytes of the hash before, as in a hash chain."""

    times: list[float] = field(default_factory=list)

    def prepare(self) -> None:
        self.hash_chain()

    def hash_chain(self) -> float:
        link = os.urandom(32)
        start = time.perf_counter_ns()
        for _ in range(_MOST_REPEATS):
            link = hashlib.sha256(link).digest()
        return (time.perf_counter_ns() - start) / 1e6 / _MOST_REPEATS

    def run_round(self, renews_key: bool) -> None:
        self.times.append(self.hash_chain())

    def readings(self) -> list[Reading]:
        return [Reading(HASH, "hash", np.array([*map(_rounded, self.times)]), warm=True)]


def _rounded(ms: float) -> float:
    """Further digits would be noise, and would double the file."""
    return float(f"{ms:.4g}")


def measure(
    algorithms: Sequence[str], rounds: int, keys: int, progress: Callable[[int, int], None]
) -> list[Reading]:
    """Run each algorithm once a round, so that a disturbance falls on all alike."""
    tests: list[_Test | _HashTest] = []
    steps = len(algorithms) * (rounds + 1)
    for algorithm in algorithms:
        tests.append(_HashTest() if algorithm == HASH else _Test(algorithm, signers.generate_key(algorithm)))
        tests[-1].prepare()
        progress(len(tests), steps)
    renewals = {index * rounds // keys for index in range(keys)}
    for index in range(rounds):
        for done, test in enumerate(tests, 1):
            test.run_round(renews_key=index in renewals)
            progress((index + 1) * len(tests) + done, steps)
    return [reading for test in tests for reading in test.readings()]


def machine_details() -> dict[str, str]:
    """What the times depend on. The host's name is left out, because profiles get published."""
    cpuinfo = Path("/proc/cpuinfo")
    model = (
        re.search(r"(?m)^(?:model name|Model)\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    )
    processor = model[1] if model else platform.processor() or "unknown processor"
    return {
        "processor": f"{processor}, {os.cpu_count()} logical cores",
        "system": f"{platform.system()} on {platform.machine()}",
        "python": f"{platform.python_implementation()} {platform.python_version()}",
        "library": signers.library_version(),
        "date": date.today().isoformat(),
    }
