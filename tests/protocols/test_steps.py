import math

import pytest
from helpers import channel, device, linear, timeline

import icssim
from icssim.scenario.request import bundled_scenarios

MULTIPLY, MESSAGE = 2900, 2000


def agreement(protocol, event, users=5, **keys):
    return icssim.run(protocol=protocol, event=event, users=users, **keys)


@pytest.mark.parametrize("engine", ["simpy", "batch"])
@pytest.mark.parametrize(
    ("protocol", "seconds"),
    [
        ("ake1", (99.0, 55.3, 24.3)),
        ("llk", (25.2, 14.7, 2.0)),
        ("mti-a0", (36.8, 17.6, 2.0)),
        ("tgdh", (51.5,) * 3),
    ],
)
def test_key_agreement_of_five(protocol, seconds, engine):
    times = [
        agreement(protocol, event, engine=engine).time_ms["mean"] / 1000
        for event in ("setup", "join", "leave")
    ]
    assert times == pytest.approx(seconds)


@pytest.mark.parametrize("n", range(2, 19))
def test_limmers_table_1(n):
    """AKE1 as printed, and TGDH with one level more."""
    printed = {"setup": (n * (n - 1) / 2 + 4 * n, n + 1), "join": (2 * n + 7, 3), "leave": (n + 2, 2)}
    for event, (multiplications, messages) in printed.items():
        if (event, n) == ("leave", 2):
            continue  # one member is no group
        assert agreement("ake1", event, n).time_ms["mean"] == multiplications * MULTIPLY + messages * MESSAGE
        levels = math.ceil(math.log2(n + (event != "setup")))
        table = (5 * levels - 5) * MULTIPLY + levels * MESSAGE
        assert agreement("tgdh", event, n).time_ms["mean"] == table + 5 * MULTIPLY + MESSAGE


@pytest.mark.parametrize(("users", "waits"), [(2, True), (3, True), (4, True), (5, False), (8, False)])
def test_the_llk_manager_idles_up_to_four_members(users, waits):
    manager = agreement("llk", "setup", users).per_user.iloc[0]
    assert manager["cpu_ms"] == 2 * (users - 1) * MULTIPLY
    assert (manager["waiting_ms"] > MESSAGE) == waits


def test_without_broadcast_a_message_goes_to_each_member():
    assert agreement("llk", "leave").counts["messages"] == 1
    unicast = agreement("llk", "leave", channel=channel(2 * MESSAGE))
    assert (unicast.counts["messages"], unicast.time_ms["mean"]) == (3, 3 * MESSAGE)


@pytest.mark.parametrize("on", ["bluetooth-600ms", linear(2, 0.1), "lora-sf9"])
def test_parallelized_written_as_steps_gives_the_built_in_time(on):
    steps, after = icssim.Steps(), []
    for _ in range(4):
        created = [steps.do(user, "sign", after=after) for user in (1, 2)]
        if on == "bluetooth-600ms":  # one round trip carries both
            exchange = [steps.send(1, 2, carries=["signature", 16], reply=["signature", 16], after=created)]
        else:
            exchange = [
                steps.send(*pair, carries=["signature", 16], after=created) for pair in ((1, 2), (2, 1))
            ]
        after = [steps.do(user, "verify", after=exchange) for user in (1, 2)]
    keys = {"devices": ["nokia-e50", "nokia-6300"], "algorithm": "rsa-1024", "channel": on}
    built_in = icssim.run(**keys, schedule="parallelized", prolongations=4)
    assert icssim.run(**keys, steps=steps).time_ms["mean"] == built_in.time_ms["mean"]


def test_a_file_of_steps(tmp_path):
    (tmp_path / "card.yaml").write_text(
        "power: {busy: 1 W}\nstates:\n  on:\n    P-256: {sign: 40, prepare: 500}\n    rsa-2048: {verify: 3}\n"
    )
    (tmp_path / "tap.yaml").write_text(
        """
        algorithm: ecdsa-256
        devices: {card: ./card.yaml, gate: card.yaml}
        rtt: 20 ms
        steps:
          - {at: gate, do: verify, algorithm: RSA2048, times: 2, after: [answer, pause]}
          - {at: card, do: prepare, offline: true}
          - {from: gate, to: card, bytes: 32, after: []}
          - {at: card, do: create}
          - {from: card, to: gate, carries: [signature, public-key], id: answer}
          - {wait: 0.1 s, id: pause, after: []}
        """
    )
    result = icssim.run(tmp_path / "tap.yaml")
    assert [row[:3] for row in timeline(result)] == [
        ("prepare", 0, 0),
        ("transfer", 0, 10),
        ("wait", 0, 100),
        ("create", 10, 50),
        ("transfer", 50, 60),
        ("verify", 100, 103),
        ("verify", 103, 106),
    ]
    card = result.per_user.iloc[0]
    assert (card["name"], card["cpu_ms"], card["offline_ms"], card["energy_floor_mj"]) == (
        "card",
        40,
        500,
        540,
    )
    assert result.counts["bytes"] == 32 + 64 + 65


def test_a_builder_follows_the_size_of_the_group():
    def vote(users):
        steps = icssim.Steps()
        signed = [steps.do(user, "create", after=[]) for user in range(2, users + 1)]
        for user, signature in enumerate(signed, 2):
            steps.send(user, 1, carries="signature", after=signature)
            steps.do(1, "verify")
        return steps

    table = icssim.sweep(steps=vote, users="2..5", device=device(100, 10), algorithm="rsa-1024", rtt=100)
    assert list(table["mean_ms"]) == [100 + 50 * (users - 1) + 10 for users in range(2, 6)]


def test_a_flag_replaces_one_named_partys_device(cli):
    result = cli("run", "dtls-raw-key", "--device", "server=x86-server", "--json")
    assert result.code == 2
    assert "step 6.do" in result.err
    assert "x86-server has no operation 'agree'" in result.err


@pytest.mark.parametrize(("name", "size"), [("dtls-raw-key", 1760), ("dtls-certificate", 2701)])
def test_the_dtls_scenarios_have_the_measured_traffic(name, size):
    counts = icssim.run(name).counts
    assert (counts["messages"], counts["bytes"]) == (10, size)


def test_a_dtls_client_verifies_the_certificate_as_well_as_the_handshake():
    trace = icssim.run("dtls-certificate").trace
    assert list(trace.query("kind == 'verify'")["user"]) == [1, 1]


@pytest.mark.parametrize("name", bundled_scenarios())
def test_every_bundled_scenario_runs(name):
    table = icssim.sweep(name, replications=20)
    assert list(table["error"].unique()) == [""]
    assert (table["mean_ms"] > 0).all()


def test_nobody_acts_on_a_message_before_her_copy_has_arrived():
    steps = [{"from": 1, "to": "all"}, {"at": 2, "do": "verify"}, {"at": 3, "do": "verify"}]
    result = icssim.run(steps=steps, users=3, device=device(100, 50), algorithm="rsa-1024", rtt=1200)
    assert timeline(result)[2:] == [("verify", 1200, 1250, 2), ("verify", 1250, 1300, 3)]


def test_a_lone_party_can_abort():
    steps = [{"at": "a", "do": "create", "times": 3}]
    result = icssim.run(steps=steps, devices={"a": device(100)}, algorithm="rsa-1024", rtt=0, abort="a@150")
    assert result.to_dict()["abort"]["wasted_cpu_ms"] == 100
