"""A plan's answer: the choice, the runners-up, the reason, and the command that repeats it."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from icssim.base.notes import Note, suspicious, texts
from icssim.base.units import finite_or_none, format_mj, format_ms
from icssim.base.version import __version__
from icssim.reports.answer import Reportable
from icssim.reports.sections import ReportPage, Section, Table
from icssim.reports.wording import LINK_TYPES_ATTRIBUTE, format_quantile
from icssim.scenario.axes import column_name, label
from icssim.scenario.paths import link_types_of
from icssim.studies.invocation import Call
from icssim.studies.judge import DeadlineCheck, how_to_decide, marked, not_counted
from icssim.studies.outcome import Outcome, evaluate
from icssim.studies.plan.ladder import Option
from icssim.studies.plan.printout import plan_sections
from icssim.studies.plausible import Plausible, measure_next, plausible_of
from icssim.studies.provenance import background, standing_alone
from icssim.studies.run.critical_path import critical_path
from icssim.studies.wins import Wins, wins_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_DESCRIBED = ("schedule", "timing", "order", "algorithm", "prolongations", "prolong_by")
_RUNNERS_UP = 4


class Plan(Reportable):
    """What `plan` found. Each option's `time_ms` is at the quantile."""

    def __init__(
        self,
        ranked: list[Option],
        tied: int,
        minimise: str,
        varied: list[str],
        command: str | None,
        notes: list[Note],
        call: Call,
    ) -> None:
        self._ranked, self._minimise, self._varied = ranked, minimise, varied
        self._tied = ranked[1:tied]
        self._settings = ranked[0].scenario.settings
        paths = [column_name(key) for key in varied if "." in key]
        self._link_types = link_types_of([option.scenario for option in ranked], paths)
        self.command = command
        """Repeats the best option, or else the nearest miss. None where flags cannot say what was given."""
        self._notes, self._call = [*notes, *ranked[0].notes], call
        self.notes = texts(self._notes)

    @property
    def best(self) -> dict[str, Any] | None:
        """The choice, confirmed on fresh random numbers, or None if nothing fits."""
        return self._record(self._ranked[0]) if self._ranked[0].verdict == "fits" else None

    @property
    def options(self) -> "pd.DataFrame":
        """Every option that was simulated, best first."""
        import pandas as pd

        return pd.DataFrame(map(self._record, self._ranked)).drop(columns=["confirmation", "time_ci95"])

    @cached_property
    def reason(self) -> str:
        """Why the choice wins, or by how much the nearest misses, and who is not counted."""
        short = [option.scenario.protocol_name for option in self._ranked if option.entrant.stops_short]
        if short and not self._ranked[0].entrant.stops_short:
            return f"{self._why()} {not_counted(short)}"
        return self._why()

    def _why(self) -> str:
        first, check = self._ranked[0], self._ranked[0].confirmation or self._ranked[0].check
        limit = format_ms(check.limit_ms)
        if check.limit_ms < check.deadline_ms:
            limit = f"the {limit} after which the contract expires"
        if first.entrant.stops_short:
            return f"Nothing fits {limit}: {first.scenario.protocol_name} stops short of the contract."
        if first.verdict == "depends":
            nearest = f"The nearest has a {self._time_of(check)}."
            return f"Nothing fits {limit} throughout the plausible range. {nearest}"
        if first.verdict == "too-close":
            return (
                f"Nothing is sure to fit {limit}. The nearest has a {self._time_of(check)}, "
                f"with an interval that includes the deadline; "
                f"{how_to_decide(check)}."
            )
        if first.verdict == "fails":
            return f"Nothing fits {limit}. The nearest miss has a {self._time_of(check)}."

        count = first.scenario.settings.prolongations
        time = format_ms(first.check.time_ms) + _at_worst(first.check)
        sentences = [f"Its {self._measure} is {time}, within {limit}."]
        if any(each.scenario.settings.prolongations != count for each in self._ranked):
            sentences.append(f"No option searched fits with more than {count} prolongations.")
        if self._peers:
            sentences.append(self._against(self._peers[0]))
        if self._wins and self._wins.winner_changes:
            share = f"{100 * self._wins.shares['0']:.0f}%"
            sentences.append(f"The winner changes within the plausible range: it wins in {share} of it.")
        if bottleneck := critical_path(self._outcome).bottleneck:
            sentences.append(f"Its bottleneck is {bottleneck}.")
        return " ".join(sentences)

    def _time_of(self, check: DeadlineCheck) -> str:
        return f"{self._measure} of {format_ms(check.time_ms)}{_at_worst(check)}"

    @cached_property
    def _outcome(self) -> Outcome:
        return evaluate(self._ranked[0].scenario)

    @cached_property
    def _peers(self) -> list[Option]:
        """The runners-up that fit with as many prolongations."""
        first, *others = self._distinct()[: 1 + _RUNNERS_UP]
        count = first.scenario.settings.prolongations
        fitting = [each for each in others if each.verdict == "fits"]
        return [each for each in fitting if each.scenario.settings.prolongations == count]

    @cached_property
    def _wins(self) -> Wins | None:
        """Of the choice, which is called 0 here, and those runners-up."""
        if self._minimise != "time" or not self._peers or not self._outcome.ranges:
            return None
        outcomes = [self._outcome, *(evaluate(each.scenario) for each in self._peers)]
        return wins_of({str(place): outcome for place, outcome in enumerate(outcomes)})

    @cached_property
    def _plausible(self) -> Plausible | None:
        return plausible_of(self._outcome)

    @property
    def plausible(self) -> dict[str, Any] | None:
        """As in a run, for the choice or else the nearest miss. It `wins` against the runners-up."""
        if self._plausible is None:
            return None
        return self._plausible.to_dict(self._wins.shares["0"] if self._wins else None)

    @property
    def _measure(self) -> str:
        """What `time_ms` is. Where nothing is random, all quantiles are one time."""
        if all(option.entrant.times.exact for option in self._ranked):
            return "time"
        return format_quantile(self._settings.quantile)

    def _against(self, second: Option) -> str:
        first = self._ranked[0]
        if self._minimise == "energy":
            better, margin = "cheaper", f"{format_mj(first.energy_mj)} against {format_mj(second.energy_mj)}"
        else:
            ours, theirs = (format_ms(option.entrant.times.mean) for option in (first, second))
            better, margin = "faster", f"{ours} against {theirs}"
        if any(second is each for each in self._tied):
            return f"Of those that fit with it, none is {better}: the next ties with it."
        if self._minimise == "time" and self._measure != "time":
            margin = f"on average {margin}"
        return f"Of those that fit with it, none is {better}: {margin} for the next."

    def plot(self) -> "Figure":
        """The trade-off between time, energy and risk."""
        from icssim.reports.plots.tradeoff import plot_tradeoff

        options = self.options
        options.attrs[LINK_TYPES_ATTRIBUTE] = self._link_types
        options["schedule"] = list(map(marked, options["schedule"], options.pop("stops_short")))
        limit_ms = self._ranked[0].check.limit_ms
        return plot_tradeoff(
            options, limit_ms, format_quantile(self._settings.quantile), self.best is not None
        )

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `plan --json` prints it."""
        by_algorithm: dict[str | None, Option] = {}
        for option in self._ranked:
            by_algorithm.setdefault(option.scenario.settings.algorithm, option)
        return {
            "version": __version__,
            "seed": self._settings.seed,
            "deadline_ms": self._settings.deadline,
            "quantile": self._settings.quantile,
            "minimise": self._minimise,
            "best": self.best,
            "nearest_miss": None if self.best else self._record(self._ranked[0]),
            "plausible": self.plausible,
            "reason": self.reason,
            "command": self.command,
            "runners_up": [self._record(option) for option in self._distinct()[1 : 1 + _RUNNERS_UP]],
            "algorithms": [self._record(option) for option in by_algorithm.values()],
            "options": [self._record(option) for option in self._ranked],
            "notes": self.notes,
        }

    def _distinct(self) -> list[Option]:
        """The best of each kind, so that the runners-up are not one schedule in five orders."""
        kinds: dict[str, Option] = {}
        for option in self._ranked:
            kind = {
                key: value
                for key, value in option.point.items()
                if key not in ("order", "prolongations", "risk")
            }
            kinds.setdefault(repr([label(key, value) for key, value in kind.items()]), option)
        return list(kinds.values())

    def _record(self, option: Option) -> dict[str, Any]:
        settings = option.scenario.settings
        confirmation = None
        if fresh := option.confirmation:
            confirmation = {
                "time_ms": fresh.time_ms,
                "time_ci95": fresh.time_ci95,
                "replications": option.fresh_replications,
                "verdict": fresh.verdict,
            }
        others = [key for key in self._varied if key not in _DESCRIBED]
        return finite_or_none(  # type: ignore[no-any-return]
            {
                **({"protocol": None} if "protocol" in others else {}),  # so that it stands first
                **{key: getattr(settings, key) if settings.applies(key) else None for key in _DESCRIBED},
                **{column_name(key): label(key, option.point[key]) for key in others},
                "risk_ms": settings.risk,
                "time_ms": option.check.time_ms,
                "time_ci95": option.check.time_ci95,
                "mean_ms": option.entrant.times.mean,
                "worst_ms": option.check.high_ms,
                **dict(zip(("low_ms", "high_ms"), option.plausible_ms or (None, None), strict=True)),
                "energy_mj": option.energy_mj,
                "verdict": option.verdict,
                "stops_short": option.entrant.stops_short,
                "confirmation": confirmation,
            }
        )

    def __repr__(self) -> str:
        return f"<Plan: {self._ranked[0].scenario.title}. {self.reason}>"

    def _warnings(self) -> list[Note]:
        return suspicious(note for option in self._ranked for note in option.notes)

    def _sections(self) -> list[Section]:
        lead, *rest = plan_sections(self.to_dict(), self._measure, self._notes, self._link_types)
        return [lead, *measure_next(self._plausible.ranges if self._plausible else []), *rest]

    def _for_a_paper(self) -> Table:
        table = self._tables()[0]
        return standing_alone(table, table.caption, [option.scenario for option in self._ranked])

    def _page(self) -> ReportPage:
        first, deadline = self._ranked[0].scenario, format_ms(self._settings.deadline)
        group = f"{len(first.parties)} {'parties' if first.steps else 'users'}"
        return ReportPage(
            question=f"Which configuration is best for {group} and a deadline of {deadline}?",
            sections=self._sections(),
            figure_caption="The best options that were simulated, against the deadline.",
            background=background([option.scenario for option in self._ranked]),
            command=self._call.text,
        )


def _at_worst(check: DeadlineCheck) -> str:
    return "" if check.high_ms is None else f", and at worst {format_ms(check.high_ms)}"
