"""Simulated annealing over patterns, in rounds that give ever fewer of them ever more steps."""

import math
from contextlib import suppress
from random import Random
from typing import NamedTuple

from icssim.engines.simulate import Progress
from icssim.studies.search.patterns import Pattern, changed, starts
from icssim.studies.search.sketch import Sketcher

_SHORT_GOAL = 8  # levels that show how a pattern repeats
_ROUNDS = ((8, 0.25, False), (3, 0.25, False), (2, 0.2, True), (1, 0.3, True))
"""How many patterns each round anneals, its share of the steps, and whether they are written out."""
_STEPS_OF_AN_ATTEMPT = 6000  # beyond these, starting afresh finds more than going on
_TEMPERATURE = 0.03  # at the start of a round, as a share of one level's time
_FINALISTS = 3  # of each round, since the sketch may misjudge what the simulator will say


def usual_effort(users: int, goal: int) -> int:
    """The steps that take a few seconds for up to 8 users. A larger group gets up to twice that time."""

    def affordable(group: int) -> int:
        return 2_400_000 // (min(goal, 10) * group * (group + 4))

    return min(affordable(min(users, 8)), 2 * affordable(users), 36_000)


class _Entry(NamedTuple):
    cost_ms: float
    pattern: Pattern


class Annealing:
    """`effort` is the number of changes that it tries. Ctrl-C ends it early, and keeps what it has found."""

    def __init__(
        self, sketcher: Sketcher, goal: int, effort: int, seed: int, progress: Progress | None
    ) -> None:
        self._sketcher, self._goal, self._effort, self._progress = sketcher, goal, effort, progress
        self._short_goal = min(goal, _SHORT_GOAL + goal % 2)
        self._draw = Random(seed)
        self._found: dict[int, list[_Entry]] = {}  # by round
        self.steps = 0
        self.was_interrupted = False

    def finalists(self) -> list[Pattern]:
        """Search, and return the best patterns of each round."""
        self.was_interrupted = True
        with suppress(KeyboardInterrupt):
            self._search()
            self.was_interrupted = False
        best = (sorted(entries, key=_cost)[:_FINALISTS] for entries in self._found.values())
        return [entry.pattern for entries in best for entry in entries]

    def _search(self) -> None:
        self._found[0] = first = self._best_of_each_family()
        attempts = max(self._effort // _STEPS_OF_AN_ATTEMPT, 1)
        for _ in range(attempts):
            pool = first
            for number, (count, share, is_written_out) in enumerate(_ROUNDS, 1):
                found, chosen = self._found.setdefault(number, []), sorted(pool, key=_cost)[:count]
                for entry in chosen:
                    steps = math.ceil(self._effort * share / attempts / len(chosen))
                    found.append(self._written_out(entry.pattern) if is_written_out else entry)
                    self._anneal(found, steps, is_written_out)
                pool = found[-len(chosen) :]

    def _best_of_each_family(self) -> list[_Entry]:
        costs = list(zip(self._sketcher.create_ms, self._sketcher.verify_ms, strict=True))
        users = sorted(range(len(costs)), key=lambda user: costs[user][0] + (len(costs) - 1) * costs[user][1])
        families: dict[str, list[_Entry]] = {}
        for family, pattern in starts(users, are_alike=len(set(costs)) == 1):
            families.setdefault(family, []).append(self._entry(pattern, self._short_goal))
        return [min(entries, key=_cost) for entries in families.values()]

    def _entry(self, pattern: Pattern, goal: int) -> _Entry:
        return _Entry(self._sketcher.sketch(pattern, goal).cost_ms, pattern)

    def _written_out(self, pattern: Pattern) -> _Entry:
        cost_ms, _, turns = self._sketcher.sketch(pattern, self._goal)
        return _Entry(cost_ms, pattern.written_out(max(turns, 1)))

    def _anneal(self, found: list[_Entry], steps: int, is_written_out: bool) -> None:
        """Improve the last entry in place. A long signing is tried only in some steps, as each takes long."""
        goal, current = self._goal if is_written_out else self._short_goal, found[-1]
        stride = math.ceil(goal / (2 * _SHORT_GOAL))
        for step in range(steps):
            if self.steps == self._effort:
                return
            if step % stride == 0:
                entry = self._entry(changed(current.pattern, self._draw, at_the_ends=is_written_out), goal)
                temperature_ms = _TEMPERATURE * found[-1].cost_ms / goal * (1 - step / steps)
                if entry.cost_ms <= current.cost_ms + temperature_ms * self._draw.expovariate(1):
                    current = entry
                    found[-1] = min(found[-1], entry, key=_cost)
            self.steps += 1
            if self._progress:
                self._progress(self.steps, self._effort)


def _cost(entry: _Entry) -> float:
    return entry.cost_ms
