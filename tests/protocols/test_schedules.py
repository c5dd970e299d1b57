import csv
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import pytest
from helpers import channel, device, lengths, signings, timeline
from hypothesis import given
from hypothesis import strategies as st

import icssim
from icssim.protocols.fairness import unfair_releases
from icssim.protocols.graph import JOIN
from icssim.protocols.orders import handover_sequence, overlapping_sequences
from icssim.protocols.schedules import BUILT_IN, SCHEDULES, build_schedule
from icssim.protocols.schedules.schedule import Calls, Size
from icssim.scenario import load_scenario

KNOWN = list(csv.DictReader((Path(__file__).parents[1] / "known-answers.csv").read_text().splitlines()))
COUNTS = ("signatures", "verifications", "messages")


@pytest.mark.parametrize("engine", ["simpy", "batch"])
@pytest.mark.parametrize("row", KNOWN, ids=lambda row: "-".join(list(row.values())[:5]))
def test_known_answer(row, engine):
    result = icssim.run(
        **{key: row[key] for key in ("schedule", "users", "prolongations", "closing")},
        devices=[
            device(*times) for times in zip(row["create_ms"].split(), row["verify_ms"].split(), strict=True)
        ],
        channel=channel(row["rtt_ms"]),
        engine=engine,
    )
    assert result.time_ms["mean"] == float(row["time_ms"])
    assert [result.counts[key] for key in COUNTS] == [int(row[key]) for key in COUNTS]


def test_exact_timeline_of_semi_sequential():
    result = icssim.run(schedule="semi-sequential", users=2, prolongations=2, device=device(100, 10), rtt=50)
    assert timeline(result) == [
        ("create", 0, 100, 1),
        ("create", 0, 100, 2),
        ("transfer", 100, 150, 1),
        ("verify", 150, 160, 2),
        ("transfer", 160, 210, 2),
        ("verify", 210, 220, 1),
        ("create", 220, 320, 1),
        ("transfer", 320, 370, 1),
        ("verify", 370, 380, 2),
    ]
    assert list(result.trace["signatures"]) == ["1:1", "2:2", "1:1", "1:1", "2:2", "2:2", "1:2", "1:2", "1:2"]


def test_transfers_queue_for_the_channel():
    trace = icssim.run(users=3, prolongations=1, device=device(100, 10), rtt=50).trace
    assert list(trace[trace["kind"] == "transfer"]["queued_ms"]) == [0, 50, 100]


@given(
    st.sampled_from(SCHEDULES),
    st.integers(2, 8),
    st.integers(1, 12),
    lengths,
    lengths,
    lengths,
    st.booleans(),
)
def test_equal_constant_durations_give_the_closed_form(schedule, users, levels, create, verify, rtt, closing):
    result = icssim.run(
        schedule=schedule,
        users=users,
        prolongations=levels,
        device=device(create, verify),
        rtt=rtt,
        closing=closing,
        engine="simpy",
    )
    size = Size(users, levels, closing)
    expected = BUILT_IN[schedule].lockstep_ms(size, Calls(create, verify), rtt)
    assert result.time_ms["mean"] == result.to_dict()["closed_form_ms"] == expected
    assert {key: result.counts[key] for key in COUNTS} == BUILT_IN[schedule].counts(size)._asdict()


def parsed(text):
    return [tuple(map(int, signature.split(":"))) for signature in text.split()]


@given(signings())
def test_a_trace_is_possible_and_fair(keys):
    """Judged from the trace's times alone, without the graph's edges."""
    result, users = icssim.run(**keys), range(1, len(keys["devices"]) + 1)
    busy, held, verified = defaultdict(list), {}, defaultdict(list)
    for task in result.trace.itertuples():
        busy["channel" if task.kind == "transfer" else task.user].append((task.start_ms, task.end_ms))
        if task.kind == "create":
            held[task.user, *parsed(task.signatures)] = task.end_ms
        elif task.kind == "verify":
            ((signer, level),) = parsed(task.signatures)
            assert held[task.user, (signer, level)] <= task.start_ms
            verified[task.user, signer].append((level, task.end_ms))
        else:
            for sender, receiver, sent in (
                (task.user, task.peer, task.signatures),
                (task.peer, task.user, task.reply),
            ):
                for signer, level in parsed(sent):
                    assert held[sender, (signer, level)] <= task.start_ms
                    held[receiver, (signer, level)] = task.end_ms
                    for other in set(users) - {sender} if signer == sender and level > 1 else ():
                        assert any(
                            k >= level - 1 and end <= task.start_ms for k, end in verified[sender, other]
                        )
    for spans in busy.values():
        assert all(end <= start for (_, end), (start, _) in pairwise(sorted(spans)))
    levels = [
        min(max(verified[user, other], default=[0])[0] for other in users if other != user) for user in users
    ]
    assert levels == list(result.per_user["contract_level"])
    short = 0 if keys["closing"] or "piggybacked" not in keys["schedule"] else len(users) - 2
    assert sorted(levels) == [keys["prolongations"] - 1] * short + [keys["prolongations"]] * (
        len(users) - short
    )
    assert result.to_dict()["stops_short"] == bool(short)


