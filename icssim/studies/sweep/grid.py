"""The rows and columns of a sweep's table."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from icssim.base.errors import InputError, UnusableError
from icssim.protocols.schedules import allows
from icssim.scenario import Scenario
from icssim.scenario.axes import Axes, column_name, label, named_schedules, points
from icssim.scenario.request import Request
from icssim.scenario.resolve import resolve
from icssim.studies.sweep.columns import COLUMNS

if TYPE_CHECKING:
    import pandas as pd

_LEADING = ("schedule", "users", "prolongations", "algorithm")
_DTYPES: dict[type, tuple[Any, Any]] = {
    int: ("int64", "Int64"),
    bool: (bool, "boolean"),
    float: (float, float),
}


class Grid:
    """A row of labels for each point. By row, a point has its scenario or else an error."""

    def __init__(self, request: Request, axes: Axes, baseline: Any = None) -> None:
        """`baseline` is a schedule's function, or its name."""
        self._baseline = baseline
        if baseline:
            named_schedules([baseline, *axes["schedule"]])
        self._rows: list[dict[str, Any]] = []
        self.scenarios: dict[int, Scenario] = {}
        self.errors: dict[int, str] = {}
        self._rivals: dict[tuple[int, ...], list[int]] = defaultdict(list)
        self._resolve_points(request, axes)
        if not self.scenarios:
            raise InputError(self.errors[0])
        self.columns = [*dict.fromkeys([*self._rows[0], *COLUMNS]), "fingerprint", "error"]

    @property
    def rivals(self) -> list[list[int]]:
        """The valid rows, in groups that differ only in their schedule or protocol."""
        return list(self._rivals.values())

    def _resolve_points(self, request: Request, axes: Axes) -> None:
        everything = points(axes)
        telling = ("protocol", "event") if "protocol" in axes else ()
        others = [key for key in axes if key not in _LEADING and (len(axes[key]) > 1 or key in telling)]
        shown = [*_LEADING, *others]
        labels = {key: {id(value): label(key, value) for value in axes[key]} for key in shown if key in axes}
        for point in everything:
            index = len(self._rows)
            row = {column_name(key): labels[key][id(point[key])] if key in point else None for key in shown}
            try:
                self.scenarios[index] = self._resolve(request.with_values(**point))
            except UnusableError:
                continue
            except InputError as error:
                self.errors[index] = str(error)
            else:
                row |= {key: getattr(self.scenarios[index].settings, key) for key in _LEADING}
                setting = tuple(
                    id(value) for key, value in point.items() if key not in ("schedule", "protocol")
                )
                self._rivals[setting].append(index)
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

        rows = [
            labels | {"error": self.errors.get(index)} | cells.get(index, {})
            for index, labels in enumerate(self._rows)
        ]
        table = pd.DataFrame(
            {name: pd.Series([row.get(name) for row in rows], dtype=object) for name in self.columns}
        )
        for name in self.columns:
            declared = COLUMNS[name].kind if name in COLUMNS else str
            kinds = {type(value) for value in table[name] if value is not None} or {declared}
            if len(kinds) == 1 and (dtypes := _DTYPES.get(kinds.pop())):
                whole, with_gaps = dtypes
                table[name] = table[name].astype(with_gaps if table[name].isna().any() else whole)
        table["error"] = table["error"].fillna("")
        return table
