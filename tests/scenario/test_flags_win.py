"""What the user said is what runs: a flag wins over the file, and nothing is dropped in silence."""

from pathlib import Path

import pytest
import typer
import yaml
from helpers import device

import icssim
from icssim.base.errors import InputError
from icssim.cli.app import app
from icssim.cli.startup import register_commands

# Ann creates, the two swap in one round trip, and Bob verifies: 100 + 20 + 10 ms.
PAIR = {
    "devices": {"ann": "board.yaml", "bob": "board.yaml"},
    "algorithm": "rsa-1024",
    "channel": "wire.yaml",
    "steps": [
        {"at": "ann", "do": "create"},
        {"from": "ann", "to": "bob", "bytes": 8, "reply": 8},
        {"at": "bob", "do": "verify"},
    ],
}
LINKED = {"channel": None, "links": [{"between": ["ann", "bob"], "rtt": 20, "loss": 0, "timeout": 5}]}
TIMES = "states: {idle: {rsa-1024: {create: 100, verify: 10}}}\n"


@pytest.fixture
def file(cli):
    """Writes `s.yaml` with these further keys."""
    Path("board.yaml").write_text(TIMES)
    Path("metered.yaml").write_text(TIMES + "power: {busy: 2 W, idle: 0 W, radio: 0 W}")
    Path("wire.yaml").write_text("rtt: 20")
    Path("slow.yaml").write_text("rtt: 500")

    def write(**keys):
        Path("s.yaml").write_text(yaml.safe_dump({k: v for k, v in (PAIR | keys).items() if v is not None}))
        return "s.yaml"

    return write


@pytest.mark.parametrize(
    ("paths", "flags", "expected_ms"),
    [
        ({"link.rtt": 1}, "--rtt 1s", 1110),
        ({"Link.RTT": 1}, "--channel slow.yaml", 610),
        ({"link.interval": "15 ms"}, "--rtt 1s", 1110),
        ({"link.rtt": 1}, "--loss 0", 111),
        ({"speed.ann": 0.1}, "--set speed=2", 75),
        ({"speed.create": 0.1}, "--set speed=2", 75),
        ({"speed.ann.create": 0.1}, "--set speed.1=2", 80),
        ({"speed.ann": 0.1, "speed.bob": 0.1}, "--set speed.create=2", 170),
        ({"speed": 0.1}, "--set speed.ann=2", 170),
        ({"speed.ann": 0.1}, "--set speed.create=2 --set speed.ann.create=4", 55),
    ],
)
def test_a_flag_wins_over_the_files_set(cli, file, paths, flags, expected_ms):
    run = cli("run", file(set=paths), *flags.split(), "--json")
    assert run.json["time_ms"]["mean"] == pytest.approx(expected_ms)


@pytest.mark.parametrize(("keys", "prefix"), [({}, "link"), (LINKED, "links.1"), (LINKED, "links.bob-ann")])
def test_flags_on_loss_win_on_every_link(file, keys, prefix):
    paths = {f"{prefix}.loss": 0, f"{prefix}.timeout": 1, f"{prefix}.retries": 99}
    result = icssim.run(file(**keys, set=paths), loss="50%", timeout="1 s", retries=1, replications=4000)
    assert result.to_dict()["completed"] == pytest.approx(0.75, abs=0.03)
    assert result.time_ms["mean_if_completed"] == pytest.approx(130 + 1000 / 3, rel=0.1)


def test_the_files_loss_outlasts_a_new_channel(file):
    lossy = file(set={"link.loss": "100%", "link.timeout": 1, "link.retries": 0})
    assert icssim.run(lossy, rtt="1 s").to_dict()["completed"] == 0


def test_loss_and_its_timeout_may_come_from_either_side(file):
    result = icssim.run(file(set={"link.timeout": "1 s"}), loss="50%", replications=4000)
    assert result.time_ms["mean"] == pytest.approx(1130, rel=0.1)


def test_a_flags_device_keeps_the_power_that_it_states(file):
    scenario = file(set={"power.busy": "1 W", "power.idle": "0 W", "power.radio": "0 W"})
    assert list(icssim.run(scenario, device="metered.yaml").per_user["computing_mj"]) == [200, 20]
    assert list(icssim.run(scenario, device="ann=metered.yaml").per_user["computing_mj"]) == [200, 10]
    assert list(icssim.run(scenario, device="board.yaml").per_user["computing_mj"]) == [100, 10]


def test_every_study_takes_the_flag(file):
    scenario = file(set={"link.rtt": 1, "speed.ann": 0.1})
    assert list(icssim.sweep(scenario, rtt=[100, 200], set={"speed": 1})["mean_ms"]) == [210, 310]
    assert icssim.plan(scenario, rtt="10 s", deadline="5 s").best is None
    [crossing] = icssim.break_even(scenario, vary="rtt=1ms..2s", deadline="2 s").crossings
    assert crossing["value"] == pytest.approx(990, rel=1e-3)
    [crossing] = icssim.break_even(scenario, vary="speed=1..10", deadline="56 ms").crossings
    assert crossing["value"] == pytest.approx(2, rel=1e-3)


