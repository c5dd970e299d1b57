import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import typer.main
import yaml
from matplotlib.figure import Figure

import icssim
from icssim.base.algorithms import lookup
from icssim.cli.app import app
from icssim.cli.startup import register_commands
from icssim.profiles.catalogue import bundled
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.scenario.request import bundled_scenarios


def commands(group=None, path=()):
    register_commands()
    for name, command in (group or typer.main.get_command(app)).commands.items():
        yield from commands(command, (*path, name)) if hasattr(command, "commands") else [(*path, name)]


@pytest.mark.parametrize("command", list(commands()), ids=" ".join)
def test_every_command_has_help_with_an_example(cli, command):
    assert f"Example: icssim {' '.join(command)}" in cli(*command, "--help").out


def test_help_imports_nothing_heavy():
    code = (
        "import sys, icssim.cli.startup as startup; startup.register_commands();"
        "print({'numpy', 'pandas', 'pydantic', 'yaml'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_version_and_completion(cli, monkeypatch):
    assert cli("--version").out == f"icssim {icssim.__version__}\n"
    for name, value in {
        "_ICSSIM_COMPLETE": "complete_bash",
        "COMP_WORDS": "icssim run --sch",
        "COMP_CWORD": "2",
    }.items():
        monkeypatch.setenv(name, value)
    assert cli().out.split() == ["--schedule"]


def test_every_public_name_exists():
    assert all(getattr(icssim, name) for name in icssim.__all__)


def test_the_json_of_a_run(cli):
    run = cli("run", "--schedule", "semi-sequential", "--deadline", "30s", "--seed", 5, "--json")
    result = run.json
    assert {key: result["counts"][key] for key in ("signatures", "verifications", "messages")} == {
        "signatures": 21,
        "verifications": 42,
        "messages": 41,
    }
    times = result["time_ms"]
    assert (
        times["min"]
        < times["p50"]
        < times["p95_ci95"][0]
        < times["p95"]
        < times["p95_ci95"][1]
        < times["p99"]
        < times["max"]
    )
    assert result["closed_form_ms"] is None  # the slowest phone sits some phases out
    assert result["critical_path"]["total_ms"] == pytest.approx(times["mean"], rel=0.01)
    assert (result["completed"], result["advantage"], result["seed"], result["version"]) == (
        1,
        0,
        5,
        icssim.__version__,
    )
    assert (result["deadline"]["probability"], result["deadline"]["verdict"]) == (1, "fits")
    assert [(user["device"], user["contract_level"]) for user in result["per_user"]][1] == ("nokia-e50", 10)
    assert result["scenario"]["channel"] == "bluetooth-2009"
    assert any("tail is assumed" in note for note in result["notes"])
    assert (run.err, result) == ("", icssim.run(schedule="semi-sequential", deadline="30s", seed=5).to_dict())


def test_cpu_waiting_and_channel_times_add_up_in_the_trace():
    result = icssim.run(device="x86-server", algorithm="rsa-2048", replications=1, schedule="semi-sequential")
    trace = result.trace.assign(length=lambda table: table["end_ms"] - table["start_ms"])
    sending, total = trace["kind"] == "transfer", result.time_ms["mean"]
    cpu = trace[~sending].groupby("user")["length"].sum()
    assert list(result.per_user["cpu_ms"]) == pytest.approx(list(cpu))
    assert list(result.per_user["waiting_ms"]) == pytest.approx(list(total - cpu))
    assert result.to_dict()["channel_busy_share"] == pytest.approx(trace[sending]["length"].sum() / total)


@pytest.mark.parametrize(("deadline", "code"), [("22.176s", 0), ("22.175s", 1)])
def test_check_exits_1_unless_it_fits(cli, deadline, code):
    flags = ("--device", "generic-2009", "--channel", "bluetooth-600ms")
    assert cli("run", *flags, "--deadline", deadline, "--check").code == code


def test_the_trace_file(cli):
    cli(
        "run",
        "--users",
        2,
        "--prolongations",
        1,
        "--device",
        "generic-2009",
        "--rtt",
        "600",
        "--trace",
        "t.csv",
    )
    assert Path("t.csv").read_text().splitlines() == [
        "kind,start_ms,end_ms,user,peer,signatures,reply",
        "create,0.0,360.0,1,,1:1,",
        "create,0.0,360.0,2,,2:1,",
        "transfer,360.0,960.0,1,2,1:1,2:1",
        "verify,960.0,988.8,1,,2:1,",
        "verify,960.0,988.8,2,,1:1,",
    ]


def test_a_flag_wins_and_a_path_is_relative_to_its_file(cli):
    Path("study").mkdir()
    Path("study/d.yaml").write_text(
        "states: {a: {rsa-1024: {sign: 5, verify: 1}}, b: {rsa-1024: {sign: 50, verify: 1}}}"
    )
    Path("study/s.yaml").write_text(
        "schedule: parallelized\nusers: 2\nvalidity: 8 h\nrisk: 4 h\nalgorithm: rsa-1024\n"
        "devices: [./d.yaml]\nchannel: ideal\n"
    )
    assert cli("run", "study/s.yaml", "--json").json["time_ms"]["mean"] == 12
    assert (
        cli("run", "study/s.yaml", "--prolongations", 3, "--state", "a", "--state", "B", "--json").json[
            "time_ms"
        ]["mean"]
        == 153
    )


def test_the_comparison_lists_the_four_schedules(cli):
    run = cli("run", "--schedule", "all", "--plot", "all.png")
    names = [line.split()[0] for line in run.out.split("\n\n")[2].splitlines()[2:]]
    assert names == list(icssim.compare(replications=2).table["schedule"])
    assert Path("all.png").read_bytes().startswith(b"\x89PNG")
    assert "\x1b" not in run.out + run.err


def test_the_timeline_has_a_lane_per_user_and_a_bar_per_task():
    result = icssim.run(prolongations=2)
    figure = result.plot()
    (axes,) = figure.axes
    assert isinstance(figure, Figure)
    assert [label.get_text().split("\n")[0] for label in axes.get_yticklabels()] == [
        "user 1",
        "user 2",
        "user 3",
        "channel",
    ]
    assert (len(axes.collections[0].get_paths()), axes.get_xlabel()) == (len(result.trace), "time (s)")
    assert len(axes.collections[1].get_segments()) == result.trace["critical"].sum()


def test_ratios_follow_their_definitions(cli):
    rows = cli("ratios", "generic-2009", "nokia-e50", "--users", 3, "--prolongations", 10, "--json").json
    generic, e50 = (
        next(row for row in rows if (row["device"], row["algorithm"]) == (name, "rsa-1024"))
        for name in ("generic-2009", "nokia-e50")
    )
    expected = {
        "inner": 0.08,
        "outer": 7.2,
        "cost_indicator": 10 * 7.2 * 1.16,
        "prolongation_ms": 417.6,
        "semi_sequential_round_ms": 360 + 3 * 28.8,
        "piggybacked_prolongation_ms": 360 + 4 * 28.8,
        "signature_share": 0.7,
    }
    assert {key: generic[key] for key in expected} == pytest.approx(expected)
    assert e50["inter_device"] == pytest.approx(45.3 * 7.19 / 360)
    ecdsa = next(row for row in rows if row["algorithm"] == "ecdsa-256")
    assert (ecdsa["outer"], ecdsa["inter_algorithm"]) == pytest.approx((1.9, 66.5))


@pytest.mark.parametrize(("statistic", "inner"), [("median", 0.1), ("mean", 0.05), ("min", 0.2)])
def test_ratios_are_of_medians_unless_asked(tmp_path, statistic, inner):
    (tmp_path / "d.yaml").write_text("states: {s: {rsa-512: {create: {samples: [5, 10, 45]}, verify: 1}}}")
    assert icssim.ratios(tmp_path / "d.yaml", statistic=statistic)["inner"][0] == pytest.approx(inner)


@pytest.mark.parametrize(
    ("spellings", "name", "signature", "key", "strength"),
    [
        ("RSA2048 rsa_2048", "rsa-2048", 256, 272, 112),
        ("RSA512", "rsa-512", 64, 80, None),
        ("P-256 secp256r1 prime256v1 nistp256 ECDSA256 ECDSA-secp256r1", "ecdsa-256", 64, 65, 128),
        ("secp256k1", "ecdsa-secp256k1", 64, 65, 128),
        ("brainpoolP256r1", "ecdsa-brainpoolp256r1", 64, 65, 128),
        ("P-521", "ecdsa-521", 132, 133, 256),
        ("Ed25519", "ed25519", 64, 32, 128),
        ("ML-DSA-44 mldsa44", "ml-dsa-44", 2420, 1312, 128),
        ("Falcon-512 FN-DSA-512", "falcon-512", 666, 897, 128),
        ("SLH-DSA-SHA2-128s", "slh-dsa-sha2-128s", 7856, 32, 128),
        ("Dilithium2", "dilithium2", None, None, None),
    ],
)
def test_the_algorithm_catalogue(spellings, name, signature, key, strength):
    for found in map(lookup, spellings.split()):
        assert (found.name, found.signature_bytes, found.public_key_bytes, found.strength_bits) == (
            name,
            signature,
            key,
            strength,
        )


@pytest.mark.parametrize("name", [*bundled(Device), *bundled(Channel)])
def test_every_bundled_figure_has_a_source(cli, name):
    shown = cli("profile", "show", name, "--json").json
    assert (shown["name"], bool(shown["source"]), bool(shown["description"])) == (name, True, True)
    assert all(figure["source"] for figure in shown.get("entries", []) + shown.get("pairs", []))
    assert name in cli("profile", "show", name).out


def test_the_starter_runs_and_is_not_overwritten(cli):
    assert cli("init", "study").code == 0
    assert cli("run", "study/scenario.yaml", "--check").code == 0
    Path("study/scenario.yaml").write_text("mine")
    assert (cli("init", "study").code, Path("study/scenario.yaml").read_text()) == (2, "mine")


def test_the_schemas_accept_the_bundled_files_and_refuse_a_misspelt_key(cli):
    cli("init")
    files = {
        "scenario": [
            Path("scenario.yaml"),
            bundled_scenarios()["three-phones"],
            bundled_scenarios()["dtls-raw-key"],
        ],
        "sweep": list(bundled_scenarios().values()),
        "device": [
            Path("my-device.yaml"),
            *(path for path in bundled(Device).values() if path.stat().st_size < 9000),
        ],
        "channel": list(bundled(Channel).values()),
    }
    for kind, paths in files.items():
        schema = json.loads(Path(f"schemas/{kind}.json").read_text())
        assert schema == cli("schema", kind).json
        for path in paths:
            jsonschema.Draft202012Validator(schema).validate(data := yaml.safe_load(path.read_text()))
        assert not jsonschema.Draft202012Validator(schema).is_valid(data | {"nmae": "x"})


def test_without_an_algorithm_a_device_uses_one_that_it_has():
    result = icssim.run(device="nrf52840", replications=2)
    assert result.to_dict()["scenario"]["algorithm"] == "ecdsa-256"
    assert "No algorithm was named" in result.notes[0]


def test_a_timeout_without_its_unit_is_warned_of(cli):
    assert cli("run", "--loss", "5%", "--timeout", 1).err.startswith(
        "warning: The timeout of 1 ms is shorter"
    )
    assert cli("run", "--loss", "5%", "--timeout", "1s").err == ""
