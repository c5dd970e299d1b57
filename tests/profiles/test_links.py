import math

import pytest
from helpers import channel, device, linear
from scipy import stats

import icssim
from icssim.profiles.catalogue import load_profile


def link(**settings):
    return channel(link=settings).link


def send(on, *steps, **keys):
    return icssim.run(steps=list(steps), users=2, device=device(), channel=on, **keys)


def message(size, sender=1):
    return {"from": sender, "to": 3 - sender, "bytes": size}


@pytest.mark.parametrize(
    ("name", "published"), [("lora-sf7", 82.176), ("lora-sf9", 267.264), ("lora-sf12", 1974.272)]
)
def test_lora_airtime_of_38_bytes(name, published):
    """Values from lora-rs. LoRaWAN's 13 bytes are among the 38."""
    assert send(name, message(25)).time_ms["mean"] == pytest.approx(published)


def resting(name):
    """A bundled LoRa channel that rests after each frame."""
    bundled = load_profile(name)
    return bundled.model_copy(update={"link": bundled.link.model_copy(update={"duty_rule": "rest"})})


def test_a_duty_cycle_delays_only_its_senders_next_frame():
    frame, full = 1974.272, load_profile("lora-sf12").link.frame_ms(64)
    trace = send(resting("lora-sf12"), message(25), message(25, sender=2), message(25)).trace
    assert list(trace["start_ms"]) == pytest.approx([0, frame, 100 * frame])
    fragmented = send(resting("lora-sf12"), message(51 + 25))
    assert fragmented.time_ms["mean"] == pytest.approx(100 * full + frame)
    assert fragmented.counts["frames"] == 2
    assert fragmented.per_user["radio_ms"][0] == pytest.approx(full + frame)


@pytest.mark.parametrize(("length", "microseconds"), [(27, 328), (251, 2120)])
def test_ble_packet_times(length, microseconds):
    """Values from Zephyr, for encrypted packets on the 1M PHY."""
    ble = link(type="ble", phy=1, packet_bytes=251, interval=50, encrypted=True)
    assert ble.packet_ms(length) * 1000 == pytest.approx(microseconds)


@pytest.mark.parametrize(
    ("phy", "packet", "interval", "model", "nordic"),
    [(1, 27, 7.5, 235, 192), (1, 251, 50, 781, 703), (2, 251, 50, 1366, 1328)],
)
def test_ble_throughput_is_a_ceiling_over_nordics(phy, packet, interval, model, nordic):
    on = channel(link={"type": "ble", "phy": phy, "packet_bytes": packet, "interval": interval})
    result = send(on, message(5_000_000))
    assert nordic < 8 * 5_000_000 / result.time_ms["mean"] == pytest.approx(model, abs=1)


def test_a_ble_stacks_cap_stretches_a_transfer():
    on = channel(
        link={"type": "ble", "phy": 1, "packet_bytes": 27, "interval": 30, "packets_per_interval": 4}
    )
    result = send(on, message(9 * 20))
    first_event = result.trace["start_ms"][0]
    assert result.times_ms[0] == pytest.approx(first_event + 2 * 30 + 0.676)


@pytest.mark.parametrize(("rate", "length", "captured"), [(106, 9, 779), (424, 18, 386)])
def test_nfc_frames_match_captures(rate, length, captured):
    """Captures from josevcm/nfc-laboratory, in microseconds."""
    assert link(type="nfc", kbit_per_s=rate).frame_ms(length) * 1000 == pytest.approx(captured, rel=0.01)


def test_a_chained_nfc_frame_gets_a_reply():
    bits = (9 * 256 + 2) + (9 * 3 + 2) + (9 * (47 + 3) + 2)
    assert send("nfc-106", message(300)).time_ms["mean"] == pytest.approx(bits * 128 / 13560 + 3 * 0.0864)


@pytest.mark.parametrize(("size", "parts"), [(0, 1), (140, 1), (141, 2), (268, 2), (269, 3)])
def test_sms_parts(size, parts):
    result = send("sms", message(size))
    assert (result.counts["frames"], result.time_ms["mean"]) == (parts, 5000 * parts)


def test_loss_without_a_limit_adds_a_geometric_number_of_timeouts():
    result = icssim.run(
        device=device(0, 0), channel=channel(100, loss="20%", timeout=1000), replications=40_000
    )
    low, high = result.time_ms["mean_ci95"]
    assert low < 30 * (100 + 1000 * 0.2 / 0.8) < high
    assert result.time_ms["sd"] == pytest.approx(1000 * math.sqrt(30 * 0.2) / 0.8, rel=0.02)
    assert result.completed == 1


def test_frames_are_lost_one_by_one():
    times = send("sms", message(134 * 20), loss="10%", timeout="1 s", replications=40_000).times_ms
    lost = ((times - 20 * 5000) / 1000).round()
    for count in range(6):
        assert (lost <= count).mean() == pytest.approx(stats.nbinom.cdf(count, 20, 0.9), abs=0.008)


@pytest.mark.parametrize(("on", "frames"), [(channel(100), 1), ("sms", 20), ("ble-1m", 11)])
def test_the_chance_of_failure(on, frames):
    result = send(
        on,
        message(134 * 20) | {"times": 3},
        loss="25%",
        timeout="6 s",
        retries=2,
        replications=40_000,
        deadline="9 d",
    )
    expected = (1 - 0.25**3) ** (3 * frames)
    assert result.completed == result.deadline["probability"] == pytest.approx(expected, abs=0.008)
    assert (result.time_ms["mean"], result.time_ms["p99"]) == (None, None)


