"""What the schedules share in which each prolongation is one round: all create, hand over, and verify."""

from icssim.protocols.schedules.schedule import Calls, FormulaCounts, Handover, Schedule, Size
from icssim.protocols.signing import Signing


class Rounds(Schedule):
    """They differ only in the messages that get everyone's signature to everyone else."""

    def hand_over(self, signing: Signing, level: int) -> None:
        """Make the transfers of one round."""
        raise NotImplementedError

    def messages(self, users: int) -> int:
        """How many they are."""
        raise NotImplementedError

    def moves(self, signing: Signing, handover: Handover) -> None:
        for level in range(1, signing.prolongations + 1):
            for user in signing.users:
                signing.create(user, level)
            self.hand_over(signing, level)
            signing.verify()

    def counts(self, size: Size) -> FormulaCounts:
        n, g = size.users, size.prolongations
        signatures = n if size.chained else g * n
        return FormulaCounts(signatures, signatures * (n - 1), g * self.messages(n))

    def computing_ms(self, size: Size, calls: Calls) -> float:
        n, g = size.users, size.prolongations
        one_round = calls.create + (n - 1) * calls.verify
        if size.chained:
            return one_round + n * (g - 1) * calls.hash
        return g * one_round
