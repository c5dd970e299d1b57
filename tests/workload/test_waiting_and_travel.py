"""Links that wait for events and credit, travel, and serve only some of the parties."""

import math

import pytest
from helpers import WINDOW, channel, device

import icssim
from icssim import InputError
from icssim.profiles.catalogue import load_profile

PACKET = 0.676  # 20 bytes on the 1M PHY, with the empty reply and two gaps
MANY = {"replications": 20_000}


def ble(shared=True, **settings):
    link = {"type": "ble", "phy": 1, "packet_bytes": 251, "interval": 50}
    return channel(link=link | settings, shared=shared)


def wire(shared=True, **settings):
    """A byte holds the medium for 1 ms, and then travels for 50."""
    return channel(link={"type": "linear", "per_byte": 1, "delay": 50} | settings, shared=shared)


def message(sender, to, size=20, **keys):
    return {"from": sender, "to": to, "bytes": size, **keys}


def at_once(*messages):
    return [each | {"after": []} for each in messages]


def run(on, steps, users=2, **keys):
    return icssim.run(steps=steps, users=users, **{"device": device(), "channel": on} | keys)


def mean(on, steps, users=2, **keys):
    return run(on, steps, users, **keys).time_ms["mean"]


@pytest.mark.parametrize("timing", ["lockstep", "overlapped", "first-come"])
def test_travel_holds_nothing(timing):
    assert mean(wire(), at_once(*[message(1, 2, 1)] * 10), timing=timing) == 60


@pytest.mark.parametrize(("shared", "holding"), [(True, 6 * 10), ("per-sender", 2 * 10), (False, 10)])
def test_what_a_transmission_holds(shared, holding):
    steps = at_once(*(message(user, "all", 10) for user in (1, 2, 3)))
    assert mean(wire(shared), steps, users=3) == holding + 50


@pytest.mark.parametrize(("shared", "holding"), [(True, 10 + 10), ("per-sender", 10), (False, 10)])
def test_the_directions_of_an_exchange_do_not_wait_for_each_others_travel(shared, holding):
    keys = {"users": 2, "prolongations": 1, "device": device(0, 0, signature_bytes=10), "envelope": 0}
    assert icssim.run(**keys, channel=wire(shared)).time_ms["mean"] == holding + 50


@pytest.mark.parametrize("timing", ["lockstep", "first-come"])
@pytest.mark.parametrize("shared", [True, "per-sender", False])
@pytest.mark.parametrize("name", ["ieee-802154", "nfc-106", "sms", "lora-sf7", "ble-phone", "internet"])
def test_a_tiny_delay_changes_the_time_by_no_more_than_itself_for_each_message(name, shared, timing):
    keys = {"device": "nrf52840", "algorithm": "ecdsa-256", "channel": name, "timing": timing}
    without, delayed = (
        icssim.run(**keys, replications=3, set={"link.shared": shared, "link.delay": delay})
        for delay in ("none", 0.001)
    )
    added_ms = delayed.time_ms["mean"] - without.time_ms["mean"]
    assert 0.0009 < added_ms < 0.0011 * without.counts["messages"]


@pytest.mark.parametrize(
    ("steps", "settings", "expected"),
    [
        ([message(1, 2)], {}, 25 + PACKET),
        ([message(1, 2), message(2, 1)] * 5, {}, 475 + PACKET),
        (at_once(*[message(1, 2)] * 10), {}, 25 + 10 * PACKET),
        (at_once(*[message(1, 2)] * 100), {"packets_per_interval": 1}, 4975 + PACKET),
        (at_once(*[message(1, 2)] * 7), {"packets_per_interval": 3}, 125 + PACKET),
        (at_once(*[message(1, 2, 60)] * 2), {"packets_per_interval": 4, "packet_bytes": 27}, 75 + 2 * PACKET),
        (at_once(message(1, 2), message(2, 1)), {"packets_per_interval": 1}, 25 + 2 * PACKET),
        ([message(1, 2)], {"delay": 7}, 32 + PACKET),
    ],
)
@pytest.mark.parametrize("timing", ["lockstep", "overlapped"])
def test_connection_events(steps, settings, expected, timing):
    result = run(ble(**settings), steps, timing=timing, **MANY)
    assert result.time_ms["mean"] == pytest.approx(expected, abs=0.3)
    assert result.time_ms["max"] - result.time_ms["min"] == pytest.approx(50, abs=0.1)
    assert result.to_dict()["critical_path"]["total_ms"] == pytest.approx(expected)


