"""Tables of means, rates and raw times, as people make them."""

import pytest

from icssim import InputError

TWO_AND_FOUR = {
    "rates": "Algorithm\tSign (ops/sec)\tverifications_per_second\nP-256\t500\t250\n",
    "rates a millisecond": "algo,op,throughput (ops/ms)\nP-256,sign,0.5\nP-256,verify,0.25\n",
    "rates under a title": "Operations per second\nalgorithm,sign,verify\nP-256,500,250\n",
    "units after a slash": "algorithm,operation,time/s\nP-256,sign,0.002\nP-256,verify,0.004\n",
    "rounded times beside rates": "algorithm,sign_s,verify_s,sign/s,verify/s\nP-256,0.00,0.00,500,250\n",
    "a total beside the mean": "algorithm,op,calls,total_s,avg_ms\nP-256,sign,10,0.02,2\n"
    "P-256,verify,9,0.036,4\n",
    "a total beside the rate": "algorithm,op,calls,time_s,ops/s\nP-256,sign,500,1,500\n"
    "P-256,verify,250,1,250\n",
    "cycles beside times": "algorithm,sign_cycles,sign_ms,verify_ms_mean\nP-256,9000,2,4\n",
    "sizes beside times": "algorithm,signature,sign_bytes,sign_ms,verify_ms\nP-256,64,64,2,4\n",
    "a column of units": "algorithm,op,mean,unit\nP-256,sign,2000,us/op\nP-256,verify,250,ops/s\n"
    "P-256,keygen,9,B\n",
    "a column of curves": "algorithm,curve,sign_ms,verify_ms\nECDSA,secp256r1,2,4\n",
    "a column of names": "name,mean (ms)\necdsa_p256_sign,2\necdsa_p256_verify,4\naes,1\n",
    "names in the headings": "run,p256_sign_ms,p256_verify_ms\n1,1,4\n2,3,4\n",
    "joined files": "algorithm,sign_ms,verify_ms\nP-256,1,4\nalgorithm,sign_ms,verify_ms\nP-256,3,4\n",
    "sizes below": "algorithm,sign_ms,verify_ms\nP-256,2,4\nalgorithm,sign_bytes,verify_bytes\nP-256,64,64\n",
    "markdown in colour": "| Algorithm | Sign | Verify |\n|-|-|-|\n\x1b[32m| P-256 | 2 ms | 4 ms |\x1b[0m\n",
    "merged cells": "| Algorithm | Op | Mean |\n|-|-|-|\n| P-256 | Sign | 2 ms |\n| | Verify | 4 ms |\n",
    "markdown": "Text.\n\nScheme | Signing | Verify, mean\n:--|--:|--:\n"
    "**ECDSA (P-256)** | `2 ms` | 250 ops/s\n\nMore.\n",
    "markdown, transposed": "| | [P-256](#a) |\n|-|-|\n| Sign (ms) | 2 |\n| Verify (µs) | 4000 |\n"
    "| Key | 65 |\n",
    "markdown, titled": "### Times (µs)\n\n| Algorithm | Sign | Verify |\n|-|-|-|\n"
    "| P-256 | 2,000.0 | 4,000 |\n",
}


