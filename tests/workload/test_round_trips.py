"""What a round trip covers, what a step takes of one, and when a reply leaves."""

import random

import pytest
from helpers import channel, device, linear, timeline

import icssim
from icssim import InputError
from icssim.base.units import parse_bit_s, parse_hz, parse_ms, parse_mw, parse_share
from icssim.profiles.catalogue import bundled, load
from icssim.profiles.channel import Channel

MEASURED = {"rtt": 100, "covers_bytes": 1000, "per_byte": 0.5}


def ask(size=10, to=2, **keys):
    return {"from": 1, "to": to, "bytes": size, **keys}


def answer(size=10, sender=2, **keys):
    return {"from": sender, "to": 1, "bytes": size, **keys}


def run(*steps, users=2, **keys):
    return icssim.run(steps=list(steps), users=users, **{"device": device(), "replications": 50} | keys)


def mean(*steps, **keys):
    return run(*steps, **keys).time_ms["mean"]


def test_a_large_signature_costs_its_further_bytes_on_the_reports_bluetooth():
    keys = {"device": "cortex-m4", "algorithm": "ml-dsa-87", "deadline": "30 s", "replications": 200}
    result, flat = icssim.run(**keys), icssim.run(**keys, set={"link.per_byte": 0})
    further_ms = 30 * (4627 + 16 - 1024) * 0.123
    assert result.time_ms["mean"] - flat.time_ms["mean"] == pytest.approx(further_ms)
    assert [each.to_dict()["deadline"]["verdict"] for each in (result, flat)] == ["fails", "fits"]


@pytest.mark.parametrize("column", ["0kb", "1kb", "2kb", "4kb"])
def test_each_column_of_table_vi_reaches_its_mean_at_4_kb(column):
    result = run(ask(4096), channel=f"bluetooth-2009-{column}").to_dict()
    assert result["critical_path"]["total_ms"] == pytest.approx((432 + 1476 + 1046) / 3, rel=0.002)


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (ask(1000), 50),
        (ask(1010), 50 + 5),
        (ask(1000, reply=1000), 100),
        (ask(1010, reply=1040), 100 + 20),
        (ask(1040, reply=1010), 100 + 20),
        ({"from": 1, "to": 2}, 50),
    ],
)
def test_further_bytes_count_in_the_larger_direction(step, expected):
    assert mean(step, channel=channel(**MEASURED)) == expected


def test_a_message_that_nothing_measured_covers_is_refused():
    ping = channel(80, covers_bytes=1472)
    assert mean(ask(1472), channel=ping) == 40
    with pytest.raises(InputError, match=r"1,473 bytes.*1,472.*profile import --rate"):
        mean(ask(1, reply=1473), channel=ping)
    assert mean(ask(1482), channel=ping, set={"link.per_byte": "1 ms"}) == 50
    assert mean(ask(1482), channel=ping, set={"link.covers_bytes": 2000}) == 40


def test_a_constant_that_the_user_gave_stays_one():
    keys = {"device": device(0, 0, algorithm="ml-dsa-87"), "algorithm": "ml-dsa-87", "users": 2}
    assert icssim.run("three-phones", **keys, rtt=100).time_ms["mean"] == 10 * 100
    assert mean(ask(10**6, reply=1), channel=channel(100)) == 100


def test_an_unknown_size_is_a_stated_assumption_and_the_known_bytes_count():
    keys = {"device": device(algorithm="mine"), "algorithm": "mine", "channel": channel(**MEASURED)}
    result = run({"from": 1, "to": 2, "carries": ["signature", 1100]}, **keys)
    assert (result.time_ms["mean"], result.counts["bytes"]) == (50 + 50, None)
    assert any("add signature_bytes under mine" in note for note in result.notes)


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ("{rtt: 1, per_byte: 1}", "beyond `covers_bytes`"),
        ("{rtt: 1, one_way: 150%}", "more than 100%"),
        ("{link: {type: sms, per_part: 1}, one_way: 50%}", "goes with `rtt`"),
        ("{link: {type: sms, per_part: 1}, covers_bytes: 0}", "goes with `rtt`"),
    ],
)
def test_keys_that_would_do_nothing_are_refused(tmp_path, keys, problem):
    (tmp_path / "link.yaml").write_text(keys)
    with pytest.raises(InputError, match=problem):
        mean(ask(), channel=tmp_path / "link.yaml")


def test_profile_show_says_what_a_round_trip_covers(cli):
    shown = cli("profile", "show", "bluetooth-2009").out
    assert "up to 1,024 bytes each way, and 123 us for each further byte" in shown
    assert "100% of a round trip" in shown


def test_a_request_and_its_answer_take_one_round_trip():
    assert mean(ask(), answer(), rtt=100) == mean(ask(reply=10), rtt=100) == 100
    assert mean(ask(), answer(), links=[{"between": [1, 2], "rtt": 100}]) == 100
    assert mean(ask(), answer(), rtt=100, set={"link.one_way": "100%"}) == 200
    assert timeline(run(ask(), answer(), rtt=100)) == [("transfer", 0, 50, 1), ("transfer", 50, 100, 2)]


