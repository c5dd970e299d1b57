"""Classical against post-quantum signatures over today's short- and long-range links."""

from itertools import product
from typing import Any

import pandas as pd

from icssim.base.algorithms import lookup
from icssim.base.units import format_mj, format_ms
from icssim.papers.exhibit import Exhibit
from icssim.papers.sources import fastest_of, run_bundled
from icssim.reports.plots.panels import bars

_ALGORITHMS = ("ecdsa-256", "falcon-512", "ml-dsa-44", "slh-dsa-sha2-128f", "slh-dsa-sha2-128s")
_LINKS = ("ble-1m", "nfc-106", "lora-sf7", "lora-sf12")


def _point(algorithm: str, link: str) -> dict[str, Any]:
    result = run_bundled("post-quantum", algorithm=algorithm, channel=link)
    low, high = result.time_ms["mean_ci95"]
    return {
        "algorithm": algorithm,
        "link": link,
        "bytes": result.counts["bytes"],
        "frames": result.counts["frames"],
        "mean_time_s": result.time_ms["mean"] / 1000,
        "mean_low_s": low / 1000,
        "mean_high_s": high / 1000,
        "p95_time_s": result.time_ms["p95"] / 1000,
        "computing_mj": result.per_user["computing_mj"].mean(),
    }


def exhibit() -> Exhibit:
    table = pd.DataFrame(_point(*point) for point in product(_ALGORITHMS, _LINKS))
    times = table.pivot(index="algorithm", columns="link", values="mean_time_s")
    summary = pd.DataFrame(
        {"algorithm": algorithm, "signature_bytes": lookup(str(algorithm)).signature_bytes}
        | {f"`{row['link']}`": format_ms(1000 * row["mean_time_s"]) for row in rows.to_dict("records")}
        | {"computing_energy_a_user": format_mj(rows["computing_mj"].mean())}
        for algorithm, rows in table.groupby("algorithm", sort=False)
    )
    slowdown = times.drop(index=_ALGORITHMS[0]) / times.loc[_ALGORITHMS[0]]
    winners = "\n".join(
        f"- `{link}`: {fastest_of(dict(slowdown[link]))}, at {slowdown[link].min():.1f} times ECDSA's time."
        for link in _LINKS
    )
    return Exhibit(
        "post-quantum",
        "Classical against post-quantum signatures",
        "The scenario `post-quantum`: two `cortex-m4` at 24 MHz sign six prolongations. Times are means of "
        "1,000 replications. They count airtime and BLE's connection events, but no host stack. On LoRa each "
        "user has 36 s of air an hour, and then waits for the next hour. "
        "SLH-DSA has the times of SPHINCS+. The energy is that of computing alone, at an assumed power. "
        f"The fastest post-quantum scheme depends on the link:\n\n{winners}",
        table,
        lambda: bars(table, x="link", y="mean_time_s", colour="algorithm", log=True),
        summary,
    )
