"""The result of running one scenario under several schedules."""

from typing import TYPE_CHECKING, Any

from icssim.base.notes import Note, texts
from icssim.base.units import format_ms
from icssim.reports.answer import Reportable
from icssim.reports.sections import Facts, Lead, Notes, Page, Section, Table
from icssim.reports.wording import format_interval, format_quantile
from icssim.studies.background import background
from icssim.studies.call import Call
from icssim.studies.record import RunRecord
from icssim.studies.result import Result
from icssim.studies.trace import timeline_of
from icssim.studies.winner import winner_lines

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Comparison(Reportable):
    """One scenario under each schedule, on the same random numbers."""

    def __init__(self, results: dict[str, Result], setting: str, call: Call | None = None) -> None:
        self.results, self._setting, self._call = results, setting, call

    @property
    def table(self) -> "pd.DataFrame":
        """A row a schedule."""
        import pandas as pd

        rows = [
            {
                "schedule": schedule,
                **{key: result.counts[key] for key in ("signatures", "verifications", "messages")},
                **{f"{key}_ms": result.time_ms[key] for key in ("mean", "p95")},
                "closed_form_ms": result._record.closed_form_ms,
                "lowest_level": result._outcome.lowest_level,
            }
            for schedule, result in self.results.items()
        ]
        return pd.DataFrame(rows)

    @property
    def notes(self) -> list[str]:
        """Those of all the schedules, each once."""
        return texts(self._notes)

    def plot(self) -> "Figure":
        """The first replication of each schedule, on one time axis."""
        from icssim.reports.plots.timeline import plot_timelines

        timelines = {schedule: timeline_of(result._outcome) for schedule, result in self.results.items()}
        return plot_timelines(timelines, self._setting)

    def to_dict(self) -> list[dict[str, Any]]:
        """Each schedule's result, as `run --schedule all --json` prints them."""
        return [result.to_dict() for result in self.results.values()]

    @property
    def _records(self) -> dict[str, RunRecord]:
        return {schedule: result._record for schedule, result in self.results.items()}

    @property
    def _notes(self) -> list[Note]:
        return [note for record in self._records.values() for note in record.notes]

    def _warnings(self) -> list[Note]:
        return list(dict.fromkeys(note for result in self.results.values() for note in result._warnings()))

    def _sections(self) -> list[Section]:
        devices = dict.fromkeys(user.device for user in next(iter(self._records.values())).per_user)
        rows = [_row(schedule, result) for schedule, result in self.results.items()]
        return [
            Lead(winner_lines(self.results)),
            Facts([self._setting, f"Devices: {', '.join(devices)}"]),
            Table(list(rows[0]), [list(row.values()) for row in rows]),
            Notes(self._notes),
        ]

    def _page(self) -> Page:
        return Page(
            question=f"Which schedule is fastest for {self._setting}?",
            sections=self._sections(),
            figure_caption="The first replication of each schedule, on one time axis.",
            background=background([result._outcome.scenario for result in self.results.values()]),
            command=self._call.text if self._call else "",
        )

    def __repr__(self) -> str:
        return repr(self.table)


def _row(schedule: str, result: Result) -> dict[str, object]:
    record, lowest_level = result._record, result._outcome.lowest_level
    row: dict[str, object] = {
        "schedule": schedule,
        "signatures": record.counts.signatures,
        "messages": record.counts.messages,
        "mean": format_ms(record.time_ms.mean),
        "95% interval": format_interval(record.time_ms.mean_ci95),
        "p95": format_ms(record.time_ms.p95),
        "closed form": "" if record.closed_form_ms is None else format_ms(record.closed_form_ms),
        "lowest level": "" if lowest_level is None else lowest_level,
    }
    if check := record.deadline:
        row |= {format_quantile(check.quantile): format_ms(check.time_ms), "deadline": check.verdict}
    return row
