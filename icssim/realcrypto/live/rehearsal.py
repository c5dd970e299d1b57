"""Measuring a group of processes on contracts that mean nothing, to predict the one that does."""

import os
import time
from collections.abc import Mapping
from statistics import fmean
from typing import Any, NamedTuple

from icssim.engines.planning import build_workload
from icssim.protocols.graph import CREATE, HASH, TRANSFER, VERIFY
from icssim.realcrypto.live.conductor import Conductor
from icssim.realcrypto.live.processes import Group
from icssim.realcrypto.machine import UNMEASURED, Samples, machine_scenario
from icssim.scenario import Scenario

_TRANSFERS_WANTED = 40
_MOST_PROLONGATIONS = 4
# A task is slower after a pause, so a rehearsal needs pauses too, but longer ones change little.
_LONGEST_RTT_MS = 20.0


class Rehearsal(NamedTuple):
    """What each task took in ms, with the messages that start and end it."""

    create_ms: list[float]
    verify_ms: list[float]
    transfer_overhead_ms: list[float]
    """Beyond the injected round trip."""
    hashing_ms: list[float]
    """A task of hashes, in which the messages far outweigh the hashes. Empty without chains."""

    def scenario(self, asked: Scenario, rtt_ms: float, keys: Mapping[str, Any]) -> Scenario:
        """The scenario that was asked for, with these times."""
        transfers_ms = [rtt_ms + overhead for overhead in self.transfer_overhead_ms]
        hash_ms: Samples = UNMEASURED
        counts = [task.repeats for task in asked.graph().tasks if task.kind == HASH]
        if counts:
            # The model charges by the hash, so the time of a task is spread over its mean number of them.
            hash_ms = [task_ms / fmean(counts) for task_ms in self.hashing_ms]
        return machine_scenario(self.create_ms, self.verify_ms, transfers_ms, hash_ms, **keys)


def rehearse(group: Group, keys: Mapping[str, Any], prolongations: int, rtt_ms: float) -> Rehearsal:
    """`keys` are those of the scenario, apart from its length."""
    if callable(keys["schedule"]):  # a user's function need not work for a shorter contract
        keys = {**keys, "schedule": "parallelized"}
    fewest_levels = 2 if group.chained else 1  # one level has no hash
    levels = min(prolongations, _MOST_PROLONGATIONS if len(group.users) < 5 else fewest_levels)

    def sign(levels: int, delay_ms: float) -> dict[str, list[float]]:
        scenario = machine_scenario(UNMEASURED, UNMEASURED, [delay_ms], prolongations=levels, **keys)
        workload = build_workload(scenario)
        group.agree(os.urandom(32), [int(1000 * time.time())] * levels, None)
        conductor = Conductor(group, workload, delay_ms, None)
        conductor.run()
        return conductor.took_ms

    sign(2, 0.0)  # a process's first calls are many times slower than the rest
    delay_ms, rehearsal = min(rtt_ms, _LONGEST_RTT_MS), Rehearsal([], [], [], [])
    while len(rehearsal.transfer_overhead_ms) < _TRANSFERS_WANTED:
        took_ms = sign(levels, delay_ms)
        rehearsal.create_ms.extend(took_ms[CREATE])
        rehearsal.verify_ms.extend(took_ms[VERIFY])
        rehearsal.hashing_ms.extend(took_ms[HASH])
        rehearsal.transfer_overhead_ms.extend(took - delay_ms for took in took_ms[TRANSFER])
    return rehearsal
