"""The spread of ML-DSA signing, for figures that lack it.

Signing repeats an attempt until it is lucky, four to five times on average. So a mean alone would make
every deadline look safer than it is.
"""

from dataclasses import replace
from pathlib import Path

from icssim.measurements.findings import Findings, Reading, listed
from icssim.measurements.names import identify

# A lucky first attempt took 0.42 to 0.47 of the mean on the bundled rp2040. Between these two limits a
# profile assumes an exponential, which is what a geometric number of attempts tends to.
LEAST_SHARE, MOST_SHARE = 0.45, 6.0
ASSUMPTION = (
    f"the spread of random retries, from {LEAST_SHARE:g} to {MOST_SHARE:g} times the mean, is assumed"
)
_NARROW = 0.2  # single calls have a standard deviation of over half their mean


def _retries(reading: Reading) -> bool:
    return reading.operation == "create" and identify(reading.algorithm).family in ("ml-dsa", "dilithium")


def _lone_mean(reading: Reading) -> float | None:
    if reading.samples is not None:
        return float(reading.samples[0]) if len(reading.samples) == 1 else None
    return reading.summary["mean"] if len(reading.summary) == 1 else None


def add_spread(found: Findings) -> None:
    """Give the spread to each signing time that is only a mean, and warn of a spread that is too narrow."""
    spread, narrow = [], []
    for at, reading in enumerate(found.readings):
        if not _retries(reading):
            continue
        if mean := _lone_mean(reading):
            found.readings[at] = replace(
                reading,
                samples=None,
                summary={"min": LEAST_SHARE * mean, "mean": mean, "max": MOST_SHARE * mean},
                source=reading.source or Path(found.path).name,
                assumption="; ".join(filter(None, (reading.assumption, ASSUMPTION))),
            )
            spread.append(reading.algorithm)
        elif "sd" in reading.summary and reading.summary["sd"] < _NARROW * reading.summary["mean"]:
            narrow.append(reading.algorithm)
    if spread:
        found.warn(f"signing with {listed(spread)} has only a mean, so {ASSUMPTION}. Raw times would tell")
    if narrow:
        found.caution(
            f"The spread of signing with {listed(narrow)} is too narrow for calls that retry at random.",
            "It may be that of batches, or of one message; without it, the spread of retries is assumed",
        )
