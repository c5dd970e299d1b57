"""Real keys, signing and verifying, under the names of `icssim.base.algorithms`.

Every primitive is `cryptography`'s. RSA uses PKCS #1 v1.5 with SHA-256 and the exponent 65537, which
is the one combination that fits every key size. DSA uses SHA-256, and ECDSA the SHA-2 hash that suits
its curve. EdDSA and ML-DSA sign the message itself.
"""

import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache, partial
from typing import Any

import cryptography
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.backends.openssl import backend
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import dsa, ec, ed448, ed25519, mldsa, padding, rsa

from icssim.base.algorithms import algorithm_name, lookup
from icssim.base.errors import InputError, suggest

_EXPONENT = 65537
_RSA_BITS = range(512, 4097)
_USUAL_RSA_BITS = (512, 768, 1024, 2048, 3072, 4096)
_SHORTEST_PUBLIC_RSA_BITS = 1024
_LONGEST_ODD_RSA_BITS = 2047  # longer keys have two primes of equal length
_DSA_BITS = (1024, 2048, 3072)
_LEAST_SAFE_STRENGTH_BITS = 112  # NIST SP 800-131A allows nothing weaker for new signatures
_CURVE_CLASSES = (
    *("SECP192R1", "SECP224R1", "SECP256R1", "SECP384R1", "SECP521R1", "SECP256K1"),
    *(f"BrainpoolP{bits}R1" for bits in (224, 256, 320, 384, 512)),
)
_ONE_SIZE: dict[str, tuple[Any, Any]] = {
    "ed25519": (ed25519.Ed25519PrivateKey, ed25519.Ed25519PublicKey),
    "ed448": (ed448.Ed448PrivateKey, ed448.Ed448PublicKey),
    "ml-dsa-44": (mldsa.MLDSA44PrivateKey, mldsa.MLDSA44PublicKey),
    "ml-dsa-65": (mldsa.MLDSA65PrivateKey, mldsa.MLDSA65PublicKey),
    "ml-dsa-87": (mldsa.MLDSA87PrivateKey, mldsa.MLDSA87PublicKey),
}


class PublicKey:
    """Verifies signatures. `key` is the library's own object, as a certificate holds it."""

    def __init__(self, key: Any) -> None:
        self.key = key
        self.algorithm = _algorithm_of(key)
        self._arguments = _arguments(self.algorithm)

    def verify(self, signature: bytes, message: bytes) -> bool:
        try:
            self.key.verify(signature, message, *self._arguments)
        except InvalidSignature:
            return False
        return True

    def to_der(self) -> bytes:
        form = serialization.PublicFormat.SubjectPublicKeyInfo
        return bytes(self.key.public_bytes(serialization.Encoding.DER, form))

    @classmethod
    def from_der(cls, der: bytes) -> "PublicKey":
        with quiet_library():
            return cls(serialization.load_der_public_key(der))


class PrivateKey:
    """Creates signatures. It has no way of being saved, so that it cannot reach a disk."""

    def __init__(self, key: Any) -> None:
        self._key = key
        self.public = PublicKey(key.public_key())
        self.algorithm = self.public.algorithm
        self._arguments = _arguments(self.algorithm)

    def sign(self, message: bytes) -> bytes:
        return self._key.sign(message, *self._arguments)  # type: ignore[no-any-return]


def available_algorithms() -> list[str]:
    """What this machine can run, family by family. RSA also works at even sizes between those listed."""
    return list(_generators())


def require_available(spelling: str) -> str:
    """The algorithm's name, or an error that names it as unavailable. Nothing takes its place."""
    name = algorithm_name(spelling)
    key_generator(name)
    return name


def is_weak(spelling: str) -> bool:
    """Whether the key is too short to protect anything, and serves for measurement only."""
    return (lookup(spelling).strength_bits or 0) < _LEAST_SAFE_STRENGTH_BITS


def generate_key(spelling: str) -> PrivateKey:
    """A new key. DSA keys of a size share domain parameters, which the first one takes seconds to find."""
    return PrivateKey(key_generator(algorithm_name(spelling))())


def library_version() -> str:
    return f"cryptography {cryptography.__version__} with {backend.openssl_version_text()}"


