"""What hash chains, and the schedules that the report lacks, gain in time, bytes and energy."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from icssim.base.units import format_mj, format_ms
from icssim.papers.exhibit import Exhibit
from icssim.papers.sources import fastest_of, run_bundled
from icssim.profiles.catalogue import load
from icssim.profiles.channel import Channel
from icssim.protocols.schedules import SCHEDULES
from icssim.reports.plots.panels import bars

_PHONES = ("nokia-5800xm", "nokia-e50", "sony-ericsson-m600i")
_GROUPS = (3, 6)
_WAYS = ("signature", "hash-chain")
_COMMON = {"prolongations": 24, "replications": 200}
_POINT = ["setting", "users"]
_CASE = [*_POINT, "prolong_by"]
_COMPARED = {
    "time": "mean_time_s",
    "bytes": "bytes",
    "radio_time": "radio_s",
    "processor_time": "processor_s",
}


def _settings() -> dict[str, dict[str, Any]]:
    # Every LoRa radio in range hears a frame. Bluetooth connections reach one peer each.
    lora = load(Channel, "lora-sf7").model_copy(update={"broadcast": True})
    phones = {"devices": _PHONES, "channel": load(Channel, "bluetooth-2009")}
    boards = {"devices": ("cortex-m4",), "algorithm": "ml-dsa-44"}
    return {
        "phones, RSA-1024": phones | {"algorithm": "rsa-1024"},
        "phones, RSA-2048": phones | {"algorithm": "rsa-2048"},
        "Cortex-M4, ML-DSA-44, BLE": boards | {"channel": load(Channel, "ble-1m")},
        "Cortex-M4, ML-DSA-44, LoRa": boards | {"channel": lora},
    }


def _figures(keys: dict[str, Any]) -> dict[str, Any]:
    result = run_bundled("three-phones", **keys, **_COMMON)
    low, high = result.time_ms["mean_ci95"]
    totals = result.per_user[["cpu_ms", "radio_ms", "computing_mj"]].astype(float).sum(min_count=1)
    return {
        **{key: result.counts[key] for key in ("signatures", "messages", "bytes")},
        "mean_time_s": result.time_ms["mean"] / 1000,
        "mean_low_s": low / 1000,
        "mean_high_s": high / 1000,
        "processor_s": totals["cpu_ms"] / 1000,
        "radio_s": totals["radio_ms"] / 1000,
        "computing_mj": totals["computing_mj"],
    }


def _rows() -> Iterator[dict[str, Any]]:
    for setting, keys in _settings().items():
        possible = [*SCHEDULES, "broadcast", "star"] if keys["channel"].broadcast else [*SCHEDULES, "star"]
        for users in _GROUPS:
            group = {"users": users, "devices": keys["devices"] * (users // len(keys["devices"]))}
            for way in _WAYS:
                for schedule in possible:
                    point = {"prolong_by": way, "schedule": schedule}
                    yield {"setting": setting, "users": users, **point, **_figures(keys | group | point)}


def _fastest(table: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The fastest row of each group; of equals, the first."""
    return table.loc[[fastest_of(dict(rows["mean_time_s"])) for _, rows in table.groupby(by, sort=False)]]


def _time(seconds: float) -> str:
    return format_ms(1000 * seconds)


def _chain_summary(best: pd.DataFrame) -> pd.DataFrame:
    """A cell leads from the figure with signatures to that with chains."""
    figures = (
        ("time", "mean_time_s", _time),
        ("bytes", "bytes", "{:,}".format),
        ("processor_time", "processor_s", _time),
        ("radio_time", "radio_s", _time),
        ("computing_energy", "computing_mj", format_mj),
    )
    rows = []
    for (setting, users), both in best.groupby(_POINT, sort=False):
        row = {"setting": setting, "users": users}
        for title, column, form in figures:
            row[title] = " → ".join(dict.fromkeys(map(form, both[column])))
        rows.append(row)
    return pd.DataFrame(rows)


