"""On the profile that a fit wrote, the measured scenarios take the times that were fitted."""

import json
from pathlib import Path

import pytest
from helpers import device

import icssim

pytestmark = pytest.mark.usefixtures("cli")


def write_runs(times, keys):
    for count, own in enumerate(keys, 1):
        steps = [
            {"at": "a", "do": "create", "times": count},
            {"from": "a", "to": "b", "bytes": 10, "reply": 10},
        ]
        scenario = {"algorithm": "ecdsa-256", "device": "nrf52840", "rtt": "10 ms", "steps": steps}
        Path(f"s{count}.yaml").write_text(json.dumps(scenario | own))
    rows = "".join(f"s{count}.yaml,{time},1\n" for count, time in enumerate(times, 1))
    Path("runs.csv").write_text("scenario,time_ms,energy_mj\n" + rows)


@pytest.mark.parametrize("fit", ["speed", "speed.create", "speed.a", "speed.a.create"])
@pytest.mark.parametrize("path", ["speed", "speed.create", "speed.a", "speed.1.sign"])
def test_a_set_speed_multiplies_the_fitted_one(fit, path):
    write_runs([50, 90, 130], [{"set": {path: 2}}] * 3)
    icssim.calibrate("runs.csv", "fitted.yaml", fit=fit)
    assert icssim.run("s3.yaml", device="fitted.yaml").time_ms["mean"] == pytest.approx(130, rel=1e-4)


def test_runs_at_different_speeds_find_the_one_device():
    write_runs([80 + 10, 2 * 40 + 10, 3 * 20 + 10], [{"set": {"speed": speed}} for speed in (1, 2, 4)])
    start = device(20, 20, algorithm="ecdsa-256")
    fitted = icssim.calibrate("runs.csv", fit="speed", device=start).to_dict()
    assert [run["predicted_ms"] for run in fitted["runs"]] == pytest.approx([90, 90, 70], rel=1e-4)


@pytest.mark.parametrize(
    ("fit", "keys"),
    [
        ("power.base.a", {"set": {"power.base": "1 mW"}}),
        ("link.timeout", {"loss": "10%", "timeout": "1 s"}),
        (None, {"set": {"link.latency": "1 ms"}}),
        (None, {"set": {"Link.Delay": "1 ms"}}),
        (None, {"loss": "10%", "timeout": "1 s"}),
    ],
)
def test_what_would_replace_a_fitted_number_is_refused(fit, keys):
    write_runs([50, 90], [{}, keys])
    with pytest.raises(icssim.InputError, match=r"line 3: .*the scenario sets"):
        icssim.calibrate("runs.csv", fit=fit)
