import csv
import itertools
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from icssim import signers
from icssim.engines.batch_engine import BatchEngine
from icssim.engines.planning import build_workload
from icssim.engines.precedence import Precedence
from icssim.profiles.catalogue import load
from icssim.profiles.device import Device
from icssim.protocols.schedules import SCHEDULES
from icssim.realcrypto.machine import machine_scenario
from icssim.realcrypto.validate import claims, timed_calls, validate
from icssim.realcrypto.validate.trial import predict
from icssim.studies.outcome import evaluate

with (Path(__file__).parent.parent / "known-answers.csv").open() as file:
    KNOWN = [row for row in csv.DictReader(file) if row["closing"] == "false"]
QUICK = {"users": "2,3", "prolongations": 4, "runs": 5}


def is_contract(message):
    return message.startswith(b"icssim contract signature")


@pytest.fixture
def on_each_call(monkeypatch):
    """Have a function told of every real sign and verify call, from outside the code under test."""

    def watch(observer):
        sign, verify = signers.PrivateKey.sign, signers.PublicKey.verify

        def watched_sign(key, message):
            observer("sign", key.public, message)
            return sign(key, message)

        def watched_verify(key, signature, message):
            observer("verify", key, message)
            return verify(key, signature, message)

        monkeypatch.setattr(signers.PrivateKey, "sign", watched_sign)
        monkeypatch.setattr(signers.PublicKey, "verify", watched_verify)

    return watch


@pytest.fixture
def scripted_times(monkeypatch, on_each_call):
    """Replace the clock by one that a call advances by `ms(operation, algorithm, of_contract)`."""

    def script(ms):
        now = [0]

        def advance(operation, key, message):
            now[0] += round(1e6 * ms(operation, key.algorithm, is_contract(message)))

        def start(self):
            self.clock, self.name, self.overhead_ns = lambda: now[0], "scripted", 0

        on_each_call(advance)
        monkeypatch.setattr(timed_calls.Stopwatch, "__init__", start)

    return script


def test_real_calls_counted_from_outside_are_those_of_the_formulas(on_each_call):
    calls, keys = Counter(), {True: set(), False: set()}

    def count(operation, key, message):
        keys[is_contract(message)].add(key.to_der())
        if is_contract(message):
            calls[message[28:60], operation] += 1  # by the contract's hash, which is new in each run

    on_each_call(count)
    result = validate(algorithm="rsa-512", users=[2, 3, 5], prolongations=10, runs=5)
    known = {
        (row["schedule"], int(row["users"])): (int(row["signatures"]), int(row["verifications"]))
        for row in KNOWN
        if row["prolongations"] == "10"
    }
    wanted = [known[case["schedule"], case["users"]] for case in result.cases]
    assert len(wanted) == 12
    assert [(case["sign_calls"], case["verify_calls"]) for case in result.cases] == wanted
    runs = [(calls[contract, "sign"], calls[contract, "verify"]) for contract in {key[0] for key in calls}]
    assert sorted(runs) == sorted(wanted * 6)  # with the round that warms up
    assert len(keys[False]) == 5
    assert not keys[True] & keys[False]


def test_on_the_reports_phone_it_finds_the_reports_ratios_and_claims(scripted_times):
    phone = load(Device, "generic-2009")

    def ms(operation, algorithm, _):
        entry = phone.entry(phone.state_name(None), algorithm, operation.replace("sign", "create"))
        return entry.timing.duration.mean

    scripted_times(ms)
    result = validate(algorithm="rsa-1024,RSA2048,ecdsa-192,P-256", **QUICK)
    assert (result.passed, result.too_noisy) == (True, False)
    ratios = {row["algorithm"]: row for row in result.ratios}
    assert (ratios["rsa-1024"]["inner"], ratios["ecdsa-256"]["outer"]) == pytest.approx((0.08, 1.9))
    assert ratios["rsa-2048"]["outer_ci95"] == pytest.approx([53 / 7.2] * 2)
    assert ratios["rsa-2048"]["report_outer"] == pytest.approx(52.39 / 7.19)
    assert ratios["ecdsa-256"]["cost_indicator"] == pytest.approx(4 * 11970 / 1750)  # Table IV, n = 3
    inner, outer = result.plot().axes[:2]
    assert [line.get_ydata()[0] for line in inner.lines[:-1]] == pytest.approx([0.08, 0.04, 1.3, 1.3])
    assert list(outer.lines[-1].get_ydata()) == pytest.approx([1, 52.39 / 7.19, 1, 1.94])  # Table II
    row = ratios["ecdsa-256"]
    assert row["cost_indicator_ms"] == pytest.approx(4 * (row["create_ms"] + 2 * row["verify_ms"]))
    for case in result.cases:
        assert case["measured_ms"] == pytest.approx(case["predicted_ms"]) == case["formula_ms"]
    assert result.cases[0]["measured_ms"] == pytest.approx(4 * 388.8)  # Table IV, n = 2
    assert {claim["status"] for claim in result.claims} == {"holds"}


