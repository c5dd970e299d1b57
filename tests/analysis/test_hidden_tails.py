"""The mean's interval where a quorum or a longer path hides rare long runs."""

import math

import pytest
from helpers import channel, device

import icssim


def three_of_five(loss, **keys):
    steps = [{"id": user, "from": user, "to": 1, "bytes": 1, "after": []} for user in range(2, 7)]
    steps.append({"id": "end", "wait": 0, "after": [2, 3, 4, 5, 6], "need": 3})
    on = channel(20, shared=False, loss=loss, timeout=30_000)
    return icssim.run(steps=steps, finish="end", channel=on, devices=[device()] * 6, **keys)


def three_or_more_lost(chance):
    return sum(math.comb(5, lost) * chance**lost * (1 - chance) ** (5 - lost) for lost in (3, 4, 5))


@pytest.mark.parametrize("keys", [{}, {"timing": "first-come"}, {"abort": "2@1h"}])
def test_a_quorums_rare_losses_leave_the_interval_open(keys):
    result = three_of_five(0.05, replications=150, **keys)
    assert result.time_ms["mean_ci95"][1] is None
    # An event of chance p has a skewness of about 1 / sqrt(p).
    assert result._outcome.times.skew == pytest.approx(three_or_more_lost(0.05) ** -0.5, rel=0.1)


def test_enough_replications_close_it_around_the_mean():
    low, high = three_of_five(0.05, replications=20_000).time_ms["mean_ci95"]
    assert low < 20 + 30_000 * sum(three_or_more_lost(0.05**attempts) for attempts in (1, 2, 3)) < high


@pytest.mark.parametrize(("longer_ms", "is_open"), [(800, True), (1e6, False)])
def test_a_tail_counts_only_if_it_can_outlast_the_longer_path(longer_ms, is_open):
    steps = [{"wait": {"mean": 100, "sd": 100}}, {"wait": longer_ms, "after": []}]
    result = icssim.run(steps=steps, channel="ideal", devices=[device()] * 2)
    assert (result.time_ms["mean_ci95"][1] is None) == is_open
