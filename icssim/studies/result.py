"""The result of one run."""

from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING, Any

from icssim.base.display import tables_html
from icssim.base.notes import texts
from icssim.base.units import finite_or_none, format_ms
from icssim.studies import explain
from icssim.studies.outcome import Outcome
from icssim.studies.record import RunRecord, check_deadline, counts_as_dict, record_of, user_figures
from icssim.studies.remarks import notes_of
from icssim.studies.trace import timeline_of, trace_table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Result:
    """What `run` found. A figure that is endless or unknown is None."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self.counts: dict[str, int | None] = counts_as_dict(outcome.counts)
        self.time_ms: dict[str, Any] = finite_or_none(asdict(outcome.times.summary()))
        self.completed: float = outcome.times.completed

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
        check = check_deadline(self._outcome)
        return dict(finite_or_none(asdict(check))) if check else None

    @property
    def notes(self) -> list[str]:
        """What was filled in or assumed, and who is left without the full contract."""
        return texts(notes_of(self._outcome))

    def sensitivity(self) -> "pd.DataFrame":
        """How the mean changes when one device, or one link, takes 10% less or 10% more time."""
        import pandas as pd

        return pd.DataFrame(map(asdict, explain.sensitivities(self._outcome)))

    def plot(self) -> "Figure":
        """A timeline of the first replication, with a lane for each user and each medium."""
        from icssim.reports.plots.timeline import plot_timeline

        return plot_timeline(timeline_of(self._outcome), self._outcome.scenario.title)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `run --json` prints it."""
        return self._record.to_dict()

    @cached_property
    def _record(self) -> RunRecord:
        return record_of(self._outcome)

    def __repr__(self) -> str:
        times, title = self._outcome.times, self._outcome.scenario.title
        return f"<Result: {title}: mean {format_ms(times.mean)}, p95 {format_ms(times.quantile(0.95))}>"

    def _repr_html_(self) -> str:
        times = {f"{key}_ms": self.time_ms[key] for key in ("mean", "p50", "p95", "p99")}
        verdict = {"verdict": self.deadline["verdict"]} if self.deadline else {}
        summary = self.counts | times | {"completed": self.completed} | verdict
        title = self._outcome.scenario.title
        return tables_html([summary], self.per_user.drop(columns="user"), heading=title, notes=self.notes)