def _chain_exhibit(table: pd.DataFrame) -> Exhibit:
    best = _fastest(table[table["schedule"].isin(SCHEDULES)], _CASE)
    times = best.pivot(index=_POINT, columns="prolong_by", values="mean_time_s")
    faster = times["signature"] / times["hash-chain"]
    gains = "\n".join(
        f"- {setting}: {faster[setting].min():.3g} to {faster[setting].max():.3g} times as fast."
        for setting in _settings()
    )
    return Exhibit(
        "hash-chains",
        "What hash chains gain",
        "Twenty-four prolongations in lockstep, with closing: on the report's three phones over "
        "`bluetooth-2009`, and on `cortex-m4` over `ble-1m` and `lora-sf7`. A cell leads from the fastest of "
        "the report's schedules with signatures to the fastest with chains. Figures are means of 200 "
        "replications, and all but the time are totals of all users. The phones have no power figures, so "
        "their processor and radio times stand for the energy. They have no hash time either, so hashing is "
        "free there, as in the report. For `cortex-m4` only the energy of computing is known; its power "
        "and its hash time are assumed. On LoRa, signatures use up the hourly credit of air time, "
        f"and chains do not. With chains, signing is:\n\n{gains}\n\n"
        "Chains save no message. So where a round trip covers a whole message, as on the phones, they "
        "gain next to nothing on the link, and only the computing shrinks. With a single "
        "prolongation they gain nothing at all, and add 32 bytes to each signature.",
        table,
        lambda: bars(
            best, x="users", y="mean_time_s", colour="prolong_by", panel="setting", across=2, log=True
        ),
        _chain_summary(best),
    )


def _shares(table: pd.DataFrame) -> pd.DataFrame:
    """The figures of each further schedule, as shares of those of the report's best."""
    rows = []
    for case, runs in table.groupby(_CASE, sort=False):
        by_name = {row["schedule"]: row for row in runs.to_dict("records")}
        best = by_name[fastest_of({name: by_name[name]["mean_time_s"] for name in SCHEDULES})]
        for name in [name for name in by_name if name not in SCHEDULES]:
            row = dict(zip(_CASE, case, strict=True)) | {"schedule": name, "against": best["schedule"]}
            for title, column in _COMPARED.items():
                row[f"{title}_percent"] = 100 * by_name[name][column] / best[column]
            of_parallelized = by_name[name]["mean_time_s"] / by_name["parallelized"]["mean_time_s"]
            rows.append(row | {"time_against_parallelized_percent": 100 * of_parallelized})
    return pd.DataFrame(rows)


def _verdict(schedule: str, shares: pd.DataFrame) -> str:
    best, pairs = shares["time_percent"], shares["time_against_parallelized_percent"]
    return (
        f"- `{schedule}` takes {best.min():.0f} to {best.max():,.0f}% of the best schedule's time. It saves "
        f"more than 5% of that in {(best < 95).sum()} of its {len(shares)} cases, and of the time of "
        f"`parallelized` in {(pairs < 95).sum()}."
    )


def _schedule_exhibit(table: pd.DataFrame) -> Exhibit:
    shares = _shares(table)
    verdicts = "\n".join(_verdict(str(name), rows) for name, rows in shares.groupby("schedule"))
    largest = table[table["users"] == max(_GROUPS)]
    of_report = largest["schedule"].isin(SCHEDULES)
    best = _fastest(largest[of_report], _CASE).assign(schedule="the best of the report's")
    further = largest[~of_report].sort_values("schedule", ascending=False, kind="stable")
    drawn = pd.concat([best, further])
    return Exhibit(
        "star-and-broadcast",
        "What star and broadcast gain",
        "The same settings. Each figure is a share of that of the fastest of the report's four schedules, so "
        "under 100% is a gain. `broadcast` runs only on LoRa, where every radio in range is taken to hear "
        f"each frame. The figure shows six users.\n\n{verdicts}\n\n"
        "Neither saves a signature, so neither saves energy in computing. `star` sends as many signatures as "
        "`parallelized`, in fewer messages only from four users on, and in no fewer than a ring. On LoRa "
        "its hub sends nearly all of them, on one sender's credit. It is for a piconet, in which the other "
        "schedules cannot run.",
        shares,
        lambda: bars(
            drawn, x="prolong_by", y="mean_time_s", colour="schedule", panel="setting", across=2, log=True
        ),
        shares.round(0),
    )


def exhibits() -> Iterator[Exhibit]:
    """Both rest on the same runs."""
    table = pd.DataFrame(_rows())
    yield _chain_exhibit(table)
    yield _schedule_exhibit(table)
