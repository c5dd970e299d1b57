"""Files with the keys that release 1.1 added. It wrote the pings, the calibrated profiles and the CSV."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import icssim

SAVED = Path(__file__).parent / "saved" / "release-1.1"
SIGNING_MS = 100


def sign_and_send(channel, size, device="device.yaml"):
    steps = [{"at": "a", "do": "create"}, {"from": "a", "to": "b", "bytes": size}]
    return icssim.run(steps=steps, algorithm="ecdsa-256", device=SAVED / device, channel=SAVED / channel)


def link_of(channel):
    return icssim.describe_profile(SAVED / channel)["link"]


def test_the_device():
    device = icssim.describe_profile(SAVED / "device.yaml")
    assert (device["base_power_mw"], device["radios_mw"]) == (5, {"lora": 100})
    assert device["power_mw"] == {"busy": 20, "idle": 1, "radio": 15}
    assert [entry["mean_ms"] for entry in device["entries"]] == [100, 200, 4, 5, 6, 1, 300, 600]
    assert device["entries"][0]["power_mw"] == 40


def test_the_quorum_with_its_links_and_paths():
    result = icssim.run(SAVED / "quorum.yaml").to_dict()
    asking, answering = 2 * 2 + 15 + 7, 2 + 6.4 + 7
    assert result["time_ms"]["mean"] == pytest.approx(asking + SIGNING_MS / 2 + answering + 200)
    assert (result["counts"]["messages"], result["counts"]["frames"]) == (4, 5)
    assert result["per_user"][0]["energy_mj"] == pytest.approx(7.41943)  # as release 1.1 gives it


def test_the_hash_chain():
    result = icssim.run(SAVED / "chain.yaml").to_dict()
    assert [result["counts"][key] for key in ("signatures", "verifications", "hashes")] == [2, 2, 16]
    assert result["time_ms"]["mean"] == 358  # as release 1.1 gives it


def test_the_link_with_frames():
    assert icssim.describe_profile(SAVED / "frames.yaml")["shared"] == "per-sender"
    assert sign_and_send("frames.yaml", 1000).time_ms["mean"] == pytest.approx(SIGNING_MS + 10 * 2 + 100 + 3)


def test_the_ip_link():
    kept = {"rate_bit_s": 8e6, "rtt_ms": 40, "transport": "tcp", "connected": True, "initial_window": 4}
    assert kept.items() <= link_of("ip.yaml").items()
    assert sign_and_send("ip.yaml", 1000).time_ms["mean"] == pytest.approx(SIGNING_MS + 40 / 2 + 1.052)


def test_the_ble_link():
    kept = {"phy": 2, "interval_ms": 30, "packets_per_interval": 4, "encrypted": True, "mtu": 185}
    assert kept.items() <= link_of("ble.yaml").items()
    assert sign_and_send("ble.yaml", 1000).to_dict()["counts"]["frames"] == 5 * 7 + 4


def test_the_lora_link_with_its_hourly_rule():
    kept = {"spreading_factor": 7, "bandwidth_hz": 125_000, "payload_bytes": 242, "duty_cycle": 0.01}
    assert kept.items() <= link_of("lora.yaml").items()
    assert link_of("lora.yaml")["duty_rule"] != "rest"
    result = sign_and_send("lora.yaml", 1000)
    assert (result.completed, result.to_dict()["counts"]["frames"]) == (1, 5)


def test_the_imported_pings():
    trips = icssim.describe_profile(SAVED / "ping.yaml")
    assert (trips["rtt_ms"], trips["details"]) == (
        {"min": 20, "median": 24, "mean": 24},
        {"replies": "5 of 5"},
    )
    assert sign_and_send("ping.yaml", 100_000).completed == 1  # it states no size, so it covers any
    assert {"type": "ip", "rate_bit_s": 1e7, "rtt_ms": 24}.items() <= link_of("ping-ip.yaml").items()


@pytest.mark.parametrize("channel", ["calibrated-channel.yaml", "calibrated-line.yaml"])
def test_a_calibrated_channel_gives_the_times_that_it_was_fitted_to(channel):
    times = [sign_and_send(channel, size).time_ms["mean"] for size in (150, 1000)]
    assert times == pytest.approx([126, 243])


def test_the_calibrated_device():
    device = icssim.describe_profile(SAVED / "calibrated-device.yaml")
    assert (device["base_power_mw"], device["radios_mw"]) == (28.1976, {"lora": 100})
    assert device["power_source"].startswith("base fitted by icssim 1.1.0")
    assert device["entries"] == icssim.describe_profile(SAVED / "device.yaml")["entries"]


def test_the_sweep_is_set_aside_and_computed_again(cli):
    shutil.copy(SAVED / "sweep.csv", "s.csv")
    run = cli("sweep", SAVED / "sweep.yaml", "-o", "s.csv")
    assert (run.code, "it is kept as s-1.1.0.csv" in run.err) == (0, True)
    assert Path("s-1.1.0.csv").read_bytes() == (SAVED / "sweep.csv").read_bytes()
    saved, again = pd.read_csv("s-1.1.0.csv"), pd.read_csv("s.csv")
    assert set(saved.columns) <= set(again.columns)
    same = ["schedule", "link.delay", "speed", "messages", "bytes", "mean_ms", "energy_mj"]
    pd.testing.assert_frame_equal(again[same], saved[same])


def test_the_sweeps_table_is_plotted_and_reported(tmp_path):
    saved = pd.read_csv(SAVED / "sweep.csv")
    (winners,) = icssim.plot_sweep(saved).axes
    assert (winners.get_xlabel(), winners.get_ylabel(), len(winners.patches)) == (
        "link.delay (ms)",
        "speed",
        6,
    )
    icssim.report(saved, tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "parallelized is fastest in 6 of 6 settings" in page
    assert "data:image/svg+xml" in page
