import pytest

from icssim import InputError, describe_profile
from icssim.base.algorithms import lookup
from icssim.profiles.catalogue import load_profile


def board(tmp_path, power):
    path = tmp_path / "board.yaml"
    path.write_text(
        f"power: {power}\nstates: {{default: {{hqc-128: {{keygen: 1, ciphertext_bytes: 4433}}}}}}\n"
    )
    return path


@pytest.mark.parametrize(
    ("spelling", "name", "key", "ciphertext"),
    [  # FIPS 203, table 3, and RFC 7748
        ("ML-KEM-512", "ml-kem-512", 800, 768),
        ("mlkem768", "ml-kem-768", 1184, 1088),
        ("ML_KEM_1024", "ml-kem-1024", 1568, 1568),
        ("X25519", "x25519", 32, 32),
        ("SHA256", "sha-256", None, None),
    ],
)
def test_the_sizes_of_key_encapsulation(spelling, name, key, ciphertext):
    found = lookup(spelling)
    assert (found.name, found.public_key_bytes, found.ciphertext_bytes) == (name, key, ciphertext)


def test_a_profile_gives_the_ciphertext_of_another_scheme(tmp_path):
    times = load_profile(board(tmp_path, "{}")).times("default", "hqc-128")
    assert (times.ciphertext_bytes, list(times.operations)) == (4433, ["keygen"])


def test_a_type_of_link_overrides_the_radio(tmp_path, cli):
    path = board(tmp_path, "{base: 30 mW, radio: 14 mW, radios: {LoRa: 60 mW, nfc: Unknown}}")
    power = load_profile(path).power
    assert [power.radio_mw(kind) for kind in (None, "ble", "lora", "nfc")] == [14, 14, 60, None]
    described = describe_profile(path)
    assert described["power_mw"] == {"busy": None, "idle": None, "radio": 14}
    assert (described["base_power_mw"], described["radios_mw"]) == (30, {"lora": 60, "nfc": None})
    shown = " ".join(cli("profile", "show", path).out.split())
    assert "base 30 mW, radio 14 mW, radio on lora 60 mW, radio on nfc unknown" in shown


@pytest.mark.parametrize(
    ("radios", "message"), [("{wifi: 1 W}", "radios.wifi.*not a type of link"), ("{lora: 60}", "or unknown")]
)
def test_a_bad_radio_is_refused(tmp_path, radios, message):
    with pytest.raises(InputError, match=message):
        load_profile(board(tmp_path, f"{{radios: {radios}}}"))


def test_the_nrf52840_has_one_radio():
    power = load_profile("nrf52840").power
    assert [power.radio_mw(kind) for kind in ("ble", "lora", "nfc", "sms", "ip")] == [14.1, *[None] * 4]
