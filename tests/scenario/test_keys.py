"""A scenario key is declared once; and keys as people type them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import channel, device

import icssim
from icssim.profiles.device import Device
from icssim.protocols.fairness import unfair_releases
from icssim.scenario import load_scenario

ROOT = Path(__file__).parents[2]
NEW_KEYS = """
    patience: values.Milliseconds | None = key("A wait.", flag="TIME", unit="_ms", only_with="schedule")
    tune: dict[str, str] | None = key("Paths.", flag="PATH=VALUE", shape=Shape.PATHS)


KEYS:"""
NEW_SCHEDULE = """
from icssim.protocols.schedules.schedule import Schedule

class OneByOne(Schedule):
    name = "piggybacked-in-name-only"

    def moves(self, signing, handover):
        signing.create(1, 1)
        signing.create(2, 1)
        signing.send(1, 2, [(1, 1)])
        signing.send(2, 1, [(2, 1)])
        signing.verify()
"""


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """The command line of a copy of icssim, with two more keys in one file and a schedule in another."""
    folder = tmp_path_factory.mktemp("extended")
    for name in ("icssim", "scenarios", "device_profiles"):
        shutil.copytree(ROOT / name, folder / name)
    keys = folder / "icssim/scenario/keys.py"
    keys.write_text(keys.read_text().replace("\n\nKEYS:", NEW_KEYS))
    (folder / "icssim/protocols/schedules/one_by_one.py").write_text(NEW_SCHEDULE)

    def run(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "icssim", *arguments], cwd=folder, capture_output=True, text=True
        )

    return run


def test_a_new_key_is_a_flag_and_an_axis_and_changes_no_fingerprint_at_its_default(extended):
    rows = json.loads(extended("sweep", "--patience", "1s,2s", "--tune", "a.b=1..2", "--json").stdout)
    assert [(row["patience_ms"], row["a.b"]) for row in rows] == [
        (1e3, "1"),
        (1e3, "2"),
        (2e3, "1"),
        (2e3, "2"),
    ]
    assert len({row["fingerprint"] for row in rows}) == 4
    [row] = json.loads(extended("sweep", "--json").stdout)
    assert row["fingerprint"] == icssim.sweep()["fingerprint"][0]


def test_a_new_key_has_its_scope(extended):
    assert "has no meaning with `protocol`" in extended("run", "--protocol", "llk", "--patience", "1s").stderr


def test_a_new_schedule_runs_its_own_moves_and_a_new_key_is_recorded(extended):
    flags = ["--schedule", "piggybacked-in-name-only", "--users", "2", "--prolongations", "1"]
    result = json.loads(extended("run", *flags, "--patience", "1s", "--json").stdout)
    assert (result["counts"]["messages"], result["closed_form_ms"]) == (2, None)
    assert result["scenario"]["patience_ms"] == 1000


STEPS = [{"at": "wallet", "do": "create"}, {"from": "wallet", "to": "till"}, {"at": "till", "do": "verify"}]
TWO_STATES = {"idle": {"create": 100, "verify": 10}, "busy": {"create": 300, "verify": 30}}


@pytest.fixture
def payment(tmp_path):
    states = {state: {"rsa-1024": times} for state, times in TWO_STATES.items()}
    (tmp_path / "phone.yaml").write_text(json.dumps({"states": states}))
    (tmp_path / "fast.yaml").write_text(json.dumps({"states": {"idle": {"rsa-1024": {"create": 1}}}}))

    def write(**keys):
        (tmp_path / "pay.yaml").write_text(
            json.dumps({"algorithm": "rsa-1024", "rtt": 0, "steps": STEPS, **keys})
        )
        return "pay.yaml"

    return write


@pytest.mark.parametrize(
    ("keys", "flags", "expected"),
    [
        ({"device": "phone.yaml"}, [], 110),
        ({"device": "phone.yaml", "users": 2}, [], 110),
        ({}, ["--device", "phone.yaml"], 110),
        ({}, ["--device", "till=phone.yaml", "--device", "wallet=fast.yaml"], 11),
        ({"device": "phone.yaml"}, ["--device", "wallet=fast.yaml"], 11),
        ({"device": "phone.yaml"}, ["--state", "wallet=busy"], 310),
        ({"device": "phone.yaml"}, ["--state", "2=busy"], 130),
        ({"device": "phone.yaml", "states": {"till": "busy"}}, [], 130),
        ({"device": "phone.yaml", "states": {"till": "busy"}}, ["--state", "wallet=busy"], 330),
        ({"device": "phone.yaml", "state": "busy"}, ["--state", "wallet=idle"], 130),
        ({"device": "phone.yaml", "states": ["busy", "busy"]}, ["--state", "till=idle"], 310),
        ({"devices": {"wallet": "phone.yaml", "till": "phone.yaml"}}, ["--state", "wallet=busy"], 310),
    ],
)
def test_devices_and_states_by_party(cli, payment, keys, flags, expected):
    assert cli("run", payment(**keys), *flags, "--json").json["time_ms"]["mean"] == expected


@pytest.mark.parametrize(
    ("keys", "flags", "message"),
    [
        ({"device": "phone.yaml"}, ["--state", "walet=busy"], "did you mean wallet"),
        ({"device": "phone.yaml"}, ["--state", "wallet=busy", "--state", "idle"], "PARTY=STATE"),
        ({"device": "phone.yaml", "states": {"bank": "busy"}}, [], "no party is called 'bank'"),
        ({"device": "phone.yaml", "users": 3}, [], "the parties are wallet, till"),
        ({"devices": ["phone.yaml", "phone.yaml"]}, [], "say whose each device is"),
        ({}, ["--device", "till=phone.yaml"], "wallet has no device"),
    ],
)
def test_a_mistake_about_parties_is_named(cli, payment, keys, flags, message):
    assert message in cli("run", payment(**keys), *flags).err


def test_a_partys_state_can_be_an_axis(cli, payment):
    rows = cli("sweep", payment(device="phone.yaml"), "--state", "wallet=idle,busy", "--json").json
    assert [row["mean_ms"] for row in rows] == [110, 310]


def test_a_state_may_have_an_equals_sign_in_its_name():
    phone = Device.model_validate({"name": "p", "states": {"load=high": {"rsa-1024": TWO_STATES["busy"]}}})
    assert load_scenario(device=phone, state="load=high").parties[0].state == "load=high"


def test_whole_numbers_may_have_an_exponent(tmp_path):
    (tmp_path / "s.yaml").write_text(
        "replications: 1e3\nseed: 2.5E+2\nretries: 1e1\nalgorithm: rsa-1024\n"
        "device: nokia-e50\nchannel: ideal\n"
        "steps: [{from: a, to: b, bytes: 1e2, times: 1e1, id: 1e1}]\n"
    )
    settings = load_scenario(tmp_path / "s.yaml").settings
    assert (settings.replications, settings.seed, settings.retries) == (1000, 250, 10)
    assert (settings.steps[0].bytes, settings.steps[0].times, settings.steps[0].id) == (100, 10, "1e1")
    assert channel(1, retries="1e2").retries == 100
    assert list(icssim.sweep(device=device(), replications="1e1..3e1:1e1")["replications"]) == [10, 20, 30]
    with pytest.raises(icssim.InputError, match="whole number"):
        load_scenario(replications="1.25e1")


def test_a_graph_without_levels_is_not_called_fair():
    with pytest.raises(icssim.InputError, match="neither fair nor unfair"):
        unfair_releases(load_scenario("dtls-raw-key").graph())
