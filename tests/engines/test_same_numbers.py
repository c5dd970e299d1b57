import math
from dataclasses import replace

import numpy as np
import pytest
from helpers import channel, device, durations, linear, signings, workload_of
from hypothesis import given, settings
from hypothesis import strategies as st

import icssim
from icssim.base.errors import DeadlockError
from icssim.engines.precedence import Precedence
from icssim.engines.sampler import BLOCK
from icssim.engines.simpy_engine import execute
from icssim.scenario import load_scenario
from icssim.studies.outcome import evaluate

LORA = {
    "type": "lora",
    "spreading_factor": 7,
    "bandwidth": "125 kHz",
    "coding_rate": "4/5",
    "payload_bytes": 60,
    "duty_cycle": "10%",
}
BLE = {"type": "ble", "phy": 1, "packet_bytes": 27, "interval": 7.5, "latency": {"mean": 4, "sd": 2}}
EVENTS = {"type": "ble", "phy": 1, "packet_bytes": 27, "interval": 30}
IP = {"type": "ip", "rate": "50 kbit/s", "rtt": {"samples": [20, 300]}, "initial_window": 1}
LINKS = [
    LORA,
    LORA | {"delay": 40},
    LORA | {"duty_rule": "hourly", "duty_cycle": "0.01%"},
    BLE,
    EVENTS,
    EVENTS | {"packets_per_interval": 2, "mtu": 50, "delay": {"mean": 9, "sd": 9}},
    {"type": "linear", "per_byte": 1, "frame_bytes": 50, "per_frame": 3, "delay": {"samples": [1, 400]}},
    IP,
    IP | {"rtt": 90},
    IP | {"transport": "udp", "initial_window": 10},
]


@st.composite
def channels(draw):
    kind = draw(st.sampled_from([{"rtt": draw(durations)}, *({"link": link} for link in LINKS)]))
    is_tcp = kind.get("link") in (IP, IP | {"rtt": 90})
    lossy = {
        "loss": draw(st.sampled_from([0, 0.3] if is_tcp else [0, 0.02, 0.3])),
        "timeout": 200,
        "retries": draw(st.sampled_from([None, 1, 4])),
    }
    shared = draw(st.sampled_from([True, False, "per-sender"]))
    return channel(**kind, **lossy, shared=shared, broadcast=not is_tcp and draw(st.booleans()))


@st.composite
def random_steps(draw):
    users, steps = draw(st.integers(2, 4)), []
    for index in range(draw(st.integers(1, 14))):
        party, peer = draw(st.permutations(range(1, users + 1)))[:2]
        options = [
            {
                "at": party,
                "do": draw(st.sampled_from(["create", "verify"])),
                "times": draw(st.integers(1, 3)),
            },
            {"from": party, "to": draw(st.sampled_from([peer, "all"])), "bytes": draw(st.integers(0, 300))},
            {"from": party, "to": peer, "carries": "signature", "reply": 20},
            {"wait": draw(st.one_of(st.just(0), durations))},
        ]
        after = draw(st.lists(st.integers(0, index - 1), max_size=3)) if index else []
        steps.append(draw(st.sampled_from(options)) | {"id": index, "after": after})
    devices = [device(draw(durations), draw(durations)) for _ in range(users)]
    timing = draw(st.sampled_from(["lockstep", "overlapped"]))
    return {"steps": steps, "devices": devices, "algorithm": "rsa-1024", "timing": timing}


@settings(max_examples=100)
@given(st.one_of(signings(), random_steps()), channels(), st.one_of(st.none(), channels()))
def test_the_engines_agree_to_the_last_bit(keys, link, second_link):
    keys = keys | {"channel": link, "replications": 6}
    keys["links"] = second_link and [{"between": [1, 2], "channel": second_link}]
    simpy, batch = (icssim.run(**keys, engine=engine) for engine in ("simpy", "batch"))
    assert list(simpy.times_ms) == list(batch.times_ms)
    assert simpy.to_dict() == batch.to_dict()
    assert math.isinf(batch.times_ms[0]) or batch.trace["end_ms"].max() == batch.times_ms[0]


@st.composite
def random_quorums(draw):
    keys = draw(random_steps())
    for step in keys["steps"]:
        if step["after"] and draw(st.booleans()):
            step["need"] = draw(st.integers(1, len(set(step["after"]))))
    count = len(keys["steps"])
    awaited = sorted(draw(st.sets(st.integers(0, count - 1), min_size=1)))
    keys["steps"].append(
        {"id": "end", "wait": 1, "after": awaited, "need": draw(st.integers(1, len(awaited)))}
    )
    return keys | {"finish": "end"}


