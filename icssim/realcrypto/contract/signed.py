"""What a party signs, and the signed contract that she ends up with."""

import hashlib
import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Self

from cryptography import x509
from cryptography.hazmat.primitives import hashes

VERSION = 1
"""Of the signed statement and of the file. Signatures are kept, so this layout never changes."""

_LABEL = b"icssim contract signature\0"
# Every field has a fixed width, so no two statements share an encoding.
_STATEMENT = struct.Struct(f">{len(_LABEL)}sH32s32sIIIQ")
STATEMENT_BYTES = _STATEMENT.size
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def to_unix_ms(moment: datetime) -> int:
    return (moment - EPOCH) // _MILLISECOND


def from_unix_ms(unix_ms: int) -> datetime:
    return EPOCH + unix_ms * _MILLISECOND


def iso_date(moment: datetime) -> str:
    precision = "milliseconds" if moment.microsecond else "seconds"
    return moment.astimezone(UTC).isoformat(timespec=precision).replace("+00:00", "Z")


def parties_sha256(certificates: Sequence[x509.Certificate]) -> bytes:
    """Names the parties and their order."""
    fingerprints = b"".join(certificate.fingerprint(hashes.SHA256()) for certificate in certificates)
    return hashlib.sha256(fingerprints).digest()


class SignedLevel(NamedTuple):
    signer: int
    level: int
    expires_unix_ms: int
    value: bytes


@dataclass(frozen=True)
class Terms:
    """What all the signatures of one contract have in common."""

    contract_sha256: bytes
    parties_sha256: bytes
    prolongations: int

    @classmethod
    def of(cls, contract_sha256: bytes, certificates: Sequence[x509.Certificate], prolongations: int) -> Self:
        return cls(contract_sha256, parties_sha256(certificates), prolongations)

    def statement(self, signer: int, level: int, expires_unix_ms: int) -> bytes:
        """The bytes that a signature covers."""
        shared = (self.contract_sha256, self.parties_sha256, self.prolongations)
        return _STATEMENT.pack(_LABEL, VERSION, *shared, signer, level, expires_unix_ms)


@dataclass(frozen=True)
class Agreement:
    """What the parties settle on before anyone signs. Certificates are PEM, in the order of the users."""

    contract_sha256: bytes
    authority: str
    certificates: tuple[str, ...]
    expiries_unix_ms: tuple[int, ...]
    """The expiry date of each level, from level 1."""


@dataclass(frozen=True)
class SignedContract:
    """The newest signatures that a party holds. Nothing in it can be trusted until it is settled."""

    contract_sha256: bytes
    prolongations: int
    certificates: tuple[str, ...]
    signatures: tuple[SignedLevel, ...]

    def to_json(self) -> str:
        signatures = [
            {
                "signer": signature.signer,
                "level": signature.level,
                "expires": iso_date(from_unix_ms(signature.expires_unix_ms)),
                "signature": signature.value.hex(),
            }
            for signature in self.signatures
        ]
        document = {
            "format": VERSION,
            "contract_sha256": self.contract_sha256.hex(),
            "prolongations": self.prolongations,
            "certificates": self.certificates,
            "signatures": signatures,
        }
        return json.dumps(document, indent=2) + "\n"
