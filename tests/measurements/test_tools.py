"""Each tool's layouts, with invented figures that give round times."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from icssim import InputError
from icssim.profiles.catalogue import load_profile

OPENSSL_1_0 = """\
OpenSSL 1.0.2k 26 Jan 2017
type             16 bytes     64 bytes
sha256            1000.00k     2000.00k
                  sign    verify    sign/s verify/s
rsa 4096 bits 0.812345s 0.010000s      1.2    100.0
                              sign    verify    sign/s verify/s
 256 bit ecdsa (nistp256)   0.0000s   0.0001s  40000.0  12500.0
 256 bit ecdsa (brainpoolP256r1)   0.0005s   0.0004s   2000.0   2500.0
 253 bit ecdsa (X25519)   0.0000s   0.0000s      inf      inf
                              op      op/s
 256 bit ecdh (nistp256)   0.0020s    500.0
"""
OPENSSL_3_5 = """\
version: 3.5.0
                   sign    verify    encrypt   decrypt   sign/s verify/s  encr./s  decr./s
rsa  2048 bits 0.000500s 0.000020s 0.000025s 0.000800s   2000.0  50000.0  40000.0   1250.0
                               keygen    encaps    decaps keygens/s  encaps/s  decaps/s
                    rsa2048 0.100000s 0.000025s 0.000800s      10.0   40000.0    1250.0
                               keygen     signs    verify keygens/s    sign/s  verify/s
                    rsa2048 0.050000s 0.000625s 0.000025s      20.0    1600.0   40000.0
                  ML-DSA-44 0.000100s 0.000400s 0.000125s   10000.0    2500.0    8000.0
"""
OPENSSL_4 = """\
                              sign    verify    sign/s verify/s
 256 bits EC (prime256v1)   0.0000s   0.0001s  40000.0  12500.0
 253 bits EC (Ed25519)   0.0000s   0.0001s  25000.0   8000.0
"""
OPENSSL_MULTI = """\
Forked child 0
Forked child 1
Got: +F6:0:253:Ed25519:20000.000000:5000.000000 from 0
Got: +F6:0:253:Ed25519:20000.000000:5000.000000 from 1
version: 3.0.2
                              sign    verify    sign/s verify/s
 253 bits EdDSA (Ed25519)   0.0000s   0.0001s  40000.0  10000.0
"""
OPENSSL_MR = """\
+R17:1000:ML-KEM-512:1.00
+R20:4000:ML-DSA-65:0.50
+F:3:md5:100.00:200.00
+F2:2:2048:2000.000000:50000.000000
+F4:3:256:40000.000000:12500.000000
+F4:16:256:2000.000000:2500.000000
+F5:3:256:10000.000000:0.000100
+F6:0:253:Ed25519:25000.000000:8000.000000
+F9:0:5000.000000:2000.000000:1000.000000
+F10:7:5000.000000:1000.000000:8000.000000
"""
OPENSSL_MR_1_0 = "+F2:2:2048:0.073000:0.002000\n+F4:3:256:0.003000:0.014000\n"
WOLFCRYPT = """\
I (310) bench: wolfCrypt Benchmark (block bytes 1024, min 1.0 sec each)
I (320) bench: SHA-256            2 MiB took 1.000 seconds,    2.000 MiB/s
I (330) bench: RSA     2048   public       100 ops took 1.000 sec, avg 10.000 ms, 100.000 ops/sec
I (340) bench: RSA     2048  private         2 ops took 9.000 sec, avg 4500.000 ms, 0.222 ops/sec
I (350) bench: ECDSA [      SECP256K1]   256  sign 32000 ops took 1.000 sec, avg 0.031 ms, 32000.000 ops/sec
I (360) bench: ECDHE    256 agree          50 ops took 1.000 sec, avg 20.000 ms, 50.000 ops/sec
I (370) bench: CURVE  25519    agree        40 ops took 1.000 sec, avg 25.000 ms, 40.000 ops/sec
I (380) bench: ED     25519     sign        80 ops took 1.000 sec, avg 12.500 ms, 80.000 ops/sec
I (390) bench: FALCON     5   verify        10 ops took 1.000 sec, avg 100.000 ms, 10.000 ops/sec
I (400) bench: ML-KEM 512    128  key gen   10 ops took 1.000 sec, avg 100.000 ms, 10.000 ops/sec
"""
WOLFCRYPT_CSV = """\
Algorithm,MB/s,Cycles per byte,
SHA-256,200.000000,9.000000,
Algorithm,key size,operation,avg ms,ops/sec,
RSA,2048,private,0.500,2000.000,
ECDSA [      SECP256R1],256,verify,0.062,16000.000,
"""
MBEDTLS = """\
  SHA-256                  :       1600 KiB/s,  70 cycles/byte
  RSA-2048                 :    2500  public/s
  RSA-2048                 :   12.50 private/s
  ECDSA-secp256r1          :     300 ms/sign
  ECDSA-brainpoolP256r1    :     900 ms/sign
  ECDHE-secp256r1          :     500 ms/handshake
  ECDH-Curve25519          :     250 ms/handshake
