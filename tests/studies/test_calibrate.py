from pathlib import Path

import numpy as np
import pytest
from helpers import linear

import icssim
from icssim.analysis.fitting import fit_parameters
from icssim.studies.calibrate.runs import read_runs

SHAPES = [(2, 20), (2, 900), (6, 50), (10, 400)]  # messages, and bytes in each


def write_scenarios(folder, shapes=SHAPES):
    for index, (messages, size) in enumerate(shapes):
        (folder / f"s{index}.yaml").write_text(
            "algorithm: rsa-1024\ndevices: {a: generic-2009, b: generic-2009}\nchannel: no-such-file.yaml\n"
            f"steps: [{{at: a, do: verify}}, {{from: a, to: b, bytes: {size}, times: {messages}}}]\n"
        )


def write_runs(folder, times):
    (folder / "runs.csv").write_text(
        "scenario,time_ms\n" + "".join(f"s{index}.yaml,{time}\n" for index, time in times)
    )
    return folder / "runs.csv"


def truth(messages, size):
    return 28.8 + messages * (7 + 0.08 * size)


def test_known_parameters_come_back_from_noisy_runs(tmp_path):
    write_scenarios(tmp_path)
    noisy = linear({"mean": 7, "sd": 2}, 0.08)
    runs = [
        (i, time)
        for i in range(4)
        for time in icssim.run(tmp_path / f"s{i}.yaml", channel=noisy, replications=8, seed=i).times_ms
    ]
    fitted = icssim.calibrate(write_runs(tmp_path, runs), tmp_path / "link.yaml").to_dict()
    assert 6 < fitted["latency_ci95"][0] < 7 < fitted["latency_ci95"][1] < 8
    assert 0.075 < fitted["per_byte_ci95"][0] < 0.08 < fitted["per_byte_ci95"][1] < 0.085
    assert fitted["rms_residual_ms"] < fitted["leave_one_out_rms_ms"] < 2 * fitted["rms_residual_ms"]
    again = icssim.run(tmp_path / "s3.yaml", channel=tmp_path / "link.yaml").time_ms["mean"]
    assert again == pytest.approx(fitted["runs"][-1]["predicted_ms"], rel=1e-6)


@pytest.mark.parametrize("noise_grows", [False, True])
def test_the_intervals_cover_at_least_as_often_as_they_claim(noise_grows):
    slopes = np.array([(messages, messages * size) for messages, size in SHAPES] * 4, dtype=float)
    exact, generator = slopes @ [7, 0.08], np.random.default_rng(1)
    covered = []
    for _ in range(300):
        measured = exact + generator.normal(size=16) * (0.03 * exact if noise_grows else 3)
        scale = measured.mean() / slopes.max(axis=0)
        fit = fit_parameters(lambda parameters: slopes @ parameters, measured, scale, np.zeros(2))
        low, high = fit.intervals.T
        covered.append((low <= [7, 0.08]) & (high >= [7, 0.08]))
    assert np.mean(covered, axis=0).min() >= 0.92
    assert np.mean(covered) < 1


def test_a_transfer_hidden_behind_computation_is_fitted_too(tmp_path):
    write_scenarios(tmp_path)
    (tmp_path / "s4.yaml").write_text(
        "algorithm: rsa-1024\ndevices: {a: generic-2009, b: generic-2009}\n"
        "steps: [{at: a, do: create}, {from: a, to: b, bytes: 1000, after: []}]\n"
    )
    runs = [(index, truth(*shape)) for index, shape in enumerate(SHAPES)] + [(4, 360)]
    fitted = icssim.calibrate(write_runs(tmp_path, runs))
    assert (fitted.latency_ms, fitted.per_byte_ms) == pytest.approx((7, 0.08))


def test_runs_that_cannot_tell_the_parameters_apart(cli, tmp_path):
    shapes = [(2, 100), (4, 100), (9, 100)]
    write_scenarios(tmp_path, shapes)
    run = cli(
        "calibrate",
        write_runs(tmp_path, enumerate(truth(*shape) for shape in shapes)),
        "-o",
        "l.yaml",
        "--json",
    )
    assert "warning: these runs do not settle link.latency and link.per_byte" in run.err
    assert (run.json["separable"], run.json["latency_ms"], run.json["per_byte_ms"]) == (
        False,
        pytest.approx(15),
        0,
    )
    assert "do not settle" in Path("l.yaml").read_text()


def test_no_parameter_is_ever_negative(tmp_path):
    write_scenarios(tmp_path)
    fitted = icssim.calibrate(write_runs(tmp_path, [(0, 90), (1, 60)]))
    assert (fitted.per_byte_ms, fitted.latency_ms) == (0, pytest.approx((75 - 28.8) / 2))
    assert "set to 0" in fitted.warnings[0]


def test_the_dtls_runs_fit_exactly_with_a_positive_latency(cli):
    Path("runs.csv").write_text(
        "Bench results\n\nScenario;Time (s)\ndtls-raw-key;0,25935\n\ndtls-certificate;0,3412\n"
    )
    run = cli("calibrate", "runs.csv", "--json")
    crypto = 2 * (18.491 + 18.161) + 20.08 + 21.417 * np.array([1, 2])  # a certificate is verified too
    latency, per_byte = np.linalg.solve([[10, 1760], [10, 2701]], np.array([259.35, 341.20]) - crypto)
    assert latency > 3
    assert [run.json["latency_ms"], run.json["per_byte_ms"]] == pytest.approx([latency, per_byte], rel=1e-4)
    assert (run.json["latency_ci95"], "nothing checks the fit" in run.err) == (None, True)


