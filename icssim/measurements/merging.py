"""Sorting the readings of several files into states, so that two runs never overwrite each other."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from icssim.measurements.findings import Findings, Reading

DEFAULT_STATE = "default"
MOST_RUNS = 100
State = dict[tuple[str, str], Reading]
"""Readings by algorithm and operation."""


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()))


def state_name(written: str) -> str:
    """A state as a profile names it."""
    return "-".join(written.lower().split())


def _key(reading: Reading) -> tuple[str, str]:
    return reading.algorithm, reading.operation


def _clash(one: Reading | None, other: Reading) -> bool:
    """Raw samples can be pooled, but summaries cannot."""
    return one is not None and (one.samples is None or other.samples is None)


def _runs(found: Findings, readings: list[Reading]) -> list[tuple[str, list[Reading]]]:
    """Split where a figure repeats, at the last sign of a new start. Each run comes with its heading."""
    if len({_key(reading) for reading in readings}) == len(readings):
        return [("", readings)]
    headings = {at: text[1] for at, line in found.lines.items() if (text := re.match(r"#{2,6} (.+)", line))}
    starts = [*found.run_starts, *headings]
    cuts: list[int] = [0]
    last_line: dict[tuple[str, str], int] = {}
    for reading in readings:
        if (earlier := last_line.get(_key(reading), -1)) >= cuts[-1]:
            cuts.append(max((at for at in starts if earlier < at <= reading.line), default=reading.line))
        last_line[_key(reading)] = reading.line
        if len(cuts) > MOST_RUNS:
            raise found.error(
                f"holds more than the limit of {MOST_RUNS} runs; use a part of it", reading.line
            )
    runs, previous = [], 0
    for start, end in zip(cuts, [*cuts[1:], np.inf], strict=True):
        if members := [reading for reading in readings if start <= reading.line < end]:
            above = [text for at, text in headings.items() if previous < at < members[0].line]
            runs.append((_slug(above[-1]) if above else "", members))
            previous = members[-1].line
    return runs


def _named_runs(found: Findings, given: str | None) -> list[tuple[str, list[Reading]]]:
    by_state: dict[str, list[Reading]] = {}
    for reading in sorted(found.readings, key=lambda reading: reading.line):
        by_state.setdefault(state_name(reading.state or ""), []).append(reading)
    named = []
    for own, readings in by_state.items():
        runs = _runs(found, readings)
        base = [part for part in (given, own) if part]
        if len(runs) == 1:
            named.append(("-".join(base) or DEFAULT_STATE, readings))
            continue
        titles = [title for title, _ in runs]
        if not all(titles) or len(set(titles)) < len(runs):
            titles = [f"run-{number}" for number in range(1, len(runs) + 1)]
        names = ["-".join([*base, title]) for title in titles]
        found.warn(
            f"holds {len(runs)} runs, which are kept apart as the states {', '.join(names)}. "
            "The first is the default; choose another with --state when you run"
        )
        named += [(name, members) for name, (_, members) in zip(names, runs, strict=True)]
    return named


def merge(files: Sequence[Findings], given_states: Sequence[str | None]) -> dict[str, State]:
    """The states that the files add up to. What had to be kept apart joins the file's warnings."""
    states: dict[str, State] = {}
    for found, given in zip(files, given_states, strict=True):
        for wanted, readings in _named_runs(found, given):
            taken = states.get(wanted, {})
            name = wanted
            if repeated := [each for each in readings if _clash(taken.get(_key(each)), each)]:
                stem = _slug(Path(found.path).stem) or wanted
                names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(states) + 2))
                name = next(name for name in names if name not in states)
                found.warn(
                    f"repeats {repeated[0].label} of an earlier file, so it is kept apart as the state "
                    f"{name}. To name the states, give --state once for each file"
                )
            state = states.setdefault(name, {})
            for reading in readings:
                earlier = state.get(_key(reading))
                if earlier and earlier.samples is not None and reading.samples is not None:
                    pooled = np.concatenate([earlier.samples, reading.samples])
                    reading = replace(
                        earlier, samples=pooled, provenance=earlier.provenance or reading.provenance
                    )
                state[_key(reading)] = reading
    return states
