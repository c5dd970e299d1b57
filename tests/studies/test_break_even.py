"""Break-even points."""

import math
import shlex
from pathlib import Path

import numpy as np
import pytest
from helpers import channel, device

import icssim
from icssim.analysis.crossings import Search, Standing, scan_values
from icssim.profiles.quantities import TIME

PAIR = ["parallelized", "piggybacked-parallelized"]
FIVE = {"device": device(360, 28), "users": 5, "prolongations": 10, "schedule": PAIR}
BLE = channel(link={"type": "ble", "phy": 1, "packet_bytes": 27, "interval": "50 ms"})


def message(link, size=10, **keys):
    steps = [{"from": "a", "to": "b", "bytes": size}]
    return {"devices": {"a": device(), "b": device()}, "channel": link, "steps": steps, **keys}


def test_two_schedules_cross_at_the_known_round_trip(cli):
    """The ring waits for 200 verifications of 28 ms and not 40, and sends 53 messages and not 100."""
    Path("p.yaml").write_text("states: {idle: {rsa-1024: {create: 360, verify: 28}}}")
    flags = f"--device p.yaml --users 5 --prolongations 10 --schedule {','.join(PAIR)} --vary rtt=10..500ms"
    found = cli("break-even", *flags.split(), "--json").json
    [crossing] = found["crossings"]
    assert crossing["value"] == pytest.approx(160 * 28 / 47, rel=1e-9)
    assert crossing["interval"][0] <= crossing["value"] <= crossing["interval"][1] < 95.3192
    assert [crossing["below"], crossing["above"], crossing["jump"]] == [*PAIR, False]


def test_schedules_with_the_same_times_count_as_one(cli):
    """With three users, star sends as many messages as parallelized."""
    keys = {"device": device(100, 100), "users": 3, "prolongations": 10, "vary": "rtt=1ms..2s"}
    found = icssim.break_even(**keys, schedule="all")
    assert found.crossings == icssim.break_even(**keys, schedule="report").crossings != []
    assert found.to_dict()["same_as"] == {"star": "parallelized"}
    printed = cli("break-even", "--schedule", "all", "--vary", "rtt=1ms..1s", "--replications", 5).out
    assert "star has the times of parallelized" in printed
    alone = icssim.break_even(**keys, schedule="parallelized,star")
    assert (alone.crossings, alone.throughout, alone.to_dict()["same_as"]) == ([], None, {})


def test_where_every_rival_fails_the_answer_says_what_to_do(cli):
    flags = "--vary rtt=1..100ms --loss 20% --timeout 1s --retries 1 --prolongations 2 --replications 50"
    run = cli("break-even", "--schedule", "all", *flags.split(), "--plot", "p.png", "--report", "r.html")
    assert run.code == 0 and Path("p.png").exists() and Path("r.html").exists()
    assert "nothing wins, as none gives" in run.out and "--deadline" in run.out
    beside = cli("break-even", "--schedule", "all", *flags.split(), "--deadline", "9s")
    assert "compared by their means, so the deadline plays no part" in beside.out


def test_the_command_repeats_a_call(cli):
    keys = {"prolongations": 1, "deadline": "1 s", "channel": "nfc-106", "set": {"link.delay": "5 ms"}}
    found = icssim.break_even(**keys, vary={"speed": (0.1, 2)}).to_dict()
    assert found["crossings"] and found["scenario"]["set"] == {"link.delay": 5}
    assert cli(*shlex.split(found["command"])[1:], "--json").json["curves"] == found["curves"]


def test_a_deadline_is_met_from_the_known_speed():
    keys = FIVE | {"users": 3, "schedule": "parallelized", "rtt": 100, "deadline": "5 s"}
    [crossing] = icssim.break_even(**keys, vary={"speed": (1, 10)}).crossings
    assert (crossing["value"], crossing["below"], crossing["above"]) == (pytest.approx(2.08), "fails", "fits")


def test_no_crossing_is_an_answer():
    found = icssim.break_even(**FIVE, vary="rtt=100ms..2s")
    assert (found.crossings, found.throughout) == ([], "piggybacked-parallelized")
    assert "piggybacked-parallelized is faster throughout" in repr(found)


