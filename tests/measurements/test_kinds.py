"""Each kind of input in `misread/`, spelled in further ways."""

import pytest

from icssim import InputError

from .test_posted import markdown


def by_operation(heading, sign, verify):
    return markdown(f"Operation|{heading}", f"Ed25519 sign|{sign}", f"Ed25519 verify|{verify}")


def by_algorithm(headings, cells):
    return markdown(f"Algorithm|{headings}", f"Ed25519|{cells}")


def calls(heading, values):
    rows = (f"ed25519,{1.9 + at % 2 / 5:g},4,{value}\n" for at, value in enumerate(values))
    return f"algorithm,sign_ms,verify_ms,{heading}\n{''.join(rows)}"


TWO_AND_FOUR = {
    "grouped nanoseconds": by_algorithm("Sign|Verify", "2,000,000 ns|4,000,000 ns"),
    "grouped beside a whole number": by_algorithm("Keygen (us)|Sign (us)|Verify (us)", "900|2,000|4,000"),
    "three decimals beside one": by_algorithm("Keygen (ms)|Sign (ms)|Verify (ms)", "0,9|2,000|4,000"),
    "grouped cycles": by_algorithm("Sign (cycles)|Verify (cycles)", "200,000|400,000"),
    "cycles in the cells": by_algorithm("Sign|Verify", "200k cycles|0.4 M cycles"),
    "kilocycles": by_algorithm("Sign (kcycles)|Verify (Mcycles)", "200|0.4"),
    "k under cycles": by_algorithm("Sign (cycles)|Verify (cycles)", "200k|0.4M"),
    "kops": by_algorithm("Sign (kops/s)|Verify (K ops/sec)", "0.5|0.25"),
    "rates in cells": by_operation("Speed", "0.5 Kops/s", "250 verifications/s"),
    "rates in words": by_operation("Result", "500 sig/sec", "250 ops per second"),
    "rates with a spread": by_operation("Result", "500 op/s ± 5", "0.25 ops/ms"),
    "a board": by_operation("ESP32-S3 @ 240 MHz", "2 ms", "4 ms"),
    "a board with a unit": by_operation("Raspberry Pi 4 (µs)", "2000", "4000"),
    "a board in a CSV": "operation,time on nRF52840 (ms)\ned25519 sign,2\ned25519 verify,4\n",
    "a board beside each operation": by_algorithm("Sign, Pi 4 (ms)|Verify, Pi 4 (ms)", "2|4"),
    "a figure beside an aim": by_operation("Target|Ours", "5 ms|2 ms", "9 ms|4 ms"),
    "a first row with no time": markdown(
        "Step|Ours", "Keygen|n/a", "Ed25519 sign|2 ms", "Ed25519 verify|4 ms"
    ),
    "a warm mean": by_operation("Cold mean (ms)|Warm mean (ms)|Median (ms)", "9|2|1", "9|4|3"),
    "a median beside a tail": by_operation("p99 (ms)|Median (ms)|Network (ms)", "9|2|1", "9|4|3"),
    "names under Signature": markdown("Signature|Sign (ms)|Verify (ms)", "Ed25519|2|4"),
    "remarks": by_algorithm("Sign|Verify", "2 ms (500 ops/s)|4 ms (1.5x slower)"),
    "remarks in words": by_algorithm("Sign (ms)|Verify", "2 (AVX2)|4 (ms)"),
    "units below the rule": markdown("Algorithm|Sign|Sign|Verify", "| |ms|bytes|us", "Ed25519|2|64|4000"),
    "spanning headings": ",Sign,,Verify,\nalgorithm,mean ms,max ms,mean ms,max ms\ned25519,2,3,4,5\n",
    "two lines in a CSV": "algorithm,sign,signature,verify\n,ms,bytes,ms\ned25519,2,64,4\n",
    "statistics as rows": markdown(
        "Metric|Ed25519", "Sign min|1 ms", "Sign (median)|1.5 ms", "Sign (avg)|2 ms", "Verify (median)|4 ms"
    ),
    "a column of statistics": "algorithm,stat,sign_ms,verify_ms\ned25519,min,1,1\ned25519,mean,2,4\n"
    "ed25519,median,1,3\n",
    "statistics among operations": "algorithm,op,time_ms\ned25519,sign_median,1\ned25519,sign_mean,2\n"
    "ed25519,verify max,9\ned25519,verify,4\n",
    "a unit in the parent section": "# Times in ms\n## Server\nRates (ops/s)\n## Board\n"
    + by_algorithm("Sign|Verify", "2|4"),
    "a figure in the text": "It made 500 signatures per second, in ms:\n"
    + by_algorithm("Sign|Verify", "2|4"),
    "a unit below": by_algorithm("Sign|Verify", "2000|4000") + "\nAll times in microseconds.\n",
    "a current": calls("shunt", [31, 32, 31, 31, 33, 31, 32, 31, 31, 31] * 4),
    "a supply that flickers": calls("vcc", [3.29, 3.3] * 20),
    "a temperature that rises": calls("soc_temp_c", [40] * 20 + [41] * 20),
    "allocations": by_operation(
        "Mean|Ratio|Gen 0|Footprint", "2 ms|1.00|3.5|120.5 KB", "4 ms|2.00|1.5|99.5 KB"
    ),
    "cycles from criterion": "ed25519/sign time: [1.0 cycles 200000.0 cycles 900000.0 cycles]\n"
    "ed25519/verify time: [1.0 cycles 400000.0 cycles 900000.0 cycles]\n",
    "a batch in JMH's text": "# Measurement: 5 iterations, 10 s each, 50 calls per op\n"
    "Ed25519.sign avgt 5 100.0 ± 0.1 ms/op\nEd25519.verify thrpt 5 5.0 ± 0.1 ops/s\n",
    "wolfCrypt of 2016": "ED25519  sign   time     2.000 milliseconds, avg over 5 iterations, 9.0 ops/sec\n"
    "ED25519  verify time     4.000 milliseconds, avg over 5 iterations\n",
}


