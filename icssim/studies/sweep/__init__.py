"""Simulating every combination of a scenario's lists and ranges."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from icssim.base.documents import AnyCase, Document, Model, Share
from icssim.base.errors import InputError
from icssim.base.files import PathLike, write_csv
from icssim.protocols.schedules import Schedule
from icssim.scenario import Scenario
from icssim.scenario.axes import Axes, column_name, find_axes, label, points
from icssim.scenario.request import Request, gather
from icssim.scenario.resolve import resolve
from icssim.studies.sweep.fingerprints import Fingerprints
from icssim.studies.sweep.point import FIGURE_TYPES, Figures, Options, figure_columns
from icssim.studies.sweep.store import Store, signed
from icssim.studies.sweep.workers import MAX_JOBS, compute_points

if TYPE_CHECKING:
    import pandas as pd

_LEADING = ("schedule", "users", "prolongations", "algorithm")


class _Arguments(Model):
    baseline: Annotated[Schedule, AnyCase] | None
    precision: Annotated[Share, Field(gt=0)] | None
    jobs: Annotated[int, Field(ge=1, le=MAX_JOBS)]


def sweep(
    scenario: PathLike | None = None,
    /,
    *,
    output: PathLike | None = None,
    baseline: str | None = None,
    precision: str | float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
    **keys: Any,
) -> "pd.DataFrame":
    """Simulate every combination, and return a row a point. Any key may be a list or a range.

    With `output`, the table is also written as CSV, and the same call resumes an interrupted sweep.
    `progress` receives the number of points done and their total.
    """
    arguments = Document({"baseline": baseline, "precision": precision, "jobs": jobs}).parse(_Arguments)
    options = Options(arguments.baseline, arguments.precision)
    request = gather(scenario, keys)
    if baseline and "schedule" not in request.values:
        raise InputError("a baseline compares schedules, and this scenario has none; remove --baseline")
    if scheduler and arguments.jobs > 1:
        raise InputError("--jobs and --scheduler are two ways to find workers; give one")
    axes = find_axes(request)
    rows, scenarios = _resolve_points(request, axes)
    figure_names = [name for name in figure_columns(options, "deadline" in axes) if name not in rows[0]]
    columns = [*(name for name in rows[0] if name != "error"), *figure_names, "fingerprint", "error"]
    naming = Fingerprints(options)
    fingerprints = {index: naming.of(each) for index, each in scenarios.items()}
    store = Store(Path(output)) if output else None
    done: dict[str, Figures | str] = {}
    done |= store.open(set(fingerprints.values()), columns, force) if store else {}
    pending = {name: scenarios[index] for index, name in fingerprints.items() if name not in done}
    total, names = len(done) + len(pending), list(pending)
    report = progress or (lambda _done, _total: None)
    report(len(done), total)
    with closing(compute_points(list(pending.values()), options, arguments.jobs, scheduler)) as results:
        for position, result in results:
            done[names[position]] = result
            if store and not isinstance(result, str):
                store.add(names[position], result)
            report(len(done), total)
    for index, name in fingerprints.items():
        result = done[name]
        rows[index] |= (
            {"error": result} if isinstance(result, str) else result | {"fingerprint": signed(name, result)}
        )
    if not any(isinstance(result, dict) for result in done.values()):
        if store:
            store.close()
        raise InputError(rows[0]["error"])
    table = _table(rows, columns)
    if store:
        write_csv(store.path, table)
        store.close()
    return table


def _resolve_points(request: Request, axes: Axes) -> tuple[list[dict[str, Any]], dict[int, Scenario]]:
    """A row of labels for each point, and by row, the scenarios of those that are valid."""
    everything = points(axes)
    telling = ("protocol", "event") if "protocol" in axes else ()
    shown = [
        *_LEADING,
        *(key for key in axes if key not in _LEADING and (len(axes[key]) > 1 or key in telling)),
    ]
    labels = {key: {id(value): label(key, value) for value in axes[key]} for key in shown if key in axes}
    rows, scenarios = [], {}
    for index, point in enumerate(everything):
        row = {column_name(key): labels[key][id(point[key])] if key in point else None for key in shown}
        try:
            scenarios[index] = resolve(request.with_values(**point))
            row |= {key: getattr(scenarios[index].settings, key) for key in _LEADING}
        except InputError as error:
            row["error"] = str(error)
        rows.append(row)
    if not scenarios:
        raise InputError(rows[0]["error"])
    return rows, scenarios


def _table(rows: list[dict[str, Any]], columns: list[str]) -> "pd.DataFrame":
    import pandas as pd  # only here, so that workers start without it

    table = pd.DataFrame({name: pd.Series([row.get(name) for row in rows], dtype=object) for name in columns})
    for name in columns:
        kinds = {type(value) for value in table[name] if value is not None} or {FIGURE_TYPES.get(name, str)}
        if kinds == {int}:
            table[name] = table[name].astype("Int64" if table[name].isna().any() else "int64")
        elif kinds in ({float}, {bool}):
            table[name] = table[name].astype(kinds.pop())
    table["error"] = table["error"].fillna("")
    return table
