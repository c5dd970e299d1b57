"""Measuring a group of processes on contracts that mean nothing, to predict the one that does."""

import os
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from icssim.protocols.graph import CREATE, TRANSFER, VERIFY
from icssim.realcrypto.conductor import Conductor
from icssim.realcrypto.group import Group
from icssim.realcrypto.machine import UNMEASURED, machine_scenario
from icssim.workload.planning import build_workload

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


def rehearse(group: Group, keys: Mapping[str, Any], prolongations: int, rtt_ms: float) -> Rehearsal:
    """`keys` are those of the scenario, apart from its length."""

    def sign(levels: int, delay_ms: float) -> dict[str, list[float]]:
        scenario = machine_scenario(UNMEASURED, UNMEASURED, [delay_ms], prolongations=levels, **keys)
        workload = build_workload(scenario)
        group.agree(os.urandom(32), [int(1000 * time.time())] * levels, None)
        conductor = Conductor(group, workload, delay_ms, None)
        conductor.run()
        return conductor.took_ms

    sign(2, 0.0)  # a process's first calls are many times slower than the rest
    delay_ms, rehearsal = min(rtt_ms, _LONGEST_RTT_MS), Rehearsal([], [], [])
    while len(rehearsal.transfer_overhead_ms) < _TRANSFERS_WANTED:
        levels = min(prolongations, _MOST_PROLONGATIONS if len(group.users) < 5 else 1)
        took_ms = sign(levels, delay_ms)
        rehearsal.create_ms.extend(took_ms[CREATE])
        rehearsal.verify_ms.extend(took_ms[VERIFY])
        rehearsal.transfer_overhead_ms.extend(took - delay_ms for took in took_ms[TRANSFER])
    return rehearsal
