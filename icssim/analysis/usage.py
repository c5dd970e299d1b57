"""How long each device computes and has its radio on, and what energy that takes."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from icssim.engines.costs import Cost
from icssim.engines.sampler import samplers
from icssim.engines.simpy_engine import Execution
from icssim.engines.workload import Workload
from icssim.profiles.device import Power
from icssim.profiles.durations import Floats
from icssim.protocols.graph import TRANSFER


def _by_user() -> dict[int, float]:
    return defaultdict(float)


@dataclass
class Usage:
    """Means over replications, by user."""

    elapsed_ms: float
    channel_ms: float = 0.0
    cpu_ms: dict[int, float] = field(default_factory=_by_user)
    offline_ms: dict[int, float] = field(default_factory=_by_user)
    radio_ms: dict[int, float] = field(default_factory=_by_user)
    computing_mj: dict[int, float] = field(default_factory=_by_user)

    def charge(self, workload: Workload, index: int, busy_ms: float, radio_ms: float) -> None:
        task, cost = workload.graph.tasks[index], workload.costs[index]
        if task.kind == TRANSFER:
            self.channel_ms += busy_ms
            for user in (task.user, *task.receivers):
                self.radio_ms[user] += radio_ms
        elif task.computes:
            (self.offline_ms if cost.offline else self.cpu_ms)[task.user] += busy_ms
            self.computing_mj[task.user] += (
                math.nan if cost.power_mw is None else cost.power_mw * busy_ms / 1000
            )

    def waiting_ms(self, user: int) -> float:
        return max(self.elapsed_ms - self.cpu_ms[user], 0.0)

    def energy_mj(self, user: int, power: Power) -> dict[str, Any]:
        """The three parts. One without a power figure is None."""
        computing = self.computing_mj[user]
        return {
            "computing_mj": None if math.isnan(computing) else computing,
            "radio_mj": None if power.radio is None else power.radio * self.radio_ms[user] / 1000,
            "idle_mj": None if power.idle is None else power.idle * self.waiting_ms(user) / 1000,
        }


def usage_when_finished(workload: Workload, seed: int, times: Floats) -> Usage:
    """The means over the replications that finished, from the same draws that gave their times."""
    finished = np.isfinite(times)
    usage = Usage(float(times[finished].mean()))
    varying = [index for index, cost in enumerate(workload.costs) if _varies(cost)]
    busy, resting = dict.fromkeys(varying, 0.0), dict.fromkeys(varying, 0.0)
    done = 0
    for sampler in samplers(seed, 0, len(times)) if varying else ():
        kept = np.flatnonzero(finished[done : done + sampler.width])
        columns = slice(None) if len(kept) == sampler.width else kept
        done += sampler.width
        for index in varying:
            cost = workload.costs[index]
            for number, leg in enumerate(cost.legs):
                draw = (cost.stream, workload.rows[index], 1, number, leg)
                busy[index] += float(sampler.draw(*draw)[0, columns].sum())
                if leg.rest_ms:  # after a lost frame, the sender rests beyond the timeout with her radio off
                    for loss, lost in zip(leg.losses, sampler.lost_attempts(*draw), strict=True):
                        resting[index] += float(lost[0, columns].sum()) * (loss.lost_ms - loss.timeout_ms)
    count = int(finished.sum())
    for index, cost in enumerate(workload.costs):
        busy_ms = busy[index] / count if index in busy else sum(leg.mean_ms for leg in cost.legs)
        silent_ms = sum(leg.silent_ms for leg in cost.legs) + resting.get(index, 0.0) / count
        usage.charge(workload, index, busy_ms, busy_ms - silent_ms)
    return usage


def _varies(cost: Cost) -> bool:
    return any(leg.is_random for leg in cost.timed_legs)


def usage_until_stopped(workload: Workload, execution: Execution) -> Usage:
    """The usage in one replication that did not finish."""
    usage = Usage(execution.end_ms)
    for index, (cost, span) in enumerate(zip(workload.costs, execution.spans, strict=True)):
        if span:
            busy_ms = sum(leg.mean_ms for leg in cost.legs) if cost.offline else span.end_ms - span.start_ms
            usage.charge(workload, index, busy_ms, _radio_ms(cost, busy_ms))
    return usage


def _radio_ms(cost: Cost, busy_ms: float) -> float:
    """A span does not say how much of a lossy or resting transfer was silence, so that is unknown."""
    if not any(leg.silent_ms or leg.rest_ms for leg in cost.legs):
        return busy_ms
    return math.nan if _varies(cost) else sum(leg.fixed_ms - leg.silent_ms for leg in cost.legs)


def total_of_known(parts: Iterable[float | None]) -> float | None:
    known = [part for part in parts if part is not None and not math.isnan(part)]
    return sum(known) if known else None
