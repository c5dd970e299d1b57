"""Benchmark harnesses, with invented figures, and the flags that say what a row is."""

import json

import pytest

from icssim import InputError, import_profile
from icssim.measurements.names import identify

CRITERION = """\
Benchmarking Ed25519 signing: Warming up for 3.0000 s
Ed25519 signing         time:   [19.900 us 20.000 us 20.100 us]
                        change: [-0.1% +0.1% +0.3%] (p = 0.20 > 0.05)
Ed25519 batch verification/4 time:   [99.000 µs 100.00 µs 101.00 µs]
ML-KEM-768/encapsulate  time:   [998.00 ns 1.0000 µs 1.0020 µs]
                        thrpt:  [21.734 Kelem/s 21.754 Kelem/s 21.772 Kelem/s]
Ed25519 signature verification
                        time:   [49.000 ┬╡s 50.000 ┬╡s 51.000 ┬╡s]
"""
CRITERION_MESSAGES = """\
{"reason":"benchmark-complete","id":"p256/sign","mean":{"estimate":30000.0,"unit":"ns"}}
{"reason":"group-complete","group_name":"p256"}
"""
CARGO = """\
running 2 tests
test ed25519::sign   ... bench:      20,000.00 ns/iter (+/- 500.10)
test ed25519::verify ... bench:   1,050,000 ns/iter (+/- 500) = 3 MB/s
"""
GO = """\
pkg: crypto/ecdsa
BenchmarkSign/P256-8     	   50000	     20000 ns/op	    6082 B/op	      59 allocs/op
BenchmarkMLDSAKeyGen/65-44 	    1000	    800000 ns/op
BenchmarkMLDSAVerify-44 	    1000	    300000 ns/op
"""
GO_REPEATED = """\
pkg: crypto/ed25519
BenchmarkSigning-2   	   50000	     19000 ns/op
BenchmarkSigning-2   	   50000	     21000 ns/op
pkg: crypto/ecdh
BenchmarkECDH/X25519-2   	   50000	     90000 ns/op
"""
GOOGLE = """\
Benchmark                          Time             CPU   Iterations
BM_Ed25519_Sign/real_time       20.0 us         2.00 us        35000 items_per_second=50k/s
BM_Ed25519_Verify/threads:8     6.00 us         48.0 us        35000
sha256/32                        200 ns          200 ns      3500000
sha256/1024                     2000 ns         2000 ns       350000
"""
GOOGLE_REPEATED = """\
ed25519_sign/32            19.0 us         19.0 us        35000
ed25519_sign/32            21.0 us         21.0 us        35000
ed25519_sign/32_mean       20.0 us         20.0 us            2
ed25519_sign/32_median     20.5 us         20.5 us            2
ed25519_sign/32_stddev     1.41 us         1.41 us            2
ed25519_sign/32_cv         7.07 %          7.07 %             2
"""
GOOGLE_JSON = json.dumps(
    {
        "benchmarks": [
            {"name": "x25519_agree", "real_time": 4e4, "cpu_time": 1.0, "time_unit": "ns"},
            {"name": "ed448_sign", "real_time": 1.0, "time_unit": "ms", "error_occurred": True},
            {"name": "x25519_agree", "real_time": 6e4, "cpu_time": 1.0, "time_unit": "ns"},
        ]
    }
)
JMH = """\
Benchmark              (algorithm)  (dataSize)  (keyLength)    Mode  Cnt     Score    Error   Units
Bench.sign           SHA256withRSA        1024         2048   thrpt    5     2,000 ±  0,010  ops/ms
Bench.sign:gc.time   SHA256withRSA        1024         2048   thrpt    5    70,000               ms
Bench.verify         SHA256withRSA        1024         2048  sample  900    25,000 ?  1,000   us/op
Bench.verify:p0.99   SHA256withRSA        1024         2048  sample         90,000            us/op
"""
JMH_JSON = json.dumps(
    [
        {
            "benchmark": "org.example.EdDSA.sign",
            "mode": "thrpt",
            "threads": 4,
            "params": {"curve": "Ed448"},
            "primaryMetric": {"score": 8000.0, "scoreUnit": "ops/s"},
        }
    ],
    indent=1,
)
BSSL = """\
Did 4 RSA 4096 signing operations in 1250000us (3.2 ops/sec)
Did 40000 RSA 4096 verify (same key) operations in 1000000us (40000.0 ops/sec)
Did 30000 RSA 4096 verify (fresh key) operations in 1000000us (30000.0 ops/sec)
Did 8000 ECDH P-256 operations in 1000000us (8000.0 ops/sec)
Did 20000 Curve25519 arbitrary point multiplication operations in 1000000us (20000.0 ops/sec)
Did 5000000 SHA-256 (16 bytes) operations in 1000000us (5000000.0 ops/sec): 80.0 MB/s
Did 500000 SHA-256 (1350 bytes) operations in 1000000us (500000.0 ops/sec): 675.0 MB/s
"""
OUTPUTS = {
    "criterion": (
        CRITERION,
        {"ed25519 create": 0.02, "ed25519 verify": 0.05, "ml-kem-768 encapsulate": 0.001},
    ),
    "criterion's messages": (CRITERION_MESSAGES, {"ecdsa-256 create": 0.03}),
    "cargo": (CARGO, {"ed25519 create": 0.02, "ed25519 verify": 1.05}),
    "go": (GO, {"ecdsa-256 create": 0.02, "ml-dsa-65 keygen": 0.8}),
    "go repeated": (GO_REPEATED, {"ed25519 create": 0.02, "x25519 handshake": 0.09}),
    "google": (GOOGLE, {"ed25519 create": 0.02, "sha-256 hash": 0.0002}),
    "google repeated": (GOOGLE_REPEATED, {"ed25519 create": 0.02}),
    "google json": (GOOGLE_JSON, {"x25519 agree": 0.05}),
    "jmh": (JMH, {"rsa-2048 create": 0.5, "rsa-2048 verify": 0.025}),
    "jmh json": (JMH_JSON, {"ed448 create": 0.5}),
    "bssl": (
        BSSL,
        {"rsa-4096 create": 312.5, "rsa-4096 verify": 0.025, "ecdsa-256 handshake": 0.125}
        | {"x25519 agree": 0.05, "sha-256 hash": 0.0002},
    ),
}
RIVALS = """\
BenchmarkSign-8       	   50000	     20000 ns/op
BenchmarkSignFast-8   	   50000	     10000 ns/op
BenchmarkVerify-8     	   50000	     50000 ns/op
"""


