import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from icssim import InputError
from icssim.profiles.catalogue import load_profile

HEADER = "algorithm,operation,time_ms\n"
CLEAN = HEADER + "RSA1024,sign,1250.5\nRSA1024,verify,2.25\nRSA1024,sign,1249.5\n"
SAME_TABLE = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "spaces": CLEAN.replace(",", " , "),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "title and empty rows": "sep=,\nBench 3,,\n,,\n" + CLEAN.replace("5\nRSA", "5\n\n,,\nRSA") + ",,\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "trailing separators": CLEAN.replace("5\n", "5,\n"),
    "words, order and case": "Time (µs),Operation,Algorithm\n1250500,Sign,rsa-1024\n2250,VERIFY,RSA 1024\n"
    "1249500,create.,rsa1024\n",
    "camel case": CLEAN.replace("time_ms", "timeMs"),
    "seconds": "algorithm,op,time in s\nRSA1024,sign,1.2505\nRSA1024,verify,2.25E-3\nRSA1024,sign,1.2495\n",
    "row of units": "algorithm,sign,verify\n,[s],[ms]\nRSA1024,1.2505,2.25\nRSA1024,1.2495,\n",
    "units in the cells": "algorithm,sign,verify\nRSA1024,1.2505 s,2250us\nRSA1024,1249.5 ms,\n",
    "column of units": "algorithm,op,time,unit\nRSA1024,sign,1.2505,s\n"
    "RSA1024,verify,2.25,ms\nRSA1024,sign,1249.5,ms",
    "column of key sizes": "algorithm,key size,sign_ms,verify_ms\nRSA,1024,1250.5,2.25\nRSA,1024,1249.5\n",
    "thousands commas": CLEAN.replace("1250.5", '"1,250.5"').replace("1249.5", '"1,249.5"'),
    "thousands points": "algorithm;sign_ms;verify_ms\nRSA1024;1.250,5;2,25\nRSA1024;1 249,5;\n",
    "quoted decimal commas": 'algorithm,sign_ms,verify_ms\nRSA1024,"1250,5","2,25"\nRSA1024,"1249,5",\n',
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_table_reads_alike_however_it_is_saved(imported, form):
    result = imported(SAME_TABLE[form])
    operations = result.profile.states["default"]["rsa-1024"].operations
    assert {name: timing.samples for name, timing in operations.items()} == {
        "create": (1250.5, 1249.5),
        "verify": (2.25,),
    }
    assert result.warnings.startswith("few samples")


@pytest.mark.parametrize(
    "cell", ["inf", "-3", "n/a", "", "#DIV/0!", "about 5", "1e999", "5 kg", "12,5", "TRUE"]
)
def test_a_bad_row_is_skipped_and_reported(imported, cell):
    result = imported(f"Title\n\n{CLEAN}\nRSA1024,sign,{cell}\n")
    assert result.means()["rsa-1024 create"] == 1250
    assert result.skipped_lines == [8]
    assert f"skipped line 8 (RSA1024,sign,{cell})" in result.warnings


def test_line_numbers_survive_a_cell_of_two_lines(imported):
    result = imported('algorithm,sign_ms,remark\ned25519,1,"warm\nroom"\ned25519,-1,\nTotal,1,\n,2,\n')
    assert result.skipped_lines == [4, 5, 6]
    assert "columns not used: remark" in result.warnings


@pytest.mark.parametrize("text", ['rtt_ms,host\n"1,250",a\n', "rtt_ms;host\n1.250;a\n2,5;a\n"])
def test_an_ambiguous_number_is_refused(imported, text):
    with pytest.raises(InputError, match=r"line 2: 1.250 may be 1250"):
        imported(text)


def test_states_come_from_the_column_in_order_and_samples_pool(imported):
    table = "state,algorithm,sign_ms\nOn,P-256,1\nNo,P-256,5\non,secp256r1,2\n"
    result = imported(table, table.replace("1\n", "3\n"))
    assert list(result.profile.states) == ["on", "no"]
    assert result.profile.states["on"]["ecdsa-256"].operations["create"].samples == (1, 2, 3, 2)


@pytest.mark.parametrize(
    "text", ["rtt_ms\n12.5\n27.5\n", "Round trip (s)\n0,0125\n0,0275\n", "n,RTT (ms)\n1,12.5\n2,27.5"]
)
def test_a_column_of_round_trips_is_a_channel(imported, text):
    assert imported(text).profile.rtt.samples == (12.5, 27.5)


def test_a_state_that_looks_like_a_number_stays_as_written(imported):
    assert list(imported("state,algorithm,sign_ms\n1.10,P-256,1\n1.1,P-256,2\n").profile.states) == [
        "1.10",
        "1.1",
    ]


def test_assumptions_are_stated(imported):
    result = imported("algorithm,operation,time_ms\nrsa-512,sing,4\nrsa-512,verify,0\nhomebrew,sign,1\n")
    assert "kept as they are: homebrew, sing" in result.warnings
    assert "every time is 0" in result.warnings


def test_cycles_need_only_a_clock(imported):
    assert imported("algorithm,sign [cycles]\ned25519,640000\n", clock="64 MHz").means() == {
        "ed25519 create": 10
    }


def test_a_long_series_is_packed_without_loss(imported, tmp_path):
    times = np.random.default_rng(1).lognormal(size=3000).round(6)
    imported(HEADER + "".join(f"ed25519,sign,{ms}\n" for ms in times))
    timing = load_profile(tmp_path / "out.yaml").states["default"]["ed25519"].operations["create"]
    assert timing.samples is None
    np.testing.assert_allclose(timing.duration.values, times, rtol=1e-14)


def test_a_column_of_numbers_is_not_taken_for_names(imported):
    with pytest.raises(InputError, match="limit of 2,000"):
        imported(HEADER + "".join(f"{number},sign,1\n" for number in range(2001)))


CELLS = st.sampled_from(
    [
        "rsa-512",
        "sign",
        "first",
        "note",
        "",
        " ",
        "1",
        "0",
        "2.5",
        "1,5",
        "1,234",
        "1.234",
        "ms",
        '"',
        "TRUE",
        "-0",
    ]
) | st.text('0123456789.,e-+ "sé', max_size=25)


@settings(max_examples=250)
@given(
    header=st.sampled_from(["algorithm,operation,time_ms", "algorithm,sign,verify_s", "rtt", "rtt,unit"]),
    separator=st.sampled_from(",;\t"),
    rows=st.lists(st.lists(CELLS, max_size=4), max_size=5),
)
def test_any_cells_give_a_profile_or_an_input_error(imported, header, separator, rows):
    try:
        result = imported("\n".join(separator.join(cells) for cells in [header.split(","), *rows]))
    except InputError:
        return
    assert 0 < sum(entry["samples"] for entry in result.entries) <= 2 * len(rows)
