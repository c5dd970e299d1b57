"""Every study gives the same verdict, and none crowns or passes a run that has not done the job."""

import math
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from helpers import channel, device
from hypothesis import given, settings
from hypothesis import strategies as st

import icssim
from icssim.studies.judge import leaders, rank_figures

FAULTS = Path(__file__).parents[1] / "faults"
WITH_SHORT = f"parallelized,{FAULTS / 'short.py'}:one_level_short"
CONSTANT = {"device": "generic-2009", "channel": "bluetooth-600ms"}


def test_run_and_sweep_name_the_same_winner(cli):
    flags = ["--channel", FAULTS / "noisy.yaml", "--schedule", "all", "--closing", "--replications", 200]
    winners = [re.match(r"(\S+) is fastest", cli(command, *flags).out) for command in ("run", "sweep")]
    assert winners[0][1] == winners[1][1]
    # Only pairing the replications tells the best two apart: their own intervals overlap.
    first, second = sorted(cli("sweep", *flags, "--json").json, key=lambda row: row["mean_ms"])[:2]
    assert first["mean_ci95_high_ms"] > second["mean_ci95_low_ms"]
    assert (first["schedule"], first["rank"], second["rank"]) == (winners[0][1], 1, 2)


@settings(max_examples=15)
@given(st.integers(20, 200), st.integers(2, 4), st.sampled_from([2, 30, 200]), st.booleans())
def test_all_studies_rank_alike(rtt, users, replications, closing):
    keys = {"users": users, "prolongations": 3, "replications": replications, "closing": closing}
    keys |= {"schedule": "all", "channel": channel({"mean": rtt, "sd": rtt})}
    comparison, table = icssim.compare(**keys), icssim.sweep(**keys)
    assert list(comparison.table["rank"].astype(float).fillna(0)) == list(table["rank"].fillna(0))
    leading = table["schedule"][table["rank"] == 1].tolist()
    assert comparison.best == (leading[0] if len(leading) == 1 else None)
    found = icssim.break_even(vary="speed=1..1.0000001", **keys)
    distinct = [name for name in leading if name not in found.to_dict()["same_as"]]  # twins count as one
    assert found.throughout == (distinct[0] if len(distinct) == 1 else None)


def test_a_plan_chooses_what_the_comparison_crowns():
    keys = {
        "channel": FAULTS / "noisy.yaml",
        "replications": 200,
        "timing": "lockstep",
        "order": "round-robin",
    }
    assert icssim.plan(deadline="1 h", **keys).best["schedule"] == icssim.compare(**keys).best


def test_a_short_schedule_cannot_win_a_break_even(cli):
    flags = ["break-even", "--schedule", WITH_SHORT, "--vary", "rtt=1ms..500ms"]
    found = cli(*flags, "--json").json
    assert (found["throughout"], found["crossings"]) == ("parallelized", [])
    assert {point["name"] for point in found["curves"] if point["stops_short"]} == {"one_level_short"}
    assert "one_level_short (stops short)" in cli(*flags).out


def test_every_output_of_a_sweep_marks_a_short_schedule(cli):
    run = cli("sweep", "--schedule", WITH_SHORT, "--table", "t.tex", "--report", "r.html", "-o", "s.csv")
    assert run.out.startswith("parallelized is fastest.")
    assert r"one\_level\_short (stops short)" in Path("t.tex").read_text()
    assert "one_level_short (stops short)" in Path("r.html").read_text()
    table = pd.read_csv("s.csv")
    assert list(table["stops_short"]) == [False, True]
    assert table["mean_ms"][1] < table["mean_ms"][0] and math.isnan(table["rank"][1])
    assert "stops short of the contract" in [
        each.get_text() for each in icssim.plot_sweep(table).legends[0].texts
    ]


def test_an_open_ring_never_wins_or_fits(cli):
    flags = ["--users", 10, "--prolongations", 1, "--deadline", "1h", "--no-closing", "--json"]
    results = cli("run", "--schedule", "all", *flags).json
    for result in results:
        is_ring = result["scenario"]["schedule"].startswith("piggybacked")
        assert result["stops_short"] is is_ring
        assert (result["rank"] is None) is is_ring
        assert result["deadline"]["verdict"] == ("fails" if is_ring else "fits")
    assert min(results, key=lambda result: result["time_ms"]["mean"])["stops_short"]


