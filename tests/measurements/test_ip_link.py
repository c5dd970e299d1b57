"""A ping log as an `ip` link."""

import pytest

import icssim

REPLIES = "".join(f"64 bytes from 192.0.2.1: icmp_seq={number} ttl=60 time=80 ms\n" for number in range(81))


def test_a_message_takes_half_a_ping_and_its_time_on_the_wire(imported, tmp_path):
    assert imported(REPLIES, rate="1 Mbit/s").means() == {"rtt": 80}
    (tmp_path / "send.yaml").write_text(
        "device: rp2040\nchannel: ./out.yaml\nusers: 2\nsteps:\n  - {from: 1, to: 2, bytes: 1000}\n"
    )
    connecting, wire = 80 + 8 * 172 / 1000, 8 * (1000 + 52) / 1000
    assert icssim.run(tmp_path / "send.yaml").time_ms["mean"] == pytest.approx(connecting + wire + 40)


def test_a_lost_ping_is_one_of_two_packets_and_needs_no_timeout(cli, tmp_path):
    (tmp_path / "ping.txt").write_text(f"{REPLIES}100 packets transmitted, 81 received, 19% packet loss\n")
    done = cli("profile", "import", "ping.txt", "--rate", "20Mbit/s", "-o", "link.yaml")
    assert "loss 10%" in done.out
    assert "--timeout" not in done.out + done.err
    assert cli("run", "--channel", "link.yaml", "--replications", "20").code == 0


def test_a_rate_needs_a_unit_and_round_trips(imported):
    with pytest.raises(icssim.InputError, match="--rate 20: the unit is missing"):
        imported(REPLIES, rate="20")
    assert "--rate has no effect" in imported("algorithm,sign_ms\ned25519,1\n", rate="1 Mbit/s").warnings
