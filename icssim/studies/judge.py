"""The one judge: who wins, what ties and what fits. Every study, table and figure takes its verdicts here.

A run that stops with anyone short of the contract never wins and never fits. A replication that fails is
endless: it is late for every deadline, and it makes the mean endless, which cannot win either.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeVar

from icssim.analysis import rare_events
from icssim.analysis.statistics import Interval, Times, mean_interval, variance_of
from icssim.base.arrays import Floats
from icssim.reports.wording import listed
from icssim.scenario.keys import MAX_REPLICATIONS
from icssim.scenario.ranges import drawn_settings
from icssim.studies.outcome import Outcome, evaluate

Verdict = Literal["fits", "fails", "too-close", "depends"]
Name = TypeVar("Name", bound=Hashable)

SHORT_MARK = "stops short"
"""Stands beside such a schedule's name, wherever that is shown."""

_ROUNDING = 1e-11  # as a share; more than a long sum of times can be off by
# Time need not grow with a delay, since a longer one can suit a link's clock. So where both corners lie
# within this share of the deadline, some settings between them are judged too.
_NARROW_MARGIN, _SETTINGS_BETWEEN = 0.25, 8


class Entrant(NamedTuple):
    """What the judge needs of a run. It is small, so that many can wait for their rivals."""

    times: Times
    sources: rare_events.Sources
    stops_short: bool

    @classmethod
    def of(cls, outcome: Outcome) -> "Entrant":
        """Simulate the run, if that has not happened yet."""
        return cls(outcome.times, outcome.sources_of_spread, outcome.stops_short)

    @property
    def score_ms(self) -> float:
        """The mean time until everyone has finished, of which the lowest wins."""
        return math.inf if self.stops_short else self.times.mean


def marked(name: str, stops_short: bool) -> str:
    """A schedule's name for a table or a legend."""
    return f"{name} ({SHORT_MARK})" if stops_short else name


def not_counted(names: Iterable[str]) -> str:
    """The sentence that names those who stop short."""
    return f"Not counted, for stopping short of the contract: {listed(list(dict.fromkeys(names)))}."


def who_is_short(levels: Mapping[str, int], goal: int) -> str:
    """In words, which users end below the last level. `levels` has each one's by her name."""
    short = [name for name, level in levels.items() if level < goal]
    who = f"user {short[0]} is" if len(short) == 1 else f"users {listed(short)} are"
    return f"{who} left as low as level {min(levels.values())} of {goal}"


def rank_runs(entrants: Mapping[Name, Entrant]) -> dict[Name, int]:
    """The ranks of those that can win, best first. The runs must have met the same random numbers."""

    def is_surely_slower(name: Name, leader: Name) -> bool:
        one, other = entrants[name], entrants[leader]
        differences = _differences(one, other)
        return bool(differences.mean() > margin_ms(differences, one, other))

    return _ranks({name: entrant.score_ms for name, entrant in entrants.items()}, is_surely_slower)


def rank_figures(
    figures: Mapping[Name, float], intervals: Mapping[Name, Interval] | None = None
) -> dict[Name, int]:
    """Ranks by a figure that has no replications to pair, such as an energy. The lowest wins."""

    def is_surely_higher(name: Name, leader: Name) -> bool:
        return intervals is None or intervals[name][0] > intervals[leader][1]

    return _ranks(figures, is_surely_higher)


def _ranks(scores: Mapping[Name, float], is_surely_behind: Callable[[Name, Name], bool]) -> dict[Name, int]:
    """The best and all who cannot be told from it share a rank, and then the same goes for the rest."""
    waiting = [name for name, score in scores.items() if math.isfinite(score)]
    waiting.sort(key=lambda name: float(f"{scores[name]:.11g}"))  # equal ones stay as they were listed
    ranks: dict[Name, int] = {}
    while waiting:
        leader, rank = waiting[0], len(ranks) + 1
        for name in waiting:
            if are_equal(scores[name], scores[leader]) or not is_surely_behind(name, leader):
                ranks[name] = rank
        waiting = [name for name in waiting if name not in ranks]
    return ranks


def leaders(ranks: Mapping[Name, int]) -> list[Name]:
    """The winner alone, or all who tie for the lead, or nobody."""
    best = min(ranks.values(), default=None)
    return [name for name, rank in ranks.items() if rank == best]


def are_equal(one: float, other: float) -> bool:
    """Whether two figures differ by no more than rounding."""
    return math.isclose(one, other, rel_tol=_ROUNDING)


def _differences(one: Entrant, other: Entrant) -> Floats:
    """By replication. If one run has more than the other, those that both have are paired."""
    ours, theirs = one.times.values, other.times.values
    if one.times.exact or other.times.exact:
        return ours - theirs
    count = min(len(ours), len(theirs))
    return ours[:count] - theirs[:count]


def margin_ms(values: Floats, *entrants: Entrant) -> float:
    """How far chance may have moved the mean of these values, with 95% confidence.

    It includes the rare events that the runs have seen too few of. A single random value gives no number.
    """
    if all(entrant.times.exact for entrant in entrants):
        return 0.0
    _, (low, high) = mean_interval(values)
    unseen = (rare_events.unseen_error_ms(entrant.sources, values) for entrant in entrants)
    return (high - low) / 2 + math.hypot(*unseen)


class Difference(NamedTuple):
    """How much longer one run takes on average."""

    mean_ms: float
    interval: Interval | None
    """None where the replications hold too few rare events for one."""


