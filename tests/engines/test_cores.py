"""Operations that are ready together run side by side."""

import pytest
from helpers import device

import icssim

FIVE = {"users": 5, "device": "generic-2009", "algorithm": "rsa-1024", "prolongations": 10, "rtt": 0}


@pytest.mark.parametrize("engine", ["batch", "simpy"])
@pytest.mark.parametrize(("cores", "time_ms"), [(1, 4752), (2, 4176), (3, 4176), (4, 3888)])
def test_the_known_answers(cores, time_ms, engine):
    result = icssim.run(**FIVE, set={"cores": cores}, engine=engine).to_dict()
    assert result["time_ms"]["mean"] == pytest.approx(time_ms)
    assert result["per_user"][0]["cpu_ms"] == pytest.approx(4752)
    assert result["closed_form_ms"] in (None, pytest.approx(time_ms))
    assert result["lower_bound"]["time_ms"] <= time_ms + 1e-6
    assert result["critical_path"]["total_ms"] == pytest.approx(time_ms)
    assert result["critical_path"]["waiting_ms"] == 0


def test_a_device_has_its_cores_and_a_path_names_one_party():
    dual = device(100, 50).model_copy(update={"cores": 2})
    steps = [{"at": 1, "do": "create"}, {"at": 1, "do": "verify", "after": []}]
    keys = {"steps": steps, "users": 2, "device": dual, "algorithm": "rsa-1024", "rtt": 0}
    assert icssim.run(**keys).time_ms["mean"] == 100
    assert icssim.run(**keys, set={"cores.1": 1}).time_ms["mean"] == 150
    assert icssim.run(**keys, set={"cores.2": 1}).time_ms["mean"] == 100
    assert list(icssim.sweep(**keys, set={"cores": "1..2"})["mean_ms"]) == [150, 100]
    with pytest.raises(icssim.InputError, match="from 1 to 256"):
        icssim.run(**keys, set={"cores": 0})


def test_a_device_is_idle_only_while_all_its_cores_are():
    phone = device(100, 50, power={"busy": "1 W", "idle": "10 mW"})
    steps = [{"at": 1, "do": "create"}, {"at": 1, "do": "verify", "after": []}, {"wait": 200, "after": []}]
    result = icssim.run(steps=steps, users=2, device=phone, algorithm="rsa-1024", rtt=0, set={"cores": 2})
    user = result.to_dict()["per_user"][0]
    assert [user["cpu_ms"], user["waiting_ms"], user["energy_mj"]] == pytest.approx([150, 100, 151])
