"""Simulating every combination of a scenario's lists and ranges."""

import itertools
from collections.abc import Callable, Collection, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from icssim.base.documents import Document, Model, Share
from icssim.base.errors import InputError
from icssim.base.files import PathLike, protecting_inputs
from icssim.protocols.schedules.own import Function
from icssim.scenario.axes import find_axes
from icssim.scenario.request import gather
from icssim.scenario.signature import takes_keys
from icssim.scenario.values import ScheduleName
from icssim.studies.invocation import Call
from icssim.studies.sweep.columns import COLUMNS, Figures
from icssim.studies.sweep.fingerprints import Fingerprints
from icssim.studies.sweep.grid import Grid
from icssim.studies.sweep.point import Options
from icssim.studies.sweep.saved import signed
from icssim.studies.sweep.store import Store
from icssim.studies.sweep.workers import MAX_JOBS, compute_points

if TYPE_CHECKING:
    import pandas as pd

Progress = Callable[[int, int], None]


class _Arguments(Model):
    baseline: ScheduleName | None
    precision: Annotated[Share, Field(gt=0)] | None
    jobs: Annotated[int, Field(ge=1, le=MAX_JOBS)]


@takes_keys
@protecting_inputs()
def sweep(
    scenario: PathLike | None = None,
    /,
    *,
    output: PathLike | None = None,
    baseline: str | Function | None = None,
    precision: str | float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    force: bool = False,
    progress: Progress | None = None,
    **keys: Any,
) -> "pd.DataFrame":
    """Simulate every combination, and return one row for each. Any key may be a list or a range.

    With `output`, the table is also written as CSV, and the same call resumes an interrupted sweep.
    `progress` receives the number of points done and their total.
    """
    prepared = Sweep(scenario, keys, baseline=baseline, precision=precision, jobs=jobs, scheduler=scheduler)
    return prepared.run(output, force, progress)


class Sweep:
    """A sweep whose input is checked, and whose points are known, before any is computed."""

    def __init__(
        self,
        scenario: PathLike | None,
        keys: dict[str, Any],
        *,
        baseline: str | Function | None,
        precision: str | float | None,
        jobs: int,
        scheduler: str | None,
    ) -> None:
        arguments = Document({"baseline": baseline, "precision": precision, "jobs": jobs}).parse(_Arguments)
        request = gather(scenario, keys)
        if baseline and "schedule" not in request.values:
            raise InputError("a baseline compares schedules, and this scenario has none; remove --baseline")
        if scheduler and arguments.jobs > 1:
            raise InputError("--jobs and --scheduler are two ways to find workers; give one")
        self._jobs, self._scheduler = arguments.jobs, scheduler
        self._options = Options(arguments.baseline, arguments.precision)
        self.grid = Grid(request, find_axes(request), baseline if callable(baseline) else arguments.baseline)
        self._call = Call("sweep", scenario, keys | {"baseline": baseline, "precision": precision})
        naming = Fingerprints(self._options)
        self._fingerprints = {row: naming.of(each) for row, each in self.grid.scenarios.items()}

    def preview(self) -> "pd.DataFrame":
        """The table without its figures, against which a plot's options can be checked."""
        return self.grid.table({row: {"baseline": self._options.baseline} for row in self.grid.scenarios})

    def run(self, output: PathLike | None, force: bool, progress: Progress | None) -> "pd.DataFrame":
        """Compute the points that `output` does not hold yet, and return all."""
        report = progress or (lambda _done, _total: None)
        if not output:
            return self._table(self._compute({}, None, report))
        store = Store(Path(output))
        with store.opened(set(self._fingerprints.values()), self.grid.columns, force) as finished:
            done = self._compute(dict(finished), store, report)
            try:
                table = self._table(done)
            except InputError:
                store.finish(None)
                raise
            store.finish(table)
        return table

    def _compute(
        self, done: dict[str, Figures | str], store: Store | None, report: Progress
    ) -> dict[str, Figures | str]:
        """Add the missing points to `done`: by fingerprint, each one's figures or its error."""
        groups = (
            {self._fingerprints[row]: self.grid.scenarios[row] for row in rows} for rows in self.grid.rivals
        )
        distinct = {tuple(group): group for group in groups}.values()
        pending = [group for group in distinct if not _is_done(group, done)]
        for name in itertools.chain.from_iterable(pending):
            done.pop(name, None)
        total = len(set(self._fingerprints.values()))
        report(len(done), total)
        work = [list(group.values()) for group in pending]
        with closing(compute_points(work, self._options, self._jobs, self._scheduler)) as results:
            for position, computed in results:
                for name, result in zip(pending[position], computed, strict=True):
                    done[name] = result
                    if store and not isinstance(result, str):
                        store.add(name, result)
                report(len(done), total)
        return done

    def _table(self, done: dict[str, Figures | str]) -> "pd.DataFrame":
        cells: dict[int, dict[str, Any]] = {}
        for row, name in self._fingerprints.items():
            result = done[name]
            if isinstance(result, str):
                cells[row] = {"error": result}
            else:
                cells[row] = result | {"fingerprint": signed(name, result)}
        from icssim.studies.sweep.answer import attach_origin  # it imports pandas, which workers do without

        table = self.grid.table(cells)
        attach_origin(table, self._call, list(self.grid.scenarios.values()))
        if (table["error"] != "").all():
            raise InputError(table["error"].iloc[0])
        return table


def _is_done(rivals: Collection[str], done: Mapping[str, Figures | str]) -> bool:
    """Whether all are saved with every column, and were ranked among just these rivals."""
    saved = [done.get(name) for name in rivals]
    return all(
        isinstance(figures, dict) and figures.keys() >= COLUMNS.keys() and figures["rivals"] == len(rivals)
        for figures in saved
    )
