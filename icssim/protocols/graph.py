"""The task graph."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

CREATE, VERIFY, KEYGEN = "create", "verify", "keygen"
TRANSFER, WAIT, JOIN = "transfer", "wait", "join"

Payload = tuple[str | int, ...]
"""What a message carries: `signature`, `public-key`, `certificate`, or a number of bytes."""


class Signature(NamedTuple):
    """A contract signature, valid until the expiry date of its level."""

    signer: int
    level: int

    def __str__(self) -> str:
        return f"{self.signer}:{self.level}"


class Task(NamedTuple):
    kind: str
    """`transfer`, `wait`, `join`, or an operation of the user's device. A join only gathers edges."""
    user: int = 0
    """Who computes or sends. Users count from 1."""
    after: tuple[int, ...] = ()
    """The tasks that give this one its inputs, or that fairness makes it wait for."""
    phase: int = 0
    """A label that only lockstep timing heeds."""
    receivers: tuple[int, ...] = ()
    """One peer, or several for a broadcast."""
    signatures: tuple[Signature, ...] = ()
    """The contract signatures created, verified or sent."""
    reply: tuple[Signature, ...] = ()
    """The contract signatures sent back in an exchange."""
    payload: Payload = ()
    reply_payload: Payload = ()
    algorithm: str | None = None
    """Where it is not the scenario's."""
    wait_ms: float = 0.0
    offline: bool = False
    """Done before the clock starts."""

    @property
    def peer(self) -> int:
        """The one receiver, or 0."""
        return self.receivers[0] if len(self.receivers) == 1 else 0

    @property
    def computes(self) -> bool:
        return self.kind not in (TRANSFER, WAIT, JOIN)


@dataclass
class Graph:
    """Tasks, listed so that each comes after those it waits for, and phases never go back."""

    users: int
    tasks: list[Task] = field(default_factory=list)

    def add(self, task: Task) -> int:
        self.tasks.append(task)
        return len(self.tasks) - 1

    def counts(self) -> dict[str, int]:
        kinds = Counter(task.kind for task in self.tasks)
        return {"signatures": kinds[CREATE], "verifications": kinds[VERIFY], "messages": kinds[TRANSFER]}

    def successors(self) -> list[list[int]]:
        following: list[list[int]] = [[] for _ in self.tasks]
        for index, task in enumerate(self.tasks):
            for earlier in task.after:
                following[earlier].append(index)
        return following


def contract_levels(users: int, done: Iterable[Task]) -> list[int]:
    """Each user's level after these tasks: the lowest, over the others, of the highest she verified."""
    verified = [[0] * users for _ in range(users)]
    for task in done:
        if task.kind == VERIFY:
            row = verified[task.user - 1]
            for signer, level in task.signatures:
                row[signer - 1] = max(row[signer - 1], level)
    return [min(row[:user] + row[user + 1 :]) for user, row in enumerate(verified)]
