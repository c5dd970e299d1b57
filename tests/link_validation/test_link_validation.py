"""The link models against the bundled measurements."""

from pathlib import Path

import pytest

import icssim
from icssim import link_validation
from icssim.link_validation.replay import Replayed


@pytest.fixture(scope="module")
def validation():
    return icssim.validate_links()


def errors(validation, case, statistic):
    return validation.points.query("case == @case and statistic == @statistic")["error"].abs()


@pytest.mark.parametrize("case", ["udp", "tcp-new", "tcp-again", "tcp-after-idle", "tls"])
def test_linux_without_loss(validation, case):
    own = errors(validation, case, "min")
    assert len(own) >= 50
    assert own.median() <= 0.01
    assert (own <= 0.05).mean() >= 0.9


@pytest.mark.parametrize(
    ("case", "statistic", "limit"),
    [
        ("all-to-all", "min", 0.03),
        ("paquin", "median", 0.03),
        ("paquin-lossy", "p75", 0.05),
        ("paquin-lossy", "p95", 0.15),
    ],
)
def test_median_errors(validation, case, statistic, limit):
    assert errors(validation, case, statistic).median() <= limit


@pytest.mark.parametrize("case", ["lora", "ble-nrf52840"])
@pytest.mark.parametrize("statistic", ["median", "p95"])
def test_radios(validation, case, statistic):
    assert errors(validation, case, statistic).max() <= 0.1


def test_the_known_misses_are_shown_as_misses(validation):
    missed = set(validation.errors.query("verdict == 'miss'")["case"])
    assert missed == set(link_validation.MISSES)
    assert validation.passed
    assert any("ESP32's host stack" in note for note in validation.notes)


def test_the_command_prints_and_draws(cli, validation, monkeypatch, tmp_path):
    monkeypatch.setattr(link_validation, "validate_links", lambda progress: validation)
    assert "BLE, ESP32" in cli("validate", "--links", "--plot", "links.png").out
    assert (tmp_path / "links.png").stat().st_size > 10_000
    assert len(cli("validate", "--links", "--json").json["points"]) == len(validation.points)
    assert "--runs does not apply" in cli("validate", "--links", "--runs", 3).err


def test_a_new_miss_fails_the_command(cli, monkeypatch):
    wrong = icssim.LinkValidation([Replayed("udp", "min", "", 100.0, 102.0)])
    monkeypatch.setattr(link_validation, "validate_links", lambda progress: wrong)
    assert cli("validate", "--links").code == 1


def test_points_are_counted_against_both_ends_of_their_ranges(cli, monkeypatch):
    points = [
        Replayed("ble-phone", "median", "at an end", 10, 10, 10, 20),
        Replayed("ble-phone", "median", "faster", 8, 10, 10, 30),
        Replayed("ble-phone", "median", "slower", 100, 10, 10, 90),
        Replayed("nfc-readers", "median", "inside", 20, 10, 10, 50),
        Replayed("lora", "median", "no range", 10, 10),
    ]
    monkeypatch.setattr(link_validation, "validate_links", lambda progress: icssim.LinkValidation(points))
    answer = cli("validate", "--links", "--json").json
    keys = ("case", "points", "inside", "share_inside", "farthest_outside", "median_width")
    assert [tuple(row[key] for key in keys) for row in answer["ranges"]] == [
        ("ble-phone", 3, 1, 1 / 3, 0.25, 3),
        ("nfc-readers", 1, 1, 1, 0, 5),
        ("all", 4, 2, 0.5, 0.25, 4),
    ]
    assert answer["points"][-1]["low_ms"] is None


def test_an_nfc_range_is_the_airtime_and_up_to_20_ms_a_message(validation):
    desfire = validation.points.query("setting.str.startswith('DESFire')").iloc[0]
    sizes = (13, 3, 10, 3, 8, 11, 23, 11, 8, 18, 14, 16)
    airtime_ms = sum((9 * (size + 3) + 2) * 128 / 13_560 + 0.0864 for size in sizes)
    assert (desfire["low_ms"], desfire["high_ms"]) == pytest.approx((airtime_ms, airtime_ms + 12 * 20))


def test_the_phone_that_took_three_seconds_is_in_its_range(validation):
    slowest = validation.points.query("measured_ms == 3172.23").iloc[0]
    assert slowest["low_ms"] < slowest["measured_ms"] < slowest["high_ms"]


def test_the_manual_shows_the_current_tables(validation):
    page = (Path(__file__).parents[2] / "docs" / "validation.md").read_text()
    errors, ranges, _ = validation._sections()
    for row in (*errors.rows, *ranges.rows):
        assert f"| {' | '.join(map(str, row))} |" in page
