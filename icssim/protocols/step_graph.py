"""The task graph that a list of steps makes."""

import heapq
from collections.abc import Callable, Sequence
from graphlib import CycleError, TopologicalSorter

from icssim.base.documents import BadKeyError, blaming
from icssim.base.errors import suggest
from icssim.profiles.timing import Timing
from icssim.protocols.choosing import NOBODY, Choices
from icssim.protocols.graph import JOIN, TRANSFER, WAIT, Graph, Task
from icssim.protocols.steps import CHOSEN, EVERYONE, PricedStep, Step, ToTheChosen

Grouping = Callable[[int, tuple[int, ...]], list[tuple[int, ...]]]
"""Splits a sender's receivers into the groups that one transmission reaches."""


def most_tasks(steps: Sequence[Step], parties: int) -> int:
    """An upper bound on the size of the graph, known before building it."""
    return sum(step.times * (parties if step.to == (EVERYONE,) else len(step.to or ()) + 1) for step in steps)


def check_steps(steps: Sequence[Step], parties: Sequence[str], finish: str | None) -> None:
    """Raise what building the graph would, without the cost of building it."""
    _in_order(_awaited(steps))
    _finishing_step(steps, finish)
    for index, step in enumerate(steps):
        tasks_of(index, step, parties, lambda _sender, receivers: [receivers])
    if any(
        isinstance(step, ToTheChosen) for step in steps
    ):  # only the graph tells whether each run can finish
        build_steps(steps, parties, lambda _sender, receivers: [receivers], finish)


def with_candidates(steps: Sequence[Step]) -> tuple[Step, ...]:
    """The steps, with each message `to: chosen` addressed to all who may be chosen."""
    awaited, addressed = _awaited(steps), list(steps)
    candidates: list[str | None] = []
    for index in _in_order(awaited):
        step = steps[index]
        if step.to != (CHOSEN,):
            continue
        if step.need:
            candidates = _owners(addressed, awaited, index)
        elif not candidates:
            raise _problem(index, "to", "nobody is chosen yet; add `after`, with each one's step, and `need`")
        receivers = tuple(dict.fromkeys(name for name in candidates if name and name != step.sender))
        if not receivers:
            raise _problem(index, "after", "names no other party's step, so nobody could be chosen")
        addressed[index] = ToTheChosen.of(step, to=receivers)
    return tuple(addressed)


def _owners(steps: Sequence[Step], awaited: list[set[int]], message: int) -> list[str | None]:
    """Whom each step of a message's quorum stands for. A check of an answer stands for its author."""
    sender = steps[message].sender

    def owner(index: int) -> str | None:
        step = steps[index]
        if step.sender == sender and step.to:
            return step.to[0] if len(step.to) == 1 and step.to != (EVERYONE,) else None
        while step.at in (None, sender) and not step.to and len(awaited[index]) == 1:
            (index,) = awaited[index]
            step = steps[index]
        if step.sender == sender and step.reply:
            return owner(index)
        other = step.at or step.sender
        return None if other == sender else other

    return [owner(index) or steps[index].at for index in sorted(awaited[message])]


def build_steps(
    steps: Sequence[Step], parties: Sequence[str], grouping: Grouping, finish: str | None
) -> Graph:
    """A message to several is a transfer for each group of receivers, and its step ends with the last."""
    builder = _Builder(steps, parties, grouping)
    for index in _in_order(builder.awaited):
        builder.add_step(index)
    finishing = _finishing_step(steps, finish)
    if finishing is not None:
        builder.finish_with(finishing)
    return builder.graph


