"""Simulating the rivals at one value, on common random numbers, and saying who leads."""

import math
from typing import NamedTuple

from icssim.analysis.crossings import Reading
from icssim.analysis.resolution import unseen_error_ms
from icssim.analysis.statistics import mean_interval
from icssim.base.arrays import Floats
from icssim.base.notes import Note, Weight
from icssim.reports.wording import format_percent
from icssim.studies.break_even.question import Question
from icssim.studies.outcome import Outcome
from icssim.studies.remarks import notes_of

FITS, FAILS = "fits", "fails"
_TIE = 1e-11  # as a share of the times; more than the rounding of a long sum


class CurvePoint(NamedTuple):
    """One configuration's time at one value: its mean, or its quantile where a deadline is judged."""

    value: float
    name: str
    time_ms: float
    low_ms: float
    high_ms: float
    completed: float


class Judge:
    """Reads the question at any value, and keeps the curves."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self.points: list[CurvePoint] = []
        self._weighty: dict[str, Note] = {}

    def read(self, value: float) -> Reading:
        """Simulate at this value."""
        outcomes = self._outcomes(value)
        for outcome in outcomes.values():
            for note in outcome.workload.notes:
                if note.weight > Weight.REMARK:
                    self._weighty.setdefault(note.code, note)
        if self._question.rival_key:
            return self._by_means(value, outcomes)
        return self._by_deadline(value, outcomes[""])

    def notes(self, value: float) -> list[Note]:
        """The notes of a run at this value, and whatever weighs at any other."""
        found = [note for outcome in self._outcomes(value).values() for note in notes_of(outcome)]
        found = [note for note in found if note.subject != "energy" and note.code != "figures-per-user"]
        codes = {note.code for note in found}
        others = [note for code, note in self._weighty.items() if code not in codes]
        return [*self._on_failures(), *found, *others]

    def _outcomes(self, value: float) -> dict[str, Outcome]:
        return {name: Outcome(scenario) for name, scenario in self._question.scenarios(value).items()}

    def _by_deadline(self, value: float, outcome: Outcome) -> Reading:
        """A run that fails is late, so the quantile can be endless."""
        times, deadline, share = outcome.times, outcome.settings.deadline, outcome.settings.quantile
        assert deadline is not None
        time_ms, verdict = times.quantile(share), times.verdict(deadline, share)
        self.points.append(CurvePoint(value, "", time_ms, *times.quantile_interval(share), times.completed))
        likelier = FITS if time_ms <= deadline or verdict == FITS else FAILS
        return Reading(value, {FITS: time_ms, FAILS: deadline}, likelier, verdict == likelier, times.exact)

    def _by_means(self, value: float, outcomes: dict[str, Outcome]) -> Reading:
        """One failure would make a mean endless, so the means are those of the runs that finish."""
        rivals = {name: outcome.times for name, outcome in outcomes.items()}
        means = {
            name: times.mean_if_completed if times.completed else math.inf for name, times in rivals.items()
        }
        errors = {name: times.errors() for name, times in rivals.items()}
        for name, times in rivals.items():
            half = _half_width(errors[name], outcomes[name])
            interval = means[name] - half, means[name] + half
            self.points.append(CurvePoint(value, name, means[name], *interval, times.completed))
        best, *others = sorted(means, key=means.__getitem__)
        is_exact = all(times.exact for times in rivals.values())
        if math.isclose(means[best], means[others[0]], rel_tol=_TIE):
            return Reading(value, means, None, False, is_exact)
        # Both meet the same draws, so what they share cancels in the difference.
        noise = {
            name: _half_width(errors[name] - errors[best], outcomes[name], outcomes[best]) for name in others
        }
        is_sure = all(means[name] - means[best] > noise[name] for name in others)
        return Reading(value, means, best, is_sure, is_exact)

    def _on_failures(self) -> list[Note]:
        worst = min(self.points, key=lambda point: point.completed)
        if worst.completed == 1:
            return []
        where = f"{self._question.path} {self._question.quantity.worded(worst.value)}"
        share = format_percent(1 - worst.completed)
        if not self._question.rival_key:
            return [Note("failures", "statistics", f"Runs that fail count as late: {share} do at {where}.")]
        text = (
            f"Some runs fail: {share} with {worst.name} at {where}. The means are those of the runs that "
            "finish, which flatters whoever fails more often. Against a --deadline, failures count as late."
        )
        return [Note("failures", "statistics", text, Weight.DECISIVE)]


def _half_width(errors: Floats, *outcomes: Outcome) -> float:
    """Of a mean's interval, widened by the rare events that these runs have seen too few of."""
    if all(outcome.times.exact for outcome in outcomes):
        return 0.0
    _, (low, high) = mean_interval(errors)
    if math.isnan(high):
        return math.nan
    return (high - low) / 2 + math.hypot(*(unseen_error_ms(each.workload, errors) for each in outcomes))
