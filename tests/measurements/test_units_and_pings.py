"""Times need a unit, and round trips say who shares them and how many bytes they cover."""

from pathlib import Path

import pytest

import icssim
from icssim import InputError

LINUX = "{length} bytes from 192.0.2.1: icmp_seq=1 ttl=60 time=80.0 ms\n"
WINDOWS = "Antwort von 192.0.2.1: Bytes={payload} Zeit=80ms TTL=60\n"
QUIET = (
    "PING example.org (192.0.2.1) {payload}(9) bytes of data.\n"
    "3 packets transmitted, 3 received, 0% packet loss, time 2ms\n"
    "rtt min/avg/max/mdev = 79.0/80.0/81.0/1.0 ms\n"
)
L2PING = "{payload} bytes from 00:11:22:33:44:55 id 0 time 80.00ms\n"
TABLE = "payload_bytes,rtt_ms\n{payload},80\n{payload},80\n"


def log(form, payload):
    return form.format(payload=payload, length=payload + 8)


@pytest.mark.parametrize(
    "table",
    [
        "algorithm,operation,time\ned25519,sign,0.25\n",
        "algorithm,operation,mean,sd\ned25519,sign,0.25,0.01\n",
        "algorithm,sign\ned25519,0.25\n",
        "| algorithm | sign |\n|---|---|\n| ed25519 | 0.25 |\n",
        "algorithm,operation,time\ned25519,sign,250 ms\ned25519,sign,0.25\n",
        "name,time\ned25519_sign,0.25\n",
        "rtt\n0.25\n",
    ],
)
def test_times_with_no_unit_are_refused_until_the_flag_gives_it(cli, table):
    Path("t.csv").write_text(table)
    refused = cli("profile", "import", "t.csv", "-o", "p.yaml")
    assert (refused.code, "--unit" in refused.err, Path("p.yaml").exists()) == (2, True, False)
    done = cli("profile", "import", "t.csv", "-o", "p.yaml", "--unit", "s", "--json")
    assert done.json["entries"][0]["mean_ms"] == pytest.approx(250)
    assert "unit" not in done.err


def test_the_flag_never_overrules_the_file(imported):
    result = imported("algorithm,operation,time_us\ned25519,sign,250\n", unit="s")
    assert (result.means(), "--unit has no effect" in result.warnings) == ({"ed25519 create": 0.25}, True)
    with pytest.raises(InputError, match="--unit kg: not a unit of time"):
        imported("rtt\n1\n", unit="kg")


@pytest.mark.parametrize("fit", [[], ["--fit", "link.per_frame"]])
def test_measured_runs_need_a_unit_too(cli, fit):
    Path("runs.csv").write_text("scenario,time\ndtls-raw-key,0.26\n")
    refused = cli("calibrate", "runs.csv", *fit)
    assert (refused.code, "--unit" in refused.err) == (2, True)
    [run] = cli("calibrate", "runs.csv", *fit, "--unit", "s", "--json").json["runs"]
    assert run["predicted_ms"] == pytest.approx(260, rel=1e-3)
    Path("runs.csv").write_text("scenario,time_ms\ndtls-raw-key,260\n")
    assert "another unit than --unit" in cli("calibrate", "runs.csv", *fit, "--unit", "s").err


@pytest.mark.parametrize(
    ("form", "shared", "packet"),
    [
        (LINUX, False, 1472),
        (WINDOWS, False, 1472),
        (QUIET, False, 1472),
        (L2PING, True, 672),
        (TABLE, True, 1472),
    ],
    ids=["linux", "windows", "quiet", "l2ping", "table"],
)
@pytest.mark.parametrize("payload", [56, 4000])
def test_round_trips_cover_one_packet_or_their_own_payload(imported, tmp_path, form, shared, packet, payload):
    assert imported(log(form, payload)).profile.shared is shared

    def send(size):
        steps = [{"from": "a", "to": "b", "bytes": size, "reply": 1}]
        return icssim.run(steps=steps, device="x86-server", channel=tmp_path / "out.yaml").time_ms["mean"]

    assert send(max(packet, payload)) == pytest.approx(80, abs=0.1)
    with pytest.raises(InputError, match="--rate"):
        send(max(packet, payload) + 1)


def test_hosts_on_ip_do_not_wait_for_each_other(imported):
    keys = {"users": 5, "device": "x86-server", "algorithm": "ecdsa-256"}
    ip, radio = (icssim.run(channel=imported(log(form, 56)).profile, **keys) for form in (LINUX, L2PING))
    assert (ip.time_ms["mean"], radio.time_ms["mean"]) == pytest.approx((10 * 80, 10 * 10 * 80), rel=0.02)


def test_pooled_pings_cover_what_all_of_them_do(imported):
    assert imported(log(LINUX, 4000), log(LINUX, 2000)).profile.covers_bytes == 2000
    assert imported(log(L2PING, 44), rate="1 Mbit/s").profile.shared is True
    with pytest.raises(InputError, match="different links"):
        imported(log(LINUX, 56), log(L2PING, 44))
