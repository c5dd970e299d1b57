"""The fastest schedule, with computation and communication counted together."""

from itertools import product

import pandas as pd

from icssim.base.units import format_ms
from icssim.papers.exhibit import Exhibit
from icssim.papers.sources import elapsed_ms, fastest_of
from icssim.profiles.channel import Channel
from icssim.protocols.schedules import BUILT_IN, SCHEDULES
from icssim.reports.plots.panels import tiles

_RSA, _ECDSA = "rsa-1024", "ecdsa-192"
_USERS = (2, 3, 4, 5, 6)
_ROUND_TRIPS_MS = (10, 30, 100, 300, 600, 1000, 3000, 10_000)
_BLUETOOTH_MS = 600
_POINT = ["algorithm", "users", "round_trip_ms"]


def _times() -> pd.DataFrame:
    channels = {rtt: Channel.model_validate({"name": f"{rtt} ms", "rtt": rtt}) for rtt in _ROUND_TRIPS_MS}
    setting = {"device": "generic-2009", "prolongations": 10}
    rows = []
    for algorithm, users, rtt in product((_RSA, _ECDSA), _USERS, _ROUND_TRIPS_MS):
        times = {
            schedule: elapsed_ms(
                schedule=schedule, users=users, algorithm=algorithm, channel=channels[rtt], **setting
            )
            for schedule in SCHEDULES
        }
        fastest = fastest_of(times)
        rows.append(
            dict(zip(_POINT, (algorithm, users, rtt), strict=True))
            | {f"{schedule}_s": time / 1000 for schedule, time in times.items()}
            | {"fastest": fastest, "fastest_s": times[fastest] / 1000}
        )
    return pd.DataFrame(rows)


def _where(table: pd.DataFrame, holds: "pd.Series[bool]") -> str:
    """The round trips at which a claim holds for every row."""
    by_round_trip = holds.groupby(table["round_trip_ms"]).all()
    good = [int(rtt) for rtt in by_round_trip.index[by_round_trip]]
    if len(good) in (0, len(_ROUND_TRIPS_MS)):
        return f"at {'every' if good else 'no'} round trip of the map"
    if good == list(_ROUND_TRIPS_MS[: len(good)]):
        return f"up to {format_ms(good[-1])}"
    if good == list(_ROUND_TRIPS_MS[-len(good) :]):
        return f"from {format_ms(good[0])}"
    return f"at {', '.join(map(format_ms, good))}"


def _recommendations(table: pd.DataFrame) -> str:
    table = table.assign(ring=[BUILT_IN[name].is_ring for name in table["fastest"]])
    table["semi_wins"] = table["fastest"] == "semi-sequential"
    two, more = table[table["users"] == 2], table[table["users"] > 2]

    def by_algorithm(part: pd.DataFrame, claim: str) -> str:
        rsa, ecdsa = (part[part["algorithm"] == name] for name in (_RSA, _ECDSA))
        return f"{_where(rsa, rsa[claim])} with RSA, and {_where(ecdsa, ecdsa[claim])} with ECDSA"

    best = table.pivot(index=_POINT[1:], columns="algorithm", values="fastest_s").reset_index()
    bluetooth = best[best["round_trip_ms"] == _BLUETOOTH_MS]
    factor = bluetooth[_ECDSA] / bluetooth[_RSA]
    return "\n".join(
        (
            f"- *Two users should not piggyback.* This holds {_where(two, ~two['ring'])}.",
            "- *Two users gain by the semi-sequential schedule.* It is fastest "
            f"{by_algorithm(two, 'semi_wins')}.",
            "- *Larger groups should piggyback, if verifying is cheap.* A ring is fastest for every group "
            f"of three or more {by_algorithm(more, 'ring')}.",
            f"- *Use RSA.* On this phone it is faster {_where(best, best[_RSA] < best[_ECDSA])}. At 600 ms "
            f"the factor is {factor.min():.1f} to {factor.max():.1f}, where computation alone gives ten or "
            "more.",
        )
    )


def exhibit() -> Exhibit:
    table = _times()
    summary = table[(table["round_trip_ms"] == _BLUETOOTH_MS) & (table["users"] <= 5)]
    drawn = table.assign(seconds=table["fastest_s"].map("{:.0f} s".format))
    return Exhibit(
        "fastest-schedule",
        "The fastest schedule, with computation and link together",
        "The report treats the two apart. Here are its four schedules with ten prolongations on "
        "`generic-2009`, in lockstep and with closing. The table is for a round trip of 600 ms, and the map "
        "gives the winner and its time. "
        f"Of the report's recommendations:\n\n{_recommendations(table)}",
        table,
        lambda: tiles(
            drawn, x="round_trip_ms", y="users", colour="fastest", text="seconds", panel="algorithm"
        ),
        summary.drop(columns=["round_trip_ms", "fastest_s"]),
    )
