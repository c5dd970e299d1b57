"""The report's piggybacked parallelized schedule."""

from icssim.protocols.schedules.ring import Ring
from icssim.protocols.schedules.schedule import Handover, Size
from icssim.protocols.schedules.turns import Turns, separate_turns
from icssim.protocols.signing import Signing


class PiggybackedParallelized(Ring):
    """A ring on which everyone signs every level."""

    name = "piggybacked-parallelized"

    def turns(self, signing: Signing, handover: Handover) -> Turns:
        return separate_turns(signing, handover)

    def signatures(self, size: Size) -> int:
        return size.prolongations * size.users