def test_among_several_each_change_of_winner_is_found():
    links = [
        channel(link={"type": "linear", "latency": latency, "per_byte": per_byte}).model_copy(
            update={"name": name}
        )
        for name, latency, per_byte in [("thin", 1, 1), ("middling", 50, 0.5), ("fat", 99.5, 0)]
    ]
    keys = {
        "device": device(0, 0, algorithm="ed25519"),
        "algorithm": "ed25519",
        "users": 2,
        "prolongations": 1,
    }
    # An exchange is two transmissions, each of a signature of 64 bytes and its envelope.
    found = icssim.break_even(**keys, channel=links, vary="envelope=0..1000")
    assert [(each["interval"], each["below"], each["above"]) for each in found.crossings] == [
        ([33, 36], "thin", "fat")
    ]
    links[2] = channel(link={"type": "linear", "latency": 100.75, "per_byte": 0})
    found = icssim.break_even(**keys, channel=links, vary="envelope=0..1000")
    assert [(each["interval"], each["above"]) for each in found.crossings] == [
        ([33, 35], "middling"),
        ([37, 38], "link"),
    ]


def test_a_whole_number_gives_the_last_that_fits_and_the_first_that_fails():
    keys = FIVE | {"schedule": "parallelized", "rtt": 100, "deadline": "30 s"}
    [crossing] = icssim.break_even(**keys, vary="users=2..12").crossings
    verdicts = [icssim.run(**keys | {"users": users}).deadline["verdict"] for users in crossing["interval"]]
    assert (verdicts, np.diff(crossing["interval"])) == (["fits", "fails"], 1)
    assert crossing["value"] == crossing["interval"][1]


def test_only_intervals_that_ble_has_are_tried():
    """One packet takes 0.596 ms, after a wait of up to one interval."""
    keys = message(BLE, deadline=40, quantile="p50", replications=4000)
    found = icssim.break_even(**keys, vary="link.interval=8ms..199ms")
    [crossing] = found.crossings
    assert crossing["interval"][0] <= 2 * (40 - 0.596) <= crossing["interval"][1] < 85
    assert (found.curves["value"] % 1.25 == 0).all() and found.to_dict()["range"] == [8.75, 198.75]


def test_a_key_with_few_choices_is_tried_at_each():
    nfc = channel(link={"type": "nfc", "kbit_per_s": 106})
    found = icssim.break_even(**message(nfc, 200, deadline=5), vary="link.kbit_per_s=106..848")
    assert list(found.curves["value"]) == [106, 212, 424, 848]
    assert found.crossings[0]["interval"] == [212, 424]


def test_a_missed_connection_event_is_a_jump():
    """The answer misses the next event once the question's air and delay fill the interval."""
    keys = message(BLE, 20, deadline=160, replications=200)
    keys["steps"] += [{"from": "b", "to": "a", "bytes": 20}]
    [crossing] = icssim.break_even(**keys, vary="link.delay=0..60ms").crossings
    assert crossing["jump"] and crossing["value"] == pytest.approx(50 - 0.676, abs=0.01)


def test_two_crossings_within_one_cell_of_the_scan_are_found():
    def read(value):
        scores = {"a": abs(value - 71.3), "b": 0.4}
        return Standing(value, scores, min(scores, key=scores.get), is_sure=True, is_exact=True)

    crossings = Search(read, TIME, lambda *_: None).run(scan_values(TIME, 10, 110))
    assert [crossing.value for crossing in crossings] == pytest.approx([70.9, 71.7])


def test_the_interval_covers_the_true_crossing():
    """The means are linear in the mean round trip, so the crossing stays where it is without noise."""
    keys = FIVE | {"prolongations": 2, "replications": 40, "vary": "link.rtt=20ms..300ms"}
    [true] = icssim.break_even(**keys, channel=channel(100)).crossings
    noisy = channel({"mean": 100, "sd": 40})
    found = [icssim.break_even(**keys, channel=noisy, seed=seed).crossings for seed in range(12)]
    covered = [
        low < true["value"] < high < 1.25 * low for [each] in found for low, high in [each["interval"]]
    ]
    assert sum(covered) >= 10


def test_noise_alone_makes_no_crossing():
    """Both have the same mean at every value, and the samples' means change places."""
    same = [channel({"mean": 100, "sd": sd}).model_copy(update={"name": f"sd {sd}"}) for sd in (30, 90)]
    keys = {"device": device(0, 0), "users": 2, "replications": 100, "seed": 3}
    found = icssim.break_even(**keys, channel=same, vary="prolongations=1..30")
    means = found.curves.pivot(index="value", columns="name", values="time_ms")
    assert set(means.idxmin(axis="columns")) == {"sd 30", "sd 90"}
    assert found.crossings == [] and found.to_dict()["undecided"]


