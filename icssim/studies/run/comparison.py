"""A comparison: a sweep over `schedule` or `protocol` alone, which keeps each point's whole result."""

from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from icssim.base.errors import InputError, UnusableError
from icssim.base.files import PathLike
from icssim.base.notes import Note, Weight, suspicious, texts
from icssim.base.units import format_ms
from icssim.engines.simulate import Progress
from icssim.reports.answer import Reportable
from icssim.reports.sections import Facts, Lead, Notes, ReportPage, Section, Table
from icssim.reports.wording import format_figure, format_interval, format_quantile
from icssim.scenario.axes import alternatives, named_schedules
from icssim.scenario.request import for_one_run, functions_as_protocols, gather
from icssim.scenario.resolve import resolve
from icssim.scenario.signature import takes_keys
from icssim.studies.invocation import Call
from icssim.studies.judge import Entrant, leaders, marked, rank_runs
from icssim.studies.outcome import evaluate
from icssim.studies.plausible import ends_in_words, measure_next
from icssim.studies.provenance import background, shared_traits, standing_alone
from icssim.studies.run.record import RunRecord
from icssim.studies.run.result import Result
from icssim.studies.run.standings import standings
from icssim.studies.run.trace import timeline_of
from icssim.studies.wins import Wins, wins_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@takes_keys
def compare(
    scenario: PathLike | None = None, /, *, progress: Progress | None = None, **keys: Any
) -> "Comparison":
    """Run a scenario under each listed schedule or protocol, and by default under all usable schedules."""
    keys = functions_as_protocols(for_one_run(keys))
    key = "schedule" if keys.get("protocol") is None else "protocol"
    given = keys.get(key)
    named = [] if given is None else alternatives(key, given)
    rivals = named_schedules(named or alternatives(key, "all"), key)
    request = gather(scenario, keys | {key: list(rivals.values())})
    scenarios = {}
    for name, rival in rivals.items():  # all are checked before the first runs
        with suppress(UnusableError):
            scenarios[name] = resolve(request.with_values(**{key: rival}))

    results, refusals = {}, {}
    for name, each in scenarios.items():
        try:
            outcome = evaluate(each, progress=progress)
            results[name] = Result(outcome, Call("run", scenario, keys | {key: rivals[name]}))
        except InputError as error:  # such as a message too large for the channel
            refusals[name] = str(error)
    if not results:
        raise InputError(next(iter(refusals.values())))
    asked = given if named else "all"
    if len(rivals) == 1:
        asked = [*rivals.values()] * 2  # on the command line, only a list asks for a comparison
    return Comparison(results, refusals, Call("compare", scenario, keys | {key: asked}))


