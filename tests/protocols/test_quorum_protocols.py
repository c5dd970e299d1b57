"""FROST and the multi-signature, steps from a function, and the paths `steps.NAME`."""

import pickle
from pathlib import Path

import pytest
from helpers import device

import icssim
from icssim import InputError
from icssim.protocols.quorums import threshold_of
from icssim.scenario import load_scenario
from icssim.scenario.changes import number_at, with_numbers
from icssim.scenario.paths import find_path

OWN = """
import icssim

def serial(users, threshold=2, work=10.0, pause="1 ms"):
    steps = icssim.Steps()
    for user in range(1, threshold + 1):
        steps.do(user, takes=work)
    steps.wait(pause)
    return steps

def flat(users, threshold=2, work=10.0):
    steps = icssim.Steps()
    steps.do(1, takes=36)
    return steps

def demanding(users, rounds):
    return serial(users, rounds)

def forgetful(users):
    icssim.Steps()

def broken(users):
    return 1 / 0
"""


@pytest.fixture
def own(cli):
    Path("own.py").write_text(OWN)
    return lambda command, functions, *flags: cli(
        command,
        "--steps",
        ",".join(f"own.py:{name}" for name in functions.split()),
        "--users",
        "6",
        "--rtt",
        "0",
        *flags,
    )


def signing(protocol, signers, threshold=None, algorithm="ed25519", rtt=0, times=None, **keys):
    phone = device(2, 3, algorithm=algorithm, **times or {})
    paths = {"steps.threshold": threshold} if threshold else {}
    keys = {"device": phone, "algorithm": algorithm, "rtt": rtt, "set": paths | keys.pop("set", {})} | keys
    return icssim.run(protocol=protocol, users=signers + 1, **keys)


@pytest.mark.parametrize(("t", "n"), [(2, 3), (7, 10), (67, 100)])
def test_frosts_messages_and_bytes_are_those_of_rfc_9591(t, n):
    """After an empty request each: 64 bytes from all, the message and 96 t bytes to t, and 32 bytes back."""
    counts = signing("frost", n, t, set={"steps.message_bytes": 50}).counts
    assert counts["messages"] == n + n + t + t
    assert counts["bytes"] == 64 * n + t * (50 + 96 * t) + 32 * t


def test_a_point_of_p_256_has_33_bytes():
    assert signing("frost", 5, algorithm="ecdsa-256").counts["bytes"] == 66 * 5 + 3 * (32 + 98 * 3) + 32 * 3


def test_frost_counts_multiplications_where_a_profile_has_no_times_for_it():
    result = signing("frost", 10, 7)
    assert result.time_ms["mean"] == 2 * 2 + 7 * 3 + (7 + 1) * 3
    assert sorted(result.per_user["cpu_ms"]) == [4] * 3 + [24] + [25] * 7
    assert any(note.startswith("FROST's times are assumed") for note in result.notes)
    assert signing("frost", 10, 7, set={"speed.verify": 3}).time_ms["mean"] == 4 + 7 + 8
    assert signing("frost", 10, 7, set={"speed.1.aggregate": 2}).time_ms["mean"] == 4 + 21 + 12
    cold = signing("frost", 10, 7, times={"first": {"verify": 103}}, cold_start=True)
    assert cold.time_ms["mean"] == pytest.approx(49 + 2 * 100)


def test_frost_takes_a_profiles_own_times_and_first_those_for_the_threshold():
    times = {"commit": 100, "share": 200, "share-7": 400, "aggregate": 800}
    assert signing("frost", 10, 7, times=times).time_ms["mean"] == 1300
    result = signing("frost", 10, 6, times=times)
    assert result.time_ms["mean"] == 1100
    assert not any(note.startswith("FROST's times are assumed") for note in result.notes)


def test_a_key_store_is_said_not_to_sign_with_frost(cli):
    assert (
        "phone-tee cannot sign with FROST" in cli("run", "--protocol", "frost", "--device", "phone-tee").err
    )


def test_a_multi_signature_waits_for_t_verified_signatures():
    result = signing("multisig", 10, 7)
    assert (result.time_ms["mean"], result.counts["bytes"]) == (2 + 7 * 3, 10 * (32 + 64))
    assert signing("multisig", 5, aborts=["2@0", "3@0"]).time_ms["mean"] == 2 + 3 * 3
    assert signing("multisig", 5, aborts=["2@0", "3@0", "4@0"]).completed == 0


