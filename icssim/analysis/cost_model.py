"""The report's closed forms. They hold for the round-robin order in lockstep, on equal devices.

The engines never use them: tests hold each against the other. Each schedule has that of its whole time.
"""

from typing import TypeVar

from icssim.base.arrays import Floats

_Figure = TypeVar("_Figure", float, Floats)
"""One value, or one for each resample."""


def processing_cost(create: float, verify: _Figure, users: int) -> _Figure:
    """Eq. 1: what one prolongation costs each user."""
    return create + (users - 1) * verify


def cost_indicator(outer: _Figure, inner: _Figure, users: int, prolongations: int) -> _Figure:
    """Eq. 2 for all prolongations, in creations with the base key."""
    return prolongations * outer * processing_cost(1, inner, users)


def signature_share(users: int, prolongations: int) -> float:
    """Eq. 3: the share of the parallelized schedule's signatures that semi-sequential needs."""
    return (prolongations * (users - 1) + 1) / (prolongations * users)


def semi_sequential_round_time(create: float, verify: float, users: int) -> float:
    """Eq. 4: a round of one signature from each user, which is more than one prolongation."""
    return create + users * verify


def piggybacked_prolongation_time(create: float, verify: float, users: int) -> float:
    """Eq. 5: a prolongation after the first on the semi-sequential ring."""
    return create + (users - 1) ** 2 * verify
