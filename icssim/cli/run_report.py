"""A run's result as readable text."""

import math
from collections.abc import Sequence
from typing import Any

from icssim.base.units import format_mj, format_ms
from icssim.cli.output import print_table, say

Record = dict[str, Any]


def format_time(ms: float | None) -> str:
    """A simulated time, which is missing only when the run does not finish."""
    return format_ms(math.inf if ms is None else ms)


def format_interval(bounds: Sequence[float | None]) -> str:
    if bounds[0] is None:
        return ""
    return f"{format_ms(bounds[0])} to {'open' if bounds[1] is None else format_ms(bounds[1])}"


def format_quantile(share: float) -> str:
    return f"p{100 * share:g}"


def _percent(share: float) -> str:
    return f"{100 * share:.6g}%" if 0.999 < share < 1 else f"{100 * share:.1f}%"


def print_run(title: str, result: Record) -> None:
    scenario, counts = result["scenario"], result["counts"]
    say(title)
    shown = {
        key: count
        for key, count in counts.items()
        if count and (key, count) != ("frames", counts["messages"])
    }
    say(", ".join(f"{count:,} {key if count > 1 else key[:-1]}" for key, count in shown.items()))
    finished = _percent(result["completed"])
    say(f"{scenario['replications']:,} replications, seed {result['seed']}; {finished} finished\n")
    if result["completed"]:
        _print_times(result)
    _print_users(result["per_user"])
    say()
    if result["channel_busy_share"] is not None:
        say(f"Channel busy: {_percent(result['channel_busy_share'])} of the time")
    if result["completed"]:
        _print_explanation(result)
    if result["abort"]:
        _print_abort(result)
    if deadline := result["deadline"]:
        say(f"Deadline {format_ms(deadline['deadline_ms'])}: {format_verdict(deadline)}")


def format_verdict(deadline: Record) -> str:
    advice = "; more --replications may decide it" if deadline["verdict"] == "too-close" else ""
    share = f"{_percent(deadline['probability'])} of runs make it"
    return (
        f"{deadline['verdict']} ({format_quantile(deadline['quantile'])} is "
        f"{format_time(deadline['time_ms'])}, and {share}{advice})"
    )


def _print_times(result: Record) -> None:
    times = result["time_ms"]
    rows = [
        [key, format_time(times[key]), format_interval(times[f"{key}_ci95"])]
        for key in ("mean", "p50", "p95", "p99")
    ]
    if result["completed"] < 1:
        rows.insert(1, ["mean of those finished", format_ms(times["mean_if_completed"]), ""])
    if (formula := result["closed_form_ms"]) is not None:
        rows.append(["closed form, from means", format_ms(formula), ""])
        if result["closed_form_from_medians_ms"] != formula:
            rows.append(["closed form, from medians", format_ms(result["closed_form_from_medians_ms"]), ""])
    print_table(["time", "", "95% interval"], rows)
    say()


def _print_users(users: list[Record]) -> None:
    columns = {
        "cpu_ms": ("CPU busy", format_ms),
        "waiting_ms": ("waiting", format_ms),
        "offline_ms": ("offline", format_ms),
        "energy_mj": ("energy", format_mj),
        "computing_mj": ("computing", format_mj),
        "radio_mj": ("radio", format_mj),
        "idle_mj": ("idle", format_mj),
        "base_mj": ("base", format_mj),
        "signings_per_charge": (
            "per charge",
            lambda count: "unknown" if count is None else f"{int(count):,}",
        ),
        "contract_level": ("level", str),
    }
    unused = {key for key in columns if all(user[key] is None for user in users)}
    unused |= set() if any(user["offline_ms"] for user in users) else {"offline_ms"}
    shown = {key: column for key, column in columns.items() if key not in unused}
    rows = [
        [user["name"], user["device"], user["state"], *(form(user[key]) for key, (_, form) in shown.items())]
        for user in users
    ]
    print_table(["user", "device", "state", *(title for title, _ in shown.values())], rows, left=3)


def _print_explanation(result: Record) -> None:
    path, bound = result["critical_path"], result["lower_bound"]
    if not path["bottleneck"]:
        return
    names = {
        "create_ms": "creating",
        "verify_ms": "verifying",
        "transfer_ms": "transferring",
        "travel_ms": "travelling",
        "waiting_ms": "waiting for the link",
        "other_ms": "other",
    }
    say(
        "Critical path: "
        + ", ".join(f"{name} {format_ms(path[key])}" for key, name in names.items() if path[key])
    )
    say(f"Bottleneck: {path['bottleneck']}, {_percent(path['bottleneck_share'])} of the critical path")
    if bound["time_ms"] is None:
        return
    place = (
        f"is {100 * bound['distance']:.1f}% above it"
        if bound["distance"]
        else "reaches it, within its interval"
    )
    say(f"Lower bound: {format_ms(bound['time_ms'])}; the mean {place}")


def _print_abort(result: Record) -> None:
    abort = result["abort"]
    silent = f"User {abort['user']} falls silent at {format_ms(abort['time_ms'])}"
    if not abort["took_effect"]:
        say(f"{silent}, which cancels nothing in the first replication")
    else:
        say(f"{silent}, and all work ends at {format_ms(abort['ended_ms'])}")
        counts = ", ".join(
            f"{abort[f'wasted_{key}']} {key}" for key in ("signatures", "verifications", "messages")
        )
        say(f"Wasted: {counts}, {format_ms(abort['wasted_cpu_ms'])} of CPU time")
    if result["advantage"] is not None:
        hours = "" if result["advantage_h"] is None else f" ({result['advantage_h']:g} h)"
        largest = f"at most {abort['max_advantage']} in any replication"
        say(f"Advantage in levels: {result['advantage']}{hours}; {largest}")


def print_sensitivity(rows: Sequence[Record]) -> None:
    def change(ms: float) -> str:
        return ("+" if ms > 0 else "") + format_ms(round(ms, 9))

    say()
    header = ["change in the mean if the times of", "are 10% shorter", "are 10% longer"]
    print_table(header, [[row["what"], change(row["faster_ms"]), change(row["slower_ms"])] for row in rows])


def print_comparison(setting: str, results: Sequence[Record], lowest_levels: Sequence[int | None]) -> None:
    say(f"{setting}\nDevices: {', '.join(dict.fromkeys(results[0]['scenario']['devices']))}\n")
    header = [
        "schedule",
        "signatures",
        "messages",
        "mean",
        "95% interval",
        "p95",
        "closed form",
        "lowest level",
    ]
    rows = [
        [
            result["scenario"]["schedule"],
            result["counts"]["signatures"],
            result["counts"]["messages"],
            format_time(result["time_ms"]["mean"]),
            format_interval(result["time_ms"]["mean_ci95"]),
            format_time(result["time_ms"]["p95"]),
            "" if result["closed_form_ms"] is None else format_ms(result["closed_form_ms"]),
            "" if lowest is None else lowest,
            *([result["deadline"]["verdict"]] if result["deadline"] else []),
        ]
        for result, lowest in zip(results, lowest_levels, strict=True)
    ]
    print_table(header + ["deadline"] * bool(results[0]["deadline"]), rows)
