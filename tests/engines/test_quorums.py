"""Quorums, time-outs and first-come service."""

import math

import numpy as np
import pytest
from helpers import channel, device, signings, workload_of
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

import icssim
from icssim import InputError
from icssim.engines.simpy_engine import execute
from icssim.protocols.fairness import advantage
from icssim.protocols.graph import contract_levels

TIMES = (10, 20, 30, 40, 5000)


def signing(need, signers=5):
    """The last party asks the others, and combines as soon as enough have answered."""
    steps, hub = icssim.Steps(), signers + 1
    request = steps.send(hub, "all", bytes=1)
    shares = []
    for signer in range(1, hub):
        steps.do(signer, "create", after=request)
        shares.append(steps.send(signer, hub, bytes=1))
    steps.finish(steps.do(hub, "verify", after=shares, need=need))
    return steps


def quorum(need=3, times=TIMES, power=None, **keys):
    devices = [device(time, 0, power=power) for time in (*times, 0)]
    keys = {"channel": "ideal", "algorithm": "rsa-1024"} | keys
    return icssim.run(steps=signing(need, len(times)), devices=devices, **keys)


def mean_of_order_statistic(rank, count, distribution):
    def later_than(time):
        return stats.binom.cdf(rank - 1, count, distribution.cdf(time))

    return integrate.quad(later_than, 0, np.inf)[0]


@pytest.mark.parametrize("engine", ["auto", "batch", "simpy"])
@pytest.mark.parametrize("timing", ["lockstep", "overlapped"])
@pytest.mark.parametrize("times", [TIMES, TIMES[::-1]])
def test_a_spare_does_not_set_the_time(engine, timing, times):
    assert quorum(times=times, engine=engine, timing=timing).time_ms["mean"] == 30


@pytest.mark.parametrize(("need", "dead", "time"), [(3, 1, 40), (3, 5, 30), (4, 2, 5000), (5, 2, None)])
def test_a_dead_signer_fails_a_run_only_if_the_quorum_cannot_be_met(need, dead, time):
    result = quorum(need, abort=f"{dead}@0").to_dict()
    assert result["time_ms"]["mean"] == time
    assert time is None or result["critical_path"]["total_ms"] == time


@pytest.mark.parametrize("need", [1, 3, 5])
def test_a_quorums_time_is_an_order_statistic(need):
    result = quorum(need, [{"mean": 100, "sd": 100}] * 5, replications=100_000, engine="batch")
    lognormal = stats.lognorm(math.sqrt(math.log(2)), scale=100 / math.sqrt(2))
    assert result.time_ms["mean"] == pytest.approx(mean_of_order_statistic(need, 5, lognormal), rel=0.007)
    assert result.time_ms["p95"] == pytest.approx(
        lognormal.ppf(stats.beta.ppf(0.95, need, 6 - need)), rel=0.015
    )


@pytest.mark.parametrize(
    ("shared", "replications", "within"),
    [(False, 40_000, 0.008), ("per-sender", 40_000, 0.008), (True, 1000, 0.045)],
)
def test_the_chance_of_finishing_under_loss_is_binomial(shared, replications, within):
    on = channel(5, loss="20%", timeout=50, retries=0, shared=shared)
    result = quorum(channel=on, replications=replications, engine="auto" if shared is True else "batch")
    assert result.completed == pytest.approx(stats.binom.sf(2, 5, 0.8**2), abs=within)


def test_a_spare_never_holds_a_shared_channel_up_by_her_place():
    """The slow signer is listed first. The five requests take 5 ms, and the third answer leaves at 34."""
    keys = {"times": TIMES[::-1], "channel": channel(2)}
    result = quorum(**keys)
    assert result.time_ms["mean"] == 3 + 30 + 1
    assert any("serve first come" in note for note in result.notes)
    assert quorum(**keys, engine="simpy").time_ms == quorum(**keys, engine="batch").time_ms


def test_work_and_energy_count_up_to_the_finish():
    result = quorum(power={"busy": "1 W", "idle": "2 W"})
    assert list(result.per_user["cpu_ms"]) == [10, 20, 30, 30, 30, 0]
    assert list(result.per_user["energy_mj"]) == pytest.approx([50, 40, 30, 30, 30, 60])
    assert result.to_dict()["lower_bound"] == {"time_ms": None, "distance": None, "any_schedule_ms": None}


def test_the_trace_and_the_timeline_show_what_was_not_needed():
    result = quorum()
    creations = result.trace[result.trace["kind"] == "create"]
    assert list(creations["needed"]) == [True, True, True, False, False]
    assert list(creations["critical"]) == [False, False, True, False, False]
    figure = result.plot()
    assert "pale: not needed" in [text.get_text() for text in figure.legends[0].get_texts()]
    assert figure.axes[0].get_xlim()[1] < 40


def test_a_time_out_is_a_quorum_of_one():
    steps = [
        {"id": "person", "wait": {"samples": ["1 s", "2 s", "30 s"]}},
        {"id": "patience", "wait": "5 s", "after": []},
        {"id": "go", "wait": 0, "after": ["person", "patience"], "need": 1},
    ]
    times = icssim.run(steps=steps, finish="go", users=2, device=device(), rtt=0, replications=9000).times_ms
    shares = times.round(-2).value_counts(normalize=True)
    assert [shares[time] for time in (1000, 2000, 5000)] == pytest.approx([1 / 3] * 3, abs=0.02)


