"""The first replication as a table, a task a row."""

import math

import pandas as pd

from icssim.protocols.graph import JOIN
from icssim.studies.outcome import Outcome
from icssim.workload.network import build_network

CSV_COLUMNS = ["kind", "start_ms", "end_ms", "user", "peer", "signatures", "reply"]
_FURTHER_COLUMNS = ["queued_ms", "phase", "receivers", "exchange", "critical", "failed", "offline"]


def trace_table(outcome: Outcome) -> pd.DataFrame:
    durations, execution = outcome.first_replication
    critical: set[int] = set()
    if math.isfinite(execution.time_ms):
        critical = {index for index, _ in build_network(outcome.workload).critical_path(durations)}
    rows = [
        (
            task.kind,
            float(span.start_ms),
            float(span.end_ms),
            task.user or None,
            task.peer or None,
            " ".join(map(str, task.signatures)),
            " ".join(map(str, task.reply)),
            float(span.start_ms - span.ready_ms),
            task.phase,
            task.receivers,
            bool(task.reply or task.reply_payload),
            index in critical,
            span.failed,
            task.offline,
        )
        for index, (task, span) in enumerate(zip(outcome.workload.graph.tasks, execution.spans, strict=True))
        if span and task.kind != JOIN
    ]
    table = pd.DataFrame(rows, columns=CSV_COLUMNS + _FURTHER_COLUMNS).astype(
        {"user": "Int64", "peer": "Int64"}
    )
    return table.sort_values("start_ms", kind="stable", ignore_index=True)
