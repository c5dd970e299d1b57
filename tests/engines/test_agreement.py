"""`serve` and the SimPy engine agree on every node, whatever a scenario mixes."""

import math
import random

import numpy as np
import pytest
from helpers import channel, device

from icssim.analysis.bounds import lower_bound_ms
from icssim.engines.execution import Detail
from icssim.engines.simulate import mean_time_ms
from icssim.protocols.schedules import BUILT_IN
from icssim.scenario import load_scenario
from icssim.studies.outcome import evaluate

LORA = {
    "type": "lora",
    "spreading_factor": 9,
    "bandwidth": "125 kHz",
    "coding_rate": "4/5",
    "payload_bytes": 115,
}
BLE = {"type": "ble", "phy": 2, "packet_bytes": 251, "interval": "7.5 ms"}
LINKS = [
    None,
    {"type": "linear", "latency": "1.1 ms", "per_byte": "0.01 ms", "frame_bytes": 100},
    LORA | {"duty_cycle": "0.1%", "pause": "2 s"},
    LORA | {"duty_cycle": "0.05%"},
    LORA | {"duty_cycle": "10%", "duty_rule": "rest"},
    LORA | {"duty_cycle": "10%", "duty_rule": "rest", "pause": "3 s"},
    BLE,
    BLE | {"packets_per_interval": 2, "per_frame": "1.1 ms", "mtu": 100},
    {"type": "ip", "rate": "10 Mbit/s", "rtt": "22 ms", "initial_window": 1},
    {"type": "ip", "rate": "10 Mbit/s", "rtt": {"mean": 22, "sd": 9}, "initial_window": 2, "connected": True},
    {"type": "ip", "rate": "1 Mbit/s", "rtt": "3.3 ms", "transport": "udp"},
]


def some_duration(rng, is_noisy):
    mean = rng.choice([0, 1.1, 2.2, 3.3, 11, 330])
    return {"mean": mean, "sd": mean / 2} if is_noisy and mean and rng.random() < 0.6 else mean


def some_channel(rng, is_noisy):
    link, keys = rng.choice(LINKS), {"shared": rng.choice([True, True, False, "per-sender"])}
    if rng.random() < 0.4:
        keys["loss"] = 0.2
        if not link or link.get("transport", link["type"]) != "ip":
            keys |= {"timeout": rng.choice([11, 1100]), "retries": rng.choice([None, 0, 1, 3])}
    if link is None:
        return channel(some_duration(rng, is_noisy), **keys)
    delay = {"delay": some_duration(rng, is_noisy)} if rng.random() < 0.3 else {}
    return channel(link=link | delay, **keys)


def some_steps(rng, users, is_noisy):
    steps = []
    for number in range(rng.randint(2, 12)):
        after = rng.sample(range(number), rng.randint(0, min(number, 3)))
        step = {"id": f"s{number}", "after": [f"s{earlier}" for earlier in after]}
        if len(after) > 1 and rng.random() < 0.5:
            step["need"] = rng.randint(1, len(after))
        one, other = rng.sample(range(1, users + 1), 2)
        message = {"from": one, "to": other, "bytes": rng.choice([10, 300, 600])}
        work = rng.choice(
            [
                {"at": one, "do": rng.choice(["create", "verify"])},
                {"wait": some_duration(rng, is_noisy)},
                message,
                message,
                message | {"reply": 300},
            ]
        )
        steps.append(step | work)
    has_finish = any("need" in step for step in steps) or rng.random() < 0.3
    return {"steps": steps} | ({"finish": steps[-1]["id"]} if has_finish else {})


def some_scenario(seed):
    rng = random.Random(seed)
    users, is_noisy = rng.randint(2, 4), rng.random() < 0.6
    keys = {
        "devices": [device(some_duration(rng, is_noisy), some_duration(rng, is_noisy)) for _ in range(users)],
        "algorithm": "rsa-1024",
        "channel": some_channel(rng, is_noisy),
        "timing": rng.choice(["lockstep", "overlapped", "first-come"]),
        "set": {"cores": rng.choice([1, 1, 2, 3])},
        "replications": 4,
        "seed": seed,
    }
    if users > 2 and rng.random() < 0.3:
        keys["links"] = [{"between": [1, 2], "channel": some_channel(rng, is_noisy)}]
    if rng.random() < 0.4:
        quitters = rng.sample(range(1, users + 1), rng.randint(1, 2))
        keys["abort"] = [f"{user}@{rng.choice([0, 3.3, 30, 400, 9000])}" for user in quitters]
    if rng.random() < 0.5:
        return load_scenario(**keys, **some_steps(rng, users, is_noisy))
    schedule = rng.choice([name for name, each in BUILT_IN.items() if not each.needs_broadcast])
    return load_scenario(**keys, schedule=schedule, prolongations=rng.randint(1, 3))


def check(seed):
    outcome = evaluate(some_scenario(seed))
    simulator, workload = outcome.simulator, outcome.workload
    (log,) = simulator.logs(seed, np.arange(4), Detail.SPANS)
    assert list(simulator.times(seed, range(4))) == pytest.approx(list(log.times_ms), abs=1e-7)
    for column, reference in enumerate(simulator.executions(seed, range(4))):
        assert log.times_ms[column] == pytest.approx(reference.time_ms, abs=1e-7)
        for ours, theirs in zip(log.execution(column).spans, reference.spans, strict=True):
            if any(span and span.start_ms <= reference.time_ms for span in (ours, theirs)):
                assert ours == pytest.approx(theirs, abs=1e-7)
        if outcome.settings.schedule:
            assert list(log.contract_levels()[column]) == outcome.levels(reference)
        if math.isfinite(reference.time_ms):
            path_ms = sum(stretch.length_ms for stretch in reference.critical_path())
            assert path_ms == pytest.approx(reference.time_ms, abs=1e-4)
    if workload.finish is None:
        assert lower_bound_ms(workload) <= mean_time_ms(workload) + 1e-6


@pytest.mark.parametrize("first", range(0, 300, 30))
def test_both_engines_agree(first):
    for seed in range(first, first + 30):
        check(seed)
