import hashlib
import json
import os
import signal
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from icssim.engines.planning import build_workload
from icssim.engines.simpy_engine import execute
from icssim.protocols.graph import contract_levels
from icssim.protocols.schedules import BUILT_IN, SCHEDULES
from icssim.protocols.schedules.schedule import Size
from icssim.realcrypto.contract.settlement import settle
from icssim.realcrypto.live import conductor, processes, rehearsal
from icssim.realcrypto.live.deal import live
from icssim.realcrypto.machine import machine_scenario

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

TEXT = b"One record for two tickets.\n"
# Python runs this as each process starts. It logs the real calls, and can make user 2 misbehave.
SPY = f"""
import os, signal, sys
from icssim import signers

user = sys.orig_argv[-1]
if user.startswith("user-"):
    log = open(os.path.join(os.path.dirname(__file__), f"{{user}}.{{os.getpid()}}.log"), "w", buffering=1)
    make, sign, verify = signers.PrivateKey.__init__, signers.PrivateKey.sign, signers.PublicKey.verify
    fault = os.environ.get("FAULT") if user == "user-2" else None

    def spied_make(self, key):
        print("key", file=log)
        make(self, key)

    def spied_sign(self, message):
        if {hashlib.sha256(TEXT).digest()!r} in message:
            print("sign", file=log)
            if fault and message[-9] == 3:  # at level 3
                if fault == "forge":
                    return sign(self, b"something else")
                os.kill(os.getpid(), getattr(signal, fault))
        return sign(self, message)

    def spied_verify(self, signature, message):
        if {hashlib.sha256(TEXT).digest()!r} in message:
            print("verify", file=log)
        return verify(self, signature, message)

    signers.PrivateKey.__init__, signers.PrivateKey.sign = spied_make, spied_sign
    signers.PublicKey.verify = spied_verify
"""


class Spy:
    def __init__(self, folder):
        self.folder = folder

    def calls(self, name):
        return [log.read_text().split().count(name) for log in sorted(self.folder.glob("*.log"))]

    def survivors(self):
        pids = [log.suffixes[0][1:] for log in self.folder.glob("*.log")]
        assert pids
        return [pid for pid in pids if is_running(pid)]


def is_running(pid):
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return False
    stat = Path(f"/proc/{pid}/stat")  # in a container, nobody may reap an orphan
    return not (stat.exists() and ") Z " in stat.read_text())


@pytest.fixture(autouse=True)
def spy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rehearsal, "_TRANSFERS_WANTED", 1)
    Path("deal.txt").write_bytes(TEXT)
    (folder := tmp_path / "spy").mkdir()
    (folder / "sitecustomize.py").write_text(SPY)
    monkeypatch.syspath_prepend(folder)
    return Spy(folder)


def settled(user):
    return settle(f"out/user-{user}.json", contract="deal.txt", authority="out/authority.pem")


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_every_party_ends_with_the_contract_after_the_formulas_calls(cli, spy, schedule):
    flags = ("--schedule", schedule, "--users", 3, "--prolongations", 4, "--rtt", "2ms", "--json")
    finished = cli("live", "--contract", "deal.txt", "-o", "out", *flags)
    assert (finished.code, finished.json["completed"]) == (0, True)
    wanted = BUILT_IN[schedule].counts(Size(3, 4, closing=True))._asdict()
    assert (sum(spy.calls("sign")), sum(spy.calls("verify"))) == (
        wanted["signatures"],
        wanted["verifications"],
    )
    assert [user["verify_calls"] for user in finished.json["per_user"]] == spy.calls("verify")
    # Transfers go one at a time, so no machine can be faster than this.
    assert min(finished.json["measured_ms"], finished.json["predicted_ms"]) > 2 * wanted["messages"]
    assert [(settled(user).verdict, settled(user).level) for user in (1, 2, 3)] == [("valid", 4)] * 3
    assert not spy.survivors()


def test_each_party_has_one_private_key_and_none_is_written(spy):
    before = datetime.now(UTC)
    keys = {"order": "chaotic", "timing": "overlapped", "seed": 7, "validity": "5h", "risk": "2h"}
    live(
        "deal.txt", "out", schedule="piggybacked-parallelized", users=4, algorithm="ml-dsa-44", rtt=0, **keys
    )
    assert spy.calls("key") == [1, 1, 1, 1]
    files = sorted(Path("out").glob("[!.]*"))
    assert [file.name for file in files] == ["authority.pem", *(f"user-{n}.json" for n in (1, 2, 3, 4))]
    assert not any("PRIVATE" in file.read_text() for file in files)
    assert set(json.loads(files[1].read_text())) == {
        *("format", "contract_sha256", "prolongations", "certificates", "signatures")
    }
    assert (settled(4).verdict, settled(4).level) == ("valid", 3)
    assert timedelta(hours=5) <= settled(4).holds_until - before < timedelta(hours=5, minutes=1)


