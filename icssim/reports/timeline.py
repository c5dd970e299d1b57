"""What a timeline shows, apart from how it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

HOLDING, FAILED, TRAVELLING, WAITING, PAUSING = (
    "transfer",
    "failed transfer",
    "travel",
    "waiting for the link",
    "wait",
)


class Bar(NamedTuple):
    """A stretch of time in one lane."""

    kind: str
    """An operation, or one of the kinds above."""
    start_ms: float
    end_ms: float
    lane: int
    """Users count from 0, and the other lanes follow them."""
    group: object
    """Bars of one group, such as one message's, share a track within their lane."""
    label: str = ""
    users: tuple[int, ...] = ()
    """For an arrow: the sender's lane, and then the receivers'."""
    both_ways: bool = False
    critical: bool = False
    needed: bool = True


@dataclass(frozen=True)
class Timeline:
    """One replication."""

    users: Sequence[str]
    """Each user's name, and on a second line her device."""
    other_lanes: Sequence[str]
    bars: Sequence[Bar]
    end_ms: float
    has_finish: bool = False
    """Whether the run ended at a finish, which some bars may outlast."""
    aborts: Sequence[tuple[int, float]] = ()
    """For each user who falls silent, her lane and the time."""