def test_a_failure_rarer_than_a_table_slice_is_still_drawn():
    result = send(
        channel(1), message(1) | {"times": 1000}, loss="5%", timeout=1, retries=3, replications=40_000
    )
    assert 1 - result.completed == pytest.approx(1000 * 0.05**4, rel=0.2)


def test_a_lost_lora_frame_rests_too():
    times = send(resting("lora-sf7"), message(25), loss="50%", timeout="1 s", retries=1).times_ms
    assert sorted(set(times)) == pytest.approx([82.176, 8217.6 + 82.176, math.inf])


def test_a_failed_transfer_holds_the_channel_and_cancels_what_follows():
    result = icssim.run(
        users=2, prolongations=1, device=device(100, 10), rtt=50, loss="100%", timeout=70, retries=2
    )
    assert result.trace[["kind", "end_ms", "failed"]].to_numpy().tolist()[-1] == [
        "transfer",
        100 + 3 * 70,
        True,
    ]
    assert (result.completed, list(result.per_user["contract_level"])) == (0, [0, 0])


@pytest.mark.parametrize("engine", ["simpy", "batch"])
def test_a_run_that_can_never_finish_says_so(cli, engine):
    run = cli("run", "--loss", "100%", "--timeout", "1s", "--engine", engine, "--replications", 20)
    assert run.code == 0
    assert "can never finish" in run.out


def test_energy_has_a_closed_form():
    phone = device(100, 10, power={"busy": "700 mW", "idle": "20 mW", "radio": "0.09 W"})
    result = icssim.run(users=3, prolongations=4, device=phone, rtt=50, battery="1000 mAh at 3.6 V")
    total, cpu, radio = 4 * (100 + 150 + 20), 4 * 120, 4 * 2 * 50
    parts = [0.7 * cpu, 0.09 * radio, 0.02 * (total - cpu)]
    for user in result.per_user.to_dict("records"):
        assert [user[f"{part}_mj"] for part in ("computing", "radio", "idle")] == pytest.approx(parts)
        assert user["energy_mj"] == pytest.approx(sum(parts))
        assert user["signings_per_charge"] == pytest.approx(3600 * 3.6 * 1000 / sum(parts))


def test_the_radio_draws_power_through_timeouts():
    phone = device(0, 0, power={"radio": "1 W"})
    result = icssim.run(
        users=2, device=phone, channel=linear(10, 0, loss="20%", timeout=100), replications=20_000
    )
    assert result.per_user["radio_mj"][0] == pytest.approx(20 * (10 + 100 * 0.25), rel=0.01)


def test_a_missing_power_figure_is_null_with_a_note():
    result = icssim.run(
        users=2,
        prolongations=1,
        device=device({"mean": 100, "power": "2 W"}, 10, power={"busy": "1 W"}),
        rtt=5,
    )
    user = result.to_dict()["per_user"][0]
    assert (user["computing_mj"], user["radio_mj"], user["idle_mj"]) == (210, None, None)
    assert (user["energy_mj"], user["energy_floor_mj"]) == (None, 210)
    assert any("needs power.radio, power.idle" in note for note in result.notes)
    assert icssim.run().to_dict()["per_user"][0]["energy_mj"] is None


def test_a_missing_pair_is_filled_by_a_named_rule():
    def notes(*devices):
        return " ".join(icssim.run(devices=devices, replications=1).notes)

    assert "nokia-6300 to sony-ericsson-m600i: the opposite direction" in notes(
        "nokia-6300", "sony-ericsson-m600i"
    )
    assert "Table VI" in notes("nokia-6300", "nokia-6300")
    assert "nokia-e50 to nokia-e50: the general round trip" in notes("nokia-e50", "nokia-e50")
    assert "no round trip" not in notes("nokia-e50", "nokia-6300")


def test_a_round_trip_depends_on_who_sends():
    def mean(*devices):
        return icssim.run(
            steps=[{"from": 1, "to": 2}], devices=devices, channel="bluetooth-2009", replications=50_000
        ).time_ms["mean"]

    assert mean("nokia-5800xm", "nokia-e50") == pytest.approx(467, rel=0.01)
    assert mean("nokia-e50", "nokia-5800xm") == pytest.approx(692, rel=0.01)


def test_a_radio_is_on_once_for_transfers_side_by_side():
    result = icssim.run(users=5, prolongations=10, device=device(), channel="gsm-2s")
    assert list(result.per_user["radio_ms"]) == pytest.approx([10 * 2000] * 5)


def test_failed_runs_drain_the_battery_too():
    phone = device(100, 50, power={"busy": "100 mW", "radio": "100 mW", "idle": "0 mW"})
    lossy = {"rtt": 10, "loss": "20%", "timeout": "5 s", "retries": 0, "replications": 20_000}
    result = icssim.run(users=2, prolongations=1, device=phone, battery="1 kJ", **lossy)
    finished_mj, failed_mj = 0.1 * (100 + 10 + 50), 0.1 * (100 + 5000)
    expected = 0.8 * 1e6 / (0.8 * finished_mj + 0.2 * failed_mj)
    assert result.per_user["signings_per_charge"][0] == pytest.approx(expected, rel=0.04)


def test_a_resting_channel_is_not_busy():
    result = send(resting("lora-sf12"), message(25), message(25)).to_dict()
    assert result["channel_busy_share"] == pytest.approx(2 / 101)


def test_an_aborted_run_has_its_radio_time():
    result = send(resting("lora-sf12"), message(51 + 25), message(25), abort="1@290s")
    assert result.per_user["radio_ms"][0] == pytest.approx(
        load_profile("lora-sf12").link.frame_ms(64) + 1974.272
    )
