"""Every abort that is given takes place."""

import csv
import re
from pathlib import Path

import pytest
from helpers import channel, device
from hypothesis import given
from hypothesis import strategies as st

import icssim
from icssim.scenario import load_scenario
from icssim.studies.invocation import Call
from icssim.studies.outcome import evaluate
from icssim.studies.run.trace import timeline_of

# Any two of three signers suffice.
QUORUM = """
devices: {ann: generic-2009, bob: generic-2009, cyd: generic-2009}
algorithm: rsa-1024
rtt: 1 ms
finish: enough
steps:
  - {id: a, at: ann, do: create, after: []}
  - {id: b, at: bob, do: create, after: []}
  - {id: c, at: cyd, do: create, after: []}
  - {id: enough, wait: 0 ms, after: [a, b, c], need: 2}
"""


@pytest.fixture
def quorum(cli):
    Path("quorum.yaml").write_text(QUORUM)
    return "quorum.yaml"


def test_a_quorum_survives_one_abort_but_not_two(cli, quorum):
    asked = ("run", quorum, "--deadline", "10s", "--json")
    assert cli(*asked, "--abort", "ann@0").json["deadline"]["verdict"] == "fits"
    both = cli(*asked, "--abort", "bob@5ms", "--abort", "ann@0").json
    assert (both["completed"], both["deadline"]["verdict"]) == (0, "fails")
    assert [(each["name"], each["time_ms"]) for each in both["aborts"]] == [("ann", 0), ("bob", 5)]
    assert both["abort"] == both["aborts"][0]
    assert cli(*asked).json["aborts"] is None


def test_flags_python_and_a_file_say_the_same(cli, quorum):
    expected = cli("run", quorum, "--abort", "ann@0", "--abort", "bob@5ms", "--json").json
    result = icssim.run(quorum, abort=["ann@0", "bob@5ms"])
    assert result.to_dict()["aborts"] == expected["aborts"]
    assert Call("run", quorum, {"abort": ["ann@0", "bob@5ms"]}).text.endswith("--abort ann@0 --abort bob@5ms")
    Path(quorum).write_text(QUORUM + "aborts: [ann@0, bob@5ms]")
    assert cli("run", quorum, "--json").json == expected
    assert cli("run", quorum, "--abort", "cyd@0", "--json").json["completed"] == 1


def test_in_a_sweep_a_list_is_an_axis_and_a_repeated_flag_is_not(cli, quorum):
    assert list(icssim.sweep(quorum, abort=["ann@0", "bob@0"])["completed"]) == [1, 1]
    assert cli("sweep", quorum, "--abort", "ann@0", "--abort", "bob@0,bob@1h", "-o", "s.csv").code == 0
    rows = list(csv.DictReader(Path("s.csv").read_text().splitlines()))
    assert [(row["aborts"], float(row["completed"])) for row in rows] == [
        ("ann@0 bob@0", 0),
        ("ann@0 bob@1h", 1),
    ]
    assert "repeat --abort" in cli("run", quorum, "--abort", "ann@0,bob@0").err


def test_a_named_party_goes_by_her_name(cli, quorum):
    out = cli("run", quorum, "--abort", "3@0", "--abort", "BOB@9s").out
    assert "cyd falls silent at 0" in out
    assert re.search("bob falls silent at 9.* s, which cancels nothing", out)
    assert "User" not in out


def test_of_two_aborts_of_one_user_the_earlier_counts():
    twice = icssim.run(abort=["2@5s", "user-2@1s"], replications=2).to_dict()
    assert twice["aborts"] == icssim.run(abort="2@1s", replications=2).to_dict()["aborts"]


def test_the_timeline_marks_each_abort_that_took_effect(quorum):
    outcome = evaluate(load_scenario(quorum, abort=["cyd@2ms", "ann@1ms", "bob@1h"]))
    assert timeline_of(outcome).aborts == [(0, 1), (2, 2)]


@given(
    st.sampled_from(["parallelized", "semi-sequential", "piggybacked-parallelized", "star"]),
    st.dictionaries(st.integers(1, 4), st.integers(0, 3000), min_size=2),
)
def test_no_quitter_of_several_gains_more_than_a_level(schedule, aborts):
    result = icssim.run(
        schedule=schedule,
        devices=[device(40 * user, 9) for user in range(1, 5)],
        channel=channel(50),
        prolongations=4,
        timing="overlapped",
        abort=[f"{user}@{ms}ms" for user, ms in aborts.items()],
    ).to_dict()
    levels = [user["contract_level"] for user in result["per_user"]]
    leads = {each["user"]: each["max_advantage"] for each in result["aborts"]}
    assert leads == {user: levels[user - 1] - min(levels) for user in aborts}
    assert result["advantage"] == max(leads.values()) <= 1


def test_a_list_of_aborts_all_take_place_in_a_comparison():
    results = icssim.compare(protocol=["frost", "multisig"], abort=["2@0", "3@0"]).results
    assert [len(result.to_dict()["aborts"]) for result in results.values()] == [2, 2]


def test_a_break_even_between_two_aborts_is_repeated_as_one(tmp_path):
    found = icssim.break_even(protocol="multisig", abort=["2@0", "3@0"], vary="link.rtt=1..2ms")
    icssim.report(found, tmp_path / "found.html")
    assert "--abort 2@0,3@0" in (tmp_path / "found.html").read_text()


def test_a_sweep_says_that_users_abort(cli):
    flags = ["--users", "3..4", "--abort", "2@0", "--abort", "3@0", "--replications", 5]
    assert "2 aborts" in cli("sweep", *flags).out