def paired_difference(one: Entrant, other: Entrant) -> Difference:
    """Taken replication by replication, for runs that always finish."""
    differences = _differences(one, other)
    is_exact = one.times is other.times or (one.times.exact and other.times.exact)
    mean, interval = mean_interval(differences, exact=is_exact)
    # What both share cancels, so a rare event can weigh far more on the difference than on either.
    skew = max(abs(rare_events.skewness(each.sources, variance_of(differences))) for each in (one, other))
    if not is_exact and len(differences) < rare_events.replications_for_mean(skew):
        return Difference(mean, None)
    return Difference(mean, interval)


@dataclass(frozen=True)
class DeadlineCheck:
    """The chance of finishing in time, and the verdict at the scenario's quantile."""

    probability: float
    verdict: Verdict
    deadline_ms: float
    expiry_ms: float | None
    """When the contract expires. Signing must have ended by then too."""
    quantile: float
    time_ms: float
    time_ci95: Interval
    replications_needed: int | None
    """About how many would decide what is `too-close`. None also if no number of them is likely to."""
    low_ms: float | None = None
    high_ms: float | None = None
    """The least and the most that `time_ms` was within the plausible ranges. None without ranges."""

    @property
    def limit_ms(self) -> float:
        """The time that the run is held to."""
        return min(self.deadline_ms, self.expiry_ms or math.inf)


def check_deadline(outcome: Outcome, further: range | None = None) -> DeadlineCheck | None:
    """Judge an outcome throughout its ranges, on its own replications or on further ones.

    None unless the scenario has a deadline.
    """
    if outcome.settings.deadline is None:
        return None
    nominal = check_one_setting(outcome, further)
    if not outcome.ranges:
        return nominal

    def check(other: Outcome) -> DeadlineCheck:
        found = nominal if other is outcome else check_one_setting(other, further)
        replications = outcome.settings.replications
        if found.verdict == "too-close" and not further and other.settings.replications < replications:
            return check_one_setting(evaluate(other.scenario, {"replications": replications}))
        return found

    checks = [nominal, *map(check, outcome.corners)]
    is_narrow = all(
        abs(each.time_ms - nominal.limit_ms) < _NARROW_MARGIN * nominal.limit_ms for each in checks
    )
    if is_narrow and _overall(checks) != "depends":
        paths = [each.path.name for each in outcome.ranges]
        between = drawn_settings(paths, _SETTINGS_BETWEEN, outcome.settings.seed)
        checks += [check(outcome.at_places(places)) for places in between]
    verdict, times_ms = _overall(checks), [each.time_ms for each in checks]
    needed = [each.replications_needed for each in checks if each.verdict == verdict == "too-close"]
    return replace(
        nominal,
        verdict=verdict,
        replications_needed=None if None in needed else max(filter(None, needed), default=None),
        low_ms=min(times_ms),
        high_ms=max(times_ms),
    )


def _overall(checks: list[DeadlineCheck]) -> Verdict:
    verdicts = {check.verdict for check in checks}
    if {"fits", "fails"} <= verdicts:
        return "depends"
    return verdicts.pop() if len(verdicts) == 1 else "too-close"


def check_one_setting(outcome: Outcome, further: range | None = None) -> DeadlineCheck:
    """Judge the numbers as the scenario has them, whatever their ranges."""
    settings, times = outcome.settings, outcome.further_times(further) if further else outcome.times
    assert settings.deadline is not None
    expiry_ms = _expiry_ms(outcome)
    limit_ms = min(settings.deadline, expiry_ms or math.inf) * (1 + _ROUNDING)
    low, high = times.quantile_interval(settings.quantile)
    probability = 0.0 if outcome.stops_short else times.share_within(limit_ms)

    verdict: Verdict = "too-close"
    if outcome.stops_short or low > limit_ms:
        verdict = "fails"
    elif high <= limit_ms:
        verdict = "fits"
    needed = None
    if verdict == "too-close":
        needed = _replications_to_decide(probability, settings.quantile, len(times.values))
    return DeadlineCheck(
        probability=probability,
        verdict=verdict,
        deadline_ms=settings.deadline,
        expiry_ms=expiry_ms,
        quantile=settings.quantile,
        time_ms=times.quantile(settings.quantile),
        time_ci95=(low, high),
        replications_needed=needed,
    )


def how_to_decide(check: DeadlineCheck) -> str:
    """What to do about a verdict of `too-close`."""
    if check.replications_needed is None or check.replications_needed > MAX_REPLICATIONS:
        return "it lies too near for more replications to tell"
    return f"about --replications {check.replications_needed} should decide it"


def _expiry_ms(outcome: Outcome) -> float | None:
    settings = outcome.settings
    if not settings.risk or not settings.prolongations:
        return None
    return settings.validity or settings.risk * settings.prolongations


def outlasts_the_contract(outcome: Outcome) -> float | None:
    """The contract's expiry, if signing surely ends after it. That needs no deadline."""
    expiry_ms, times = _expiry_ms(outcome), outcome.times
    if expiry_ms is None or times.completed < 1:
        return None
    low, _ = times.quantile_interval(outcome.settings.quantile)
    return expiry_ms if low > expiry_ms * (1 + _ROUNDING) else None


def _replications_to_decide(probability: float, quantile: float, drawn: int) -> int | None:
    """So many that a share like the one seen would differ from the quantile by more than chance."""
    gap = abs(probability - quantile)
    if gap < _ROUNDING:
        return None
    needed = (rare_events.NORMAL_95 / gap) ** 2 * quantile * (1 - quantile)
    return rare_events.rounded_up(max(1.1 * needed, 1.25 * drawn, drawn + 1))
