"""No output replaces an input, or work of another kind."""

import os
import shutil
import stat
from pathlib import Path

import pytest

import icssim
from icssim.base.files import bundled_folder
from icssim.base.locks import exclusively

QUICK = "--prolongations 1 --replications 5"
DEVICE = "name: dev\nstates: {s: {ecdsa-256: {create: 10 ms, verify: 20 ms}}}\n"
SCENARIO = """algorithm: ecdsa-256
devices: {a: ./dev.yaml, b: ./dev.yaml}
channel: ./ch.yaml
steps: [{at: a, do: create}, {from: a, to: b, bytes: 100}]
"""


@pytest.fixture(autouse=True)
def study(cli):
    Path("dev.yaml").write_text(DEVICE)
    Path("ch.yaml").write_text("link: {type: linear, latency: 2 ms, per_byte: 0.05 ms}\n")
    Path("s.yaml").write_text(SCENARIO)
    Path("other.yaml").write_text(SCENARIO)
    Path("runs.csv").write_text("scenario,time_ms\ns.yaml,45\n")
    Path("times.csv").write_text("algorithm,operation,time_ms\ned25519,sign,2\n")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(cli, command, message):
    before = contents()
    run = cli(*command.split())
    assert (run.code, run.out) == (2, "")
    assert message in run.err
    assert contents() == before


@pytest.mark.parametrize(
    "command",
    [
        "profile import times.csv",
        "profile measure --algorithm ed25519 --rounds 1",
        "calibrate runs.csv",
        "calibrate runs.csv --fit speed",
    ],
)
def test_a_profile_replaces_a_file_only_by_force_and_keeps_its_permissions(cli, command):
    Path("other.yaml").chmod(0o600)
    assert_refused(cli, f"{command} -o other.yaml", "--force")
    assert cli(*command.split(), "-o", "other.yaml", "--force").code == 0
    assert Path("other.yaml").read_text() != SCENARIO
    assert stat.S_IMODE(Path("other.yaml").stat().st_mode) == 0o600


def test_neither_of_two_profiles_is_written_if_one_exists(cli):
    Path("out-device.yaml").write_text(DEVICE)
    assert_refused(cli, "calibrate runs.csv --fit link.latency,speed -o out.yaml", "out-device.yaml: already")


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    ("command", "read"),
    [
        ("calibrate runs.csv --fit speed --force -o", "dev.yaml"),
        ("calibrate runs.csv --force -o", "dev.yaml"),
        ("calibrate runs.csv --force -o", "runs.csv"),
        ("profile import times.csv --force -o", "times.csv"),
        ("sweep s.yaml --force -o", "ch.yaml"),
        ("sweep s.yaml --force -o", "s.yaml"),
    ],
)
def test_no_output_replaces_an_input_under_any_name(cli, command, read, link):
    link(read, "alias.yaml")
    assert_refused(cli, f"{command} alias.yaml", "alias.yaml: is also an input")
    assert_refused(cli, f"{command} ../{Path.cwd().name}/alias.yaml", "is also an input")


def test_python_protects_the_inputs_of_one_call_only():
    for call in (
        lambda: icssim.sweep("s.yaml", output="dev.yaml", force=True),
        lambda: icssim.calibrate("runs.csv", "dev.yaml", fit="speed", force=True),
    ):
        with pytest.raises(icssim.InputError, match="is also an input"):
            call()
    with pytest.raises(icssim.InputError, match="already exists"):
        icssim.import_profile("times.csv", "dev.yaml")
    assert Path("dev.yaml").read_text() == DEVICE
    icssim.import_profile("times.csv", "dev.yaml", force=True)
    assert "ed25519" in Path("dev.yaml").read_text()


def test_a_bundled_profile_is_an_input_even_when_it_is_cached(monkeypatch):
    from icssim.profiles.catalogue import bundled
    from icssim.profiles.device import Device

    icssim.run("s.yaml", device="nrf52840")
    shutil.copy(bundled_folder("device_profiles") / "nrf52840.yaml", "copy.yaml")
    monkeypatch.setitem(bundled(Device), "nrf52840", Path("copy.yaml"))
    with pytest.raises(icssim.InputError, match="is also an input"):
        icssim.sweep("s.yaml", device="nrf52840", output="copy.yaml", force=True)


def test_code_is_never_replaced(cli):
    Path("moves.py").write_text("LAPS = 1\n")
    assert_refused(cli, "sweep s.yaml --force -o moves.py", "is also an input")


@pytest.mark.parametrize(
    ("command", "name", "content"),
    [
        ("run s.yaml --trace", "measured.csv", b"scenario,time_ms\ns.yaml,45\n"),
        ("run s.yaml --trace", "user-1.json", b'{"format": 1}'),
        ("run s.yaml --plot", "paper.pdf", b"%PDF-1.5\n%\xd0\xd4\xc5\xd8\n"),
        ("run s.yaml --plot", "photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(21) + b"sRGB"),
        ("validate --links --plot", "drawing.svg", b'<?xml version="1.0"?><svg/>'),
        ("profile plot dev.yaml -o", "paper.pdf", b"%PDF-1.7\n"),
        ("run s.yaml --report", "index.html", b"<!DOCTYPE html><p>My page"),
        ("sweep s.yaml --table", "paper.tex", b"\\documentclass{article}"),
        ("sweep s.yaml --table", "README.md", b"# My study\n"),
    ],
)
def test_an_output_replaces_no_file_of_another_kind(cli, command, name, content):
    Path(name).write_bytes(content)
    assert_refused(cli, f"{command} {name}", "would be lost")


@pytest.mark.parametrize(
    "command",
    [
        "run s.yaml --trace t.csv --plot p.png --report r.html",
        "run s.yaml --plot p.pdf",
        f"sweep --users 2..3 {QUICK} --table t.tex --plot p.svg",
        f"sweep --users 2..3 {QUICK} --table t.md",
    ],
)
def test_a_command_replaces_its_own_outputs(cli, command):
    assert [cli(*command.split()).code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("name", ["t.tex", "t.md"])
def test_a_table_with_text_added_is_kept(cli, name):
    cli("sweep", "s.yaml", "--table", name)
    Path(name).write_text(Path(name).read_text() + "\nAs the table shows, ...\n")
    assert_refused(cli, f"sweep s.yaml --table {name}", "would be lost")


def test_reproduce_replaces_only_its_own_tables(cli):
    command = "reproduce --paper xuan -o results"
    assert [cli(*command.split()).code for _ in range(2)] == [0, 0]
    Path("results/README.md").unlink()
    assert_refused(cli, command, "cells.csv: was not written by reproduce")


def test_an_older_sweep_and_its_successor_keep_its_permissions(cli):
    saved = Path(__file__).parents[1] / "saved" / "format-1"
    shutil.copy(saved / "sweep.csv", "old.csv")
    Path("old.csv").chmod(0o600)
    assert cli("sweep", saved / "sweep.yaml", "-o", "old.csv").code == 0
    assert [stat.S_IMODE(path.stat().st_mode) for path in Path().glob("old*.csv")] == [0o600, 0o600]


def test_every_holder_of_a_lock_locks_the_same_file():
    with exclusively(Path("s.csv"), "sweep"):
        os.link(".s.csv.lock", "first")
    with exclusively(Path("s.csv"), "sweep"):
        assert Path(".s.csv.lock").samefile("first")
