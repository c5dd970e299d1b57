"""Sweeps and plans with users' own schedules, and with those beyond the report."""

import itertools
import shlex
from pathlib import Path

import pytest
from helpers import channel, device

import icssim

EXACT = {"device": device(100, 10), "rtt": 50, "replications": 2}


def make_pairwise(levels_left_out=0):
    """A closure, which no worker could import or unpickle."""

    def pairwise(signing):
        for level in range(1, signing.prolongations + 1 - levels_left_out):
            for user in signing.users:
                signing.create(user, level)
            for a, b in itertools.combinations(signing.users, 2):
                signing.exchange(a, b, [(a, level)], [(b, level)])
            signing.verify()

    return pairwise


def test_a_function_stands_in_one_list_with_the_built_in_ones_and_as_the_baseline():
    pairwise = make_pairwise()
    table = icssim.sweep(
        schedule=["parallelized", "star", pairwise], baseline=pairwise, users="3..4", **EXACT
    )
    assert list(table["schedule"]) == ["parallelized"] * 2 + ["star"] * 2 + ["pairwise"] * 2
    assert list(table["diff_ms"]) == [0, 0, 0, -10 * 50, 0, 0]
    assert set(table["baseline"]) == {"pairwise"}


def test_a_function_reaches_local_workers_and_dask():
    from distributed import LocalCluster

    keys = {"schedule": ["star", make_pairwise()], "users": "2..3", "prolongations": 2, "replications": 20}
    keys["baseline"] = keys["schedule"][1]
    alone = icssim.sweep(**keys)
    assert icssim.sweep(**keys, jobs=2).equals(alone)
    with LocalCluster(n_workers=1, processes=False, dashboard_address=None) as cluster:
        assert icssim.sweep(**keys, scheduler=cluster.scheduler_address).equals(alone)


@pytest.mark.parametrize("role", ["schedule", "baseline"])
def test_a_sweep_resumes_only_while_the_moves_are_the_same(tmp_path, role):
    def sweep(function):
        done = []
        icssim.sweep(
            **{role: function}, **EXACT, output=tmp_path / "s.csv", progress=lambda n, _: done.append(n)
        )
        return done[0]

    assert sweep(make_pairwise()) == 0
    assert sweep(make_pairwise()) == 1
    with pytest.raises(icssim.InputError, match="--force"):
        sweep(make_pairwise(levels_left_out=1))


def test_a_baseline_is_checked_like_any_schedule():
    with pytest.raises(icssim.InputError, match="two different schedules are called pairwise"):
        icssim.sweep(schedule=make_pairwise(), baseline=make_pairwise(1))
    table = icssim.sweep(
        baseline="broadcast", channel=[channel(1), channel(1, broadcast=True)], device=device()
    )
    assert ["needs a channel that broadcasts" in error for error in table["error"]] == [True, False]


SOURCE = """
def hub(signing):
    for level in range(1, signing.prolongations + 1):
        for user in signing.users:
            signing.create(user, level)
        for user in signing.users[1:]:
            signing.send(user, 1, [(user, level)])
        for user in signing.users[1:]:
            signing.send(1, user, [(signer, level) for signer in signing.users if signer != user])
        signing.verify()
"""


def test_the_flags_name_one_function_twice(cli):
    Path("mine.py").write_text(SOURCE)
    rows = cli(
        "sweep", "--schedule", "star,mine.py:hub", "--baseline", "./mine.py:hub", "--rtt", 50, "--json"
    ).json
    assert [(row["schedule"], round(row["diff_ms"])) for row in rows] == [("star", -500), ("hub", 0)]


def test_a_plan_takes_a_function_and_its_command_repeats_it(cli):
    Path("mine.py").write_text(SOURCE)
    plan = cli("plan", "--schedule", "mine.py:hub", "--deadline", "1h", "--json").json
    assert [(each["schedule"], each["order"]) for each in plan["options"]] == [("hub", "round-robin")] * 2
    again = cli(*shlex.split(plan["command"])[1:], "--json").json
    assert again["time_ms"]["p95"] == plan["best"]["time_ms"]


def test_a_plan_never_chooses_a_schedule_that_stops_early():
    plan = icssim.plan(
        schedule=["parallelized", make_pairwise(1)], deadline="1 h", order="round-robin", **EXACT
    )
    assert plan.best["schedule"] == "parallelized"
    assert plan.reason.endswith("Not counted, for stopping short of the contract: pairwise.")


# With 6 users, a round of broadcast takes 100 + 50 + 6 * 50 ms, and none of the report's takes under 550.
PLAN = {"users": 6, "device": device(100, 10), "channel": channel(50, broadcast=True), "timing": "lockstep"}
PLAN |= {"order": "round-robin", "prolong_by": "signature"}


def test_a_plan_searches_every_schedule_that_the_channel_can_carry():
    plan = icssim.plan(**PLAN, deadline="4.5 s", validity="10 h")
    assert (plan.best["schedule"], plan.best["prolongations"]) == ("broadcast", 10)
    assert icssim.plan(**PLAN, deadline=460, prolongations=1).best["schedule"] == "broadcast"
    assert icssim.plan(**PLAN, deadline=460, prolongations=1, schedule="report").best is None


def test_a_plan_told_not_to_close_counts_no_ring():
    plan = icssim.plan(device="generic-2009", rtt=600, deadline="1 h", order="round-robin", closing=False)
    assert "piggybacked" not in plan.best["schedule"] and "--no-closing" in plan.command
    assert "short of the contract: piggybacked" in plan.reason
