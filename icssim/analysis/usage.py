"""How long each device computes and has its radios on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from icssim.engines.execution import Execution
from icssim.workload.work import Leg, Purpose
from icssim.workload.workload import Workload

Radio = tuple[int, int]
"""A user, and the index of a medium."""
Interval = tuple[float, float]


@dataclass
class Usage:
    """Means over replications."""

    elapsed_ms: float
    on_air_ms: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """By medium."""
    cpu_ms: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """By user, as are the next two."""
    offline_ms: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    computing_mj: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """Of the operations whose power is known."""
    unpriced_ms: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """The time of the other operations."""
    radio_ms: dict[Radio, float] = field(default_factory=lambda: defaultdict(float))

    def charge(self, purpose: Purpose, active_ms: float, count: float) -> None:
        """Add `count` nodes that each compute, or have the radios on, for this long."""
        if purpose.activity == "sending" and purpose.medium is not None:
            self.on_air_ms[purpose.medium] += active_ms * count
            for user in purpose.users:
                self.radio_ms[user, purpose.medium] += active_ms * count
        elif purpose.activity == "computing":
            (user,) = purpose.users
            self.cpu_ms[user] += active_ms * count
            self.offline_ms[user] += purpose.offline_ms * count
            computed_ms = (active_ms + purpose.offline_ms) * count
            if purpose.power_mw is None:
                self.unpriced_ms[user] += computed_ms
            else:
                self.computing_mj[user] += purpose.power_mw * computed_ms / 1000

    def count_radios_once(self, executions: Sequence[Execution]) -> None:
        """A radio is on only once while its frames overlap. The executions show how much they do."""
        summed: dict[Radio, float] = defaultdict(float)
        covered: dict[Radio, float] = defaultdict(float)
        for execution in executions:
            for radio, intervals in _radio_intervals(execution).items():
                on_until = 0.0
                for start, end in sorted(intervals):
                    summed[radio] += end - start
                    covered[radio] += max(end - max(start, on_until), 0.0)
                    on_until = max(on_until, end)
        for radio, total in summed.items():
            if total:
                self.radio_ms[radio] *= covered[radio] / total

    def radios_of(self, user: int) -> dict[int, float]:
        """The time for which each of her radios is on, by medium."""
        return {medium: on_ms for (owner, medium), on_ms in self.radio_ms.items() if owner == user}

    def waiting_ms(self, user: int) -> float:
        """The time in which her core does nothing."""
        return max(self.elapsed_ms - self.cpu_ms[user], 0.0)


def expected_usage(workload: Workload, elapsed_ms: float) -> Usage:
    """The exact means of a run in which every node takes place and none fails."""
    usage = Usage(elapsed_ms)
    for work, count in workload.work_counts:
        usage.charge(work.purpose, sum(leg.mean_ms - leg.silent_ms for leg in work.legs), count)
    return usage


def observed_usage(executions: Sequence[Execution]) -> Usage:
    """The means over these replications, each up to its finish or to where it stopped."""
    usage = Usage(sum(execution.end_ms for execution in executions) / len(executions))
    for execution in executions:
        for purpose, intervals in _activity(execution):
            usage.charge(purpose, sum(end - start for start, end in intervals), 1 / len(executions))
    usage.count_radios_once(executions)
    return usage


def _radio_intervals(execution: Execution) -> dict[Radio, list[Interval]]:
    found: dict[Radio, list[Interval]] = defaultdict(list)
    for purpose, intervals in _activity(execution):
        if purpose.medium is not None:
            for user in purpose.users:
                found[user, purpose.medium] += intervals
    return found


def _activity(execution: Execution) -> Iterator[tuple[Purpose, list[Interval]]]:
    """For each node that computed or sent, when it did, up to the end of the run."""
    until = execution.end_ms
    for work, span in zip(execution.workload.works, execution.spans, strict=True):
        if span and work.purpose.activity in ("computing", "sending"):
            legs = zip(work.legs, span.legs, strict=False)
            intervals = [each for leg, (start, length) in legs for each in _when_active(leg, start, length)]
            yield work.purpose, [(start, min(end, until)) for start, end in intervals if start < until]


def _when_active(leg: Leg, start_ms: float, length_ms: float) -> Iterator[Interval]:
    """A leg that is longer or shorter than its mean is taken to have its usual share of silence."""
    silent_ms = leg.silent_ms if leg.frames or leg.losses else 0.0
    if not silent_ms:
        yield start_ms, start_ms + length_ms
        return
    stretch = length_ms / leg.mean_ms
    air_ms = sum(run.number * run.air_ms for run in leg.frames)
    between_ms = sum(run.number * run.rest_ms for run in leg.frames)
    # First come the latency and the lost attempts, and then the frames that get through.
    yield start_ms, start_ms + (leg.mean_ms - silent_ms - air_ms) * stretch
    now_ms = start_ms + (leg.mean_ms - air_ms - between_ms) * stretch
    for run in leg.frames:
        for _ in range(run.number):
            yield now_ms, now_ms + run.air_ms * stretch
            now_ms += (run.air_ms + run.rest_ms) * stretch
