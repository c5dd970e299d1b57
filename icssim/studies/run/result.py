"""The result of one run."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING, Any

from icssim.base.notes import Note, suspicious, texts
from icssim.base.units import finite_or_none, format_ms
from icssim.reports.answer import Reportable
from icssim.reports.sections import ReportPage, Section, Table
from icssim.studies.invocation import Call
from icssim.studies.judge import marked
from icssim.studies.outcome import Outcome
from icssim.studies.provenance import background, standing_alone
from icssim.studies.run.improvements import Improvement, improvements, improvements_table
from icssim.studies.run.printout import run_sections
from icssim.studies.run.record import RunRecord, record_of, user_figures
from icssim.studies.run.trace import timeline_of, trace_table
from icssim.studies.run_notes import notes_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Result(Reportable):
    """What `run` found. A figure that is endless or unknown is None."""

    def __init__(self, outcome: Outcome, call: Call | None = None, *, with_sensitivity: bool = False) -> None:
        self._outcome, self._call = outcome, call
        self._with_sensitivity = with_sensitivity
        _ = outcome.lower_bound_ms  # before the simulation, so that their memory does not add up
        if with_sensitivity:
            _ = self._improvements  # now, while progress is shown
        self.counts: dict[str, int | None] = outcome.counts._asdict()
        self.time_ms: dict[str, Any] = finite_or_none(asdict(outcome.times.summary()))
        self.completed: float = outcome.times.completed
        self.rank: int | None = None
        """In a comparison: 1 for the winner, or for all who tie with it. None for one that cannot win."""
        self._wins: Callable[[], float | None] = lambda: None
        """A comparison replaces it. It takes many runs, so it is worked out only when it is asked for."""

    @property
    def times_ms(self) -> "pd.Series[float]":
        """The time of each replication. One that failed is infinite."""
        import pandas as pd

        values = self._outcome.times.values
        return pd.Series(values.repeat(self._outcome.settings.replications // len(values)), name="time_ms")

    @cached_property
    def per_user(self) -> "pd.DataFrame":
        """Each user's times, energy and contract level."""
        import pandas as pd

        return pd.DataFrame(map(asdict, user_figures(self._outcome)))

    @cached_property
    def trace(self) -> "pd.DataFrame":
        """The first replication, a task a row."""
        return trace_table(self._outcome)

    @property
    def deadline(self) -> dict[str, Any] | None:
        """The chance of meeting the deadline, and the verdict at the scenario's quantile."""
        check = self._record.deadline
        return dict(finite_or_none(asdict(check))) if check else None

    @property
    def plausible(self) -> dict[str, Any] | None:
        """The mean with everything fast and everything slow, and the ranges behind it. None without any."""
        found = self._record.plausible
        return found.to_dict(self._wins()) if found else None

    @property
    def notes(self) -> list[str]:
        """What was filled in or assumed."""
        return texts(notes_of(self._outcome))

    def improvements(self) -> "pd.DataFrame":
        """Each party's operations and each link's numbers, ranked by what a 10% improvement would save."""
        import pandas as pd

        return pd.DataFrame(map(asdict, self._improvements))

    @cached_property
    def _improvements(self) -> list[Improvement]:
        return improvements(self._outcome)

    def plot(self) -> "Figure":
        """A timeline of the first replication, with a lane for each user and each medium."""
        from icssim.reports.plots.timeline_figure import plot_timeline

        return plot_timeline(timeline_of(self._outcome), self._title)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `run --json` prints it."""
        improvements = [asdict(row) for row in self._improvements] if self._with_sensitivity else None
        own = {"plausible": self.plausible, "rank": self.rank, "improvements": finite_or_none(improvements)}
        return self._record.to_dict() | own

    @cached_property
    def _record(self) -> RunRecord:
        return record_of(self._outcome)

    @property
    def _title(self) -> str:
        scenario = self._outcome.scenario
        return f"{marked(scenario.protocol_name, self._outcome.stops_short)}: {scenario.setting}"

    def __repr__(self) -> str:
        times = self._outcome.times
        if times.exact:
            return f"<Result: {self._title}: {format_ms(times.mean)}>"
        return f"<Result: {self._title}: mean {format_ms(times.mean)}, p95 {format_ms(times.quantile(0.95))}>"

    def _warnings(self) -> list[Note]:
        return suspicious(self._record.notes)

    def _sections(self) -> list[Section]:
        sections = run_sections(self._title, self._record)
        if self._with_sensitivity and self._improvements:
            table = improvements_table(self._improvements, self._outcome.scenario)
            sections.insert(-1, table)  # the notes stay last
        return sections

    def _for_a_paper(self) -> Table:
        """The improvements if they were asked for, and else the users."""
        table = self._tables()[-1]
        subject = (
            table.caption or f"Each user's part in a mean time of {format_ms(self._record.time_ms.mean)}"
        )
        return standing_alone(table, subject, [self._outcome.scenario])

    def _page(self) -> ReportPage:
        scenario = self._outcome.scenario
        return ReportPage(
            question="How long does it take?",
            setting=self._title,
            sections=self._sections(),
            figure_caption="Who does what, and when, in the first replication.",
            background=background([scenario]),
            command=self._call.text if self._call else "",
        )
