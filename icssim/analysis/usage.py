"""How long each device computes and has its radio on, and what energy that takes."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from icssim.base.arrays import Floats
from icssim.engines.sampler import samplers
from icssim.engines.simpy_engine import Execution
from icssim.profiles.device import Power
from icssim.protocols.graph import TRANSFER
from icssim.workload.costs import Cost
from icssim.workload.workload import Workload

ENERGY_PARTS = ("computing_mj", "radio_mj", "idle_mj")


def _by_user() -> dict[int, float]:
    return defaultdict(float)


@dataclass
class Usage:
    """Means over replications, by user."""

    elapsed_ms: float
    on_air_ms: float = 0.0
    cpu_ms: dict[int, float] = field(default_factory=_by_user)
    offline_ms: dict[int, float] = field(default_factory=_by_user)
    radio_ms: dict[int, float] = field(default_factory=_by_user)
    computing_mj: dict[int, float] = field(default_factory=_by_user)

    def charge(self, workload: Workload, index: int, active_ms: float) -> None:
        """Add the time for which a task computes, or has the radios on."""
        task, cost = workload.graph.tasks[index], workload.costs[index]
        if task.kind == TRANSFER:
            self.on_air_ms += active_ms
            for user in (task.user, *task.receivers):
                self.radio_ms[user] += active_ms
        elif task.computes:
            (self.offline_ms if cost.offline else self.cpu_ms)[task.user] += active_ms
            self.computing_mj[task.user] += (
                math.nan if cost.power_mw is None else cost.power_mw * active_ms / 1000
            )

    def count_radios_once(self, workload: Workload, executions: Sequence[Execution]) -> None:
        """A radio is on only once while its transfers overlap. The executions show how much they do."""
        summed, covered = _by_user(), _by_user()
        for execution in executions:
            on_until = _by_user()
            pairs = zip(execution.spans, workload.graph.tasks, strict=True)
            transfers = [(span, task) for span, task in pairs if span and task.kind == TRANSFER]
            for span, task in sorted(transfers, key=lambda pair: pair[0].start_ms):
                for user in (task.user, *task.receivers):
                    summed[user] += span.end_ms - span.start_ms
                    covered[user] += max(span.end_ms - max(span.start_ms, on_until[user]), 0)
                    on_until[user] = max(on_until[user], span.end_ms)
        for user, total in summed.items():
            self.radio_ms[user] *= covered[user] / total if total else 1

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
    varying = [
        index for index, cost in enumerate(workload.costs) if any(leg.is_random for leg in cost.timed_legs)
    ]
    totals, done = dict.fromkeys(varying, 0.0), 0
    for sampler in samplers(seed, 0, len(times)) if varying else ():
        kept = np.flatnonzero(finished[done : done + sampler.width])
        columns = slice(None) if len(kept) == sampler.width else kept
        done += sampler.width
        for index in varying:
            cost = workload.costs[index]
            for number, leg in enumerate(cost.legs):
                draw = (cost.stream, workload.rows[index], 1, number, leg)
                totals[index] += float(sampler.draw(*draw)[0, columns].sum()) - leg.silent_ms * len(kept)
                if leg.rest_ms:
                    for loss, lost in zip(leg.losses, sampler.lost_attempts(*draw), strict=True):
                        totals[index] -= float(lost[0, columns].sum()) * loss.silent_ms
    count = int(finished.sum())
    for index, cost in enumerate(workload.costs):
        usage.charge(workload, index, totals[index] / count if index in totals else _mean_active_ms(cost))
    return usage


def usage_until_stopped(workload: Workload, executions: Sequence[Execution]) -> Usage:
    """The means over unfinished replications. A transfer is taken to have its usual share of silence."""
    usage = Usage(sum(execution.end_ms for execution in executions) / len(executions))
    for execution in executions:
        for index, (cost, span) in enumerate(zip(workload.costs, execution.spans, strict=True)):
            if span:
                usual_ms = sum(leg.mean_ms for leg in cost.timed_legs)
                active_ms = _mean_active_ms(cost) * span.held_ms / usual_ms if usual_ms else span.held_ms
                usage.charge(
                    workload, index, (_mean_active_ms(cost) if cost.offline else active_ms) / len(executions)
                )
    return usage


def _mean_active_ms(cost: Cost) -> float:
    return sum(
        leg.mean_ms - leg.silent_ms - sum(loss.mean_lost * loss.silent_ms for loss in leg.losses)
        for leg in cost.legs
    )


def total_of_known(parts: Iterable[float | None]) -> float | None:
    known = [part for part in parts if part is not None]
    return sum(known) if known else None
