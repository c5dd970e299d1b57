"""A schedule's function: its file is kept, it is named truthfully, and it is run once."""

import functools
import importlib.util
from pathlib import Path

import pytest

import icssim
from icssim.realcrypto.validate.trial_cases import scenarios_of

SOURCE = """
def turns(signing, repeats=1):
    for level in range(1, signing.prolongations + 1):
        for user in signing.users:
            signing.create(user, level)
            for _ in range(repeats):
                signing.send(user, [other for other in signing.users if other != user], [(user, level)])
        signing.verify()
"""
QUICK = {"prolongations": 1, "replications": 2}


@pytest.fixture
def turns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(SOURCE)
    spec = importlib.util.spec_from_file_location("mine", tmp_path / "mine.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.turns


@pytest.mark.parametrize("flag", ["--schedule", "--baseline"])
def test_a_sweep_does_not_overwrite_its_schedule(cli, turns, flag):
    refused = cli("sweep", flag, "mine.py:turns", "-o", "mine.py", "--force")
    assert "is also an input" in refused.err
    assert Path("mine.py").read_text() == SOURCE


def test_a_command_names_only_a_file_whose_function_makes_the_same_moves(turns):
    assert "mine.py:turns" in icssim.plan(schedule=turns, deadline="1h", **QUICK).command
    twice = functools.partial(turns, repeats=2)
    assert icssim.plan(schedule=twice, deadline="1h", **QUICK).command is None


def test_a_command_names_the_file_that_the_flag_named(cli, turns):
    Path("turns_base.py").write_text(SOURCE)
    Path("more.py").write_text(
        "import functools, turns_base\ntwice = functools.partial(turns_base.turns, repeats=2)\n"
    )
    planned = cli("plan", "--schedule", "more.py:twice", "--deadline", "1h", "--replications", "2", "--json")
    assert "--schedule more.py:twice" in planned.json["command"]


@pytest.fixture
def changing(turns):
    """Like a function that draws random numbers, it makes other moves each time."""

    def changing(signing):
        changing.runs += 1
        turns(signing, repeats=changing.runs)

    changing.runs = 0
    return changing


def test_validate_gives_every_algorithm_the_same_moves(changing):
    scenarios = scenarios_of(["ecdsa-256", "ed25519"], changing, [2], 2, "signature", runs=5)
    assert [each.graph().counts()["messages"] for each in scenarios.values()] == [4, 4]


def test_live_runs_the_function_once(changing):
    signed = icssim.live("mine.py", "signed", schedule=changing, users=2, prolongations=1, rtt="1 ms")
    assert signed.completed
    assert changing.runs == 1
