"""What a freely chosen name, such as `BenchmarkSign/P256`, says of an algorithm and an operation.

A name is cut into words, and the longest runs of words that spell a known term are looked up. The outcome
is a doubt, and never a guess, wherever the terms allow more than one reading.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import product
from typing import Literal, NamedTuple

from icssim.base.algorithms import algorithm_name, operation_name
from icssim.measurements.findings import ONE_BLOCK_BYTES

SEVERAL_ALGORITHMS = "the name has several algorithms"
SEVERAL_BLOCKS = "the hash is of more than one block"
_MODULI = range(512, 16385, 256)
# Each family's sizes, with the algorithm that they name.
_SIZED: dict[str, dict[str, str]] = {
    family: {str(size): pattern.format(size) for size in sizes}
    for family, pattern, sizes in (
        ("rsa", "rsa-{}", _MODULI),
        ("dsa", "dsa-{}", _MODULI),
        ("ecdsa", "ecdsa-{}", (160, 192, 224, 256, 384, 521)),
        ("ml-dsa", "ml-dsa-{}", (44, 65, 87)),
        ("ml-kem", "ml-kem-{}", (512, 768, 1024)),
        ("falcon", "falcon-{}", (512, 1024)),
        ("dilithium", "dilithium{}", (2, 3, 5)),
        ("kyber", "kyber{}", (512, 768, 1024)),
        ("hqc", "hqc-{}", (128, 192, 256)),
    )
}
_SIZED["slh-dsa"] = {
    spelling: f"slh-dsa-{hashing}-{bits}{kind}"
    for hashing, bits, kind in product(("sha2", "shake"), ("128", "192", "256"), "sf")
    for spelling in (hashing + bits + kind, hashing + kind + bits, bits + kind + hashing)
}
# NIST's security categories, for a table that has them in a column.
_LEVELS = {
    "ml-dsa": {"2": "44", "3": "65", "5": "87"},
    "ml-kem": {"1": "512", "3": "768", "5": "1024"},
    "kyber": {"1": "512", "3": "768", "5": "1024"},
    "falcon": {"1": "512", "5": "1024"},
}
_FAMILY_SPELLINGS = {
    **{family: family.replace("-", "") for family in _SIZED},
    "rsa": "rsa rsapss rsassa rs256 ps256",
    "ecdsa": "ecdsa ecc ec",
    "falcon": "falcon fndsa",
    "eddsa": "eddsa",
    "slh-dsa": "slhdsa slhdsapure",
}
_OTHER_SCHEMES = (
    "sphincs bls schnorr sr25519 sm2 xmss lms mayo picnic bike frodo frodokem mceliece ntru saber hrss"
)
_FORERUNNERS = {"ml-dsa": "dilithium", "ml-kem": "kyber", "slh-dsa": "sphincs"}
_OPERATIONS = {
    "keygen": "keygen keygens keypair genkey genkeypair generatekey generatekeys generatekeypair keygenerate "
    "keygeneration keypairgen keypairgeneration",
    "create": "sign signs signing signaturegeneration signaturecreation siggen",
    "verify": "verify verifies verifying verification verifications sigver",
    "agree": "agree agreement keyagreement diffiehellman sharedsecret sharedkey",
    "encapsulate": "encap encaps encapsulate encapsulation",
    "decapsulate": "decap decaps decapsulate decapsulation",
    "hash": "hash hashing digest",
}
# These count only where no plain word for an operation stands.
_WEAK_OPERATIONS = {"signature": "create", "signatures": "create"} | dict.fromkeys(
    ("ecdh", "ecdhe", "dh", "derive"), "agree"
)
# Tables of signatures and key encapsulation share a row or a column, as in `Sign/Encaps`.
_SHARED = ({"create", "encapsulate"}, {"verify", "decapsulate"})
# A row with one of these times something else than one plain call.
_VARIANTS = (
    "batch batched batching bulk parallel concurrent threads multi aggregate aggregated threshold frost "
    "musig blind adaptor vrf hybrid roundtrip handshake total recover recovery parse serialize deserialize "
    "serialization deserialization encode decode from import export load clone signingkey verifyingkey "
    "verificationkey invalid bad fail wrong strict fresh expand expanded precompute precomputed noprecomp ph "
    "ipd init setup baseline hmac hkdf pbkdf encrypt decrypt median stddev cv and prime double twice "
    "chain signaturesize signaturelength signaturebytes derivepublic derivekey"
)
_FILLERS = (
    "benchmark benchmarks bench benches bm test crypto with bit bits byte bytes key size length kem "
    "crystals pss pkcs1 pkcs1v15 samekey"
)
_SCALES = dict.fromkeys(("k", "kb", "ki", "kib"), 2**10) | dict.fromkeys(("m", "mb", "mi", "mib"), 2**20)
_LONG_MESSAGE_BYTES = 2**16  # from here, hashing it takes about as long as a quick signature
# Such as `(FIPS 204)` or `(AVX2)`, but not a count or a second scheme, as in `(100 calls)` or `(+ RSA)`.
_REMARK = re.compile(r"(.+?)[ -]*\((?![\d+]|x-?\d)([^()]*)\)")
_KEY_SIZE_MARKS = (["key", "size"], ["key", "length"], ["keysize"], ["keylength"], ["bits"])
_LONGEST_TERM = 8  # in words
_HASH = re.compile(r"(?:sha|shake|blake|keccak|md|ripemd|sm3)[\d-]*(?:[bs][\d-]*)?")
_CANNOT = {
    **dict.fromkeys(("ml-kem", "kyber", "hqc", "xdh"), ("create", "verify")),
    **dict.fromkeys(
        ("ml-dsa", "dilithium", "falcon", "slh-dsa", "sphincs", "eddsa", "ecdsa"),
        ("encapsulate", "decapsulate"),
    ),
}


class Identity(NamedTuple):
    """What a name says. What it leaves open is empty."""

    algorithm: str = ""
    operation: str = ""
    family: str = ""
    doubt: str = ""
    unknown: tuple[str, ...] = ()
    """The words that say nothing that is known."""
    is_weak: bool = False
    """Whether the operation rests on a word such as `signature`, which may also name a thing."""
    has_fillers: bool = False
    """Whether it has words such as `bench` or `bytes`, which a name may have but a time's heading may not."""