@settings(max_examples=100)
@given(random_quorums(), channels())
def test_the_engines_agree_on_quorums(keys, link):
    keys = keys | {"channel": link, "replications": 8}
    simpy, batch = (icssim.run(**keys, engine=engine) for engine in ("simpy", "batch"))
    assert list(simpy.times_ms) == list(batch.times_ms)


def test_a_replication_is_the_same_however_many_are_run():
    scenario = load_scenario(prolongations=2, loss="5%", timeout="1 s", replications=2 * BLOCK + 10)
    everything = evaluate(scenario).times.values
    assert len(set(everything)) > 0.99 * len(everything)
    assert list(evaluate(scenario).further_times(range(5)).values) == list(everything[:5])
    by_simpy = replace(scenario, settings=scenario.settings.model_copy(update={"engine": "simpy"}))
    across_blocks = evaluate(by_simpy).further_times(range(BLOCK - 3, BLOCK + 3))
    assert list(across_blocks.values) == list(everything[BLOCK - 3 : BLOCK + 3])


def lengths_of(kind, user=None, **keys):
    phone = device({"mean": 100, "sd": 30}, {"mean": 10, "sd": 3})
    trace = icssim.run(device=phone, channel=channel({"mean": 50, "sd": 20}), **keys).trace
    rows = trace[(trace["kind"] == kind) & ((trace["user"] == user) if user else True)]
    return list(rows["end_ms"] - rows["start_ms"])


def test_schedules_and_timings_meet_the_same_draws():
    parallel = lengths_of("create", 2, schedule="parallelized")
    assert lengths_of("create", 2, schedule="semi-sequential") == pytest.approx(parallel[:7])
    assert sorted(lengths_of("create", 2, timing="overlapped")) == pytest.approx(sorted(parallel))
    assert lengths_of("create", 1) != pytest.approx(parallel)
    assert lengths_of("create", 2, seed=7) != pytest.approx(parallel)


def test_loss_leaves_the_other_draws_alone():
    added = np.subtract(lengths_of("transfer", loss="30%", timeout=1000), lengths_of("transfer"))
    assert added.max() > 0
    assert added / 1000 == pytest.approx(np.round(added / 1000), abs=1e-9)


def test_a_phase_waits_for_its_slowest_user():
    """The greater of two fair coin tosses is high three times in four."""
    phone = device({"samples": [100, 200]}, 0)
    low, high = icssim.run(users=2, prolongations=1, device=phone, rtt=0, replications=50_000).time_ms[
        "mean_ci95"
    ]
    assert low < 175 < high < low + 1


@pytest.mark.parametrize(
    "engine", [lambda workload: execute(workload, workload.mean_durations), Precedence.of]
)
def test_a_deadlock_is_an_error(engine):
    workload = workload_of(users=2, prolongations=1, device=device(), rtt=5)
    backwards = replace(workload, order=workload.order[::-1], lockstep=False)
    with pytest.raises(DeadlockError):
        engine(backwards)


def test_a_nan_duration_is_an_error():
    workload = workload_of(users=2, prolongations=1)
    with pytest.raises(ValueError, match="not a number"):
        execute(workload, [[math.nan]] * len(workload.works))


def test_transfers_run_side_by_side_on_an_unshared_channel():
    keys = {"users": 4, "prolongations": 2, "device": device(100, 10)}
    assert icssim.run(**keys, channel=channel(50, shared=False)).time_ms["mean"] == 2 * (100 + 50 + 30)


def test_an_exchange_is_two_transmissions_and_a_handover_one():
    keys = {"users": 2, "prolongations": 1, "device": device(0, 0), "channel": linear(2, 0.5)}
    one = 2 + (128 + 16) * 0.5
    exchange, handovers = (icssim.run(**keys, schedule=name) for name in ("parallelized", "semi-sequential"))
    assert exchange.time_ms["mean"] == handovers.time_ms["mean"] == 2 * one
    assert (exchange.counts["messages"], handovers.counts["messages"], exchange.counts["bytes"]) == (
        1,
        2,
        288,
    )
    assert icssim.run(**keys, envelope=0).time_ms["mean"] == 2 * (2 + 64)
