"""How the report's ratios read."""

import itertools
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from icssim.base.units import format_ms
from icssim.reports.answer import Answer
from icssim.reports.sections import Facts, Prose, Section, Table
from icssim.reports.wording import counted

Row = dict[str, Any]

_MAIN = {
    "algorithm": "algorithm",
    "inner": "inner",
    "outer": "outer",
    "cost_indicator": "cost indicator",
    "outer_base": "base",
    "cost_indicator_ms": "stands for",
    "create_ms": "create",
    "verify_ms": "verify",
}
_FURTHER = {
    "inter_algorithm": "inter-alg.",
    "inter_device": "inter-dev.",
    "prolongation_ms": "Eq. 1, 2",
    "semi_sequential_round_ms": "Eq. 4",
    "piggybacked_prolongation_ms": "Eq. 5",
}


@dataclass(frozen=True)
class Ratios(Answer):
    """The rows of `ratio_rows`, and what was asked. `whole` adds the other ratios and the equations."""

    rows: list[Row]
    users: int
    prolongations: int
    statistic: str
    whole: bool
    is_simulated: bool

    def to_dict(self) -> list[Row]:
        """The rows, as `ratios --json` prints them."""
        return self.rows

    def _sections(self) -> list[Section]:
        group = f"{counted(self.users, 'user')} and {counted(self.prolongations, 'prolongation')}"
        sections: list[Section] = []
        for name, each in itertools.groupby(self.rows, lambda row: f"{row['device']} ({row['state']})"):
            rows = list(each)
            sections += [self._table(f"{name}, for {group}", rows), _advice(rows)]
        return [*sections, Prose("\n".join(self._legend()))]

    def _table(self, caption: str, rows: list[Row]) -> Table:
        columns, footer = _MAIN, ""
        if self.whole:
            algorithm, device = rows[0]["inter_algorithm_base"], rows[0]["inter_device_base"]
            columns, footer = (
                _MAIN | _FURTHER,
                f"inter-alg. is against {algorithm}, inter-dev. against {device}",
            )
        cells = [[_cell(key, row[key]) for key in columns] for row in rows]
        return Table(list(columns.values()), cells, caption=caption, footer=footer)

    def _legend(self) -> list[str]:
        source = "The advice is from simulating all schedules in lockstep."
        if not self.is_simulated:
            source = (
                "The advice is from the schedules' closed forms, in lockstep. "
                "For another kind of link, such as Wi-Fi or BLE, give --channel."
            )
        lines = [
            "inner: the time to verify over the time to create. The lower it is, the sooner a ring pays.",
            "outer: the time to create over that with the base key. It is the price of a longer key.",
            "cost indicator: all that one user computes, in creations with the base key. To compare rows "
            "with different bases, use the time that it stands for.",
            f"All rest on each operation's {self.statistic}. {source}",
        ]
        if not self.whole:
            return [*lines, "--all adds the other ratios, and the report's equations."]
        return [
            *lines,
            "Eq. 1 and 2 give a prolongation, Eq. 4 a semi-sequential round, "
            "Eq. 5 a prolongation on its ring.",
            f"Eq. 3: semi-sequential needs {self.rows[0]['signature_share']:.1%} of the signatures.",
        ]


def _advice(rows: list[Row]) -> Facts:
    algorithms = defaultdict(list)
    for row in rows:
        algorithms[row["advice"] or "no advice without a time to verify"].append(row["algorithm"])
    return Facts([f"{', '.join(names)}: {advice}." for advice, names in algorithms.items()])


def _cell(key: str, value: Any) -> str:
    if isinstance(value, str):
        return value
    if key.endswith("_ms"):
        return format_ms(value)
    return "unknown" if value is None else f"{value:.4g}"
