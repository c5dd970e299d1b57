"""A party who signs every level."""

from collections.abc import Iterable
from contextlib import suppress

from icssim.realcrypto.contract.certificates import RefusalError
from icssim.realcrypto.contract.signed import SignedContract, SignedLevel, Terms
from icssim.realcrypto.parties.signatory import Signatory


class SignatureParty(Signatory):
    """Her methods that compute return the nanoseconds that the call took."""

    Released = SignedLevel

    def start_over(self, contract_sha256: bytes) -> None:
        super().start_over(contract_sha256)
        self._terms = Terms.of(contract_sha256, self._certificates, len(self._expiries))
        self._own: dict[int, SignedLevel] = {}
        self._received: dict[tuple[int, int], SignedLevel] = {}
        self._verified: dict[int, SignedLevel] = {}

    def create(self, level: int) -> int:
        """Sign this level."""
        expires = self._expiries[level]
        value, took = self._sign(self._terms.statement(self.user, level, expires))
        self._own[level] = SignedLevel(self.user, level, expires, value)
        return took

    def release(self, wanted: Iterable[tuple[int, int]], signed: int = 0) -> list[SignedLevel]:
        """Her own signatures and those that she forwards, by signer and level. All of them are signed."""
        released = []
        for signer, level in wanted:
            self._check_release(signer, level)
            released.append(self._held(signer, level))
        return released

    def receive(self, signatures: Iterable[SignedLevel]) -> None:
        """Store signatures. They count for nothing until she has verified them."""
        for signature in signatures:
            if not self._is_of_another(signature.signer):
                continue
            if signature.expires_unix_ms != self._expiries.get(signature.level):
                self._refuse(f"a signature of user {signature.signer} with a level or date never agreed")
            self._received.setdefault((signature.signer, signature.level), signature)

    def verify(self, signer: int, level: int) -> int:
        """Verify a signature that she has received."""
        signature = self._held(signer, level)
        statement = self._terms.statement(signer, level, signature.expires_unix_ms)
        took = self._verify(signer, level, signature.value, statement)
        if level > self._levels[signer]:
            self._levels[signer], self._verified[signer] = level, signature
        return took

    def conclude(self) -> SignedContract:
        """The best contract that she can make of what she holds, however the run has ended."""
        for signer, level in sorted(self._received, reverse=True):
            if level > self._levels[signer]:
                with suppress(RefusalError):
                    self.verify(signer, level)
        # She may have signed far ahead. The file gets no more of hers than it needs, as it may be passed on.
        needed = max(self.level, 1)
        allowed = [level for level in (needed, self.level + 1) if level in self._own]
        if not allowed and self.level:
            self.create(needed)
            allowed = [needed]
        signatures = sorted([*self._verified.values(), *(self._own[level] for level in allowed[:1])])
        return SignedContract(
            self._contract_sha256, len(self._expiries), self._agreement.certificates, tuple(signatures)
        )

    def _held(self, signer: int, level: int) -> SignedLevel:
        signature = self._own.get(level) if signer == self.user else self._received.get((signer, level))
        if signature is None:
            self._refuse_to_go_on(signer, level)
        return signature
