"""Handover orders: the sequence of users in each prolongation."""

import random
from typing import Literal, get_args

Order = Literal["round-robin", "rotating", "bounce-back", "almost-arbitrary", "chaotic"]
ORDERS: tuple[Order, ...] = get_args(Order)
DRAWN_ORDERS = ("almost-arbitrary", "chaotic")


def handover_sequence(order: Order, users: int, prolongation: int, seed: int) -> list[int]:
    """The users of one prolongation in turn. A drawn order is the same in every replication."""
    everyone = list(range(1, users + 1))
    match order:
        case "round-robin":
            return everyone
        case "rotating":
            shift = (prolongation - 1) % users
            return everyone[shift:] + everyone[:shift]
        case "bounce-back":
            return everyone if prolongation % 2 else everyone[::-1]
        case _:
            # Of Python's generator, only random() is promised to stay the same between versions.
            draws = random.Random(f"{seed}/{order}/{prolongation}")
            return sorted(everyone, key=lambda _: draws.random())


def overlapping_sequences(order: Order, users: int, prolongations: int, seed: int) -> list[list[int]]:
    """The semi-sequential sequences, in which the last user of a prolongation opens the next."""
    sequences = [handover_sequence(order, users, 1, seed)]
    for prolongation in range(2, prolongations + 1):
        last = sequences[-1][-1]
        if order == "round-robin":
            turn = sequences[-1]  # one unbroken cycle
        else:
            turn = handover_sequence(order, users, prolongation, seed)
        sequences.append([last, *(user for user in turn if user != last)])
    return sequences
