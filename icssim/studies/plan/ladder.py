"""Finding the most prolongations that fit, for each way of signing."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from icssim.analysis.energy import missing_powers
from icssim.base.errors import InputError
from icssim.base.notes import Note
from icssim.engines.sampler import BLOCK
from icssim.scenario import Scenario
from icssim.scenario.request import Request
from icssim.scenario.resolve import resolve
from icssim.scenario.settings import MAX_REPLICATIONS
from icssim.studies.judge import DeadlineCheck, Entrant, Verdict, check_deadline
from icssim.studies.outcome import evaluate
from icssim.studies.plausible import Ends, mean_ends_ms
from icssim.studies.run_notes import notes_of

CONFIRMATION_FACTOR = 10
_FRESH = (MAX_REPLICATIONS // BLOCK + 1) * BLOCK  # the first replication that no run can reach


@dataclass(frozen=True)
class Option:
    """One configuration, judged against the deadline."""

    point: dict[str, Any]
    scenario: Scenario
    entrant: Entrant
    check: DeadlineCheck
    plausible_ms: Ends | None
    energy_mj: float | None
    missing_powers: str
    notes: list[Note]
    confirmation: DeadlineCheck | None = None
    fresh_replications: int = 0

    @property
    def verdict(self) -> Verdict:
        """That of the confirmation, once there is one."""
        return (self.confirmation or self.check).verdict

    @property
    def longest_ms(self) -> float:
        """What must be within the deadline for it to fit."""
        return max(self.check.time_ci95[1], self.check.high_ms or 0.0)


def confirmed(option: Option) -> Option:
    """Judge again on random numbers that took no part in the choice, which favours the lucky."""
    outcome = evaluate(option.scenario)
    count = min(CONFIRMATION_FACTOR * outcome.settings.replications, MAX_REPLICATIONS)
    check = check_deadline(outcome, range(_FRESH, _FRESH + count))
    return replace(option, confirmation=check, fresh_replications=1 if outcome.times.exact else count)


class Cap(NamedTuple):
    """The last option that can be simulated, which fits, and why the next cannot."""

    option: Option
    reason: str


class Ladder:
    """One configuration at each number of prolongations. Its time is taken to grow with that number."""

    def __init__(self, request: Request, point: dict[str, Any], rungs: Sequence[dict[str, Any]]) -> None:
        self._request, self._point, self._rungs = request, point, rungs
        self._counts = [rung.get("prolongations", 1) for rung in rungs]
        self.tried: dict[int, Option] = {}
        self.cap: Cap | None = None
        """Set if a limit, and not the deadline, ended the climb."""

    def _scenario(self, rung: int) -> Scenario:
        return resolve(self._request.with_values(**self._point | self._rungs[rung]))

    def _refusal(self, rung: int) -> str:
        """Why this rung cannot run, or nothing if it can."""
        try:
            self._scenario(rung)
        except InputError as error:
            return str(error)
        return ""

    def _rungs_within_limits(self) -> int:
        """How many can run. The first always counts, so that trying it raises its error."""
        count = len(self._rungs)
        if count == 1 or not self._refusal(count - 1):
            return count
        return bisect_left(range(count), True, lo=1, key=lambda rung: bool(self._refusal(rung)))

    def option(self, rung: int) -> Option:
        """The configuration on this rung, simulated once."""
        if rung not in self.tried:
            point = self._point | self._rungs[rung]
            outcome = evaluate(self._scenario(rung))
            check = check_deadline(outcome)
            assert check is not None
            self.tried[rung] = Option(
                point=point,
                scenario=outcome.scenario,
                entrant=Entrant.of(outcome),
                check=check,
                plausible_ms=mean_ends_ms(outcome),
                energy_mj=outcome.total_energy_mj,
                missing_powers=missing_powers(outcome.scenario, outcome.energy),
                notes=notes_of(outcome),
            )
        return self.tried[rung]

    def climb(self) -> int:
        """The highest rung that fits, or -1. Time is nearly linear, so a few guesses close in on it."""
        possible = self._rungs_within_limits()
        fitting, failing = -1, possible
        rung = 0
        while failing - fitting > 1:
            if self.option(rung).verdict == "fits":
                fitting = rung
            else:
                failing = rung
            # If the line keeps missing, as it does where failures make times endless, halve instead.
            guess = self._guess(rung) if len(self.tried) < 6 else (fitting + failing) // 2
            rung = min(max(guess, fitting + 1), failing - 1)
        if fitting + 1 == possible < len(self._rungs):
            self.cap = Cap(self.option(fitting), self._refusal(possible))
        return fitting

    def _guess(self, latest: int) -> int:
        """The rung at which a line through the first and the latest meets the deadline."""
        count, time = self._counts[latest], self.option(latest).longest_ms
        first_count, first_time = (self._counts[0], self.option(0).longest_ms) if latest else (0, 0.0)
        slope = (time - first_time) / (count - first_count)
        if not 0 < slope < float("inf"):
            return len(self._rungs) if slope <= 0 else latest // 2
        deadline = self.option(latest).check.limit_ms
        return bisect_right(self._counts, count + (deadline - time) / slope) - 1