def test_a_bad_row_names_its_line_and_loses_nothing(cli, tmp_path):
    write_scenarios(tmp_path)
    Path("link.yaml").write_text("old")
    run = cli("calibrate", write_runs(tmp_path, [(0, 50), (9, 60)]), "-o", "link.yaml")
    assert (run.code, "line 3" in run.err, "s9.yaml" in run.err, Path("link.yaml").read_text()) == (
        2,
        True,
        True,
        "old",
    )


def test_the_medium_matters_and_a_poor_fit_says_so(tmp_path):
    network, runs = linear(2000, 1, shared=False, broadcast=True), []
    for index, (protocol, event) in enumerate([("llk", "leave"), ("tgdh", "setup"), ("ake1", "join")]):
        (tmp_path / f"s{index}.yaml").write_text(
            f"protocol: {protocol}\nevent: {event}\nusers: 9\ndevice: nokia-6630"
        )
        runs.append((index, icssim.run(tmp_path / f"s{index}.yaml", channel=network).time_ms["mean"]))
    right = icssim.calibrate(write_runs(tmp_path, runs), shared=False, broadcast=True)
    assert (right.latency_ms, right.per_byte_ms, right.warnings) == (
        pytest.approx(2000),
        pytest.approx(1),
        [],
    )
    wrong = icssim.calibrate(write_runs(tmp_path, [(0, 90_000), *runs[1:]]))
    assert "misses the runs" in wrong.warnings[-1]
    assert "one transfer at a time, without broadcast" in wrong.notes[-1]


def test_runs_come_with_their_lines(tmp_path):
    path = tmp_path / "runs.csv"
    path.write_text("My runs\nTime (s);Scenario\n1,5;a.yaml\n;\n2;b.yaml\n")
    assert read_runs(path, ["time_ms"], None)[["scenario", "time_ms"]].to_dict("index") == {
        3: {"scenario": "a.yaml", "time_ms": 1500},
        5: {"scenario": "b.yaml", "time_ms": 2000},
    }
    for text, cause in (
        ("scenario,time_ms\na,-1", "line 2"),
        ("scenario,time_ms,energy_mj\na,,1\na,-1,", "line 3"),
        ("scenario,time_ms", "no row"),
        ("a,b", "no header"),
    ):
        path.write_text(text)
        with pytest.raises(icssim.InputError, match=cause):
            read_runs(path, ["time_ms"], None)


@pytest.mark.parametrize("fit", [None, "link.latency,link.per_byte"])
@pytest.mark.parametrize(
    "table",
    [
        "scenario,time_ms,energy\ns0.yaml,{},3\ns1.yaml,{},4\n",
        "scenario,time_ms,energy_mj\ns0.yaml,{},n/a\ns1.yaml,{},4\n",
        "scenario,time_ms,energy_mj,party\ns0.yaml,{},3,my board\ns1.yaml,{},4,a\n",
        "scenario,time_ms,energy_mj\ns0.yaml,{},\ns2.yaml,,5\ns1.yaml,{},4\n",
        "scenario,time,energy\n,[ms],[mJ]\ns0.yaml,{},3\ns1.yaml,{},4\n",
    ],
)
def test_energies_that_are_not_fitted_never_stand_in_the_way(tmp_path, table, fit):
    write_scenarios(tmp_path)
    (tmp_path / "runs.csv").write_text(table.format(truth(*SHAPES[0]), truth(*SHAPES[1])))
    fitted = icssim.calibrate(tmp_path / "runs.csv", fit=fit, channel=fit and linear(1, 1))
    assert (fitted.latency_ms, fitted.per_byte_ms) == pytest.approx((7, 0.08))


def test_every_fit_has_the_same_fields(tmp_path):
    (tmp_path / "runs.csv").write_text("scenario,time_ms\ndtls-raw-key,259\ndtls-certificate,341\n")
    (tmp_path / "energies.csv").write_text("scenario,energy_mj\ndtls-raw-key,16\n")
    plain = icssim.calibrate(tmp_path / "runs.csv").to_dict()
    power = icssim.calibrate(tmp_path / "energies.csv", fit="power.base").to_dict()
    assert (list(plain), list(plain["runs"][0])) == (list(power), list(power["runs"][0]))
    assert plain["latency_ms"] == plain["parameters"]["link.latency"]["value"]
    assert [plain["rms_residual_mj"], plain["runs"][0]["party"], plain["runs"][0]["energy_mj"]] == [None] * 3
    assert [power["latency_ms"], power["rms_residual_ms"], power["runs"][0]["time_ms"]] == [None] * 3


def test_runs_without_a_message_fit_no_channel(tmp_path):
    (tmp_path / "s0.yaml").write_text(
        "algorithm: rsa-1024\ndevice: generic-2009\nsteps: [{at: a, do: create}]"
    )
    with pytest.raises(icssim.InputError, match="no scenario sends a message"):
        icssim.calibrate(write_runs(tmp_path, [(0, 400)]))
