"""`calibrate --fit`."""

import json
from pathlib import Path

import pytest

import icssim
from icssim.profiles.path_units import quantity_named

pytestmark = pytest.mark.usefixtures("cli")  # for its empty working folder

BOARD = {
    "name": "board",
    "power": {"busy": "10 mW", "radio": "15 mW", "idle": "0 mW"},
    "states": {
        "idle": {"rsa-1024": {"create": {"mean": 60, "sd": 6}, "verify": 9, "first": {"create": 90}}},
        "hot": {"rsa-1024": {"create": {"samples": [100, 140]}, "verify": 20}},
    },
}
SHAPES = [(1, 20, 1), (2, 3000, 2), (4, 50, 0), (5, 400, 3)]  # answered questions, their bytes, signatures
DTLS = """scenario,time_ms,energy_mj,party
dtls-raw-key,259.35,7.88,client
dtls-certificate,341.20,10.17,client
"""


def write_scenarios(**keys):
    Path("board.yaml").write_text(json.dumps(BOARD))
    for index, (questions, size, signatures) in enumerate(SHAPES):
        steps = [{"at": "a", "do": "create"}] * signatures + [{"at": "b", "do": "verify"}] * (4 - index)
        steps += [{"from": "a", "to": "b", "bytes": size}, {"from": "b", "to": "a", "bytes": 20}] * questions
        scenario = {"algorithm": "rsa-1024", "device": "board.yaml", "steps": steps, "replications": 200}
        Path(f"s{index}.yaml").write_text(json.dumps(scenario | keys))


def measure(truth, party="", runs=6):
    """Each row is a single run on other random numbers than the fit's."""
    changes = {path: quantity_named(path).written(value) for path, value in truth.items()}
    lines = ["scenario,time_ms,energy_mj,party"]
    for index in range(len(SHAPES)):
        for run in range(runs):
            result = icssim.run(f"s{index}.yaml", set=changes, replications=1, seed=10 * index + run)
            energies = result.per_user.set_index("name")["energy_mj"]
            energy = energies[party] if party else energies.sum()
            lines.append(f"s{index}.yaml,{result.time_ms['mean']},{energy},{party}")
    Path("runs.csv").write_text("\n".join(lines))


@pytest.mark.parametrize(
    ("keys", "truth", "party"),
    [
        ({"channel": "ieee-802154"}, {"link.per_frame": 4.5}, ""),
        ({"channel": "ieee-802154"}, {"link.per_frame": 4.5, "link.delay": 12, "speed": 0.8}, ""),
        ({"channel": "ble-1m"}, {"link.delay": 70}, ""),  # more than an interval, so beyond a step
        ({"channel": "internet"}, {"link.rtt": 23, "link.rate": 4e5}, ""),
        ({"channel": "bluetooth-2009"}, {"link.rtt": 9}, ""),
        ({"links": [{"between": ["a", "b"], "channel": "nfc-106"}]}, {"links.1.delay": 20}, ""),
        ({"rtt": 5}, {"speed": 1.7}, ""),
        ({"rtt": 5}, {"speed.a.create": 0.5}, ""),
        ({"channel": "ieee-802154"}, {"power.base": 30}, "b"),
        ({"channel": "ieee-802154"}, {"power.busy": 50, "power.radio": 90}, ""),
    ],
    ids=lambda each: ",".join(each) if isinstance(each, dict) else each,
)
def test_known_parameters_come_back_from_noisy_runs(keys, truth, party):
    write_scenarios(**keys)
    measure(truth, party)
    fitted = icssim.calibrate("runs.csv", fit=list(truth)).to_dict()
    assert fitted["separable"] and fitted["rms_residual_" + ("mj" if "power" in next(iter(truth)) else "ms")]
    for path, value in truth.items():
        low, high = fitted["parameters"][path]["ci95"]
        # One draw for each: a whole width is four standard errors, which chance does not explain.
        assert abs(fitted["parameters"][path]["value"] - value) < high - low < 0.4 * value, path


def test_the_interval_of_a_speed_covers_as_often_as_it_claims():
    write_scenarios(rtt=5, replications=2000)
    covered = 0
    for seed in range(30):
        times = icssim.run("s3.yaml", set={"speed": 1.7}, replications=8, seed=seed).times_ms
        Path("runs.csv").write_text("scenario,time_ms\n" + "".join(f"s3.yaml,{time}\n" for time in times))
        low, high = icssim.calibrate("runs.csv", fit="speed").to_dict()["parameters"]["speed"]["ci95"]
        covered += low < 1.7 < high
    assert covered >= 26


def test_the_written_profiles_give_the_predictions_and_keep_the_rest(cli):
    write_scenarios(channel="nfc-424")
    measure({"link.delay": 6, "speed": 2, "power.base": 30}, "a", runs=2)
    run = cli(
        "calibrate", "runs.csv", "--fit", "link.delay,speed", "--fit", "power.base", "-o", "f.yaml", "--json"
    )
    assert run.json["outputs"] == ["f-channel.yaml", "f-device.yaml"]
    again = icssim.run("s3.yaml", channel="f-channel.yaml", device="f-device.yaml")
    last, speed = run.json["runs"][-1], run.json["parameters"]["speed"]["value"]
    assert again.time_ms["mean"] == pytest.approx(last["predicted_ms"], rel=1e-6)
    assert again.per_user["energy_mj"][0] == pytest.approx(last["predicted_mj"], rel=1e-6)
    assert "kbit_per_s: 424" in Path("f-channel.yaml").read_text()
    for keys in ({"state": "hot"}, {"cold_start": True}):
        copy = icssim.run("s3.yaml", device="f-device.yaml", **keys).time_ms["mean"]
        assert copy == pytest.approx(icssim.run("s3.yaml", set={"speed": speed}, **keys).time_ms["mean"])


