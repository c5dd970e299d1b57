"""Rounds for the chosen, and operations that state their own time."""

import math
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import channel, device, workload_of
from scipy import stats

import icssim
from icssim import InputError
from icssim.engines.simulate import Simulator


def collect(users, threshold=2, *, need_shares=False, check=False):
    """Signer i commits in 10 i ms. A share takes 5 ms, but 100 ms for user 2, and combining 1 ms."""
    steps, commits, shares = icssim.Steps(), [], []
    for signer in range(2, users + 1):
        steps.do(signer, takes=10 * signer, after=[])
        sent = steps.send(signer, 1, bytes=64)
        commits.append(steps.do(1, takes=0) if check else sent)
    package = steps.send(1, "chosen", bytes=100, after=commits, need=threshold)
    for signer in range(2, users + 1):
        steps.do(signer, takes=100 if signer == 2 else 5, after=package)
        shares.append(steps.send(signer, 1, bytes=32))
    steps.do(1, takes=1, after=shares, need=threshold if need_shares else None)
    return steps


def run(steps=collect, **keys):
    return icssim.run(steps=steps, **{"users": 6, "rtt": 0} | keys)


@pytest.mark.parametrize("engine", ["batch", "simpy"])
@pytest.mark.parametrize("way", [{}, {"steps.need_shares": True}, {"steps.check": "true"}])
def test_the_known_answers(engine, way):
    def at(threshold, **keys):
        return run(set={"steps.threshold": threshold} | way, engine=engine, **keys)

    assert [at(threshold).time_ms["mean"] for threshold in (1, 2, 3, 4, 5)] == [121, 131, 141, 151, 161]
    assert list(at(2).per_user["cpu_ms"]) == [1, 120, 35, 40, 50, 60]
    assert at(2, aborts=["2@0", "4@0"]).time_ms["mean"] == 56
    assert at(2, abort="2@50ms").completed == 0


def test_only_the_chosen_count_cost_and_show():
    result = run(device=device(power={"busy": "1 W", "idle": "0 W", "radio": "0 W"}))
    assert (result.counts["messages"], result.counts["bytes"]) == (5 + 2 + 2, 5 * 64 + 2 * 100 + 2 * 32)
    assert list(result.per_user["energy_mj"]) == pytest.approx([1, 120, 35, 40, 50, 60])
    assert list(result.trace.query("kind == 'transfer' and user == 1")["peer"]) == [2, 3]
    assert result.to_dict()["critical_path"]["total_ms"] == 131


NAMED = """
devices: {hub: x86-server, ann: x86-server, bob: x86-server, cy: x86-server}
rtt: 2
set: {link.shared: false}
steps:
  - {id: a, at: ann, takes: 10, after: []}
  - {id: b, at: bob, takes: 20, after: []}
  - {id: c, at: cy, takes: 30, after: []}
"""


def named(*steps, **keys):
    Path("named.yaml").write_text(NAMED + "".join(f"  - {{{step}}}\n" for step in steps))
    return icssim.run("named.yaml", **keys)


ASK = "id: ask, from: hub, to: Chosen, after: [a, b, c], need: 2"


@pytest.mark.parametrize(
    ("steps", "time", "messages"),
    [
        ([ASK], 21, 2),
        ([ASK + ", reply: 32", "at: hub, takes: 1"], 23, 2),
        ([ASK + ", reply: 32", "from: hub, to: chosen, reply: 32", "at: hub, takes: 1"], 25, 4),
        # Only some candidates have a step, and one who was not chosen is not waited for.
        (
            [
                ASK,
                "id: x, at: ann, takes: 7",
                "id: y, at: cy, takes: 99, after: ask",
                "wait: 1, after: [x, y]",
            ],
            29,
            2,
        ),
        # Two of ann's steps make the quorum, so she gets one message and bob none.
        (["id: a2, at: ann, takes: 1, after: a", "from: hub, to: chosen, after: [a, a2, b], need: 2"], 12, 1),
        # The sender's own step, or a time-out, takes a place in the quorum and needs no message.
        (["id: h, at: hub, takes: 1, after: []", "from: hub, to: chosen, after: [a, b, h], need: 2"], 11, 1),
        (["id: w, wait: 5, after: []", "from: hub, to: chosen, after: [a, b, w], need: 1", "wait: 1"], 6, 0),
    ],
)
def test_ways_to_write_a_round(cli, steps, time, messages):
    result = named(*steps)
    assert (result.time_ms["mean"], result.counts["messages"]) == (time, messages)


