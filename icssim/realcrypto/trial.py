"""Trials of the model: all parties in one process, taking turns, so that any number fits on one core.

A machine's speed can change by half within milliseconds. So each call of a party has a calibration
call right beside it, and each run is predicted from the calibration calls that were made during it.
"""

import os
import random
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import numpy as np

from icssim.base.arrays import Floats
from icssim.engines.batch_engine import BatchEngine
from icssim.engines.sampler import Sampler
from icssim.engines.simpy_engine import execute
from icssim.protocols.graph import CREATE, TRANSFER, VERIFY, Task
from icssim.realcrypto.certificates import Authority
from icssim.realcrypto.contract import Agreement, to_unix_ms
from icssim.realcrypto.party import Party
from icssim.realcrypto.stopwatch import Calibrator, Stopwatch
from icssim.signers import PrivateKey
from icssim.workload.precedence import Precedence
from icssim.workload.work import Leg
from icssim.workload.workload import Workload

_LEVEL = timedelta(hours=4)
_REPLICATIONS = 200

Calls = Mapping[str, Sequence[float]]
"""The times of calls in ms, by operation."""


class TrialRun(NamedTuple):
    """One run."""

    predicted_ms: float
    measured_ms: float
    calibration: Calls
    sign_calls: int
    verify_calls: int


def _certified(keys: Sequence[PrivateKey], prolongations: int, stopwatch: Stopwatch) -> dict[int, Party]:
    expiries = [datetime.now(UTC) + level * _LEVEL for level in range(1, prolongations + 1)]
    authority = Authority(expiries[-1])
    certificates = tuple(authority.issue(user, key.public) for user, key in enumerate(keys, 1))
    agreement = Agreement(bytes(32), authority.certificate, certificates, tuple(map(to_unix_ms, expiries)))
    return {user: Party(user, key, agreement, stopwatch.clock) for user, key in enumerate(keys, 1)}


class Trial:
    """One case, to be run many times. Only the workload's graph and order count, not its times."""

    def __init__(
        self,
        workload: Workload,
        prolongations: int,
        keys: Sequence[PrivateKey],
        calibration_keys: Sequence[PrivateKey],
        stopwatch: Stopwatch,
    ) -> None:
        self._workload, self._engine, self._stopwatch = (
            workload,
            BatchEngine(Precedence.of(workload)),
            stopwatch,
        )
        self._parties = _certified(keys, prolongations, stopwatch)
        self._calibrator = Calibrator(calibration_keys, stopwatch)
        self._coin, self._generator = random.Random(), np.random.default_rng()

    def run(self) -> TrialRun:
        parties, contract_sha256 = self._parties.values(), os.urandom(32)
        for party in parties:
            party.start_over(contract_sha256)
        # Other work has run since the last trial, and the model's calls are warm ones.
        self._calibrator.create()
        self._calibrator.verify()
        calibration: dict[str, list[float]] = {CREATE: [], VERIFY: []}
        durations = [self._perform(task, calibration) for task in self._workload.graph.tasks]
        return TrialRun(
            predict(self._engine, calibration, self._generator),
            execute(self._workload, durations).time_ms,
            calibration,
            sum(party.sign_calls for party in parties),
            sum(party.verify_calls for party in parties),
        )

    def _perform(self, task: Task, calibration: dict[str, list[float]]) -> tuple[float, ...]:
        """Do a task for real, and return the length of its legs. A transfer takes no time."""
        if task.kind == TRANSFER:
            sender, peer = self._parties[task.user], self._parties[task.peer]
            peer.receive(sender.release(task.signatures))
            sender.receive(peer.release(task.reply))
            return (0.0,)
        if not task.computes:
            return ()
        party, (signer, level), creates = self._parties[task.user], task.signatures[0], task.kind == CREATE
        calibrate = self._calibrator.create if creates else self._calibrator.verify
        # The second of two calls finds the processor's caches warm, so chance decides which is second.
        if calibrate_first := self._coin.getrandbits(1):
            calibration[task.kind].append(calibrate())
        took_ns = party.create(level) if creates else party.verify(signer, level)
        if not calibrate_first:
            calibration[task.kind].append(calibrate())
        return (self._stopwatch.to_ms(took_ns),)


class _Dealer(Sampler):
    """Deals the calibration calls out to the tasks, shuffled anew for each replication.

    A run has few of them. Drawn with replacement, two users would often get the same time, and the wait
    for the slower one would come out too short.
    """

    def __init__(self, calls: Calls, generator: np.random.Generator, replications: int) -> None:
        super().__init__(0, 0, replications)
        self._undealt = {
            operation: generator.permuted(np.tile(np.array(times, float), (replications, 1)), axis=1).T
            for operation, times in calls.items()
        }

    def draw(self, leg: Leg, row: int, count: int = 1) -> Floats:
        operation = leg.stream.rpartition("/")[2]
        undealt = self._undealt[operation]
        self._undealt[operation] = undealt[count:]
        return undealt[:count]


def predict(
    engine: BatchEngine, calls: Calls, generator: np.random.Generator, replications: int = _REPLICATIONS
) -> float:
    """The simulator's mean time, if each task takes as long as another of these calls."""
    return float(engine.run(_Dealer(calls, generator, replications)).mean())
