"""A spare must not change a quorum's time, through a queue or through what a link remembers."""

import pytest
from helpers import RESTING, WINDOW, channel, device

import icssim

TIMINGS = ["lockstep", "overlapped", "first-come"]
TCP = {"type": "ip", "rate": "1 Gbit/s", "rtt": 80}
SHORT_FRAME_MS, FULL_FRAME_MS = 71.936, 399.616  # Semtech's airtime of 20 and 242 bytes with the header


def send(name, sender, to, size, *after, **keys):
    return {"id": name, "from": sender, "to": to, "bytes": size, "after": list(after), **keys}


def wait(name, time, *after, **keys):
    return {"id": name, "wait": time, "after": list(after), **keys}


def run(steps, on, **keys):
    devices = [device(10, 1)] * 3
    return icssim.run(steps=steps, channel=on, devices=devices, algorithm="rsa-1024", finish="end", **keys)


def mean(steps, on, **keys):
    return run(steps, on, **keys).time_ms["mean"]


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_resting_spare_does_not_keep_the_medium(timing):
    steps = [send("a", 2, 1, 20), send("b", 2, 1, 20, "a"), send("c", 3, 1, 20, "a")]
    steps.append(wait("end", 0, "b", "c", need=1))
    assert mean(steps, channel(link=RESTING), timing=timing) == pytest.approx(2 * SHORT_FRAME_MS)


def two_rounds(size, spare_ms):
    first = [send("ask", 1, 2, size), send("answer", 2, 1, 20, "ask")]
    spare = [wait("slow", spare_ms, "ask"), send("late", 3, 1, 20, "slow")]
    return [*first, *spare, send("end", 1, 2, size, "answer", "late", need=1)]


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_slow_spare_does_not_reset_the_tcp_window(timing):
    on = channel(link=TCP | {"connected": True}, shared=True)
    # 20 segments take a round trip and a half, and leave a window that the second 20 fit.
    assert mean(two_rounds(28_000, 5000), on, timing=timing) == pytest.approx(120 + 40 + 40, abs=1)


def credit_runs_out_ms(frames):
    """When a sender who has 36 s of credit an hour, for 90 frames, has sent so many."""
    hours, last = divmod(frames, 90)
    return hours * 3.6e6 + last * FULL_FRAME_MS


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_slow_spare_does_not_refill_the_credit(timing):
    time = mean(two_rounds(80 * 242, 9e6), channel(link=WINDOW), timing=timing)
    assert time == pytest.approx(credit_runs_out_ms(160), rel=1e-3)


def test_first_come_does_not_overdraw_the_credit_of_a_second_sender():
    steps = [send("other", 1, 3, 160 * 242), send("end", 2, 3, 100 * 242)]
    time = mean(steps, channel(link=WINDOW), timing="first-come")
    # Her window opens as the other's second frame is ready, and her last ten take turns with his.
    assert time == pytest.approx(credit_runs_out_ms(100) + 11 * FULL_FRAME_MS)


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize("timing", TIMINGS)
def test_a_later_spare_does_not_spend_the_credit_first(timing, shared):
    steps = [wait("slow", 1e8), send("spare", 1, 2, 100 * 242, "slow"), send("end", 1, 3, 20)]
    assert mean(steps, channel(link=WINDOW, shared=shared), timing=timing) == pytest.approx(SHORT_FRAME_MS)


def test_first_come_connects_a_pair_once():
    sizes = {16: 28_000, 20: 28_000}
    steps = [send(0, 1, 2, 10)]
    steps += [send(i, 1 + i % 2, 2 - i % 2, sizes.get(i, 10), i - 1) for i in range(1, 21)]
    steps += [wait("end", 0, 20), wait("slow", 2000), send("spare", 1, 3, 10, "slow")]
    # Connecting, 21 trips one way, and one turn of slow start
    assert mean(steps, channel(link=TCP), timing="first-come") == pytest.approx(80 + 21 * 40 + 80, abs=1)


@pytest.mark.parametrize(
    ("step", "time"),
    [({"at": 1, "do": "create"}, 10 + 10), ({"wait": 1000}, 10 + 1000)],
    ids=["own", "timer"],
)
def test_one_without_a_copy_is_not_stopped_by_a_dead_receiver(step, time):
    steps = [send("ask", 1, "all", 10), {"id": "next", **step}, send("answer", 3, 1, 10, "ask")]
    steps.append(wait("end", 0, "next", "answer", need=1))
    assert mean(steps, channel(20, shared=False), abort="3@0") == time


@pytest.mark.parametrize("timing", TIMINGS)
def test_the_critical_path_goes_round_a_spare_who_failed(timing):
    ble = {"type": "ble", "phy": 1, "packet_bytes": 251, "interval": 50}
    steps = [send("a", 2, 1, 20), send("b", 1, 2, 20, "a"), wait("timer", 100)]
    steps.append(wait("end", 0, "timer", "b", need=1))
    trace = run(steps, channel(link=ble, loss=1, timeout=10), timing=timing, replications=2).trace
    assert list(trace[trace["critical"]]["end_ms"]) == [100, 100]
    assert trace["failed"].sum() == 1