@pytest.mark.parametrize("text", TWO_AND_FOUR.values(), ids=TWO_AND_FOUR)
def test_each_spelling_gives_its_times(imported, text):
    result = imported(text, clock="100MHz")
    means = {label: ms for label, ms in result.means().items() if "keygen" not in label}
    assert means == pytest.approx({"ed25519 create": 2, "ed25519 verify": 4})
    assert list(result.profile.states) == ["default"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (by_algorithm("Sign (ms)|Verify (ms)", "1,250|2,500"), "1,250 may be 1250"),
        ("algorithm\tsign_ms\tverify_ms\nP-256\t1,125\t7\n", "1,125 may be 1125"),
        (by_algorithm("Sign", "20 ms (100 calls)"), "not a number"),
        (by_algorithm("Sign", "20 ms (estimated)"), "not a number"),
        (by_algorithm("Sign", "20 ms (RSA-2048)"), "not a number"),
        (by_algorithm("Sign", "20 m"), "not a number"),
        (by_algorithm("Sign p99 (ms)|Verify ms per block", "2|4"), "--row"),
        (by_algorithm("Sign x1000 (ms)|Verify, total (ms)", "2|4"), "--row"),
        (by_algorithm("Sign Pi (ms)|Sign PC (ms)", "2|4"), "--row"),
        (by_operation("Time for 50 calls", "2 ms", "4 ms"), "--row"),
        (by_operation("Goal", "2 ms", "4 ms"), "--row"),
        (by_operation("Ours|Theirs", "2 ms|n/a", "n/a|4 ms"), "--row"),
        (by_operation("Ours", "2 MB/s", "4 MB/s"), "no time column|not a number"),
        (markdown("Metric|Ed25519", "Sign max|9 ms"), "another statistic"),
        ("## A\nRates (ops/s)\n## B\n" + by_algorithm("Sign", "2"), "--unit"),
        (markdown("Algorithm|Sign (ms)", "SHA-256|1", "SHA3-256|2", "BLAKE2b|3"), "no such operation"),
        (markdown("Algorithm|Sign (ms)", "SHA2-256f|1"), "no algorithm"),
        ("BenchmarkSecp256k1DeriveChild-8 100 200 ns/op\n", "no operation"),
        ("BenchmarkEd25519Sign/size-1048576 100 200 ns/op\n", "long message"),
        ("EC-DSA sign time 64.6 milliseconds, avg over 20 iterations\n", "no key size; give --algorithm"),
    ],
)
def test_what_is_uncertain_is_refused_with_its_cause(imported, text, cause):
    with pytest.raises(InputError, match=cause):
        imported(text)


@pytest.mark.parametrize(
    ("text", "algorithm", "means"),
    [
        ("bits,sign_ms\n2048,2\n3072,4\n", "rsa", {"rsa-2048": 2, "rsa-3072": 4}),
        ("bits,sign_ms\n2048,2\n3072,4\n", "rsa-3072", {"rsa-3072": 4}),
        ("bits,sign_ms\n256,2\n", "secp256k1", {"ecdsa-secp256k1": 2}),
        ("message size,sign_ms\n2048,2\n", "rsa-4096", {"rsa-4096": 2}),
        ("scheme,sign_ms\nSHA2-256f,2\n", "SLH-DSA", {"slh-dsa-sha2-256f": 2}),
        ("name,sign_ms\nshake_128s,2\n", "slh-dsa", {"slh-dsa-shake-128s": 2}),
        ("name,sign_ms\nSLH-DSA-128s-SHA2,2\n", None, {"slh-dsa-sha2-128s": 2}),
        ("BenchmarkSign/ML-DSA-65-8 9 2000000 ns/op\n", None, {"ml-dsa-65": 2}),
        ("BenchmarkSign/RSA-2048 9 2000000 ns/op\n", None, {"rsa-2048": 2}),
        ("BenchmarkSignMLDSA-44 9 2000000 ns/op\n", "ml-dsa-87", {"ml-dsa-87": 2}),
        ("RSA 1024 decryption took 2.0 milliseconds, avg over 1 iterations\n", None, {"rsa-1024": 2}),
    ],
)
def test_a_size_completes_a_family(imported, text, algorithm, means):
    assert imported(text, algorithm=algorithm).means() == {f"{name} create": ms for name, ms in means.items()}


@pytest.mark.parametrize("heading", ["Board", "Platform", "Device / CPU"])
def test_boards_as_rows_are_states(imported, heading):
    result = imported(
        markdown(f"{heading}|Sign|Verify", "M1 Max|1 ms|2 ms", "ESP32|30 ms|60 ms"), algorithm="p256"
    )
    assert {state: result.means(state)["ecdsa-256 verify"] for state in result.profile.states} == {
        "m1-max": 2,
        "esp32": 60,
    }


def test_a_heading_that_is_not_wholly_understood_is_warned_of(imported):
    assert "one call: Time (RP2350)" in imported(by_operation("Time (RP2350)", "2 ms", "4 ms")).warnings


def test_a_row_of_medians_is_an_assumption(imported):
    device = imported(TWO_AND_FOUR["statistics as rows"]).profile
    provenances = [device.entry("default", "ed25519", each).provenance for each in ("create", "verify")]
    assert provenances == ["measured", "assumed"]
