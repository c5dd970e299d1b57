"""The bound on every fair schedule, against known optima and against the simulator."""

import csv
import random
from pathlib import Path

import pytest

import icssim
from icssim.protocols.schedules import BUILT_IN
from tests.helpers import channel, device, linear

with (Path(__file__).parents[2] / "benchmarks" / "best-schedules.csv").open() as file:
    KNOWN = list(csv.DictReader(file))


def bound_of(*scenario, **keys):
    return icssim.run(*scenario, **keys).to_dict()["lower_bound"]["any_schedule_ms"]


@pytest.mark.parametrize("row", KNOWN, ids=range(len(KNOWN)))
def test_the_bound_lies_between_a_solver_s_bound_and_the_best_time_known(row):
    times = zip(row["create_ms"].split(), row["verify_ms"].split(), strict=True)
    devices = [device(int(create), int(verify)) for create, verify in times]
    bound = bound_of(devices=devices, rtt=row["rtt_ms"], prolongations=row["prolongations"])
    assert float(row["bound_ms"]) <= bound <= float(row["best_known_ms"])


def random_keys(draw):
    def duration():
        mean = draw.choice([1, 10, 100, 1000]) * draw.uniform(1, 5)
        return {"mean": mean, "sd": mean / 2} if varies else mean

    varies = draw.random() < 0.3
    devices = [device(duration(), duration(), name=f"d{n}", keygen=9) for n in range(draw.randint(2, 5))]
    channels = [
        channel(duration()),
        channel(duration(), pairs={"d0": {"d1": duration()}, "d1": {"d0": duration()}}),
        channel(duration(), covers_bytes=200, per_byte=0.5),
        channel(duration(), loss="20%", timeout=50),
        linear(duration(), 0.1),
        *("ble-1m", "ble-phone", "wifi", "lora-sf7", "nfc-424", "ideal"),
    ]
    return {
        "devices": devices,
        "channel": draw.choice(channels),
        "prolongations": draw.randint(1, 6),
        "timing": draw.choice(["lockstep", "overlapped", "overlapped", "first-come"]),
        "order": draw.choice(["round-robin", "rotating", "bounce-back"]),
        "keygen": draw.random() < 0.1,
        "replications": 100,
    }


@pytest.mark.parametrize("seed", range(30))
def test_no_built_in_schedule_beats_the_bound(seed):
    keys = random_keys(random.Random(seed))
    # The records, since the JSON would also work out who wins within the plausible ranges.
    results = [each._record.to_dict() for each in icssim.compare(**keys).results.values()]
    assert len(results) == len(BUILT_IN) - 1  # all but broadcast
    (bound,) = {result["lower_bound"]["any_schedule_ms"] for result in results}
    for result in results:
        times = result["time_ms"]
        if keys["timing"] == "first-come" and times["min"] < times["max"]:
            assert bound is None
        elif bound is not None or keys["timing"] != "first-come":
            assert bound <= (times["mean_ci95"][1] or times["max"]) * (1 + 1e-9)


@pytest.mark.parametrize(
    "keys",
    [
        {"set": {"cores": 2}},
        {"set": {"link.broadcast": True}},
        {"channel": "gsm-2s"},
        {"channel": "internet"},
        {"links": [{"between": [1, 2], "rtt": 1}]},
        {"prolong_by": "hash-chain"},
        {"abort": "2@1s"},
        {"timing": "first-come"},
        {"schedule": "piggybacked-parallelized", "closing": False},
    ],
    ids=str,
)
def test_there_is_no_bound_where_the_proof_fails(keys):
    assert bound_of(replications=2, **keys) is None


def test_a_protocol_of_steps_has_no_bound():
    assert bound_of("tls-handshake", replications=2) is None
    assert bound_of(protocol="tgdh", replications=2) is None
