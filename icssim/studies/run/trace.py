"""The first replication: as a table with a task a row, and as a timeline."""

import math
from collections import defaultdict
from typing import TYPE_CHECKING, Any

from icssim.engines.execution import Span
from icssim.protocols.graph import JOIN, Task
from icssim.reports.timeline import FAILED, HOLDING, PAUSING, TRAVELLING, WAITING, Bar, Timeline
from icssim.studies.outcome import Outcome
from icssim.workload.work import Purpose, Work

if TYPE_CHECKING:
    import pandas as pd

CSV_COLUMNS = ["kind", "start_ms", "end_ms", "user", "peer", "signatures", "reply"]
_FURTHER_COLUMNS = [
    "queued_ms",
    "phase",
    "receivers",
    "exchange",
    "critical",
    "failed",
    "offline",
    "medium",
    "needed",
]


class _Replication:
    """The nodes that began before the run had finished, by task."""

    def __init__(self, outcome: Outcome) -> None:
        execution, workload = outcome.first_replication, outcome.workload
        self.needed = execution.needed()
        self.critical: set[int] = set()
        if math.isfinite(execution.time_ms):
            self.critical = {stretch.node for stretch in execution.critical_path()}
        self.by_task: dict[int, list[tuple[int, Purpose, Span]]] = defaultdict(list)
        for node, (work, span) in enumerate(zip(workload.works, execution.spans, strict=True)):
            is_join = workload.graph.tasks[workload.tasks[node]].kind == JOIN
            if span and not is_join and (node in self.needed or span.start_ms < execution.end_ms):
                self.by_task[workload.tasks[node]].append((node, work.purpose, span))


def trace_table(outcome: Outcome) -> "pd.DataFrame":
    """A transfer starts with its first frame, and ends when it has arrived."""
    import pandas as pd

    replication, rows = _Replication(outcome), []
    for index, parts in sorted(replication.by_task.items()):
        task, medium = outcome.workload.graph.tasks[index], parts[0][1].medium
        working = [span for _, purpose, span in parts if purpose.activity != "waiting"]
        if not working:
            continue
        start_ms = min(span.start_ms for span in working)
        rows.append(
            (
                task.kind,
                float(start_ms),
                float(max(span.end_ms for span in working)),
                task.user or None,
                task.peer or None,
                _listed(task.signatures),
                _listed(task.reply),
                float(start_ms - min(span.ready_ms for _, _, span in parts)),
                task.phase,
                task.receivers,
                task.is_exchange,
                any(node in replication.critical for node, _, _ in parts),
                any(span.failed for span in working),
                task.offline,
                "" if medium is None else outcome.scenario.media[medium].name,
                any(node in replication.needed for node, _, _ in parts),
            )
        )
    table = pd.DataFrame(rows, columns=CSV_COLUMNS + _FURTHER_COLUMNS).astype(
        {"user": "Int64", "peer": "Int64"}
    )
    return table.sort_values("start_ms", kind="stable", ignore_index=True)


def _listed(signatures: tuple[object, ...]) -> str:
    return " ".join(map(str, signatures))


def timeline_of(outcome: Outcome) -> Timeline:
    """A lane for each user and each medium, and one for the protocol's own waits."""
    scenario, execution, replication = outcome.scenario, outcome.first_replication, _Replication(outcome)
    users = [
        f"{f'user {number}' if party.name == str(number) else f'{number}: {party.name}'}\n{party.device.name}"
        for number, party in enumerate(scenario.parties, 1)
    ]
    other_lanes = (
        [medium.name.replace(" (", "\n(") for medium in scenario.media] if scenario.links else ["channel"]
    )
    bars = []
    for index, parts in replication.by_task.items():
        task = outcome.workload.graph.tasks[index]
        for node, purpose, span in parts:
            if purpose.activity != "joining" and not task.offline:
                marks: dict[str, Any] = {
                    "both_ways": task.is_exchange and not _is_link(outcome, purpose),
                    "critical": node in replication.critical,
                    "needed": node in replication.needed,
                }
                work = outcome.workload.works[node]
                own = _bars(index, task, work, span, len(users), len(other_lanes))
                bars += [bar._replace(**marks) for bar in own]
    if any(bar.lane == len(users) + len(other_lanes) for bar in bars):
        other_lanes.append("waits")
    has_finish = outcome.workload.finish is not None and math.isfinite(execution.time_ms)
    aborts = [(user - 1, time_ms) for user, time_ms in scenario.aborts.items() if user in execution.silenced]
    return Timeline(users, other_lanes, bars, execution.end_ms, has_finish, aborts)


def _is_link(outcome: Outcome, purpose: Purpose) -> bool:
    return purpose.medium is not None and outcome.scenario.media[purpose.medium].channel.link is not None


def _bars(index: int, task: Task, work: Work, span: Span, users: int, media: int) -> list[Bar]:
    """A message may wait for its sender's duty cycle, holds its medium, and may then travel."""
    purpose = work.purpose
    if purpose.activity == "computing":
        return [Bar(task.kind, span.start_ms, span.end_ms, task.user - 1, index, _listed(task.signatures))]
    if purpose.medium is None:
        is_instant = span.end_ms == span.start_ms  # such as a step that only awaits a quorum
        return [] if is_instant else [Bar(PAUSING, span.start_ms, span.end_ms, users + media, index)]
    lane, message = users + purpose.medium, (index, purpose.users)
    if purpose.activity == "waiting":
        return [Bar(WAITING, span.ready_ms, span.end_ms, lane, message)]
    lanes = tuple(user - 1 for user in purpose.users)
    bars = [Bar(FAILED if span.failed else HOLDING, span.start_ms, span.held_ms, lane, message, users=lanes)]
    if work.rule and work.rule.takes_turns and span.start_ms > span.ready_ms:
        bars.insert(0, Bar(WAITING, span.ready_ms, span.start_ms, lane, message))
    if span.end_ms > span.held_ms:
        bars.append(Bar(TRAVELLING, span.held_ms, span.end_ms, lane, message))
    return bars
