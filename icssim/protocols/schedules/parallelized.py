"""The report's parallelized schedule."""

from icssim.protocols.schedules.rounds import Rounds
from icssim.protocols.schedules.schedule import Handover
from icssim.protocols.schedules.turns import exchange_pairwise, separate_turns
from icssim.protocols.signing import Signing


class Parallelized(Rounds):
    """In each prolongation all create, every pair exchanges, and all verify."""

    name = "parallelized"
    follows_order = True

    def moves(self, signing: Signing, handover: Handover) -> None:
        for turn in separate_turns(signing, handover).prolongations:
            for user, level in turn:
                signing.create(user, level)
            exchange_pairwise(signing, turn)
            signing.verify()

    def messages(self, users: int) -> int:
        return users * (users - 1) // 2
