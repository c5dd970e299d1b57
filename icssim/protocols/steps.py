"""A user's own protocol, as a list of steps, and the graph that they make."""

import heapq
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from icssim.base.algorithms import algorithm_name, operation_name
from icssim.base.documents import BadKeyError, Milliseconds, Model, Name, key_of, one_or_more
from icssim.base.errors import InputError, suggest
from icssim.protocols.graph import JOIN, TRANSFER, WAIT, Graph, Payload, Task

EVERYONE = "all"
MAX_PAYLOAD_BYTES = 10_000_000
_ITEMS = ("signature", "public-key", "certificate")


def _item(value: object) -> str | int:
    text = key_of(value).replace("_", "-")
    if text in _ITEMS:
        return text
    if not text.isdecimal():
        raise InputError(f"neither a number of bytes nor a known item; {suggest(text, _ITEMS)}")
    if len(text) > 9 or int(text) > MAX_PAYLOAD_BYTES:
        raise InputError(f"past the limit; give at most {MAX_PAYLOAD_BYTES} bytes")
    return int(text)


_Item = Annotated[str | int, BeforeValidator(_item)]
_Items = Annotated[tuple[_Item, ...], one_or_more(str | int)]
_Names = Annotated[tuple[Name, ...], one_or_more(str | int)]
_KEYS = {
    "do": {"at", "do", "algorithm", "offline"},
    "to": {"sender", "to", "bytes", "carries", "reply", "algorithm"},
    "wait": {"wait"},
}


