"""The table of measured runs, and the scenarios that it names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from icssim.base.arrays import Floats
from icssim.base.documents import key_of
from icssim.base.errors import InputError
from icssim.base.files import read_text
from icssim.base.headings import Header, candidate_headers
from icssim.base.tables import CsvTable, plain_lines, read_table
from icssim.base.units import ENERGY_UNITS, LARGEST_QUANTITY, parse_share
from icssim.profiles.channel import Channel
from icssim.profiles.links.linear import Linear
from icssim.scenario.request import Request, bundled_scenarios, gather

MAX_RUNS = 5_000
TIME, ENERGY = "time_ms", "energy_mj"


def request_of(runs: Path, name: str, keys: dict[str, Any]) -> Request:
    """A row's scenario, with these keys laid over it. A measured run went to its end, so it has no abort."""
    file = runs.parent / name.replace("\\", "/")
    is_bundled = name.lower() in bundled_scenarios() and not file.is_file()
    return gather(name if is_bundled else file, keys).without("abort", "aborts")


def on_linear_channel(request: Request, channel: Channel) -> Request:
    """The scenario with this linear channel in place of its own, and of all that it says about its own."""
    if parse_share(request.values.get("loss", 0)):
        raise _would_change_the_channel("loss")
    request = request.without("channel", "rtt", "loss", "timeout", "retries")
    if isinstance(changes := request.values.get("set"), dict):
        kept = {}
        for written, value in changes.items():
            head, _, key = key_of(written).partition(".")
            if head != "link":
                kept[written] = value
            elif key in (*Linear.known_keys(), "loss", "shared", "broadcast"):
                raise _would_change_the_channel(written)
        request = request.with_values(set=kept)
    return request.with_values(channel=channel)


def _would_change_the_channel(key: str) -> InputError:
    return InputError(
        f"the scenario sets {key}, which would change the fitted channel when it runs; "
        "remove it there, or fit the scenario's own channel with --fit"
    )


@contextmanager
def blaming_row(runs: Path, line: int) -> Iterator[None]:
    """Attribute any input error to this line."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{runs}, line {line}: {error}") from None


def read_runs(path: Path, needed: list[str], unit_ms: float | None) -> pd.DataFrame:
    """By line: `scenario`, `party`, `time_ms` and `energy_mj`. What was not measured is not a number.

    Each of the `needed` columns must have a figure in some row. Energies that are not needed are left out
    if they cannot be read.
    """
    text = plain_lines(read_text(path))
    header, places = _find_header(path, text, needed)
    try:
        runs = _read_rows(path, text, header, places, unit_ms)
    except InputError as error:
        if ENERGY in needed:
            raise
        times_only = {name: places[name] for name in ("scenario", TIME)}
        try:
            runs = _read_rows(path, text, header, times_only, unit_ms)
        except InputError:
            raise error from None
    for name in needed:
        if not runs[name].sum():
            raise InputError(f"{path}: no row has its {name} above 0; add at least one")
    if len(runs) > MAX_RUNS:
        raise InputError(f"{path}: {len(runs):,} runs are past the limit of {MAX_RUNS:,}; use fewer")
    return runs


def _read_rows(
    path: Path, text: str, header: Header, places: dict[str, int], unit_ms: float | None
) -> pd.DataFrame:
    labels = [places[name] for name in ("scenario", "party") if name in places]
    figures = {name: places[name] for name in (TIME, ENERGY) if name in places}
    table = read_table(str(path), text, header, labels, list(figures.values()))
    table.refuse_overlong()
    runs = pd.DataFrame({"scenario": "", "party": "", TIME: np.nan, ENERGY: np.nan}, table.rows.index)
    for name in places.keys() - figures.keys():
        runs[name] = table.labels(places[name]).astype(str)
    written = pd.DataFrame({name: ~table.is_empty(place) for name, place in figures.items()})
    for name, place in figures.items():
        runs[name] = table.times(place, unit_ms) if name == TIME else _millijoules(table, place)
    is_unnamed, read = runs["scenario"].isin(["", "```"]), runs[list(figures)].notna()
    is_filled = ~is_unnamed | written.any(axis="columns")
    is_wrong = is_unnamed | ~read.any(axis="columns") | (read != written).any(axis="columns")
    for line in runs.index[is_filled & is_wrong]:
        row = text.split("\n")[line - 1][:80]
        raise InputError(
            f"{path}, line {line}: {row!r} needs a scenario, and a time or an energy of 0 or more; "
            "correct or delete the row"
        )
    return runs[is_filled]


def _find_header(path: Path, text: str, needed: list[str]) -> tuple[Header, dict[str, int]]:
    """The header, and the place of each column that it has."""
    columns = {"scenario": "scenario", "party": "party", "time": TIME, "energy": ENERGY}
    columns |= {f"energy {word}{unit}": ENERGY for unit in ENERGY_UNITS for word in ("", "in ")}
    for header in candidate_headers(text):
        found = [columns.get(heading.name) for heading in header.headings]
        if {"scenario", *needed} <= set(found):
            return header, {name: found.index(name) for name in found if name}
    raise InputError(f"{path}: no header found; start the table with the line scenario,{','.join(needed)}")


def _millijoules(table: CsvTable, place: int) -> Floats:
    """A cell's own unit wins over the heading's."""
    numbers, own_units = table.numbers(place)
    usual = table.header.headings[place].name.rpartition(" ")[2]
    units = own_units.map(str.lower).reindex(table.rows.index, fill_value=usual)
    if (units[np.isfinite(numbers)] == "energy").any():
        raise InputError(f"{table.path}, line {table.header.line}: the energy has no unit; name it {ENERGY}")
    energies = numbers * units.map(ENERGY_UNITS).to_numpy(float)
    return np.where((energies >= 0) & (energies <= LARGEST_QUANTITY), energies, np.nan)
