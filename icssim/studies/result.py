"""The result of one run."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from icssim.base.display import tables_html
from icssim.base.units import MS_PER_HOUR, finite_or_none, format_ms
from icssim.base.version import __version__
from icssim.engines.simulate import silence_of
from icssim.protocols.fairness import advantage
from icssim.studies import explain
from icssim.studies.aborts import describe_abort
from icssim.studies.outcome import Outcome
from icssim.studies.trace import trace_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Result:
    """What `run` found. A figure that is endless or unknown is None."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self.counts: dict[str, int | None] = outcome.counts
        self.time_ms: dict[str, Any] = finite_or_none(outcome.times.summary())
        self.completed: float = outcome.times.completed

    @property
    def times_ms(self) -> "pd.Series[float]":
        """The time of each replication. One that failed is infinite."""
        outcome = self._outcome
        repeats = outcome.settings.replications // len(outcome.times.values)
        return pd.Series(outcome.times.values.repeat(repeats), name="time_ms")

    @cached_property
    def per_user(self) -> pd.DataFrame:
        return pd.DataFrame(self._users())

    @cached_property
    def trace(self) -> pd.DataFrame:
        """The first replication, a task a row."""
        return trace_table(self._outcome)

    @property
    def deadline(self) -> dict[str, Any] | None:
        """The chance of meeting the deadline, and the verdict at the scenario's quantile."""
        times, settings = self._outcome.times, self._outcome.settings
        if settings.deadline is None:
            return None
        return finite_or_none(  # type: ignore[no-any-return]
            {
                "probability": times.share_within(settings.deadline),
                "verdict": times.verdict(settings.deadline, settings.quantile),
                "deadline_ms": settings.deadline,
                "quantile": settings.quantile,
                "time_ms": times.quantile(settings.quantile),
                "time_ci95": times.quantile_interval(settings.quantile),
            }
        )

    @property
    def notes(self) -> list[str]:
        """What was filled in or assumed, and who is left without the full contract."""
        return self._outcome.notes

    def sensitivity(self) -> pd.DataFrame:
        """How the mean changes when one device, or the link, takes 10% less or 10% more time."""
        return pd.DataFrame(explain.sensitivities(self._outcome))

    def plot(self) -> "Figure":
        """A timeline of the first replication, with a lane per user and one for the channel."""
        from icssim.reports.plots.timeline import plot_timeline

        abort = silence_of(self._outcome.scenario) if self._outcome.first_replication[1].silenced else None
        return plot_timeline(self.trace, self._lanes, self._title, abort)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `run --json` prints it."""
        outcome = self._outcome
        scenario, usage = outcome.scenario, outcome.usage
        lead = advantage(outcome.final_levels, scenario.quitter) if outcome.final_levels else None
        risk = outcome.settings.risk
        sources = {party.device.name: party.device.source for party in scenario.parties}
        shared = scenario.channel.shared and usage.elapsed_ms
        return finite_or_none(  # type: ignore[no-any-return]
            {
                "version": __version__,
                "seed": outcome.settings.seed,
                "scenario": scenario.describe(),
                "sources": sources | {scenario.channel.name: scenario.channel.source},
                "counts": self.counts,
                "time_ms": self.time_ms,
                "completed": self.completed,
                "closed_form_ms": explain.closed_form_ms(outcome),
                "closed_form_from_medians_ms": explain.closed_form_ms(outcome, "median"),
                "lower_bound": explain.lower_bound(outcome),
                "critical_path": explain.critical_path(outcome),
                "channel_busy_share": usage.on_air_ms / usage.elapsed_ms if shared else None,
                "energy_mj": outcome.total_energy_mj,
                "per_user": self._users(),
                "advantage": lead,
                "advantage_h": lead * risk / MS_PER_HOUR if lead is not None and risk else None,
                "abort": describe_abort(outcome) if scenario.quitter else None,
                "deadline": self.deadline,
                "notes": self.notes,
            }
        )

    @property
    def _lanes(self) -> list[str]:
        parties = self._outcome.scenario.parties
        names = [
            f"user {n}" if party.name == str(n) else f"{n}: {party.name}"
            for n, party in enumerate(parties, 1)
        ]
        return [f"{name}\n{party.device.name}" for name, party in zip(names, parties, strict=True)]

    @property
    def _title(self) -> str:
        return self._outcome.scenario.title

    def _users(self) -> list[dict[str, Any]]:
        outcome, usage = self._outcome, self._outcome.usage
        return [
            {
                "user": user,
                "name": party.name,
                "device": party.device.name,
                "state": party.state,
                "cpu_ms": usage.cpu_ms[user],
                "waiting_ms": usage.waiting_ms(user),
                "offline_ms": usage.offline_ms[user],
                "radio_ms": usage.radio_ms[user],
                **outcome.energy[user - 1],
                "contract_level": outcome.final_levels[user - 1] if outcome.final_levels else None,
            }
            for user, party in enumerate(outcome.scenario.parties, 1)
        ]

    def __repr__(self) -> str:
        times = self._outcome.times
        return f"<Result: {self._title}: mean {format_ms(times.mean)}, p95 {format_ms(times.quantile(0.95))}>"

    def _repr_html_(self) -> str:
        times = {f"{key}_ms": self.time_ms[key] for key in ("mean", "p50", "p95", "p99")}
        verdict = {"verdict": self.deadline["verdict"]} if self.deadline else {}
        summary = self.counts | times | {"completed": self.completed} | verdict
        return tables_html(
            [summary], self.per_user.drop(columns="user"), heading=self._title, notes=self.notes
        )