@pytest.mark.parametrize("name", OUTPUTS)
def test_each_harness_gives_its_times_and_no_others(imported, name):
    text, means = OUTPUTS[name]
    assert imported(text).means() == pytest.approx(means)
    assert imported(text.replace("\n", "\r\n").encode("utf-16")).means() == pytest.approx(means)


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("BenchmarkSignECDSAP256", "ecdsa-256 create"),
        ("ecdsa/k256/verify", "ecdsa-secp256k1 verify"),
        ("JwtVerifyBenchmark.es384_sign", "ecdsa-384 create"),
        ("ECDSA P-256 SHA-256 signature verification", "ecdsa-256 verify"),
        ("rsa_pss_sign_3072", "rsa-3072 create"),
        ("RSA/2048/sign", "rsa-2048 create"),
        ("SLH_DSA_PURE_SHAKE_128F keypair", "slh-dsa-shake-128f keygen"),
        ("BenchmarkDecaps/Kyber768", "kyber768 decapsulate"),
        ("Dilithium2 sign", "dilithium2 create"),
        ("rsa_sign/2048", "create"),  # which may be the length of the message
        ("RSA/1024/2048/sign", ""),
        ("ed25519_sign_and_verify", ""),
        ("ML-KEM-768 generate + decap", ""),
        ("X25519MLKEM768 encaps", ""),
        ("schnorr_secp256k1_sign", ""),
        ("ed25519_signing_key_from_bytes", ""),
        ("Ed25519ph sign", ""),
        ("hmac_sha256/32", ""),
        ("sha256/1KiB", ""),
    ],
)
def test_a_name_says_only_what_is_certain(name, label):
    said = identify(name)
    assert f"{said.algorithm} {said.operation}".strip() == label


def test_a_figure_names_its_row(imported):
    result = imported(CARGO)
    assert result.profile.entry("default", "ed25519", "create").source == "file1.txt, row ed25519::sign"


def test_a_rate_of_several_threads_is_noted(imported):
    assert "one of 4 threads" in imported(JMH_JSON).profile.notes[0]
    assert imported(f"# Threads: 2 threads\n{JMH}").means() == {
        "rsa-2048 create": 1,
        "rsa-2048 verify": 0.025,
    }


