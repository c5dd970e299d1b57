"""What the report's two piggybacked schedules share: a token that goes from signer to signer."""

from itertools import chain

from icssim.protocols.graph import Signature
from icssim.protocols.schedules.schedule import Calls, FormulaCounts, Handover, Schedule, Size
from icssim.protocols.schedules.turns import Turns
from icssim.protocols.signing import Signing


class Ring(Schedule):
    """The token carries everyone's newest signature, and each receiver verifies those that are new to her."""

    follows_order = True
    is_ring = True

    def turns(self, signing: Signing, handover: Handover) -> Turns:
        """The signatures that go round."""
        raise NotImplementedError

    def signatures(self, size: Size) -> int:
        """How many they are."""
        raise NotImplementedError

    def moves(self, signing: Signing, handover: Handover) -> None:
        turns, onward = self.turns(signing, handover)
        signers = [signature.signer for signature in chain.from_iterable(turns)]
        lap = [user for user in onward if user != signers[-1]]
        route = iter(signers[1:] + lap)
        newest: dict[int, Signature] = {}

        def pass_token(sender: int) -> None:
            receiver = next(route)
            if receiver != sender:
                lacking = [each for each in newest.values() if not signing.holds(receiver, each)]
                signing.send(sender, receiver, lacking)
                signing.verify()

        for turn in turns:
            signing.next_phase()
            for user, level in turn:
                signing.create(user, level)
            for signature in turn:
                newest.pop(signature.signer, None)  # keeps the token in the order of signing
                newest[signature.signer] = signature
                pass_token(signature.signer)
        if handover.closing:
            for holder in lap[:-1]:
                pass_token(holder)

    def counts(self, size: Size) -> FormulaCounts | None:
        if size.chained:
            return None
        n, signatures = size.users, self.signatures(size)
        if size.closing:
            return FormulaCounts(signatures, signatures * (n - 1), signatures + n - 2)
        return FormulaCounts(signatures, signatures * (n - 1) - (n - 1) * (n - 2) // 2, signatures)

    def computing_ms(self, size: Size, calls: Calls) -> float | None:
        counted = self.counts(size)
        if counted is None:
            return None
        return size.prolongations * calls.create + counted.verifications * calls.verify

    def most_messages(self, users: int) -> int:
        return users
