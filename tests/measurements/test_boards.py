import numpy as np
import pytest

from icssim import list_profiles
from icssim.profiles.catalogue import load_profile
from icssim.profiles.durations import quantile_table


@pytest.mark.parametrize(
    ("device", "state", "algorithm", "operation", "ms", "provenance"),
    [
        ("cortex-m4", None, "ml-dsa-44", "create", 3_943_121 / 24e3, "derived"),
        ("cortex-m4", None, "ml-dsa-65", "verify", 2_415_944 / 24e3, "derived"),
        ("cortex-m4", None, "falcon-512", "create", 22_469_685 / 24e3, "derived"),
        ("cortex-m4", None, "slh-dsa-sha2-128s", "create", 7_657_558_168 / 24e3, "assumed"),
        ("cortex-m4", None, "ecdsa-256", "verify", 976_000 / 24e3, "derived"),
        ("nrf52840", None, "ecdsa-256", "agree", 1017 / 56, "measured"),
        ("nrf52840", "software", "ecdsa-256", "create", 375_000 / 64e3, "derived"),
        ("raspberry-pi-b", None, "ecdsa-256", "create", 1000 / 307.7, "measured"),
        ("stm32f446", None, "ecdsa-256", "verify", 1012 / 38, "measured"),
        ("stm32f446", None, "sha-256", "hash", 64e3 / (2.832 * 2**20), "derived"),
        ("raspberry-pi-b", None, "sha-256", "hash", 16 / 3658.39, "measured"),
        ("cortex-m4", None, "ml-kem-768", "encapsulate", 658_754 / 24e3, "derived"),
        ("nrf52840", "software", "x25519", "agree", 548_873 / 64e3, "derived"),
        ("jcop4-j3r180", None, "ecdsa-256", "create", 31.96, "measured"),
        ("tpm-slb9672", None, "ecdsa-256", "verify", 24.11, "measured"),
        ("optiga-trust-m", None, "rsa-2048", "create", 310, "measured"),
        ("se050", None, "ecdsa-256", "create", 1000 / 9.906, "measured"),
        ("esp32", "software", "ecdsa-256", "verify", 1099 / 2, "measured"),
        ("rp2040", None, "ml-dsa-65", "create", 256.617, "measured"),
        ("stm32h7", None, "x25519", "agree", 1000 / 1144, "measured"),
        ("raspberry-pi-4", None, "ml-dsa-44", "create", 935 / 1800, "assumed"),
        ("phone-big", None, "ecdsa-256", "verify", 1000 / 12_286, "measured"),
        ("phone-big", None, "ml-dsa-65", "create", 1000 / 738, "assumed"),
        ("phone-little", None, "rsa-2048", "create", 1000 / 172, "measured"),
        ("phone-tee", None, "ecdsa-256", "create", 24.85, "assumed"),
        ("phone-strongbox", None, "ecdsa-256", "create", 152.7, "assumed"),
        ("laptop-m3", None, "ecdsa-256", "create", 1000 / 81_570, "measured"),
        ("yubikey-5", None, "ecdsa-256", "create", 71.57, "measured"),
    ],
)
def test_a_board_agrees_with_its_published_counts(device, state, algorithm, operation, ms, provenance):
    board = load_profile(device)
    entry = board.entry(board.state_name(state), algorithm, operation)
    assert (entry.timing.duration.mean, entry.provenance) == (pytest.approx(ms, rel=3e-4), provenance)
    assert entry.source


@pytest.mark.parametrize(
    ("signer", "host"),
    [("phone-tee", "phone-big"), ("phone-strongbox", "phone-big"), ("yubikey-5", "laptop-m3")],
)
def test_a_device_that_only_signs_takes_part_with_its_hosts_verifying(cli, signer, host):
    verify, hosts = (load_profile(name).entry("default", "ecdsa-256", "verify") for name in (signer, host))
    assert (verify.timing.mean, verify.provenance) == (hosts.timing.mean, "assumed")
    assert cli("run", "--device", signer, "--json").json["time_ms"]["mean"] > 0


def test_a_phone_has_an_energy_over_the_internet(cli):
    result = cli("run", "--device", "phone-big", "--channel", "internet", "--json").json
    user = result["per_user"][0]
    assert user["computing_mj"] == pytest.approx(0.862 * user["cpu_ms"])
    assert user["energy_mj"] > user["computing_mj"]


@pytest.mark.parametrize("device", ["x86-server", "bouncy-castle-jvm"])
def test_the_measured_machines_keep_their_samples(device):
    assert all(len(entry.timing.samples) >= 20 for entry in load_profile(device).entries())


def test_their_scenario_varies_as_the_samples_do(cli):
    times = cli("run", "measured-machines", "--json").json["time_ms"]
    assert times["min"] < times["p50"] < times["max"]


@pytest.mark.parametrize(("algorithm", "p99"), [("ml-dsa-44", 490), ("ml-dsa-65", 954), ("ml-dsa-87", 1125)])
def test_the_rp2040s_spread_comes_near_its_published_p99(algorithm, p99):
    signing = load_profile("rp2040").entry("default", algorithm, "create").timing.duration
    # The p99 of 100 signatures is their second longest, and so is itself uncertain by a fifth.
    assert np.quantile(quantile_table(signing), 0.99) == pytest.approx(p99, rel=0.2)


def test_a_chip_that_throttles_says_so_in_its_results(cli):
    assert any(
        "throttles" in note for note in cli("run", "--device", "optiga-trust-m", "--json").json["notes"]
    )


def test_the_list_starts_with_todays_devices_and_ends_with_the_papers(cli):
    table = list_profiles().set_index("name")
    groups = list(dict.fromkeys(table["group"]))
    assert groups[0] == table["group"]["se050"]
    assert groups[-2:] == [table["group"]["nokia-e50"], table["group"]["bluetooth-2009"]]
    assert "device" not in set(table["kind"][table["group"] == "channels"])
    shown = cli("profile", "list").out
    assert shown.index("Microcontrollers") < shown.index("rp2040") < shown.index("The papers' devices")
