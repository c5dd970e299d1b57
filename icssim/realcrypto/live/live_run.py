"""The result of a live run."""

from dataclasses import asdict, dataclass, field
from typing import Any

from icssim.base.notes import Note
from icssim.base.units import format_ms
from icssim.base.version import __version__
from icssim.reports.answer import Answer
from icssim.reports.sections import Facts, Notes, Section, Table
from icssim.reports.wording import counted


@dataclass(frozen=True)
class Holding:
    """What a party ended with. All but `user` is None if she died before she could save it."""

    user: int
    contract_level: int | None = None
    holds_until: str | None = None
    sign_calls: int | None = None
    verify_calls: int | None = None
    file: str | None = None


@dataclass(frozen=True)
class LiveRun(Answer):
    """What `live` predicted and measured, and what each party holds."""

    predicted_ms: float
    """For a run that nobody leaves."""
    measured_ms: float
    """Until the last task ended, even if the contract was not completed."""
    completed: bool
    failure: str | None
    """Why the run was halted: a party died or refused. An abort that was asked for is no failure."""
    advantage: int | None
    per_user: tuple[Holding, ...]
    authority: str
    rehearsal: dict[str, float]
    """The mean times that the prediction rests on."""
    scenario: dict[str, Any]
    notes: tuple[str, ...]
    """The texts of `_notes`."""
    _notes: tuple[Note, ...] = field(default=(), repr=False, compare=False)

    @property
    def error(self) -> float | None:
        """By what share the prediction was too long."""
        return self.predicted_ms / self.measured_ms - 1 if self.completed else None

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `live --json` prints it."""
        described = asdict(self)
        del described["_notes"]
        lists = {"per_user": [asdict(holding) for holding in self.per_user], "notes": list(self.notes)}
        return described | lists | {"error": self.error, "version": __version__}

    def _sections(self) -> list[Section]:
        scenario = self.scenario
        chains = ", hash chains" if scenario["prolong_by"] == "hash-chain" else ""
        levels = counted(scenario["prolongations"], "prolongation")
        setting = (
            f"{scenario['schedule']}, {scenario['users']} users, {levels}, "
            f"{scenario['algorithm']}{chains}, {scenario['order']}, {scenario['timing']}, "
            f"round trip {format_ms(scenario['rtt_ms'])}"
        )
        header = ["user", "file", "holds until", "level", "signs", "verifies"]
        return [
            Facts([setting]),
            Facts(self._outcome_lines()),
            Table(header, [_holding_row(holding) for holding in self.per_user], left=3),
            Facts([f"The authority's certificate is {self.authority}"]),
            Notes(self._notes),
        ]

    def _outcome_lines(self) -> list[str]:
        create, verify, transfer = (
            format_ms(self.rehearsal[key]) for key in ("create_ms", "verify_ms", "transfer_overhead_ms")
        )
        outcome = "when it ended incomplete" if self.error is None else f"an error of {self.error:+.1%}"
        lines = [
            f"Predicted  {format_ms(self.predicted_ms)}, from a rehearsal: create {create}, "
            f"verify {verify}, transfer {transfer} over the round trip",
            f"Measured   {format_ms(self.measured_ms)}, {outcome}",
        ]
        if not self.completed and self.advantage is not None:
            lines.append(f"Advantage  {self.advantage} {'level' if self.advantage == 1 else 'levels'}")
        if self.failure:
            lines.append(f"Halted     {self.failure}")
        return lines


def _holding_row(held: Holding) -> list[object]:
    if not held.file:
        return [held.user, "lost", *"----"]
    return [
        held.user,
        held.file,
        held.holds_until or "-",
        held.contract_level,
        held.sign_calls,
        held.verify_calls,
    ]
