"""Rounds for the chosen: which tasks take place only for those who made a quorum, and how to await them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from icssim.protocols.graph import JOIN, Graph, Task

NOBODY = 0
Conditions = frozenset[tuple[int, int]]
"""Pairs of a round and a user. A task takes place only where each such round chose its user."""


class _Round(NamedTuple):
    need: int
    places: list[tuple[int, int]]
    """For each input of the quorum: whose it is, and the join that takes place where it was in time."""


class Choices:
    """Adds tasks to a graph, and knows on whose being chosen each depends."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._rounds: list[_Round] = []
        self.conditions: list[Conditions] = []
        """By task."""

    def add(self, task: Task) -> int:
        """A task inherits its inputs' conditions, and a quorum those that they all share."""
        inherited = [self.conditions[earlier] for earlier in task.after] or [frozenset()]
        self.conditions.append((frozenset.intersection if task.need else frozenset.union)(*inherited))
        return self._graph.add(task)

    def join(self, tasks: Iterable[int], need: int | None = None) -> int:
        """A task that ends when these have ended, or so many of them."""
        after = tuple(dict.fromkeys(tasks))
        return after[0] if len(after) == 1 else self.add(Task(JOIN, after=after, need=need))

    def open_round(self, quorum: int, owners: list[int]) -> None:
        """Choose those whose inputs make this quorum. `owners` says whose each input is."""
        task = self._graph.tasks[quorum]
        assert task.need
        places = []
        for owner, member in zip(owners, task.after, strict=True):
            gate = self.add(Task(JOIN, after=(quorum,), chosen=member))
            if task.need < len(owners) and len(set(owners)) > 1:  # otherwise every run chooses the same
                self.conditions[gate] |= {(len(self._rounds), owner)}
            places.append((owner, gate))
        self._rounds.append(_Round(task.need, places))

    def gates(self, users: Iterable[int]) -> list[int]:
        """The joins that take place where the latest round chose one of these users."""
        users = set(users)
        return [gate for owner, gate in self._rounds[-1].places if owner in users]

    def of_the_chosen(self, tasks: Iterable[int], user: int) -> tuple[int, ...]:
        """What a user waits for in place of these tasks: of several candidates', only the chosen ones'."""
        after = tuple(tasks)
        for number in reversed(range(len(self._rounds))):
            by_candidate: dict[int, list[int]] = defaultdict(list)
            for task in after:
                candidates = [who for where, who in self.conditions[task] if where == number]
                if candidates:  # a message between two of them counts as the other one's
                    by_candidate[min(candidates, key=lambda who: (who == user, who))].append(task)
            if len(by_candidate) > 1:
                theirs = {task for own in by_candidate.values() for task in own}
                gathered = self._gathered(self._rounds[number], by_candidate)
                self.conditions[gathered] |= frozenset.intersection(*map(self.conditions.__getitem__, theirs))
                after = (*(task for task in after if task not in theirs), gathered)
        return after

    def _gathered(self, round_: _Round, by_candidate: dict[int, list[int]]) -> int:
        """Exactly `need` gates open in a run, so that many of them have all that is awaited behind them."""
        places = [self.join([gate, *by_candidate.get(owner, ())]) for owner, gate in round_.places]
        return self.join(places, round_.need)