def test_a_map_leaves_a_short_schedule_out():
    table = icssim.sweep(
        schedule="report", closing=False, users="3..4", rtt="500ms,600ms", device="generic-2009"
    )
    figure = icssim.plot_sweep(table)
    colours = {patch.get_label(): patch.get_facecolor() for patch in figure.legends[0].legend_handles}
    assert "piggybacked-semi-sequential (stops short)" in colours
    assert {tile.get_facecolor() for tile in figure.axes[0].patches} == {colours["parallelized"]}


def test_failures_are_endless_in_every_study():
    keys = {
        "schedule": "report",
        "loss": "30%",
        "timeout": "1 s",
        "retries": 1,
        "prolongations": 2,
        **CONSTANT,
    }
    comparison = icssim.compare(**keys)
    assert all(0 < result.completed < 1 for result in comparison.results.values())
    assert comparison.best is None
    assert icssim.sweep(**keys)["rank"].isna().all()
    found = icssim.break_even(vary="speed=1..2", **keys)
    assert (found.throughout, found.crossings) == (None, [])


def test_a_wider_list_of_schedules_is_ranked_again(tmp_path):
    output = tmp_path / "s.csv"
    assert list(icssim.sweep(schedule="semi-sequential", output=output, **CONSTANT)["rank"]) == [1]
    wider = icssim.sweep(schedule="semi-sequential,parallelized", output=output, **CONSTANT)
    assert list(wider["rank"]) == [2, 1]


def test_ranks_by_a_figure():
    assert rank_figures({"a": 0.1 + 0.2, "b": 0.3, "c": 0.4, "d": math.inf}) == {"a": 1, "b": 1, "c": 3}
    intervals = {"a": (0.9, 1.2), "b": (1.1, 1.3), "c": (1.25, 1.4)}
    assert leaders(rank_figures({"c": 1.3, "b": 1.2, "a": 1.0}, intervals)) == ["a", "b"]


@pytest.mark.parametrize("channel_name", ["wifi", "ble-1m", "internet"])
def test_ratios_simulate_a_channel(cli, channel_name):
    flags = ["--users", 5, "--prolongations", 6, "--channel", channel_name]
    rows = cli("ratios", "raspberry-pi-4", *flags, "--json").json
    row = next(row for row in rows if row["algorithm"] == "rsa-2048")
    keys = {"users": 5, "prolongations": 6, "device": "raspberry-pi-4", "algorithm": "rsa-2048"}
    table = icssim.sweep(schedule="all", channel=channel_name, state=row["state"], **keys)
    assert row["fastest_schedule"] == table["schedule"][table["mean_ms"].idxmin()]
    assert not row["fastest_schedule"].startswith("piggybacked")


def test_bare_ratios_are_for_the_default_scenario_and_say_where_they_hold(cli):
    printed = " ".join(cli("ratios").out.split())
    assert "for 3 users and 10 prolongations" in printed and "shared channel of round trips" in printed
    assert icssim.ratios().equals(icssim.ratios(users=3, prolongations=10))


def test_drawn_orders_and_first_come_are_searched_only_when_named():
    keys = {"deadline": "3.85 s", "users": 3, "prolongations": 2}
    options = icssim.plan(**keys).options
    assert set(options["order"]) == {"round-robin", "rotating", "bounce-back"}
    assert set(options["timing"]) == {"lockstep", "overlapped"}
    assert "star" in set(options["schedule"])
    assert "chaotic" in set(icssim.plan(order="chaotic", **keys).options["order"])


@pytest.mark.parametrize("length", [{"validity": "10 s"}, {"prolongations": 10}])
def test_signing_that_outlasts_the_contract_does_not_fit(length):
    result = icssim.run(risk="1 s", deadline="30 s", **length)
    assert result.time_ms["max"] < 30_000
    assert [result.deadline[key] for key in ("verdict", "probability", "expiry_ms")] == ["fails", 0, 10_000]
    assert list(icssim.sweep(risk="1 s", deadline="30 s", **length)["verdict"]) == ["fails"]