class _Builder:
    def __init__(self, steps: Sequence[Step], parties: Sequence[str], grouping: Grouping) -> None:
        self._steps, self._parties, self._grouping = steps, parties, grouping
        self.graph, self.awaited = Graph(len(parties)), _awaited(steps)
        self._choices = Choices(self.graph)
        self._has_quorum = any(step.need for step in steps)
        self._ends: dict[int, int] = {}
        self._copies: dict[int, tuple[int, ...]] = {}  # by step, where there is a quorum
        self._gates: dict[int, dict[int, list[int]]] = {}  # by message to the chosen, and by user

    def add_step(self, index: int) -> None:
        step, choices = self._steps[index], self._choices
        tasks = tasks_of(index, step, self._parties, self._grouping)
        after = self._inputs(index, tasks[0].user)
        inputs = [after] * len(tasks)
        if isinstance(step, ToTheChosen):
            if step.need:
                numbers: dict[str | None, int] = {name: user for user, name in enumerate(self._parties, 1)}
                owners = _owners(self._steps, self.awaited, index)
                choices.open_round(after[0], [numbers.get(owner, NOBODY) for owner in owners])
            self._gates[index] = {user: choices.gates([user]) for user in range(len(self._parties) + 1)}
            inputs = [(*after, choices.join(choices.gates(task.receivers), need=1)) for task in tasks]
        for _ in range(step.times):
            added = tuple(
                choices.add(task._replace(after=each)) for task, each in zip(tasks, inputs, strict=True)
            )
            if index not in self._gates:
                self._ends[index] = choices.join(added)
            inputs = [(own if self._has_quorum else self._ends[index],) for own in added]
        if self._has_quorum:
            self._copies[index] = added

    def finish_with(self, index: int) -> None:
        self.graph.finish = self._end(index)
        if conditions := self._choices.conditions[self.graph.finish]:
            who = self._parties[min(conditions)[1] - 1]
            remedy = "end with a step that comes `after` those of all who may be chosen, or name a `finish`"
            raise BadKeyError(
                ("steps", index), f"ends the run, but takes place only where {who} is chosen; {remedy}"
            )

    def _inputs(self, index: int, user: int) -> tuple[int, ...]:
        step, earlier_steps = self._steps[index], sorted(self.awaited[index])
        after = tuple(self._awaited_copy(earlier, user) for earlier in earlier_steps)
        if step.need:
            return (self._choices.add(Task(JOIN, after=after, need=step.need)),)
        # Whatever else she waits for, she cannot go on without her own copy of a message to the chosen.
        own = [
            task
            for earlier, task in zip(earlier_steps, after, strict=True)
            if earlier in self._gates
            and self._steps[earlier].need
            and self._parties[user - 1] in (self._steps[earlier].to or ())
        ]
        return tuple(dict.fromkeys([*self._choices.of_the_chosen(after, user), *(own if user else ())]))

    def _awaited_copy(self, index: int, user: int) -> int:
        """The task that a user waits for after a message to several, such that no dead spare stops her.

        It is her own copy, or if she gets none, the first to arrive. One who asked for replies awaits all.
        """
        copies, choices = self._copies.get(index, ()), self._choices
        gates = self._gates.get(index, {})
        if len(copies) < 2 and not gates:
            return self._ends[index]
        for copy in copies:
            if user in self.graph.tasks[copy].receivers:
                return self._received(index, copy, user)
        message = self.graph.tasks[copies[0]]
        if message.is_exchange and message.user == user:
            return self._end(index)
        if user == message.user and gates.get(user) and self._steps[index].need:
            return choices.join(gates[user], need=1)  # she may be among the chosen herself
        return choices.join([*copies, *gates.get(NOBODY, ())], need=1)

    def _received(self, index: int, copy: int, user: int) -> int:
        """A broadcast to the chosen reaches all candidates, and only the chosen act on it."""
        if index not in self._gates or self.graph.tasks[copy].peer:
            return copy
        return self._choices.join([copy, self._choices.join(self._gates[index][user], need=1)])

    def _end(self, index: int) -> int:
        """The task with which a step ends. A message to the chosen does when they all have it."""
        if index not in self._ends:
            tasks, choices = self.graph.tasks, self._choices
            received = [
                self._received(index, copy, user)
                for copy in self._copies[index]
                for user in tasks[copy].receivers
            ]
            sender = tasks[self._copies[index][0]].user
            unsent = [*self._gates[index][sender], *self._gates[index][NOBODY]]
            self._ends[index] = choices.join(choices.of_the_chosen([*received, *unsent], sender))
        return self._ends[index]