@pytest.mark.parametrize(
    ("keys", "given"),
    [
        ({"set": {"link.rtt": [1, 2]}}, {"rtt": 40}),
        ({"set": {"speed.1": [1, 2]}, "channel": None, "rtt": 40}, {"set": {"speed.ann": 1}}),
        ({"channel": None, "rtt": [1, 2]}, {"set": {"link.rtt": 40}}),
    ],
)
def test_a_files_axis_that_a_flag_overrides_leaves_one_row(file, keys, given):
    assert list(icssim.sweep(file(**keys), **given)["mean_ms"]) == [150]
    assert len(icssim.sweep(file(**keys))) == 2


@pytest.mark.parametrize(
    ("keys", "command", "message"),
    [
        ({}, "sweep --set speed.bob=0.1,1 --set speed.2=1", "another spelling of speed.bob"),
        ({}, "plan --deadline 1s --set speed.create=1 --set speed.sign=2", "another spelling"),
        ({"set": {"speed.1": 1, "speed.ann": 2}}, "run", "another spelling"),
        ({}, "run --rtt 1s --set link.rtt=2s", "--rtt gives this number too"),
        (LINKED, "run --loss 1% --set links.1.loss=0", "--loss gives this number too"),
        (LINKED, "run --rtt 1s", "would carry no message"),
        (LINKED, "sweep --channel lan,wifi", "would carry no message"),
        ({}, "run --channel internet --timeout 1s", "TCP keeps its own timers"),
        ({}, "run --channel internet --set link.retries=0", "TCP keeps its own timers"),
        ({}, "run --algorithm rsa-2048 --algorithm rsa-1024", "--algorithm is given 2 times"),
        ({}, "run --cold-start --no-cold-start", "only one of --cold-start and --no-cold-start"),
        ({}, "run --device ann=board.yaml --device ann=metered.yaml", "twice for ann"),
        ({}, "run --state ann=idle --state 1=idle", "twice for ann"),
    ],
)
def test_what_could_not_all_run_is_refused(cli, file, keys, command, message):
    name, *flags = command.split()
    run = cli(name, file(**keys), *flags)
    assert (run.code, run.out) == (2, "")
    assert message in run.err


def test_a_timeout_may_serve_only_some_of_the_channels_compared(file):
    table = icssim.sweep(file(), channel=["internet", "wire.yaml"], loss="1%", timeout="1 s", replications=10)
    assert list(table["error"]) == ["", ""]


def test_no_option_of_any_command_keeps_only_its_last_value(cli):
    register_commands()
    top = typer.main.get_command(app).commands
    commands = {name: each for name, each in top.items() if name != "profile"}
    commands |= {f"profile {name}": each for name, each in top["profile"].commands.items()}
    single = [
        (name, option.opts[0])
        for name, command in commands.items()
        for option in command.params
        if option.param_type_name == "option" and not option.is_flag and not option.multiple
    ]
    assert len(single) > 100
    for name, flag in dict(single).items():
        assert f"{flag} is given 2 times" in cli(*name.split(), flag, "1", f"{flag}=2").err


@pytest.mark.parametrize("everyone", ["all", "ALL"])
@pytest.mark.parametrize("step", [{"at": None, "do": "create"}, {"from": None, "to": "hub", "bytes": 1}])
def test_all_is_never_taken_for_a_party(everyone, step):
    keys = {"device": device(), "algorithm": "rsa-1024", "rtt": 10}
    first = {"from": "hub", "to": ["a", "b"], "bytes": 1}
    with pytest.raises(InputError, match="only `to` takes `all`"):
        icssim.run(**keys, steps=[first, {key: value or everyone for key, value in step.items()}])
    result = icssim.run(**keys, steps=[first, first | {"to": everyone}])
    assert (list(result.per_user["name"]), result.counts["messages"]) == (["hub", "a", "b"], 4)
    with pytest.raises(InputError, match="`all` alone"):
        icssim.run(**keys, steps=[first | {"to": ["a", everyone]}])


def test_a_power_that_is_set_replaces_the_profiles_finer_figures(file):
    Path("board.yaml").write_text(
        "power: {busy: 9 W, radio: 9 W, radios: {linear: 7 W}}\n"
        "states: {idle: {rsa-1024: {create: {mean: 100, power: 5 W}, verify: 10, "
        "first: {create: {mean: 200, power: 6 W}}}}}"
    )
    Path("wire.yaml").write_text("link: {type: linear, latency: 10 ms, per_byte: 0 ms}")
    users = icssim.run(file(), cold_start=True, set={"power.busy": "1 W", "power.radio": "1 W"}).per_user
    assert list(users["computing_mj"]) == pytest.approx([200, 10])
    assert list(users["radio_mj"]) == pytest.approx(list(users["radio_ms"]))
    assert list(icssim.run(file()).per_user["computing_mj"]) == pytest.approx([500, 90])


def test_a_varied_path_wins_as_a_flag_does(file):
    scenario = file(set={"speed": 5, "speed.ann": 0.1})
    [crossing] = icssim.break_even(scenario, vary="speed=1..10", deadline="75 ms").crossings
    assert crossing["value"] == pytest.approx(2, rel=1e-3)
    [crossing] = icssim.break_even(
        scenario, set={"speed": 1}, vary="speed.ann=1..10", deadline="80 ms"
    ).crossings
    assert crossing["value"] == pytest.approx(2, rel=1e-3)
