"""How long each device computes and has its radios on."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from icssim.base.arrays import Floats
from icssim.engines.execution import Log
from icssim.workload.work import Leg, Purpose, Work
from icssim.workload.workload import Workload

Part = tuple[int, int | None]
"""A user's radio on the medium of this index, or with None, her processor."""


@dataclass
class Usage:
    """Means over replications."""

    elapsed_ms: float
    on_air_ms: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """By medium."""
    cpu_ms: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """By user, as are the next three. It is the sum over her cores."""
    offline_ms: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    computing_mj: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """Of the operations whose power is known."""
    unpriced_ms: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """The time of the other operations."""
    on_ms: dict[Part, float] = field(default_factory=lambda: defaultdict(float))
    """The time in which a part does anything."""

    def charge(self, purpose: Purpose, active_ms: float, count: float) -> None:
        """Add `count` nodes that compute, or have the radios on, for this long in all."""
        for part in _parts(purpose):
            self.on_ms[part] += active_ms
        if purpose.activity == "sending" and purpose.medium is not None:
            self.on_air_ms[purpose.medium] += active_ms
        elif purpose.activity == "computing":
            (user,) = purpose.users
            self.cpu_ms[user] += active_ms
            self.offline_ms[user] += purpose.offline_ms * count
            computed_ms = active_ms + purpose.offline_ms * count
            if purpose.power_mw is None:
                self.unpriced_ms[user] += computed_ms
            else:
                self.computing_mj[user] += purpose.power_mw * computed_ms / 1000

    def count_overlaps_once(self, log: Log) -> None:
        """A part is on only once while it does several things. The log shows how much they overlap."""
        intervals: dict[Part, list[tuple[Floats, Floats]]] = defaultdict(list)
        for work, _, starts_ms, ends_ms in _activity(log):
            for part in _parts(work.purpose):
                intervals[part].append((starts_ms, ends_ms))
        for part, pieces in intervals.items():
            starts_ms, ends_ms = (np.sort(np.concatenate(each), axis=0) for each in zip(*pieces, strict=True))
            # With starts and ends sorted apart, each overlap lies between a start and the end before it.
            overlap_ms = np.maximum(ends_ms[:-1] - starts_ms[1:], 0.0).sum()
            if overlap_ms:
                self.on_ms[part] *= 1 - overlap_ms / (ends_ms - starts_ms).sum()

    def radios_of(self, user: int) -> dict[int, float]:
        """The time for which each of her radios is on, by medium."""
        own = ((medium, on_ms) for (owner, medium), on_ms in self.on_ms.items() if owner == user)
        return {medium: on_ms for medium, on_ms in own if medium is not None}

    def waiting_ms(self, user: int) -> float:
        """The time in which none of her cores does anything."""
        return max(self.elapsed_ms - self.on_ms.get((user, None), 0.0), 0.0)


def _parts(purpose: Purpose) -> list[Part]:
    is_active = purpose.activity in ("computing", "sending")
    return [(user, purpose.medium) for user in purpose.users] if is_active else []


def _active_ms(leg: Leg) -> float:
    return leg.mean_ms - leg.silent_ms


def _lost_attempts_ms(work: Work) -> float:
    """The radios' mean time for attempts that a rule makes before the node starts."""
    return sum(_active_ms(leg) for leg in work.luck if leg.losses)


def expected_usage(workload: Workload, elapsed_ms: float) -> Usage:
    """The exact means of a run in which every node takes place and none fails."""
    usage = Usage(elapsed_ms)
    for work, count in workload.work_counts:
        active_ms = _active_ms(work.legs[0]) + _lost_attempts_ms(work) if work.legs else 0.0
        usage.charge(work.purpose, active_ms * count, count)
    return usage


def observed_usage(log: Log) -> Usage:
    """The means over these replications, each up to its finish or to where it stopped."""
    usage, runs = Usage(float(log.ends_ms.mean())), len(log.times_ms)
    for work, nodes, starts_ms, ends_ms in _activity(log):
        started = log.spans[1, nodes] <= log.ends_ms
        active_ms = float((ends_ms - starts_ms).sum()) + _lost_attempts_ms(work) * int(started.sum())
        for loss in (loss for leg in work.luck for loss in leg.losses):
            failures = int((started & ~log.succeeded[nodes]).sum())
            active_ms += failures * (((loss.retries or 0) + 1) * loss.timeout_ms - _lost_attempts_ms(work))
        usage.charge(work.purpose, active_ms / runs, int(started.sum()) / runs)
    usage.count_overlaps_once(log)
    return usage


def _activity(log: Log) -> Iterator[tuple[Work, list[int], Floats, Floats]]:
    """Each work that computes or sends, its nodes, and when they were active within the run."""
    nodes_of: dict[int, list[int]] = defaultdict(list)
    for node, work in enumerate(log.workload.works):
        nodes_of[id(work)].append(node)
    until_ms = log.ends_ms
    for work, _ in log.workload.work_counts:
        if _parts(work.purpose):
            nodes = nodes_of[id(work)]
            starts_ms, held_ms = log.spans[1:3, nodes]
            shares = np.array(list(_when_active(work.legs[0] if work.legs else Leg()))).T
            times_ms = starts_ms + shares[:, :, None, None] * (held_ms - starts_ms)
            # What did not take place becomes an instant at the end of the run.
            first_ms, last_ms = np.fmin(times_ms, until_ms).reshape(2, -1, len(until_ms))
            yield work, nodes, first_ms, last_ms


def _when_active(leg: Leg) -> Iterator[tuple[float, float]]:
    """As shares of the leg. One that is longer or shorter than its mean has its usual share of silence."""
    if not leg.silent_ms:
        yield 0.0, 1.0
        return
    air_ms = sum(run.number * run.air_ms for run in leg.frames)
    between_ms = sum(run.number * run.rest_ms for run in leg.frames)
    # First come the latency and the lost attempts, and then the frames that get through.
    yield 0.0, (_active_ms(leg) - air_ms) / leg.mean_ms
    now_ms = leg.mean_ms - air_ms - between_ms
    for run in leg.frames:
        for _ in range(run.number):
            yield now_ms / leg.mean_ms, (now_ms + run.air_ms) / leg.mean_ms
            now_ms += run.air_ms + run.rest_ms