def test_an_expired_contract_is_told_without_a_deadline(cli):
    assert "the contract expires after 10 s" in cli("run", "--validity", "10s", "--risk", "1s").out
    assert "expires" not in cli("run", "--validity", "100s", "--risk", "10s").out


@pytest.mark.parametrize("command", ["run", "sweep"])
def test_several_schedules_tell_of_an_expired_contract_too(cli, command):
    flags = (command, "--schedule", "all", "--replications", 100, "--prolongations", 10)
    assert "the contract expires" in cli(*flags, "--risk", "1.8s").out
    assert "expires" not in cli(*flags, "--risk", "1h").out


def test_a_plan_ends_before_the_contract_expires(cli):
    plan = icssim.plan(deadline="60 s", validity="30 s", order="round-robin")
    assert 25_000 < plan.best["time_ms"] <= 30_000
    again = cli(*shlex.split(plan.command)[1:], "--json").json["deadline"]
    assert (again["time_ms"], again["verdict"], again["expiry_ms"]) == (plan.best["time_ms"], "fits", 30_000)


@pytest.mark.parametrize(
    "keys",
    [
        {"links": [{"between": [1, 2], "channel": "bluetooth-600ms"}]},
        {"device": device()},
        {"devices": {"a": "nokia-e50", "b": "nokia-e50"}},
    ],
)
def test_a_plan_that_flags_cannot_say_has_no_command(keys):
    plan = icssim.plan(deadline="1 h", prolongations=2, **keys)
    assert plan.best and plan.command is None and plan.to_dict()["command"] is None


def test_a_run_in_which_nothing_is_random_prints_one_time(cli):
    flags = ["--device", "generic-2009", "--channel", "bluetooth-600ms", "--deadline", "30s"]
    for command in (["run"], ["run", "--schedule", "all"], ["sweep", "--users", "2,3"], ["plan"]):
        answer = cli(*command, *flags).out.partition("Notes")[0]
        assert not re.search(r"interval|p50|p95|p99|average", answer), answer
    assert "It takes 22.18 s." in cli("run", *flags).out


def test_too_close_says_how_many_replications_decide(cli):
    flags = ["run", "--deadline", "80s", "--quantile", "p99"]
    check = cli(*flags, "--replications", 300, "--json").json["deadline"]
    assert check["verdict"] == "too-close"
    needed = check["replications_needed"]
    assert math.log(0.025) / math.log(0.99) <= needed < 500
    assert f"--replications {needed}" in cli(*flags, "--replications", 300).out
    assert cli(*flags, "--replications", needed, "--check").code == 0


def test_a_comparison_names_the_schedules_that_it_leaves_out(cli):
    Path("pinged.yaml").write_text("rtt: 80 ms\ncovers_bytes: 1472\nshared: false")
    flags = ["--channel", "pinged.yaml", "--device", "cortex-m4", "--algorithm", "falcon-512", "--users", 5]
    run = cli("run", "--schedule", "all", *flags, "--json")
    assert [result["scenario"]["schedule"] for result in run.json] == [
        "parallelized",
        "semi-sequential",
        "zigzag",
    ]
    for name in ("piggybacked-parallelized", "piggybacked-semi-sequential", "star"):
        assert f"{name} is left out" in run.err


def test_all_is_what_the_scenario_can_use():
    report = ["parallelized", "semi-sequential", "piggybacked-parallelized", "piggybacked-semi-sequential"]
    assert list(icssim.compare(schedule="report", **CONSTANT).results) == report
    everything = list(icssim.compare(**CONSTANT).results)
    assert everything[:4] == report and "star" in everything and "broadcast" not in everything
    assert list(icssim.sweep(schedule="all", **CONSTANT)["schedule"]) == everything
    assert "broadcast" in icssim.compare(set={"link.broadcast": True}, **CONSTANT).results
    assert list(icssim.compare(schedule=report[:2], **CONSTANT).results) == report[:2]
    assert list(icssim.compare(schedule="star", **CONSTANT).results) == ["star"]
    assert list(icssim.sweep(timing="all", **CONSTANT)["timing"]) == ["lockstep", "overlapped", "first-come"]
    with pytest.raises(icssim.InputError, match="needs a channel that broadcasts"):
        icssim.compare(schedule=["star", "broadcast"], **CONSTANT)