"""
LIBOQS = """\
OQS version:      0.12.0
Operation        | Iterations | Total time (s) | Time (us): mean | pop. stdev | CPU cycles: mean | pop. stdev
---------------- | ----------:| --------------:| ---------------:| ----------:| ----------------:| ----------:
Dilithium2       |            |                |                 |            |                  |
sign             |       1000 |          3.000 |        3000.000 |   2000.000 |          9000000 |    6000000
ML-DSA-44        |            |                |                 |            |                  |
keypair          |       6000 |          3.000 |         500.000 |      5.000 |          1500000 |      15000
sign             |        750 |          3.000 |        4000.000 |   2500.000 |         12000000 |    7500000
ML-KEM-512       |            |                |                 |            |                  |
keygen           |       6000 |          3.000 |         500.000 |      5.000 |          1500000 |      15000
encaps           |       6000 |          3.000 |         500.000 |      5.000 |          1500000 |      15000
"""
PQM4 = """\
Speed Evaluation,,,,,,,
Scheme,Implementation,Encapsulation [cycles] (mean),,,,,
ml-kem-512 (10 executions),m4f,400000,,,,,
Scheme,Implementation,Sign [cycles] (mean),Sign [cycles] (min),Sign [cycles] (max),Verify [cycles] (mean),,
ml-dsa-44 (100 executions),clean,8000000,3000000,30000000,2000000,,
ml-dsa-44 (100 executions),m4f,4000000,2000000,16000000,1000000,,
fndsa_provisional-512 (10 executions),ref,50000000,50000000,50000000,700000,,
Memory Evaluation,,,,,,,
Scheme,Implementation,Sign [bytes],Verify [bytes],,,,
ml-dsa-44,m4f,45000,9000,,,,
"""
PQM4_MARKDOWN = """\
## Signature Schemes
| scheme | implementation | sign [cycles] | verify [cycles] |
| ------ | -------------- | ------------- | --------------- |
| ml-dsa-44 (100 executions) | m4f | AVG: 4,000,000 <br /> MIN: 2,000,000 <br /> MAX: 9,000,000 | AVG: 900 |
"""
LINUX_PING = """\
PING host.example (192.0.2.1) 56(84) bytes of data.
[1700000000.1] 64 bytes from 192.0.2.1: icmp_seq=1 ttl=60 time=10.5 ms
[1700000000.2] 64 bytes from 192.0.2.7: icmp_seq=1 ttl=60 time=900 ms (DUP!)
[1700000002.0] no answer yet for icmp_seq=2
[1700000002.1] 64 bytes from 192.0.2.1: icmp_seq=3 ttl=60 time=20.5 ms
[1700000003.1] 64 bytes from 192.0.2.1: icmp_seq=4 ttl=60 time=29.0 ms

--- host.example ping statistics ---
4 packets transmitted, 3 received, +1 duplicates, 25% packet loss, time 3004ms
rtt min/avg/max/mdev = 10.500/240.000/900.000/381.100 ms
"""
MACOS_PING = """\
PING 192.0.2.1 (192.0.2.1): 56 data bytes
Request timeout for icmp_seq 0
64 bytes from 192.0.2.1: icmp_seq=1 ttl=60 time=20.000 ms
--- 192.0.2.1 ping statistics ---
2 packets transmitted, 1 packets received, 50.0% packet loss
"""
BUSYBOX_PING = """\
64 bytes from 192.0.2.1: seq=0 ttl=60 time=15.000 ms
64 bytes from 192.0.2.1: seq=3 ttl=60 time=25.000 ms
"""
WINDOWS_PING = """\
Pinging 192.0.2.1 with 32 bytes of data:
Reply from 192.0.2.1: bytes=32 time=10ms TTL=60
Reply from 192.0.2.9: Destination host unreachable.
Request timed out.
Reply from 192.0.2.1: bytes=32 time=30ms TTL=60