class Step(Model):
    """An operation (`at`, `do`), a message (`from`, `to`), or a fixed `wait`."""

    at: Name | None = None
    do: Annotated[str, AfterValidator(operation_name)] | None = None
    """Any operation that the party's profile defines."""
    offline: bool = False
    """Done before the clock starts. It still costs energy."""
    sender: Name | None = Field(None, alias="from")
    to: _Names | None = None
    """A party, a list of parties, or `all`."""
    bytes: Annotated[int, Field(ge=0, le=MAX_PAYLOAD_BYTES)] | None = None
    """The whole payload."""
    carries: _Items | None = None
    """signature, public-key, certificate, and numbers of further bytes."""
    reply: _Items | None = None
    """What comes back in the same exchange, written like `carries`."""
    wait: Milliseconds | None = None
    algorithm: Annotated[str, AfterValidator(algorithm_name)] | None = None
    times: Annotated[int, Field(ge=1)] = 1
    id: Name | None = None
    after: _Names | None = None
    """The ids that this step waits for. Without it, the step before; with [], nothing."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        given = {name for name in self.model_fields_set if getattr(self, name) not in (None, False)}
        given |= {"wait"} if self.wait is not None else set()
        kind = next((kind for kind in _KEYS if kind in given), None)
        if kind is None or (kind == "do" and not self.at) or (kind == "to" and not (self.sender and self.to)):
            raise InputError("incomplete; a step has `at` and `do`, or `from` and `to`, or `wait`")
        if stray := sorted(given - _KEYS[kind] - {"times", "id", "after"}):
            key = "from" if stray[0] == "sender" else stray[0]
            raise BadKeyError(key, f"does not go with `{kind}`; remove it, or make it a step of its own")
        if self.do in (TRANSFER, WAIT, JOIN):
            raise BadKeyError("do", "this word is reserved; give the operation another name")
        if self.bytes is not None and self.carries is not None:
            raise BadKeyError(
                "bytes", f"is the whole payload; to add bytes, write carries: [..., {self.bytes}]"
            )
        return self

    @property
    def payload(self) -> Payload:
        return (self.bytes,) if self.bytes is not None else self.carries or ()


Party = str | int
After = str | Sequence[str] | None


class Steps:
    """Builds `steps` from Python, for protocols that depend on the size of the group.

    Each method returns its step's id, for use in `after`. Further keywords are those of a step in
    a scenario file. A step waits for the one before, unless `after` says otherwise.
    """

    def __init__(self) -> None:
        self._steps: list[dict[str, Any]] = []

    def do(self, at: Party, operation: str, *, after: After = None, **keys: Any) -> str:
        return self._add({"at": at, "do": operation, "after": after, **keys})

    def send(self, sender: Party, to: Party | Sequence[Party], *, after: After = None, **keys: Any) -> str:
        return self._add({"from": sender, "to": to, "after": after, **keys})

    def wait(self, duration: str | float, *, after: After = None, **keys: Any) -> str:
        return self._add({"wait": duration, "after": after, **keys})

    def to_list(self) -> list[dict[str, Any]]:
        """The steps as a scenario file would hold them."""
        return list(self._steps)

    def _add(self, step: dict[str, Any]) -> str:
        name = str(step.setdefault("id", f"step-{len(self._steps) + 1}"))
        self._steps.append({key: value for key, value in step.items() if value is not None})
        return name


def _problem(index: int, key: str, message: str) -> BadKeyError:
    return BadKeyError(("steps", index, key), message)


def _needs(steps: Sequence[Step]) -> list[set[int]]:
    """The steps that each step waits for."""
    ids: dict[str, int] = {}
    for index, step in enumerate(steps):
        if step.id is not None and ids.setdefault(step.id, index) != index:
            raise _problem(index, "id", f"step {ids[step.id] + 1} has this id too; rename one")
    needs: list[set[int]] = []
    before: set[int] = set()
    for index, step in enumerate(steps):
        if unknown := [name for name in step.after or () if name not in ids]:
            remedy = suggest(unknown[0], ids) if ids else "give the awaited step an `id`"
            raise _problem(index, "after", f"no step has the id {unknown[0]!r}; {remedy}")
        named = {ids[name] for name in step.after or ()}
        if step.offline and not all(steps[earlier].offline for earlier in named):
            raise _problem(index, "after", "offline work is done before the clock starts; remove `after`")
        needs.append(before if step.after is None and not step.offline else named)
        before = before if step.offline else {index}
    return needs


def _in_order(needs: list[set[int]]) -> list[int]:
    """The steps as listed, except that each comes after those it waits for."""
    sorter = TopologicalSorter(dict(enumerate(needs)))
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


def _tasks(index: int, step: Step, numbers: dict[str, int], broadcast: bool) -> list[Task]:
    """The tasks of one repetition of a step, without their edges."""

    def party(key: str, name: str) -> int:
        if name not in numbers:
            raise _problem(index, key, f"no party is called {name!r}; {suggest(name, numbers)}")
        return numbers[name]

    if step.wait is not None:
        return [Task(WAIT, wait_ms=step.wait)]
    if step.do and step.at:
        return [Task(step.do, party("at", step.at), algorithm=step.algorithm, offline=step.offline)]
    assert step.sender and step.to
    sender = party("from", step.sender)
    if step.to == (EVERYONE,) and EVERYONE not in numbers:
        receivers = tuple(number for number in numbers.values() if number != sender)
    else:
        receivers = tuple(dict.fromkeys(party("to", name) for name in step.to))
    if sender in receivers or not receivers:
        raise _problem(index, "to", f"a message from {step.sender} to itself; name another party")
    groups = [receivers] if broadcast and not step.reply else [(receiver,) for receiver in receivers]
    message = Task(
        TRANSFER, sender, payload=step.payload, reply_payload=step.reply or (), algorithm=step.algorithm
    )
    return [message._replace(receivers=group) for group in groups]


def most_tasks(steps: Sequence[Step], parties: int) -> int:
    """An upper bound on the size of the graph, known before building it."""
    return sum(step.times * (parties if step.to == (EVERYONE,) else len(step.to or ()) + 1) for step in steps)


def check_steps(steps: Sequence[Step], parties: Sequence[str]) -> None:
    """Raise what building the graph would, without the cost of building it."""
    _in_order(_needs(steps))
    numbers = {name: number for number, name in enumerate(parties, 1)}
    for index, step in enumerate(steps):
        _tasks(index, step, numbers, broadcast=True)


def build_steps(steps: Sequence[Step], parties: Sequence[str], *, broadcast: bool) -> Graph:
    """Without `broadcast`, a message to several is a transfer each, and its step ends with the last."""
    numbers = {name: number for number, name in enumerate(parties, 1)}
    graph, needs = Graph(len(parties)), _needs(steps)
    ends: dict[int, int] = {}
    for index in _in_order(needs):
        tasks = _tasks(index, steps[index], numbers, broadcast)
        after = tuple(ends[earlier] for earlier in sorted(needs[index]))
        for _ in range(steps[index].times):
            added = tuple(graph.add(task._replace(after=after)) for task in tasks)
            after = added if len(added) == 1 else (graph.add(Task(JOIN, after=added)),)
        ends[index] = after[0]
    return graph