def test_the_papers_channels_keep_a_whole_round_trip():
    channels = [load(Channel, name) for name in bundled(Channel)]
    assert [each.one_way for each in channels if each.group == "the papers' channels"] == [1] * 7


@pytest.mark.parametrize("schedule", ["semi-sequential", "piggybacked-parallelized"])
def test_a_schedule_and_its_priming_keep_whole_round_trips(schedule):
    keys = {"schedule": schedule, "users": 3, "prolongations": 2, "certificates": 1}
    result = icssim.run(**keys, device=device(0, 0), channel=channel(100, one_way="10%"))
    assert result.time_ms["mean"] == 100 * result.counts["messages"]


def test_a_broadcast_takes_one_share_and_a_loss_its_whole_timeout():
    assert mean(ask(to="all"), users=4, channel=channel(100, broadcast=True)) == 50
    lossy = run(ask(), rtt=100, loss="50%", timeout=70, replications=4000)
    assert (lossy.time_ms["min"], lossy.time_ms["mean"]) == (50, pytest.approx(50 + 70, rel=0.05))
    assert not any("timeout" in note and "shorter" in note for note in lossy.notes)


def test_a_reply_on_the_internet_takes_a_round_trip():
    result = run(ask(reply=10), channel="internet", set={"link.connected": True})
    assert result.time_ms["mean"] == pytest.approx(80, abs=0.02)
    assert (len(result.trace), result.counts["messages"], result.counts["bytes"]) == (1, 1, 20)


@pytest.mark.parametrize("timing", ["lockstep", "overlapped", "first-come"])
@pytest.mark.parametrize("name", [name for name in bundled(Channel) if load(Channel, name).link])
def test_a_reply_takes_as_long_as_a_second_step(name, timing):
    draw = random.Random(f"{name} {timing}")
    there, back = draw.randint(0, 3000), draw.randint(0, 20_000)
    steady = {"link.rtt": {"mean": 5}} if name == "wifi" else {}
    keys = {"channel": name, "timing": timing, "set": steady | {"link.delay": 3}, "replications": 3}
    as_steps = mean(*[ask(there), answer(back)] * 2, **keys)
    assert mean(ask(there, reply=back, times=2), **keys) == pytest.approx(as_steps)


@pytest.mark.parametrize("engine", ["batch", "simpy"])
def test_no_copy_of_a_question_waits_for_the_reply_to_another(engine):
    """Three questions leave by 30 ms. They arrive from 60 ms on, and the last answer leaves at 80."""
    keys = {"channel": linear(0, 1), "set": {"link.delay": 50}, "engine": engine}
    assert mean(ask(10, to="all", reply=4), users=4, **keys) == 30 + 50 + 4 + 50


def test_a_lost_question_gets_no_reply():
    result = run(ask(reply=4), channel=linear(0, 1), set={"link.delay": 50}, loss=1, timeout=70, retries=0)
    assert timeline(result) == [("transfer", 0, 70, 1)]


def test_a_spare_reply_does_not_hold_up_a_message_that_is_sent_before_it():
    steps = [ask(reply=10), answer(after=[], id="news")]
    keys = {"channel": "internet", "set": {"link.connected": True, "link.shared": False}}
    assert mean(*steps, finish="news", **keys) == pytest.approx(40, abs=0.02)


def test_every_ble_interval_can_be_written_in_seconds():
    assert mean(ask(), channel="ble-1m", set={"link.interval": "1.005s"}, replications=1) < 1006
    for steps in range(6, 3201):
        link = {"type": "ble", "phy": 1, "packet_bytes": 27, "interval": f"{steps * 125 / 100_000} s"}
        assert channel(link=link).link.interval == steps * 1.25
    with pytest.raises(InputError, match=r"multiples of 1\.25 ms"):
        mean(ask(), channel="ble-1m", set={"link.interval": "1.0051s"})


def test_a_quantity_is_the_same_number_in_every_unit():
    for count in range(1, 3000):
        assert parse_ms(f"{count / 1000} s") == parse_mw(f"{count / 1000} W") == count
        assert parse_hz(f"{count / 1000} kHz") == parse_bit_s(f"{count / 1000} kbit/s") == count
        assert parse_share(f"{count / 100}%") == count / 10_000


def test_a_run_that_ends_on_its_deadline_fits_in_any_unit():
    result = run({"wait": "1005 ms"}, rtt=1, deadline="1.005 s")
    assert result.to_dict()["deadline"]["verdict"] == "fits"


def test_how_a_round_trip_was_measured_is_no_improvement():
    paths = set(run(ask(2000), channel=channel(**MEASURED)).improvements()["path"])
    assert paths == {"link.rtt", "link.per_byte"}