Ping statistics for 192.0.2.1:
    Packets: Sent = 4, Received = 3, Lost = 1 (25% loss),
    Minimum = 10ms, Maximum = 30ms, Average = 20ms
"""
CHINESE_PING = """\
来自 2001:db8::1 的回复: 时间=20ms
请求超时。
2001:db8::1 的 Ping 统计信息:
    数据包: 已发送 = 2\uff0c已接收 = 1\uff0c丢失 = 1 (50% 丢失)
"""
RUSSIAN_PING = "\u041e\u0442\u0432\u0435\u0442 192.0.2.1: \u0431=32 \u0432=20\u043c\u0441 TTL=60\n"
L2PING = """\
> Ping: 00:00:5E:00:53:01 from 00:00:5E:00:53:02 (data size 44) ...
> 44 bytes from 00:00:5E:00:53:01 id 0 time 20.00ms
> no response from 00:00:5E:00:53:01: id 1
> ^C2 sent, 1 received, 50% loss
"""
QUIET_PING = """\
PING 192.0.2.1 (192.0.2.1) 56(84) bytes of data.
--- 192.0.2.1 ping statistics ---
100 packets transmitted, 90 received, 10% packet loss, time 99000ms
rtt min/avg/max/mdev = 10.000/20.000/80.000/5.000 ms
"""

P256 = {"ecdsa-256 create": 0.025, "ecdsa-256 verify": 0.08}
BRAINPOOL = {"ecdsa-brainpoolp256r1 create": 0.5, "ecdsa-brainpoolp256r1 verify": 0.4}
RSA = {"rsa-2048 create": 0.5, "rsa-2048 verify": 0.02}
ED25519 = {"ed25519 create": 0.04, "ed25519 verify": 0.125}
# Each text, with all of its means in ms, and the lines that must be reported as skipped.
LAYOUTS = {
    "openssl 1.0": (
        OPENSSL_1_0,
        {"rsa-4096 create": 812.345, "rsa-4096 verify": 10, "ecdsa-256 agree": 2, "sha-256 hash": 0.016}
        | P256
        | BRAINPOOL,
        [9],
    ),
    "openssl 3.5": (
        OPENSSL_3_5,
        RSA
        | {
            "rsa-2048 keygen": 50,
            "rsa-2048 encapsulate": 0.025,
            "rsa-2048 decapsulate": 0.8,
            "ml-dsa-44 keygen": 0.1,
            "ml-dsa-44 create": 0.4,
            "ml-dsa-44 verify": 0.125,
        },
        [7],
    ),
    "openssl 4": (OPENSSL_4, P256 | ED25519, []),
    "openssl -multi": (OPENSSL_MULTI, {"ed25519 create": 0.05, "ed25519 verify": 0.2}, []),
    "openssl -mr": (
        OPENSSL_MR,
        {**RSA, **P256, **BRAINPOOL, **ED25519, "ecdsa-256 agree": 0.1}
        | {"ml-dsa-65 keygen": 0.2, "ml-dsa-65 create": 1, "ml-dsa-65 verify": 0.125}
        | {"ml-kem-512 keygen": 0.2, "ml-kem-512 encapsulate": 0.5, "ml-kem-512 decapsulate": 1},
        [3],
    ),
    "openssl -mr in seconds": (
        OPENSSL_MR_1_0,
        {"rsa-2048 create": 73, "rsa-2048 verify": 2, "ecdsa-256 create": 3, "ecdsa-256 verify": 14},
        [],
    ),
    "wolfcrypt": (
        WOLFCRYPT,
        {"rsa-2048 verify": 10, "rsa-2048 create": 4500, "ecdsa-secp256k1 create": 0.03125}
        | {"ecdsa-256 agree": 20, "x25519 agree": 25, "ed25519 create": 12.5, "falcon-1024 verify": 100}
        | {"ml-kem-512 keygen": 100, "sha-256 hash": 64e3 / (2 * 2**20)},
        [],
    ),
    "wolfcrypt -csv": (
        WOLFCRYPT_CSV,
        {"rsa-2048 create": 0.5, "ecdsa-256 verify": 0.0625, "sha-256 hash": 64e3 / (200 * 2**20)},
        [],
    ),
    "mbedtls": (
        MBEDTLS,
        {"rsa-2048 verify": 0.4, "rsa-2048 create": 80, "ecdsa-256 create": 300}
        | {"ecdsa-brainpoolp256r1 create": 900, "ecdsa-256 handshake": 500, "x25519 agree": 250}
        | {"sha-256 hash": 64e3 / (1600 * 1024)},
        [],
    ),
    "liboqs": (
        LIBOQS,
        {"dilithium2 create": 3, "ml-dsa-44 keygen": 0.5, "ml-dsa-44 create": 4}
        | {"ml-kem-512 keygen": 0.5, "ml-kem-512 encapsulate": 0.5},
        [],
    ),
    "pqm4": (
        PQM4,
        {
            "ml-kem-512 encapsulate": 40,
            "ml-dsa-44 create": 400,
            "ml-dsa-44 verify": 100,
            "falcon-512 create": 5000,
            "falcon-512 verify": 70,
        },
        [5, 10],
    ),
    "pqm4 markdown": (PQM4_MARKDOWN, {"ml-dsa-44 create": 400, "ml-dsa-44 verify": 0.09}, []),
    "linux ping": (LINUX_PING, {"rtt": 20}, [3]),
    "macos ping": (MACOS_PING, {"rtt": 20}, []),
    "busybox ping": (BUSYBOX_PING, {"rtt": 20}, []),
    "windows ping": (WINDOWS_PING, {"rtt": 20}, []),
    "chinese ping": (CHINESE_PING, {"rtt": 20}, []),
    "russian ping": (RUSSIAN_PING, {"rtt": 20}, []),
    "l2ping": (L2PING, {"rtt": 20}, []),
    "ping -q": (QUIET_PING, {"rtt": 20}, []),
    "csv": ('state;algorithm;sign (µs);verify_ms\nidle;"RSA 2048";500,0;0,02\n', RSA, []),
}
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "pasted": lambda text: f"\n\nuser@board:~$ cat log\n\n{text}\n\nuser@board:~$ \n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_its_times_and_reports_the_rest(imported, tmp_path, layout):
    text, means, skipped = LAYOUTS[layout]
    result = imported(text, clock="10 MHz")
    assert result.means() == pytest.approx(means, rel=1e-6)
    assert result.skipped_lines == skipped
    assert ("skipped" in result.warnings) == bool(skipped)
    assert load_profile(tmp_path / "out.yaml").model_dump() == result.profile.model_dump()
    for save in SAVED_AS.values():
        assert imported(save(text), clock="10 MHz").entries == result.entries


@pytest.mark.parametrize(
    ("text", "loss"),
    [
        (LINUX_PING, 0.25),
        (MACOS_PING, 0.5),
        (BUSYBOX_PING, 0.5),
        (WINDOWS_PING, 0.5),
        (WINDOWS_PING.split("\n\n")[0], 0.5),
        (CHINESE_PING, 0.5),
        (L2PING, 0.5),
        (QUIET_PING, 0.1),
        (RUSSIAN_PING, 0),
        (LINUX_PING + MACOS_PING, 2 / 6),
    ],
)
def test_loss_counts_requests_without_a_reply(imported, text, loss):
    assert imported(text).profile.loss == pytest.approx(loss, rel=1e-5)


def test_a_cut_ping_log_is_not_taken_for_loss(imported):
    result = imported(LINUX_PING.split("\n", 4)[4])
    assert result.profile.loss == 0.25
    assert "counts 3 replies, but only 2" in result.warnings


def test_a_lossy_channel_has_no_timeout_unless_one_is_given(imported):
    without, given = imported(LINUX_PING), imported(LINUX_PING, timeout="80 ms")
    assert (without.profile.timeout, given.profile.timeout) == (None, 80)
    assert "give --timeout" in without.warnings
    assert "--timeout" not in given.warnings


def test_a_coloured_log_is_text(imported):
    row = "\x1b[0;32mI (7) ECDSA 256 sign 50 ops took 1.000 sec, avg 20.000 ms, 50.000 ops/sec\x1b[0m\n"
    assert list(imported(row).means().values()) == [20]


def test_under_a_millisecond_is_a_bound(imported):
    result = imported("Réponse de 192.0.2.1 : octets=32 temps<1ms TTL=128\n".encode("cp850"))
    assert result.means() == {"rtt": 1}
    assert result.profile.provenance == "assumed"
    assert "bound, not zero" in result.warnings


def test_a_mean_alone_is_a_constant_and_a_given_spread_is_kept(imported):
    def create(text, algorithm):
        times = imported(text, clock="10MHz").profile.states["default"][algorithm]
        return times.operations["create"].model_dump(exclude_none=True)

    assert create(MBEDTLS, "rsa-2048") == {"mean": 80}
    assert create(LIBOQS, "ml-dsa-44") == {"mean": 4, "sd": 2.5}
    assert create(PQM4, "ml-dsa-44") == {"min": 200, "mean": 400, "max": 1600}


def test_columns_that_disagree_are_warned_of(imported):
    result = imported("rsa 2048 bits 0.000500s 0.000010s   2000.0  50000.0\n")
    assert "line 1: the two columns of rsa-2048 verify disagree: 20 us against 10 us" in result.warnings
    assert "create" not in result.warnings
    assert "two columns" not in imported(OPENSSL_1_0).warnings


def test_the_workers_of_multi_come_from_the_prompt_and_end_with_their_run(imported):
    result = imported(f"$ openssl speed -multi 4\n{OPENSSL_4}$ openssl speed\n{OPENSSL_4}")
    assert [result.means(state)["ecdsa-256 create"] for state in ("run-1", "run-2")] == [0.1, 0.025]
    with pytest.raises(InputError, match="number is missing"):
        imported(f"$ openssl speed -multi $(nproc)\n{OPENSSL_4}")


def test_the_implementation_is_the_first_asked_for_that_a_scheme_has(imported):
    assert imported(PQM4, clock="10MHz", implementation="clean").means() == {
        "ml-dsa-44 create": 800,
        "ml-dsa-44 verify": 200,
    }
    both = imported(PQM4, clock="10MHz", implementation="ref,clean,m4f").means()
    assert (both["ml-dsa-44 create"], both["falcon-512 create"]) == (800, 5000)
    with pytest.raises(InputError, match="did you mean m4f"):
        imported(PQM4, clock="10MHz", implementation="m4")


def test_two_runs_become_states_named_by_their_headings(imported):
    row = "ML-DSA 65 {} 2 ops took 1.000 sec, avg {}.000 ms, 0.000 ops/sec\n".format
    result = imported(
        f"### Fast build\n{row('sign', 800)}### Small build\n{row('verify', 300)}{row('sign', 1200)}"
    )
    assert result.means("fast-build") == {"ml-dsa-65 create": 800}
    assert result.means("small-build") == {"ml-dsa-65 verify": 300, "ml-dsa-65 create": 1200}
    assert "holds 2 runs" in result.warnings
    assert "is the mean of 2 operations" in result.warnings


def test_runs_side_by_side_become_states(imported):
    result = imported("      old      new\n  RSA-2048 :  100 private/s   4 private/s\n")
    assert (result.means("old"), result.means("new")) == ({"rsa-2048 create": 10}, {"rsa-2048 create": 250})
    assert "side by side" in result.warnings
    assert "coarse rounding: rsa-2048 create (new) may be off by 12%" in result.warnings


def test_files_merge_unless_they_repeat_a_mean(imported):
    assert imported(OPENSSL_4, LIBOQS, state="idle").means("idle").keys() >= {
        "ed25519 create",
        "ml-dsa-44 create",
    }
    repeated = imported(OPENSSL_4, MBEDTLS)
    assert [repeated.means(state)["ecdsa-256 create"] for state in ("default", "file2")] == [0.025, 300]
    assert "kept apart" in repeated.warnings
    assert list(imported(OPENSSL_4, MBEDTLS, state=["idle", "busy"]).profile.states) == ["idle", "busy"]


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("Dear reader,\nno times here.\n", [], "unknown format"),
        ("\n \n", [], "is empty"),
        ("type 16 bytes\nThe 'numbers' are in 1000s of bytes per second\nmd5  10.00k\n", [], "no usable row"),
        ("algorithm,operation,time_ms\nrsa-512,sign,inf\n", [], "no usable row"),
        ("algorithm,operation,ticks\nrsa-512,sign,5\n", [], "has no time column"),
        (PQM4, [], "--clock 24MHz"),
        (PQM4, ["--clock", "24"], "--clock 24: the unit is missing"),
        ("algorithm,sign_cycles\ned25519,5\n", [], "--clock 24MHz"),
        (
            MACOS_PING.replace("64 bytes", "\n").replace("time=", "").replace("1 packets r", "0 packets r"),
            [],
            "no replies",
        ),
        (
            "Pinging 192.0.2.1 with 32 bytes of data:\nReply from 192.0.2.9: Destination host unreachable.\n"
            "Packets: Sent = 1, Received = 1, Lost = 0 (0% loss),\n",
            [],
            "no replies to 1 requests",
        ),
        (LINUX_PING + MBEDTLS, [], "separate files"),
        (LINUX_PING, ["--state", "idle"], "a channel has no states"),
        (MBEDTLS, ["--state", "a", "--state", "b"], "2 times for 1 files"),
        (MBEDTLS * 101, [], "limit of 100 runs"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause_and_leaves_the_output(cli, tmp_path, text, flags, cause):
    (tmp_path / "in.txt").write_text(text)
    (tmp_path / "out.yaml").write_text("earlier work")
    done = cli("profile", "import", "in.txt", "-o", "out.yaml", "--force", *flags)
    assert (done.code, done.out) == (2, "")
    assert cause in done.err
    assert (tmp_path / "out.yaml").read_text() == "earlier work"


def test_the_output_cannot_replace_the_measurements(cli, tmp_path):
    (tmp_path / "in.txt").write_text(MBEDTLS)
    assert cli("profile", "import", "in.txt", "-o", "./in.txt").code == 2
    assert (tmp_path / "in.txt").read_text() == MBEDTLS


def test_two_logs_give_a_prediction_without_editing(cli, tmp_path):
    (tmp_path / "speed.txt").write_text(OPENSSL_1_0)
    (tmp_path / "ping.txt").write_text(RUSSIAN_PING, encoding="utf-8")
    device = cli("profile", "import", "speed.txt", "-o", "board.yaml", "--json")
    assert [row["line"] for row in device.json["skipped"]] == [9]
    assert all(line.startswith("warning: ") for line in device.err.splitlines())
    assert "loss 0%" in cli("profile", "import", "ping.txt", "-o", "link.yaml").out
    flags = "--schedule parallelized --users 2 --prolongations 1 --algorithm rsa-4096 --json"
    done = cli("run", "--device", "board.yaml", "--channel", "link.yaml", *flags.split())
    assert done.json["time_ms"]["mean"] == pytest.approx(812.345 + 20 + 10)


PIECES = st.sampled_from(
    [
        *'\n\n,;|:"= \t.-0\0',
        "",
        "0.0",
        "inf",
        "nan",
        "1e999",
        "9" * 25,
        "0.0000000000000001",
        "é",
        "٣",
        "first",
        "ms",
    ]
)


@settings(max_examples=400)
@given(
    layout=st.sampled_from([text for text, _, _ in LAYOUTS.values()]),
    edits=st.lists(
        st.tuples(st.integers(0, 2000), st.integers(0, 12), PIECES | st.text(max_size=4)), max_size=6
    ),
)
def test_a_damaged_file_gives_a_profile_or_an_input_error(imported, tmp_path, layout, edits):
    for place, length, piece in edits:
        start = place % (len(layout) + 1)
        layout = layout[:start] + piece + layout[start + length :]
    with contextlib.suppress(InputError):
        result = imported(layout, clock="10MHz")
        assert all(0 <= entry["mean_ms"] < float("inf") for entry in result.entries)
        try:
            load_profile(tmp_path / "out.yaml")
        except InputError as error:
            pytest.fail(f"the written profile does not load: {error}")
