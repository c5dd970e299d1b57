"""The ip link without loss, against the closed forms in the docstring of links/tcp.py."""

import math

import numpy as np
import pytest
from helpers import channel, device
from hypothesis import given
from hypothesis import strategies as st

import icssim
from icssim.base.units import parse_bit_s

RTT, RATE = 80, 10e6
CONNECTING = RTT + 8000 * 172 / RATE


def ip(shared="per-sender", **keys):
    return channel(link={"type": "ip", "rate": "10 Mbit/s", "rtt": RTT, **keys}, shared=shared)


def wire(size, rate=RATE):
    return 8000 * (size + 52 * math.ceil(size / 1448)) / rate


def one_way(size, window=10, rtt=RTT, rate=RATE):
    rests = [(k, size - 1448 * window * (2**k - 1)) for k in range(30)]
    return rtt / 2 + max(k * (rtt + 8000 * 1552 / rate) + wire(rest, rate) for k, rest in rests if rest > 0)


def send(size, sender=1, receiver=2, **keys):
    return {"from": sender, "to": receiver, "bytes": size, **keys}


def run(steps, link, users=2, replications=1, **keys):
    return icssim.run(
        steps=steps,
        users=users,
        device=device(),
        algorithm="rsa-1024",
        channel=link,
        replications=replications,
        **keys,
    )


def time_ms(steps, link, **keys):
    return run(steps, link, **keys).time_ms["mean"]


@given(st.integers(1, 3_000_000), st.integers(1, 40), st.integers(1, 600), st.integers(100, 1_000_000))
def test_a_message_follows_slow_start(size, window, rtt, kbit_s):
    link = ip(rate=f"{kbit_s} kbit/s", rtt=rtt, initial_window=window, connected=True)
    assert time_ms([send(size)], link) == pytest.approx(one_way(size, window, rtt, 1000 * kbit_s))


@pytest.mark.parametrize("engine", ["batch", "simpy"])
def test_a_pair_connects_once_from_either_side(engine):
    steps = [send(100), send(100, 2, 1), send(100, 1, 3)]
    assert time_ms(steps, ip(), users=3, engine=engine) == pytest.approx(2 * CONNECTING + 3 * one_way(100))


def test_udp_has_smaller_headers_and_no_window():
    result = run([send(50_000)], ip(transport="UDP"))
    assert result.time_ms["mean"] == pytest.approx(RTT / 2 + 8000 * (50_000 + 28 * 34) / RATE)
    assert result.counts["frames"] == 34


def test_the_window_grows_with_use_and_halves_with_each_timer_of_silence():
    link, size = ip(connected=True), 30 * 1448
    timer_ms = RTT + 200
    for idle_ms, window in (
        (timer_ms - 1, 40),
        (timer_ms + 1, 20),
        (2 * timer_ms + 1, 10),
        (9 * timer_ms, 10),
    ):
        silence_ms = idle_ms - RTT / 2  # it is idle from when the last byte left
        steps = [send(size), {"wait": silence_ms}, send(size)]
        assert time_ms(steps, link) == pytest.approx(one_way(size) + silence_ms + one_way(size, window))


def test_small_messages_and_the_other_direction_leave_the_window_alone():
    steps = [send(100), send(50_000, 2, 1), send(20_000)]
    assert time_ms(steps, ip(connected=True)) == pytest.approx(
        one_way(100) + one_way(50_000) + one_way(20_000)
    )


@given(st.lists(st.integers(1, 25), min_size=2, max_size=6))
def test_messages_that_are_ready_together_take_as_long_as_their_total(counts):
    steps = [send(1448 * count, after=[]) for count in counts]
    assert time_ms(steps, ip(connected=True)) == pytest.approx(one_way(1448 * sum(counts)))


def test_a_long_trickle_does_not_spare_a_large_message_its_slow_start():
    steps = [*[send(100)] * 200, send(100_000)]
    assert time_ms(steps, ip(connected=True)) == pytest.approx(200 * one_way(100) + one_way(100_000))


