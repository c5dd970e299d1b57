"""The report's semi-sequential schedule."""

import math
from collections import deque
from itertools import chain

from icssim.protocols.graph import Signature
from icssim.protocols.schedules.schedule import Calls, FormulaCounts, Handover, Schedule, Size
from icssim.protocols.schedules.turns import (
    NEEDS_A_KNOWN_ORDER,
    exchange_pairwise,
    shared_signatures,
    shared_turns,
)
from icssim.protocols.signing import Signing


class SemiSequential(Schedule):
    """All but the last hand over and verify. The last, who risks nothing, answers with the next level."""

    name = "semi-sequential"
    follows_order = True
    refused_orders = NEEDS_A_KNOWN_ORDER

    def moves(self, signing: Signing, handover: Handover) -> None:
        turns = shared_turns(signing, handover).prolongations
        uncreated: dict[int, deque[Signature]] = {user: deque() for user in signing.users}
        for signature in chain.from_iterable(turns):
            uncreated[signature.signer].append(signature)
        first: list[int] = []
        for *middle, last in turns:
            if not all(signing.holds(signature.signer, signature) for signature in (*middle, last)):
                # When one has to create, the others use the time to create their next as well.
                for waiting in filter(None, uncreated.values()):
                    signing.create(*waiting.popleft())
            signing.next_phase()
            exchange_pairwise(signing, middle)
            for receiver in (last.signer, *first):
                for signature in middle:
                    signing.send(signature.signer, receiver, [signature])
            signing.next_phase()
            signing.verify()
            for receiver in (*first, *(signature.signer for signature in middle)):
                signing.send(last.signer, receiver, [last])
            signing.verify()
            first = [last.signer]

    def counts(self, size: Size) -> FormulaCounts:
        n, g = size.users, size.prolongations
        signatures = n if size.chained else shared_signatures(n, g)
        return FormulaCounts(signatures, signatures * (n - 1), g * (n * (n + 1) - 4) // 2 + 1)

    def computing_ms(self, size: Size, calls: Calls) -> float | None:
        if size.chained:
            return None
        signatures = self.counts(size).signatures
        return math.ceil(signatures / size.users) * calls.create + signatures * calls.verify
