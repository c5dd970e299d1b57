"""Files saved with a release must open whole in every later one. Never edit those in `saved/`."""

from pathlib import Path

import pandas as pd
import pytest

import icssim

SAVED = Path(__file__).parent / "saved" / "format-1"


def test_the_device():
    device = icssim.describe_profile(SAVED / "device.yaml")
    assert [entry["mean_ms"] for entry in device["entries"]] == [2000, 300, 20, 2000, 300, 20, 3, 2]
    assert [entry["provenance"] for entry in device["entries"][:4]] == [
        "measured",
        "derived",
        "derived",
        "assumed",
    ]
    assert (device["entries"][1]["first_ms"], device["entries"][5]["median_ms"]) == (700, 22)
    assert (device["power_mw"], device["battery_mj"]) == ({"busy": 700, "idle": 20, "radio": 90}, 12_960_000)
    assert len(device["notes"]) == 3


def test_the_channel():
    channel = icssim.describe_profile(SAVED / "channel.yaml")
    assert [channel[key] for key in ("loss", "timeout_ms", "retries", "shared")] == [0.05, 1000, 3, True]
    assert channel["pairs"][0]["rtt_ms"] == {"min": 100, "median": 120, "mean": 130}


def test_the_scenario():
    result = icssim.run(SAVED / "scenario.yaml").to_dict()
    assert result["time_ms"]["mean"] == 2000 + 700 + 2 * 300 + 3 * (500 + 20)
    assert result["counts"]["bytes"] == 6 * (130 + 10)
    assert result["per_user"][0]["computing_mj"] == pytest.approx(2000 + 0.7 * (1300 + 60))
    assert (result["deadline"]["quantile"], result["deadline"]["verdict"], result["seed"]) == (
        0.99,
        "fits",
        7,
    )


def test_the_steps():
    assert icssim.run(SAVED / "steps.yaml").time_ms["mean"] == (2 + 16) + 300 + (2 + 140) + (2 + 2) + 2 * 20


def test_the_sweep_and_its_table():
    saved, again = pd.read_csv(SAVED / "sweep.csv"), icssim.sweep(SAVED / "sweep.yaml", closing=False)
    assert len(again) == 7 * 2 * 2 * 2 * 2
    assert set(saved.columns) <= set(again.columns)
    again = again[again["schedule"].isin(saved["schedule"])]  # release 1.0 had four
    assert list(again["mean_ms"]) == pytest.approx(list(saved["mean_ms"]))
    assert len(icssim.plot_sweep(saved).axes) == 4
