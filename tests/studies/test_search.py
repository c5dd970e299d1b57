"""Searching for a schedule, and a schedule as a file of moves."""

import json
import random
import signal
from functools import partial
from pathlib import Path

import jsonschema
import pytest
import yaml

import icssim
from icssim.protocols.fairness import unfair_releases
from icssim.protocols.orders import ORDERS
from icssim.scenario import load_scenario
from icssim.studies.search.patterns import changed, starts
from icssim.studies.search.play import make_moves
from icssim.studies.search.sketch import Sketcher
from tests.helpers import channel, device, linear

SMALL = ["--users", 3, "--prolongations", 3, "--replications", 50]
QUICK = {"users": 3, "prolongations": 3, "replications": 50}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def random_keys(seed):
    draw = random.Random(seed)
    devices = [device(draw.randint(1, 400), draw.randint(1, 400), name=f"d{n}") for n in range(2 + seed % 4)]
    links = [
        {"channel": channel(90, pairs={"d0": {"d1": 200}, "d1": {"d0": 20}})},
        {"channel": channel(90, shared=False)},
        {"channel": channel(90, broadcast=True)},
        {"channel": channel(90, shared="per-sender")},
        {"channel": linear(20, 0.5)},
        {"channel": channel(90), "prolong_by": "hash-chain"},
        {"channel": channel(90), "set": {"cores": 2}},
        {"channel": channel(0)},
        {"channel": channel(90, covers_bytes=150)},  # one signature a message
    ]
    return {"devices": devices, "prolongations": draw.randint(1, 5), **links[seed % len(links)]}


@pytest.mark.parametrize("seed", range(18))
def test_what_is_found_is_fair_complete_and_between_the_bound_and_every_built_in(seed, tmp_path):
    keys = random_keys(seed)
    found = icssim.search(effort=150, seed=seed, output=tmp_path / "best.yaml", **keys)
    time_ms, keys = found.time_ms["mean"], keys | {"timing": "overlapped", "seed": seed}
    assert unfair_releases(found._outcome.workload.graph) == []
    assert set(found.per_user["contract_level"]) == {keys["prolongations"]}
    assert (found.to_dict()["lower_bound"]["any_schedule_ms"] or 0) <= time_ms + 1e-6
    rivals = [icssim.compare(order=order, **keys).table["mean_ms"].min() for order in ORDERS]
    assert time_ms <= min(rivals) + 1e-6
    assert found.gain == pytest.approx(1 - time_ms / min(rivals), abs=1e-9)
    assert icssim.run(schedule=tmp_path / "best.yaml", **keys).time_ms["mean"] == time_ms


@pytest.mark.parametrize("seed", [0, 9, 1, 3, 4, 7])
def test_the_simulator_is_no_slower_than_the_sketch_of_any_pattern(seed):
    keys, draw = random_keys(seed), random.Random(seed)
    sketcher = Sketcher(load_scenario(**keys))
    for _, pattern in draw.sample(list(starts(range(len(keys["devices"])), are_alike=False)), 20):
        for _ in range(3):
            pattern = changed(pattern, draw, at_the_ends=False)
        if steps := sketcher.sketch(pattern, keys["prolongations"]).steps:
            result = icssim.run(schedule=partial(make_moves, steps), timing="overlapped", **keys)
            assert not result.to_dict()["stops_short"]
            assert result.time_ms["mean"] <= max(step.end_ms for step in steps) + 1e-6


def test_no_abort_at_any_time_gains_more_than_a_level():
    keys = {"devices": [device(400, 400), *[device(100, 100)] * 3], "rtt": 50, "prolongations": 4}
    found = icssim.search(effort=300, **keys)
    assert found.gain > 0
    leads = {
        icssim.run(schedule=found.schedule, timing="overlapped", abort=f"{user}@{end_ms}", **keys).to_dict()[
            "advantage"
        ]
        for user in (1, 2, 3, 4)
        for end_ms in {0, *found.trace["end_ms"]}
    }
    assert leads == {0, 1}


