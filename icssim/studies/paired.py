"""The difference between two runs that met the same random numbers."""

from typing import NamedTuple

from icssim.analysis.resolution import replications_for_mean, skewness
from icssim.analysis.statistics import Interval, mean_interval, variance_of
from icssim.studies.outcome import Outcome


class Difference(NamedTuple):
    """How much longer one run takes on average."""

    mean_ms: float
    interval: Interval | None
    """None where the replications hold too few rare events for one."""


def paired_difference(outcome: Outcome, other: Outcome) -> Difference:
    """Taken replication by replication, for runs that always finish."""
    ours, theirs = outcome.times, other.times
    differences = ours.values - theirs.values
    is_exact = outcome is other or (ours.exact and theirs.exact)
    mean, interval = mean_interval(differences, exact=is_exact)
    # What both share cancels, so a rare event can weigh far more on the difference than on either.
    skew = max(abs(skewness(each.workload, variance_of(differences))) for each in (outcome, other))
    if not is_exact and len(differences) < replications_for_mean(skew):
        return Difference(mean, None)
    return Difference(mean, interval)
