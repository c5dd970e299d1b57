"""The two kinds of party, and how either does a task of the graph."""

import time
from collections.abc import Sequence

from icssim.protocols.graph import CREATE, VERIFY
from icssim.realcrypto.contract.signed import Agreement
from icssim.realcrypto.parties.chain_party import ChainParty
from icssim.realcrypto.parties.signatory import Clock
from icssim.realcrypto.parties.signature_party import SignatureParty
from icssim.signers import PrivateKey

AnyParty = SignatureParty | ChainParty


def new_party(
    user: int, key: PrivateKey, agreement: Agreement, chained: bool, clock: Clock = time.perf_counter_ns
) -> AnyParty:
    """A party who prolongs by hash chain, or else by signature."""
    kind = ChainParty if chained else SignatureParty
    return kind(user, key, agreement, clock)


def compute(party: AnyParty, kind: str, signatures: Sequence[tuple[int, int]]) -> int:
    """Do the operation of a task, and return the nanoseconds that it took."""
    if kind == CREATE:
        ((_, level),) = signatures
        return party.create(level)
    if kind == VERIFY:
        return party.verify(*signatures[0])
    assert isinstance(party, ChainParty)
    if signatures:
        return party.check_link(*signatures[0])
    return party.make_chain()
