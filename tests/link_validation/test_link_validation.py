"""The link models against the bundled measurements."""

from pathlib import Path

import pytest

import icssim
from icssim.link_validation.replay import Point
from icssim.studies import link_validation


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
    wrong = icssim.LinkValidation([Point("udp", "min", "", 100.0, 102.0)])
    monkeypatch.setattr(link_validation, "validate_links", lambda progress: wrong)
    assert cli("validate", "--links").code == 1


def test_the_manual_shows_the_current_table(validation):
    page = (Path(__file__).parents[2] / "docs" / "validation.md").read_text()
    for row in validation._sections()[0].rows:
        assert f"| {' | '.join(map(str, row))} |" in page