class _Term(NamedTuple):
    kind: Literal["algorithm", "family", "operation", "weak", "variant", "filler", "number", "set", "word"]
    meaning: str
    family: str = ""


class _Found(NamedTuple):
    term: _Term
    segment: int
    """Which of the name's parts between slashes, dots and colons it starts in."""
    is_parted: bool
    """Whether it goes on in another of these parts."""
    before: list[str]
    after: list[str]


def _spellings() -> Iterator[tuple[str, str, str]]:
    """Every algorithm's spellings, each with its name and its family."""
    for family, sizes in _SIZED.items():
        for stem in _FAMILY_SPELLINGS[family].split():
            yield from ((stem + size, name, family) for size, name in sizes.items())
    curves = {f"{stem}{bits}": f"p{bits}" for bits in _SIZED["ecdsa"] for stem in ("p", "nistp")}
    curves |= {f"secp{bits}r1": f"p{bits}" for bits in _SIZED["ecdsa"]}
    curves |= {f"brainpoolp{bits}r1": f"bp{bits}r1" for bits in (256, 384, 512)}
    curves |= {"prime256v1": "p256", "es256": "p256", "es384": "p384", "es512": "p521"}
    curves |= dict.fromkeys(("secp256k1", "k256", "es256k"), "secp256k1")
    for spelling, curve in curves.items():
        yield from ((stem + spelling, algorithm_name(curve), "ecdsa") for stem in ("", "ec", "ecdsa"))
    for size in ("25519", "448"):
        yield from ((stem + size, f"ed{size}", "eddsa") for stem in ("ed", "eddsa"))
        yield f"x{size}", f"x{size}", "xdh"
    yield from ((f"falconpadded{size}", f"falcon-padded-{size}", "falcon") for size in (512, 1024))
    yield from ((spelling, "sha-256", "sha") for spelling in ("sha256", "sha2256"))


