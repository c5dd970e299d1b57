"""The one way to an answer: `evaluate` runs a scenario, and every study takes its figures from that."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from icssim.analysis import rare_events
from icssim.analysis.bounds import lower_bound_ms
from icssim.analysis.energy import Energy, energy_of
from icssim.analysis.hidden_tails import hidden_skewness
from icssim.analysis.statistics import Times, variance_of
from icssim.analysis.usage import Usage, expected_usage, observed_usage
from icssim.base.arrays import Floats, Indices
from icssim.engines.execution import Detail, Execution, Log
from icssim.engines.planning import build_workload, without_the_unchosen
from icssim.engines.simulate import Progress, Simulator
from icssim.profiles.quantities import POWER, TIME
from icssim.protocols.fairness import advantage
from icssim.protocols.graph import contract_levels
from icssim.scenario import Scenario
from icssim.scenario.changes import with_numbers
from icssim.scenario.checks import check_effort
from icssim.scenario.paths import Path
from icssim.scenario.ranges import Range, Setting, at_setting, ranges_of

# Some figures need more than a replication's time, and come from a few that are looked at whole.
_MOST_EXAMPLES, _MOST_FOR_OVERLAPS = 1000, 100
_HANDFUL = 10  # of replications, whose mean time is too noisy to set an exact usage against
_MOST_WITHIN_RANGES = 1000  # of replications; a range is far wider than their noise


class Counts(NamedTuple):
    """What the whole protocol takes, without repeats of lost frames."""

    signatures: int
    verifications: int
    messages: int
    frames: int
    bytes: int | None
    hashes: int | None
    """None in a protocol that has nothing to do with hashes."""


def evaluate(
    scenario: Scenario, changes: Mapping[Path | str, Any] | None = None, *, progress: Progress | None = None
) -> "Outcome":
    """Simulate a scenario, with other numbers at some paths or other values of some keys."""
    changes = changes or {}
    if keys := {name: value for name, value in changes.items() if isinstance(name, str)}:
        scenario = replace(scenario, settings=scenario.settings.model_copy(update=keys))
    if numbers := {path: value for path, value in changes.items() if isinstance(path, Path)}:
        scenario = with_numbers(scenario, numbers)
    return Outcome(scenario, progress)


class Outcome:
    """Each figure is computed when it is first asked for. `progress` hears of the replications."""

    def __init__(self, scenario: Scenario, progress: Progress | None) -> None:
        self.scenario, self.settings, self.progress = scenario, scenario.settings, progress
        self._means_at_ends_ms: dict[Range, tuple[float, float]] = {}
        self.workload = build_workload(scenario)
        self.simulator = Simulator(self.workload, scenario.aborts)
        if self.workload.is_random:
            nodes, replications = len(self.workload.works), self.settings.replications
            check_effort(nodes, replications, self.settings.engine, self.simulator.takes_shortcut)
        if self.settings.deadline is not None:
            rare_events.check_quantile(self.workload, self.settings.quantile)

    @cached_property
    def times_ms(self) -> Floats:
        """The time of each replication. Where nothing is random, one stands for all."""
        return self._simulate(range(self.settings.replications))

    @cached_property
    def times(self) -> Times:
        """The same, with their statistics."""
        return self._times_of(self.times_ms)

    @cached_property
    def sources_of_spread(self) -> rare_events.Sources:
        """What the times vary by, known from the distributions and not from the sample."""
        return rare_events.sources_of_spread(self.workload)

    def further_times(self, replications: range) -> Times:
        """The times of other replications than the scenario's own, for their quantiles."""
        return Times(self._simulate(replications), exact=not self.workload.is_random)

    def _times_of(self, values: Floats) -> Times:
        if not self.workload.is_random:
            return Times(values, exact=True)
        variance = variance_of(values)
        skew = rare_events.skewness(self.sources_of_spread, variance)
        has_interval = (
            len(values) >= max(rare_events.replications_for_mean(skew), 2) and np.isfinite(values).all()
        )
        if has_interval and (masked := rare_events.masked_legs(self.workload, variance)):
            hidden = hidden_skewness(self.workload, masked, len(values), self.scenario.aborts)
            skew = max(skew, hidden, key=abs)
        return Times(values, exact=False, skew=skew)

    def _simulate(self, replications: range) -> Floats:
        replications = replications if self.workload.is_random else range(1)
        if self.settings.engine != "simpy":
            return self.simulator.times(self.settings.seed, replications, self.progress)
        times_ms = []
        for execution in self.simulator.executions(self.settings.seed, replications):
            times_ms.append(execution.time_ms)
            if self.progress:
                self.progress(len(times_ms), len(replications))
        return np.array(times_ms)

    @cached_property
    def ranges(self) -> tuple[Range, ...]:
        """Where the numbers that are not known may lie."""
        return ranges_of(self.scenario)

    def at(self, setting: Setting) -> "Outcome":
        """The same scenario with other values from its ranges, on the first of its replications."""
        scenario = at_setting(self.scenario, setting)
        if scenario is self.scenario:
            return self
        return evaluate(scenario, {"replications": min(self.settings.replications, _MOST_WITHIN_RANGES)})

    def at_places(self, places: Mapping[str, float]) -> "Outcome":
        """The same for a place from 0 to 1 in each range, by its path."""
        return self.at({each: each.value_at(places[each.path.name]) for each in self.ranges})

    def mean_ms_of(self, other: "Outcome") -> float:
        """The mean at another setting, without the noise that its fewer replications share with these."""
        shared = self.times_ms[: len(other.times_ms)]
        times = Times(other.times_ms, exact=not other.workload.is_random)  # `other.times` may run a trial
        if times.exact or len(shared) == len(self.times_ms) or math.isinf(self.times.mean):
            return times.mean
        return self.times.mean + float((other.times_ms - shared).mean())

    def means_at_ends_ms(self, each: Range) -> tuple[float, float]:
        """The mean at both ends of one range, with all else as it is."""
        if each not in self._means_at_ends_ms:
            low_ms, high_ms = (self.mean_ms_of(self.at({each: end})) for end in (each.low, each.high))
            self._means_at_ends_ms[each] = low_ms, high_ms
        return self._means_at_ends_ms[each]

    @cached_property
    def corners(self) -> tuple["Outcome", ...]:
        """With everything fast, and with everything slow. Without ranges there are none."""
        ends = {each: self._fast_and_slow(each) for each in self.ranges}
        settings = [{each: pair[side] for each, pair in ends.items()} for side in (0, 1)]
        return tuple(map(self.at, settings)) if ends else ()

    def _fast_and_slow(self, each: Range) -> tuple[float, float]:
        """Of a count or a share, only a trial tells which end is which."""
        if each.quantity.is_rate or each.quantity in (TIME, POWER):
            is_high_fast = each.quantity.is_rate
        else:
            low_ms, high_ms = self.means_at_ends_ms(each)
            is_high_fast = high_ms < low_ms
        return (each.high, each.low) if is_high_fast else (each.low, each.high)

    @cached_property
    def first_replication(self) -> Execution:
        """The one that traces and timelines show."""
        return next(self.simulator.executions(self.settings.seed, range(1)))

    def examples(self, *, finished: bool, most: int = _MOST_EXAMPLES) -> Indices:
        """The first few replications that finished, or that did not. A large protocol gets fewer."""
        numbers = np.flatnonzero(np.isfinite(self.times_ms) == finished)
        return numbers[: min(most, self.simulator.width(Detail.SPANS))]

    def _log_of(self, replications: Indices) -> Log:
        return Log.joined(list(self.simulator.logs(self.settings.seed, replications, Detail.SPANS)))

    @property
    def is_stopped(self) -> bool:
        """Whether the first replication was aborted, or none finished. Figures per user then describe it."""
        first_failed = math.isinf(self.times_ms[0])
        return first_failed and bool(self.scenario.aborts or not self.times.completed)

    @cached_property
    def usage(self) -> Usage:
        """What a finished run uses, or else the first."""
        if self.is_stopped:
            return observed_usage(self._log_of(np.arange(1)))
        runs_differ = self.workload.finish is not None or (self.scenario.aborts and self.times.completed < 1)
        is_a_handful = self.workload.is_random and len(self.times_ms) <= _HANDFUL
        if runs_differ or is_a_handful:
            return observed_usage(self._log_of(self.examples(finished=True)))
        usage = expected_usage(self.workload, self.times.mean_if_completed)
        has_cores = any(party.device.cores > 1 for party in self.scenario.parties)
        if has_cores or any(medium.channel.shared is not True for medium in self.scenario.media):
            usage.count_overlaps_once(self._log_of(self.examples(finished=True, most=_MOST_FOR_OVERLAPS)))
        return usage

    def levels(self, execution: Execution | None) -> list[int]:
        """Everyone's contract level after an execution, or with None, after a run that finishes."""
        graph = self.workload.graph
        done = [graph.tasks[index] for index in execution.succeeded] if execution else graph.tasks
        return contract_levels(graph.users, done)

    @cached_property
    def _levels_if_finished(self) -> list[int]:
        return self.levels(None) if self.settings.schedule else []

    @cached_property
    def final_levels(self) -> list[int]:
        """Empty unless the protocol signs a contract."""
        if self.is_stopped and self.settings.schedule:
            return self.levels(self.first_replication)
        return self._levels_if_finished

    @property
    def stops_short(self) -> bool:
        """Whether the schedule leaves someone short of the last level, even when nothing goes wrong."""
        return any(level < (self.settings.prolongations or 0) for level in self._levels_if_finished)

    def _endings(self) -> Iterator[list[int]]:
        """Each way in which the users' levels end, in any replication."""
        if self.times.completed:
            yield self._levels_if_finished
        failed = np.flatnonzero(np.isinf(self.times_ms))
        for log in self.simulator.logs(self.settings.seed, failed, Detail.SUCCESS) if len(failed) else ():
            yield from np.unique(log.contract_levels(), axis=0).tolist()

    @cached_property
    def lowest_level(self) -> int | None:
        """The lowest level of any user in any replication. None in a protocol without levels."""
        if not self.settings.schedule:
            return None
        lowest = self.settings.prolongations or 0
        for levels in self._endings():
            if (lowest := min(lowest, *levels)) == 0:
                break
        return lowest

    @cached_property
    def max_advantages(self) -> dict[int, int]:
        """For each user who aborts, her largest lead in any replication."""
        endings = list(self._endings())
        return {user: max(advantage(levels, [user]) for levels in endings) for user in self.scenario.aborts}

    @cached_property
    def lower_bound_ms(self) -> float | None:
        """What no order of these tasks can beat. There is none where a run ends at a finish."""
        return None if self.workload.finish is not None else lower_bound_ms(self.workload)

    @cached_property
    def counts(self) -> Counts:
        """The protocol's operations and traffic. Of a round for the chosen, only theirs count."""
        workload = without_the_unchosen(self.scenario, self.workload)
        graph = workload.graph
        hashes = graph.hashes() if self.scenario.is_chained else graph.hashes() or None
        return Counts(**graph.counts(), frames=workload.frames, bytes=workload.payload_bytes, hashes=hashes)

    @cached_property
    def energy(self) -> list[Energy]:
        """Each user's, in a run that finishes or else in the first."""
        users = range(1, len(self.scenario.parties) + 1)
        return [energy_of(self.scenario, self.usage, user) for user in users]

    @property
    def total_energy_mj(self) -> float | None:
        """That of all users, unless a part of it is unknown."""
        totals = [energy.total_mj for energy in self.energy]
        return None if None in totals else sum(total or 0.0 for total in totals)

    @property
    def energy_floor_mj(self) -> float | None:
        """The sum of the parts that are known, if any is."""
        floors = [energy.floor_mj for energy in self.energy if energy.floor_mj is not None]
        return sum(floors) if floors else None

    @property
    def fewest_signings_per_charge(self) -> float | None:
        """Those of the battery that runs out first. Unknown if that of any battery is."""
        users = range(1, len(self.scenario.parties) + 1)
        counts = [self.signings_per_charge(user) for user in users if self._battery_mj(user)]
        known = [count for count in counts if count is not None]
        return min(known) if known and known == counts else None

    def _battery_mj(self, user: int) -> float | None:
        return self.scenario.batteries.get(user) or self.scenario.parties[user - 1].device.battery

    def signings_per_charge(self, user: int) -> float | None:
        """Failed runs drain the battery too, and a timeout can make one dearer than a signing."""
        capacity = self._battery_mj(user)
        finished_mj, completed = self.energy[user - 1].total_mj, self.times.completed
        if not capacity or not finished_mj:
            return None
        if self.is_stopped:
            return None if completed else 0.0
        attempt_mj = completed * finished_mj
        if completed < 1:
            failed_mj = energy_of(self.scenario, self._failed_usage, user).total_mj
            if failed_mj is None:
                return None
            attempt_mj += (1 - completed) * failed_mj
        return completed * capacity / attempt_mj

    @cached_property
    def _failed_usage(self) -> Usage:
        return observed_usage(self._log_of(self.examples(finished=False)))
