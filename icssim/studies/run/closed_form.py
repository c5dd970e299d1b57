"""A schedule's formula for its whole time, where that is exact up to the spread of the durations."""

import math
from typing import NamedTuple

from icssim.protocols.graph import CREATE, HASH, HASH_ALGORITHM, VERIFY
from icssim.protocols.schedules.schedule import Calls, Size
from icssim.scenario import Scenario
from icssim.studies.judge import are_equal
from icssim.studies.outcome import Outcome

_COVERED_KEYS = {
    # What the formulas are made of:
    *("schedule", "users", "prolongations", "validity", "risk", "closing", "prolong_by"),
    *("algorithm", "envelope", "rtt", "set"),
    # What is only asked about the run:
    *("notes", "battery", "batteries", "uncertain", "deadline", "quantile", "replications", "seed"),
}
"""Any other key must be at its default, so that a new one rules the formulas out until it is listed."""


class ClosedForm(NamedTuple):
    """The formula on the slowest device's times and the average transfer."""

    from_means_ms: float
    from_medians_ms: float


def closed_form(outcome: Outcome, on_mean_times_ms: float) -> ClosedForm | None:
    """None unless the formula covers the scenario, and gives the time of its run on mean durations.

    It does not where the slowest device sits some phases out, or where the link loses, waits or overlaps.
    """
    if not _is_covered(outcome.scenario):
        return None
    from_means_ms, from_medians_ms = (_formula_ms(outcome, each) for each in ("mean", "median"))
    if from_means_ms is None or from_medians_ms is None or not are_equal(from_means_ms, on_mean_times_ms):
        return None
    return ClosedForm(from_means_ms, from_medians_ms)


def _is_covered(scenario: Scenario) -> bool:
    schedule = scenario.schedule
    if schedule is None or len(scenario.media) > 1 or scenario.media[0].channel.shared is not True:
        return False
    given = scenario.settings.bearing_on_figures().keys()
    ignored = set() if schedule.follows_order else {"order"}
    return given <= _COVERED_KEYS | ignored


def _formula_ms(outcome: Outcome, statistic: str) -> float | None:
    settings, scenario = outcome.settings, outcome.scenario
    assert scenario.schedule and settings.algorithm and settings.prolongations
    calls = Calls(
        _slowest_ms(scenario, settings.algorithm, CREATE, statistic),
        _slowest_ms(scenario, settings.algorithm, VERIFY, statistic),
        _slowest_ms(scenario, HASH_ALGORITHM, HASH, statistic),
    )
    sending_ms = math.fsum(
        count * (leg.fixed_ms + (leg.factor * getattr(leg.varying, statistic) if leg.varying else 0))
        for work, count in outcome.workload.work_counts
        if work.purpose.activity == "sending"
        for leg in work.legs
    )
    size = Size(len(scenario.parties), settings.prolongations, settings.closing, scenario.is_chained)
    return scenario.schedule.lockstep_ms(size, calls, sending_ms / max(outcome.counts.messages, 1))


def _slowest_ms(scenario: Scenario, algorithm: str, operation: str, statistic: str) -> float:
    """Only a hash time can be missing, and then hashing takes no time."""
    slowest_ms = 0.0
    for party in scenario.parties:
        times = party.device.states[party.state].get(algorithm)
        if times and operation in times.operations:
            usual_ms = float(getattr(times.operations[operation].duration, statistic))
            slowest_ms = max(slowest_ms, usual_ms / party.speed_at(operation))
    return slowest_ms
