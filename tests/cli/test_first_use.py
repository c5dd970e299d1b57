"""The way from a benchmark's output to a report, for someone who has only the installed package."""

from pathlib import Path

import pytest

import icssim
from icssim.scenario.request import bundled_scenarios

FROST = """\
FROST/Round 1/5         time:   [6.1021 ms 6.1187 ms 6.1402 ms]
FROST/Round 2/5         time:   [24.871 ms 24.930 ms 25.004 ms]
"""


@pytest.mark.parametrize("name", bundled_scenarios())
def test_a_copy_of_a_bundled_scenario_gives_its_times(cli, name):
    cli("init", "study", "--from", name.upper())
    copy = icssim.run("study/scenario.yaml", replications=3)
    assert list(copy.times_ms) == list(icssim.run(name, replications=3).times_ms)


def test_an_unknown_scenario_is_answered_with_the_nearest_and_nothing_is_written(cli):
    assert "threshold-signing" in cli("init", "study", "--from", "treshold-signing").err
    assert not Path("study").exists()


def test_measured_rounds_replace_the_assumed_times(cli):
    Path("frost.txt").write_text(FROST)
    icssim.import_profile("frost.txt", "mine.yaml", row=["Round 1=ed25519:commit", "Round 2=ed25519:share"])
    result = icssim.run("threshold-signing", device="wallet=mine.yaml", replications=5)
    assert result.per_user.set_index("name").loc["wallet", "cpu_ms"] == pytest.approx(6.1187 + 24.930)
    assert any("ed25519 share is taken to be timed for ecdsa-256" in note for note in result.notes)


@pytest.mark.parametrize(("device", "is_constant"), [("nrf52840", True), ("x86-server", False)])
def test_times_without_a_spread_are_noted(device, is_constant):
    notes = icssim.run(device=device, algorithm="ecdsa-256", replications=3).notes
    assert any("no spread" in note for note in notes) == is_constant


def test_a_reports_heading_is_the_question_alone(tmp_path):
    icssim.report(icssim.run(replications=3), tmp_path / "run.html")
    assert "<h1>How long does it take?</h1>" in (tmp_path / "run.html").read_text()


def test_a_papers_table_does_not_round_an_interval_to_nothing(cli):
    cli("sweep", "--schedule", "all", "--closing", "--table", "table.md")
    rows = [line.split("|") for line in Path("table.md").read_text().splitlines() if "parallelized" in line]
    assert [row[-3].strip() for row in rows] == [r"\<0.1"] * 2