@pytest.mark.parametrize(
    ("schedule", "timing"), [("parallelized", "lockstep"), ("piggybacked-semi-sequential", "overlapped")]
)
def test_an_abort_leaves_the_levels_that_the_simulator_gives_for_some_moment(spy, schedule, timing):
    keys = {"schedule": schedule, "timing": timing, "users": 3, "prolongations": 6}
    result = live("deal.txt", "out", rtt=10, abort="2@80ms", **keys)
    assert (result.completed, result.failure, result.error) == (False, None, None)
    levels = [holding.contract_level for holding in result.per_user]
    workload = build_workload(machine_scenario([0], [0], [10], algorithm="ecdsa-256", closing=True, **keys))
    possible = []
    for moment in range(0, 81, 5):  # real tasks are never faster than these, but can be any amount slower
        done = execute(workload, workload.mean_durations, {2: moment}).succeeded
        possible.append(contract_levels(3, (workload.graph.tasks[index] for index in done)))
    assert levels in possible
    assert result.advantage == levels[1] - min(levels) <= 1
    assert [settled(user).level or 0 for user in (1, 2, 3)] == levels
    assert not any(settled(user) for user in (1, 2, 3))
    assert not spy.survivors()


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("forge", "refuses user 2's signature of level 3"),
        ("SIGKILL", "user 2 has died"),
        ("SIGSTOP", "user 2 has died or stopped answering"),
    ],
)
def test_after_a_faulty_party_the_others_keep_what_they_hold(cli, spy, monkeypatch, fault, message):
    monkeypatch.setenv("FAULT", fault)
    if fault == "SIGSTOP":
        monkeypatch.setattr(conductor, "_PATIENCE_MS", 1000)
        monkeypatch.setattr(processes, "_END_TIMEOUT_S", 1)
    finished = cli("live", "--contract", "deal.txt", "-o", "out", "--rtt", "1ms")
    assert finished.code == 1
    assert message in finished.err
    assert [(settled(user).verdict, settled(user).level) for user in (1, 3)] == [("incomplete", 2)] * 2
    if fault == "forge":
        assert spy.calls("sign") == [3, 3, 3]
    assert not spy.survivors()


@pytest.mark.parametrize(("stop", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_no_party_outlives_the_command(spy, stop, code):
    flags = ["--contract", "deal.txt", "-o", "out", "--users", "2", "--prolongations", "1000", "--rtt", "5ms"]
    with subprocess.Popen(
        [sys.executable, "-m", "icssim", "live", *flags],
        env=os.environ | {"PYTHONPATH": str(spy.folder)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as command:
        try:
            wait_until(lambda: min(spy.calls("verify"), default=0) >= 2)
        finally:
            command.send_signal(getattr(signal, stop))
        assert "Traceback" not in command.communicate(timeout=30)[1]
    assert command.returncode == code
    wait_until(lambda: not spy.survivors())
    for user in (1, 2):
        assert settled(user).verdict == "incomplete"
        assert settled(user).level >= 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--algorithm", "falcon-512"), "falcon-512 is unavailable"),
        (("--abort", "4@1s"), "no such user"),
        (("--users", "21"), "at most 20"),
        (("--rtt", "fast"), "rtt = 'fast'"),
        (("--rtt", "2h"), "at most 60 s"),
        (("--risk", "9000d"), "at most 100 years"),
        (("--schedule", "semi-sequential", "--order", "chaotic"), "chaotic"),
        (("--contract", "none.txt"), "none.txt: cannot be read"),
        (("-o", "deal.txt"), "is not a folder"),
    ],
)
def test_bad_input_starts_nothing(cli, spy, flags, message):
    options = {"--contract": "deal.txt", "-o": "out"} | dict(zip(flags[::2], flags[1::2], strict=True))
    finished = cli("live", *(word for option in options.items() for word in option))
    assert (finished.code, finished.out) == (2, "")
    assert message in finished.err
    assert not Path("out").exists()
    assert not spy.calls("key")
