"""What a search found: a run of the schedule, and how it stands to the built-in ones and to the bound."""

from dataclasses import replace
from typing import Any

from icssim.analysis.ratios import ratio
from icssim.base.errors import InputError
from icssim.base.files import PathLike, check_same_kind, check_writable, write_atomically
from icssim.base.units import finite_or_none, format_ms
from icssim.protocols.schedule_file import ScheduleFile
from icssim.protocols.schedules.own import Function, names_file
from icssim.reports.sections import Lead, ReportPage, Section
from icssim.studies.invocation import Call
from icssim.studies.judge import Entrant, leaders, rank_runs
from icssim.studies.outcome import Outcome
from icssim.studies.run.result import Result
from icssim.studies.search.annealing import Annealing


def check_output(path: PathLike) -> None:
    """Refuse a name that `--schedule` would not take, and replace no file but a schedule's."""
    if not names_file(path):
        raise InputError(f"{path}: a schedule is saved as YAML; give a name such as best.yaml")
    check_writable(path)
    check_same_kind(path, "a schedule", rb"(.*\n)?moves:")


class Search(Result):
    """What `search` found. It is also the `Result` of running that schedule."""

    def __init__(
        self,
        outcome: Outcome,
        call: Call,
        *,
        file: ScheduleFile,
        winner: Outcome,
        built_in: Outcome | None,
        annealing: Annealing,
    ) -> None:
        super().__init__(outcome, call)
        self._file, self._winner, self._built_in, self._annealing = file, winner, built_in, annealing
        self.schedule: Function = file.as_function(outcome.scenario.protocol_name)
        """It goes wherever a schedule's name does."""
        share = built_in and ratio(winner.times.mean, built_in.times.mean)
        self.gain: float | None = None
        """The share of the best built-in schedule's mean time that it saves, if nobody aborts."""
        if share and winner.times.completed == 1:
            self.gain = round(1 - share, 12)

    def save(self, path: PathLike) -> None:
        """Write the schedule as a file of moves."""
        check_output(path)
        write_atomically(path, self._file.as_yaml())

    def to_dict(self) -> dict[str, Any]:
        """The fields of `run --json`, and under `search` the gain and the distance from the bound."""
        rival = self._built_in
        search = {
            "gain": self.gain,
            "beats_built_in": self._beats_built_in,
            "built_in": rival and rival.settings.schedule,
            "built_in_order": rival and rival.settings.order,
            "built_in_ms": rival and rival.times.mean,
            "above_bound": self._above_bound,
            "steps": self._annealing.steps,
            "interrupted": self._annealing.was_interrupted,
        }
        return super().to_dict() | {"search": finite_or_none(search)}

    @property
    def _beats_built_in(self) -> bool:
        """By the judge's verdict, and so by more than chance."""
        rivals = {"found": self._winner, "built-in": self._built_in}
        ranks = rank_runs({name: Entrant.of(each) for name, each in rivals.items() if each})
        return leaders(ranks) == ["found"]

    @property
    def _above_bound(self) -> float | None:
        bound_ms = self._record.lower_bound.any_schedule_ms
        share = ratio(self._outcome.times.mean, bound_ms) if bound_ms and self.completed == 1 else None
        return share and max(round(share - 1, 12), 0.0)

    def _against_built_in(self) -> str:
        rival = self._built_in
        if rival is None:
            return "No built-in schedule can run here."
        name, order = rival.scenario.protocol_name, rival.settings.order
        if order != "round-robin":
            name += f" in {order} order"
        if rival is self._winner:
            return f"Nothing faster than the built-in {name} was found, so this is that schedule."
        if self.gain is None:
            return f"Runs of the best built-in schedule, {name}, fail at least as often."
        opening = "If nobody aborts, it" if self._outcome.scenario.aborts else "It"
        tie = "" if self._beats_built_in else " That is within chance, so the two tie."
        time = format_ms(rival.times.mean)
        return f"{opening} saves {self.gain:.1%} on the best built-in, {name} ({time}).{tie}"

    def _verdict(self) -> list[str]:
        lines = [self._against_built_in()]
        if self._above_bound == 0:
            lines.append("It reaches the bound, so no fair schedule is faster.")
        elif self._above_bound:
            lines.append(f"It is {self._above_bound:.1%} above the bound on every fair schedule.")
        if self._annealing.was_interrupted:
            lines.append(f"The search was stopped after {self._annealing.steps:,} steps.")
        return lines

    def _sections(self) -> list[Section]:
        lead, *rest = super()._sections()
        assert isinstance(lead, Lead)
        time, *further = lead.lines
        return [Lead([time, *self._verdict(), *further]), *rest]

    def _page(self) -> ReportPage:
        return replace(super()._page(), question="Which fair schedule is fastest?")