def quiet_library() -> AbstractContextManager[None]:
    """Hide the library's notices that DSA is deprecated: measuring old algorithms is the purpose here."""
    return warnings.catch_warnings(action="ignore", category=UserWarning)


def key_generator(name: str) -> Callable[[], Any]:
    """The library's own call, for timing without the wrapper around its key."""
    algorithm, generators = lookup(name), _generators()
    if name in generators:
        return generators[name]
    if algorithm.family == "rsa" and algorithm.size in _RSA_BITS:
        if algorithm.size > _LONGEST_ODD_RSA_BITS and algorithm.size % 2:
            raise InputError(
                f"{name} is unavailable for real signatures: OpenSSL would make the key one bit shorter; "
                f"use an even size, such as rsa-{algorithm.size - 1}"
            )
        return partial(_generate_rsa, algorithm.size)
    cause = "icssim knows no such algorithm"
    if algorithm.family == "rsa":
        cause = f"real RSA keys have {_RSA_BITS[0]} to {_RSA_BITS[-1]} bits here"
    elif algorithm.size:
        cause = f"cryptography {cryptography.__version__} does not offer it"
    raise InputError(f"{name} is unavailable for real signatures: {cause}; {suggest(name, generators)}")


@cache
def _generators() -> dict[str, Callable[[], Any]]:
    found: dict[str, Callable[[], Any]] = {
        f"rsa-{bits}": partial(_generate_rsa, bits) for bits in _USUAL_RSA_BITS
    }
    with quiet_library():
        if hasattr(dsa, "generate_parameters"):
            found |= {f"dsa-{bits}": partial(_generate_dsa, bits) for bits in _DSA_BITS}
        curves = [getattr(ec, name)() for name in _CURVE_CLASSES if hasattr(ec, name)]
    # Which of these exist depends on the OpenSSL that the library was built with.
    optional = {algorithm_name(curve.name): partial(ec.generate_private_key, curve) for curve in curves}
    optional |= {name: private.generate for name, (private, _) in _ONE_SIZE.items()}
    return found | {name: generate for name, generate in optional.items() if _works(generate)}


def _works(generate: Callable[[], Any]) -> bool:
    try:
        generate()
    except UnsupportedAlgorithm:
        return False
    return True


def _generate_rsa(bits: int) -> Any:
    if bits >= _SHORTEST_PUBLIC_RSA_BITS:
        return rsa.generate_private_key(_EXPONENT, bits)
    # The public function refuses the report's two shortest sizes, and no key that it makes has primes
    # short enough for them. The binding that it wraps has OpenSSL find such primes.
    try:
        from cryptography.hazmat.bindings._rust import openssl

        return openssl.rsa.generate_private_key(_EXPONENT, bits)
    except Exception as error:
        raise InputError(
            f"rsa-{bits} is unavailable for real signatures: {library_version()} refuses so short a key "
            f"({error}); use rsa-{_SHORTEST_PUBLIC_RSA_BITS} or longer"
        ) from None


@cache
def _dsa_parameters(bits: int) -> Any:
    with quiet_library():
        return dsa.generate_parameters(bits)


def _generate_dsa(bits: int) -> Any:
    return _dsa_parameters(bits).generate_private_key()


def _algorithm_of(key: Any) -> str:
    if isinstance(key, rsa.RSAPublicKey):
        return f"rsa-{key.key_size}"
    if isinstance(key, ec.EllipticCurvePublicKey):
        return algorithm_name(key.curve.name)
    for name, (_, public) in _ONE_SIZE.items():
        if isinstance(key, public):
            return name
    with quiet_library():
        if hasattr(dsa, "DSAPublicKey") and isinstance(key, dsa.DSAPublicKey):
            return f"dsa-{key.key_size}"
    raise InputError(f"a key of type {type(key).__name__} cannot verify signatures; use a signing key")


@cache
def _arguments(name: str) -> tuple[Any, ...]:
    """What the library's sign and verify take after the message."""
    algorithm = lookup(name)
    if algorithm.family == "rsa":
        return padding.PKCS1v15(), hashes.SHA256()
    if algorithm.family == "dsa":
        return (hashes.SHA256(),)
    if name in _ONE_SIZE:
        return ()
    bits = algorithm.size
    return (
        ec.ECDSA(hashes.SHA256() if bits <= 256 else hashes.SHA384() if bits <= 384 else hashes.SHA512()),
    )
