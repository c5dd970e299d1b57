import pytest

from icssim.profiles.catalogue import load_profile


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
    ],
)
def test_a_board_agrees_with_its_published_counts(device, state, algorithm, operation, ms, provenance):
    board = load_profile(device)
    entry = board.entry(board.state_name(state), algorithm, operation)
    assert (entry.timing.duration.mean, entry.provenance) == (pytest.approx(ms, rel=1e-4), provenance)
    assert entry.source


@pytest.mark.parametrize("device", ["x86-server", "bouncy-castle-jvm"])
def test_the_measured_machines_keep_their_samples(device):
    assert all(len(entry.timing.samples) >= 20 for entry in load_profile(device).entries())


def test_their_scenario_varies_as_the_samples_do(cli):
    times = cli("run", "measured-machines", "--json").json["time_ms"]
    assert times["min"] < times["p50"] < times["max"]