def tasks_of(index: int, step: Step, parties: Sequence[str], grouping: Grouping) -> list[Task]:
    """The tasks of one repetition of a step, without their edges."""

    def party(key: str, name: str) -> int:
        if name not in parties:
            raise _problem(index, key, f"no party is called {name!r}; {suggest(name, parties)}")
        return parties.index(name) + 1

    if step.wait is not None:
        return [Task(WAIT, takes=Timing.model_validate(step.wait))]
    if step.at:
        task = Task(step.operation, party("at", step.at), algorithm=step.algorithm, offline=step.offline)
        if step.takes is not None:
            task = task._replace(takes=Timing.model_validate(step.takes))
        if isinstance(step, PricedStep):
            task = task._replace(priced_as=step.priced_as, repeats=step.repeats)
        return [task]
    assert step.sender and step.to
    sender = party("from", step.sender)
    if step.to == (EVERYONE,) and EVERYONE not in parties:
        receivers = tuple(number for number in range(1, len(parties) + 1) if number != sender)
    else:
        receivers = tuple(dict.fromkeys(party("to", name) for name in step.to))
    if sender in receivers or not receivers:
        raise _problem(index, "to", f"a message from {step.sender} to itself; name another party")
    with blaming(("steps", index, "to")):
        groups = grouping(sender, receivers)
    if step.reply:
        groups = [(receiver,) for receiver in receivers]
    message = Task(
        TRANSFER, sender, payload=step.payload, reply_payload=step.reply or (), algorithm=step.algorithm
    )
    return [message._replace(receivers=group) for group in groups]


def _problem(index: int, key: str, message: str) -> BadKeyError:
    return BadKeyError(("steps", index, key), message)


def _finishing_step(steps: Sequence[Step], finish: str | None) -> int | None:
    ids = {step.id: index for index, step in enumerate(steps) if step.id is not None}
    if finish is None:
        if any(isinstance(step, ToTheChosen) for step in steps):
            return len(steps) - 1
        for index, step in enumerate(steps):
            if step.need:
                remedy = "add `finish: ID` to the scenario, naming the step that ends the run"
                raise _problem(
                    index, "need", f"without a finish, the run would still wait for every step; {remedy}"
                )
        return None
    if finish not in ids:
        remedy = suggest(finish, ids) if ids else "give the last step an `id`"
        raise BadKeyError("finish", f"no step has the id {finish!r}; {remedy}")
    return ids[finish]


def _awaited(steps: Sequence[Step]) -> list[set[int]]:
    """The steps that each step waits for."""
    ids: dict[str, int] = {}
    for index, step in enumerate(steps):
        if step.id is not None and ids.setdefault(step.id, index) != index:
            raise _problem(index, "id", f"step {ids[step.id] + 1} has this id too; rename one")
    awaited: list[set[int]] = []
    before: set[int] = set()
    for index, step in enumerate(steps):
        if unknown := [name for name in step.after or () if name not in ids]:
            remedy = suggest(unknown[0], ids) if ids else "give the awaited step an `id`"
            raise _problem(index, "after", f"no step has the id {unknown[0]!r}; {remedy}")
        named = {ids[name] for name in step.after or ()}
        if step.offline and not all(steps[earlier].offline for earlier in named):
            raise _problem(index, "after", "offline work is done before the clock starts; remove `after`")
        awaited.append(before if step.after is None and not step.offline else named)
        before = before if step.offline else {index}
    return awaited


def _in_order(awaited: list[set[int]]) -> list[int]:
    """The steps as listed, except that each comes after those it waits for."""
    sorter = TopologicalSorter(dict(enumerate(awaited)))
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        chain = " waits for ".join(f"step {index + 1}" for index in cycle)
        raise _problem(min(cycle), "after", f"a cycle: {chain}; remove one of these waits") from None
    ready: list[int] = []
    order = []
    while sorter.is_active():
        for index in sorter.get_ready():
            heapq.heappush(ready, index)
        order.append(heapq.heappop(ready))
        sorter.done(order[-1])
    return order
