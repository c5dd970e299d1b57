import contextlib
import errno
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import icssim
from icssim.base import units
from icssim.base.algorithms import lookup
from icssim.scenario.settings import Settings

CLEAN = (
    "schedule: semi-sequential\nusers: 3\nprolongations: 10\nalgorithm: rsa-1024\n"
    "device: nokia-e50\nrtt: 1.5 s\ncold_start: true\n"
)
TYPED = (
    "# mine\r\n\r\nSchedule: Semi_Sequential\r\nUSERS: '3'\r\nprolongations: 010\r\n"
    "algorithm: RSA 1024\r\nDevice: Nokia-E50\r\nrtt: 1,5 S\r\ncold-start: yes\r\n"
)
WORDS = [
    "0",
    "1",
    "3",
    "-1",
    "1e3",
    "5%",
    "100%",
    "2 s",
    "1e13",
    "1e-320",
    "all",
    "2..3",
    "a",
    "1@1",
    "rsa-1024",
    "nokia-e50",
    "ble-1m",
    "llk",
    "true",
    "",
]
INNER_KEYS = [
    "at",
    "do",
    "from",
    "to",
    "bytes",
    "carries",
    "wait",
    "after",
    "id",
    "mean",
    "sd",
    "min",
    "max",
    "median",
    "samples",
    "a",
]
values = st.recursive(
    st.sampled_from(WORDS) | st.text(max_size=6) | st.none(),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(INNER_KEYS), inner, max_size=4)
    ),
    max_leaves=6,
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_scenario_as_people_type_and_save_it(tmp_path, encoding):
    (tmp_path / "clean.yaml").write_text(CLEAN)
    (tmp_path / "typed.yaml").write_bytes((TYPED + "deadline:\xa080 µs\r\n").encode(encoding))
    assert (
        icssim.run(tmp_path / "typed.yaml").to_dict()
        == icssim.run(tmp_path / "clean.yaml", deadline=0.08).to_dict()
    )


def test_yaml_does_not_retype_names(cli):
    Path("d.yaml").write_text("name: 6300\nstates:\n  on: {rsa-1024: {create: 1e3, verify: 010}}\n")
    shown = cli("profile", "show", "d.yaml", "--json").json
    assert (shown["name"], [(each["state"], each["mean_ms"]) for each in shown["entries"]]) == (
        "6300",
        [("on", 1000), ("on", 10)],
    )


@given(st.text(max_size=20) | st.from_regex(r"[-+]?[\d.,e]{0,9} ?[a-zµ%]{0,3}", fullmatch=True))
def test_a_quantity_is_a_finite_number_or_a_clear_error(text):
    assert lookup(lookup(text).name).name == lookup(text).name
    for parse in (units.parse_ms, units.parse_mw, units.parse_hz, units.parse_share, units.parse_capacity_mj):
        with contextlib.suppress(icssim.InputError):
            assert 0 <= parse(text) <= units.LARGEST_QUANTITY**2


def ends_cleanly(call):
    try:
        return call() is not None
    except icssim.InputError as error:
        return bool(str(error))


@settings(max_examples=300)
@given(
    st.dictionaries(st.sampled_from(Settings.known_keys()), values, min_size=1, max_size=2),
    st.sampled_from(["run", "sweep", "plan"]),
)
def test_a_scenario_gives_a_result_or_a_clear_error(tmp_path, changes, study):
    base = {
        "users": 2,
        "prolongations": 1,
        "algorithm": "rsa-1024",
        "device": "nokia-e50",
        "channel": "ideal",
        "deadline": 900,
    }
    base |= {"schedule": "parallelized"} if not changes.keys() & {"steps", "protocol"} else {}
    (tmp_path / "s.yaml").write_text(yaml.safe_dump(base | changes))
    assert ends_cleanly(lambda: getattr(icssim, study)(tmp_path / "s.yaml").to_dict())


@settings(max_examples=200)
@given(values, st.sampled_from(["create", "first", "source", "rtt", "link", "pairs", "states", "power"]))
def test_a_profile_gives_a_result_or_a_clear_error(tmp_path, value, key):
    times = {"create": 1, "verify": 1} | ({key: value} if key in ("create", "first", "source") else {})
    device = {"states": {"s": {"rsa-1024": times}}} | ({key: value} if key in ("states", "power") else {})
    channel = (
        {key: value} | ({"rtt": 1} if key == "pairs" else {})
        if key in ("rtt", "link", "pairs")
        else {"rtt": 1}
    )
    (tmp_path / "d.yaml").write_text(yaml.safe_dump(device))
    (tmp_path / "c.yaml").write_text(yaml.safe_dump(channel))
    assert ends_cleanly(
        lambda: icssim.run(device=tmp_path / "d.yaml", channel=tmp_path / "c.yaml", replications=2).to_dict()
    )


@settings(max_examples=200)
@given(st.binary(max_size=60) | st.text(":-[]{}&*!|>'\"%@`#?, \n\tab1", max_size=40).map(str.encode))
def test_any_bytes_give_a_result_or_a_clear_error(tmp_path, content):
    (tmp_path / "s.yaml").write_bytes(content)
    assert ends_cleanly(lambda: icssim.run(tmp_path / "s.yaml"))


@pytest.mark.parametrize("name", ["=1+1", "[red]x", "$x_$", "_x", "<b>x"])
def test_a_name_stays_text(cli, name):
    Path("d.yaml").write_text(
        yaml.safe_dump({"name": name, "states": {name: {"rsa-1024": {"create": 1, "verify": 1}}}})
    )
    run = cli("run", "--device", "d.yaml", "--plot", "t.svg")
    assert (run.code, f"{name}  " in run.out) == (0, True)
    assert name in cli("profile", "show", "d.yaml").out
    assert "<b>" not in icssim.run(device="d.yaml")._repr_html_()
    assert (
        cli(
            "sweep",
            "--device",
            "d.yaml",
            "--state",
            f"{name},{name}",
            "--users",
            "2,3",
            "-o",
            "s.csv",
            "--plot",
            "s.png",
        ).code
        == 0
    )
    assert pd.read_csv("s.csv")["state"][0] == ("'" + name if name.startswith("=") else name)


def test_a_name_cannot_steer_the_terminal(cli):
    Path("d.yaml").write_text('name: "\\e[2Jx"\nstates: {s: {rsa-1024: {create: 1, verify: 1}}}')
    for flags in ([], ["--algorithm", "none"]):
        run = cli("run", "--device", "d.yaml", *flags)
        assert "?[2Jx" in run.out + run.err
        assert "\x1b" not in run.out + run.err


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
@pytest.mark.parametrize("flags", ["run --trace old.csv", "run --plot old.png", "sweep --force -o old.csv"])
def test_a_failed_write_loses_no_earlier_output(cli, monkeypatch, flags, code):
    def refuse(_):
        raise OSError(code, os.strerror(code))

    old = Path(flags.split()[-1])
    cli(*flags.split(), "--users", 2)
    earlier = old.read_bytes()
    monkeypatch.setattr(os, "fsync", refuse)
    run = cli(*flags.split())
    assert (run.code, os.strerror(code) in run.err, old.read_bytes()) == (2, True, earlier)
    assert not list(Path().glob(".*.tmp"))


@pytest.mark.parametrize("flags", ["profile list", "run --json", "run --deadline 1h --check"])
def test_a_closed_pipe_ends_quietly(flags):
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run(
        [sys.executable, "-m", "icssim", *flags.split()], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (run.returncode, run.stderr) == (0, b"")