def test_each_pair_has_a_phase_of_its_own():
    """The later of two uniform waits takes two thirds of the interval."""
    assert mean(ble(False), [message(1, "all")], users=3, **MANY) == pytest.approx(100 / 3 + PACKET, abs=0.3)


@pytest.mark.parametrize("timing", ["lockstep", "overlapped", "first-come"])
def test_waiting_within_a_message_holds_no_medium_and_no_radio(timing):
    on = ble(packet_bytes=27, packets_per_interval=1)
    result = run(on, at_once(message(1, 2, 200), message(3, 4, 200)), users=4, timing=timing, replications=50)
    assert 450 < result.time_ms["min"] < result.time_ms["max"] < 500 + 2 * PACKET
    assert list(result.per_user["radio_ms"]) == pytest.approx([10 * PACKET] * 4)


def test_an_mtu_lets_one_header_cover_several_packets():
    """244 bytes and a header of 7 are nine packets of 27 bytes and one of 8; otherwise each carries 20."""
    with_mtu, without = (run(ble(packet_bytes=27, mtu=mtu), [message(1, 2, 244)]) for mtu in (247, None))
    assert (with_mtu.counts["frames"], without.counts["frames"]) == (10, 13)
    assert with_mtu.per_user["radio_ms"][0] == pytest.approx(10 * PACKET - 19 * 0.008)


@pytest.mark.parametrize("name", ["ble-1m", "ble-phone", "ieee-802154", "nfc-106", "lora-sf7", "sms"])
def test_a_latency_holds_the_medium_once_for_each_message(name):
    steps, keys = at_once(*[message(1, 2)] * 3), {"replications": 20}
    plain = mean(name, steps, **keys, set={"link.shared": True})
    assert mean(name, steps, **keys, set={"link.shared": True, "link.latency": 1}) == pytest.approx(plain + 3)


def test_a_latency_leaves_the_connection_events():
    result = run(ble(latency=1), [message(1, 2), message(2, 1)], **MANY)
    assert result.time_ms["mean"] == pytest.approx(25 + 50 + 1 + PACKET, abs=0.3)


def test_the_critical_path_names_waiting_and_travel():
    steps = [{"at": 1, "do": "verify"}, message(1, 2), message(2, 1)]
    path = run(ble(delay=3), steps, algorithm="rsa-1024").to_dict()["critical_path"]
    parts = [path[f"{part}_ms"] for part in ("verify", "transfer", "travel", "waiting")]
    assert parts == pytest.approx([29, 2 * PACKET, 6, 25 + 50 - 3 - PACKET], abs=0.4)
    assert path["bottleneck"] == "waiting for connection events on link"


@pytest.mark.parametrize(
    ("on", "is_floor"),
    [
        ("nfc-106", False),
        ("lora-sf7", True),
        ("ble-1m", False),
        ("sms", False),
        (channel(link=WINDOW | {"delay": 9}), False),
    ],
)
def test_airtime_is_called_a_floor_only_where_it_is(on, is_floor):
    assert any("Airtime is a floor" in note for note in run(on, [message(1, 2)]).notes) == is_floor


