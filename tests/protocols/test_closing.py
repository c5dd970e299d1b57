"""A ring ends with everyone holding the contract, unless the report's counts are asked for."""

from pathlib import Path

import pytest

import icssim

RING = "run --schedule piggybacked-semi-sequential --users 10 --prolongations 1 --replications 20"


def test_a_deadline_is_judged_when_all_hold_the_contract(cli):
    run = cli(*RING.split(), "--deadline", "9s", "--check", "--json")
    assert (run.code, run.json["deadline"]["verdict"]) == (1, "fails")
    assert [user["contract_level"] for user in run.json["per_user"]] == [1] * 10
    assert run.json["counts"]["messages"] == 10 + 8
    assert cli(*RING.split(), "--no-closing", "--json").json["counts"]["messages"] == 10


@pytest.mark.parametrize(
    ("flags", "is_said"),
    [
        ("--schedule piggybacked-parallelized --no-closing", True),
        ("--schedule piggybacked-parallelized --no-closing --users 2", False),
        ("--schedule piggybacked-parallelized --closing", False),
        ("--schedule parallelized --no-closing", False),
    ],
)
def test_the_title_speaks_of_closing_only_where_a_lap_is_left_out(cli, flags, is_said):
    [title] = [line for line in cli("run", *flags.split()).out.splitlines() if " prolongations, rsa" in line]
    assert ("closing" in title, title.endswith(", no closing")) == (is_said, is_said)


def test_steps_have_no_ring_and_open_with_either_value():
    times = {icssim.run("signed-request", closing=closing).time_ms["mean"] for closing in (True, False)}
    assert len(times) == 1


@pytest.mark.parametrize(("flag", "levels"), [("--closing", [1, 1, 1]), ("--no-closing", [0, 1, 1])])
def test_live_takes_the_flag_as_run_does(cli, flag, levels):
    Path("deal.txt").write_text("A deal.")
    flags = "--contract deal.txt -o signed --schedule piggybacked-parallelized --prolongations 1 --rtt 0"
    run = cli("live", *flags.split(), flag, "--json").json
    assert sorted(user["contract_level"] for user in run["per_user"]) == levels