def test_claims_fail_on_a_machine_that_is_the_other_way_round(scripted_times):
    scripted_times(lambda operation, *_: 3 if operation == "verify" else 1)
    status = {claim["claim"]: claim["status"] for claim in validate(algorithm="rsa-512", **QUICK).claims}
    assert status["RSA verifies faster than it signs"] == "fails"
    assert status["Inner ratios are the same on every device"] == "fails"
    assert status["ECDSA verifies more slowly than it signs"] == "untested"


def test_a_wrong_prediction_exits_1(cli, scripted_times):
    scripted_times(lambda operation, algorithm, of_contract: 1.25 if of_contract else 1)
    flags = ("validate", "--algorithm", "rsa-512", "--users", "2", "--runs", "5")
    finished = cli(*flags, "--json")
    assert (finished.code, finished.err) == (1, "")
    assert finished.json["median_error"] == pytest.approx(0.2)
    assert cli(*flags, "--tolerance", "21%").code == 0


def test_it_says_when_the_machine_is_too_noisy_to_judge(cli, scripted_times):
    calls = itertools.count()
    # A round has 52 calls on contracts. They are fast in one round and slow in the next.
    scripted_times(
        lambda operation, algorithm, of_contract: 0.5 + next(calls) // 52 % 2 if of_contract else 1
    )
    finished = cli("validate", "--algorithm", "rsa-512", "--users", "2", "--runs", "5", "--tolerance", "20%")
    assert finished.err.startswith("warning: this machine is too noisy to judge")
    assert "too noisy to judge" in finished.out


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_a_trial_predicts_what_run_would_from_the_same_samples(schedule):
    calls = {"create": [1, 1, 2, 9] * 75, "verify": [0.5, 0.7, 3] * 100}
    keys = {"schedule": schedule, "users": 3, "prolongations": 4, "replications": 20_000}
    scenario = machine_scenario(calls["create"], calls["verify"], [0], algorithm="rsa-512", **keys)
    workload = build_workload(scenario)
    predicted = predict(BatchEngine(Precedence.of(workload)), calls, np.random.default_rng(1), 5000)
    assert predicted == pytest.approx(evaluate(scenario).times.mean, rel=0.01)


def test_a_prediction_from_few_calls_still_waits_for_the_slower_user():
    calls = {"create": [1, 9], "verify": [2, 4]}
    keys = {"schedule": "parallelized", "users": 2, "prolongations": 1}
    workload = build_workload(machine_scenario(*calls.values(), [0], algorithm="rsa-512", **keys))
    assert predict(BatchEngine(Precedence.of(workload)), calls, np.random.default_rng(1)) == 9 + 4


def test_the_reports_inner_ratios_are_those_of_its_bundled_phones():
    phones = [
        load(Device, name) for name in ("sony-ericsson-m600i", "nokia-e50", "nokia-5800xm", "nokia-6300")
    ]
    for algorithm in claims.REPORT_ALGORITHMS:
        times = [phone.states["online-powered"].get(algorithm) for phone in phones]
        inner = [
            each.operations["verify"].duration.median / each.operations["create"].duration.median
            for each in filter(None, times)
        ]
        assert claims.report_inner(algorithm) == pytest.approx(np.mean(inner), rel=1e-3)


def test_the_command_prints_every_part_and_draws_the_plot(cli):
    flags = ("--users", "2", "--runs", "5", "--tolerance", "100%", "--plot", "check.svg")
    finished = cli(
        "validate", "--algorithm", "ecdsa-256", "--algorithm", "ml-dsa-44", *flags, "--table", "t.md"
    )
    assert finished.code == 0
    for part in ("cost indicator", "ml-dsa-44  piggybacked-semi-sequential", "The report's claims", "Passed"):
        assert part in finished.out
    assert "Predicted time (ms)" in Path("check.svg").read_text()
    header, _, ecdsa, *_, caption = Path("t.md").read_text().splitlines()
    assert "| inner | report | outer | report |" in header
    assert "| 1.29 | base | 1.00 |" in ecdsa
    assert signers.library_version() in caption


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--algorithm", "rsa-512,ecdsa-239"), "ecdsa-239 is unavailable"),
        (("--algorithm", ","), "names nothing"),
        (("--users", "1..3"), "at least 2"),
        (("--runs", "1"), "at least 5"),
        (("--tolerance", "5"), "more than 100%"),
        (("--users", "50", "--prolongations", "1000"), "past the limit"),
        (("--plot", "check.gif"), "unknown picture format"),
    ],
)
def test_bad_input_is_refused_at_once(cli, flags, message):
    finished = cli("validate", *flags)
    assert (finished.code, finished.out) == (2, "")
    assert message in finished.err


def test_ml_dsa_gets_more_runs_by_default():
    keys = {"users": 2, "prolongations": 1, "schedule": "parallelized"}
    assert [validate(algorithm=name, **keys).method["runs"] for name in ("ed25519", "ml-dsa-44")] == [12, 100]
