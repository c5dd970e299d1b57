"""What an abort leaves behind."""

import math
from typing import Any

from icssim.base.units import MS_PER_HOUR
from icssim.engines.simulate import executions
from icssim.protocols.fairness import advantage
from icssim.protocols.graph import CREATE, VERIFY
from icssim.studies.outcome import Outcome


def describe_abort(outcome: Outcome) -> dict[str, Any]:
    """The first replication's end and waste, and the largest advantage in any replication."""
    scenario, settings = outcome.scenario, outcome.settings
    execution = outcome.first_replication[1]
    described = {
        "user": scenario.quitter,
        "time_ms": settings.abort.time_ms,
        "took_effect": execution.silenced,
        "ended_ms": execution.end_ms,
        **_wasted(outcome),
    }
    if settings.schedule:
        count = len(outcome.times.values) if outcome.times.completed < 1 else 1  # finished runs all end alike
        replications = executions(scenario, outcome.workload, 0, count)
        largest = max(advantage(outcome.levels(each), scenario.quitter) for _, each in replications)
        described["max_advantage"] = largest
        described["max_advantage_h"] = largest * settings.risk / MS_PER_HOUR if settings.risk else None
    return described


def _wasted(outcome: Outcome) -> dict[str, float]:
    """Work for a level that not everyone reached. A protocol without levels wastes all of it."""
    execution, tasks = outcome.first_replication[1], outcome.workload.graph.tasks
    common = min(outcome.levels(execution)) if outcome.settings.schedule else 0
    wasted = {"wasted_signatures": 0, "wasted_verifications": 0, "wasted_messages": 0, "wasted_cpu_ms": 0.0}
    if math.isfinite(execution.time_ms):
        return wasted
    # For each signer, the lowest signature that covers the common level; it may itself be higher.
    needed: dict[int, int] = {}
    for signer, level in (
        signature for task in tasks if task.kind == CREATE for signature in task.signatures
    ):
        if level >= common:
            needed.setdefault(signer, level)
    for task, span in zip(tasks, execution.spans, strict=True):
        carried = task.signatures + task.reply
        useful = common and (not carried or any(level <= needed[signer] for signer, level in carried))
        if span is None or useful:
            continue
        if task.computes:
            wasted["wasted_cpu_ms"] += span.end_ms - span.start_ms
        wasted["wasted_signatures"] += task.kind == CREATE
        wasted["wasted_verifications"] += task.kind == VERIFY
        wasted["wasted_messages"] += bool(task.receivers)
    return wasted
