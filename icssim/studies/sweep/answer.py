"""How a sweep's table reads. It needs only the table, so rows resumed from a file read like fresh ones."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from icssim.base.errors import InputError
from icssim.base.notes import Note, Weight, suspicious
from icssim.profiles.path_units import LinkTypes
from icssim.reports.answer import Reportable
from icssim.reports.sections import Lead, Notes, Prose, ReportPage, Section, Table
from icssim.reports.wording import (
    LINK_TYPES_ATTRIBUTE,
    format_figure,
    in_words,
    link_types_in,
    listed,
    path_quantity,
)
from icssim.scenario import Scenario
from icssim.scenario.paths import link_types_of
from icssim.scenario.resolved import NO_DEVICE
from icssim.studies.invocation import Call
from icssim.studies.provenance import background, shared_traits
from icssim.studies.sweep.layout import FigureChoices, independent_axes, label_columns, rows_that_ran
from icssim.studies.sweep.note_cells import notes_in
from icssim.studies.sweep.printed_tables import paper_table, reading_table, records
from icssim.studies.sweep.summary import summary_lines

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ERRORS_SHOWN = 5
_NOTES_SHOWN = 12
_ROWS_IN_A_REPORT = 2000
_ORIGIN = "icssim"


def attach_origin(table: pd.DataFrame, call: Call, scenarios: Sequence[Scenario]) -> None:
    """Let the table carry what its report needs: as one text, since pandas copies it at every step."""
    setting = shared_traits(scenarios)
    groups = {tuple(dict.fromkeys(party.device.name for party in each.parties)): None for each in scenarios}
    largest = max(groups, key=len)
    is_one_group = all(set(group) <= set(largest) for group in groups)  # a smaller one takes the first few
    if is_one_group and largest != (NO_DEVICE.name,):
        setting.append(f"on {listed(largest)}")
    origin = {
        "command": call.text,
        "setting": ", ".join(setting),
        "background": [asdict(each) for each in background(scenarios)],
    }
    table.attrs[_ORIGIN] = json.dumps(origin)
    table.attrs[LINK_TYPES_ATTRIBUTE] = link_types_of(
        scenarios, [name for name in table.columns if "." in name]
    )


def _with_name(name: str, value: Any, link_types: LinkTypes) -> str:
    if path_quantity(name, link_types):
        return f"{name} {format_figure(name, value, link_types)}"
    return f"{value} {name}"


@dataclass
class SweepAnswer(Reportable):
    """A sweep's table, with the number of rows to print and the figure to draw."""

    table: pd.DataFrame
    most_rows: int | None = None
    choices: FigureChoices = field(default_factory=FigureChoices)

    def __post_init__(self) -> None:
        self._labels, self._ran = label_columns(self.table), rows_that_ran(self.table)
        if self._ran.empty:
            raise InputError("this table has no point that ran, so there is nothing to report")
        self._origin = json.loads(self.table.attrs.get(_ORIGIN, "{}"))

    def plot(self) -> "Figure":
        """Curves, or a map of the winning schedule."""
        from icssim.studies.sweep.plot import plot_sweep

        return plot_sweep(self.table, **self.choices._asdict())

    def to_dict(self) -> list[dict[Any, Any]]:
        """The rows, as `sweep --json` prints them."""
        return records(self.table)

    def _for_a_paper(self) -> Table:
        """The table with its units in the header."""
        return paper_table(self.table, f"Time{self._by_axes}: {self._setting}.")

    @cached_property
    def _notes(self) -> Counter[Note]:
        """Each note, with the number of points that have it."""
        cells = self.table.reindex(columns=["notes", "note_codes"]).dropna(subset="notes")
        notes: Counter[Note] = Counter()
        for (texts, codes), count in Counter(
            zip(cells["notes"], map(str, cells["note_codes"]), strict=True)
        ).items():
            notes.update(dict.fromkeys(notes_in(texts, codes), count))
        return notes

    def _errors(self, most: int | None) -> list[Note]:
        errors = Counter(error for error in self.table["error"].dropna() if error)
        texts = [
            f"{count} of {len(self.table)} points could not run: {error}"
            for error, count in errors.most_common(most)
        ]
        return [Note("point-refused", "scenario", text, Weight.SUSPICIOUS) for text in texts]

    def _warnings(self) -> list[Note]:
        warnings = [*self._errors(_ERRORS_SHOWN), *suspicious(self._notes)[:_ERRORS_SHOWN]]
        if missed := sum(count for note, count in self._notes.items() if note.code == "precision-missed"):
            text = f"{missed} points did not reach the precision within the cap; see their notes"
            warnings.append(Note("precision-missed", "scenario", text, Weight.SUSPICIOUS))
        return warnings

    def _sections(self) -> list[Section]:
        notes = sorted(self._notes, key=lambda note: (-note.weight, -self._notes[note]))
        more = "... and more in the column `notes`" if len(notes) > _NOTES_SHOWN else ""
        rows = reading_table(self.table, self._setting, self.most_rows or len(self.table), "in the file")
        return [Lead(summary_lines(self.table)), rows, Notes(notes[:_NOTES_SHOWN], more)]

    def _page(self) -> ReportPage:
        unknown = "This table does not carry its settings and sources. Those that `icssim.sweep` returns do."
        tables = [Table(**each) for each in self._origin.get("background", ())]
        rows = reading_table(self.table, self._setting, _ROWS_IN_A_REPORT, "in the sweep's CSV")
        return ReportPage(
            question=f"How long does it take{self._by_axes}?",
            sections=[Lead(summary_lines(self.table)), rows, Notes([*self._errors(None), *self._notes])],
            figure_caption="The sweep's points. The table gives their figures.",
            background=tables or [Prose(unknown)],
            command=self._origin.get("command", ""),
        )

    @property
    def _by_axes(self) -> str:
        names = [in_words(name) for name in independent_axes(self._ran, self._labels)]
        return f", by {listed(names)}" if names else ""

    @property
    def _setting(self) -> str:
        """What all the points share."""
        fixed = {name: self._ran[name].iloc[0] for name in self._labels if self._ran[name].nunique() == 1}
        named = [
            value if isinstance(value, str) else _with_name(name, value, link_types_in(self.table))
            for name, value in fixed.items()
        ]
        if "setting" in self._origin:
            named = [fixed.get("schedule") or fixed.get("protocol") or "", self._origin["setting"]]
        return ", ".join(filter(None, named)) or "these settings"
