"""Contracts in which each party signs once, and every further level is a link of her hash chain.

Her secret is the last level. Hashing a link gives the one below, and she signs the chain's end, which is
level 1. So anyone can check a link against a lower one, and only she knows a higher one.
"""

import hashlib
import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from cryptography import x509

from icssim.realcrypto.contract.signed import from_unix_ms, iso_date, parties_sha256

VERSION = 2
"""Of the file, the terms, the steps and the signed statement. Contracts are kept, so these never change."""

LINK_BYTES = 32
MAX_LEVELS = 1000
_TERMS_LABEL = b"icssim chain terms\0"
_STATEMENT_LABEL = b"icssim chain signature\0"
# Every field has a fixed width, so no two inputs share an encoding.
_TERMS = struct.Struct(f">{len(_TERMS_LABEL)}sH32s32sI")
# With its link, a step is 55 bytes: one block of SHA-256, which is what a profile's hash time is for.
# It needs the terms only to keep chains apart, since the signature covers the whole of their hash.
_STEP = struct.Struct(">B16sHI")
_STATEMENT = struct.Struct(f">{len(_STATEMENT_LABEL)}sH32sI")


class Link(NamedTuple):
    """One level of a signer's chain."""

    signer: int
    level: int
    value: bytes
    signature: bytes = b""
    """Over the chain's end. It travels only to a party who lacks it."""
    end: bytes = b""
    """Travels with the signature, unless this link is the end."""


class ChainTerms(NamedTuple):
    """The hash of what all the chains of one contract have in common."""

    sha256: bytes

    @classmethod
    def of(
        cls, contract_sha256: bytes, certificates: Sequence[x509.Certificate], expiries_unix_ms: Sequence[int]
    ) -> Self:
        """The terms are the contract, the parties, and the expiry of every level."""
        levels = len(expiries_unix_ms)
        fixed = _TERMS.pack(_TERMS_LABEL, VERSION, contract_sha256, parties_sha256(certificates), levels)
        return cls(hashlib.sha256(fixed + struct.pack(f">{levels}Q", *expiries_unix_ms)).digest())

    def descend(self, signer: int, level: int, link: bytes, steps: int) -> list[bytes]:
        """This link and the `steps` links below it. A step binds the terms, the signer and the level."""
        links = [link]
        for above in range(level, level - steps, -1):
            link = hashlib.sha256(_STEP.pack(VERSION, self.sha256[:16], signer, above) + link).digest()
            links.append(link)
        return links

    def statement(self, signer: int, end: bytes) -> bytes:
        """The bytes that a party's one signature covers."""
        return _STATEMENT.pack(_STATEMENT_LABEL, VERSION, self.sha256, signer) + end


@dataclass(frozen=True)
class ChainContract:
    """The signatures and the highest links that a party holds. Nothing can be trusted until it is settled."""

    contract_sha256: bytes
    prolongations: int
    expiries_unix_ms: tuple[int, ...]
    certificates: tuple[str, ...]
    signatures: tuple[Link, ...]

    def to_json(self) -> str:
        """The file `user-N.json`."""
        signatures = [
            {
                "signer": link.signer,
                "level": link.level,
                "link": link.value.hex(),
                "signature": link.signature.hex(),
            }
            for link in self.signatures
        ]
        document = {
            "format": VERSION,
            "contract_sha256": self.contract_sha256.hex(),
            "prolongations": self.prolongations,
            "expiries": [iso_date(from_unix_ms(expiry)) for expiry in self.expiries_unix_ms],
            "certificates": self.certificates,
            "signatures": signatures,
        }
        return json.dumps(document, indent=2) + "\n"
