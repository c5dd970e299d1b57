"""`live` and `validate` with hash chains, with the schedules beyond the report, and with users' own."""

import json
import sys
from pathlib import Path

import pytest

import icssim
from icssim.realcrypto.live import rehearsal
from icssim.realcrypto.parties.chain_party import ChainParty

needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes")
SAVED = Path(__file__).parent.parent / "saved" / "contract-2"
SOURCE = """
def echo(signing):
    for level in range(1, signing.prolongations):  # stops a level short
        signing.create(1, level)
        signing.create(2, level)
        signing.send(1, 2, [(1, level)])
        signing.send(2, 1, [(1, level), (2, level)])  # with her own again
        signing.verify()
"""
QUICK = {"algorithm": "ed25519", "runs": 5, "tolerance": "100%"}


@pytest.fixture(autouse=True)
def deal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rehearsal, "_TRANSFERS_WANTED", 1)
    Path("deal.txt").write_text("One record for two tickets.\n")
    Path("mine.py").write_text(SOURCE)


def settled(user):
    verdict = icssim.settle(f"out/user-{user}.json", contract="deal.txt", authority="out/authority.pem")
    return verdict.verdict, verdict.level


def saved(user):
    return json.loads(Path(f"out/user-{user}.json").read_text())


@needs_posix
@pytest.mark.parametrize("schedule", ["piggybacked-semi-sequential", "broadcast", "star"])
def test_live_signs_once_with_chains(cli, schedule):
    flags = ("--schedule", schedule, "--prolong-by", "hash-chain", "--prolongations", 4, "--rtt", "1ms")
    run = cli("live", "--contract", "deal.txt", "-o", "out", *flags, "--json").json
    assert [(user["sign_calls"], user["verify_calls"]) for user in run["per_user"]] == [(1, 2)] * 3
    assert [settled(user) for user in (1, 2, 3)] == [("valid", 4)] * 3
    assert (saved(1)["format"], run["scenario"]["prolong_by"]) == (2, "hash-chain")


@needs_posix
def test_after_an_abort_no_file_holds_a_link_above_its_owners_level():
    keys = {"schedule": "semi-sequential", "prolong_by": "hash-chain", "users": 2, "prolongations": 100}
    run = icssim.live("deal.txt", "out", **keys, rtt="5 ms", abort="2@150ms")
    assert not run.completed and run.advantage <= 1
    for held in run.per_user:
        [own] = [entry for entry in saved(held.user)["signatures"] if entry["signer"] == held.user]
        assert own["level"] == max(held.contract_level, 1)


@needs_posix
@pytest.mark.parametrize(("way", "version"), [("signature", 1), ("hash-chain", 2)])
def test_live_runs_a_function_and_says_who_is_left_short(cli, way, version):
    flags = (
        "--schedule",
        "mine.py:echo",
        "--prolong-by",
        way,
        "--users",
        2,
        "--prolongations",
        3,
        "--rtt",
        1,
    )
    finished = cli("live", "--contract", "deal.txt", "-o", "out", *flags, "--json")
    assert "short of the contract: users 1 and 2 are left as low as level 2 of 3" in finished.json["notes"][0]
    assert (settled(1), saved(1)["format"]) == (("incomplete", 2), version)


def test_a_contract_saved_in_format_2_still_settles(cli):
    files = ("--contract", SAVED / "contract.txt", "--authority", SAVED / "authority.pem")
    finished = cli("settle", SAVED / "user-1.json", *files, "--at", "2026-12-26 00:00 UTC", "--json")
    assert (finished.code, finished.json["level"]) == (0, 6)
    assert finished.json["holds_until"] == json.loads((SAVED / "user-1.json").read_text())["expiries"][5]
    later = cli("settle", SAVED / "user-1.json", *files, "--at", "2027-06-30", "--json")
    assert (later.code, later.json["verdict"]) == (1, "expired")


def test_validate_counts_the_calls_of_real_chains(cli):
    flags = ("--algorithm", "ed25519", "--users", 3, "--runs", 5, "--tolerance", "100%", "--json")
    result = cli("validate", "--prolong-by", "hash-chain", "--schedule", "all,star,broadcast", *flags).json
    calls = [(case["sign_calls"], case["verify_calls"], case["hash_calls"]) for case in result["cases"]]
    # An open ring leaves one user without one last link.
    assert calls == [(3, 6, 27), (3, 6, 27), (3, 6, 26), (3, 6, 26), *[(3, 6, 27)] * 4]
    assert not any("differ from the formulas" in note for note in result["notes"])
    assert {claim["status"] for claim in result["claims"]} == {"untested"}


@pytest.mark.parametrize(("step_ns", "error"), [(10**6, 0), (2 * 10**6, -0.5)])
def test_validate_predicts_hashing_from_other_hashes(monkeypatch, step_ns, error):
    """Scripted times, in which only hashing costs: 1 ms a step in calibration, and `step_ns` in contracts."""
    descend = ChainParty._descend
    monkeypatch.setattr(ChainParty, "_descend", lambda *given: (descend(*given)[0], given[-1] * step_ns))
    monkeypatch.setattr("icssim.realcrypto.validate.timed_calls.Calibrator.hash", lambda *_: 1.0)
    keys = {"schedule": "parallelized", "prolong_by": "hash-chain", "users": 2, "prolongations": 100}
    [case] = icssim.validate(**keys, **QUICK).cases
    assert case["formula_ms"] == pytest.approx(2 * 99, rel=0.05)
    assert case["error"] == pytest.approx(error, abs=0.03)


def test_validate_runs_a_function(cli):
    flags = (
        "--algorithm",
        "ed25519",
        "--users",
        2,
        "--runs",
        5,
        "--tolerance",
        "100%",
        "--plot",
        "check.png",
    )
    [case] = cli("validate", "--schedule", "mine.py:echo", *flags, "--json").json["cases"]
    assert (case["schedule"], case["sign_calls"], case["verify_calls"], case["formula_ms"]) == (
        "echo",
        6,
        6,
        None,
    )
    assert Path("check.png").exists()
