"""What every schedule is: a name, its moves, and what is known of it without making them."""

from collections.abc import Mapping
from typing import NamedTuple

from icssim.base.errors import InputError
from icssim.protocols.orders import Order
from icssim.protocols.signing import Signing


class Handover(NamedTuple):
    """The scenario's choices of who hands over when."""

    order: Order = "round-robin"
    closing: bool = False
    seed: int = 0


class Size(NamedTuple):
    """What a closed form depends on, besides the times."""

    users: int
    prolongations: int
    closing: bool = False
    chained: bool = False
    """Whether levels are links of hash chains."""


class Calls(NamedTuple):
    """What one call of each operation takes, in ms."""

    create: float
    verify: float
    hash: float = 0.0


class FormulaCounts(NamedTuple):
    """What a whole signing takes."""

    signatures: int
    verifications: int
    messages: int


class Schedule:
    """A way to sign a contract. A subclass gives `name` and `moves`, and the rest where it differs."""

    name: str
    follows_order = False
    """Whether the scenario's `order` and `closing` reach its moves."""
    needs_broadcast = False
    refused_orders: Mapping[str, str] = {}
    """The orders that it cannot follow, each with the reason and the remedy."""
    is_ring = False
    """Whether a token goes round, which leaves some users a level short without `closing`."""

    def moves(self, signing: Signing, handover: Handover) -> None:
        """Make the moves of the whole signing."""
        raise NotImplementedError

    def check_order(self, order: str) -> None:
        """Refuse an order that it cannot follow."""
        if reason := self.refused_orders.get(order):
            raise InputError(f"{self.name} cannot follow a {order} order, because {reason}")

    def counts(self, size: Size) -> FormulaCounts | None:
        """The closed form of the counts in the round-robin order, if there is one."""
        return None

    def computing_ms(self, size: Size, calls: Calls) -> float | None:
        """The closed form of the time that lockstep spends computing on equal devices, if there is one."""
        return None

    def lockstep_ms(self, size: Size, calls: Calls, rtt: float) -> float | None:
        """The closed form of the whole time on a shared channel, if there is one."""
        counted, computing = self.counts(size), self.computing_ms(size, calls)
        if counted is None or computing is None:
            return None
        return computing + counted.messages * rtt

    def most_messages(self, users: int) -> int:
        """An upper bound on the messages of one prolongation."""
        return users * (users + 1) // 2

    def most_tasks(self, users: int, prolongations: int) -> int:
        """An upper bound on the size of the graph, known before building it."""
        return prolongations * (users * (users + 1) + self.most_messages(users))