def test_failures_count_as_late_against_a_deadline():
    """Without a retry, the p95 is endless from a loss of 5%."""
    keys = message(channel(10), deadline=20, timeout=50, retries=0, replications=4000)
    [crossing] = icssim.break_even(**keys, vary="loss=0..20%").crossings
    assert crossing["interval"][0] < 0.05 < crossing["interval"][1] < 0.065


def test_a_rival_with_failed_runs_does_not_win():
    keys = FIVE | {
        "prolongations": 2,
        "rtt": 500,
        "timeout": 600,
        "retries": 1,
        "replications": 300,
    }
    found = icssim.break_even(**keys, vary="loss=0..20%")
    assert (found.crossings, found.throughout) == ([], "piggybacked-parallelized")
    curves = found.curves
    assert list(np.isinf(curves["time_ms"])) == list(curves["completed"] < 1)
    assert curves["completed"].min() < 1 and math.isfinite(curves["mean_if_completed_ms"].sum())


def test_a_path_can_tell_the_rivals_apart_and_the_varied_one_wins_over_set():
    link = channel(link={"type": "linear", "latency": 1, "per_byte": 1})
    keys = message(link, deadline=31, set={"Link.Per-Byte": "9 s"})
    assert icssim.break_even(**keys, vary="link.per_byte=0..5").crossings[0]["value"] == pytest.approx(3)
    keys = message(link, set={"link.frame_bytes": [5, 10]})
    found = icssim.break_even(**keys, vary="link.per_frame=0..5")
    assert found.throughout == "link.frame_bytes 10" and found.to_dict()["undecided"] == [[0, 0]]


def test_an_own_schedule_that_does_less_is_not_counted(cli):
    Path("mine.py").write_text(
        "def lazy(signing):\n    signing.create(1, 1)\n    signing.send(1, 2, [(1, 1)])\n"
    )
    flags = "--schedule mine.py:lazy,parallelized --prolongations 1 --vary rtt=1..2ms"
    lead = cli("break-even", *flags.split()).out.split("\n\n")[0]
    assert "parallelized wins throughout" in lead and "short of the contract: lazy" in lead


def test_it_draws_and_reports(cli):
    flags = "--vary rtt=1ms..2s --schedule all --plot b.pdf --plot-width 8.5cm --report b.html"
    run = cli("break-even", *flags.split())
    assert run.out.startswith("Break-even at rtt 84.14 ms") and Path("b.pdf").stat().st_size
    assert "--vary rtt=1ms..2s" in Path("b.html").read_text()


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--vary rtt=1ms..2s", "or a --deadline"),
        ("--vary rtt=2s..1ms --deadline 1s", "smaller end first"),
        ("--vary rtt=1ms..2s:1ms --deadline 1s", "without a step"),
        ("--vary rtt=1ms..2s --deadline 1s --channel internet", "vary link.rtt"),
        ("--vary rtt=1ms..2s --schedule all --users 2,3", "schedule and users have several values"),
        ("--vary sped=1..2 --deadline 1s", "did you mean speed?"),
        ("--vary seed=1..2 --deadline 1s", "is no number of the protocol"),
        ("--vary users=1..5 --deadline 1s", "at least 2 users"),
        ("--vary users=2.5..5 --deadline 1s", "whole number"),
        ("--vary link.interval=5ms..50ms --channel ble-1m --deadline 1s", "BLE allows multiples"),
        ("--vary link.encrypted=0..1 --channel ble-1m --deadline 1s", "holds no number"),
        ("--vary speed=1..2 --set speed=1,2 --deadline 1s", "also listed in --set"),
    ],
)
def test_a_mistake_is_named(cli, flags, expected):
    run = cli("break-even", *flags.split())
    assert run.code == 2 and expected in run.err


def test_a_number_without_effect_is_warned_of(cli):
    run = cli("break-even", "--vary", "power.base=1..9mW", "--rtt", "1ms", "--deadline", "9s", "--json")
    assert (run.json["throughout"], "do not depend on power.base" in run.err) == ("fits", True)
