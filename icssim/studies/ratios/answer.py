"""How the report's ratios read."""

import json
import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from icssim.base.units import format_ms
from icssim.base.version import __version__
from icssim.profiles.device import Device
from icssim.reports.answer import Reportable
from icssim.reports.sections import Facts, Prose, ReportPage, Section, Table
from icssim.reports.wording import counted, listed
from icssim.studies.invocation import Call
from icssim.studies.provenance import sources_of_times
from icssim.studies.sweep.printed_tables import fixed_form, records

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Row = dict[str, Any]

_GROUP = ["users", "prolongations"]
_WORDS = ("device", "state", "algorithm", "outer_base")
_LETTERS = {"users": "n", "prolongations": "g"}
_MOST_ACROSS = 12
_ORIGIN = "icssim ratios"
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
_TITLES = _MAIN | {"base_ms": "base time (ms)"}
_FURTHER = {
    "inter_algorithm": "inter-alg.",
    "inter_device": "inter-dev.",
    "prolongation_ms": "Eq. 1, 2",
    "semi_sequential_round_ms": "Eq. 4",
    "piggybacked_prolongation_ms": "Eq. 5",
}


def attach_origin(
    table: pd.DataFrame, devices: Sequence[object], call: Call, uses: Sequence[tuple[Device, str, str]]
) -> None:
    """Let the table carry what its report needs: as one text, since pandas copies it at every step."""
    command = ""
    if call.command and not any(isinstance(device, Device) for device in devices):
        command = f"{call.command} {shlex.join(map(str, devices))}"
    table.attrs[_ORIGIN] = json.dumps({"command": command, "sources": [asdict(sources_of_times(uses))]})


@dataclass(frozen=True)
class Ratios(Reportable):
    """What `ratios` returns. `whole` adds the other ratios and the equations."""

    table: pd.DataFrame
    whole: bool = False

    def to_dict(self) -> list[Row]:
        """The rows, as `ratios --json` prints them."""
        return records(self.table.astype({"strength_bits": "Int64"}))

    def plot(self) -> "Figure":
        """The inner ratio and the cost indicator."""
        from icssim.studies.ratios.plot import plot_ratios

        return plot_ratios(self.table)

    def _sections(self) -> list[Section]:
        is_one_group = len(self.table.drop_duplicates(_GROUP)) == 1
        sections: list[Section] = [] if is_one_group else [self._overview()]
        if not (is_one_group or self.whole or self._is_simulated):
            return [*sections, Prose("--all adds the other ratios, and the fastest schedule for each group.")]
        for (device, state, *_), part in self.table.groupby(["device", "state", *_GROUP], sort=False):
            rows = records(part)
            sections += [
                self._table(f"{device} ({state}), for {_group(rows[0], _GROUP)}", rows),
                _advice(rows),
            ]
        return [*sections, Prose("\n".join(self._legend()))]

    def _overview(self) -> Table:
        """As the report's Table IV: a row for each key, and a column of cost indicators for each group."""
        table = self.table.assign(base_ms=self.table["create_ms"] / self.table["outer"].astype(float))
        varying = [name for name in (*_WORDS, *_GROUP) if table[name].nunique() > 1 or name == "algorithm"]
        across = next((name for name in _GROUP if 1 < table[name].nunique() <= _MOST_ACROSS), None)
        labels = [name for name in varying if name != across]
        figures = ["base_ms", "inner", "outer", "cost_indicator"]
        forms = {name: fixed_form(table[name].astype(float)) for name in figures}
        lines: dict[tuple[Any, ...], dict[str, Any]] = {}
        for row in records(table):
            cells = {
                name: "unknown" if row[name] is None else forms[name].format(row[name]) for name in figures
            }
            if across:
                cells[f"{_LETTERS[across]} = {row[across]}"] = cells.pop("cost_indicator")
            line = {name: row[name] for name in labels}
            lines.setdefault(tuple(line.values()), line).update(cells)
        header = list(dict.fromkeys(name for line in lines.values() for name in line))
        first = self.table.iloc[0]
        setting = [f"{_TITLES.get(name, name)} {first[name]}" for name in _WORDS if name not in varying]
        setting.append(_group(first, [name for name in _GROUP if name not in varying]))
        by = f" for {_LETTERS[across]} {across}" if across else ""
        return Table(
            [_TITLES.get(name, name) for name in header],
            [[line.get(name, "") for name in header] for line in lines.values()],
            left=len(set(labels) & set(_WORDS)),
            caption=", ".join(filter(None, [f"Cost indicator{by}", *setting])),
            footer="The cost indicator is all that one user computes, in creations with the base key.\n"
            f"One of those takes the base time. Times are each operation's {first['statistic']}.\n"
            "Inner is the time to verify over that to create; outer the time to create over the base time.",
        )

    def _for_a_paper(self) -> Table:
        table = self._overview()
        return replace(table, footer=f"{table.footer} Made with icssim {__version__}.")

    def _page(self) -> ReportPage:
        origin = json.loads(self.table.attrs.get(_ORIGIN, "{}"))
        unknown = "This table does not carry its sources. Those that `icssim.ratios` returns do."
        return ReportPage(
            question="What do a longer key and a larger group cost?",
            setting=listed(list(self.table["device"].unique())),
            sections=self._sections(),
            figure_caption="The inner ratio and the cost indicator, by key size and device.",
            background=[Table(**each) for each in origin.get("sources", ())] or [Prose(unknown)],
            command=origin.get("command", ""),
        )

    @property
    def _is_simulated(self) -> bool:
        return bool(self.table["channel"].notna().any())

    def _table(self, caption: str, rows: list[Row]) -> Table:
        columns, footer = _MAIN, ""
        if self.whole:
            algorithm, device = rows[0]["inter_algorithm_base"], rows[0]["inter_device_base"]
            columns = _MAIN | _FURTHER
            footer = (
                f"inter-alg. is against {algorithm}, inter-dev. against {device}\n"
                f"Eq. 3: semi-sequential needs {rows[0]['signature_share']:.1%} of the signatures."
            )
        cells = [[_cell(key, row[key]) for key in columns] for row in rows]
        return Table(list(columns.values()), cells, caption=caption, footer=footer)

    def _legend(self) -> list[str]:
        source = "The advice is from simulating all schedules in lockstep."
        if not self._is_simulated:
            source = (
                "The advice is from the schedules' closed forms, in lockstep. "
                "For another kind of link, such as Wi-Fi or BLE, give --channel."
            )
        lines = [
            "inner: the time to verify over the time to create. The lower it is, the sooner a ring pays.",
            "outer: the time to create over that with the base key. It is the price of a longer key.",
            "cost indicator: all that one user computes, in creations with the base key. To compare rows "
            "with different bases, use the time that it stands for.",
            f"All rest on each operation's {self.table['statistic'].iloc[0]}. {source}",
        ]
        if not self.whole:
            return [*lines, "--all adds the other ratios, and the report's equations."]
        return [
            *lines,
            "Eq. 1 and 2 give a prolongation, Eq. 4 a semi-sequential round, "
            "Eq. 5 a prolongation on its ring.",
        ]


def _group(row: Any, names: Sequence[str]) -> str:
    """Such as `3 users and 10 prolongations`."""
    return " and ".join(counted(row[name], name.removesuffix("s")) for name in names)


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
