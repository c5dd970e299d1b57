"""What dropping the report's phases gains."""

from itertools import product
from typing import Any

import pandas as pd

from icssim.papers.exhibit import Exhibit
from icssim.papers.sources import fastest_of
from icssim.protocols.schedules import SCHEDULES
from icssim.reports.plots.panels import bars
from icssim.studies.run import run

_TIMINGS = ("lockstep", "overlapped")


def _case(algorithm: str, users: int) -> dict[str, Any]:
    setting: dict[str, Any] = {
        "device": "generic-2009",
        "channel": "bluetooth-600ms",
        "prolongations": 10,
    }
    row: dict[str, Any] = {"algorithm": algorithm, "users": users}
    for timing in _TIMINGS:
        results = {
            schedule: run(schedule=schedule, timing=timing, users=users, algorithm=algorithm, **setting)
            for schedule in SCHEDULES
        }
        best = fastest_of({schedule: result.time_ms["mean"] for schedule, result in results.items()})
        row |= {f"best_{timing}": best, f"{timing}_s": results[best].time_ms["mean"] / 1000}
    bound = results[best].to_dict()["lower_bound"]
    return row | {
        "saved_percent": 100 * (1 - row["overlapped_s"] / row["lockstep_s"]),
        "lower_bound_s": bound["time_ms"] / 1000,
        "above_bound_percent": 100 * bound["distance"],
    }


def exhibit() -> Exhibit:
    table = pd.DataFrame(
        _case(*case) for case in product(("rsa-1024", "rsa-2048", "ecdsa-192"), (2, 3, 4, 5))
    )
    drawn = pd.concat(
        table.assign(timing=f"best {timing}", time_s=table[f"{timing}_s"]) for timing in _TIMINGS
    )
    drawn = pd.concat([drawn, table.assign(timing="lower bound", time_s=table["lower_bound_s"])])
    saved, above = table["saved_percent"], table["above_bound_percent"]
    return Exhibit(
        "overlapped",
        "Overlapped timing against the report's lockstep",
        "Ten prolongations on `generic-2009` over `bluetooth-600ms`, with closing. The best overlapped "
        f"schedule saves {saved.min():.0f} to {saved.max():.0f}% of the best lockstep one's time, under the "
        f"same fairness rule. It lies at most {above.max():.1f}% above the lower bound of its own task "
        "graph, which comes from the critical path and the busiest resource.",
        table,
        lambda: bars(drawn, x="users", y="time_s", colour="timing", panel="algorithm"),
        table.round({"saved_percent": 1, "above_bound_percent": 1}),
    )
