"""How long a million-row CSV takes to import, against pandas.read_csv, and its profile to load.

The targets are a ratio of at most 3 and a load in under a second. Start-up is not counted.
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from icssim.profiles.catalogue import load_profile
from icssim.studies.importing import import_profile

ROWS = 1_000_000
REPEATS = 7
MOST_RATIO = 3
MOST_LOAD_SECONDS = 1


def timings(**more_columns: list[str]) -> pd.DataFrame:
    random = np.random.default_rng(1)
    columns = {"algorithm": ["RSA1024", "RSA2048", "P-256", "Ed25519"], "operation": ["sign", "verify"]}
    names = {title: random.choice(choices, ROWS) for title, choices in (columns | more_columns).items()}
    return pd.DataFrame(names | {"time_ms": random.lognormal(3, 0.1, ROWS).round(4)})


def best_seconds(*calls: Callable[[], object]) -> list[float]:
    """Take the calls in turn, so that other work on the machine disturbs them alike."""
    seconds = np.empty((REPEATS, len(calls)))
    for repeat, index in np.ndindex(seconds.shape):
        start = time.perf_counter()
        calls[index]()
        seconds[repeat, index] = time.perf_counter() - start
    return list(seconds.min(axis=0))


def main() -> None:
    cases = {
        "plain": (timings(), {}, "\n"),
        "states, semicolons, decimal commas, CRLF": (
            timings(state=["idle", "busy"]),
            {"sep": ";", "decimal": ","},
            "\r\n",
        ),
    }
    with tempfile.TemporaryDirectory() as folder:
        table, profile = Path(folder, "timings.csv"), Path(folder, "device.yaml")
        for name, (rows, dialect, line_end) in cases.items():
            rows.to_csv(table, index=False, lineterminator=line_end, **dialect)
            plain, imported, loaded = best_seconds(
                partial(pd.read_csv, table, **dialect),
                partial(import_profile, table, profile),
                partial(load_profile, profile),
            )
            ratio = imported / plain
            print(
                f"{ROWS:,} rows, {name}: read_csv {plain:.3f} s, import {imported:.3f} s, ratio {ratio:.2f} "
                f"({'meets' if ratio <= MOST_RATIO else 'misses'} {MOST_RATIO}); load {loaded:.3f} s "
                f"({'meets' if loaded < MOST_LOAD_SECONDS else 'misses'} {MOST_LOAD_SECONDS} s)"
            )


if __name__ == "__main__":
    main()
