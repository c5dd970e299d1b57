"""The authority, the X.509 certificates that it issues to users, and how anyone checks them."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519
from cryptography.x509.oid import NameOID

from icssim.base.errors import InputError
from icssim.realcrypto.contract.signed import iso_date
from icssim.signers import PublicKey, library_version, quiet_library

# Certificates outlast the contract on both sides, so that neither a slow clock nor a time zone voids it.
_MARGIN = timedelta(days=1)
# The library parses a certificate's fields only when they are asked for, and each has its own error.
UNREADABLE = (
    ValueError,
    TypeError,
    KeyError,
    UnsupportedAlgorithm,
    x509.InvalidVersion,
    x509.DuplicateExtension,
    x509.UnsupportedGeneralNameType,
)


class RefusalError(Exception):
    """A certificate or a signature is not what it claims to be, or a release would be unfair."""


class Authority:
    """Certifies users for a contract that ends at `until`. Its key exists only in memory."""

    def __init__(self, until: datetime) -> None:
        self._key = ed25519.Ed25519PrivateKey.generate()
        self._period = datetime.now(UTC) - _MARGIN, until + _MARGIN
        self._name = _common_name("icssim authority")
        self.certificate = self._certify(self._name, self._key.public_key(), is_authority=True)

    def issue(self, user: int, key: PublicKey) -> str:
        """A user's certificate, as PEM."""
        try:
            return self._certify(_common_name(f"user-{user}"), key.key, is_authority=False)
        except TypeError:  # cryptography 48, the last for Intel Macs, signs with ML-DSA but cannot certify it
            raise InputError(
                f"{library_version()} cannot certify a key of {key.algorithm}; "
                "install cryptography 49 or later, or choose another algorithm"
            ) from None

    def _certify(self, subject: x509.Name, key: Any, *, is_authority: bool) -> str:
        usage = x509.KeyUsage(
            digital_signature=not is_authority,
            content_commitment=not is_authority,
            key_encipherment=False,
            data_encipherment=False,
            key_agreement=False,
            key_cert_sign=is_authority,
            crl_sign=False,
            encipher_only=False,
            decipher_only=False,
        )
        issuer = x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key())
        certificate = (
            x509.CertificateBuilder()
            .issuer_name(self._name)
            .subject_name(subject)
            .public_key(key)
            .serial_number(x509.random_serial_number())
            .not_valid_before(self._period[0])
            .not_valid_after(self._period[1])
            .add_extension(x509.BasicConstraints(is_authority, 0 if is_authority else None), critical=True)
            .add_extension(usage, critical=True)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(key), critical=False)
            .add_extension(issuer, critical=False)
            .sign(self._key, None)
        )
        return certificate.public_bytes(serialization.Encoding.PEM).decode()


def load_certificate(pem: str) -> x509.Certificate:
    with quiet_library():
        return x509.load_pem_x509_certificate(pem.encode())


def is_authority(certificate: x509.Certificate) -> bool:
    constraints = [item.value for item in certificate.extensions]
    return any(isinstance(value, x509.BasicConstraints) and value.ca for value in constraints)


def check_parties(
    pems: Sequence[str], authority: x509.Certificate
) -> tuple[list[x509.Certificate], list[PublicKey]]:
    """The parties' certificates and keys, if the authority has certified each, and each only once."""
    certificates, keys = [], []
    first_use: dict[x509.Name | bytes, int] = {}
    for user, pem in enumerate(pems, 1):
        certificate, key = _certified(user, pem, authority)
        for identity in (certificate.subject, key.to_der()):
            if (first := first_use.setdefault(identity, user)) != user:
                raise RefusalError(f"users {first} and {user} are the same party")
        certificates.append(certificate)
        keys.append(key)
    if len(certificates) < 2:
        raise RefusalError("a party is missing: a contract has at least two")
    return certificates, keys


def check_periods(
    certificates: Sequence[x509.Certificate], authority: x509.Certificate, at: datetime
) -> None:
    owners = ["the authority", *(f"user {user}" for user in range(1, len(certificates) + 1))]
    for owner, certificate in zip(owners, [authority, *certificates], strict=True):
        start, end = certificate.not_valid_before_utc, certificate.not_valid_after_utc
        if not start <= at <= end:
            raise RefusalError(
                f"the certificate of {owner} is valid only from {iso_date(start)} to {iso_date(end)}"
            )


def _certified(user: int, pem: str, authority: x509.Certificate) -> tuple[x509.Certificate, PublicKey]:
    try:
        certificate = load_certificate(pem)
    except UNREADABLE:
        raise RefusalError(f"the certificate of user {user} is damaged") from None
    try:
        with quiet_library():
            certificate.verify_directly_issued_by(authority)
            key = PublicKey(certificate.public_key())
        if is_authority(certificate):
            raise RefusalError(f"the certificate of user {user} is an authority's, not a user's")
    except (InvalidSignature, *UNREADABLE):
        raise RefusalError(f"the certificate of user {user} was not issued by this authority") from None
    return certificate, key


def _common_name(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])
