"""What searching for a schedule gains, and what is left to gain."""

from itertools import product
from typing import Any

import pandas as pd

from icssim.papers.exhibit import Exhibit
from icssim.reports.plots.panels import curves
from icssim.studies.search import search

_GROUPS = {"equal phones": {}, "one phone four times as slow": {"speed.1": 0.25}}
_EFFORT = 600


def _case(group: str, users: int) -> dict[str, Any]:
    keys: dict[str, Any] = {
        "device": "generic-2009",
        "algorithm": "rsa-1024",
        "rtt": 100,
        "prolongations": 10,
    }
    found = search(users=users, set=_GROUPS[group], effort=_EFFORT, **keys).to_dict()
    built_in_ms, bound_ms = found["search"]["built_in_ms"], found["lower_bound"]["any_schedule_ms"]
    return {
        "group": group,
        "users": users,
        "best_built_in": found["search"]["built_in"],
        "built_in_s": built_in_ms / 1000,
        "found_s": found["time_ms"]["mean"] / 1000,
        "bound_s": bound_ms / 1000,
        "gain_percent": 100 * found["search"]["gain"],
        "most_gain_percent": 100 * (1 - bound_ms / built_in_ms),
    }


def exhibit() -> Exhibit:
    table = pd.DataFrame(_case(*case) for case in product(_GROUPS, (2, 3, 4, 6, 8)))
    found = table.assign(schedule="found by the search")
    bound = table.assign(schedule="the bound on every fair schedule", gain_percent=table["most_gain_percent"])
    return Exhibit(
        "search",
        "What a search gains",
        "Ten prolongations of RSA-1024 on `generic-2009`, with round trips of 100 ms and overlapped timing. "
        "A gain is a share of the time of the best built-in schedule, in any order. A short search, with "
        f"`--effort {_EFFORT}`, gains up to {table['gain_percent'].max():.0f}%. No fair schedule can "
        "gain more than the bound allows, and the best one may gain less.",
        table,
        lambda: curves(
            pd.concat([found, bound]), x="users", y="gain_percent", colour="schedule", panel="group", level=0
        ),
        table.round({"gain_percent": 1, "most_gain_percent": 1}),
    )
