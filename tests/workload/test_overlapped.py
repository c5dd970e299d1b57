from dataclasses import replace
from itertools import product

import pytest
from helpers import device, lengths, signings, workload_of
from hypothesis import given
from hypothesis import strategies as st

import icssim
from icssim.engines.simpy_engine import execute
from icssim.protocols.fairness import advantage, unfair_releases
from icssim.protocols.graph import JOIN, contract_levels
from icssim.protocols.schedules import SCHEDULES
from icssim.workload.ordering import candidate_orders


@given(signings(lengths), st.sampled_from([None, "lora-sf7", "ieee-802154", "gsm-2s"]))
def test_overlapped_lies_between_the_bound_and_lockstep(keys, link):
    keys |= {"channel": link} if link else {}
    lockstep, overlapped = (
        icssim.run(**keys | {"timing": timing}).to_dict() for timing in ("lockstep", "overlapped")
    )
    slack = 1 + 1e-12
    assert (
        overlapped["lower_bound"]["time_ms"] / slack
        <= overlapped["time_ms"]["mean"]
        <= lockstep["time_ms"]["mean"] * slack
    )
    assert overlapped["counts"] == lockstep["counts"]
    assert overlapped["critical_path"]["total_ms"] == pytest.approx(overlapped["time_ms"]["mean"])


def test_overlapping_beats_the_reports_best_schedule():
    table = icssim.sweep(
        schedule="all",
        timing="all",
        users="2..5",
        algorithm="rsa-1024,rsa-2048,ecdsa-192",
        device="generic-2009",
        channel="bluetooth-600ms",
        prolongations=10,
        closing=True,
    )
    best = table.pivot_table(index=["algorithm", "users"], columns="timing", values="mean_ms", aggfunc="min")
    gains = 1 - best["overlapped"] / best["lockstep"]
    assert len(gains) == 12
    assert gains.min() >= 0.12
    assert gains.max() >= 0.30


def test_the_bound_is_the_busy_channel_with_what_precedes_and_follows():
    result = icssim.run(
        users=4, prolongations=5, device=device(100, 10), rtt=600, timing="overlapped"
    ).to_dict()
    assert result["lower_bound"]["time_ms"] == 100 + 30 * 600 + 10


def test_the_critical_path_and_improvements_follow_the_slowest_device():
    devices = [device(100, 40, name="signer"), device(900, 10, name="slow")]
    result = icssim.run(devices=devices, prolongations=2, rtt=50)
    path = result.to_dict()["critical_path"]
    assert (path["create_ms"], path["verify_ms"], path["transfer_ms"]) == (1800, 80, 100)
    assert path["bottleneck"] == "create on slow"
    critical = result.trace[result.trace["critical"]]
    assert (
        list(zip(critical["kind"], critical["user"], strict=True))
        == [("create", 2), ("transfer", 1), ("verify", 1)] * 2
    )
    savings = result.improvements().set_index("path")["saving_ms"]
    assert list(savings[["speed.1.verify", "speed.2.create", "link.rtt"]]) == pytest.approx([8, 180, 10])


def largest_advantage(workload):
    """Abort each user at every task boundary."""
    durations, graph = workload.mean_durations, workload.graph
    boundaries = {
        time for span in execute(workload, durations).spans for time in (span.start_ms, span.end_ms)
    }
    leads = []
    for user, time in product(range(1, graph.users + 1), boundaries):
        done = execute(workload, durations, {user: time}).succeeded
        leads.append(advantage(contract_levels(graph.users, [graph.tasks[index] for index in done]), [user]))
    return max(leads)


@pytest.mark.parametrize("users", [2, 3, 4, 5])
@pytest.mark.parametrize("timing", ["lockstep", "overlapped"])
@pytest.mark.parametrize("schedule", SCHEDULES)
def test_no_abort_gains_more_than_one_level(schedule, timing, users):
    devices = [device(100 + 50 * (user % 2), 50) for user in range(users)]
    workload = workload_of(
        schedule=schedule, timing=timing, devices=devices, prolongations=3, rtt=100, closing=True
    )
    # Where all transfers are exchanges, a user holds a level only after giving it to everyone.
    assert largest_advantage(workload) == (0 if schedule == "parallelized" else 1)


def test_an_early_release_lets_an_abort_gain_two_levels():
    workload = workload_of(
        schedule="piggybacked-parallelized", users=2, prolongations=2, device=device(10, 10), rtt=100
    )
    tasks = [
        task._replace(after=task.after[:1]) if task.kind == JOIN else task for task in workload.graph.tasks
    ]
    unfair = replace(
        workload, graph=replace(workload.graph, tasks=tasks), inputs=[task.after for task in tasks]
    )
    # User 1 sends both her levels before user 2 has sent any.
    order = sorted(
        range(len(tasks)),
        key=lambda i: (tasks[i].kind == "verify", tasks[i].kind == "transfer", tasks[i].user, i),
    )
    assert unfair_releases(unfair.graph)
    assert largest_advantage(replace(unfair, order=order, lockstep=False)) == 2
    for order in candidate_orders(workload):
        assert largest_advantage(replace(workload, order=order, lockstep=False)) == 1


def test_an_abort_reports_levels_advantage_and_waste(cli):
    """User 2 has verified user 1's first level, and falls silent while sending her own."""
    run = cli(
        *("run", "--schedule", "piggybacked-parallelized", "--users", 2, "--validity", "8h", "--risk", "4h"),
        *("--device", "generic-2009", "--rtt", "600", "--abort", "2@1s", "--json"),
    )
    result = run.json
    assert (run.code, result["completed"], result["time_ms"]["p95"]) == (0, 0, None)
    assert [user["contract_level"] for user in result["per_user"]] == [0, 1]
    assert (result["advantage"], result["advantage_h"]) == (1, 4)
    wasted = [
        result["abort"][f"wasted_{key}"] for key in ("signatures", "verifications", "messages", "cpu_ms")
    ]
    assert wasted == [3, 1, 1, pytest.approx(3 * 360 + 28.8)]


def test_an_abort_after_the_end_changes_nothing():
    late, plain = icssim.run(abort="1@1h", replications=5), icssim.run(replications=5)
    assert late.time_ms == plain.time_ms
    assert not late.to_dict()["abort"]["took_effect"]


def test_the_others_go_on_without_waiting_for_cancelled_tasks():
    result = icssim.run(users=3, prolongations=1, device=device(100, 10), rtt=50, abort="1@0")
    transfers = result.trace[result.trace["kind"] == "transfer"]
    assert transfers[["user", "peer", "start_ms"]].to_numpy().tolist() == [[2, 3, 100]]


def test_a_run_that_loss_ended_is_not_blamed_on_a_later_abort():
    result = icssim.run(abort="2@1h", loss="100%", timeout=5, retries=0, replications=2).to_dict()
    assert (result["completed"], result["abort"]["took_effect"]) == (0, False)
