"""The report's parallelized schedule."""

from icssim.protocols.schedules.schedule import Counts, Handover, Schedule, Size
from icssim.protocols.schedules.turns import exchange_pairwise, separate_turns
from icssim.protocols.signing import Signing


class Parallelized(Schedule):
    """In each prolongation all create, every pair exchanges, and all verify."""

    name = "parallelized"

    def moves(self, signing: Signing, handover: Handover) -> None:
        for turn in separate_turns(signing, handover).prolongations:
            for user, level in turn:
                signing.create(user, level)
            exchange_pairwise(signing, turn)
            signing.verify()

    def counts(self, size: Size) -> Counts:
        n, g, _ = size
        return Counts(g * n, g * n * (n - 1), g * n * (n - 1) // 2)

    def computing_ms(self, size: Size, create: float, verify: float) -> float:
        return size.prolongations * (create + (size.users - 1) * verify)
