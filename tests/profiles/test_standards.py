"""Limits and sizes that standards and libraries set."""

import pytest
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from helpers import channel

import icssim
from icssim import signers
from icssim.base.algorithms import lookup


def time_to_send(size, **link):
    steps = [{"from": "a", "to": "b", "bytes": size}]
    return icssim.run(steps=steps, device="nrf52840", channel=channel(link=link)).time_ms["mean"]


def test_an_sms_has_at_most_255_parts():
    assert time_to_send(255 * 134, type="sms", per_part=1) == 255
    with pytest.raises(icssim.InputError, match="255 parts"):
        time_to_send(255 * 134 + 1, type="sms", per_part=1)


@pytest.mark.parametrize("length", [512, 1024, 2048, 4096])
def test_nfc_has_long_frames(length):
    one_frame_ms = (9 * length + 2) * 128 / 13_560 + 0.0864
    assert time_to_send(length - 3, type="nfc", kbit_per_s=106, frame_bytes=length) == pytest.approx(
        one_frame_ms
    )


def test_an_rsa_key_has_the_size_of_its_name():
    assert [signers.generate_key(f"rsa-{bits}").public.key.key_size for bits in (1025, 2050)] == [1025, 2050]
    with pytest.raises(icssim.InputError, match="even size, such as rsa-2048"):
        signers.require_available("rsa-2049")


@pytest.mark.parametrize(("bits", "subgroup_bits"), [(1024, 160), (3072, 256), (7680, 384), (15360, 512)])
def test_dsa_signs_with_two_numbers_of_the_subgroups_of_sp_800_57(bits, subgroup_bits):
    assert lookup(f"dsa-{bits}").signature_bytes == 2 * subgroup_bits // 8


def test_der_adds_up_to_9_bytes():
    orders = {"ecdsa-256": 256, "ecdsa-521": 521, "brainpoolP512r1": 512, "dsa-15360": 512}
    longest = {name: len(encode_dss_signature(2**bits - 1, 2**bits - 1)) for name, bits in orders.items()}
    assert [size - lookup(name).signature_bytes for name, size in longest.items()] == [8, 7, 9, 9]
