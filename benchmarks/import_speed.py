"""How long a million-row CSV takes to import, against pandas.read_csv, and its profile to load.

Start-up is not counted.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import best_of_each, report

from icssim.measurements.importing import import_profile
from icssim.profiles.catalogue import load_profile

ROWS = 1_000_000


def timings(**more_columns: list[str]) -> pd.DataFrame:
    random = np.random.default_rng(1)
    columns = {"algorithm": ["RSA1024", "RSA2048", "P-256", "Ed25519"], "operation": ["sign", "verify"]}
    names = {title: random.choice(choices, ROWS) for title, choices in (columns | more_columns).items()}
    return pd.DataFrame(names | {"time_ms": random.lognormal(3, 0.1, ROWS).round(4)})


def main() -> None:
    cases = {
        "plain": (timings(), {}, "\n"),
        "German Excel style": (
            timings(state=["idle", "busy"]),
            {"sep": ";", "decimal": ","},
            "\r\n",
        ),
    }
    with tempfile.TemporaryDirectory() as folder:
        table, profile = Path(folder, "timings.csv"), Path(folder, "device.yaml")
        for name, (rows, dialect, line_end) in cases.items():
            rows.to_csv(table, index=False, lineterminator=line_end, **dialect)
            plain, imported, loaded = best_of_each(
                partial(pd.read_csv, table, **dialect),
                partial(import_profile, table, profile, force=True),
                partial(load_profile, profile),
                rounds=7,
            )
            detail = f"{imported:.2f} s against {plain:.2f} s"
            report(
                f"Import of a million rows over read_csv, {name}",
                imported / plain,
                "times",
                at_most=3,
                detail=detail,
            )
            report("Loading that profile", loaded, "s", at_most=1)


if __name__ == "__main__":
    main()
