"""How one run reads."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from icssim.base.units import format_mj, format_ms
from icssim.reports.sections import Lead, Notes, Prose, Section, Table
from icssim.reports.wording import counted, format_interval, format_percent, format_quantile
from icssim.studies.judge import how_to_decide, who_is_short
from icssim.studies.plausible import ends_in_words, measure_next
from icssim.studies.run.record import RunRecord, UserFigures

PATH_PARTS = {
    "create_ms": "creating",
    "verify_ms": "verifying",
    "transfer_ms": "transferring",
    "travel_ms": "travelling",
    "waiting_ms": "waiting for the link",
    "other_ms": "other work",
}
"""The fields of a critical path, with their names."""
_VISIBLE_GAP = 0.0005
_MOST_USERS_APART = 8
_COUNTED = {
    "signatures": "signature",
    "verifications": "verification",
    "messages": "message",
    "frames": "frame",
    "bytes": "byte",
    "hashes": "hash",
}


def _format_signings(count: float | None) -> str:
    return "unknown" if count is None else f"{int(count):,}"


_USER_COLUMNS: dict[str, tuple[str, Callable[[Any], str]]] = {
    "cpu_ms": ("CPU busy", format_ms),
    "waiting_ms": ("waiting", format_ms),
    "offline_ms": ("offline", format_ms),
    "energy_mj": ("energy", format_mj),
    "energy_floor_mj": ("energy floor", format_mj),
    "computing_mj": ("computing", format_mj),
    "radio_mj": ("radio", format_mj),
    "idle_mj": ("idle", format_mj),
    "base_mj": ("base", format_mj),
    "signings_per_charge": ("per charge", _format_signings),
    "contract_level": ("level", str),
}


def run_sections(title: str, record: RunRecord) -> list[Section]:
    """The answer, what it is about, why it is so, a table of the users, and the notes."""
    answer = [
        _time(record),
        *_plausible(record),
        *_shortfall(record),
        *_deadline(record),
        *_bottleneck(record),
    ]
    advice = measure_next(record.plausible.ranges) if record.plausible else []
    details = [title, _counts(record), *_statistics(record), *_explanation(record), *_media(record)]
    return [
        Lead(answer),
        *advice,
        Prose("\n".join([*details, *_aborts(record)])),
        _users(record.per_user),
        Notes(record.notes),
    ]


def _plausible(record: RunRecord) -> list[str]:
    found = record.plausible
    if found is None or math.isinf(found.low_ms):
        return []
    what = "Plausible range" if record.is_exact else "Plausible range of the mean"
    line = f"{what}, for what is not measured: {ends_in_words(found.low_ms, found.high_ms)}"
    if found.low_mj != found.high_mj:
        line += f", and {format_mj(found.low_mj)} to {format_mj(found.high_mj)} for all users"
    return [line]


def _bottleneck(record: RunRecord) -> list[str]:
    path = record.critical_path
    if not record.completed or path.bottleneck_share is None:
        return []
    return [f"Bottleneck: {path.bottleneck}, {format_percent(path.bottleneck_share)} of the critical path"]


def _shortfall(record: RunRecord) -> list[str]:
    """Why the time is not that of a signed contract."""
    lines, goal = [], record.scenario.get("prolongations", 0)
    if record.stops_short:
        levels = {user.name: user.contract_level or 0 for user in record.per_user}
        lines.append(f"But it stops short of the contract: {who_is_short(levels, goal)}.")
    if record.expired_ms is not None:
        lines.append(
            f"But the contract expires after {format_ms(record.expired_ms)}, before signing has ended."
        )
    return lines


def _time(record: RunRecord) -> str:
    times = record.time_ms
    if not record.completed:
        return "No replication finishes."
    if record.completed < 1:
        mean = format_ms(times.mean_if_completed)
        return f"Only {format_percent(record.completed)} of runs finish. Those take {mean} on average."
    if record.is_exact:
        return f"It takes {format_ms(times.mean)}."
    if record.scenario["replications"] == 1:
        return f"It took {format_ms(times.mean)} in the one replication."
    return (
        f"It takes {format_ms(times.mean)} on average, and 95% of runs finish within {format_ms(times.p95)}."
    )


def _counts(record: RunRecord) -> str:
    counts = record.counts._asdict()
    if counts["frames"] == counts["messages"]:
        counts["frames"] = 0
    return ", ".join(
        f"{counts[many]:,} {one if counts[many] == 1 else many}"
        for many, one in _COUNTED.items()
        if counts[many]
    )


def _statistics(record: RunRecord) -> list[str]:
    """How far the replications can be trusted, which says nothing about the model."""
    if record.is_exact:
        return []
    times = record.time_ms
    parts = [f"{counted(record.scenario['replications'], 'replication')}, seed {record.seed}"]
    if interval := format_interval(times.mean_ci95):
        parts.append(f"95% interval of the mean {interval}")
    if record.completed:
        unsaid = ("p50", "p99") if record.completed == 1 else ("p50", "p95", "p99")
        parts.append(", ".join(f"{key} {format_ms(getattr(times, key))}" for key in unsaid))
    return ["; ".join(parts)]


def _users(users: Sequence[UserFigures]) -> Table:
    unused = {key for key in _USER_COLUMNS if all(getattr(user, key) is None for user in users)}
    if not any(user.offline_ms for user in users):
        unused.add("offline_ms")
    if all(user.energy_mj is not None for user in users):
        unused.add("energy_floor_mj")
    shown = {key: column for key, column in _USER_COLUMNS.items() if key not in unused}
    rows = [
        [
            _names(group),
            group[0].device,
            group[0].state,
            *(_cell(group, key, form) for key, (_, form) in shown.items()),
        ]
        for group in _rows_of(users)
    ]
    return Table(["user", "device", "state", *(title for title, _ in shown.values())], rows, left=3)


def _rows_of(users: Sequence[UserFigures]) -> list[list[UserFigures]]:
    """In a large group, those with the same device share a row."""
    rows: dict[object, list[UserFigures]] = defaultdict(list)
    for user in users:
        rows[(user.device, user.state) if len(users) > _MOST_USERS_APART else user.user].append(user)
    return list(rows.values())


def _names(group: Sequence[UserFigures]) -> str:
    return group[0].name if len(group) == 1 else counted(len(group), "user")


def _cell(group: Sequence[UserFigures], key: str, form: Callable[[Any], str]) -> str:
    """A figure, or the least and the most of a row's users."""
    values = [getattr(user, key) for user in group]
    if None in values:
        return form(None)
    return " to ".join(dict.fromkeys((form(min(values)), form(max(values)))))


