"""Why a run takes the time that it does: the closed form, the bound, the critical path, sensitivities."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from icssim.analysis import cost_model
from icssim.analysis.bounds import critical_split_ms, lower_bound_ms
from icssim.analysis.ratios import ratio
from icssim.protocols.graph import CREATE, TRANSFER, VERIFY, WAIT, Task
from icssim.studies.outcome import Outcome

_STEP = 0.10


def closed_form_ms(outcome: Outcome, statistic: str = "mean") -> float | None:
    """The report's formula on the slowest device's times and the mean transfer, where it applies."""
    settings, scenario = outcome.settings, outcome.scenario
    transfers = [
        cost
        for task, cost in zip(outcome.workload.graph.tasks, outcome.workload.costs, strict=True)
        if task.kind == TRANSFER
    ]
    beyond_the_report = settings.keygen or settings.certificates or settings.cold_start or scenario.quitter
    plain = settings.order == "round-robin" and settings.timing == "lockstep" and scenario.channel.shared
    if (
        not (settings.schedule and settings.prolongations and settings.algorithm)
        or beyond_the_report
        or not plain
    ):
        return None
    distinct = {id(cost): cost for cost in transfers}
    if any(leg.rest_ms or leg.losses for cost in distinct.values() for leg in cost.legs):
        return None
    create, verify = (
        max(
            getattr(party.device.entry(party.state, settings.algorithm, operation).timing.duration, statistic)
            for party in scenario.parties
        )
        for operation in (CREATE, VERIFY)
    )
    lengths = {
        key: sum(leg.fixed_ms + (getattr(leg.varying, statistic) if leg.varying else 0) for leg in cost.legs)
        for key, cost in distinct.items()
    }
    rtt = fmean(lengths[id(cost)] for cost in transfers)
    users = len(scenario.parties)
    return cost_model.lockstep_time(
        settings.schedule, users, settings.prolongations, create, verify, rtt, settings.closing
    )


def lower_bound(outcome: Outcome) -> dict[str, float | None]:
    """The bound, and how far above it the mean lies, as a share of the bound."""
    bound = lower_bound_ms(outcome.workload)
    relative = ratio(outcome.times.mean_if_completed, bound)
    # The true mean is never under the bound; a sampled one can be, by chance.
    return {"time_ms": bound, "distance": None if relative is None else max(round(relative - 1, 12), 0.0)}


def critical_path(outcome: Outcome) -> dict[str, Any]:
    """The critical path on mean durations by kind of work, and who holds most of it."""
    by_kind = dict.fromkeys((CREATE, VERIFY, TRANSFER, "other"), 0.0)
    by_holder: dict[str, float] = defaultdict(float)
    for (kind, user), length in critical_split_ms(outcome.workload).items():
        by_kind[kind if kind in by_kind else "other"] += length
        if kind == TRANSFER:
            by_holder[f"transfers on {outcome.scenario.channel.name}"] += length
        elif kind == WAIT:
            by_holder["fixed waits"] += length
        else:
            by_holder[f"{kind} on {outcome.scenario.parties[user - 1].device.name}"] += length
    total = sum(by_kind.values())
    bottleneck = max(by_holder, key=by_holder.__getitem__) if total else None
    return {
        **{f"{kind}_ms": length for kind, length in by_kind.items()},
        "total_ms": total,
        "bottleneck": bottleneck,
        "bottleneck_share": by_holder[bottleneck] / total if bottleneck else None,
    }


def sensitivities(outcome: Outcome) -> list[dict[str, Any]]:
    """The change in the mean when one device, or the link, takes 10% less or more, on the same draws."""
    scenario = outcome.scenario
    subjects = {
        f"user {party.name} ({party.device.name})": user for user, party in enumerate(scenario.parties, 1)
    }
    rows = []
    for name, user in (subjects | {f"link ({scenario.channel.name})": 0}).items():

        def applies(task: Task, user: int = user) -> bool:
            return task.computes and task.user == user if user else task.kind == TRANSFER

        faster, slower = (
            Outcome(scenario, outcome.workload.scaled(applies, factor)).times.mean_if_completed
            - outcome.times.mean_if_completed
            for factor in (1 - _STEP, 1 + _STEP)
        )
        rows.append({"what": name, "faster_ms": faster, "slower_ms": slower})
    return rows