def test_a_signer_who_leaves_between_the_rounds_stops_frost_only_if_she_was_chosen():
    assert signing("frost", 5, abort="2@5").completed == 0
    assert signing("frost", 5, abort="6@5").completed == 1


def test_a_threshold_is_a_majority_a_number_or_a_share():
    assert [threshold_of(None, signers) for signers in (1, 4, 5, 100)] == [1, 3, 3, 51]
    assert [threshold_of("2/3", signers) for signers in (3, 5, 10, 100)] == [2, 3, 7, 67]
    assert [threshold_of(given, 10) for given in (1, "60%", 0.6, "100%", "1%")] == [1, 6, 6, 10, 1]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"set": {"steps.threshold": 6}}, "steps.threshold.*there are 5 signers"),
        ({"set": {"steps.threshold": "3/2"}}, "a share of them"),
        ({"set": {"steps.treshold": 3}}, "did you mean steps.threshold"),
        ({"set": {"steps.message_bytes": -1}}, "whole number of bytes"),
        ({"algorithm": "rsa-2048"}, "needs an elliptic curve"),
        ({"event": "join"}, "no meaning with `frost`"),
        ({"protocol": "llk", "set": {"steps.threshold": 3}}, "has no parameters"),
    ],
)
def test_what_frost_cannot_do_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        icssim.run(**{"protocol": "frost"} | keys)


def test_a_parameter_is_an_ordinary_path_on_a_worker_too():
    scenario = pickle.loads(pickle.dumps(load_scenario(protocol="frost")))
    path = find_path(scenario, "steps.threshold")
    assert (number_at(scenario, path), path.quantity.step) == (3, 1)
    assert {step.need for step in with_numbers(scenario, {path: 4.0}).steps} == {None, 4}


def test_a_function_runs_from_a_flag_with_its_parameters(own):
    assert own("run", "serial", "--json").json["time_ms"]["mean"] == 21
    values = ["--set", "steps.threshold=3", "--set", "steps.work=2.5", "--set", "steps.pause=1s"]
    assert own("run", "serial", *values, "--json").json["time_ms"]["mean"] == 1007.5
    rows = own("sweep", "serial", "--set", "steps.threshold=1..3", "--jobs", "2", "--json").json
    assert [(row["steps.threshold"], row["mean_ms"]) for row in rows] == [(1, 11), (2, 21), (3, 31)]
    assert own("run", "demanding", "--set", "steps.rounds=1", "--json").json["time_ms"]["mean"] == 11


@pytest.mark.parametrize(
    ("function", "flags", "message"),
    [
        ("demanding", [], "missing a required argument: 'rounds'"),
        ("forgetful", [], "forgetful returns no steps"),
        ("broken", [], "own.py, line 23: ZeroDivisionError"),
        ("serial", ["--set", "steps.threshold=7"], "serial, step 7, at: no party is called '7'"),
        ("serial", ["--set", "steps.threshold=1,2"], "expected one value"),
    ],
)
def test_a_fault_in_a_function_is_located(own, function, flags, message):
    assert message in own("run", function, *flags).err


@pytest.mark.parametrize("key", ["steps", "protocol"])
def test_no_file_runs_code(cli, key):
    Path("own.py").write_text("open('ran', 'w')")
    Path("study.yaml").write_text(f"{key}: own.py:serial\nusers: 3\nrtt: 0")
    assert "error" in cli("run", "study.yaml").err
    assert not Path("ran").exists()


BOTH = {"protocol": "frost,multisig", "device": device(2, 3, algorithm="ed25519"), "algorithm": "ed25519"}