def test_it_finds_a_proved_optimum():
    devices = [device(2, 3)] * 4
    assert icssim.search(devices=devices, rtt=2, prolongations=1, effort=500).time_ms["mean"] == 16


def test_it_gains_12_percent_for_seven_boards_on_ble():
    keys = {"users": 7, "device": "cortex-m4", "algorithm": "ml-dsa-44", "channel": "ble-1m"}
    keys |= {"prolongations": 10, "replications": 50}
    rival = icssim.run(schedule="semi-sequential", order="rotating", timing="overlapped", **keys)
    assert icssim.search(effort=20, **keys).time_ms["mean"] <= 0.88 * rival.time_ms["mean"]


def test_it_serves_users_in_a_line_where_no_built_in_can():
    Path("line.yaml").write_text(
        "schedule: star\nusers: 4\nprolongations: 2\nalgorithm: rsa-1024\ndevice: generic-2009\nlinks:\n"
        + "".join(f"- {{between: [{user}, {user + 1}], rtt: 50}}\n" for user in (1, 2, 3))
    )
    found = icssim.search("line.yaml", effort=200)
    assert set(found.per_user["contract_level"]) == {2}


def test_the_command_repeats_itself_and_run_repeats_its_time(cli):
    flags = ["search", *SMALL, "--effort", 200, "--json", "-o", "best.yaml"]
    found, saved = cli(*flags).json, Path("best.yaml").read_text()
    assert (cli(*flags).json, Path("best.yaml").read_text()) == (found, saved)
    assert found.pop("search")["steps"] == 200
    assert cli("run", *SMALL, "--schedule", "best.yaml", "--timing", "overlapped", "--json").json == found
    jsonschema.validate(yaml.safe_load(saved), cli("schema", "schedule").json)


def test_the_answer_the_plot_and_the_report(cli):
    out = cli("search", *SMALL, "--effort", 200, "--plot", "b.svg", "--report", "b.html").out
    assert "on the best built-in" in out and "above the bound on every fair schedule" in out
    assert "--notes prints all" in out
    assert "Taken from the bundled scenario" in cli("search", *SMALL, "--effort", 1, "--notes").out
    assert "<svg" in Path("b.svg").read_text()
    assert "on the best built-in" in Path("b.html").read_text(encoding="utf-8")


def test_ctrl_c_keeps_the_best_so_far(cli, monkeypatch):
    sketch, calls = Sketcher.sketch, []

    def interrupted(*arguments):
        calls.append(1)
        if len(calls) == 400:
            signal.raise_signal(signal.SIGINT)
        return sketch(*arguments)

    monkeypatch.setattr(Sketcher, "sketch", interrupted)
    found = cli("search", *SMALL, "--effort", 10**6, "-o", "best.yaml", "--json").json
    assert found["search"]["interrupted"] and 0 < found["search"]["steps"] < 400
    again = icssim.run(schedule="best.yaml", timing="overlapped", **QUICK)
    assert again.time_ms["mean"] == found["time_ms"]["mean"] <= found["search"]["built_in_ms"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["tls-handshake"], "a search is for schedules"),
        (["--timing", "lockstep"], "plans for overlapped timing"),
        (["--effort", 0], "give at least 1"),
        (["--users", 100], "past a search's limit"),
        (["--abort", "9@1s"], "no such user"),
        (["-o", "best.txt"], "a name such as best.yaml"),
        (["-o", "mine.yaml"], "is not a schedule, and would be lost"),
    ],
)
def test_bad_input_is_refused_before_the_work(cli, monkeypatch, flags, message):
    monkeypatch.setattr(Sketcher, "sketch", None)
    Path("mine.yaml").write_text("users: 3\n")
    run = cli("search", *flags)
    assert (run.code, message in run.err) == (2, True)


