"""One party to a contract: her key, what she holds, and the rules by which she guards herself."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import NoReturn

from icssim.realcrypto.certificates import RefusalError, check_parties, check_periods, load_certificate
from icssim.realcrypto.contract import Agreement, Signature, SignedContract, Terms
from icssim.signers import PrivateKey

Clock = Callable[[], int]
"""Reads nanoseconds."""


class Party:
    """She trusts no schedule: whatever she is asked, she keeps to the fairness rule.

    An uncertified party is refused here, before anything is signed. After any later refusal she releases
    nothing more, and keeps what she has verified.
    """

    def __init__(
        self, user: int, key: PrivateKey, agreement: Agreement, clock: Clock = time.perf_counter_ns
    ) -> None:
        authority = load_certificate(agreement.authority)
        certificates, keys = check_parties(agreement.certificates, authority)
        check_periods(certificates, authority, datetime.now(UTC))
        if keys[user - 1].to_der() != key.public.to_der():
            raise RefusalError(f"the certificate of user {user} is not for her key")
        self.user = user
        self._key, self._certificates, self._clock = key, agreement.certificates, clock
        self._others = {other: public for other, public in enumerate(keys, 1) if other != user}
        self._expiries = dict(enumerate(agreement.expiries_unix_ms, 1))
        self._terms = Terms.of(agreement.contract_sha256, certificates, len(self._expiries))
        self.refusal: str | None = None
        self.start_over(agreement.contract_sha256)

    def start_over(self, contract_sha256: bytes) -> None:
        """Forget every signature, to sign another contract on the same terms. A refusal stands."""
        self._terms = replace(self._terms, contract_sha256=contract_sha256)
        self._own: dict[int, Signature] = {}
        self._received: dict[tuple[int, int], Signature] = {}
        self._verified: dict[int, Signature] = {}
        self.sign_calls = self.verify_calls = 0

    @property
    def level(self) -> int:
        """Her contract level: the lowest that she has verified from any other user."""
        return min(map(self._level_from, self._others))

    def create(self, level: int) -> int:
        """Sign, and return the nanoseconds that the call took."""
        expires = self._expiries[level]
        statement = self._terms.statement(self.user, level, expires)
        clock, sign = self._clock, self._key.sign
        start = clock()
        value = sign(statement)
        took = clock() - start
        self.sign_calls += 1
        self._own[level] = Signature(self.user, level, expires, value)
        return took

    def release(self, wanted: Iterable[tuple[int, int]]) -> list[Signature]:
        """Her own signatures and those that she forwards, by signer and level."""
        if self.refusal:
            raise RefusalError(self.refusal)
        released = []
        for signer, level in wanted:
            if signer == self.user and self.level < level - 1:
                self._refuse(f"to release level {level} while she holds only level {self.level}")
            released.append(self._held(signer, level))
        return released

    def receive(self, signatures: Iterable[Signature]) -> None:
        """Store signatures. They count for nothing until she has verified them."""
        for signature in signatures:
            if signature.signer not in self._others:
                self._refuse(f"a signature of user {signature.signer}, who is no certified counterpart")
            if signature.expires_unix_ms != self._expiries.get(signature.level):
                self._refuse(f"a signature of user {signature.signer} with a level or date never agreed")
            self._received[signature.signer, signature.level] = signature

    def verify(self, signer: int, level: int) -> int:
        """Verify a signature that she has received, and return the nanoseconds that the call took."""
        signature = self._held(signer, level)
        statement = self._terms.statement(signer, level, signature.expires_unix_ms)
        clock, verify, value = self._clock, self._others[signer].verify, signature.value
        start = clock()
        valid = verify(value, statement)
        took = clock() - start
        self.verify_calls += 1
        if not valid:
            self._refuse(
                f"user {signer}'s signature of level {level}: forged, altered or of another contract"
            )
        if level > self._level_from(signer):
            self._verified[signer] = signature
        return took

    def conclude(self) -> SignedContract:
        """The best contract that she can make of what she holds, however the run has ended."""
        for signer, level in sorted(self._received, reverse=True):
            if level > self._level_from(signer):
                with suppress(RefusalError):
                    self.verify(signer, level)
        # She may have signed far ahead. The file gets no more of hers than it needs, as it may be passed on.
        needed = max(self.level, 1)
        allowed = [level for level in (needed, self.level + 1) if level in self._own]
        if not allowed and self.level:
            self.create(needed)
            allowed = [needed]
        signatures = sorted([*self._verified.values(), *(self._own[level] for level in allowed[:1])])
        terms = self._terms
        return SignedContract(
            terms.contract_sha256, terms.prolongations, self._certificates, tuple(signatures)
        )

    def _level_from(self, signer: int) -> int:
        return self._verified[signer].level if signer in self._verified else 0

    def _held(self, signer: int, level: int) -> Signature:
        signature = self._own.get(level) if signer == self.user else self._received.get((signer, level))
        if signature is None:
            self._refuse(f"to go on without user {signer}'s signature of level {level}")
        return signature

    def _refuse(self, what: str) -> NoReturn:
        self.refusal = self.refusal or f"user {self.user} refuses {what}"
        raise RefusalError(self.refusal)
