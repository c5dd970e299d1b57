"""The judge's verdict on several schedules or protocols in words: who wins, and why."""

import math
from collections.abc import Mapping

from icssim.base.units import format_ms
from icssim.reports.wording import counted, format_percent, format_quantile, listed
from icssim.studies.judge import how_to_decide, leaders, not_counted
from icssim.studies.run.printout import PATH_PARTS
from icssim.studies.run.record import RunRecord

Records = Mapping[str, RunRecord]


def standings(records: Records, ranks: Mapping[str, int], kind: str) -> list[str]:
    """The winner, the reason, who is not counted, and who meets the deadline."""
    complete = {name: record for name, record in records.items() if not record.stops_short}
    lines = _fastest(complete, ranks) if ranks else [_nobody(complete, kind)]
    if short := [name for name in records if name not in complete]:
        lines.append(not_counted(short))
    if expired := [name for name, record in complete.items() if record.expired_ms is not None]:
        whose = "every schedule" if len(expired) == len(complete) else listed(expired)
        after = format_ms(records[expired[0]].expired_ms)
        lines.append(f"With {whose}, the contract expires after {after}, before signing has ended.")
    return lines + _deadline(records, kind)


def _nobody(records: Records, kind: str) -> str:
    if not records:
        return "No schedule wins."
    name = max(records, key=lambda name: records[name].completed)
    if not records[name].completed:
        return f"No {kind} finishes in any replication."
    return (
        f"Every {kind} fails at times, so none wins. None finished more often than {name}: in "
        f"{format_percent(records[name].completed)} of runs, which took "
        f"{format_ms(records[name].time_ms.mean_if_completed)} on average."
    )


def _fastest(records: Records, ranks: Mapping[str, int]) -> list[str]:
    winner, *others = ranks
    best, leading = records[winner], leaders(ranks)
    time = format_ms(best.time_ms.mean) + ("" if best.is_exact else " on average")
    if len(records) == 1:
        return [f"{winner} takes {time}; there is no other to compare it with."]
    if not others:
        return [f"Only {winner} finishes in every replication, in {time}."]
    if len(leading) > 1 and all(records[name].time_ms == best.time_ms for name in leading):
        return [f"{listed(leading)} tie for the lead, with {time}."]
    if len(leading) > 1:
        return [f"{listed(leading)} tie, the first with {time}; these replications cannot tell them apart."]
    second = records[others[0]]
    saving = 100 * (1 - best.time_ms.mean / second.time_ms.mean)
    return [
        f"{winner} is fastest: {time}, {saving:.3g}% less than "
        f"{others[0]} with {format_ms(second.time_ms.mean)}.",
        _reason(best, second),
    ]


def _reason(best: RunRecord, second: RunRecord) -> str:
    """The largest part of the gap: a kind of work on the critical path, or what varying times add to it."""
    ours, theirs = _parts_ms(best), _parts_ms(second)
    part = max(ours, key=lambda part: theirs[part] - ours[part])
    times = f"{format_ms(ours[part])} against {format_ms(theirs[part])}"
    if part not in PATH_PARTS:
        return (
            f"It gains most by waiting less for stragglers: varying times add {times} to the critical path."
        )
    reason = f"It gains most on {PATH_PARTS[part]}, which holds its critical path for {times}"
    messages, their_messages = best.counts.messages, second.counts.messages
    if part in ("transfer_ms", "travel_ms") and messages < their_messages:
        return f"{reason}: it sends {counted(messages, 'message')}, not {their_messages:,}."
    if part in ("create_ms", "verify_ms"):
        return f"{reason}: fewer of those operations must follow one another."
    return f"{reason}."


def _parts_ms(record: RunRecord) -> dict[str, float]:
    path = record.critical_path
    parts = {part: getattr(path, part) for part in PATH_PARTS}
    return parts | {"spread": max(record.time_ms.mean - path.total_ms, 0.0)}


def _deadline(records: Records, kind: str) -> list[str]:
    checks = {name: record.deadline for name, record in records.items() if record.deadline}
    if not checks:
        return []
    check = next(iter(checks.values()))
    heading = f"Deadline {format_ms(check.deadline_ms)}"
    if check.limit_ms < check.deadline_ms:
        heading += f", and the contract's expiry after {format_ms(check.limit_ms)},"
    if not all(record.is_exact for record in records.values()):
        heading += f" at {format_quantile(check.quantile)}"
    fitting = [name for name, each in checks.items() if each.verdict == "fits"]
    who = "none fits" if all(each.verdict == "fails" for each in checks.values()) else "none is sure to fit"
    if len(fitting) == len(checks) > 1:
        who = "all fit"
    elif fitting:
        who = f"{listed(fitting)} {'fits' if len(fitting) == 1 else 'fit'}"
    if depending := [name for name, each in checks.items() if each.verdict == "depends"]:
        who += f"; for {counted(len(depending), kind)}, it depends on what is not measured"
    if close := [name for name, each in checks.items() if each.verdict == "too-close"]:
        hardest = max(close, key=lambda name: checks[name].replications_needed or math.inf)
        who += f"; {hardest} is too close to call, and {how_to_decide(checks[hardest])}"
    return [f"{heading.removesuffix(',')}: {who}."]
