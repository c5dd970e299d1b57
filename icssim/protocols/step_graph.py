"""The task graph that a list of steps makes."""

import heapq
from collections.abc import Callable, Sequence
from graphlib import CycleError, TopologicalSorter

from icssim.base.documents import BadKeyError, blaming
from icssim.base.errors import suggest
from icssim.profiles.timing import Timing
from icssim.protocols.graph import JOIN, TRANSFER, WAIT, Graph, Task
from icssim.protocols.steps import EVERYONE, Step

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


def build_steps(
    steps: Sequence[Step], parties: Sequence[str], grouping: Grouping, finish: str | None
) -> Graph:
    """A message to several is a transfer for each group of receivers, and its step ends with the last."""
    graph, awaited = Graph(len(parties)), _awaited(steps)
    has_quorum = any(step.need for step in steps)
    ends: dict[int, int] = {}
    copies: dict[int, tuple[int, ...]] = {}  # by step, where there is a quorum
    for index in _in_order(awaited):
        step, tasks = steps[index], tasks_of(index, steps[index], parties, grouping)
        after = tuple(
            _awaited_copy(graph, copies.get(earlier, ()), tasks[0].user, ends[earlier])
            for earlier in sorted(awaited[index])
        )
        if step.need:
            after = (graph.add(Task(JOIN, after=after, need=step.need)),)
        inputs = [after] * len(tasks)
        for _ in range(step.times):
            added = tuple(
                graph.add(task._replace(after=each)) for task, each in zip(tasks, inputs, strict=True)
            )
            ends[index] = added[0] if len(added) == 1 else graph.add(Task(JOIN, after=added))
            inputs = [(own if has_quorum else ends[index],) for own in added]
        if has_quorum:
            copies[index] = added
    finishing = _finishing_step(steps, finish)
    graph.finish = None if finishing is None else ends[finishing]
    return graph


def _awaited_copy(graph: Graph, copies: tuple[int, ...], user: int, end: int) -> int:
    """The task that a user waits for after a message to several, such that no dead spare stops her.

    It is her own copy, or if she gets none, the first to arrive. One who asked for replies awaits them all.
    """
    if len(copies) < 2:
        return end
    for copy in copies:
        if user in graph.tasks[copy].receivers:
            return copy
    message = graph.tasks[copies[0]]
    if message.is_exchange and message.user == user:
        return end
    return graph.add(Task(JOIN, after=copies, need=1))


def tasks_of(index: int, step: Step, parties: Sequence[str], grouping: Grouping) -> list[Task]:
    """The tasks of one repetition of a step, without their edges."""

    def party(key: str, name: str) -> int:
        if name not in parties:
            raise _problem(index, key, f"no party is called {name!r}; {suggest(name, parties)}")
        return parties.index(name) + 1

    if step.wait is not None:
        return [Task(WAIT, wait=Timing.model_validate(step.wait))]
    if step.do and step.at:
        return [Task(step.do, party("at", step.at), algorithm=step.algorithm, offline=step.offline)]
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
