"""What aborts leave behind."""

import math
from dataclasses import dataclass

from icssim.base.units import MS_PER_HOUR
from icssim.protocols.graph import CREATE, TRANSFER, VERIFY, Task
from icssim.studies.outcome import Outcome


@dataclass(frozen=True)
class Aborted:
    """One user's abort, and her largest advantage in any replication.

    The end and the waste are those of the whole first replication, and so the same for all its aborts.
    """

    user: int
    name: str
    time_ms: float
    took_effect: bool
    ended_ms: float
    wasted_signatures: int
    wasted_verifications: int
    wasted_messages: int
    wasted_cpu_ms: float
    max_advantage: int | None
    """None for a protocol without levels."""
    max_advantage_h: float | None


def describe_aborts(outcome: Outcome) -> list[Aborted]:
    """One for each user who aborts, the earliest first."""
    scenario, settings = outcome.scenario, outcome.settings
    if not scenario.aborts:
        return []
    execution, wasted = outcome.first_replication, _wasted(outcome)
    kinds = [task.kind for task, _ in wasted if task.repeats]
    described = []
    for user, time_ms in scenario.aborts.items():
        largest = outcome.max_advantages[user] if settings.schedule else None
        described.append(
            Aborted(
                user=user,
                name=scenario.parties[user - 1].name,
                time_ms=time_ms,
                took_effect=user in execution.silenced,
                ended_ms=execution.end_ms,
                wasted_signatures=kinds.count(CREATE),
                wasted_verifications=kinds.count(VERIFY),
                wasted_messages=kinds.count(TRANSFER),
                wasted_cpu_ms=sum((length_ms for task, length_ms in wasted if task.computes), 0.0),
                max_advantage=largest,
                max_advantage_h=in_hours(largest, settings.risk),
            )
        )
    return described


def in_hours(levels: int | None, risk_ms: float | None) -> float | None:
    """A lead in levels as the time for which it lets one party hold the others."""
    return levels * risk_ms / MS_PER_HOUR if levels is not None and risk_ms else None


def _wasted(outcome: Outcome) -> list[tuple[Task, float]]:
    """Work for a level that not everyone reached, with its length. Without levels, that is all work."""
    execution, workload = outcome.first_replication, outcome.workload
    if math.isfinite(execution.time_ms):
        return []
    common = min(outcome.levels(execution)) if outcome.settings.schedule else 0
    # For each signer, the lowest signature that covers the common level; it may itself be higher.
    needed: dict[int, int] = {}
    for task in workload.graph.tasks:
        for signer, level in task.signatures if task.kind == CREATE else ():
            if level >= common:
                needed[signer] = min(level, needed.get(signer, level))
    wasted = []
    for task, node in zip(workload.graph.tasks, workload.last_nodes, strict=True):
        span, carried = execution.spans[node], task.signatures + task.reply
        useful = common and (not carried or any(level <= needed[signer] for signer, level in carried))
        if span and not useful:
            wasted.append((task, span.end_ms - span.start_ms))
    return wasted