def test_protocols_are_rivals_in_every_study():
    """FROST takes 4 + 3 t + 3 (t + 1) ms, and the multi-signature 2 + 3 t."""
    keys = BOTH | {"rtt": 0}
    comparison = icssim.compare(**keys)
    assert comparison.best == "multisig"
    assert comparison.table[["protocol", "mean_ms", "rank"]].to_numpy().tolist() == [
        ["frost", 25, 2],
        ["multisig", 11, 1],
    ]
    table = icssim.sweep(**keys, users=[6, 11], set={"steps.threshold": "2/3"})
    assert table[["threshold", "mean_ms", "rank", "rivals"]].to_numpy().tolist() == [
        [3, 25, 2, 2],
        [7, 49, 2, 2],
        [3, 11, 1, 2],
        [7, 23, 1, 2],
    ]
    assert [text.get_text() for text in icssim.plot_sweep(table, "map").legends[0].texts] == [
        "frost",
        "multisig",
    ]
    plan = icssim.plan(**keys, deadline="20ms")
    assert list(plan.options["verdict"]) == ["fits", "fails"] and plan.best["protocol"] == "multisig"


def test_a_sweep_says_which_thresholds_a_group_cannot_meet():
    table = icssim.sweep(**BOTH, rtt=0, users=[6, 11], set={"steps.threshold": [3, 7]})
    refused = table[table["error"] != ""]
    assert refused[["users", "steps.threshold"]].to_numpy().tolist() == [[6, 7]] * 2


def test_all_protocols_are_the_key_agreements():
    table = icssim.sweep(protocol="all", event="all", replications=2)
    assert sorted(set(table["protocol"])) == ["ake1", "llk", "mti-a0", "tgdh"] and len(table) == 12


def test_functions_are_rivals_in_every_study(own):
    assert "serial is fastest: 21 ms" in own("run", "serial flat").out
    rows = own("sweep", "serial flat", "--set", "steps.threshold=3,4", "--json").json
    assert [(row["protocol"], row["rank"]) for row in rows] == [
        ("serial", 1),
        ("serial", 2),
        ("flat", 2),
        ("flat", 1),
    ]
    assert (
        "run --steps own.py:serial "
        in own("plan", "serial flat", "--deadline", "1s", "--json").json["command"]
    )
    assert (
        "Break-even at steps.work 17.5:" in own("break-even", "serial flat", "--vary", "steps.work=1..50").out
    )
    found = own("break-even", "demanding", "--vary", "steps.rounds=1..6", "--deadline", "35ms").out
    assert "Up to steps.rounds 3" in found


def test_a_function_compares_with_a_built_in_protocol_and_may_be_uncertain(own):
    results = own("run", "flat", "--protocol", "frost", "--json").json
    assert [result["scenario"]["protocol"] for result in results] == ["frost", "flat"]
    found = own("run", "serial", "--uncertain", "steps.threshold=1..4", "--json").json["plausible"]
    assert (found["low_ms"], found["high_ms"]) == (11, 41)


@pytest.mark.parametrize(
    ("flags", "devices"),
    [
        ("--protocol frost --users 3 --device 1=laptop-m3", "laptop-m3 phone-big phone-big"),
        ("--protocol frost --users 3 --device 2=laptop-m3 --device esp32", "esp32 laptop-m3 esp32"),
        ("--device 3=nokia-e50", "nokia-5800xm nokia-e50 nokia-e50"),
        ("threshold-signing --device esp32 --device 2=nrf52840", "esp32 nrf52840" + " esp32" * 4),
    ],
)
def test_one_party_gets_another_device_than_the_rest(cli, flags, devices):
    result = cli("run", *flags.split(), "--replications", 2, "--json").json
    assert result["scenario"]["devices"] == devices.split()


def test_a_plan_repeats_the_coordinators_device(cli):
    flags = ["--protocol", "frost,multisig", "--device", "1=laptop-m3", "--deadline", "1s", "--json"]
    command = cli("plan", *flags).json["command"]
    devices = cli(*command.split()[1:], "--json").json["scenario"]["devices"]
    assert devices == ["laptop-m3"] + ["phone-big"] * 5
    rows = cli("sweep", *flags, "--device", "phone-big,phone-little").json
    assert [row["device"] for row in rows] == ["phone-big", "phone-little"] * 2
    assert "no party is called '7'" in cli("run", "--protocol", "frost", "--device", "7=laptop-m3").err


def test_a_comparison_says_how_sure_its_verdict_is(cli):
    both = ["--protocol", "frost,multisig", "--deadline"]
    assert "none fits." in cli("run", *both, "100ms").out
    few = cli("run", "threshold-signing", "--replications", 20, *both, "1s").out
    assert "too close to call, and about --replications" in " ".join(few.split())
