"""Everything that one run found. `run --json` prints it field by field."""

from dataclasses import asdict, dataclass
from typing import Any

from icssim.analysis.statistics import Summary
from icssim.base.collector import paused_collector
from icssim.base.notes import Note, texts
from icssim.base.units import finite_or_none
from icssim.base.version import __version__
from icssim.protocols.fairness import advantage
from icssim.studies.judge import DeadlineCheck, check_deadline, outlasts_the_contract
from icssim.studies.outcome import Counts, Outcome
from icssim.studies.plausible import Plausible, plausible_of
from icssim.studies.run.aborts import Aborted, describe_aborts, in_hours
from icssim.studies.run.closed_form import closed_form
from icssim.studies.run.critical_path import CriticalPath, LowerBound, critical_path, lower_bound
from icssim.studies.run_notes import notes_of


@dataclass(frozen=True)
class UserFigures:
    """One user's times and energy, as means over the replications."""

    user: int
    name: str
    device: str
    state: str
    cpu_ms: float
    waiting_ms: float
    offline_ms: float
    radio_ms: float
    energy_mj: float | None
    energy_floor_mj: float | None
    computing_mj: float | None
    radio_mj: float | None
    idle_mj: float | None
    base_mj: float | None
    signings_per_charge: float | None
    contract_level: int | None


@dataclass(frozen=True)
class MediumFigures:
    """How much one medium is used."""

    name: str
    on_air_ms: float
    busy_share: float | None
    """Only a medium that carries one transmission at a time has one."""


@dataclass(frozen=True)
class RunRecord:
    """A time that is endless is infinite here, and a figure that is unknown is None or not a number."""

    version: str
    seed: int
    scenario: dict[str, Any]
    sources: dict[str, str]
    counts: Counts
    time_ms: Summary
    plausible: Plausible | None
    completed: float
    stops_short: bool
    """Whether the schedule leaves someone short of the last level. It then never wins or fits."""
    expired_ms: float | None
    """The contract's expiry, if signing surely ends after it."""
    closed_form_ms: float | None
    closed_form_from_medians_ms: float | None
    lower_bound: LowerBound
    critical_path: CriticalPath
    channel_busy_share: float | None
    media: list[MediumFigures]
    energy_mj: float | None
    energy_floor_mj: float | None
    per_user: list[UserFigures]
    advantage: int | None
    advantage_h: float | None
    abort: Aborted | None
    """The earliest of `aborts`."""
    aborts: list[Aborted] | None
    deadline: DeadlineCheck | None
    notes: list[Note]

    def to_dict(self) -> dict[str, Any]:
        """The same as plain values, with None for all that is endless or unknown."""
        plain = asdict(self) | {"counts": self.counts._asdict(), "notes": texts(self.notes)}
        return dict(finite_or_none(plain))

    @property
    def is_exact(self) -> bool:
        """Whether every replication takes the same time, so that one time says it all."""
        low, high = self.time_ms.mean_ci95
        return low == high and self.time_ms.min == self.time_ms.max


@paused_collector()
def record_of(outcome: Outcome) -> RunRecord:
    """Work every figure out."""
    scenario, media = outcome.scenario, _media(outcome)
    lead = advantage(outcome.final_levels, scenario.aborts) if outcome.final_levels else None
    aborts = describe_aborts(outcome)
    path = critical_path(outcome)
    formula = closed_form(outcome, path.total_ms)
    profiles = [*(party.device for party in scenario.parties), *(medium.channel for medium in scenario.media)]
    return RunRecord(
        version=__version__,
        seed=outcome.settings.seed,
        scenario=scenario.describe(),
        sources={profile.name: profile.source for profile in profiles},
        counts=outcome.counts,
        time_ms=outcome.times.summary(),
        plausible=plausible_of(outcome),
        completed=outcome.times.completed,
        stops_short=outcome.stops_short,
        expired_ms=outlasts_the_contract(outcome),
        closed_form_ms=formula.from_means_ms if formula else None,
        closed_form_from_medians_ms=formula.from_medians_ms if formula else None,
        lower_bound=lower_bound(outcome),
        critical_path=path,
        channel_busy_share=media[0].busy_share if scenario.channel else None,
        media=media,
        energy_mj=outcome.total_energy_mj,
        energy_floor_mj=outcome.energy_floor_mj,
        per_user=user_figures(outcome),
        advantage=lead,
        advantage_h=in_hours(lead, outcome.settings.risk),
        abort=aborts[0] if aborts else None,
        aborts=aborts or None,
        deadline=check_deadline(outcome),
        notes=notes_of(outcome),
    )


def user_figures(outcome: Outcome) -> list[UserFigures]:
    """A row for each user."""
    usage, levels = outcome.usage, outcome.final_levels
    return [
        UserFigures(
            user=user,
            name=party.name,
            device=party.device.name,
            state=party.state,
            cpu_ms=usage.cpu_ms[user],
            waiting_ms=usage.waiting_ms(user),
            offline_ms=usage.offline_ms[user],
            radio_ms=sum(usage.radios_of(user).values(), 0.0),
            energy_mj=energy.total_mj,
            energy_floor_mj=energy.floor_mj,
            computing_mj=energy.computing_mj,
            radio_mj=energy.radio_mj,
            idle_mj=energy.idle_mj,
            base_mj=energy.base_mj,
            signings_per_charge=outcome.signings_per_charge(user),
            contract_level=levels[user - 1] if levels else None,
        )
        for user, (party, energy) in enumerate(zip(outcome.scenario.parties, outcome.energy, strict=True), 1)
    ]


def _media(outcome: Outcome) -> list[MediumFigures]:
    usage, figures = outcome.usage, []
    for index, medium in enumerate(outcome.scenario.media):
        has_share = medium.channel.shared is True and usage.elapsed_ms
        # The time on air is exact and the elapsed time a sample's, which chance can make the shorter.
        share = min(usage.on_air_ms[index] / usage.elapsed_ms, 1.0) if has_share else None
        figures.append(MediumFigures(medium.name, usage.on_air_ms[index], share))
    return figures