def _media(record: RunRecord) -> list[str]:
    lines = []
    for medium in record.media:
        name = "Channel" if len(record.media) == 1 else f"Link {medium.name}"
        if medium.busy_share is not None:
            lines.append(f"{name} busy: {format_percent(medium.busy_share)} of the time")
    return lines


def _explanation(record: RunRecord) -> list[str]:
    path, bound = record.critical_path, record.lower_bound
    if not record.completed or path.bottleneck_share is None:
        return []
    parts = [
        f"{name} {format_ms(getattr(path, key))}" for key, name in PATH_PARTS.items() if getattr(path, key)
    ]
    lines = [
        f"Critical path on mean times, {format_ms(path.total_ms)}: {', '.join(parts)}",
        *_why_the_mean_is_longer(record),
    ]
    if bound.time_ms is not None:
        place = "reaches it, within its interval"
        if record.is_exact:
            place = "reaches it"
        if bound.distance:
            place = f"is {100 * bound.distance:.1f}% above it"
        lines.append(
            f"Lower bound: {format_ms(bound.time_ms)}; the {'run' if record.is_exact else 'mean'} {place}"
        )
    if bound.any_schedule_ms is not None:
        lines.append(f"No fair schedule takes less than {format_ms(bound.any_schedule_ms)}")
    return lines


def _why_the_mean_is_longer(record: RunRecord) -> list[str]:
    """Only where the gap is neither noise nor too small to see."""
    path_ms, times = record.critical_path.total_ms, record.time_ms
    if record.completed < 1 or not times.mean_ci95[0] > path_ms * (1 + _VISIBLE_GAP):
        return []
    return [
        f"The mean is {format_ms(times.mean - path_ms)} longer, since times vary: whoever needs "
        "several tasks waits for the slowest."
    ]


def _aborts(record: RunRecord) -> list[str]:
    if not record.aborts:
        return []
    lines = []
    effective = [abort for abort in record.aborts if abort.took_effect]
    for abort in record.aborts:
        who = f"User {abort.name}" if abort.name.isdecimal() else abort.name
        line = f"{who} falls silent at {format_ms(abort.time_ms)}"
        if not abort.took_effect:
            line += ", which cancels nothing in the first replication"
        elif abort is effective[-1]:
            line += f", and all work ends at {format_ms(abort.ended_ms)}"
        lines.append(line)
    if effective:
        run = effective[0]
        lines.append(
            f"Wasted: {run.wasted_signatures} signatures, {run.wasted_verifications} verifications, "
            f"{run.wasted_messages} messages, {format_ms(run.wasted_cpu_ms)} of CPU time"
        )
    if record.advantage is not None:
        hours = "" if record.advantage_h is None else f" ({record.advantage_h:g} h)"
        largest = max(abort.max_advantage or 0 for abort in record.aborts)
        lines.append(f"Advantage in levels: {record.advantage}{hours}; at most {largest} in any replication")
    return lines


def _deadline(record: RunRecord) -> list[str]:
    check = record.deadline
    if check is None:
        return []
    heading = f"Deadline {format_ms(check.deadline_ms)}: {check.verdict}"
    if record.stops_short or (record.is_exact and check.high_ms is None):
        return [heading]
    advice = f"; {how_to_decide(check)}" if check.verdict == "too-close" else ""
    if check.low_ms is not None and check.high_ms is not None:
        measure = "the time" if record.is_exact else format_quantile(check.quantile)
        expiry = f", and the contract expires after {format_ms(check.limit_ms)}" * (
            check.limit_ms < check.deadline_ms
        )
        within = f"{ends_in_words(check.low_ms, check.high_ms)} within the range"
        return [f"{heading} ({measure} is {format_ms(check.time_ms)}, and {within}{expiry}{advice})"]
    time = f"{format_quantile(check.quantile)} is {format_ms(check.time_ms)}"
    share = f"{format_percent(check.probability)} of runs make it"
    if check.limit_ms < check.deadline_ms:
        share += " before the contract expires"
    return [f"{heading} ({time}, and {share}{advice})"]