def test_each_sender_has_an_uplink_unless_the_channel_says_otherwise():
    steps = [send(10_000, 1, 2, after=[]), send(10_000, 1, 3, after=[]), send(10_000, 2, 3, after=[])]
    usual = channel(link={"type": "ip", "rate": "10 Mbit/s", "rtt": RTT, "connected": True})
    for link, queued in ((usual, 2), (ip(True, connected=True), 3), (ip(False, connected=True), 1)):
        assert time_ms(steps, link, users=3) == pytest.approx(RTT / 2 + queued * wire(10_000))


def test_a_random_round_trip_also_sets_the_stalls():
    times = run([send(50_000)], ip(rtt={"samples": [20, 200]}, connected=True), replications=200).times_ms
    assert np.unique(times.round(6)) == pytest.approx([one_way(50_000, rtt=20), one_way(50_000, rtt=200)])


def test_many_messages_share_a_few_tables():
    steps = [send(500 + 7 * number) for number in range(1000)]
    workload = run(steps, ip(rtt={"mean": 80, "sd": 10}, connected=True), replications=2)._outcome.workload
    assert len({leg.varying for work in workload.works for leg in work.drawn if leg.varying}) == 1


def test_a_chain_that_outgrows_the_first_window_costs_a_round_trip():
    table = icssim.sweep(
        "tls-handshake", algorithm="ecdsa-256,ml-dsa-44,ml-dsa-65,ml-dsa-87", replications=50
    )
    assert list(table["bytes"] - 1449)[1:] == [11771, 15718, 20952]  # as OpenSSL sent them
    assert list(table["mean_ms"] // 80) == [2, 2, 3, 3]


@pytest.mark.parametrize("text", ["2.5 Mbit/s", "2,5 mbps", "2500kbit/s", "2.5e6 bit/s", "0.0025 Gbit/s"])
def test_rates_as_people_type_them(text):
    assert parse_bit_s(text) == pytest.approx(2.5e6)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("rate: 1 Mbit/s, latency: 5 ms", "give its round trip as `rtt`"),
        ("rate: 1 Mbit/s", "rtt is missing"),
        ("rate: 100, rtt: 5 ms", "unit is missing"),
        ("rate: 100 MB/s, rtt: 5 ms", "a byte is 8 bits"),
        ("rate: 100 MBps, rtt: 5 ms", "bytes a second"),
        ("rate: 0 Mbit/s, rtt: 5 ms", "at least 1 bit/s"),
        ("rate: 1 Mbit/s, rtt: 5 ms, initial_window: 0", "1 to 1000"),
        ("rate: 1 Mbit/s, rtt: 5 ms, transport: quic", "'tcp' or 'udp'"),
        ("rate: 1 Mbit/s, rtt: 5 ms, transport: udp, connected: true", "UDP has no connections"),
    ],
)
def test_impossible_settings_are_refused(tmp_path, keys, message):
    (tmp_path / "net.yaml").write_text(f"link: {{type: ip, {keys}}}")
    with pytest.raises(icssim.InputError, match=message):
        icssim.describe_profile(tmp_path / "net.yaml")


def test_profile_show_gives_each_key_with_its_unit(cli):
    shown = " ".join(cli("profile", "show", "internet").out.split())
    assert "type ip, rate 100 Mbit/s, rtt 80 ms, transport tcp, connected false, initial_window 10" in shown
    assert "one transfer at a time from each sender" in shown
    assert "bandwidth 125 kHz" in " ".join(cli("profile", "show", "lora-sf7").out.split())
    link = cli("profile", "show", "wifi", "--json").json["link"]
    assert (link["rate_bit_s"], link["rtt_ms"]) == (50e6, 5)
    assert icssim.describe_profile("ieee-802154")["link"]["per_frame_ms"] == 2.816
