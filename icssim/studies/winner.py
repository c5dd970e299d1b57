"""Which of several schedules wins, and why."""

import math
from collections.abc import Mapping

from icssim.base.units import format_ms
from icssim.reports.wording import counted, format_percent, format_quantile, listed
from icssim.studies.paired import paired_difference
from icssim.studies.result import Result
from icssim.studies.run_sections import PATH_PARTS

_ROUNDING = 1e-9


def winner_lines(results: Mapping[str, Result]) -> list[str]:
    """The winner, the reason, what makes the comparison unequal, and who meets the deadline."""
    early = [name for name, result in results.items() if _has_note(result, "stops-early")]
    if 0 < len(early) < len(results):
        rest = {name: result for name, result in results.items() if name not in early}
        return [*winner_lines(rest), f"Not counted, for stopping short of the contract: {listed(early)}."]
    ranked = sorted(results, key=lambda name: _rank(results[name]))
    best = results[ranked[0]]
    if not best.completed:
        return ["No schedule finishes in any replication."]
    if best.completed < 1:
        lines = [_most_reliable(ranked[0], best)]
    else:
        lines = _fastest(ranked, results)
        if early or _has_note(best, "left-short"):
            lines.append(f"But {ranked[0]} stops before everyone holds the whole contract; see the notes.")
    return lines + _deadline(results)


def _has_note(result: Result, code: str) -> bool:
    return any(note.code == code for note in result._record.notes)


def _rank(result: Result) -> tuple[float, float]:
    """One failure makes a mean endless, so those that fail go by how often they finish."""
    times = result._outcome.times
    return -times.completed, times.mean_if_completed if times.completed else math.inf


def _most_reliable(name: str, result: Result) -> str:
    mean = format_ms(result._record.time_ms.mean_if_completed)
    return (
        f"Every schedule fails at times. None finished more often than {name}: in "
        f"{format_percent(result.completed)} of runs, which took {mean} on average."
    )


def _fastest(ranked: list[str], results: Mapping[str, Result]) -> list[str]:
    winner, best = ranked[0], results[ranked[0]]
    mean_ms = best._record.time_ms.mean
    if len(ranked) == 1:
        return [f"{winner} takes {format_ms(mean_ms)} on average; there is no other to compare it with."]
    finishing = [name for name in ranked[1:] if results[name].completed == 1]
    if not finishing:
        return [f"Only {winner} finishes in every replication, in {format_ms(mean_ms)} on average."]
    if tied := [name for name in finishing if not _is_surely_slower(results[name], best)]:
        names = listed([winner, *tied])
        return [
            f"{names} lead, the first with {format_ms(mean_ms)}; these replications cannot tell them apart."
        ]
    second = results[finishing[0]]
    second_ms = second._record.time_ms.mean
    saving = 100 * (1 - mean_ms / second_ms)
    return [
        f"{winner} is fastest: {format_ms(mean_ms)} on average, {saving:.3g}% less than "
        f"{finishing[0]} with {format_ms(second_ms)}.",
        _reason(best, second),
    ]


def _is_surely_slower(result: Result, best: Result) -> bool:
    ours, theirs = result._outcome, best._outcome
    if interval := paired_difference(ours, theirs).interval:
        return interval[0] > _ROUNDING * theirs.times.mean
    return ours.times.mean_interval[0] > theirs.times.mean_interval[1]


def _reason(best: Result, second: Result) -> str:
    """The largest part of the gap: a kind of work on the critical path, or what varying times add to it."""
    ours, theirs = _parts_ms(best), _parts_ms(second)
    part = max(ours, key=lambda part: theirs[part] - ours[part])
    times = f"{format_ms(ours[part])} against {format_ms(theirs[part])}"
    if part not in PATH_PARTS:
        return (
            f"It gains most by waiting less for stragglers: varying times add {times} to the critical path."
        )
    reason = f"It gains most on {PATH_PARTS[part]}, which holds its critical path for {times}"
    messages, their_messages = best._record.counts.messages, second._record.counts.messages
    if part in ("transfer_ms", "travel_ms") and messages < their_messages:
        return f"{reason}: it sends {counted(messages, 'message')}, not {their_messages:,}."
    if part in ("create_ms", "verify_ms"):
        return f"{reason}: fewer of those operations must follow one another."
    return f"{reason}."


def _parts_ms(result: Result) -> dict[str, float]:
    path = result._record.critical_path
    parts = {part: getattr(path, part) for part in PATH_PARTS}
    return parts | {"spread": max(result._record.time_ms.mean - path.total_ms, 0.0)}


def _deadline(results: Mapping[str, Result]) -> list[str]:
    checks = {name: check for name, result in results.items() if (check := result._record.deadline)}
    if not checks:
        return []
    any_check = next(iter(checks.values()))
    fitting = [name for name, check in checks.items() if check.verdict == "fits"]
    who = "none is sure to fit"
    if fitting:
        who = f"{listed(fitting)} {'fits' if len(fitting) == 1 else 'fit'}"
    return [f"Deadline {format_ms(any_check.deadline_ms)} at {format_quantile(any_check.quantile)}: {who}."]