@given(signings(), st.integers(0, 2), st.booleans())
def test_every_schedule_passes_the_fairness_check(keys, certificates, keygen):
    assert unfair_releases(load_scenario(**keys, certificates=certificates, keygen=keygen).graph()) == []


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_dropping_any_fairness_edge_of_two_users_fails_the_check(schedule):
    graph = build_schedule(schedule, 2, 2)
    index = next(index for index, task in enumerate(graph.tasks) if task.kind == JOIN)
    release = graph.tasks[index]
    graph.tasks[index] = release._replace(after=release.after[:1])
    assert (
        unfair_releases(graph)[0]
        == f"user {release.user} releases level 2 before verifying {3 - release.user}:1"
    )


def test_edges_are_inputs_and_fairness_only():
    graph = build_schedule("parallelized", 10, 20)
    assert all(not task.after for task in graph.tasks if task.kind == "create")
    assert sum(len(task.after) for task in graph.tasks) < 2 * len(graph.tasks)


@pytest.mark.parametrize(
    ("order", "expected"),
    [("round-robin", "123 123 123"), ("rotating", "123 231 312"), ("bounce-back", "123 321 123")],
)
def test_handover_orders(order, expected):
    assert " ".join("".join(map(str, handover_sequence(order, 3, j, 0))) for j in (1, 2, 3)) == expected


def test_semi_sequential_orders_share_a_user():
    assert overlapping_sequences("round-robin", 3, 3, 0) == [[1, 2, 3], [3, 1, 2], [2, 3, 1]]
    assert overlapping_sequences("rotating", 3, 3, 0) == [[1, 2, 3], [3, 2, 1], [1, 3, 2]]


def test_a_drawn_order_follows_the_seed():
    draws = [[handover_sequence("chaotic", 6, j, seed) for j in range(1, 5)] for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]
    assert len(set(map(tuple, draws[0]))) > 1


def test_a_user_who_follows_herself_needs_no_message():
    assert (
        build_schedule("piggybacked-parallelized", 3, 4, order="bounce-back").counts()["messages"] == 12 - 3
    )


@pytest.mark.parametrize(
    ("validity", "risk", "levels"), [("24 h", "4 h", 6), ("1 d", "5h", 5), ("0.3 s", "0.1 s", 3)]
)
def test_validity_and_risk_set_the_prolongations(validity, risk, levels):
    assert load_scenario(validity=validity, risk=risk).settings.prolongations == levels


def test_priming_adds_its_own_closed_form():
    n, certificates, create, verify, rtt, keygen = 4, 3, 100, 10, 50, 700
    keys = {"users": n, "device": device(create, verify, keygen=keygen), "rtt": rtt}
    added = (
        icssim.run(**keys, certificates=certificates, keygen=True).time_ms["mean"]
        - icssim.run(**keys).time_ms["mean"]
    )
    assert added == keygen + n * (n - 1) * rtt + (n - 1) * ((certificates + 1) * verify + create)


def test_a_cold_start_replaces_each_devices_first_call():
    phone = device(100, 10, first={"create": 700})
    result = icssim.run(users=2, prolongations=3, device=phone, rtt=0, cold_start=True)
    assert result.time_ms["mean"] == 700 + 2 * 100 + 3 * 10
    assert list(result.per_user["cpu_ms"]) == [930, 930]
    assert any("no first-call time for rsa-1024 verify" in note for note in result.notes)
