"""Users' own schedules, and the built-in ones beyond the report."""

import functools
import itertools
from pathlib import Path

import pytest
from helpers import channel, device, lengths, linear, timeline
from hypothesis import given
from hypothesis import strategies as st

import icssim

SOURCE = """\
import itertools

def pairwise(signing):
    print("planning")
    for level in range(1, signing.prolongations + 1):
        for user in signing.users:
            signing.create(user, level)
        for a, b in itertools.combinations(signing.users, 2):
            signing.exchange(a, b, [(a, level)], [(b, level)])
        signing.verify()

def hasty(signing):
    signing.create(1, 2)
    signing.send(1, 2, [(1, 2)])

def broken(signing):
    signing.creat(1, 1)
"""


def pairwise(signing):
    for level in range(1, signing.prolongations + 1):
        for user in signing.users:
            signing.create(user, level)
        for a, b in itertools.combinations(signing.users, 2):
            signing.exchange(a, b, [(a, level)], [(b, level)])
        signing.verify()


def to_all(signing):
    for level in range(1, signing.prolongations + 1):
        for user in signing.users:
            signing.create(user, level)
        for user in signing.users:
            signing.send(user, set(signing.users) - {user}, [(user, level)])
        signing.verify()


def of_moves(*moves):
    def listed(signing):
        for move, *arguments in moves:
            getattr(signing, move)(*arguments)

    return listed


@pytest.mark.parametrize("timing", ["lockstep", "overlapped"])
@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"users": 5, "certificates": 1, "engine": "simpy"},
        {"channel": "ble-1m", "loss": "5%", "timeout": 99},
    ],
)
def test_a_function_gives_the_times_of_parallelized_to_the_last_bit(timing, keys):
    ours, theirs = (
        icssim.run(schedule=each, timing=timing, replications=20, **keys)
        for each in (pairwise, "parallelized")
    )
    assert list(ours.times_ms) == list(theirs.times_ms)
    assert ours.times_ms.nunique() > 1
    assert ours.trace.equals(theirs.trace)
    assert (ours.to_dict()["scenario"]["schedule"], ours.to_dict()["closed_form_ms"]) == ("pairwise", None)


@given(
    st.sampled_from(["star", "broadcast"]), st.integers(2, 8), st.integers(1, 6), lengths, lengths, lengths
)
def test_the_closed_forms_of_star_and_broadcast(schedule, n, g, create, verify, rtt):
    result = icssim.run(
        schedule=schedule,
        users=n,
        prolongations=g,
        device=device(create, verify),
        channel=channel(rtt, broadcast=True),
    )
    messages = {"star": g * (2 * n - 3), "broadcast": g * n}[schedule]
    expected = g * create + g * (n - 1) * verify + messages * rtt
    assert result.time_ms["mean"] == result.to_dict()["closed_form_ms"] == expected
    assert (result.counts["signatures"], result.counts["messages"]) == (g * n, messages)
    assert set(result.per_user["contract_level"]) == {g}


def test_in_a_star_only_the_hub_reaches_the_others():
    trace = icssim.run(schedule="star", users=4, prolongations=1).trace
    transfers = trace[trace["kind"] == "transfer"]
    assert list(zip(transfers["user"], transfers["peer"], transfers["signatures"], strict=True)) == [
        (2, 1, "2:1"),
        (3, 1, "3:1"),
        (4, 1, "4:1"),
        (1, 2, "1:1 3:1 4:1"),
        (1, 3, "1:1 2:1 4:1"),
    ]


def test_broadcast_needs_a_channel_that_broadcasts():
    with pytest.raises(icssim.InputError, match="needs a channel that broadcasts"):
        icssim.run(schedule="broadcast", rtt=10)


@pytest.mark.parametrize(("broadcast", "messages"), [(True, 4), (False, 12)])
def test_a_list_of_receivers_is_one_transfer_only_where_the_channel_broadcasts(broadcast, messages):
    link = linear(10, 0, broadcast=broadcast)
    result = icssim.run(schedule=to_all, users=4, prolongations=1, device=device(100, 1), channel=link)
    assert (result.counts["messages"], result.time_ms["mean"]) == (messages, 100 + 10 * messages + 3)


