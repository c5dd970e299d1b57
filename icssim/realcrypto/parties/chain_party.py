"""A party who signs once, and prolongs by releasing the links of her hash chain."""

import hmac
import secrets
from collections.abc import Iterable
from contextlib import suppress

from icssim.realcrypto.contract.certificates import RefusalError
from icssim.realcrypto.contract.chain import LINK_BYTES, ChainContract, ChainTerms, Link
from icssim.realcrypto.parties.signatory import Signatory


class ChainParty(Signatory):
    """Her methods that compute return the nanoseconds that the calls took.

    Her chain is guarded like her key: a link leaves her only through `release`, or at her contract level.
    """

    Released = Link

    def start_over(self, contract_sha256: bytes) -> None:
        super().start_over(contract_sha256)
        self._terms = ChainTerms.of(contract_sha256, self._certificates, self._agreement.expiries_unix_ms)
        self._links: dict[tuple[int, int], bytes] = {}
        """By signer and level: her own chain, and what she has received."""
        self._signatures: dict[int, bytes] = {}

    def make_chain(self) -> int:
        """Hash a fresh secret down to level 1."""
        if (self.user, 1) in self._links:
            return 0
        last = len(self._expiries)
        links, took = self._descend(self.user, last, secrets.token_bytes(LINK_BYTES), last - 1)
        self._links |= {(self.user, last - steps): link for steps, link in enumerate(links)}
        return took

    def create(self, level: int) -> int:
        """Sign her chain's end, whatever the level. After that there is nothing to do."""
        if self.user in self._signatures:
            return 0
        self.make_chain()
        statement = self._terms.statement(self.user, self._links[self.user, 1])
        self._signatures[self.user], took = self._sign(statement)
        return took

    def release(self, wanted: Iterable[tuple[int, int]], signed: int = 0) -> list[Link]:
        """Links by signer and level. The first `signed` of them go with their signer's signature."""
        released: list[Link] = []
        for signer, level in wanted:
            self._check_release(signer, level)
            link = Link(signer, level, self._held(signer, level))
            if len(released) < signed:
                link = link._replace(signature=self._signatures[signer])
                if level > 1:
                    link = link._replace(end=self._held(signer, 1))
            released.append(link)
        return released

    def receive(self, links: Iterable[Link]) -> None:
        """Store links. They count for nothing until she has checked them, and none replaces another."""
        for link in links:
            if not self._is_of_another(link.signer):
                continue
            if link.level not in self._expiries:
                self._refuse(f"a link of user {link.signer} with a level never agreed")
            if len(link.value) != LINK_BYTES or len(link.end) not in (0, LINK_BYTES):
                self._refuse(f"a link of user {link.signer} that does not have {LINK_BYTES} bytes")
            self._links.setdefault((link.signer, link.level), link.value)
            if link.signature:
                self._signatures.setdefault(link.signer, link.signature)
                self._links.setdefault((link.signer, 1), link.end or link.value)

    def verify(self, signer: int, level: int = 1) -> int:
        """Verify a signer's one signature, which covers level 1."""
        statement = self._terms.statement(signer, self._held(signer, 1))
        took = self._verify(signer, 1, self._signatures[signer], statement)
        self._levels[signer] = max(self._levels[signer], 1)
        return took

    def check_link(self, signer: int, level: int) -> int:
        """Hash a link down to the highest that she has verified from this signer."""
        trusted = self._levels[signer]
        if not trusted:
            self._refuse(f"to trust a link of user {signer} before her signature")
        if level <= trusted:
            return 0
        links, took = self._descend(signer, level, self._held(signer, level), level - trusted)
        if not hmac.compare_digest(links[-1], self._links[signer, trusted]):
            self._refuse(f"user {signer}'s link of level {level}: forged, altered or of another contract")
        self._levels[signer] = level
        return took

    def conclude(self) -> ChainContract:
        """The best contract that she can make of what she holds, however the run has ended."""
        for signer in self._others:
            with suppress(RefusalError):
                if not self._levels[signer]:
                    self.verify(signer)
        for signer, level in sorted(self._links, reverse=True):
            with suppress(RefusalError):
                if self._levels.get(signer):
                    self.check_link(signer, level)
        if self.level:
            self.create(self.level)
        levels = {signer: level for signer, level in self._levels.items() if level}
        if self.user in self._signatures:
            # The file may be passed on, so it gets no higher link of hers than it needs.
            levels[self.user] = max(self.level, 1)
        links = [
            Link(signer, level, self._links[signer, level], self._signatures[signer])
            for signer, level in sorted(levels.items())
        ]
        expiries, certificates = self._agreement.expiries_unix_ms, self._agreement.certificates
        return ChainContract(self._contract_sha256, len(expiries), expiries, certificates, tuple(links))

    def _descend(self, signer: int, level: int, link: bytes, steps: int) -> tuple[list[bytes], int]:
        clock, descend = self._clock, self._terms.descend
        start = clock()
        links = descend(signer, level, link, steps)
        took = clock() - start
        self.hash_calls += steps
        return links, took

    def _held(self, signer: int, level: int) -> bytes:
        if signer not in self._signatures or (signer, level) not in self._links:
            self._refuse_to_go_on(signer, level)
        return self._links[signer, level]
