"""Trials of the model: all parties in one process, taking turns, so that any number fits on one core.

A machine's speed can change by half within milliseconds. So each call of a party has a calibration
call right beside it, and each run is predicted from the calibration calls that were made during it.
"""

import os
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import numpy as np

from icssim.base.arrays import Floats
from icssim.engines.batch_engine import BatchEngine
from icssim.engines.planning import build_workload
from icssim.engines.precedence import Precedence
from icssim.engines.sampler import Sampler
from icssim.engines.simpy_engine import execute
from icssim.protocols.graph import CREATE, HASH, TRANSFER, Task
from icssim.realcrypto.contract.certificates import Authority
from icssim.realcrypto.contract.signed import Agreement, to_unix_ms
from icssim.realcrypto.parties import AnyParty, compute, new_party
from icssim.realcrypto.validate.timed_calls import Calibrator, Stopwatch
from icssim.scenario import Scenario
from icssim.signers import PrivateKey
from icssim.workload.work import Leg

_LEVEL = timedelta(hours=4)
_REPLICATIONS = 200

Calls = Mapping[str, Sequence[float]]
"""The times of calls in ms, by operation. Runs of hashes are timed by the step, and kept apart by length."""


class TrialRun(NamedTuple):
    """One run."""

    predicted_ms: float
    measured_ms: float
    calibration: Calls
    sign_calls: int
    verify_calls: int
    hash_calls: int


def _pool(operation: str, repeats: float) -> str:
    """In Python a call costs as much as a hash, so a long run is faster by the step than a short one."""
    return operation if repeats == 1 else f"{operation} x {repeats:g}"


def _certified(keys: Sequence[PrivateKey], scenario: Scenario, stopwatch: Stopwatch) -> dict[int, AnyParty]:
    prolongations = scenario.settings.prolongations or 0
    expiries = [datetime.now(UTC) + level * _LEVEL for level in range(1, prolongations + 1)]
    authority = Authority(expiries[-1])
    certificates = tuple(authority.issue(user, key.public) for user, key in enumerate(keys, 1))
    agreement = Agreement(bytes(32), authority.certificate, certificates, tuple(map(to_unix_ms, expiries)))
    return {
        user: new_party(user, key, agreement, scenario.is_chained, stopwatch.clock)
        for user, key in enumerate(keys, 1)
    }


class Trial:
    """One case, to be run many times. Only the scenario's graph and order count, not its times."""

    def __init__(
        self,
        scenario: Scenario,
        keys: Sequence[PrivateKey],
        calibration_keys: Sequence[PrivateKey],
        stopwatch: Stopwatch,
    ) -> None:
        self._workload, self._stopwatch = build_workload(scenario), stopwatch
        self._engine = BatchEngine(Precedence.of(self._workload))
        self._parties = _certified(keys, scenario, stopwatch)
        self._calibrator = Calibrator(calibration_keys, stopwatch)
        self._coin, self._generator = random.Random(), np.random.default_rng()

    def run(self) -> TrialRun:
        parties, contract_sha256 = self._parties.values(), os.urandom(32)
        for party in parties:
            party.start_over(contract_sha256)
        # Other work has run since the last trial, and the model's calls are warm ones.
        self._calibrator.create()
        self._calibrator.verify()
        calibration: dict[str, list[float]] = defaultdict(list)
        durations = [self._perform(task, calibration) for task in self._workload.graph.tasks]
        return TrialRun(
            predict(self._engine, calibration, self._generator),
            execute(self._workload, durations).time_ms,
            calibration,
            sum(party.sign_calls for party in parties),
            sum(party.verify_calls for party in parties),
            sum(party.hash_calls for party in parties),
        )

    def _perform(self, task: Task, calibration: dict[str, list[float]]) -> tuple[float, ...]:
        """Do a task for real, and return the length of its legs. A transfer takes no time."""
        if task.kind == TRANSFER:
            self._transfer(task)
            return (0.0,)
        if not task.computes or not task.repeats:
            return ()
        pool = calibration[_pool(task.kind, task.repeats)]
        # The second of two calls finds the processor's caches warm, so chance decides which is second.
        if calibrate_first := self._coin.getrandbits(1):
            pool.append(self._calibrate(task))
        took_ns = compute(self._parties[task.user], task.kind, task.signatures)
        if not calibrate_first:
            pool.append(self._calibrate(task))
        return (self._stopwatch.to_ms(took_ns),)

    def _transfer(self, task: Task) -> None:
        sender: Any = self._parties[task.user]
        signed_sent, signed_reply = task.full_signatures or (0, 0)
        sent = sender.release(task.signatures, signed_sent)
        for receiver in task.receivers:
            self._parties[receiver].receive(sent)
            sender.receive(self._parties[receiver].release(task.reply, signed_reply))

    def _calibrate(self, task: Task) -> float:
        if task.kind == HASH:
            return self._calibrator.hash(task.repeats)
        if task.kind == CREATE:
            return self._calibrator.create()
        return self._calibrator.verify()


class _Dealer(Sampler):
    """Deals the calibration calls out to the tasks, shuffled anew for each replication.

    A run has few of them. Drawn with replacement, two users would often get the same time, and the wait
    for the slower one would come out too short.
    """

    def __init__(self, calls: Calls, generator: np.random.Generator, replications: int) -> None:
        super().__init__(0, 0, slice(0))
        self.width = replications
        self._undealt = {
            operation: generator.permuted(np.tile(np.array(times, float), (replications, 1)), axis=1).T
            for operation, times in calls.items()
        }

    def draw(self, leg: Leg, row: int, count: int = 1) -> Floats:
        operation = _pool(leg.stream.rpartition("/")[2], leg.factor)
        undealt = self._undealt[operation]
        self._undealt[operation] = undealt[count:]
        dealt: Floats = undealt[:count] * leg.factor  # the factor is the number of hashes
        return dealt


def predict(
    engine: BatchEngine, calls: Calls, generator: np.random.Generator, replications: int = _REPLICATIONS
) -> float:
    """The simulator's mean time, if each task takes as long as another of these calls."""
    return float(engine.run(_Dealer(calls, generator, replications)).mean())
