"""Who signs which level in each prolongation, in the report's two ways."""

from itertools import combinations
from typing import NamedTuple

from icssim.protocols.graph import Signature
from icssim.protocols.orders import handover_sequence, overlapping_sequences
from icssim.protocols.schedules.schedule import Handover
from icssim.protocols.signing import Signing

NEEDS_A_KNOWN_ORDER = {
    "chaotic": "the last user of a prolongation must be known when she signs; "
    "use almost-arbitrary, or a parallelized schedule"
}


class Turns(NamedTuple):
    """The signatures of a whole signing."""

    prolongations: list[list[Signature]]
    """For each prolongation, those that are new in it, in handover order."""
    onward: list[int]
    """The users in the order of one more prolongation, in which a ring goes on."""


def separate_turns(signing: Signing, handover: Handover) -> Turns:
    """Everyone signs every level."""
    users, levels = len(signing.users), range(1, signing.prolongations + 2)
    *sequences, onward = (handover_sequence(handover.order, users, level, handover.seed) for level in levels)
    turns = [[Signature(user, level) for user in sequence] for level, sequence in enumerate(sequences, 1)]
    return Turns(turns, onward)


def shared_turns(signing: Signing, handover: Handover) -> Turns:
    """The last signature of a prolongation is a level higher, and serves as the first of the next."""
    goal = signing.prolongations
    *sequences, onward = overlapping_sequences(handover.order, len(signing.users), goal + 1, handover.seed)
    turns = []
    for level, (*others, last) in enumerate(sequences, 1):
        if level > 1:
            del others[0]  # she has signed this level as the last of the prolongation before
        turns.append([*(Signature(user, level) for user in others), Signature(last, min(level + 1, goal))])
    return Turns(turns, onward)


def shared_signatures(users: int, prolongations: int) -> int:
    """The number of signatures in shared turns."""
    return prolongations * (users - 1) + 1


def exchange_pairwise(signing: Signing, signatures: list[Signature]) -> None:
    """Every two of the signers swap these signatures."""
    for one, other in combinations(signatures, 2):
        signing.exchange(one.signer, other.signer, [one], [other])