@cache
def _terms() -> dict[str, _Term]:
    terms = {spelling: _Term("algorithm", name, family) for spelling, name, family in _spellings()}
    for family, spellings in _FAMILY_SPELLINGS.items():
        terms |= dict.fromkeys(spellings.split(), _Term("family", family, family))
    for operation, spellings in _OPERATIONS.items():
        terms |= dict.fromkeys(spellings.split(), _Term("operation", operation))
    terms |= {scheme: _Term("family", scheme, scheme) for scheme in _OTHER_SCHEMES.split()}
    terms |= {word: _Term("weak", operation) for word, operation in _WEAK_OPERATIONS.items()}
    terms |= {spelling: _Term("set", spelling) for spelling in _SIZED["slh-dsa"]}
    terms |= {word: _Term("variant", word) for word in _VARIANTS.split()}
    return terms | {word: _Term("filler", word) for word in _FILLERS.split()}


def _find_terms(name: str) -> Iterator[_Found]:
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]|P\d)", " ", name[:400])
    parted = re.sub(r"\b(?:hash|digest)[a-z ]*=", "", parted.lower())  # a parameter's name is no operation
    segments = re.split(r"[/.:]+", re.sub(r" \+ |&", " and ", parted))
    placed = [(word, at) for at, text in enumerate(segments) for word in re.findall(r"[^\W\d_]+|\d+", text)]
    words = [word for word, _ in placed]
    start = 0
    while start < len(words):
        ends = range(min(start + _LONGEST_TERM, len(words)), start, -1)
        end = next((end for end in ends if "".join(words[start:end]) in _terms()), start + 1)
        spelling = "".join(words[start:end])
        other = _Term("number" if spelling.isdigit() else "word", spelling)
        first, last = placed[start][1], placed[end - 1][1]
        yield _Found(_terms().get(spelling, other), first, last != first, words[:start], words[end:])
        start = end


def _meanings(found: list[_Found], *kinds: str) -> list[str]:
    return list(dict.fromkeys(each.term.meaning for each in found if each.term.kind in kinds))


def _operations(found: list[_Found]) -> list[str]:
    """Those of the last part that names any, since the parts before it name a class or a group."""
    plain = [each for each in found if each.term.kind == "operation"]
    if set(shared := _meanings(plain, "operation")) in _SHARED:
        return ["/".join(shared)]
    named = plain or [each for each in found if each.term.kind == "weak"]
    return _meanings([each for each in named if each.segment == named[-1].segment], "operation", "weak")


def _is_key_size(number: _Found, family: str, found: list[_Found]) -> bool:
    """Harnesses put a message's length after a slash, and `rsa_sign/2048` may mean just that."""
    if number.after[:1] in (["b"], ["byte"], ["bytes"]):
        return False
    is_marked = number.after[:1] in (["bit"], ["bits"]) or any(
        number.before[-len(mark) :] == mark for mark in _KEY_SIZE_MARKS
    )
    is_beside = any(each.term.family == family and each.segment == number.segment for each in found)
    return is_marked or is_beside or family in ("ml-dsa", "ml-kem", "kyber", "slh-dsa")


def _sizes(found: list[_Found], family: str) -> list[_Found]:
    """The numbers and parameter sets in a name that this family has."""
    known = _SIZED.get(family, {})
    return [each for each in found if each.term.kind in ("number", "set") and each.term.meaning in known]


def _hash(found: list[_Found], operation: str) -> Identity:
    """A hash is of one block only if its message is short."""
    if _longest_message(found) > ONE_BLOCK_BYTES:
        return Identity(doubt=SEVERAL_BLOCKS)
    algorithm, unknown = "".join(_meanings(found, "algorithm")), tuple(_meanings(found, "word", "number"))
    return Identity(algorithm, "hash" if _meanings(found, "number") else operation, "sha", unknown=unknown)


def _longest_message(found: list[_Found]) -> int:
    """The largest number in a name, taken as bytes."""
    numbers = [each for each in found if each.term.kind == "number"]
    lengths = (int(each.term.meaning) * _SCALES.get("".join(each.after[:1]), 1) for each in numbers)
    return max(lengths, default=0)


def _without_forerunners(found: list[_Found]) -> list[_Found]:
    """People write `ML-DSA-65 (Dilithium3)` for the first of the two."""
    former = {_FORERUNNERS.get(each.term.family) for each in found if each.term.kind == "algorithm"}
    return [each for each in found if each.term.family not in former]


