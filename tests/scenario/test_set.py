"""Paths, and `--set`."""

import json
import shlex
from typing import Annotated, Literal

import numpy as np
import pytest
import yaml
from helpers import channel, device

import icssim
from icssim.base.documents import Milliseconds, Model
from icssim.profiles.catalogue import bundled, load
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.profiles.quantities import StepsOf, as_written, quantities_of
from icssim.profiles.timing import Timing
from icssim.scenario import load_scenario

BLE = {"type": "ble", "phy": 1, "packet_bytes": 27, "interval": "50 ms"}
IP = {"type": "ip", "rate": "10 Mbit/s", "rtt": {"mean": 80, "sd": 8}}
RELAY = {
    "algorithm": "rsa-1024",
    "devices": {"wallet": device(100, 10), "Phone": device(40, 4), "server": device(2, 1)},
    "links": [
        {"between": ["wallet", "Phone"], "rtt": 60},
        {
            "between": ["Phone", "server"],
            "channel": channel(link={"type": "linear", "delay": 7, "per_byte": 0}),
        },
    ],
    "steps": [
        {"at": "wallet", "do": "create"},
        {"from": "wallet", "to": "Phone", "bytes": 10},
        {"at": "Phone", "do": "verify"},
        {"at": "Phone", "do": "create"},
        {"from": "Phone", "to": "server", "bytes": 10},
        {"at": "server", "do": "verify"},
    ],
}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, 100 + 30 + 44 + 7 + 1),
        ({"speed": 2}, 50 + 30 + 22 + 7 + 0.5),
        ({"speed.wallet": "4"}, 25 + 30 + 44 + 7 + 1),
        ({"speed.2": 4, "speed": 2}, 50 + 30 + 11 + 7 + 0.5),
        ({"Speed.phone.sign": 4}, 100 + 30 + 14 + 7 + 1),
        ({"speed.verify": 2}, 100 + 30 + 42 + 7 + 0.5),
        ({"links.1.rtt": "0.02 s"}, 100 + 10 + 44 + 7 + 1),
        ({"links.1.one_way": "100%"}, 100 + 60 + 44 + 7 + 1),
        ({"links.server-phone.Per-Byte": "1 ms"}, 100 + 30 + 44 + 17 + 1),
        ({"links.2.latency": 5, "links.2.delay": "none"}, 100 + 30 + 44 + 5 + 1),
    ],
)
def test_a_path_changes_what_it_names(changes, expected):
    assert icssim.run(**RELAY, set=changes).time_ms["mean"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("link", "changes", "edited"),
    [
        (BLE, {"link.delay": "8 ms", "link.interval": "30ms"}, {"delay": 8, "interval": 30}),
        (BLE, {"link.phy": "2", "link.encrypted": "true"}, {"phy": 2, "encrypted": True}),
        (IP, {"link.rtt": 40}, {"rtt": {"mean": 40, "sd": 4}}),
        (IP, {"link.rtt": {"min": 1, "mean": 2, "max": 9}}, {"rtt": {"min": 1, "mean": 2, "max": 9}}),
        (IP, {"link.rate": "1 Mbit/s", "link.transport": "UDP"}, {"rate": "1 Mbit/s", "transport": "udp"}),
    ],
)
def test_setting_a_link_equals_editing_its_file(link, changes, edited):
    by_path = icssim.run(channel=channel(link=link), set=changes, replications=20)
    by_hand = icssim.run(channel=channel(link=link | edited), replications=20)
    assert list(by_path.times_ms) == list(by_hand.times_ms)


def test_round_trips_keep_their_shape_and_their_pairs_in_proportion():
    keys = {"device": device(0, 0), "replications": 50}
    trips = channel({"samples": [10, 30]}, pairs={"phone": {"phone": {"min": 1, "median": 4, "mean": 5}}})
    before = icssim.run(**keys, channel=trips).times_ms
    after = icssim.run(**keys, channel=trips, set={"link.rtt": 60}).times_ms
    assert np.allclose(after, 3 * before) and before.std() > 0


def test_speed_reaches_the_closed_form_and_the_spread():
    keys = {"schedule": "parallelized", "rtt": 100, "replications": 50}
    fast = icssim.run(**keys, device=device({"mean": 360, "sd": 40}, 28), set={"speed": 2})
    same = icssim.run(**keys, device=device({"mean": 180, "sd": 20}, 14))
    assert np.allclose(fast.times_ms, same.times_ms)
    assert fast.to_dict()["closed_form_ms"] == pytest.approx(same.to_dict()["closed_form_ms"])


def test_power_is_set_for_all_or_for_one():
    result = icssim.run(**RELAY, set={"power.base.wallet": "2 W", "power.base": "1 W", "power.busy": "0 mW"})
    assert list(result.per_user["energy_mj"]) == pytest.approx([2 * 182, 182, 182])