def test_a_finish_alone_waits_for_nothing_else():
    steps = [{"wait": "1 h"}, {"at": 1, "do": "verify"}, {"id": "end", "at": 1, "do": "create", "after": []}]
    assert (
        icssim.run(steps=steps, finish="end", users=2, device=device(), algorithm="rsa-1024", rtt=0).time_ms[
            "mean"
        ]
        == 360
    )


@pytest.mark.parametrize(
    ("finish", "last", "complaint"),
    [
        ("finish: c", "after: [a, b], need: 3", r"line 8: step 3.need = '3': more than the 2 in `after`"),
        ("finish: c", "need: 1", "line 8.*there are none"),
        ("finish: c", "after: [a, b], need: 0", "line 8.*at least 1"),
        ("finish: d", "after: [a, b], need: 1", "line 4: finish = 'd': no step has the id 'd'"),
        ("name: x", "after: [a, b], need: 1", "line 8.*add `finish: ID`"),
    ],
)
def test_a_bad_quorum_is_refused_with_its_line(tmp_path, finish, last, complaint):
    (tmp_path / "s.yaml").write_text(
        f"users: 2\ndevice: nokia-e50\nrtt: 1\n{finish}\nsteps:\n"
        f"- {{id: a, wait: 1}}\n- {{id: b, wait: 2}}\n- {{id: c, wait: 0, {last}}}\n"
    )
    with pytest.raises(InputError, match=complaint):
        icssim.run(tmp_path / "s.yaml")


def test_first_come_serves_by_readiness_and_ties_as_listed():
    steps = [
        {"wait": 5},
        {"at": 1, "do": "keygen"},
        {"wait": 0, "after": []},
        {"at": 1, "do": "verify"},
        {"at": 1, "do": "create", "after": []},
    ]
    keys = {"users": 2, "device": device(100, 10, keygen=1), "algorithm": "rsa-1024", "rtt": 0}
    trace = icssim.run(steps=steps, timing="first-come", **keys).trace
    computed = trace[trace["kind"] != "wait"]
    assert computed[["kind", "start_ms"]].to_numpy().tolist() == [
        ["verify", 0],
        ["create", 10],
        ["keygen", 110],
    ]


def test_first_come_service_meets_pollaczek_and_khinchine():
    """Uniform arrivals are a Poisson stream. At half load, the wait is half of a constant service."""
    count, service = 4000, 10
    arrival = {"wait": {"min": 0, "mean": count * service, "max": 2 * count * service}, "after": []}
    keys = {"users": 2, "device": device(service), "algorithm": "rsa-1024", "rtt": 0, "replications": 1}
    steps = [arrival, {"at": 1, "do": "create"}] * count
    traces = [icssim.run(steps=steps, timing="first-come", seed=seed, **keys).trace for seed in (1, 2)]
    waits = [trace["queued_ms"][trace["kind"] == "create"].mean() for trace in traces]
    assert np.mean(waits) == pytest.approx(0.5 * service / (2 * (1 - 0.5)), rel=0.08)


@settings(max_examples=25)
@given(signings(), st.data())
def test_first_come_keeps_a_schedule_fair(keys, data):
    workload = workload_of(**keys | {"timing": "first-come"})
    graph, durations = workload.graph, workload.mean_durations
    whole = execute(workload, durations)
    assert len(whole.succeeded) == len(graph.tasks)
    for _ in range(5):
        user, span = data.draw(st.integers(1, graph.users)), data.draw(st.sampled_from(whole.spans))
        done = execute(workload, durations, {user: span.end_ms}).succeeded
        assert advantage(contract_levels(graph.users, [graph.tasks[index] for index in done]), [user]) <= 1


def test_all_timings_are_the_two_with_a_planned_order():
    table = icssim.sweep(timing="all,first-come", prolongations=1, replications=5)
    assert list(table["timing"]) == ["lockstep", "overlapped", "first-come"]


@pytest.mark.parametrize(
    ("keys", "in_simpy"), [({"timing": "first-come"}, 0), ({"abort": "1@3s"}, 0), ({"engine": "simpy"}, 20)]
)
def test_only_the_simpy_engine_runs_replications_in_simpy(monkeypatch, keys, in_simpy):
    heard, runs = [], []
    monkeypatch.setattr("icssim.engines.simulate.execute", lambda *given: runs.append(1) or execute(*given))
    icssim.run(
        **keys, prolongations=3, replications=20, progress=lambda *counts: heard.append(counts)
    ).to_dict()
    assert heard[-1] == (20, 20) and len(heard) == max(in_simpy, 1)
    assert in_simpy <= len(runs) <= in_simpy + 1  # an abort is described by the first replication


def test_threshold_signing_takes_three_round_trips_and_outlives_two_signers():
    """Connecting and two rounds take 80 ms each. Without the wallet and a server, the card must sign."""
    entries = icssim.describe_profile("jcop4-j3r180")["entries"]
    card = {each["operation"]: each["mean_ms"] for each in entries if each["algorithm"] == "ecdsa-256"}
    result = icssim.run("threshold-signing", set={"speed.wallet": 1e-3}, abort="server@0", replications=5)
    assert result.time_ms["mean"] == pytest.approx(240 + 2 * card["create"] + 3 * card["verify"], abs=2)


def test_the_critical_path_avoids_a_spare_whose_link_loses_everything():
    cut_off = [{"between": [1, 6], "rtt": 0, "loss": "100%", "timeout": 5, "retries": 0}]
    result = quorum(links=cut_off, replications=5).to_dict()
    assert result["time_ms"]["mean"] == result["critical_path"]["total_ms"] == 40
