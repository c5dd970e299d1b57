"""Links that remember, held against answers that were worked out by hand."""

import json
from pathlib import Path

import pytest
import yaml
from helpers import channel, device

import icssim

FAULTS = Path(__file__).parents[1] / "faults"
ANSWERS = [
    json.loads(line) for line in Path(__file__).with_name("link-answers.jsonl").read_text().splitlines()
]
PAIR = {"users": 2, "device": device(), "algorithm": "rsa-1024"}
HOUR_MS = 3_600_000


def lora(**keys):
    link = {"type": "lora", "spreading_factor": 12, "bandwidth": "125 kHz", "coding_rate": "4/5"}
    return channel(link=link | {"payload_bytes": 51, "duty_cycle": "1%"} | keys)


@pytest.mark.parametrize("timing", ["lockstep", "overlapped", "first-come"])
@pytest.mark.parametrize("case", ANSWERS, ids=lambda case: case["name"])
def test_the_known_answers(case, timing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    keys = dict(case["scenario"])
    for name, profile in keys.pop("profiles").items():
        Path(name).write_text(json.dumps(profile))
    time_ms = icssim.run(**keys, timing=timing).time_ms[case["field"]]
    assert time_ms == pytest.approx(case["want_ms"], rel=case["tolerance"])


def test_repeats_spend_credit_too(cli):
    flags = ["--users", 2, "--device", "cortex-m4", "--algorithm", "ml-dsa-44", "--channel", "lora-sf7"]
    flags += ["--deadline", "750s", "--json"]
    lossy = cli("run", *flags, "--loss", "5%", "--timeout", "500ms", "--retries", 2).json
    assert lossy["deadline"]["verdict"] == "fails"
    assert lossy["time_ms"]["p50"] > HOUR_MS


def test_a_message_that_never_leaves_spends_no_credit():
    alone = icssim.run(steps=[{"from": 1, "to": 2, "bytes": 600}], channel="lora-sf12", **PAIR)
    assert icssim.run(FAULTS / "lora-credit-abort.yaml", abort="c@0").time_ms["mean"] == alone.time_ms["mean"]


def test_a_window_is_idle_after_a_fallback():
    scenario = yaml.safe_load((FAULTS / "tcp-window-abort.yaml").read_text())
    aborted = icssim.run(**scenario, abort="c@0").time_ms["mean"]
    assert icssim.run(**scenario).time_ms["mean"] < 1000
    scenario["steps"][3] = {"id": "j", "wait": "0 ms", "after": ["timeout"]}
    assert aborted == icssim.run(**scenario).time_ms["mean"]
    # 139 segments outlast three windows of 10, 20 and 40 again.
    assert aborted == pytest.approx(5000 + 3 * 80 + 40, rel=0.002)


def test_one_sender_has_one_credit_over_her_links():
    scenario = yaml.safe_load((FAULTS / "two-lora-links.yaml").read_text())
    on_two = icssim.run(**scenario).time_ms["mean"]
    del scenario["links"]
    assert on_two == icssim.run(**scenario, channel="lora-sf12").time_ms["mean"] > HOUR_MS


@pytest.mark.parametrize("timing", ["lockstep", "overlapped", "first-come"])
def test_a_spare_holds_no_connection_up(timing):
    time_ms = icssim.run(FAULTS / "spare-holds-tcp.yaml", timing=timing).time_ms["mean"]
    assert time_ms == pytest.approx(120, abs=0.1)


def test_no_timing_beats_the_bound():
    results = [
        icssim.run(FAULTS / "bound-above-run.yaml", timing=timing).to_dict()
        for timing in ("lockstep", "overlapped", "first-come")
    ]
    assert max(each["lower_bound"]["time_ms"] for each in results) <= min(
        each["time_ms"]["mean"] for each in results
    )


@pytest.mark.parametrize("rule", [{}, {"duty_rule": "window"}, {"duty_rule": "Hourly"}])
def test_no_hour_holds_more_air_than_the_duty_cycle_allows(rule):
    steps = [{"from": 1, "to": 2, "bytes": 51}] * 40
    trace = icssim.run(steps=steps, channel=lora(**rule), **PAIR).trace
    air_ms = (trace["end_ms"] - trace["start_ms"]).groupby(trace["start_ms"] // HOUR_MS).sum()
    assert list(air_ms) == pytest.approx([frames * 2793.472 for frames in (12, 12, 12, 4)])


def test_a_rest_goes_with_a_pause():
    steps = [{"from": 1, "to": 2, "bytes": 102}]
    times_ms = [
        icssim.run(steps=steps, channel=lora(duty_rule="rest", **pause), **PAIR).time_ms["mean"]
        for pause in ({}, {"pause": "2 s"}, {"pause": "1 h"})
    ]
    assert times_ms == pytest.approx([101 * 2793.472, 101 * 2793.472, HOUR_MS + 2 * 2793.472])


def test_the_critical_path_calls_a_wait_for_credit_waiting():
    path = icssim.run(steps=[{"from": 1, "to": 2, "bytes": 13 * 51}], channel=lora(), **PAIR).to_dict()[
        "critical_path"
    ]
    assert path["transfer_ms"] == pytest.approx(13 * 2793.472)
    assert path["waiting_ms"] == pytest.approx(HOUR_MS - 12 * 2793.472)


def test_first_come_sends_a_senders_messages_whole_and_as_they_became_ready():
    steps = [
        {"id": "later", "wait": "1 s"},
        {"from": 1, "to": 2, "bytes": 102},
        {"from": 1, "to": 2, "bytes": 153, "after": []},
    ]
    trace = icssim.run(steps=steps, channel=lora(pause="2 s"), timing="first-come", **PAIR).trace
    ends_ms = list(trace[trace["kind"] == "transfer"]["end_ms"])
    assert ends_ms == pytest.approx([3 * 2793.472 + 4000, 5 * 2793.472 + 8000])


def test_the_hosts_writes_go_with_a_cap_on_packets():
    link = {"type": "ble", "phy": 2, "packet_bytes": 251, "interval": "30 ms", "packets_per_interval": 2}
    steps = [{"from": 1, "to": 2, "bytes": 6 * 244}]
    without, with_writes = (
        icssim.run(steps=steps, channel=channel(link=link | more), **PAIR).time_ms["mean"]
        for more in ({}, {"per_frame": "10 ms"})
    )
    assert without == pytest.approx(15 + 60 + 2 * 1.392, rel=0.01)
    assert with_writes == pytest.approx(without + 60)


@pytest.mark.parametrize("engine", ["batch", "simpy"])
def test_rounding_decides_no_tie(engine):
    steps = [
        {"wait": "1.1 ms"},
        {"wait": "2.2 ms"},
        {"id": "listed first", "from": 1, "to": 2},
        {"wait": "3.3 ms", "after": []},
        {"from": 2, "to": 1},
    ]
    keys = {"steps": steps, "rtt": 20, "timing": "first-come", "finish": "listed first", "engine": engine}
    assert icssim.run(**keys, **PAIR).time_ms["mean"] == pytest.approx(13.3)


@pytest.mark.parametrize("engine", ["batch", "simpy"])
@pytest.mark.parametrize("timing", ["lockstep", "first-come"])
def test_rounding_decides_no_abort(engine, timing):
    keys = PAIR | {"device": device(1.1), "steps": [{"at": 1, "do": "create", "times": 3}], "rtt": 0}
    keys |= {"engine": engine, "timing": timing}
    assert icssim.run(**keys, abort="1@3.3ms").completed == 1
    assert icssim.run(**keys, abort="1@3.29ms").completed == 0
