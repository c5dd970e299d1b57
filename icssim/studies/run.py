"""Simulating one scenario, or the same one under each schedule."""

from typing import TYPE_CHECKING, Any

from icssim.base.display import tables_html
from icssim.base.files import PathLike
from icssim.engines.simulate import Progress
from icssim.protocols.schedules import SCHEDULES, allows
from icssim.scenario import load_scenario
from icssim.scenario.axes import alternatives, named_schedules
from icssim.studies.explain import closed_form_ms
from icssim.studies.outcome import Outcome
from icssim.studies.result import Result
from icssim.studies.trace import timeline_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


def run(scenario: PathLike | None = None, /, *, progress: Progress | None = None, **keys: Any) -> Result:
    """Simulate a scenario file or a bundled scenario. Keys given here win over the file's.

    Without a scenario, the bundled `three-phones` fills the gaps, and the notes say which. In SimPy,
    `progress` receives the number of replications done and their total.
    """
    return Result(Outcome(load_scenario(scenario, **keys), progress=progress))


class Comparison:
    """One scenario under each schedule, on the same random numbers."""

    def __init__(self, results: dict[str, Result], setting: str) -> None:
        self.results, self._setting = results, setting

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each schedule."""
        import pandas as pd

        rows = [
            {
                "schedule": schedule,
                **{key: result.counts[key] for key in ("signatures", "verifications", "messages")},
                **{f"{key}_ms": result.time_ms[key] for key in ("mean", "p95")},
                "closed_form_ms": closed_form_ms(result._outcome),
                "lowest_level": result._outcome.lowest_level,
            }
            for schedule, result in self.results.items()
        ]
        return pd.DataFrame(rows)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for result in self.results.values() for note in result.notes))

    def plot(self) -> "Figure":
        """The first replication of each schedule, on one time axis."""
        from icssim.reports.plots.timeline import plot_timelines

        timelines = {schedule: timeline_of(result._outcome) for schedule, result in self.results.items()}
        return plot_timelines(timelines, self._setting)

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return tables_html(self.table, heading=self._setting, notes=self.notes)


def compare(
    scenario: PathLike | None = None, /, *, progress: Progress | None = None, **keys: Any
) -> Comparison:
    """Run a scenario under several schedules, leaving out those that cannot follow its handover order.

    A list as `schedule` says which. Otherwise they are the report's four, and the one given if it is another.
    """
    first = load_scenario(scenario, **keys | {"schedule": SCHEDULES[0]})
    schedules = _compared(keys.get("schedule") or SCHEDULES)
    allowed = {name: each for name, each in schedules.items() if allows(each, first.settings.order)}
    results = {
        name: run(scenario, progress=progress, **keys | {"schedule": each})
        for name, each in (allowed or schedules).items()
    }
    return Comparison(results, first.setting)


def _compared(given: Any) -> dict[str, Any]:
    """By name, each schedule: a function, or that name again."""
    listed = alternatives("schedule", given)
    if len(listed) == 1 and not isinstance(given, list | tuple):
        listed = [*SCHEDULES, *listed]
    return named_schedules(listed)
