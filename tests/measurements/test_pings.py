"""Pings of routers, in other languages and behind logs. No loss may go unseen."""

import random

import pytest

from icssim import InputError

HOST = "192.0.2.1"
REPLY = f"64 bytes from {HOST}: icmp_seq={{}} ttl=60 time=20.0 ms\n".format
WINDOWS = f"Antwort von {HOST}: Bytes=32 Zeit=20ms TTL=60\n"
HUAWEI = f"Reply from {HOST}: bytes=56 Sequence={{}} ttl=253 time=20 ms\n".format
ROUTER = f"  {{}} {HOST}      56  61 {{}}\n".format
RANGE = "round-trip min/avg/max = 10/20/40 ms\n"


def each(line, *numbers):
    return "".join(map(line, numbers))


# The Czech, Japanese and Turkish words are those of iputils' own translations.
ONE_IN_FOUR = {
    "czech": each(f"64 bajtů od {HOST}: pořadí={{}} TTL=58 čas=20,0 ms\n".format, 1, 2, 4),
    "czech, last lost": each(f"64 bajtů od {HOST}: pořadí={{}} TTL=58 čas=20,0 ms\n".format, 1, 2, 3)
    + "žádná odpověď pro pořadí=4\n",
    "czech summary": "4 paketů odesláno, 3 přijato, 25% ztráta paketů, čad 3004 ms\n"
    "RTT min/prům/max/s.odch = 10,000/20,000/40,000/1,000 ms\n",
    "japanese": each(f"64 バイト応答 送信元 {HOST}: icmp_seq={{}} ttl=58 時間=20.0ミリ秒\n".format, 1, 2, 4),
    "japanese summary": "送信パケット数 4, 受信パケット数 3, パケット損失 25%, 時間 3004ミリ秒\n"
    "rtt 最小/平均/最大/mdev = 10.000/20.000/40.000/1.000ミリ秒\n",
    "turkish": each(f"64 bayt, {HOST}'den: icmp_seq={{}} ttl=58 zaman=20.0 ms\n".format, 1, 2, 3)
    + "4 paket iletildi, 3 al\u0131nd\u0131, %25 paket kayb\u0131, zaman 3004ms\n",
    "first lost": f"PING {HOST} ({HOST}) 56(84) bytes of data.\n" + each(REPLY, 2, 3, 4),
    "wrapped": each(REPLY, 65534, 65535, 1),
    "wrapped, and late": each(REPLY, 65534, 0, 65535, 2, 4, 5),
    "wrapped at a byte": each(REPLY, 252, 254, 255, 0, 1, 3),
    "a request answered twice": each(REPLY, 1, 2, 2, 4),
    "an interval in the command": f"> ping {HOST} count=4 interval=50ms\n" + each(REPLY, 1, 2, 4),
    "a summary with no percentage": each(REPLY, 1, 2, 3) + "4 packets transmitted, 3 received\n",
    "counts on two lines": WINDOWS * 3 + "Packets sent: 4\nPackets received: 3\n",
    "started anew": each(REPLY, 1, 2, 4, 1, 3, 4),
    "shortened": each(REPLY, 1, 2, 4) + "...\n" + each(REPLY, 51, 53, 54),
    "windows, first lost": "Zeitüberschreitung der Anforderung.\n" + WINDOWS * 3,
    "windows, last lost": WINDOWS * 3 + "Zeitüberschreitung der Anforderung.\n\nThat is all.\n",
    "windows summary": "Pakete: Gesendet = 4, Empfangen = 3, Verloren = 1\n(25% Verlust),\n"
    "Minimum = 10ms, Maximum = 40ms, Mittelwert = 20ms\n",
    "cisco": f"Sending 4, 100-byte ICMP Echos to {HOST}, timeout is 2 seconds:\n.!!!\n"
    f"Success rate is 75 percent (3/4), {RANGE}",
    "cisco twice": "Success rate is 100 percent (2/2), round-trip min/avg/max = 9/10/11 ms\n"
    "Success rate is 50 percent (1/2), round-trip min/avg/max = 40/40/40 ms\n",
    "huawei": "Request time out\n" + each(HUAWEI, 2, 3, 4),
    "huawei summary": f"4 packet(s) transmitted\n3 packet(s) received\n25.00% packet loss\n{RANGE}",
    "routeros 6": ROUTER(0, "20ms") + ROUTER(1, "20ms") + ROUTER(2, "20ms") + f"  3 {HOST}   timeout\n",
    "routeros 7": ROUTER(0, "19ms500us")
    + ROUTER(1, "985ms176us host unreachable")
    + ROUTER(2, "40ms")
    + ROUTER(3, "500us"),
    "routeros, summed up on the way": ROUTER(0, "20ms")
    + ROUTER(1, "20ms")
    + "sent=2 received=2 packet-loss=0% min-rtt=20ms avg-rtt=20ms max-rtt=20ms\n"
    + f"  2 {HOST}   timeout\n"
    + ROUTER(3, "20ms")
    + "sent=4 received=3 packet-loss=25% min-rtt=20ms avg-rtt=20ms max-rtt=20ms\n",
    "routeros summary": "sent=4 received=3 packet-loss=25% min-rtt=900us avg-rtt=20ms max-rtt=1s2ms\n",
    "tcp": f"Probing {HOST}:80/tcp - Port is open - time=20.0ms\n" * 3
    + f"Probing {HOST}:80/tcp - No response - time=2001.5ms\n",
    "microseconds": "4 sent, 3 received, 25% loss\nround-trip (usec) min/avg/max = 1/20000/40000\n",
}
PREFIXES = [
    "",
    "2025-03-04 08:15:01,210 # ",
    "Mar  4 08:15:01 gw2 ping[812]: ",
    "03-04 08:15:01.233  1234  1234 I ping    : ",
    "node-7  | 1741076101.25 ",
    "2025-03-04T08:15:01+01:00 198.51.100.7 INFO ",
]