@pytest.mark.parametrize("path", ["power.radio", "power.radios.lora"])
def test_a_set_power_of_the_radio_holds_on_any_link(path):
    users = icssim.run(device="nrf52840", channel="lora-sf7", replications=2, set={path: "60 mW"}).per_user
    assert list(users["radio_mj"]) == pytest.approx(list(0.06 * users["radio_ms"]))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--channel ble-1m --set link.dealy=5ms", "did you mean link.delay?"),
        ("--channel ble-1m --set interval=5ms", "did you mean link.interval?"),
        ("--channel ble-1m --set link.interval=8ms", "BLE allows multiples of 1.25 ms"),
        ("--channel ble-1m --set link.packet_bytes=300", "give at most 251"),
        ("--channel ble-1m --set link.delay=-1ms", "must not be negative"),
        ("--channel ble-1m --set link.loss=5%", "link.timeout=1s"),
        ("--channel internet --set link.latency=5ms", "give its round trip as `rtt`"),
        ("--channel lora-sf7 --set link.header_bytes=200", "with this value, payload_bytes: a frame holds"),
        ("--rtt 5ms --set link.delay=5ms", "given by round trips"),
        ("--set speed=0", "2 halves the time"),
        ("--set speed=nan", "2 halves the time"),
        ("--set speed=1,2", "expected a factor"),
        ("--set speed=1..2", "for sweep and plan"),
        ("--set speed.9=2", "speed.1"),
        ("--set power.base=30", "the unit is missing"),
        ("--set link.rtt={mean:", "write a duration as in a file"),
        ("--set speed", "write PATH=VALUE"),
    ],
)
def test_a_mistake_is_named(cli, flags, message):
    run = cli("run", *flags.split())
    assert run.code == 2 and message in run.err


def test_a_file_sets_too_and_flags_add_to_it(cli, tmp_path):
    text = "schedule: parallelized\nusers: 2\nprolongations: 1\nalgorithm: rsa-1024\ndevice: nokia-e50\n"
    (tmp_path / "s.yaml").write_text(f"{text}channel: ble-1m\nset:\n  speed: 2\n  link.delay: 1 s\n")
    record = cli("run", "s.yaml", "--set", "Speed=3", "--set", "link.encrypted=yes", "--json").json
    assert record["scenario"]["set"] == {"link.delay": 1000, "link.encrypted": True, "speed": 3}
    (tmp_path / "s.yaml").write_text(f"{text}channel: ble-1m\nset:\n  speed: 2\n  link.phy: 3\n")
    assert "s.yaml, line 9: set.link.phy = '3': no such setting" in cli("run", "s.yaml").err


def test_a_path_is_an_axis_with_a_column_and_a_fingerprint(cli):
    flags = ["--channel", "ieee-802154", "--replications", "5", "--json"]
    rows = cli("sweep", "--set", "link.delay=0s..0.01s:0.01s", "--set", "speed=1,2", *flags).json
    assert [(row["link.delay"], row["speed"]) for row in rows] == [(0, 1), (0, 2), (10, 1), (10, 2)]
    assert len({row["fingerprint"] for row in rows}) == 4
    [same] = cli("sweep", "--set", "speed=2.0", "--set", "link.delay=10", *flags).json
    assert (same["fingerprint"], same["mean_ms"]) == (rows[3]["fingerprint"], rows[3]["mean_ms"])


def test_a_sweep_shows_a_path_with_its_unit(cli, tmp_path):
    paths = {"link.rtt": "20ms..80ms:30ms", "link.rate": ["1 Mbit/s", "9 Mbit/s"]}
    flags = ["--set", "link.rtt=20ms,50ms", "--set", "link.rate=1Mbit/s,9Mbit/s", "--table", "t.md"]
    assert "(link.rtt 20 ms, link.rate 9 Mbit/s)" in cli("sweep", "--channel", "internet", *flags).out
    assert "link.rate (Mbit/s)" in (tmp_path / "t.md").read_text()
    figure = icssim.plot_sweep(icssim.sweep(channel="internet", prolongations=1, set=paths))
    assert figure.axes[0].get_xlabel() == "link.rtt (ms)"
    assert figure.legends[0].get_texts()[0].get_text() == "link.rate = 1 Mbit/s"


def test_a_plan_searches_a_path_and_its_command_repeats_the_choice(cli):
    paths = {"speed": [1, 2], "link.delay": {"samples": [1, "9 ms"]}, "power.base": "3 mW"}
    narrow = {"schedule": "parallelized", "order": "round-robin", "prolongations": 2, "replications": 200}
    plan = icssim.plan(channel="nfc-106", deadline="5 s", set=paths, **narrow)
    again = cli(*shlex.split(plan.command)[1:], "--json").json
    assert plan.best["speed"] == 2
    assert (again["deadline"]["time_ms"], again["energy_mj"]) == (
        plan.best["time_ms"],
        plan.best["energy_mj"],
    )


def test_a_models_numbers_are_found_by_their_declarations():
    class Pigeon(Model):
        type: Literal["pigeon"]
        flight: Timing
        feeding: Annotated[Milliseconds, StepsOf(5)] | None = None
        birds: int = 1
        ringed: bool = False

    found = {name: (each.unit, each.step) for name, each in quantities_of(Pigeon).items()}
    assert found == {"flight": ("ms", None), "feeding": ("ms", 5), "birds": ("", 1)}


@pytest.mark.parametrize("kind", [Channel, Device])
def test_every_bundled_profile_can_be_written_and_read_again(kind):
    for name in bundled(kind):
        profile = load(kind, name)
        again = kind.model_validate(yaml.safe_load(json.dumps(as_written(profile))))
        assert again.model_dump() == profile.model_dump(), name


def test_setting_leaves_the_bundled_profiles_alone():
    load_scenario(device="nrf52840", channel="ble-1m", set={"link.delay": 9, "power.radios.nfc": "1 W"})
    assert load(Channel, "ble-1m").link.delay is None
    assert load(Device, "nrf52840").power.radios["nfc"] is None