def test_a_broadcast_is_one_message_and_only_the_chosen_act_on_it():
    result = run(rtt=None, channel=channel(0, broadcast=True))
    assert (result.time_ms["mean"], result.counts["messages"]) == (131, 5 + 1 + 2)
    assert list(result.per_user["cpu_ms"]) == [1, 120, 35, 40, 50, 60]


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (["from: hub, to: chosen"], "nobody is chosen yet"),
        ([ASK, "at: bob, takes: 1"], "ends the run, but takes place only where bob is chosen"),
        (
            [
                ASK,
                *(f"id: {who}, at: {who}, takes: 1, after: ask" for who in ("ann", "bob", "cy")),
                "wait: 1, after: [ann, bob, cy], need: 3",
            ],
            "needs more than the chosen can give",
        ),
        (["at: chosen, takes: 1"], "only `to` takes `chosen`"),
        (["from: hub, to: [ann, chosen]"], "write `chosen` alone"),
        (["from: ann, to: chosen, after: a, need: 1"], "nobody could be chosen"),
        (["from: ann, to: hub, takes: 1"], "takes"),
    ],
)
def test_a_round_that_makes_no_sense_is_refused(cli, steps, message):
    with pytest.raises(InputError, match=message):
        named(*steps)


def test_a_party_may_be_called_chosen():
    steps = [{"from": "hub", "to": "chosen"}]
    devices = {"hub": "x86-server", "chosen": "x86-server"}
    assert icssim.run(steps=steps, devices=devices, rtt=2).time_ms["mean"] == 1


def test_a_stated_time_follows_the_speed_and_an_unstated_one_needs_a_device():
    assert run(set={"speed.2.compute": 2}).time_ms["mean"] == 30 + 50 + 1
    with pytest.raises(InputError, match="device is missing"):
        run([{"at": 1, "do": "create"}])


@pytest.mark.parametrize("need", [1, 3, 5])
def test_two_rounds_take_an_order_statistic_and_then_the_slowest_of_the_chosen(need):
    def rounds(users):
        steps, signers, time = icssim.Steps(), range(2, users + 1), {"mean": 100, "sd": 50}
        commits = [steps.do(signer, takes=time, after=[]) for signer in signers]
        package = steps.send(1, "chosen", after=commits, need=need)
        steps.wait(0, after=[steps.do(signer, takes=time, after=package) for signer in signers])
        return steps

    lognormal = stats.lognorm(math.sqrt(math.log(1.25)), scale=100 / math.sqrt(1.25))
    expected = sum(stats.beta(need, count + 1 - need).expect(lognormal.ppf) for count in (5, need))
    assert run(rounds, replications=40_000).time_ms["mean"] == pytest.approx(expected, rel=0.006)


def random_rounds(draw, users):
    """One or two rounds for the chosen, with ties, replies, time-outs and several steps of one party."""

    def time():
        return draw.choice([10, 20, {"mean": 20, "sd": 15}, {"samples": [10, 20, 30]}])

    steps, signers = icssim.Steps(), range(2, users + 1)
    last = steps.send(1, "all", bytes=20)
    need = users - 1
    for _ in range(draw.randint(1, 2)):
        answers = []
        for signer in signers:
            own = steps.do(signer, takes=time(), after=last)
            answers += [steps.send(signer, 1, bytes=300), own][: draw.choice([1, 1, 1, 2])]
        if draw.random() < 0.2:
            answers.append(steps.wait(time(), after=[]))
        need, reply = draw.randint(1, need), draw.choice([None, None, 10])
        last = steps.send(1, "chosen", bytes=500, reply=reply, after=answers, need=need)
        if len(answers) > len(signers):  # fewer than `need` may be chosen
            break
    shares = [steps.do(signer, takes=time(), after=last) for signer in signers]
    steps.do(
        1,
        takes=time(),
        after=shares,
        need=draw.choice([None, need]) if len(answers) == len(signers) else None,
    )
    return steps


@pytest.mark.parametrize("seed", range(40))
def test_the_engines_agree_with_chosen_rounds_aborts_and_loss(seed):
    draw = random.Random(seed)
    users = draw.randint(3, 6)
    lossy = {"loss": "20%", "timeout": 30, "retries": 1}
    keys = {
        "steps": random_rounds(draw, users),
        "users": users,
        "aborts": [f"{draw.randint(2, users)}@{draw.choice([0, 30, 60, 150])}"][: draw.randint(0, 1)] or None,
        "replications": 12,
        **draw.choice(
            [
                {"rtt": 0},
                {"channel": channel({"mean": 10, "sd": 5}), **lossy},
                {"channel": channel(10, broadcast=True, shared=False), **lossy},
                {"channel": "internet", "loss": "5%"},
                {"channel": "ble-phone"},
            ]
        ),
    }
    batch, simpy = (icssim.run(**keys, engine=engine).times_ms for engine in ("batch", "simpy"))
    np.testing.assert_array_equal(batch, simpy)
    if not keys["aborts"] and "retries" not in keys:
        assert np.isfinite(batch).all()


@pytest.mark.parametrize("seed", range(15))
def test_without_queues_the_planned_driver_chooses_alike(seed):
    """The trial for hidden tails relies on that."""
    steps, aborts = random_rounds(random.Random(seed), 5), {2: 45.0} if seed % 2 else {}
    workload = workload_of(steps=steps, users=5, rtt=4, loss="20%", timeout=30, retries=1)
    unqueued = workload.changed(lambda work: work._replace(resources=()))
    planned = replace(unqueued, first_come=False)
    np.testing.assert_array_equal(
        *(Simulator(each, aborts).times(1, range(50)) for each in (unqueued, planned))
    )
