import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pytest

from icssim.realcrypto.contract.certificates import Authority
from icssim.realcrypto.contract.signed import Agreement, to_unix_ms
from icssim.realcrypto.parties.signature_party import SignatureParty
from icssim.signers import generate_key

TEXT = b"One record for two tickets.\n"
START = datetime.now(UTC).replace(microsecond=0)
RISK = timedelta(hours=4)


@dataclass
class Deal:
    """Parties in this process, who have agreed on three levels of four hours."""

    authority: Authority
    keys: list
    agreement: Agreement
    parties: list
    text = TEXT
    expiries = tuple(START + level * RISK for level in (1, 2, 3))

    def sign(self, *levels):
        for level in levels:
            for party in self.parties:
                party.create(level)
            released = [party.release([(party.user, level)])[0] for party in self.parties]
            for party in self.parties:
                for signature in released:
                    if signature.signer != party.user:
                        party.receive([signature])
                        party.verify(signature.signer, level)
        return self


@pytest.fixture(scope="session")
def make_deal():
    def make(users=3, algorithm="ecdsa-256", kind=SignatureParty):
        authority = Authority(Deal.expiries[-1])
        keys = [generate_key(algorithm) for _ in range(users)]
        certificates = tuple(authority.issue(user, key.public) for user, key in enumerate(keys, 1))
        expiries = tuple(map(to_unix_ms, Deal.expiries))
        agreement = Agreement(hashlib.sha256(TEXT).digest(), authority.certificate, certificates, expiries)
        parties = [kind(user, key, agreement) for user, key in enumerate(keys, 1)]
        return Deal(authority, keys, agreement, parties)

    return make
