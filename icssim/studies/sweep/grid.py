"""The rows and columns of a sweep's table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from icssim.base.errors import InputError
from icssim.protocols.schedules import allows
from icssim.scenario import Scenario
from icssim.scenario.axes import Axes, column_name, find_axes, label, named_schedules, points
from icssim.scenario.request import Request
from icssim.scenario.resolve import resolve
from icssim.studies.sweep.point import FIGURE_TYPES, Options, figure_columns

if TYPE_CHECKING:
    import pandas as pd

_LEADING = ("schedule", "users", "prolongations", "algorithm")


class Grid:
    """A row of labels for each point, and by row, the scenarios of those that are valid."""

    def __init__(self, request: Request, options: Options, baseline: Any = None) -> None:
        """`baseline` is the function, or the name, that `options` names."""
        axes = find_axes(request)
        self._baseline = baseline
        if baseline:
            named_schedules([baseline, *axes["schedule"]])
        self._rows: list[dict[str, Any]] = []
        self.scenarios: dict[int, Scenario] = {}
        self._resolve_points(request, axes)
        if not self.scenarios:
            raise InputError(self._rows[0]["error"])
        labels = [name for name in self._rows[0] if name != "error"]
        figures = [name for name in figure_columns(options, "deadline" in axes) if name not in labels]
        self.columns = [*labels, *figures, "fingerprint", "error"]

    def _resolve_points(self, request: Request, axes: Axes) -> None:
        everything = points(axes)
        telling = ("protocol", "event") if "protocol" in axes else ()
        others = [key for key in axes if key not in _LEADING and (len(axes[key]) > 1 or key in telling)]
        shown = [*_LEADING, *others]
        labels = {key: {id(value): label(key, value) for value in axes[key]} for key in shown if key in axes}
        for index, point in enumerate(everything):
            row = {column_name(key): labels[key][id(point[key])] if key in point else None for key in shown}
            try:
                self.scenarios[index] = self._resolve(request.with_values(**point))
                row |= {key: getattr(self.scenarios[index].settings, key) for key in _LEADING}
            except InputError as error:
                row["error"] = str(error)
            self._rows.append(row)

    def _resolve(self, request: Request) -> Scenario:
        """The baseline must be able to run here too, and if it is a function, its moves go along."""
        scenario = resolve(request)
        if not self._baseline or not allows(self._baseline, scenario.settings.order):
            return scenario
        try:
            baseline = resolve(request.without("schedule").with_values(schedule=self._baseline))
        except InputError as error:
            raise InputError(f"the baseline cannot run: {error}") from None
        return replace(scenario, own_schedules=scenario.own_schedules + baseline.own_schedules)

    def table(self, cells: Mapping[int, dict[str, Any]]) -> "pd.DataFrame":
        """The table, with these further cells by row."""
        import pandas as pd  # only here, so that workers start without it

        rows = [labels | cells.get(index, {}) for index, labels in enumerate(self._rows)]
        table = pd.DataFrame(
            {name: pd.Series([row.get(name) for row in rows], dtype=object) for name in self.columns}
        )
        for name in self.columns:
            kinds = {type(value) for value in table[name] if value is not None} or {
                FIGURE_TYPES.get(name, str)
            }
            if kinds == {int}:
                table[name] = table[name].astype("Int64" if table[name].isna().any() else "int64")
            elif kinds in ({float}, {bool}):
                table[name] = table[name].astype(kinds.pop())
        table["error"] = table["error"].fillna("")
        return table