@pytest.mark.parametrize("per_message", [1, 10, 200])
def test_an_hours_credit_is_spent_freely_and_then_renewed(per_message):
    """An hour holds 90 frames, so the last 20 go in the third."""
    on, frame = channel(link=WINDOW), load_profile("lora-sf7").link.frame_ms(255)
    assert mean(on, [message(1, 2, 242, times=90)]) == pytest.approx(90 * frame)
    steps = [message(1, 2, 242 * per_message, times=200 // per_message)]
    result = run(on, steps)
    assert result.time_ms["mean"] == pytest.approx(2 * 3.6e6 + 20 * frame)
    assert result.per_user["radio_ms"][0] == pytest.approx(200 * frame)
    assert result.to_dict()["critical_path"]["bottleneck"] == "waiting for credit or pauses on link"


def test_each_sender_has_a_credit_that_never_exceeds_an_hours():
    on, frame = channel(link=WINDOW), load_profile("lora-sf7").link.frame_ms(255)
    assert mean(on, [message(1, 2, 242 * 90), message(2, 1, 242 * 90)]) == pytest.approx(180 * frame)
    late = mean(on, [{"wait": "10 h"}, message(1, 2, 242 * 200)])
    assert late == pytest.approx(36e6 + mean(on, [message(1, 2, 242 * 200)]))


@pytest.mark.parametrize("low_data_rate", [None, True, False])
def test_the_low_data_rate_switch(low_data_rate):
    """Semtech's formula: 128 bytes at SF11 are 1,024 bits in blocks of 44, or of 36 with the optimisation."""
    slow = WINDOW | {"spreading_factor": 11, "header_bytes": 0, "low_data_rate": low_data_rate}
    blocks = math.ceil(1024 / (44 if low_data_rate is False else 36))
    assert mean(channel(link=slow), [message(1, 2, 128)]) == pytest.approx(16.384 * (20.25 + 5 * blocks))


def test_frames_on_a_linear_link_cost_and_are_lost_one_by_one():
    link = {"type": "linear", "per_byte": 0.032, "frame_bytes": 100, "per_frame": 2.8}
    assert mean(channel(link=link), [message(1, 2, 301)]) == pytest.approx(301 * 0.032 + 4 * 2.8)
    lossy = channel(link=link, loss="10%", timeout=20, retries=0)
    assert run(lossy, [message(1, 2, 301)], **MANY).completed == pytest.approx(0.9**4, abs=0.01)


@pytest.mark.parametrize(
    ("link", "complaint"),
    [
        ({"type": "ble", "phy": 1, "packet_bytes": 27, "interval": 50, "mtu": 10}, "from 23 to 517"),
        (WINDOW | {"duty_cycle": "0.001%"}, "less than one frame; give 0.0112% to 100%"),
        (WINDOW | {"duty_rule": "daily"}, "'window' or 'rest'"),
        ({"type": "linear", "per_byte": 1}, "latency is missing"),
        ({"type": "linear", "per_byte": 1, "delay": -1}, "must not be negative"),
    ],
)
def test_impossible_settings_are_refused(link, complaint):
    with pytest.raises(ValueError, match=complaint):
        channel(link=link)


RELAY = {
    "devices": {"wallet": device(), "phone": device(), "server": device()},
    "steps": [message("wallet", "phone", 10), message("phone", "server", 10)],
}


def test_each_link_is_a_medium_of_its_own():
    links = [{"between": ["wallet", 2], "channel": wire()}]
    assert icssim.run(**RELAY, links=links, rtt=14).time_ms["mean"] == 60 + 7
    side_by_side = RELAY | {"steps": at_once(*RELAY["steps"])}
    result = icssim.run(**side_by_side, links=links, channel=wire()).to_dict()
    assert result["time_ms"]["mean"] == 60
    assert [medium["busy_share"] for medium in result["media"]] == pytest.approx([1 / 6] * 2)
    assert result["scenario"]["links"] == [{"between": ["wallet", "phone"], "channel": "link", "loss": 0}]


def test_each_link_has_its_own_loss():
    lossy = {"rtt": 5, "loss": "50%", "timeout": 9, "retries": 0}
    links = [{"between": ["wallet", "phone"], **lossy}, {"between": ["phone", "server"], **lossy}]
    assert icssim.run(**RELAY, links=links, **MANY).completed == pytest.approx(0.25, abs=0.01)


def test_a_schedule_runs_over_several_links():
    links = [{"between": [1, 2], "rtt": 100}, {"between": [1, 3], "rtt": 70}]
    result = icssim.run(users=3, prolongations=2, device=device(10, 1), rtt=5, links=links).to_dict()
    assert (result["time_ms"]["mean"], result["closed_form_ms"]) == (2 * (10 + 100 + 2), None)


def test_a_broadcast_goes_out_once_on_each_medium():
    links = [{"between": [1, 2, 3], "channel": channel(30, broadcast=True)}]
    result = run(channel(40), [{"from": 1, "to": "all"}], users=5, links=links)
    assert (result.counts["messages"], result.time_ms["mean"]) == (3, 40)


@pytest.mark.parametrize(
    ("links", "complaint"),
    [
        ("[{between: [a, b], channel: ble-1m}]", "line 5: step 2.to = 'c': no link joins b and c"),
        ("[{between: [a, b, c], rtt: 1}, {between: [c, 1], rtt: 2}]", "line 2.*entry 1 joins a and c too"),
        ("[{between: [a, d], rtt: 1}]", "line 2.*no party is called 'd'"),
        ("[{between: [a], rtt: 1}]", "line 2.*two or more parties"),
        ("[{between: [a, b, c]}]", "line 2.*one of `channel` and `rtt`"),
        ("[{between: [a, b, c], channel: bluetoot}]", "line 2.*no bundled channel"),
        ("[{between: [a, b, c], rtt: 1, loss: 5%}]", "line 2.*no timeout"),
    ],
)
def test_bad_links_are_refused_with_their_line(tmp_path, links, complaint):
    (tmp_path / "s.yaml").write_text(
        f"devices: {{a: nokia-e50, b: nokia-e50, c: nokia-e50}}\nlinks: {links}\n"
        "steps:\n- {from: a, to: b, bytes: 1}\n- {from: b, to: c, bytes: 1}\n"
    )
    with pytest.raises(InputError, match=complaint):
        icssim.run(tmp_path / "s.yaml")


def test_radio_power_goes_by_the_type_of_link_and_base_power_by_the_clock():
    power = {"radio": "1 W", "radios": {"linear": "3 W", "nfc": "unknown"}, "base": "10 W"}
    relay = RELAY | {"devices": dict.fromkeys(RELAY["devices"], device(power=power))}
    links = [{"between": ["wallet", "phone"], "channel": wire()}]
    users = icssim.run(**relay, links=links, rtt=14).per_user
    assert list(users["radio_mj"]) == pytest.approx([30, 30 + 7, 7])
    assert list(users["base_mj"]) == pytest.approx([670] * 3)
    assert list(users["energy_mj"]) == pytest.approx([700, 707, 677])
    result = icssim.run(**relay, links=links, channel="nfc-106")
    users = result.to_dict()["per_user"]
    assert [user["radio_mj"] for user in users] == [30, None, None]
    assert users[1]["energy_floor_mj"] == pytest.approx(users[1]["base_mj"] + 30)
    assert any("needs power.radios.nfc" in note for note in result.notes)


def test_an_abort_cuts_off_a_message_that_is_still_travelling():
    assert [run(wire(), [message(1, 2, 10)], abort=f"2@{time}").completed for time in (59, 60)] == [0, 1]


def test_a_step_can_carry_a_ciphertext():
    steps = [{"from": 1, "to": 2, "carries": ["ciphertext", "public-key"], "algorithm": "ml-kem-768"}]
    assert run(wire(), steps).counts["bytes"] == 1088 + 1184


def test_the_timeline_has_a_lane_for_each_medium_and_tells_the_stages_apart():
    links = [{"between": ["wallet", "phone"], "channel": "ble-1m"}]
    figure = icssim.run(**RELAY, links=links, channel=wire()).plot()
    lanes = [label.get_text() for label in figure.axes[0].get_yticklabels()]
    assert lanes[3:] == ["link", "ble-1m\n(wallet, phone)"]
    legend = [text.get_text() for text in figure.legends[0].get_texts()]
    assert legend == ["transfer", "travel", "waiting for the link", "critical path"]


def test_the_lower_bound_counts_connecting_once():
    result = run("internet", [message(1, 2), message(2, 1), message(1, 2)]).to_dict()
    assert result["lower_bound"]["time_ms"] == pytest.approx(result["time_ms"]["mean"])
    assert result["time_ms"]["mean"] == pytest.approx(80 + 3 * 40, abs=0.1)


def test_a_pair_connects_with_its_earliest_message_wherever_that_is_listed():
    steps = [{"wait": 500}, message(1, 2), message(1, 2, after=[]), message(2, 1, after=[])]
    trace = run("internet", steps).trace
    assert list(trace[trace["kind"] == "transfer"]["end_ms"]) == pytest.approx([120, 540, 540], abs=0.1)
