"""The report's piggybacked semi-sequential schedule."""

from icssim.protocols.schedules.ring import Ring
from icssim.protocols.schedules.schedule import Handover, Size
from icssim.protocols.schedules.turns import NEEDS_A_KNOWN_ORDER, Turns, shared_signatures, shared_turns
from icssim.protocols.signing import Signing


class PiggybackedSemiSequential(Ring):
    """A ring with the signatures of the semi-sequential schedule."""

    name = "piggybacked-semi-sequential"
    refused_orders = NEEDS_A_KNOWN_ORDER

    def turns(self, signing: Signing, handover: Handover) -> Turns:
        return shared_turns(signing, handover)

    def signatures(self, size: Size) -> int:
        return shared_signatures(size.users, size.prolongations)
