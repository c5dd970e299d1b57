"""A battery for everyone, and one for a party."""

import shlex

import pytest

import icssim
from icssim.studies.invocation import Call

SCENARIO = """
schedule: parallelized
prolongations: 2
algorithm: ecdsa-256
channel: internet
devices: {ann: phone-big, bob: phone-little, cy: phone-big}
replications: 5
"""
BOTH = "battery: 1 kJ\nbatteries: {bob: 2 kJ}\n"


@pytest.fixture
def scenario(tmp_path):
    def write(batteries=""):
        path = tmp_path / "scenario.yaml"
        path.write_text(SCENARIO + batteries)
        return str(path)

    return write


def capacities_kj(record):
    return [
        user["signings_per_charge"] and round(user["signings_per_charge"] * user["energy_mj"] / 1e6, 3)
        for user in record["per_user"]
    ]


@pytest.mark.parametrize(
    ("in_file", "flags", "expected"),
    [
        ("", ["bob=2kJ"], [None, 2, None]),
        ("", ["bob=2kJ", "3=1 Wh"], [None, 2, 3.6]),
        ("", ["bob=2kJ", "1kJ"], [1, 2, 1]),
        (BOTH, [], [1, 2, 1]),
        (BOTH, ["ann=3kJ"], [3, 2, 1]),
        (BOTH, ["2=3kJ"], [1, 3, 1]),
        (BOTH, ["4kJ"], [4, 4, 4]),
        (BOTH, ["4kJ", "ann=3kJ"], [3, 4, 4]),
    ],
)
def test_each_party_has_her_own_capacity(cli, scenario, in_file, flags, expected):
    words = [word for flag in flags for word in ("--battery", flag)]
    assert capacities_kj(cli("run", scenario(in_file), *words, "--json").json) == expected


@pytest.mark.parametrize(
    "keys",
    [
        {"battery": "1 kJ", "batteries": {2: "2 kJ"}},
        {"battery": {"ann": "1 kJ", "bob": "2 kJ", "cy": "1 kJ"}},
    ],
)
def test_python_and_its_command_give_the_same(cli, scenario, keys):
    assert capacities_kj(icssim.run(scenario(), **keys).to_dict()) == [1, 2, 1]
    plan = icssim.plan(scenario(), deadline="5 s", schedule="star", timing="lockstep", **keys)
    for command in (Call("run", scenario(), keys).command, plan.command):
        assert capacities_kj(cli(*shlex.split(command)[1:], "--json").json) == [1, 2, 1]


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (["bobb=1kJ"], "no party is called 'bobb'"),
        (["bob=1kJ", "2=2kJ"], "twice for bob"),
        (["1kJ", "2kJ"], "twice for everyone"),
        (["bob=220mAh"], "voltage"),
    ],
)
def test_a_wrong_battery_is_refused(scenario, written, message):
    with pytest.raises(icssim.InputError, match=message):
        icssim.run(scenario(), batteries=written)