@pytest.mark.parametrize("form", TWO_AND_FOUR)
def test_every_form_gives_the_same_means(imported, form):
    assert imported(TWO_AND_FOUR[form]).means() == pytest.approx(
        {"ecdsa-256 create": 2, "ecdsa-256 verify": 4}
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("algorithm,sign [%],verify [%]\nP-256,40,60\n", "no time column"),
        ("algorithm,public key,signature\nP-256,65,64\n", "no time column"),
        ("algorithm,sign_ops,verify (cycles/byte)\nP-256,500,250\n", "no time column"),
        ("algorithm,operation,throughput\nP-256,sign,500\n", "no time column"),
        ("algorithm,operation,MB/s\nsha-256,hash,500\n", "no time column"),
        ("algorithm,operation,mean\nP-256,sign,500\n", "unit is missing"),
        ("| Algorithm | Sign |\n|-|-|\n| P-256 | 500 |\n", "unit is missing"),
        ("| Algorithm | Sign |\n|-|-|\n| P-256 | 1.5x |\n", "no usable row"),
        ("algorithm,operation,iterations,time_s\nP-256,sign,1000,2\n", "of one call or of all"),
        ("algorithm,mean_ms,mean_ms\nP-256,2,4\n", "would be the same figure"),
        ("algorithm,op,run,mean_ms\nP-256,sign,1,2\nP-256,sign,2,9\n", "differ too much"),
        ("algorithm,sign_ms\nML-KEM-768,2\n", "has no such operation"),
        ("algorithm;sign/s\nP-256;45.824\ned25519;500\n", "line 2: 45.824 may be 45824"),
        ("algorithm,op,input size,mean_ms\nSHA-256,hash,1 MiB,5\n", "more than one block"),
        ("host,rtt_ms\na,20\nb,30\n", r"several links \(a, b\)"),
        ("library,curve,sign_ms\nring,P-256,2\nother,P-256,3\n", "ring P-256; other P-256"),
    ],
)
def test_an_uncertain_number_is_refused(imported, text, cause):
    with pytest.raises(InputError, match=cause):
        imported(text)


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("algorithm,op,mean_ms,std\nP-256,sign,2,0.5\n", {"mean": 2, "sd": 0.5}),
        ("algorithm,sign_ms,sign_stddev_us\nP-256,2,500\n", {"mean": 2, "sd": 0.5}),
        ("algorithm,op,min_ms,avg_ms,max_ms\nP-256,sign,1,2,5\n", {"min": 1, "mean": 2, "max": 5}),
        ("| Algorithm | Sign |\n|-|-|\n| P-256 | 2 ± 0.5 ms |\n", {"mean": 2, "sd": 0.5}),
        ("| Algorithm | Sign |\n|-|-|\n| P-256 | 2 ms (± 500 µs) |\n", {"mean": 2, "sd": 0.5}),
        ("| Algorithm | Sign (ms) |\n|-|-|\n| P-256 | 2 ± 5% |\n", {"mean": 2}),
    ],
)
def test_a_spread_is_kept(imported, text, figures):
    assert (
        imported(text).profile.entry("default", "ecdsa-256", "create").timing.model_dump(exclude_none=True)
        == figures
    )


def test_a_median_stands_in_for_a_mean_as_an_assumption(imported):
    entry = imported("scheme,op,median_us\nML-KEM-768,Encaps,30\n").profile.entry(
        "default", "ml-kem-768", "encapsulate"
    )
    assert (entry.timing.mean, entry.provenance) == (0.03, "assumed")


@pytest.mark.parametrize(
    ("heading", "cells", "states"),
    [
        ("board", "pi pi pc pc", {"pi": 1.5, "pc": 3.5}),
        ("message_size", "32 64 99 99", {"message-size-32": 1, "message-size-64": 2, "message-size-99": 3.5}),
        ("voltage", "3 5 3 5", {"voltage-3": 2, "voltage-5": 3}),
        ("attempt", "1 2 3 4", {"default": 2.5}),
        ("signature_size", "70 71 70 71", {"default": 2.5}),
        ("host", "a a a a", {"default": 2.5}),
    ],
)
def test_a_column_that_splits_the_rows_makes_states(imported, heading, cells, states):
    rows = [
        f"{name},{cell},{ms}\n" for name in ("ed25519", "ed448") for ms, cell in enumerate(cells.split(), 1)
    ]
    result = imported(f"algorithm,{heading},sign_ms\n{''.join(rows)}")
    assert {state: result.means(state)["ed448 create"] for state in result.profile.states} == states
    assert ("splits the rows" in result.warnings) == (len(states) > 1)


def test_a_level_completes_the_name(imported):
    result = imported(
        "algorithm,NIST level,keygen_ms\nML-DSA,3,1\nML-KEM,5,2\nOurs,1,3\nOurs,3,4\nRSA,128,5\n"
    )
    names = ["ml-dsa-65", "ml-kem-1024", "ours-level-1", "ours-level-3", "rsa"]
    assert list(result.profile.states["default"]) == names


def test_two_tables_of_one_algorithm_are_two_states(imported):
    table = "## {}\n| Algorithm | Sign (ms) |\n|-|-|\n| Ed25519 | {} |\n".format
    result = imported(table("Laptop", 1) + table("Pi", 9))
    assert [result.means(state) for state in ("laptop", "pi")] == [
        {"ed25519 create": 1},
        {"ed25519 create": 9},
    ]
    titled = imported("A\nalgorithm,sign_ms\ned25519,1\n\nB\nalgorithm,sign_ms\ned25519,9\n")
    assert [entry["mean_ms"] for entry in titled.entries] == [1, 9]


def test_two_boards_stay_apart_though_they_share_no_operation(imported):
    result = imported("board,algorithm,op,time_ms\npc,P-256,sign,1\npi,P-256,verify,9\n")
    assert [result.means(state) for state in ("pc", "pi")] == [
        {"ecdsa-256 create": 1},
        {"ecdsa-256 verify": 9},
    ]
