"""Reading what is submitted for settlement. Only the form is checked here, never the content."""

import hashlib
import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from pydantic import AfterValidator, BeforeValidator, Field

from icssim.base.documents import Document, Model
from icssim.base.errors import InputError
from icssim.base.files import PathLike, read_bytes, read_text
from icssim.realcrypto.contract import chain, signed
from icssim.realcrypto.contract.certificates import UNREADABLE, is_authority, load_certificate
from icssim.realcrypto.contract.chain import ChainContract, Link
from icssim.realcrypto.contract.signed import EPOCH, SignedContract, SignedLevel, to_unix_ms

MAX_PARTIES = 1000
_WHOLE_COPY = "get a whole copy of a user-N.json that `icssim live` wrote"


def _hexadecimal(value: Any) -> bytes:
    try:
        return bytes.fromhex(value)
    except (TypeError, ValueError):
        raise InputError(f"expected pairs of hexadecimal digits; {_WHOLE_COPY}") from None


def _unix_ms(value: Any) -> int:
    try:
        moment = datetime.fromisoformat(value)
        if moment.tzinfo and moment.astimezone(UTC) >= EPOCH and moment.microsecond % 1000 == 0:
            return to_unix_ms(moment)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"expected a date such as 2030-01-31T12:00:00Z; {_WHOLE_COPY}")


def _known_format(version: int) -> int:
    if version not in _FORMATS:
        raise InputError(f"this icssim reads formats up to {max(_FORMATS)}; upgrade icssim for a newer file")
    return version


_Bytes = Annotated[bytes, BeforeValidator(_hexadecimal)]
_Number = Annotated[int, Field(ge=0, le=2**32 - 1)]
_Date = Annotated[int, BeforeValidator(_unix_ms)]


class _Version(Model):
    format: Annotated[int, AfterValidator(_known_format)]


class _File(_Version):
    contract_sha256: _Bytes
    prolongations: _Number
    certificates: Annotated[tuple[str, ...], Field(max_length=MAX_PARTIES)]


class _SignatureEntry(Model):
    signer: _Number
    level: _Number
    expires: _Date
    signature: _Bytes


class _SignatureFile(_File):
    signatures: Annotated[tuple[_SignatureEntry, ...], Field(max_length=MAX_PARTIES)]

    def to_contract(self) -> SignedContract:
        signatures = [
            SignedLevel(one.signer, one.level, one.expires, one.signature) for one in self.signatures
        ]
        return SignedContract(self.contract_sha256, self.prolongations, self.certificates, tuple(signatures))


class _LinkEntry(Model):
    signer: _Number
    level: _Number
    link: _Bytes
    signature: _Bytes


class _ChainFile(_File):
    expiries: Annotated[tuple[_Date, ...], Field(max_length=chain.MAX_LEVELS)]
    signatures: Annotated[tuple[_LinkEntry, ...], Field(max_length=MAX_PARTIES)]

    def to_contract(self) -> ChainContract:
        links = tuple(Link(one.signer, one.level, one.link, one.signature) for one in self.signatures)
        return ChainContract(
            self.contract_sha256, self.prolongations, self.expiries, self.certificates, links
        )


_FORMATS: dict[int, type[_SignatureFile | _ChainFile]] = {
    signed.VERSION: _SignatureFile,
    chain.VERSION: _ChainFile,
}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Programs disagree on which of two equal keys counts, so such a file could show two contracts.
    if len(mapping := dict(pairs)) < len(pairs):
        raise InputError("a key is given twice")
    return mapping


def read_signed_contract(path: PathLike) -> SignedContract | ChainContract:
    """A `user-N.json` of any format."""
    text = read_text(path)
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cause = "truncated or damaged" if text.lstrip()[:1] in ("{", "") else "not a signed contract"
        raise InputError(f"{path}, line {error.lineno}: {cause} (not valid JSON); {_WHOLE_COPY}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}; {_WHOLE_COPY}") from None
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or "format" not in data:
        raise InputError(f"{path}: not a signed contract; {_WHOLE_COPY}")
    # The version comes first, since a newer file may have keys that are unknown here.
    version = Document({"format": data["format"]}, Path(path)).parse(_Version).format
    file: _SignatureFile | _ChainFile = Document(data, Path(path)).parse(_FORMATS[version])
    return file.to_contract()


def read_authority(path: PathLike) -> x509.Certificate:
    text, remedy = read_text(path), "give the authority.pem that `icssim live` wrote"
    try:
        certificate = load_certificate(text)
        can_certify = is_authority(certificate)
    except UNREADABLE:
        raise InputError(f"{path}: not a whole certificate in PEM form; {remedy}") from None
    if not can_certify:
        raise InputError(f"{path}: a user's certificate, not an authority's; {remedy}")
    try:
        certificate.verify_directly_issued_by(certificate)
    except (InvalidSignature, *UNREADABLE):
        raise InputError(f"{path}: damaged, as its own key has not signed it; {remedy}") from None
    return certificate


def hash_contract(path: PathLike) -> bytes:
    """A contract is any file, and is signed byte for byte."""
    if not (content := read_bytes(path)):
        raise InputError(f"{path}: the contract is empty; give the file that holds its text")
    return hashlib.sha256(content).digest()
