import hashlib
import itertools
import time
from types import SimpleNamespace

import pytest

from icssim import signers
from icssim.measurements import measuring, stopwatch
from icssim.profiles.catalogue import load_profile


def test_a_measured_profile_runs(cli):
    flags = "--algorithm rsa-512,RSA768,P-256 --algorithm ed25519 --rounds 6 --keys 3 --state idle --json"
    done = cli("profile", "measure", "-o", "me.yaml", *flags.split())
    assert [entry["samples"] for entry in done.json["entries"]] == [3, 6, 6] * 4
    assert "warning: few samples" in done.err
    device = load_profile("me.yaml")
    assert "cryptography" in device.details["library"]
    times = device.states["idle"]
    assert [name for name in times if "measurement only" in (times[name].note or "")] == [
        "rsa-512",
        "rsa-768",
    ]
    assert all(list(each.first) == ["create", "verify"] for each in times.values())
    run = cli("run", "--device", "me.yaml", "--algorithm", "rsa-512", "--cold-start", "--json")
    assert run.json["per_user"][0]["cpu_ms"] > 0


@pytest.fixture
def calls(monkeypatch):
    """Log the real calls. On this clock, signing takes 0.1 ms, or 7 ms at first, and verifying 0.25 ms."""
    log, now = [], [0]
    sign, verify = signers.PrivateKey.sign, signers.PublicKey.verify

    def logged_sign(key, message):
        now[0] += 100_000 if any(entry[1] == key.algorithm for entry in log) else 7_000_000
        log.append(("sign", key.algorithm, signature := sign(key, message), key.public.to_der()))
        return signature

    def logged_verify(key, signature, message):
        now[0] += 250_000
        log.append(("verify", key.algorithm, signature, None))
        return verify(key, signature, message)

    monkeypatch.setattr(signers.PrivateKey, "sign", logged_sign)
    monkeypatch.setattr(signers.PublicKey, "verify", logged_verify)
    monkeypatch.setattr(time, "perf_counter_ns", lambda: now[0])
    monkeypatch.setattr(stopwatch, "_MOST_REPEATS", 8)
    return log


def test_the_method_is_the_reports(calls):
    steps = []
    new = measuring.measure_profile(
        algorithm=["ed25519", "ml-dsa-44"], rounds=4, keys=2, progress=lambda *step: steps.append(step)
    )
    for times in new.profile.states["default"].values():
        assert times.operations["create"].samples == (0.1,) * 4
        assert times.operations["verify"].samples == (0.25,) * 4
        assert times.first["create"].mean == 7
    assert [name for name, _ in itertools.groupby(call[1] for call in calls)] == ["ed25519", "ml-dsa-44"] * 5
    signed = [call for call in calls if call[0] == "sign"]
    assert {call[2] for call in signed} == {call[2] for call in calls if call[0] == "verify"}
    assert len({call[3] for call in signed if call[1] == "ed25519"}) > 2
    # In the last round, 0.1 ms is repeated to fill the timer, except where signing retries.
    timers = [(key, len(list(run))) for key, run in itertools.groupby(call[:2] for call in calls)]
    assert (timers[-4], timers[-2]) == ((("sign", "ed25519"), 5), (("sign", "ml-dsa-44"), 1))
    assert steps == [(done, 10) for done in range(1, 11)]


def test_a_signature_that_fails_is_a_failed_check(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(signers.PrivateKey, "sign", lambda key, message: bytes(64))
    done = cli("profile", "measure", "--algorithm", "ed25519", "-o", "me.yaml")
    assert (done.code, list(tmp_path.iterdir())) == (1, [])
    assert "does not verify" in done.err


def test_the_reports_missing_curve_is_named(monkeypatch):
    monkeypatch.setattr(signers, "available_algorithms", lambda: ["ecdsa-256"])
    new = measuring.measure_profile(rounds=1)
    assert "does not offer it" in new.profile.unsupported["ecdsa-239"]
    assert any("ecdsa-239 is unavailable" in warning for warning in new.warnings)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--algorithm ed25519,ecdsa-239 -o me.yaml", "ecdsa-239 is unavailable"),
        ("--rounds 0 -o me.yaml", "--rounds 0"),
        ("--keys 99999999 -o me.yaml", "--keys 99999999"),
        ("-o me.png", "ends in .yaml"),
    ],
)
def test_bad_flags_are_refused_before_measuring(cli, monkeypatch, flags, cause):
    monkeypatch.delattr(stopwatch, "measure")
    done = cli("profile", "measure", *flags.split())
    assert done.code == 2
    assert cause in done.err


def test_a_hash_is_one_call_on_one_block(monkeypatch):
    now, lengths, sha256 = [0], set(), hashlib.sha256

    def timed_hash(message):
        now[0] += 700
        lengths.add(len(message))
        return sha256(message)

    monkeypatch.setattr(stopwatch, "hashlib", SimpleNamespace(sha256=timed_hash))
    monkeypatch.setattr(time, "perf_counter_ns", lambda: now[0])
    device = measuring.measure_profile(algorithm="SHA256", rounds=3).profile
    assert (device.entry("default", "sha-256", "hash").timing.samples, lengths) == ((0.0007,) * 3, {32})
