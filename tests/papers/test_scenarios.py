"""The papers' scenarios, against sums of the papers' own figures."""

import pytest

from icssim.studies.run import run


@pytest.mark.parametrize(
    ("algorithm", "parts", "signing_ms", "verifying_ms", "energies_mj"),
    [
        ("rsa-1024", 2 + 2 + 2, 236, 30 / 0.70, [236 * 0.76, 30]),  # keys of 144 bytes, a message of 208
        ("dsa-1024", 3, 150 / 0.76, 200 / 0.68, [150, 200]),
        ("ecdsa-160", 3, 1020, 1230 / 0.77, [1020 * 0.79, 1230]),
    ],
)
def test_secure_sms(algorithm, parts, signing_ms, verifying_ms, energies_mj):
    result = run("secure-sms", algorithm=algorithm)
    assert result.counts["frames"] == parts
    assert result.time_ms["mean"] == pytest.approx(5000 * parts + signing_ms + verifying_ms)
    assert list(result.per_user["energy_floor_mj"]) == pytest.approx(energies_mj)


@pytest.mark.parametrize(
    ("algorithm", "keygen_ms", "signing_ms"),
    [("ecdsa-160", 85149, 91801), ("rsa-1024", 1262500, 25755), ("dsa-1024", 5869522, 15171)],
)
def test_signed_request(algorithm, keygen_ms, signing_ms):
    request_ms = signing_ms + 2000 + 100 + 2000 + 1950
    assert run("signed-request", algorithm=algorithm).time_ms["mean"] == pytest.approx(request_ms)
    with_key = run("signed-request-keygen", algorithm=algorithm)
    assert with_key.time_ms["mean"] == pytest.approx(keygen_ms + request_ms)


def test_precomputation_is_off_the_clock_and_said_to_be_assumed():
    result = run("precomputed-signature")
    assert result.time_ms["mean"] == pytest.approx(5 + 600 + 854)
    assert result.per_user["offline_ms"][0] == 763
    assert "nokia-6600: the time of ecdsa-191 finish is assumed." in result.notes


def test_a_cold_start_charges_tillichs_first_executions():
    keys = {"schedule": "parallelized", "users": 2, "prolongations": 2, "channel": "ideal"}
    result = run(device="nokia-6600", algorithm="rsa-1937", cold_start=True, **keys)
    assert result.time_ms["mean"] == pytest.approx(7125 + 157 + 4077 + 139)


def test_a_contactless_tap_fits_with_ecdsa_and_not_with_ml_dsa(cli):
    def frame_ms(length):
        return (9 * length + 2) * 128 / 13.56 / 1000 + 0.0864

    answer = 64 + (64 + 65 + 200)
    air_ms = frame_ms(32 + 3) + frame_ms(256) + frame_ms(3) + frame_ms(answer - 253 + 3)
    assert run("contactless-tap").time_ms["mean"] == pytest.approx(air_ms + 20.08 + 2 * 21.417)
    assert cli("run", "contactless-tap", "--check").code == 0
    assert (
        cli("run", "contactless-tap", "--check", "--device", "cortex-m4", "--algorithm", "ml-dsa-44").code
        == 1
    )


def test_the_post_quantum_scenario_sends_twelve_signatures_with_their_envelopes():
    assert run("post-quantum").counts["bytes"] == 12 * (2420 + 16)