def test_next_phase_is_a_barrier_in_lockstep_only():
    moves = [("create", 1, 1), ("next_phase",), ("create", 2, 1), ("exchange", 1, 2, [(1, 1)], [(2, 1)])]
    keys = {"schedule": of_moves(*moves), "users": 2, "prolongations": 1, "device": device(100, 1), "rtt": 10}
    assert timeline(icssim.run(**keys)) == [
        ("create", 0, 100, 1),
        ("create", 100, 200, 2),
        ("transfer", 200, 210, 1),
    ]
    assert icssim.run(**keys, timing="overlapped").time_ms["mean"] == 110


def test_a_signature_that_she_holds_is_not_verified_again():
    again = [("send", 1, 2, [(1, 1)]), ("verify",), ("send", 2, 1, [(1, 1)]), ("verify",)]
    result = icssim.run(schedule=of_moves(("create", 1, 1), *again, *again), users=2, prolongations=1)
    assert (result.counts["messages"], result.counts["verifications"]) == (4, 1)


MADE = [("create", 1, 1), ("create", 1, 2), ("create", 2, 1), ("create", 3, 1)]
HEARD = [*MADE, ("send", 2, 1, [(2, 1)]), ("verify",)]


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        (
            [*MADE, ("send", 1, 2, [(1, 2)])],
            r"user 1 would release her signature \(1, 2\) .* level 1 from users 2, 3",
        ),
        ([*HEARD, ("send", 1, 2, [(1, 2)])], "level 1 from user 3; get it to her"),
        ([*HEARD, ("send", 3, 1, [(3, 1)]), ("send", 1, 2, [(1, 2)])], "she has received it, so verify"),
        ([*HEARD, ("exchange", 3, 1, [(3, 1)], [(1, 2)])], "unfair: user 1"),
        (
            [*MADE, ("send", 1, 2, [(3, 1)])],
            r"user 1 cannot send the signature \(3, 1\): she has not received",
        ),
        ([*MADE, ("exchange", 1, 2, [(1, 1)], [(1, 1)])], "user 2 cannot send"),
        ([("send", 1, 2, [(1, 1)])], "she has not created it"),
        ([*MADE, ("send", 1, [1, 2], [(1, 1)])], "sends to herself"),
        ([*MADE, ("send", 1, 2, [])], "sends no signature"),
        ([*MADE, ("send", 1, 2, (1, 1))], "write a list of pairs"),
        ([*MADE, ("send", 1, 4, [(1, 1)])], "there is no user 4; they are 1 to 3"),
        ([*MADE, ("create", 1, 1)], "has created level 1 already"),
        ([("create", 0, 1)], "there is no user 0"),
        ([("create", 1, 3)], "there is no level 3; they are 1 to 2"),
        (MADE, "sends nothing"),
    ],
)
def test_an_unfair_or_impossible_move_is_refused_with_its_reason(moves, message):
    with pytest.raises(icssim.InputError, match=message):
        icssim.run(schedule=of_moves(*moves), users=3, prolongations=2)


def test_the_refusal_comes_at_that_move():
    def careful(signing):
        signing.create(1, 2)
        with pytest.raises(icssim.InputError, match="unfair"):
            signing.send(1, 2, [(1, 2)])
        signing.create(1, 1)
        signing.send(1, 2, [(1, 1)])

    assert icssim.run(schedule=careful).counts["messages"] == 1


def test_an_endless_function_is_stopped(monkeypatch):
    def endless(signing):
        while True:
            signing.verify()

    monkeypatch.setattr("icssim.scenario.resolve.MAX_TASKS", 1000)
    with pytest.raises(icssim.InputError, match="past the limit of 1,000 tasks"):
        icssim.run(schedule=endless)