PAIR = """\
format: 1
users: 2
prolongations: 2
moves:
- {user: 1, create: 1}
- {user: 1, send: 1:1, to: 2}
- {user: 2, verify: ['1:1']}
- {user: 2, create: 2}
- {user: 2, send: ['2:2'], to: 1}
- {User: 1, Verify: 2:2}
- {user: 1, create: 2}
- {user: 1, send: ['1:2'], to: [2]}
- {user: 2, verify: ['1:2']}
"""
OF_PAIR = {"users": 2, "prolongations": 2, "device": device(100, 10), "rtt": 1}


def test_a_file_goes_wherever_a_name_does():
    Path("there").mkdir()
    Path("there/pair.yaml").write_text(PAIR)
    Path("there/s.yaml").write_text("schedule: pair.yaml\nalgorithm: rsa-1024\n")
    time_ms = 3 * (100 + 1 + 10)
    assert icssim.run("there/s.yaml", **OF_PAIR).time_ms["mean"] == time_ms
    assert icssim.compare(schedule="star,there/pair.yaml", **OF_PAIR).table["mean_ms"][1] == time_ms
    assert list(icssim.sweep("there/s.yaml", **OF_PAIR)["mean_ms"]) == [time_ms]
    assert icssim.sweep(schedule="star", baseline="there/pair.yaml", **OF_PAIR)["diff_ms"][0] == 222 - time_ms
    options = icssim.plan("there/s.yaml", deadline="1 h", **OF_PAIR).options
    assert str(Path("there/pair.yaml")) in set(options["schedule"])


def test_a_sweep_s_fingerprint_follows_the_file():
    fingerprints = set()
    for text in (PAIR, f"# a remark\n{PAIR}", PAIR.replace("- {user: 2, verify: ['1:2']}\n", "")):
        Path("pair.yaml").write_text(text)
        fingerprints.add(icssim.sweep(schedule="pair.yaml", **OF_PAIR)["fingerprint"][0])
    assert len(fingerprints) == 2


def test_a_scenario_s_schema_takes_a_file(cli):
    jsonschema.validate({"schedule": "best.yaml"}, cli("schema", "scenario").json)
    assert "yaml" in json.dumps(cli("schema", "sweep").json["properties"]["schedule"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("- {user: 2, verify: ['1:1']}\n", "", r"line 8: moves.4: unfair: user 2 would release .*\(2, 2\)"),
        ("users: 2", "users: 3", "unfair"),
        (
            "prolongations: 2",
            "prolongations: 3",
            "pair.yaml: is for 2 users and 3 prolongations, not 2 and 2",
        ),
        ("format: 1", "format: 2", "upgrade icssim"),
        ("send: 1:1", "send: 2:1", "line 6: .*she has not received it"),
        ("send: 1:1", "send: one", "line 6: .*write SIGNER:LEVEL"),
        ("send: 1:1, to: 2", "send: 1:1", "`send` goes with `to`"),
        ("create: 1", "create: 1, verify: 2:1", "a move has one of"),
        ("create: 1", "create: !!python/name:os.getcwd ''", "expected a whole number"),
    ],
)
def test_an_edited_file_is_refused_with_its_line(old, new, message):
    Path("pair.yaml").write_text(PAIR.replace(old, new, 1))
    with pytest.raises(icssim.InputError, match=message):
        icssim.run(schedule="pair.yaml", **OF_PAIR)


def test_live_signs_under_a_found_schedule(cli):
    keys = {"devices": [device(400, 400), *[device(100, 100)] * 2], "rtt": 50, "prolongations": 3}
    icssim.search(effort=100, output="best.yaml", **keys)
    Path("contract.txt").write_text("We agree.")
    flags = ["--schedule", "best.yaml", "--prolongations", 3, "--rtt", "1ms", "--timing", "overlapped"]
    signed = cli("live", "--contract", "contract.txt", "-o", "deal", *flags, "--json").json
    assert signed["completed"]
    assert [holding["contract_level"] for holding in signed["per_user"]] == [3, 3, 3]
