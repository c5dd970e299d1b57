import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding

from icssim import signers
from icssim.base.algorithms import lookup
from icssim.base.errors import InputError

SLOW_TO_GENERATE = {"rsa-3072", "rsa-4096", "dsa-2048", "dsa-3072"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [n for n in signers.available_algorithms() if n not in SLOW_TO_GENERATE])
def test_a_signature_verifies_only_for_its_message_and_key(name):
    key, other = signers.generate_key(name), signers.generate_key(name)
    signature = key.sign(b"deal")
    public = signers.PublicKey.from_der(key.public.to_der())
    assert key.algorithm == public.algorithm == name
    assert public.verify(signature, b"deal")
    assert not public.verify(signature, b"Deal")
    assert not other.public.verify(signature, b"deal")
    assert not public.verify(signature[:-1], b"deal")
    assert not public.verify(b"", b"deal")
    # DER adds a few bytes to the two numbers of DSA and ECDSA, or drops leading zeros.
    assert -2 <= len(signature) - lookup(name).signature_bytes <= 9


def test_every_family_is_listed():
    wanted = {"rsa-512", "rsa-768", "rsa-4096", "dsa-1024", "ecdsa-192", "ecdsa-521", "ed448", "ml-dsa-87"}
    assert wanted <= set(signers.available_algorithms())


def test_short_rsa_keys_are_ordinary_pkcs1_keys():
    key = signers.generate_key("RSA512")
    numbers = key.public.key.public_numbers()
    assert (numbers.n.bit_length(), numbers.e) == (512, 65537)
    key.public.key.verify(key.sign(b"deal"), b"deal", padding.PKCS1v15(), hashes.SHA256())


@pytest.mark.parametrize("name", ["ecdsa-239", "falcon-512", "slh-dsa-sha2-128s", "rsa-256", "rsa-8192", "x"])
def test_what_the_library_lacks_is_named_as_unavailable(name):
    with pytest.raises(InputError, match=f"^{name} is unavailable"):
        signers.generate_key(name)


def test_keys_under_112_bits_of_strength_are_weak():
    names = ["rsa-512", "rsa-1024", "rsa-2048", "ecdsa-192", "P-224", "ml-dsa-44"]
    assert [name for name in names if signers.is_weak(name)] == ["rsa-512", "rsa-1024", "ecdsa-192"]