@lru_cache(maxsize=5000)
def identify(name: str) -> Identity:
    """The algorithm and the operation in a name, as far as it leaves no doubt."""
    found = _without_forerunners(list(_find_terms(name)))
    operations = _operations(found)
    if variants := _meanings(found, "variant"):
        return Identity(doubt=f"{variants[0]!r} in the name suggests something else than one plain call")
    if len(operations) > 1:
        return Identity(doubt="the name has several operations")
    operation = "".join(operations)
    keyed = [each for each in found if each.term.family != "sha"]  # beside a signature, a hash is a detail
    families = list(dict.fromkeys(each.term.family for each in keyed if each.term.family))
    if not families and (operation == "hash" or (not operation and len(keyed) < len(found))):
        return _hash(found, operation)
    if operation == "hash" and families:
        return Identity(doubt="the hash is a part of another algorithm")
    if operation and _longest_message(found) >= _LONG_MESSAGE_BYTES:
        return Identity(doubt="the name has the size of a long message or of a batch")
    family, algorithms = "".join(families[:1]), _meanings(keyed, "algorithm")
    numbers = _sizes(found, family)
    if not algorithms:
        numbers = [each for each in numbers if _is_key_size(each, family, found)]
    elif not any(each.is_parted for each in keyed if each.term.kind == "algorithm"):
        numbers = []  # whereas in `RSA/1024/2048`, either number may be the key's size
    algorithms += [_SIZED[family][size] for size in _meanings(numbers, "number", "set")]
    if len(families) > 1 or len(algorithms) > 1:
        return Identity(doubt=SEVERAL_ALGORITHMS)
    unknown = _meanings([each for each in found if each not in numbers], "word", "number", "set")
    is_weak = bool(operation) and not _meanings(found, "operation")
    if is_weak and _meanings(found, "word") and (operation == "create" or "derive" in name.lower()):
        operation = ""  # as in `SignatureMarshal` or `DeriveChild`
    return Identity(
        "".join(algorithms), operation, family, "", tuple(unknown), is_weak, bool(_meanings(found, "filler"))
    )


def algorithm_of(spelling: str) -> str:
    """The algorithm that the whole of a text spells, such as `ECDSA (P-256)`. Any other keeps its name."""
    said = identify(spelling)
    remarked = _REMARK.fullmatch(spelling[:400])
    if said.unknown and said.algorithm and remarked:
        said = identify(remarked[1])
    return said.algorithm if said.algorithm and not said.unknown else algorithm_name(spelling)


def operation_of(spelling: str) -> str:
    """The operation that the whole of a text spells, such as `Encaps`. Any other keeps its name."""
    said = identify(spelling)
    return said.operation if said.operation and not said.unknown else operation_name(spelling)


def at_level(family: str, level: str) -> str:
    """The post-quantum algorithm of a parameter set or a NIST category, or nothing."""
    written = re.search(r"\d{1,9}(?:\.\d+)?(?:[eE]\+?\d\d?)?", level)
    number = f"{float(written[0]):g}" if written else ""
    size = _LEVELS.get(family, {}).get(number, number)
    return "" if family in ("rsa", "dsa", "ecdsa") else _SIZED.get(family, {}).get(size, "")


def is_parameter_set(spelling: str) -> bool:
    """Whether it is all of a name such as `SHA2-128f`, which SLH-DSA and SPHINCS+ both have."""
    return [each.term.kind for each in _find_terms(spelling)] == ["set"]


def sized_by(name: str, algorithm: str) -> str:
    """An algorithm's family with the key size or the parameter set that a row's name gives, or nothing."""
    family, found = identify(algorithm).family, list(_find_terms(name))
    sizes = _meanings(
        [each for each in _sizes(found, family) if _is_key_size(each, family, found)], "number", "set"
    )
    return _SIZED[family][sizes[0]] if len(sizes) == 1 else ""


def possible(algorithm: str, operation: str) -> list[str]:
    """Which operations of `create` or `create/encapsulate` it has. ML-KEM cannot sign, nor can a hash."""
    impossible: Iterable[str] = _CANNOT.get(identify(algorithm).family, ())
    if _HASH.fullmatch(algorithm):
        impossible = _OPERATIONS.keys() - {"hash"}
    choices = operation.split("/") if set(operation.split("/")) in _SHARED else [operation]
    return [each for each in choices if each not in impossible]


def without_processors(name: str) -> str:
    """A Go benchmark's name without the number of processors that ends it."""
    return re.sub(r"(Benchmark\S*)-\d+$", r"\1", name)
