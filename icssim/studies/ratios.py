"""How the report's ratios read."""

import itertools
from dataclasses import dataclass
from typing import Any

from icssim.base.units import format_ms
from icssim.reports.answer import Answer
from icssim.reports.sections import Facts, Section, Table

Row = dict[str, Any]

_COLUMNS = {
    "algorithm": "algorithm",
    "create_ms": "create",
    "verify_ms": "verify",
    "inner": "inner",
    "outer": "outer",
    "outer_base": "base",
    "cost_indicator": "cost ind.",
    "cost_indicator_ms": "stands for",
    "inter_algorithm": "inter-alg.",
    "inter_device": "inter-dev.",
    "prolongation_ms": "Eq. 1, 2",
    "semi_sequential_round_ms": "Eq. 4",
    "piggybacked_prolongation_ms": "Eq. 5",
}


@dataclass(frozen=True)
class Ratios(Answer):
    """The rows of `ratio_rows`, with what they were asked for."""

    rows: list[Row]
    users: int
    prolongations: int
    statistic: str

    def to_dict(self) -> list[Row]:
        """The rows, as `ratios --json` prints them."""
        return self.rows

    def _sections(self) -> list[Section]:
        groups = itertools.groupby(self.rows, lambda row: f"{row['device']} ({row['state']})")
        group = f"n = {self.users} users and g = {self.prolongations} prolongations"
        legend = [
            f"Ratios of the {self.statistic}, for {group}.",
            "Eq. 1 and 2 give a prolongation, Eq. 4 a semi-sequential round, "
            "Eq. 5 a prolongation on its ring.",
            f"Eq. 3: semi-sequential needs {self.rows[0]['signature_share']:.1%} of the signatures.",
        ]
        return [*(_table(name, list(rows)) for name, rows in groups), Facts(legend)]


def _table(name: str, rows: list[Row]) -> Table:
    algorithm, device = rows[0]["inter_algorithm_base"], rows[0]["inter_device_base"]
    return Table(
        list(_COLUMNS.values()),
        [[_cell(key, row[key]) for key in _COLUMNS] for row in rows],
        caption=name,
        footer=f"inter-alg. is against {algorithm}, inter-dev. against {device}",
    )


def _cell(key: str, value: Any) -> str:
    if isinstance(value, str):
        return value
    if key.endswith("_ms"):
        return format_ms(value)
    return "unknown" if value is None else f"{value:.4g}"
