"""The task graph."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from icssim.profiles.timing import Timing

MAX_USERS = 200

CREATE, VERIFY, KEYGEN = "create", "verify", "keygen"
TRANSFER, WAIT, JOIN = "transfer", "wait", "join"
HASH, HASH_ALGORITHM = "hash", "sha-256"
CHAIN_LINK_BYTES = 32

Payload = tuple[str | int, ...]
"""What a message carries: `signature`, `public-key`, `certificate`, `ciphertext`, or a number of bytes."""


class Signature(NamedTuple):
    """A contract signature, valid until the expiry date of its level."""

    signer: int
    level: int

    def __str__(self) -> str:
        return f"{self.signer}:{self.level}"


class Task(NamedTuple):
    """One thing that happens in a protocol."""

    kind: str
    """`transfer`, `wait`, `join`, or an operation of the user's device. A join only gathers edges."""
    user: int = 0
    """Who computes or sends. Users count from 1."""
    after: tuple[int, ...] = ()
    """The tasks that give this one its inputs, or that fairness makes it wait for."""
    phase: int = 0
    """In lockstep, a phase starts when the one before has ended. Other timings ignore it."""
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
    takes: "Timing | None" = None
    """The time of a wait, or of an operation that states its own."""
    offline: bool = False
    """Done before the clock starts."""
    repeats: int = 1
    """How often the operation is done, as hashes are. With 0 it takes no time."""
    full_signatures: tuple[int, int] | None = None
    """If set, levels travel as links of a chain, and so many sent and replied have a signature too."""
    need: int | None = None
    """If set, a join waits for only so many of the tasks in `after` to succeed."""
    chosen: int | None = None
    """If set, a join follows a quorum, and takes place only where this input of it was in time."""
    priced_as: str | None = None
    """The profile's operation that gives the time, where that is not `kind`."""

    @property
    def peer(self) -> int:
        """The one receiver, or 0."""
        return self.receivers[0] if len(self.receivers) == 1 else 0

    @property
    def computes(self) -> bool:
        """Whether it is an operation of a device."""
        return self.kind not in (TRANSFER, WAIT, JOIN)

    @property
    def checks(self) -> bool:
        """Whether it verifies what a user holds, which she goes on doing after an abort."""
        return self.kind == VERIFY or (self.kind == HASH and bool(self.signatures))

    @property
    def is_exchange(self) -> bool:
        """Whether something comes back in the same transfer."""
        return bool(self.reply or self.reply_payload)


@dataclass
class Graph:
    """Tasks, listed so that each comes after those it waits for, and phases never go back."""

    users: int
    tasks: list[Task] = field(default_factory=list)
    finish: int | None = None
    """The task that ends the run. Without one, every task must end."""

    def add(self, task: Task) -> int:
        """List a task, and return its index."""
        self.tasks.append(task)
        return len(self.tasks) - 1

    def counts(self) -> dict[str, int]:
        """The signatures, verifications and messages."""
        kinds = Counter(task.kind for task in self.tasks if task.repeats)
        return {"signatures": kinds[CREATE], "verifications": kinds[VERIFY], "messages": kinds[TRANSFER]}

    def hashes(self) -> int:
        """The number of blocks that are hashed."""
        return sum(task.repeats for task in self.tasks if task.kind == HASH)


def contract_levels(users: int, done: Iterable[Task]) -> list[int]:
    """Each user's level after these tasks: the lowest, over the others, of the highest she verified."""
    verified = [[0] * users for _ in range(users)]
    for task in done:
        if task.kind in (VERIFY, HASH):
            row = verified[task.user - 1]
            for signer, level in task.signatures:
                if level > row[signer - 1]:
                    row[signer - 1] = level
    return [min(row[:user] + row[user + 1 :]) for user, row in enumerate(verified)]