def test_compare_takes_functions():
    keys = {"prolongations": 1, "replications": 2}
    assert list(icssim.compare(schedule=pairwise, **keys).results) == ["pairwise"]
    assert list(icssim.compare(schedule="Parallelized", **keys).results) == ["parallelized"]
    assert list(icssim.compare(schedule=["star", functools.partial(pairwise)], **keys).results) == [
        "star",
        "pairwise",
    ]


def test_two_schedules_of_one_name_are_refused():
    def star(signing):
        pairwise(signing)

    for schedules in ([of_moves(), of_moves()], ["Star", star]):
        for study in (icssim.sweep, icssim.compare, functools.partial(icssim.plan, deadline="1 h")):
            with pytest.raises(icssim.InputError, match="two different schedules are called"):
                study(schedule=schedules)
    alone = icssim.run(schedule=star, users=4)
    assert alone.counts["messages"] == 60
    assert any("your own function" in note for note in alone.notes)


def test_the_order_does_not_reach_other_schedules():
    ordered = icssim.run(schedule="star", order="chaotic", closing=True)
    assert list(ordered.times_ms) == list(icssim.run(schedule="star").times_ms)
    assert "The order has no effect on star." in ordered.notes


def test_the_flag_names_a_function_in_a_file(cli):
    Path("mine.py").write_text(SOURCE)
    ours = cli("run", "--schedule", "mine.py:pairwise", "--json").json
    assert ours["time_ms"] == cli("run", "--schedule", "parallelized", "--json").json["time_ms"]
    compared = cli("run", "--schedule", "all,star,mine.py:pairwise", "--replications", 2, "--json").json
    assert [each["scenario"]["schedule"] for each in compared][3:] == [
        "piggybacked-semi-sequential",
        "star",
        "carousel",
        "zigzag",
        "pairwise",
    ]


@pytest.mark.parametrize(
    ("schedule", "message"),
    [
        ("mine.py:hasty", "schedule hasty, line 14: unfair: user 1"),
        ("mine.py:broken", "mine.py, line 17: AttributeError"),
        ("mine.py:pairwis", "did you mean pairwise"),
        ("mine.py", "name the function too"),
        ("other.py:pairwise", "other.py"),
        ("typo.py:pairwise", "SyntaxError"),
    ],
)
def test_a_fault_in_the_file_is_named(cli, schedule, message):
    Path("mine.py").write_text(SOURCE)
    Path("typo.py").write_text("def pairwise(signing:\n")
    finished = cli("run", "--schedule", schedule)
    assert finished.code == 2 and message in finished.err


@pytest.mark.parametrize("command", [["run"], ["sweep"], ["plan", "--deadline", "1h"]])
def test_a_scenario_file_never_runs_code(cli, command):
    Path("mine.py").write_text("open('ran', 'w').close()\n" + SOURCE)
    keys = "users: 2\nprolongations: 1\nalgorithm: rsa-1024\ndevice: nokia-e50\nrtt: 1\n"
    Path("s.yaml").write_text(
        f"{keys}schedule: {'mine.py:pairwise' if command == ['run'] else '[mine.py:a, mine.py:b]'}"
    )
    assert "only a flag may name code" in cli(*command, "s.yaml").err
    assert not Path("ran").exists()


def test_a_star_needs_links_to_its_hub_only(cli):
    piconet = {"users": 3, "device": device(100, 10), "prolongations": 1, "algorithm": "rsa-1024"}
    piconet["links"] = [{"between": [1, user], "rtt": 50} for user in (2, 3)]
    Path("piconet.yaml").write_text("schedule: star\n")
    assert icssim.run("piconet.yaml", **piconet).counts["messages"] == 3
    with pytest.raises(icssim.InputError, match="no link joins 2 and 3"):
        icssim.run("piconet.yaml", **piconet, schedule="parallelized")


def test_a_trace_never_overwrites_the_schedules_file(cli):
    Path("mine.py").write_text(SOURCE)
    assert cli("run", "--schedule", "mine.py:pairwise", "--trace", "mine.py").code == 2
    assert Path("mine.py").read_text() == SOURCE
