import shlex
from dataclasses import replace

import pytest
from helpers import channel, device

import icssim
from icssim.studies import plan as planning


def brute_force(aim="p95_ms", **keys):
    table = icssim.sweep(**{"schedule": "all", "timing": "all", "order": "all"} | keys, closing=True)
    return table[table["verdict"] == "fits"].sort_values(["prolongations", aim], ascending=[False, True])


@pytest.mark.parametrize(
    "keys",
    [
        {"deadline": "20s", "prolongations": 8},
        {"deadline": "9s", "prolongations": "1..9", "order": "round-robin,bounce-back"},
        {
            "deadline": "14s",
            "prolongations": "1..8",
            "device": "generic-2009",
            "rtt": 600,
            "algorithm": "rsa-2048,ecdsa-192",
        },
        {
            "deadline": "6s",
            "prolongations": "1..12",
            "users": 2,
            "timing": "lockstep",
            "loss": "2%",
            "timeout": 700,
        },
    ],
    ids=str,
)
def test_a_plan_equals_brute_force(keys):
    best, expected = icssim.plan(**keys).best, brute_force(**keys).iloc[0]
    assert (best["prolongations"], best["time_ms"]) == (
        expected["prolongations"],
        pytest.approx(expected["p95_ms"]),
    )


def test_the_cheapest_need_not_be_the_fastest():
    keys = {
        "users": 3,
        "device": device(100, 50, power={"busy": "1 W", "radio": "0 W", "idle": "0 W"}),
        "channel": channel(5, shared=False),
        "deadline": "1 h",
    }
    cheapest, fastest = icssim.plan(**keys, minimise="energy").best, icssim.plan(**keys).best
    assert cheapest["energy_mj"] == pytest.approx(brute_force("energy_mj", **keys).iloc[0]["energy_mj"])
    assert cheapest["energy_mj"] < fastest["energy_mj"]
    assert fastest["time_ms"] < cheapest["time_ms"]


def test_the_smallest_risk_has_a_closed_form():
    keys = {
        "schedule": "parallelized",
        "timing": "lockstep",
        "users": 2,
        "device": device(300, 100),
        "rtt": 600,
    }
    best = icssim.plan(**keys, validity="24 h", deadline="48.5 s").best
    assert (best["prolongations"], best["risk_ms"]) == (48, 30 * 60_000)
    assert "ends at 100" in icssim.plan(**keys, validity="24 h", deadline="1 h").notes[0]


def test_strength_picks_the_algorithms(cli):
    found = cli("plan", "--deadline", "40s", "--strength", 112, "--order", "round-robin", "--json").json
    verdicts = {option["algorithm"]: option["verdict"] for option in found["algorithms"]}
    assert verdicts == {"rsa-2048": "fits", "ecdsa-239": "fails", "ecdsa-256": "fails"}


@pytest.mark.parametrize(
    "flags",
    [
        [
            "--validity",
            "24h",
            "--order",
            "rotating",
            "--device",
            "nokia-e50",
            "--device",
            "nokia-6300",
            "--seed",
            3,
        ],
        ["--device", "cortex-m4", "--channel", "ble-1m", "--order", "round-robin"],
        ["key-agreement", "--protocol", "all", "--event", "join"],
    ],
)
def test_the_printed_command_repeats_the_choice(cli, flags):
    found = cli("plan", "--deadline", "15s", *flags, "--json").json
    again = cli(*shlex.split(found["command"])[1:], "--json", "--check")
    assert (again.code, again.json["time_ms"]["p95"]) == (0, found["best"]["time_ms"])


def test_the_winner_is_confirmed_on_other_draws():
    best = icssim.plan(deadline="20s", order="round-robin").best
    assert best["confirmation"]["replications"] == 10_000
    assert best["time_ms"] != best["confirmation"]["time_ms"] == pytest.approx(best["time_ms"], rel=0.01)


def test_a_leader_that_fails_confirmation_steps_down(monkeypatch):
    keys = {
        "schedule": "parallelized",
        "timing": "lockstep",
        "order": "round-robin",
        "deadline": "20s",
        "validity": "1 d",
    }
    most, confirm = icssim.plan(**keys).best["prolongations"], planning.confirmed

    def unlucky(option):
        option = confirm(option)
        if option.point["prolongations"] < most:
            return option
        return replace(option, confirmation=replace(option.confirmation, verdict="too-close"))

    monkeypatch.setattr(planning, "confirmed", unlucky)
    assert icssim.plan(**keys).best["prolongations"] == most - 1


def test_a_straddling_interval_is_too_close():
    keys = {"schedule": "parallelized", "timing": "lockstep", "order": "round-robin"}
    found = icssim.plan(**keys, deadline=icssim.run(**keys).time_ms["p95"])
    assert (found.best, list(found.options["verdict"])) == (None, ["too-close"])


def test_where_nothing_fits_the_nearest_miss_is_shown(cli):
    flags = ("plan", "--deadline", "1s", "--order", "round-robin")
    found = cli(*flags, "--json", "--plot", "p.png").json
    assert found["best"] is None
    assert found["nearest_miss"]["time_ms"] == min(option["time_ms"] for option in found["options"])
    checked = cli(*flags, "--check")
    assert (checked.code, "nearest miss" in checked.out) == (1, True)


def test_an_unknown_energy_never_wins_as_the_cheapest(tmp_path):
    (tmp_path / "d.yaml").write_text(
        "power: {radio: 1 W}\nstates:\n  s:\n    rsa-3072: {create: 900, verify: 9}\n"
        "    ecdsa-256: {create: {mean: 9, power: 1 W}, verify: {mean: 9, power: 1 W}}\n"
    )
    with pytest.raises(icssim.InputError, match=r"needs power\.busy, power\.idle of d"):
        icssim.plan(
            device=tmp_path / "d.yaml", deadline="1 h", strength=128, minimise="energy", order="rotating"
        )
