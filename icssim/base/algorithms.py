"""The algorithms: their spellings, sizes and strengths.

Strengths follow NIST SP 800-57, as in Table VIII of the report; a post-quantum scheme has that of
the AES key in its NIST category. Post-quantum sizes are those of FIPS 203, 204 and 205, and Falcon.
"""

import re
from dataclasses import dataclass

_RSA_STRENGTH = {15360: 256, 7680: 192, 3072: 128, 2048: 112, 1024: 80}
_CURVE_STRENGTH = {512: 256, 384: 192, 256: 128, 224: 112, 160: 80}
_DSA_SUBGROUP_BITS = {15360: 512, 7680: 384, 1025: 256, 0: 160}  # NIST SP 800-57 and FIPS 186-4
_RSA_KEY_ENCODING_BYTES = 16  # the exponent and DER framing, beside the modulus


@dataclass(frozen=True)
class Algorithm:
    """What is known of an algorithm. `None` is unknown, or for a strength, under 80 bits too."""

    name: str
    family: str
    """Algorithms of one family differ only in key size, so an outer ratio compares them."""
    size: int = 0
    """Orders the keys of a family: bits, or the number of a parameter set."""
    signature_bytes: int | None = None
    public_key_bytes: int | None = None
    strength_bits: int | None = None
    ciphertext_bytes: int | None = None
    """What answers a public key to set up a secret: a ciphertext, or in X25519 the other side's share."""


def _slh_dsa() -> list[Algorithm]:
    signature_bytes = {"s": (7856, 16224, 29792), "f": (17088, 35664, 49856)}
    return [
        Algorithm(f"slh-dsa-{hashing}-{bits}{kind}", f"slh-dsa-{hashing}-{kind}", bits, size, bits // 4, bits)
        for hashing in ("sha2", "shake")
        for kind, sizes in signature_bytes.items()
        for bits, size in zip((128, 192, 256), sizes, strict=True)
    ]


def _squeezed(spelling: str) -> str:
    return re.sub(r"[\s_-]", "", spelling.lower())


_FIXED = {
    _squeezed(algorithm.name): algorithm
    for algorithm in (
        Algorithm("ed25519", "eddsa", 255, 64, 32, 128),
        Algorithm("ed448", "eddsa", 448, 114, 57, 224),
        Algorithm("ml-dsa-44", "ml-dsa", 44, 2420, 1312, 128),
        Algorithm("ml-dsa-65", "ml-dsa", 65, 3309, 1952, 192),
        Algorithm("ml-dsa-87", "ml-dsa", 87, 4627, 2592, 256),
        Algorithm("falcon-512", "falcon", 512, 666, 897, 128),
        Algorithm("falcon-1024", "falcon", 1024, 1280, 1793, 256),
        Algorithm("falcon-padded-512", "falcon-padded", 512, 666, 897, 128),
        Algorithm("falcon-padded-1024", "falcon-padded", 1024, 1280, 1793, 256),
        *_slh_dsa(),
        Algorithm("ml-kem-512", "ml-kem", 512, None, 800, 128, ciphertext_bytes=768),
        Algorithm("ml-kem-768", "ml-kem", 768, None, 1184, 192, ciphertext_bytes=1088),
        Algorithm("ml-kem-1024", "ml-kem", 1024, None, 1568, 256, ciphertext_bytes=1568),
        Algorithm("x25519", "xdh", 255, None, 32, 128, ciphertext_bytes=32),
        Algorithm("x448", "xdh", 448, None, 56, 224, ciphertext_bytes=56),
        Algorithm("sha-256", "sha-2", 256, strength_bits=128),
    )
}
_FIXED |= {f"fndsa{size}": _FIXED[f"falcon{size}"] for size in (512, 1024)}
_FIXED |= {f"eddsa{size}": _FIXED[f"ed{size}"] for size in (25519, 448)}
_FIXED["sha2256"] = _FIXED["sha256"]

_MODULAR = re.compile(r"(rsa|dsa)(\d{3,5})(?:bits?)?")
_EC = r"(?:ecdsa|ecc|ec)?"
# Each curve has one name. The usual prime curve of a size has the plain one, such as ecdsa-256.
_CURVES = [
    (re.compile(_EC + pattern), name, family)
    for pattern, name, family in (
        (r"(?:(?<=[ac])|nistp|p)(\d{3})(?:bits?)?", "ecdsa-{}", "ecdsa"),
        (r"secp(\d{3})r1", "ecdsa-{}", "ecdsa"),
        (r"prime(\d{3})v1", "ecdsa-{}", "ecdsa"),
        (r"secp(\d{3})k1", "ecdsa-secp{}k1", "ecdsa-secpk1"),
        (r"(?:brainpoolp|bp)(\d{3})r1", "ecdsa-brainpoolp{}r1", "ecdsa-brainpoolr1"),
        (r"(?:brainpoolp|bp)(\d{3})t1", "ecdsa-brainpoolp{}t1", "ecdsa-brainpoolt1"),
        (r"(?:nist)?k(\d{3})", "ecdsa-k{}", "ecdsa-k"),
        (r"sect(\d{3})k1", "ecdsa-k{}", "ecdsa-k"),
        (r"(?:nist)?b(\d{3})", "ecdsa-b{}", "ecdsa-b"),
        (r"sect(163(?=r2)|(?!163)\d{3}(?=r1))r[12]", "ecdsa-b{}", "ecdsa-b"),
        (r"c2tnb(\d{3})v1", "ecdsa-c2tnb{}v1", "ecdsa-c2tnb"),
    )
]


def _strength(bits: int, table: dict[int, int]) -> int | None:
    return next((strength for least, strength in table.items() if bits >= least), None)


def _modular(family: str, bits: int) -> Algorithm:
    length = -(-bits // 8)
    if family == "rsa":
        signature, key = length, length + _RSA_KEY_ENCODING_BYTES
    else:
        # Two numbers of the subgroup's size; the domain parameters are shared, not sent.
        subgroup_bits = next(size for least, size in _DSA_SUBGROUP_BITS.items() if bits >= least)
        signature, key = 2 * subgroup_bits // 8, length
    return Algorithm(f"{family}-{bits}", family, bits, signature, key, _strength(bits, _RSA_STRENGTH))


def lookup(spelling: str) -> Algorithm:
    """The algorithm that a usual spelling means. Any other name is its own family, of unknown size."""
    squeezed = _squeezed(spelling)
    if squeezed in _FIXED:
        return _FIXED[squeezed]
    if found := _MODULAR.fullmatch(squeezed):
        return _modular(found[1], int(found[2]))
    for pattern, name, family in _CURVES:
        if found := pattern.fullmatch(squeezed):
            bits = int(found[1])
            pair = 2 * -(-bits // 8)  # r and s, or the x and y of an uncompressed point
            return Algorithm(
                name.format(bits), family, bits, pair, pair + 1, _strength(bits, _CURVE_STRENGTH)
            )
    name = re.sub(r"[\s_]+", "-", spelling.strip().lower())
    return Algorithm(name, name)


def algorithm_name(spelling: str) -> str:
    """The one name under which profiles and results know an algorithm."""
    return lookup(spelling).name


_OPERATIONS = {
    **dict.fromkeys(("sign", "signing", "signature", "creation"), "create"),
    **dict.fromkeys(("verification", "verifying"), "verify"),
    **dict.fromkeys(("keypair", "keygeneration", "keygen"), "keygen"),
}


def operation_name(spelling: str) -> str:
    """`sign` is `create`. A profile may define operations of its own."""
    return _OPERATIONS.get(_squeezed(spelling), spelling.strip().lower())