class Comparison(Reportable):
    """One scenario under each schedule or protocol, on the same random numbers."""

    def __init__(self, results: dict[str, Result], refusals: dict[str, str], call: Call) -> None:
        self.results, self._call = results, call
        self._left_out = [
            Note("left-out", "scenario", f"{name} is left out: {reason}.", Weight.SUSPICIOUS)
            for name, reason in refusals.items()
        ]
        self._scenarios = [result._outcome.scenario for result in results.values()]
        self._kind = "schedule" if self._scenarios[0].schedule else "protocol"
        self._setting = ", ".join(shared_traits(self._scenarios))
        self._ranks = rank_runs({name: Entrant.of(result._outcome) for name, result in results.items()})
        self._leaders = leaders(self._ranks)
        for name, result in results.items():
            result.rank = self._ranks.get(name)
            result._wins = partial(self._share_of_wins, name)

    @cached_property
    def _wins(self) -> Wins | None:
        return wins_of({name: result._outcome for name, result in self.results.items()})

    def _share_of_wins(self, name: str) -> float | None:
        return self._wins.shares[name] if self._wins else None

    @property
    def best(self) -> str | None:
        """The winner, or None if the best tie or none can win."""
        return self._leaders[0] if len(self._leaders) == 1 else None

    @property
    def table(self) -> "pd.DataFrame":
        """A row a schedule or protocol."""
        import pandas as pd

        rows = [
            {
                self._kind: schedule,
                **{key: result.counts[key] for key in ("signatures", "verifications", "messages")},
                **{f"{key}_ms": result.time_ms[key] for key in ("mean", "p95")},
                **{key: (result.plausible or {}).get(key) for key in ("low_ms", "high_ms", "wins")},
                "closed_form_ms": result._record.closed_form_ms,
                "lowest_level": result._outcome.lowest_level,
                "stops_short": result._outcome.stops_short,
                "rank": result.rank,
                "energy_mj": result._record.energy_mj,
                "energy_floor_mj": result._record.energy_floor_mj,
                "signings_per_charge": result._outcome.fewest_signings_per_charge,
            }
            for schedule, result in self.results.items()
        ]
        may_be_missing = ("low_ms", "high_ms", "wins", "energy_mj", "energy_floor_mj", "signings_per_charge")
        return pd.DataFrame(rows).astype({"rank": "Int64"} | dict.fromkeys(may_be_missing, float))

    @property
    def notes(self) -> list[str]:
        """Those of all the schedules, each once."""
        return texts(self._notes)

    def plot(self) -> "Figure":
        """The first replication of each schedule, on one time axis."""
        from icssim.reports.plots.timeline_figure import plot_timelines

        outcomes = {name: result._outcome for name, result in self.results.items()}
        timelines = {marked(name, each.stops_short): timeline_of(each) for name, each in outcomes.items()}
        return plot_timelines(timelines, self._setting)

    def to_dict(self) -> list[dict[str, Any]]:
        """Each schedule's result, as `run --schedule all --json` prints them."""
        return [result.to_dict() for result in self.results.values()]

    @property
    def _records(self) -> dict[str, RunRecord]:
        return {schedule: result._record for schedule, result in self.results.items()}

    @property
    def _notes(self) -> list[Note]:
        return [*self._left_out, *(note for record in self._records.values() for note in record.notes)]

    def _warnings(self) -> list[Note]:
        return suspicious(self._notes)

    def _sections(self) -> list[Section]:
        devices = dict.fromkeys(party.device.name for party in self._scenarios[0].parties)
        is_exact = all(record.is_exact for record in self._records.values())
        rows = [_row(self._kind, schedule, result, is_exact) for schedule, result in self.results.items()]
        header = [title for title in rows[0] if any(row[title] != "" for row in rows)]
        plausible = self._records[self._leaders[0]].plausible if self._leaders else None
        on_ranges = [self._wins.in_words] if self._wins and len(self.results) > 1 else []
        return [
            Lead([*standings(self._records, self._ranks, self._kind), *on_ranges]),
            *measure_next(plausible.ranges if plausible else []),
            Facts([self._setting, f"Devices: {', '.join(devices)}"]),
            Table(header, [[row[title] for title in header] for row in rows]),
            Notes(self._notes),
        ]

    def _for_a_paper(self) -> Table:
        return standing_alone(self._tables()[0], f"Time, by {self._kind}", self._scenarios)

    def _page(self) -> ReportPage:
        return ReportPage(
            question=f"Which {self._kind} is fastest for {self._setting}?",
            sections=self._sections(),
            figure_caption=f"The first replication of each {self._kind}, on one time axis.",
            background=background(self._scenarios),
            command=self._call.text,
        )

    def __repr__(self) -> str:
        return repr(self.table)


def _row(kind: str, schedule: str, result: Result, is_exact: bool) -> dict[str, object]:
    record, lowest_level = result._record, result._outcome.lowest_level
    times, check = record.time_ms, record.deadline
    row: dict[str, object] = {
        kind: marked(schedule, record.stops_short),
        "signatures": record.counts.signatures if kind == "schedule" else "",
        "messages": record.counts.messages,
        "bytes": f"{record.counts.bytes:,}" if kind == "protocol" and record.counts.bytes else "",
        "lowest level": "" if lowest_level is None else lowest_level,
    }
    if is_exact:
        row["time"] = format_ms(times.mean)
    else:
        row["mean"] = format_ms(times.mean)
        row["95% interval"] = "" if record.plausible else format_interval(times.mean_ci95)
        row["p95"] = format_ms(times.p95)
        if check:
            row[format_quantile(check.quantile)] = format_ms(check.time_ms)
    found = record.plausible
    row["plausible range"] = ends_in_words(found.low_ms, found.high_ms) if found else ""
    wins = result._wins()
    row["wins"] = "" if wins is None else f"{100 * wins:.0f}%"
    signings = result._outcome.fewest_signings_per_charge
    row["per charge"] = "" if signings is None else format_figure("signings_per_charge", signings)
    row["deadline"] = check.verdict if check else ""
    return row
