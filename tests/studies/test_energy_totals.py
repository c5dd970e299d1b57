"""A total is given only where every part that took time is known."""

import pytest
from helpers import device

import icssim

ON_LORA = {
    "device": "nrf52840",
    "algorithm": "ecdsa-256",
    "channel": "lora-sf12",
    "battery": "220 mAh at 3 V",
}
ONE_EXCHANGE = {"users": 2, "prolongations": 1, "rtt": 100}


def test_a_radio_of_unknown_power_leaves_no_total():
    result = icssim.run(**ON_LORA)
    described, user = result.to_dict(), result.to_dict()["per_user"][0]
    assert (described["energy_mj"], user["energy_mj"], user["signings_per_charge"]) == (None, None, None)
    assert user["energy_floor_mj"] == pytest.approx(user["computing_mj"] + user["idle_mj"])
    assert described["energy_floor_mj"] == pytest.approx(result.per_user["energy_floor_mj"].sum())
    assert any("power.radios.lora of nrf52840" in note for note in result.notes)
    given = icssim.run(**ON_LORA, set={"power.radios.lora": "14.1 mW"}).to_dict()
    assert given["energy_mj"] == given["energy_floor_mj"] > 50 * described["energy_floor_mj"]


def test_the_bundled_board_has_a_total_on_its_own_radio():
    user = icssim.run(**ON_LORA | {"channel": "ble-1m"}).to_dict()["per_user"][0]
    microjoules = 9.6 * user["cpu_ms"] + 0.0045 * user["waiting_ms"] + 14.1 * user["radio_ms"]
    assert user["energy_mj"] == pytest.approx(microjoules / 1000)
    assert user["signings_per_charge"] == pytest.approx(220 * 3600 * 3 / user["energy_mj"])


@pytest.mark.parametrize(
    ("power", "rtt", "total_mj", "floor_mj"),
    [
        ({"busy": "1 W", "idle": "10 mW", "radio": "100 mW"}, 100, 411, 411),
        ({"busy": "1 W", "radio": "100 mW"}, 100, None, 410),
        ({"idle": "10 mW", "radio": "100 mW"}, 100, None, 11),
        ({"busy": "1 W"}, 0, 400, 400),  # she never waits, and her radio is never on
        ({"base": "2 W"}, 100, 1000, 1000),
        ({}, 100, None, None),
    ],
)
def test_only_a_part_that_took_time_is_missed(power, rtt, total_mj, floor_mj):
    user = icssim.run(device=device(300, 100, power=power), **ONE_EXCHANGE | {"rtt": rtt}).to_dict()[
        "per_user"
    ][0]
    assert (user["energy_mj"], user["energy_floor_mj"]) == (pytest.approx(total_mj), pytest.approx(floor_mj))


def test_a_base_does_not_cover_a_radio_that_is_called_unknown():
    assert icssim.run(**ON_LORA, set={"power.base": "1 mW"}).to_dict()["energy_mj"] is None


def test_a_floor_is_drawn_but_picks_no_winner():
    table = icssim.sweep(schedule="report", users="2..3", prolongations="1,2", **ON_LORA)
    assert table["energy_mj"].isna().all() and (table["energy_floor_mj"] > 0).all()
    figure = icssim.plot_sweep(table, y="energy_floor_mj")
    assert figure.axes[0].get_ylabel() == "floor of the energy of all users (mJ)" and figure.axes[0].lines
    with pytest.raises(icssim.InputError, match="picks no winner"):
        icssim.plot_sweep(table, kind="map", y="energy_floor_mj")
    with pytest.raises(icssim.InputError, match=r"power\.radios\.lora of nrf52840"):
        icssim.plan(minimise="energy", deadline="10 d", prolongations=1, **ON_LORA)


def test_a_sweep_says_whose_energy_it_shows(cli):
    flags = ["--device", "nrf52840", "--algorithm", "ecdsa-256", "--channel", "ble-1m", "--users", "2,3"]
    assert "energy of all users" in cli("sweep", *flags).out
