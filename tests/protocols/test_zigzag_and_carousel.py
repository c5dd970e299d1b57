"""The two schedules that are made for overlapped timing, and verifying only some signatures."""

from itertools import product

import pytest

import icssim
from icssim.protocols.fairness import unfair_releases
from icssim.protocols.graph import contract_levels
from icssim.protocols.schedules import BUILT_IN, SCHEDULES, build_schedule
from tests.helpers import device


def overlapped_ms(schedule, users, create, verify, **keys):
    keys |= {"device": device(create, verify), "rtt": 100, "prolongations": 10, "timing": "overlapped"}
    return icssim.run(schedule=schedule, users=users, **keys).time_ms["mean"]


@pytest.mark.parametrize(("name", "chained"), list(product(["zigzag", "carousel"], [False, True])))
def test_they_are_fair_complete_and_within_their_stated_size(name, chained):
    for users, levels in product((2, 3, 4, 9), (1, 2, 3, 6)):
        graph = build_schedule(name, users, levels, chained=chained)
        assert unfair_releases(graph) == []
        assert contract_levels(users, graph.tasks) == [levels] * users
        assert len(graph.tasks) <= BUILT_IN[name].most_tasks(users, levels) + chained * users**2


@pytest.mark.parametrize(("n", "g"), [(2, 1), (3, 4), (6, 10), (7, 5)])
def test_zigzag_creates_and_verifies_the_fewest_possible(n, g):
    counts = build_schedule("zigzag", n, g).counts()
    assert (counts["signatures"], counts["verifications"]) == (g * (n - 1) + 1, (g + 1) * n * (n - 1) // 2)


def test_the_carousel_s_known_times():
    assert [overlapped_ms("carousel", users, 100, 100) for users in (4, 6, 8)] == [5300, 9300, 13300]


def test_overlapped_timing_creates_straight_after_a_release():
    times = [min(overlapped_ms(name, users, 2650, 106) for name in SCHEDULES) for users in (2, 3, 4)]
    assert times == [16_636, 20_534, 24_468]


def relay(signing):
    signing.create(1, 1)
    signing.send(1, 2, [(1, 1)])
    signing.send(2, 3, [(1, 1)])


def test_a_user_may_forward_what_she_does_not_verify():
    def schedule(signing):
        relay(signing)
        signing.verify(3, [(1, 1)])
        signing.verify(3)

    trace = icssim.run(schedule=schedule, replications=1).trace
    assert list(trace[trace["kind"] == "verify"]["user"]) == [3]


@pytest.mark.parametrize(
    ("user", "signatures", "message"),
    [
        (3, [(2, 1)], "she has not received it"),
        (1, [(1, 1)], "it is her own"),
        (None, [(1, 1)], "no user None"),
    ],
)
def test_a_user_verifies_only_what_she_has_received(user, signatures, message):
    with pytest.raises(icssim.InputError, match=message):
        icssim.run(schedule=lambda signing: (relay(signing), signing.verify(user, signatures)))


def test_what_she_only_carries_does_not_clear_her_release():
    def schedule(signing):
        signing.create(1, 1)
        signing.create(2, 2)
        signing.send(1, 2, [(1, 1)])
        signing.verify(2, [])
        signing.send(2, 1, [(2, 2)])

    with pytest.raises(icssim.InputError, match="unfair: user 2"):
        icssim.run(schedule=schedule, users=2)
