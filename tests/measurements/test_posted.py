"""Shapes that people post in READMEs and threads: each is read rightly, or refused with its cause."""

import pytest

from icssim import InputError


def markdown(header, *rows):
    return "\n".join([header, "|-|-|", *rows, ""])


TWO_AND_FOUR = {
    "a remark": markdown("Algorithm|Sign (ms)|Verify (ms)", "ML-DSA-65 (FIPS 204)|2|4"),
    "a former name": markdown("Method|Mean", "ML-DSA-65 (Dilithium3) sign|2 ms", "ML-DSA-65 verify|4 ms"),
    "roughly, or as a formula": markdown("Algorithm|Sign|Verify (ms)", "ML-DSA-65|~2 ms|$4$"),
    "a throughput": markdown("Operation|Throughput", "ML-DSA-65 sign|500 ops/s", "ML-DSA-65 verify|250/s"),
    "a unit in the title": "Results (ms per operation)\n" + markdown("Scheme|Sign|Verify", "ML-DSA-65|2|4"),
    "means of a total": "Time for 100 calls\n" + markdown("alg|sign avg|verify avg", "ML-DSA-65|2 ms|4 ms"),
    "raw times of a total": "Times for 20 calls\nalg,sign_ms,verify_ms\n" + "ML-DSA-65,2,4\n" * 20,
    "a grid": "+--+--+\n| Operation | Time |\n+==+==+\n| ML-DSA-65 sign | 2 ms |\n+--+--+\n"
    "| ML-DSA-65 verify | 4 ms |\n+--+--+\n",
    "a box": "┌─┬─┬─┐\n│ Scheme │ Sign │ Verify │\n├─┼─┼─┤\n│ ML-DSA-65 │ 2 ms │ 4 ms │\n└─┴─┴─┘\n",
    "overlapping calls": "alg,op,ops/s,median_ms\nML-DSA-65,sign,4000,2\nML-DSA-65,verify,2000,4\n",
    "Google's CSV": "name,iterations,real_time,cpu_time,time_unit\nBM_MLDSA65_Sign,9,2,1,ms\n"
    "BM_MLDSA65_Verify,9,4,1,ms\n",
    "Google's rows alone": "BM_MLDSA65_Sign 2 ms 0.1 ms 9 items_per_second=10k/s\n"
    "BM_MLDSA65_Verify 4 ms 4 ms 9\n",
    "Go, retyped": "BenchmarkMLDSA65Sign-8 ~1,000 ~2,000,000 ns/op\nBenchmarkMLDSA65Verify-8 9 4000 µs/op\n",
    "a hash as a parameter": "Benchmark (hash) Mode Cnt Score Error Units\n"
    "MLDSA65.signHeader SHA256 avgt 5 2.0 ± 0.1 ms/op\nMLDSA65.verify SHA256 avgt 5 4.0 ± 0.1 ms/op\n",
    "one item a call": "ml_dsa_65/sign time: [1.9 ms 2.0 ms 2.1 ms]\n"
    " thrpt: [476 elem/s 500 elem/s 526 elem/s]\nml_dsa_65/verify time: [3.9 ms 4.0 ms 4.1 ms]\n",
}
REFUSED = {
    "Time for 1000 signatures\n" + markdown("Algorithm|Sign (ms)", "Ed25519|20.5"): "one call or of all",
    "In thousands of cycles\n" + markdown("Algorithm|Sign", "Ed25519|400"): "scales the figures",
    "algorithm,threads,sign/s\ned25519,8,80000\n": "several threads",
    "ed25519 verify/50 time: [1 ms 2 ms 3 ms]\n thrpt: [16 Kelem/s 25 Kelem/s 50 Kelem/s]\n": "several calls",
    "BM_Ed25519_Verify/50 2.0 ms 2.0 ms 350 items_per_second=25k/s\n": "several calls",
    '{"benchmarks": [{"name": "BM_Ed25519_Verify/50", "real_time": 2, "cpu_time": 2, "time_unit": "ms", '
    '"items_per_second": 25000}]}': "several calls",
    "BenchmarkEd25519Sign/1MB-8 100 2000000 ns/op\n": "long message",
    "BenchmarkP256SignatureMarshal-8 100 200 ns/op\n": "no operation",
    "BenchmarkP256SignatureSize-8 100 200 ns/op\n": "something else",
    "BenchmarkBcryptHash-8 100 200 ns/op\n": "no algorithm",
    markdown("Operation|Throughput", "Ed25519 sign|500"): "no time column",
    markdown("Algorithm|Sign (ms)", "Ed25519|2~5"): "not a number",
    markdown("Algorithm|Sign/Encaps (ms)", "RSA-2048|2"): "may do either",
}


@pytest.mark.parametrize("text", TWO_AND_FOUR.values(), ids=TWO_AND_FOUR)
def test_each_shape_gives_its_times(imported, text):
    assert imported(text).means() == pytest.approx({"ml-dsa-65 create": 2, "ml-dsa-65 verify": 4}, rel=1e-3)


@pytest.mark.parametrize(("text", "cause"), REFUSED.items())
def test_what_is_not_one_call_is_refused(imported, text, cause):
    with pytest.raises(InputError, match=cause):
        imported(text, clock="100MHz")


def test_a_shared_column_goes_by_the_algorithm(imported):
    table = markdown("Algorithm|Sign/Encaps (ms)|Verify/Decaps (ms)", "ML-KEM-768|1|2", "Ed25519|3|4")
    assert imported(table).means() == {
        "ml-kem-768 encapsulate": 1,
        "ml-kem-768 decapsulate": 2,
        "ed25519 create": 3,
        "ed25519 verify": 4,
    }


def test_a_remark_that_counts_or_parts_rows_stays(imported):
    rows = "Ed25519 (100 calls)|1", "Ed448 (ref)|2", "Ed448 (avx)|3"
    means = imported(markdown("Algorithm|Sign (ms)", *rows)).means()
    assert list(means) == ["ed25519-(100-calls) create", "ed448-(ref) create", "ed448-(avx) create"]


def test_a_column_for_each_library_is_chosen_with_row(imported):
    table = markdown("Operation|ring|dalek", "Sign|20.5 us|15.5 us", "Verify|50.5 us|40.5 us")
    with pytest.raises(InputError, match=r"Sign ring; Sign dalek.*--row"):
        imported(table, algorithm="ed25519")
    assert imported(table, row="Sign dalek=ed25519:sign").means() == pytest.approx({"ed25519 create": 0.0155})


def test_algorithm_does_not_overrule_the_family_in_a_heading(imported):
    table = markdown("ECDSA sign (ms)|Verify (ms)", "2|4")
    assert imported(table, algorithm="ed25519").means() == {"ed25519 verify": 4}
    assert imported(table, algorithm="p256").means() == {"ecdsa-256 create": 2, "ecdsa-256 verify": 4}


def test_algorithm_names_a_liboqs_excerpt(imported):
    text = "Operation | Iterations | Total time (s) | Time (us): mean | pop. stdev\n"
    text += "encaps | 1500 | 3.000 | 2000.000 | 10.000\n"
    assert imported(text, algorithm="ML-KEM-512").means() == pytest.approx({"ml-kem-512 encapsulate": 2})


def test_a_time_beside_a_count_of_calls_must_say_that_it_is_a_mean(imported):
    with pytest.raises(InputError, match="of one call or of all"):
        imported(markdown("Algorithm|Iterations|Sign time (s)", "Ed25519|1000|0.5"))
    assert imported(markdown("Algorithm|Iterations|Mean sign time (s)", "Ed25519|1000|0.5")).means() == {
        "ed25519 create": 500
    }
