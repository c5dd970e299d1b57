"""TCP under loss, against closed forms and a plain reading of the rules, one packet at a time."""

import random

import numpy as np
import pytest
from helpers import channel, device

import icssim
from icssim.profiles.durations import TABLE_SIZE, mixture_table, quantile_table

RTT = 50


def ip(**keys):
    """So fast that only round trips and timers count."""
    return {"type": "ip", "rate": "1000 Gbit/s", "rtt": RTT, **keys}


def travel(size, loss, **keys):
    """The table of a lone message's times, where the round trip is constant."""
    link = channel(link=ip(connected=True, **keys), loss=loss)
    (added,) = link.link.message_rule(link.losing).luck(size)[:1]
    return quantile_table(added) + run(size, link, loss=0).time_ms["mean"]


def run(size, link, **keys):
    steps = [{"from": 1, "to": 2, "bytes": size}]
    return icssim.run(steps=steps, users=2, device=device(), algorithm="rsa-1024", channel=link, **keys)


def share(table, ms):
    return np.isclose(table, ms, atol=0.1).mean()


def one_run(left, window, loss, chance):
    clock, timer, threshold, probed = 0.0, RTT + 200, float("inf"), False
    while True:
        sent = min(int(window), left)
        arrived = [chance.random() >= loss for _ in range(sent)]
        is_last, left = sent == left, left - sum(arrived)
        if not left:
            return clock + RTT / 2
        heard = any(chance.random() >= loss for _ in range(sum(arrived)))
        if heard and all(arrived):
            clock, timer = clock + RTT, RTT + 200
            window = max(min(2 * window, threshold), window + 1)
            continue
        threshold = max(0.7 * window, 2)
        if heard:
            clock += 3 * RTT if is_last and not arrived[-1] else RTT
            window, timer = threshold, RTT + 200
        elif is_last and not probed:
            clock, window, probed = clock + min(2 * RTT + 200 * (sent == 1), RTT + 200), 1, True
        else:
            clock, window, timer = clock + timer, 1, min(2 * timer, 120_000)


@pytest.mark.parametrize(
    ("segments", "window", "loss"),
    [(2, 10, 0.2), (12, 10, 0.05), (50, 10, 0.1), (5, 1, 0.1), (400, 10, 0.01)],
)
def test_the_table_agrees_with_a_draw_for_each_packet(segments, window, loss):
    chance = random.Random(1)
    drawn = np.sort([one_run(segments, window, loss, chance) for _ in range(4000)])
    table = travel(1448 * segments, loss, initial_window=window)
    probes = np.unique(drawn) + 1
    gaps = np.searchsorted(drawn, probes) / len(drawn) - np.searchsorted(table, probes) / TABLE_SIZE
    assert np.abs(gaps).max() < 1.95 / np.sqrt(len(drawn))  # Kolmogorov's limit at 0.1%


def test_one_segment_waits_for_a_probe_and_then_for_a_doubling_timer():
    table = travel(100, 0.2)
    for losses, wait_ms in enumerate(np.cumsum([0, RTT + 200, RTT + 200, 2 * (RTT + 200)])):
        assert share(table, RTT / 2 + wait_ms) == pytest.approx(0.8 * 0.2**losses, rel=0.08)


def test_each_lost_syn_costs_twice_the_last():
    table = quantile_table(channel(link=ip()).link.connecting(0.1))
    for losses, wait_ms in enumerate([0, 1000, 3000, 7000]):
        assert share(table, RTT + wait_ms) == pytest.approx(0.81 * 0.19**losses, abs=2 / TABLE_SIZE)


@pytest.mark.parametrize("loss", [1e-4, 1e-7])
def test_a_rare_loss_keeps_its_share_of_the_mean(loss):
    lossless_ms = run(14480, channel(link=ip(connected=True))).time_ms["mean"]
    assert travel(14480, loss).mean() - lossless_ms == pytest.approx(loss * (9 * RTT + 3 * RTT), rel=0.03)


def test_a_random_round_trip_keeps_its_spread_under_loss():
    link = channel(link=ip(rtt={"samples": [20, 200]}, connected=True), loss=0.1)
    times = run(100, link, replications=200_000).times_ms
    # The probe's timer has a draw of its own.
    for ms, expected in ((10, 0.45), (100, 0.45), (230, 0.0225), (320, 0.0225), (410, 0.0225), (500, 0.0225)):
        assert share(times, ms) == pytest.approx(expected, rel=0.07)


def test_a_grown_window_also_holds_for_what_loss_adds():
    """After a first message, a second meets loss as it would on a connection that starts with that window."""
    size, keys = 1448 * 30, {"users": 2, "device": device(), "algorithm": "rsa-1024", "replications": 100_000}
    first = [{"from": 1, "to": 2, "bytes": size}, {"wait": RTT}]
    link = channel(link=ip(connected=True), loss=0.0009)
    one, both = (
        icssim.run(steps=steps, channel=link, **keys).times_ms for steps in (first, first + first[:1])
    )
    assert (both - one).mean() == pytest.approx(travel(size, 0.0009, initial_window=40).mean(), rel=0.01)


def test_loss_keeps_the_remembered_window_down():
    steps = [{"from": 1, "to": 2, "bytes": 1448 * 30}, {"wait": RTT}] * 8
    keys = {"users": 2, "device": device(), "algorithm": "rsa-1024", "replications": 4000}
    mean_ms = icssim.run(steps=steps, channel=channel(link=ip(connected=True), loss=0.05), **keys).time_ms[
        "mean"
    ]
    assert mean_ms == pytest.approx(8 * (travel(1448 * 30, 0.05).mean() + RTT), rel=0.02)


def test_a_mixture_keeps_the_mean_of_a_part_far_smaller_than_a_slice():
    table = mixture_table((1 - 1e-6, np.array([1.0, 3.0])), (1e-6, np.array([1e6])))
    assert table.mean() == pytest.approx(3, rel=1e-4)
    assert (table[0], table[-2]) == (1, 3)


def test_both_engines_draw_the_same_and_need_no_timeout():
    times = [
        run(30_000, channel(link=ip()), loss="10%", engine=engine, replications=200).times_ms
        for engine in ("batch", "simpy")
    ]
    assert list(times[0]) == list(times[1])
    assert np.isfinite(times[0]).all() and times[0].max() > 1000


def test_udp_loses_packets_like_any_other_link():
    link = channel(link=ip(transport="udp"), loss="20%", timeout="1 s")
    assert run(3000, link, replications=20_000).time_ms["mean"] == pytest.approx(RTT / 2 + 3 * 250, rel=0.04)


def test_what_cannot_be_simulated_is_refused_with_the_range():
    with pytest.raises(icssim.InputError, match="from 0% to 50%"):
        run(100, channel(link=ip()), loss="100%")
    with pytest.raises(icssim.InputError, match="messages of up to 5,1"):
        run(9_000_000, channel(link=ip()), loss="50%")
