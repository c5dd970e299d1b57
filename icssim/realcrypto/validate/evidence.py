"""What the runs of all trials show, and how sure that is.

Successive calls are correlated, so uncertainty comes from resampling whole rounds, in each of which
every case ran once. An `Estimate` holds a figure as measured and then as each resample gives it. All
share the same resamples, so arithmetic on estimates yields an estimate.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from icssim.base.algorithms import lookup
from icssim.base.arrays import Floats
from icssim.protocols.graph import CREATE, HASH, VERIFY
from icssim.protocols.schedules import SCHEDULES
from icssim.protocols.schedules.schedule import Calls, Size
from icssim.realcrypto.validate.trial import TrialRun
from icssim.realcrypto.validate.trial_cases import TrialCase
from icssim.scenario import Scenario

Estimate = Floats
_RESAMPLES = 400


def value(estimate: Estimate) -> float:
    return float(estimate[0])


def interval(estimate: Estimate) -> list[float]:
    """At 95% confidence."""
    return [float(bound) for bound in np.quantile(estimate[1:], (0.025, 0.975))]


def _is_the_reports(scenario: Scenario) -> bool:
    return scenario.settings.schedule in SCHEDULES and not scenario.own_schedules and not scenario.is_chained


class Evidence:
    def __init__(
        self, outcomes: Mapping[TrialCase, Sequence[TrialRun]], scenarios: Mapping[TrialCase, Scenario]
    ) -> None:
        """`outcomes` holds each case's runs, one a round."""
        self.outcomes, self.cases = outcomes, list(outcomes)
        self.scenarios = scenarios
        self.report_cases = [case for case in self.cases if _is_the_reports(scenarios[case])]
        """Those of which the report makes claims."""
        self.algorithms = list(dict.fromkeys(case.algorithm for case in outcomes))
        rounds = len(outcomes[self.cases[0]])
        resampled = np.random.default_rng(0).integers(rounds, size=(_RESAMPLES, rounds))
        self._picks = np.vstack([np.arange(rounds), resampled])
        self.create = {name: self._median_call(name, CREATE) for name in self.algorithms}
        self.verify = {name: self._median_call(name, VERIFY) for name in self.algorithms}
        self.hash = {name: self._median_call(name, HASH) for name in self.algorithms}

    def _median_call(self, algorithm: str, operation: str) -> Estimate:
        calls = np.hstack(
            [
                [run.calibration.get(operation, []) for run in self.outcomes[case]]
                for case in self.cases_of(algorithm)
            ]
        )
        if not calls.size:  # no hashes
            return np.zeros(len(self._picks))
        return np.array([np.median(calls[picks]) for picks in self._picks])

    def _mean(self, by_round: Sequence[float]) -> Estimate:
        mean: Estimate = np.array(by_round)[self._picks].mean(axis=1)
        return mean

    def cases_of(self, algorithm: str) -> list[TrialCase]:
        return [case for case in self.cases if case.algorithm == algorithm]

    def family(self, name: str) -> list[str]:
        """The family's measured algorithms, the shortest key first."""
        members = [algorithm for algorithm in self.algorithms if lookup(algorithm).family == name]
        return sorted(members, key=lambda algorithm: lookup(algorithm).size)

    def base(self, algorithm: str) -> str:
        return self.family(lookup(algorithm).family)[0]

    def inner(self, algorithm: str) -> Estimate:
        return self.verify[algorithm] / self.create[algorithm]

    def outer(self, algorithm: str) -> Estimate:
        return self.create[algorithm] / self.create[self.base(algorithm)]

    def predicted(self, case: TrialCase) -> Estimate:
        return self._mean([run.predicted_ms for run in self.outcomes[case]])

    def measured(self, case: TrialCase) -> Estimate:
        return self._mean([run.measured_ms for run in self.outcomes[case]])

    def formula(self, case: TrialCase) -> Estimate | None:
        """The report's way: the closed form, if there is one, from median calls."""
        schedule = self.scenarios[case].schedule
        assert schedule
        size = Size(case.users, case.prolongations, chained=self.scenarios[case].is_chained)
        medians = zip(
            *(calls[case.algorithm] for calls in (self.create, self.verify, self.hash)), strict=True
        )
        times = [schedule.computing_ms(size, Calls(*each)) for each in medians]
        return None if None in times else np.array(times)

    def error(self, case: TrialCase) -> Estimate:
        return self.predicted(case) / self.measured(case) - 1

    def median_error(self, cases: Sequence[TrialCase]) -> float:
        return float(np.median([abs(value(self.error(case))) for case in cases]))

    def noise(self, cases: Sequence[TrialCase]) -> float:
        """The median error that chance alone would exceed one time in twenty, if the model were exact."""
        errors = np.array([self.error(case) for case in cases])
        return float(np.quantile(np.median(abs(errors[:, 1:] - errors[:, :1]), axis=0), 0.95))
