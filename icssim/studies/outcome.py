"""The one way to an answer: `evaluate` runs a scenario, and every study takes its figures from that."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from icssim.analysis import resolution
from icssim.analysis.energy import Energy, energy_of
from icssim.analysis.hidden_tails import hidden_skewness
from icssim.analysis.statistics import Times, variance_of
from icssim.analysis.usage import Usage, expected_usage, observed_usage
from icssim.base.arrays import Floats
from icssim.base.collector import paused_collector
from icssim.base.errors import InputError
from icssim.engines.execution import Execution
from icssim.engines.simulate import Progress, batch_times, executions
from icssim.protocols.fairness import advantage
from icssim.protocols.graph import contract_levels
from icssim.scenario import Scenario
from icssim.scenario.changes import with_numbers
from icssim.scenario.checks import check_effort
from icssim.scenario.paths import Path
from icssim.workload.planning import build_workload
from icssim.workload.precedence import Precedence

# Some figures need more than a replication's time, and come from a few that are looked at whole.
_MOST_EXAMPLES, _MOST_EXAMPLES_WITH_FINISH = 100, 1000
_NODES_REPLAYED, _NODES_KEPT = 20_000, 200_000
_HANDFUL = 10  # of replications, whose mean time is too noisy to set an exact usage against


class Counts(NamedTuple):
    """What the whole protocol takes, without repeats of lost frames."""

    signatures: int
    verifications: int
    messages: int
    frames: int
    bytes: int | None
    hashes: int | None
    """None in a protocol that has nothing to do with hashes."""


@dataclass
class _Seen:
    """What one pass in SimPy keeps of its replications, besides their times."""

    examples: dict[bool, list[Execution]] = field(default_factory=lambda: {True: [], False: []})
    """The first few that finished, and the first few that did not."""
    unfinished_levels: set[tuple[int, ...]] = field(default_factory=set)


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
    """Each figure is computed when it is first asked for. `progress` hears of replications in SimPy."""

    def __init__(self, scenario: Scenario, progress: Progress | None) -> None:
        self.scenario, self.settings, self.progress = scenario, scenario.settings, progress
        self.workload = build_workload(scenario)
        self.needs_simpy = self.workload.first_come or bool(scenario.aborts)
        self.uses_simpy = self.needs_simpy or self.settings.engine == "simpy"
        self._seen = _Seen()
        if self.needs_simpy and self.settings.engine == "batch":
            raise InputError(
                "engine = 'batch': this protocol must be served first come, or a party that its finish "
                "does not need could hold it up, and only SimPy can do that; use auto or simpy"
            )
        if self.workload.is_random:
            check_effort(len(self.workload.works), self.settings.replications, self.uses_simpy)
        if self.settings.deadline is not None:
            resolution.check_quantile(self.workload, self.settings.quantile)

    @cached_property
    def form(self) -> Precedence:
        """The workload's precedence form, which the batch engine and the critical path share."""
        with paused_collector():
            return Precedence.of(self.workload)

    @cached_property
    def times(self) -> Times:
        """The times of the replications. Where nothing is random, one stands for all."""
        count = self.settings.replications if self.workload.is_random else 1
        return self._times_of(self._simulate(range(count), self._seen))

    @cached_property
    def sources_of_spread(self) -> resolution.Sources:
        """What the times vary by, known from the distributions and not from the sample."""
        return resolution.sources_of_spread(self.workload)

    def further_times(self, replications: range) -> Times:
        """The times of other replications than the scenario's own."""
        return self._times_of(self._simulate(replications if self.workload.is_random else range(1), _Seen()))

    def _times_of(self, values: Floats) -> Times:
        if not self.workload.is_random:
            return Times(values, exact=True)
        variance = variance_of(values)
        skew = resolution.skewness(self.sources_of_spread, variance)
        has_interval = (
            len(values) >= max(resolution.replications_for_mean(skew), 2) and np.isfinite(values).all()
        )
        if has_interval and (masked := resolution.masked_legs(self.workload, variance)):
            hidden = hidden_skewness(self.workload, masked, len(values), self.scenario.aborts)
            skew = max(skew, hidden, key=abs)
        return Times(values, exact=False, skew=skew)

    def _simulate(self, replications: range, seen: _Seen) -> Floats:
        if not self.uses_simpy:
            return batch_times(self.form, self.settings.seed, replications)
        times = []
        for execution in self._executions(replications):
            times.append(execution.time_ms)
            finished = math.isfinite(execution.time_ms)
            if len(seen.examples[finished]) < self._most_examples:
                seen.examples[finished].append(execution)
            if self.settings.schedule and not finished:
                seen.unfinished_levels.add(tuple(self.levels(execution)))
            if self.progress:
                self.progress(len(times), len(replications))
        return np.array(times)

    def _executions(self, replications: Sequence[int]) -> Iterator[Execution]:
        return executions(self.workload, self.settings.seed, replications, self.scenario.aborts)

    @cached_property
    def _most_examples(self) -> int:
        """The same on either engine, so that both give the same figures."""
        most = _MOST_EXAMPLES if self.workload.finish is None else _MOST_EXAMPLES_WITH_FINISH
        nodes = _NODES_KEPT if self.needs_simpy else _NODES_REPLAYED
        return min(max(nodes // len(self.workload.works), 1), most)

    def examples(self, *, finished: bool) -> list[Execution]:
        """The first few replications that finished, or that did not."""
        chosen = np.flatnonzero(np.isfinite(self.times.values) == finished)[: self._most_examples]
        if len(self._seen.examples[finished]) < len(chosen):
            self._seen.examples[finished] = list(self._executions(chosen.tolist()))
        return self._seen.examples[finished]

    @cached_property
    def first_replication(self) -> Execution:
        """The one that traces and timelines show."""
        seen = self._seen.examples[math.isfinite(self.times.values[0])]
        return seen[0] if seen else next(self._executions([0]))

    @cached_property
    def stopped(self) -> Execution | None:
        """The first replication, if it was aborted or none finished. Figures per user then describe it."""
        first_failed = math.isinf(self.times.values[0])
        if first_failed and (self.scenario.aborts or not self.times.completed):
            return self.first_replication
        return None

    @property
    def usage_is_sampled(self) -> bool:
        """Whether finished runs differ in what they do, so that no expectation gives their usage."""
        return self.workload.finish is not None or (bool(self.scenario.aborts) and self.times.completed < 1)

    @cached_property
    def usage(self) -> Usage:
        """What a finished run uses, or else the one that `stopped`."""
        if self.stopped:
            return observed_usage([self.stopped])
        is_a_handful = self.workload.is_random and len(self.times.values) <= _HANDFUL
        if self.usage_is_sampled or is_a_handful:
            return observed_usage(self.examples(finished=True))
        usage = expected_usage(self.workload, self.times.mean_if_completed)
        if any(medium.channel.shared is not True for medium in self.scenario.media):
            usage.count_radios_once(self.examples(finished=True))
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
        return (
            self.levels(self.stopped) if self.stopped and self.settings.schedule else self._levels_if_finished
        )

    @property
    def stops_short(self) -> bool:
        """Whether the schedule leaves someone short of the last level, even when nothing goes wrong."""
        return any(level < (self.settings.prolongations or 0) for level in self._levels_if_finished)

    def _endings(self) -> set[tuple[int, ...]]:
        """Each way in which the users' levels end, in the replications that were looked at whole."""
        completed, endings = self.times.completed, set(self._seen.unfinished_levels)
        if completed < 1 and not self.uses_simpy:
            endings = {tuple(self.levels(each)) for each in self.examples(finished=False)}
        if completed:
            endings.add(tuple(self._levels_if_finished))
        return endings

    @cached_property
    def lowest_level(self) -> int | None:
        """The lowest level of any user in any replication, or None where that is not known."""
        if not self.settings.schedule:
            return None
        lowest = min(map(min, self._endings()))
        failures = int(np.isinf(self.times.values).sum())
        saw_all = self.uses_simpy or failures <= self._most_examples
        return lowest if saw_all or lowest == 0 else None

    def max_advantage(self, quitter: int) -> int:
        """The largest lead of a user who aborts, in any replication."""
        return max(advantage(levels, [quitter]) for levels in self._endings())

    @cached_property
    def counts(self) -> Counts:
        """The protocol's operations and traffic."""
        graph, workload = self.workload.graph, self.workload
        hashes = graph.hashes() if self.scenario.is_chained else graph.hashes() or None
        return Counts(**graph.counts(), frames=workload.frames, bytes=workload.payload_bytes, hashes=hashes)

    @cached_property
    def energy(self) -> list[Energy]:
        """Each user's, in a run that finishes or in the one that `stopped`."""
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

    def signings_per_charge(self, user: int) -> float | None:
        """Failed runs drain the battery too, and a timeout can make one dearer than a signing."""
        capacity = self.settings.battery or self.scenario.parties[user - 1].device.battery
        finished_mj, completed = self.energy[user - 1].total_mj, self.times.completed
        if not capacity or not finished_mj:
            return None
        if self.stopped:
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
        return observed_usage(self.examples(finished=False))
