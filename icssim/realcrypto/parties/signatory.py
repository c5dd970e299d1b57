"""What every party to a real contract has: her key, the agreement, and the rules that guard her."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import NoReturn

from icssim.realcrypto.contract.certificates import (
    RefusalError,
    check_parties,
    check_periods,
    load_certificate,
)
from icssim.realcrypto.contract.signed import Agreement
from icssim.signers import PrivateKey

Clock = Callable[[], int]
"""Reads nanoseconds."""


class Signatory:
    """She trusts no schedule: whatever she is asked, she keeps to the fairness rule.

    An uncertified party is refused here, before anything is signed. After any later refusal she releases
    nothing more, and keeps what she has verified.
    """

    def __init__(
        self, user: int, key: PrivateKey, agreement: Agreement, clock: Clock = time.perf_counter_ns
    ) -> None:
        authority = load_certificate(agreement.authority)
        self._certificates, keys = check_parties(agreement.certificates, authority)
        check_periods(self._certificates, authority, datetime.now(UTC))
        if keys[user - 1].to_der() != key.public.to_der():
            raise RefusalError(f"the certificate of user {user} is not for her key")
        self.user = user
        self._key, self._agreement, self._clock = key, agreement, clock
        self._others = {other: public for other, public in enumerate(keys, 1) if other != user}
        self._expiries = dict(enumerate(agreement.expiries_unix_ms, 1))
        self.refusal: str | None = None
        self.start_over(agreement.contract_sha256)

    def start_over(self, contract_sha256: bytes) -> None:
        """Forget every signature, to sign another contract on the same terms. A refusal stands."""
        self._contract_sha256 = contract_sha256
        self._levels = dict.fromkeys(self._others, 0)
        self.sign_calls = self.verify_calls = self.hash_calls = 0

    @property
    def level(self) -> int:
        """Her contract level: the lowest that she has verified from any other user."""
        return min(self._levels.values())

    def _sign(self, statement: bytes) -> tuple[bytes, int]:
        """The signature, and the nanoseconds that the call took."""
        clock, sign = self._clock, self._key.sign
        start = clock()
        signature = sign(statement)
        took = clock() - start
        self.sign_calls += 1
        return signature, took

    def _verify(self, signer: int, level: int, signature: bytes, statement: bytes) -> int:
        """Refuse a false signature, and return the nanoseconds that the call took."""
        clock, verify = self._clock, self._others[signer].verify
        start = clock()
        valid = verify(signature, statement)
        took = clock() - start
        self.verify_calls += 1
        if not valid:
            self._refuse(
                f"user {signer}'s signature of level {level}: forged, altered or of another contract"
            )
        return took

    def _check_release(self, signer: int, level: int) -> None:
        if self.refusal:
            raise RefusalError(self.refusal)
        if signer == self.user and self.level < level - 1:
            self._refuse(f"to release level {level} while she holds only level {self.level}")

    def _is_of_another(self, signer: int) -> bool:
        """A schedule may hand her own back to her. What a stranger has signed is refused."""
        if signer != self.user and signer not in self._others:
            self._refuse(f"a signature of user {signer}, who is no certified counterpart")
        return signer != self.user

    def _refuse_to_go_on(self, signer: int, level: int) -> NoReturn:
        self._refuse(f"to go on without user {signer}'s signature of level {level}")

    def _refuse(self, what: str) -> NoReturn:
        self.refusal = self.refusal or f"user {self.user} refuses {what}"
        raise RefusalError(self.refusal)