@pytest.mark.parametrize("prefix", PREFIXES)
@pytest.mark.parametrize("text", ONE_IN_FOUR.values(), ids=ONE_IN_FOUR)
def test_each_ping_gives_its_time_and_loss(imported, text, prefix):
    result = imported("".join(f"{prefix}{line}\n" if line else "\n" for line in text.splitlines()))
    assert (result.means()["rtt"], result.profile.loss) == pytest.approx((20, 0.25))


def test_the_loss_is_the_share_of_missing_numbers_wherever_they_wrap(imported):
    chance = random.Random(29)
    for _ in range(20):
        first = 65536 - chance.randrange(40)
        answered = [0, *sorted(chance.sample(range(1, 39), chance.randrange(38))), 39]
        text = each(REPLY, *((first + number) % 65536 for number in answered))
        assert imported(text).profile.loss == pytest.approx(1 - len(answered) / 40)


def test_single_pings_in_a_loop_are_no_duplicates(imported):
    result = imported(REPLY(1) + REPLY(1).replace("20.0", "40.0"))
    assert (result.means(), result.profile.loss) == ({"rtt": 30}, 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (each(REPLY, 1, 2, 3) + "lost one of four (25%)\n", "line 4: 25% looks like a loss"),
        (f"PING {HOST}\n{RANGE}", "the loss is unknown"),
        ("Success rate is 0 percent (0/5)\n", "no replies to 5 requests"),
    ],
)
def test_a_loss_that_is_not_understood_is_refused(imported, text, cause):
    with pytest.raises(InputError, match=cause):
        imported(text)


@pytest.mark.parametrize(
    "text",
    [ROUTER(0, "0ms"), "Sent = 4, Received = 4, Lost = 0\nMinimum = 0ms, Maximum = 0ms, Average = 0ms\n"],
)
def test_a_time_of_zero_is_a_bound(imported, text):
    result = imported(text)
    assert (result.means(), result.profile.provenance) == ({"rtt": 1}, "assumed")
