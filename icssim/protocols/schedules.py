"""The four schedules of incremental contract signing."""

from collections import deque
from itertools import chain, combinations
from typing import Literal, get_args

from icssim.base.errors import InputError
from icssim.protocols.graph import Graph, Signature
from icssim.protocols.orders import Order, handover_sequence, overlapping_sequences
from icssim.protocols.signing import Signing

Schedule = Literal[
    "parallelized", "semi-sequential", "piggybacked-parallelized", "piggybacked-semi-sequential"
]
SCHEDULES: tuple[Schedule, ...] = get_args(Schedule)

Turns = list[list[Signature]]
"""For each prolongation, the signatures that are new in it, in handover order."""


def allows(schedule: Schedule, order: Order) -> bool:
    return order != "chaotic" or "semi-sequential" not in schedule


def check_order(schedule: Schedule, order: Order) -> None:
    if not allows(schedule, order):
        raise InputError(
            f"{schedule} cannot follow a chaotic order, because the last user of a prolongation must be "
            "known when she signs; use almost-arbitrary, or a parallelized schedule"
        )


def build_schedule(
    schedule: Schedule,
    users: int,
    prolongations: int,
    *,
    order: Order = "round-robin",
    closing: bool = False,
    seed: int = 0,
    keygen: bool = False,
    certificates: int = 0,
) -> Graph:
    check_order(schedule, order)
    signing = Signing(users)
    if keygen:
        signing.generate_keys()
    if certificates:
        signing.authenticate(certificates)
    # A ring goes on in the order of one more prolongation.
    if "semi-sequential" in schedule:
        *sequences, onward = overlapping_sequences(order, users, prolongations + 1, seed)
        turns = _shared_turns(sequences)
    else:
        *sequences, onward = (handover_sequence(order, users, j, seed) for j in range(1, prolongations + 2))
        turns = [[Signature(user, j) for user in sequence] for j, sequence in enumerate(sequences, 1)]
    if schedule == "parallelized":
        _parallelized(signing, turns)
    elif schedule == "semi-sequential":
        _semi_sequential(signing, turns)
    else:
        _ring(signing, turns, onward, closing)
    return signing.graph


def _shared_turns(sequences: list[list[int]]) -> Turns:
    """The last signature of a prolongation is a level higher, and serves as the first of the next."""
    return [
        [Signature(user, j) for user in sequence[j > 1 : -1]]
        + [Signature(sequence[-1], min(j + 1, len(sequences)))]
        for j, sequence in enumerate(sequences, 1)
    ]


def _exchange_pairwise(signing: Signing, signatures: list[Signature]) -> None:
    for one, other in combinations(signatures, 2):
        signing.transfer(one.signer, other.signer, (one,), (other,))


def _parallelized(signing: Signing, turns: Turns) -> None:
    for turn in turns:
        signing.create(turn)
        signing.next_phase()
        _exchange_pairwise(signing, turn)
        signing.verify_received()


def _semi_sequential(signing: Signing, turns: Turns) -> None:
    uncreated: dict[int, deque[Signature]] = {user: deque() for user in signing.users}
    for signature in chain.from_iterable(turns):
        uncreated[signature.signer].append(signature)
    first: list[int] = []
    for *middle, last in turns:
        if not all(signing.holds(signature.signer, signature) for signature in (*middle, last)):
            signing.create(left.popleft() for left in uncreated.values() if left)
        signing.next_phase()
        _exchange_pairwise(signing, middle)
        for receiver in (last.signer, *first):
            for signature in middle:
                signing.transfer(signature.signer, receiver, (signature,))
        signing.verify_received()
        signing.next_phase()
        for receiver in (*first, *(signature.signer for signature in middle)):
            signing.transfer(last.signer, receiver, (last,))
        signing.verify_received()
        first = [last.signer]


def _ring(signing: Signing, turns: Turns, onward: list[int], closing: bool) -> None:
    signers = [signature.signer for signature in chain.from_iterable(turns)]
    lap = [user for user in onward if user != signers[-1]]
    route = iter(signers[1:] + lap)
    newest: dict[int, Signature] = {}

    def pass_token(sender: int) -> None:
        receiver = next(route)
        if receiver != sender:
            signing.next_phase()
            lacking = tuple(each for each in newest.values() if not signing.holds(receiver, each))
            signing.transfer(sender, receiver, lacking)
            signing.verify_received()

    for turn in turns:
        signing.create(turn)
        for signature in turn:
            newest.pop(signature.signer, None)  # keeps the token in the order of signing
            newest[signature.signer] = signature
            pass_token(signature.signer)
    if closing:
        for holder in lap[:-1]:
            pass_token(holder)