def test_a_copy_keeps_the_name_that_a_channels_pairs_know():
    Path("s.yaml").write_text(
        "schedule: parallelized\nprolongations: 2\nalgorithm: rsa-1024\n"
        "devices: [nokia-e50, nokia-5800xm]\nchannel: bluetooth-2009\n"
    )
    Path("runs.csv").write_text("scenario,time_ms\ns.yaml,3000")
    icssim.calibrate("runs.csv", "slow.yaml", fit="speed.1")
    assert icssim.run("s.yaml", devices=["slow.yaml", "nokia-5800xm"]).time_ms["mean"] == pytest.approx(3000)


def test_the_dtls_handshakes_predict_each_other_and_two_calls_equal_one():
    Path("runs.csv").write_text(DTLS)
    both = icssim.calibrate("runs.csv", fit="link.per_frame,power.base", channel="ieee-802154")
    icssim.calibrate("runs.csv", "radio.yaml", fit="link.per_frame")
    power = icssim.calibrate("runs.csv", "board.yaml", fit="power.base", channel="radio.yaml")
    assert power.parameters["power.base"] == pytest.approx(both.parameters["power.base"])
    assert both.to_dict()["leave_one_out_rms_ms"] < 0.06 * 259.35
    assert (both.warnings, power.warnings) == ([], [])
    for run in power.runs.itertuples():
        result = icssim.run(run.scenario, channel="radio.yaml", device="board.yaml")
        assert result.time_ms["mean"] == pytest.approx(run.time_ms, rel=0.06)
        assert result.per_user["energy_mj"][0] == pytest.approx(run.energy_mj, rel=0.08)


def test_a_power_that_makes_up_for_wrong_times_is_warned_of():
    Path("runs.csv").write_text(DTLS)
    assert "the simulated times miss" in icssim.calibrate("runs.csv", fit="power.base").warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "Bench\n\nParty;Scenario;Energy (mJ)\nClient;dtls-raw-key;7,88\n\n1;dtls-certificate;10,17\n",
        "scenario\tenergy_J\tparty\ndtls-raw-key\t0.00788\tclient\ndtls-certificate\t0.01017\tclient\n",
        "scenario,party,Energy\ndtls-raw-key,client,7880 µJ\ndtls-certificate,client,10.17mJ\n",
        "scenario,party,time_s,energy [µJ]\ndtls-raw-key,client,,7880\ndtls-certificate,client,,10170\n"
        "dtls-raw-key,,0.26,\n",
    ],
)
def test_energies_as_people_write_them(text):
    Path("clean.csv").write_text(DTLS)
    Path("runs.csv").write_text(text)
    clean = icssim.calibrate("clean.csv", fit="power.base").parameters
    assert icssim.calibrate("runs.csv", fit="power.base").parameters == pytest.approx(clean)


def test_parameters_that_the_runs_cannot_tell_apart_or_that_would_be_negative():
    Path("runs.csv").write_text(DTLS)
    same = icssim.calibrate("runs.csv", fit="speed.client.keygen,speed.server.keygen")
    assert "do not settle" in same.warnings[0] and same.parameters["speed.server.keygen"] == 1
    Path("runs.csv").write_text("scenario,time_ms\ndtls-raw-key,100\ndtls-certificate,130")
    assert "set to 0" in icssim.calibrate("runs.csv", fit="link.delay").warnings[0]
    assert "endless" in icssim.calibrate("runs.csv", fit="speed").warnings[0]


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        (DTLS, "--fit link.perframe", "did you mean link.per_frame?"),
        (DTLS, "--fit link.interval --channel ble-1m", "this is a setting"),
        (DTLS, "--fit speed,Speed", "given twice"),
        (DTLS, "--fit power.radios.lora", "has no effect"),
        (DTLS, "--channel ble-1m", "name what to fit"),
        (DTLS, "--fit speed --no-shared", "leave those flags out"),
        (DTLS, "--fit speed.client,speed.server", "one measured party at a time"),
        (DTLS.replace("client\nd", "clint\nd"), "--fit power.base", "line 2: no party is called 'clint'"),
        (DTLS.replace("10.17", "ten"), "--fit power.base", "line 3"),
        (DTLS.replace("10.17", "10 ms"), "--fit power.base", "line 3"),
        (DTLS.replace("energy_mj", "energy"), "--fit power.base", "has no unit"),
        ("scenario,time_ms\ndtls-raw-key,260", "--fit power.base", "scenario,energy_mj"),
        ("scenario,time_ms\nthree-phones,9000", "--fit speed", "the parties have nokia-5800xm, nokia-e50"),
        (
            "scenario,time_ms\ndtls-raw-key,260\ncontactless-tap,90",
            "--fit link.delay",
            "differ in their channel",
        ),
        ("scenario,time_ms\nmine.yaml,260", "--fit link.rtt", "the scenario sets this path"),
        ("scenario,time_ms\nmine.yaml,260", "--fit speed", "out.yaml: is also an input"),
    ],
)
def test_a_mistake_is_named_and_loses_nothing(cli, rows, flags, message):
    Path("runs.csv").write_text(rows)
    Path("out.yaml").write_text(json.dumps(BOARD))
    Path("mine.yaml").write_text(
        "algorithm: rsa-1024\ndevice: out.yaml\nrtt: 1\nset: {link.rtt: 2}\n"
        "steps: [{at: a, do: create}, {from: a, to: b}]"
    )
    run = cli("calibrate", "runs.csv", *flags.split(), "-o", "out.yaml", "--force")
    assert (run.code, json.loads(Path("out.yaml").read_text())) == (2, BOARD) and message in run.err