def test_criterions_folder_names_its_files_and_a_change_is_no_time(tmp_path):
    folder = tmp_path / "target" / "criterion" / "ed25519" / "sign"
    files = {
        "new/sample.json": {"iters": [10.0, 20.0], "times": [1e5, 6e5]},
        "change/estimates.json": {"mean": {"point_estimate": 0.02}, "median": {"point_estimate": 0.01}},
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(json.dumps(content))
    assert (
        import_profile(folder / "new/sample.json").profile.entry("default", "ed25519", "create").timing.mean
        == 0.02
    )
    with pytest.raises(InputError, match="unknown format"):
        import_profile(folder / "change/estimates.json", algorithm="ed25519", operation="sign")


def test_two_runs_of_a_harness_become_states(imported):
    result = imported(f"## Before\n{CARGO}## After\n{CARGO.replace('20,000', '10,000')}")
    assert [result.means(state)["ed25519 create"] for state in ("before", "after")] == [0.02, 0.01]


def test_rows_that_collide_are_listed_with_the_flag(imported):
    result = imported(RIVALS, algorithm="Ed25519")
    assert result.means() == {"ed25519 verify": 0.05}
    assert "(BenchmarkSign-8; BenchmarkSignFast-8): each would be ed25519 create" in result.warnings
    assert "--row NAME=ed25519:create" in result.warnings
    with pytest.raises(InputError, match=r"BenchmarkVerify-8.*no algorithm; give --algorithm, or --row"):
        imported(RIVALS)


def test_flags_fill_in_but_never_overrule(imported):
    rows = "test {} ... bench: 1,000 ns/iter (+/- 5)\n".format
    text = rows("ed448_sign") + rows("ecdsa_verify") + rows("rsa_sign") + rows("check")
    result = imported(text, algorithm="rsa-2048", operation="verify")
    assert (list(result.means()), result.skipped_lines) == (
        ["ed448 create", "rsa-2048 create", "rsa-2048 verify"],
        [2],
    )
    assert "--algorithm has no effect" in imported(CARGO, algorithm="rsa-2048").warnings


@pytest.mark.parametrize(
    "row",
    [
        ["BenchmarkSign=P-256:sign", "Verify=P-256:verify"],
        {"BenchmarkSign-8": "ecdsa-256:create", "verify": "ecdsa-256:verification"},
    ],
)
def test_row_takes_just_the_rows_named(imported, row):
    result = imported(RIVALS, row=row)
    assert (result.means(), result.skipped_lines) == (
        {"ecdsa-256 create": 0.02, "ecdsa-256 verify": 0.05},
        [2],
    )


def test_row_works_in_every_format_and_across_files(imported):
    wolfcrypt = "LMS/HSS L2_H10_W2 9300 sign 250 ops took 1.000 sec, avg 4.000 ms, 250.000 ops/sec\n"
    table = "algorithm,sign_ms,verify_ms\nOurs,1,2\n"
    result = imported(
        wolfcrypt, table, JMH, CARGO, row=["LMS=lms:sign", "Ours verify=lms:verify", "sign/algorithm=SHA=x:y"]
    )
    assert result.means() == {"lms create": 4, "lms verify": 2, "x y": 0.5}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["Sign=ed25519:sign"], "2 rows have this in their names (BenchmarkSign-8; BenchmarkSignFast-8)"),
        (["Hash=sha-256:hash"], "no row has this in its name. The rows are: BenchmarkSign-8;"),
        (["Verify=ed25519"], "write NAME=ALGORITHM:OPERATION"),
        (["Verify=ed25519:sign", "Fast=Ed25519:create"], "ed25519 create is given twice"),
        (["Verify=ed25519:sign", "Ver=ed448:sign"], "the row BenchmarkVerify-8 is given twice"),
    ],
)
def test_a_bad_row_names_its_cause(cli, tmp_path, rows, cause):
    (tmp_path / "in.txt").write_text(RIVALS)
    done = cli("profile", "import", "in.txt", "-o", "out.yaml", *(f"--row={row}" for row in rows))
    assert done.code == 2
    assert cause in done.err
    assert not (tmp_path / "out.yaml").exists()


def test_the_output_is_checked_before_any_file_is_read(cli, tmp_path):
    (tmp_path / "file").write_text("")
    for command in (["import", "missing.txt"], ["measure"]):
        assert "cannot be written" in cli("profile", *command, "-o", "file/out.yaml").err
    assert "cannot be written" in cli("profile", "plot", "missing.yaml", "-o", "file/out.png").err


def test_json_may_have_a_log_around_it_but_must_be_whole(imported):
    assert imported(f"[INFO] done\n```json\n{JMH_JSON}\n```\n").means() == {"ed448 create": 0.5}
    for damaged in (JMH_JSON[:-20], f"{JMH_JSON}\n{JMH_JSON}"):
        with pytest.raises(InputError, match="not one whole JSON document"):
            imported(damaged)
