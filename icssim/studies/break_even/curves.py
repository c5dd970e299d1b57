"""Simulating the rivals at one value after another, and asking the judge who leads."""

import math
from typing import NamedTuple

from icssim.analysis.crossings import Standing
from icssim.analysis.statistics import Interval
from icssim.base.notes import Note, Weight
from icssim.studies.break_even.question import Question
from icssim.studies.judge import Entrant, are_equal, check_one_setting, leaders, margin_ms, rank_runs
from icssim.studies.outcome import Outcome, evaluate
from icssim.studies.run_notes import notes_of

FITS, FAILS = "fits", "fails"


class CurvePoint(NamedTuple):
    """One configuration's time at one value: its mean, or its quantile where a deadline is judged."""

    value: float
    name: str
    time_ms: float
    low_ms: float
    high_ms: float
    completed: float
    mean_if_completed_ms: float
    stops_short: bool


def _twins(question: Question) -> dict[str, str]:
    """Rivals with the same times at both ends would tie everywhere, and hide each other's crossings.

    None is left out unless two different ones remain.
    """
    ends = [
        {name: Entrant.of(evaluate(scenario)) for name, scenario in question.scenarios(value).items()}
        for value in (question.low, question.high)
    ]
    distinct: list[str] = []
    twins = {}
    for name in ends[0]:
        alike = [other for other in distinct if all(_are_alike(end[name], end[other]) for end in ends)]
        if alike:
            twins[name] = alike[0]
        else:
            distinct.append(name)
    return twins if len(distinct) > 1 else {}


def _are_alike(one: Entrant, other: Entrant) -> bool:
    end_alike = (one.stops_short, one.times.completed) == (other.stops_short, other.times.completed)
    if not end_alike or not one.times.completed:
        return False
    return are_equal(one.times.mean_if_completed, other.times.mean_if_completed)


class Curves:
    """Reads the question at any value, and keeps the points.

    With a `corner`, everything that has a range is fast (0) or slow (1).
    """

    def __init__(self, question: Question, corner: int | None = None) -> None:
        self._question, self._corner = question, corner
        self.points: list[CurvePoint] = []
        self._weighty: dict[str, Note] = {}
        self.twins = _twins(question) if question.rival_key else {}
        """The rivals that are left out, each with the earlier one whose times it has."""

    def read(self, value: float) -> Standing:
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
        return [*found, *(note for code, note in self._weighty.items() if code not in codes)]

    def _outcomes(self, value: float) -> dict[str, Outcome]:
        scenarios = self._question.scenarios(value)
        outcomes = {name: evaluate(each) for name, each in scenarios.items() if name not in self.twins}
        if self._corner is None:
            return outcomes
        return {name: each.corners[self._corner] if each.ranges else each for name, each in outcomes.items()}

    def _keep(self, value: float, name: str, time_ms: float, interval: Interval, entrant: Entrant) -> None:
        (low_ms, high_ms), times = interval, entrant.times
        ending = times.completed, times.mean_if_completed, entrant.stops_short
        self.points.append(CurvePoint(value, name, time_ms, low_ms, high_ms, *ending))

    def _by_deadline(self, value: float, outcome: Outcome) -> Standing:
        check, times = check_one_setting(outcome), outcome.times
        self._keep(value, "", check.time_ms, check.time_ci95, Entrant.of(outcome))
        likelier = FITS if check.probability >= check.quantile else FAILS
        scores = {FITS: math.inf if outcome.stops_short else check.time_ms, FAILS: check.limit_ms}
        return Standing(value, scores, likelier, check.verdict == likelier, times.exact)

    def _by_means(self, value: float, outcomes: dict[str, Outcome]) -> Standing:
        entrants = {name: Entrant.of(outcome) for name, outcome in outcomes.items()}
        for name, entrant in entrants.items():
            times = entrant.times
            half = margin_ms(times.values, entrant) if times.completed == 1 else 0.0
            self._keep(value, name, times.mean, (times.mean - half, times.mean + half), entrant)
        scores = {name: entrant.score_ms for name, entrant in entrants.items()}
        leading = leaders(rank_runs(entrants))
        is_exact = all(entrant.times.exact for entrant in entrants.values())
        if not leading or (len(leading) > 1 and are_equal(scores[leading[0]], scores[leading[1]])):
            return Standing(value, scores, None, False, is_exact)
        return Standing(value, scores, leading[0], len(leading) == 1, is_exact)
