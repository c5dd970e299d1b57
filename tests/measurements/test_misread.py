"""A small input for each way to misread a file, and the promise to refuse or be right."""

import contextlib
import csv
import random
import shlex
from pathlib import Path

import numpy as np
import pytest

from icssim import InputError, import_profile
from icssim.measurements import readers
from icssim.measurements.choosing import choose, parse_choice
from icssim.measurements.findings import Findings
from icssim.profiles.durations import quantile_table

from . import test_harnesses, test_tables, test_tools

FOLDER = Path(__file__).parent / "misread"
EXPECTED = list(csv.DictReader((FOLDER / "expected.csv").read_text().splitlines()))


def read(name, **options):
    return import_profile(FOLDER / name, **options)


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_each_file_gives_its_right_value(cli, case):
    options = shlex.split(case["options"])
    done = cli("profile", "import", FOLDER / case["file"], "-o", "out.yaml", "--json", *options)
    wanted = (case["algorithm"], case["operation"])
    means = [
        each["mean_ms"] for each in done.json["entries"] if (each["algorithm"], each["operation"]) == wanted
    ]
    assert means == [pytest.approx(float(case["mean_ms"]), rel=1e-4)]
    assert done.json["loss"] == (float(case["loss"]) if case["loss"] else None)


def test_a_batch_that_only_its_throughput_shows_is_named_and_needs_row():
    new = read("gbench-batch.txt")
    assert list(new.profile.states["default"]["ed25519"].operations) == ["verify"]
    assert all(words in new.warnings[0] for words in ("ed25519_sign", "several calls at once", "--row"))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("openssl-cpu-time.txt", ["a call took 693.5 us", "-elapsed"]),
        ("openssl-async-jobs.txt", ["throughput of 20 jobs"]),
        ("openssl-impossible-duration.txt", ["ran for 2 s but claims 2000.00 s"]),
    ],
)
def test_a_figure_that_is_no_elapsed_time_is_warned_of_and_noted(name, words):
    new = read(name)
    assert all(word in " ".join(new.warnings) for word in words)
    assert len(new.profile.notes) == 1


def test_a_long_key_generation_is_no_impossible_duration(imported):
    result = imported("Doing rsa15360 keygen ops for 1s: 1 rsa15360 KEM keygen ops in 110.15s\n")
    assert result.means() == {"rsa-15360 keygen": 110_150}
    assert "impossible" not in result.warnings


def test_another_tools_row_is_no_algorithm():
    assert list(read("foreign-table-beside-openssl.txt").profile.states["default"]) == ["ecdsa-256"]


def test_a_mean_of_ml_dsa_gets_the_spread_of_its_retries():
    device = read("wolfcrypt-post-quantum.txt").profile
    signing = device.entry("default", "ml-dsa-44", "create")
    assert (signing.provenance, signing.timing.duration.mean) == ("assumed", pytest.approx(5.719, rel=1e-3))
    # An attempt succeeds with a chance of 0.235, and 100 signatures on an RP2040 had a p99 of 3.08 means.
    p95, p99 = np.quantile(quantile_table(signing.timing.duration), [0.95, 0.99]) / 5.719
    assert p95 > 2
    assert p99 == pytest.approx(3.08, rel=0.05)
    for algorithm, operation in (("ml-dsa-44", "verify"), ("slh-dsa-shake-128s", "create")):
        entry = device.entry("default", algorithm, operation)
        assert (entry.provenance, entry.timing.max) == ("measured", None)


def test_a_given_spread_of_ml_dsa_is_kept_but_doubted_if_narrow(imported):
    result = imported("algorithm,operation,mean_ms,sd_ms\nml-dsa-44,sign,1,0.01\nml-dsa-65,sign,2,1.3\n")
    assert result.profile.entry("default", "ml-dsa-44", "create").timing.sd == 0.01
    assert "signing with ml-dsa-44 is too narrow" in result.warnings


def test_an_unknown_format_shows_a_table_that_can_be_read(imported):
    with pytest.raises(InputError, match="unknown format") as refusal:
        imported("signing took 5 ms\n")
    assert imported(str(refusal.value).split("like this:\n")[1]).means().keys() == {
        "ecdsa-256 create",
        "ecdsa-256 verify",
    }


TEXTS = {name: text for name, (text, _, _) in test_tools.LAYOUTS.items()}
TEXTS |= {name: text for name, (text, _) in test_harnesses.OUTPUTS.items()}
TEXTS |= {
    path.name: path.read_text(errors="replace")
    for path in sorted(FOLDER.glob("*.*"))
    if path.stem not in ("expected", ".gitattributes", "median-rows")  # cut, its median rightly stands in
}


def figures(reader, text):
    """What a reader makes of a text, as times by label. Raw samples count singly."""
    found = Findings(
        "file", text, clock_hz=1e7, implementations=("m4f",) * ("m4f," in text or "clean," in text)
    )
    times = {}
    with contextlib.suppress(InputError):
        reader.read(found)
        choose([found], parse_choice(None, None, None))
        for reading in found.readings:
            values = [reading.summary["mean"]] if reading.samples is None else reading.samples
            times.setdefault(reading.label, []).extend(values)
    return times


def own_figures(text):
    found = Findings("file", text)
    return {
        label: times for reader in readers.readers_of(found) for label, times in figures(reader, text).items()
    }


def assert_right(got, right, text, tolerance=1e-6):
    for label, times in got.items():
        assert label in right, text
        assert all(
            min(right[label]) * (1 - tolerance) <= ms <= max(right[label]) * (1 + tolerance) for ms in times
        ), text


@pytest.mark.parametrize("name", TEXTS)
def test_a_reader_finds_nothing_wrong_in_another_format(name):
    right = own_figures(TEXTS[name])
    for reader in (*readers.TOOLS, readers.tables):
        # A tool's own table goes to its own reader, which knows what its words mean.
        if not (reader is readers.tables and name.startswith(("pqm4", "wolfcrypt -csv"))):
            assert_right(figures(reader, TEXTS[name]), right, f"{reader.NAME}: {name}")


# What such a cut or shuffle gives is a well-formed file that says something else, which no reader can know.
ENDS_IN_A_NUMBER = ("csv", "pqm4", "pqm4 markdown", "signature.md", "rates.md", "heading.txt")
ENDS_IN_A_NUMBER += ("op-per-s.md", "gbench-batch.txt")
LOSES_CONTEXT = ("liboqs", "-multi", "duplicates", "repeated")


@pytest.mark.parametrize("name", TEXTS)
def test_a_cut_file_is_refused_or_right(name):
    text, right, chance = TEXTS[name], own_figures(TEXTS[name]), random.Random(name)
    lines = text.splitlines(keepends=True)
    cuts = ["".join(lines[:at]) for at in range(len(lines))]
    if not name.endswith(ENDS_IN_A_NUMBER) or name == "wolfcrypt -csv":
        cuts += [text[: chance.randrange(len(text))] for _ in range(40)]
    if not any(part in name for part in LOSES_CONTEXT):
        cuts += ["".join(lines[at:]) for at in range(len(lines))]
    # Repetitions and progress lines give what the whole run does, but for its noise.
    tolerance = 0.25 if name in ("openssl 3.5", "google repeated", "go repeated") else 1e-3
    for cut in cuts:
        assert_right(own_figures(cut), right, cut, tolerance)


@pytest.mark.parametrize("name", [name for name in TEXTS if not any(part in name for part in LOSES_CONTEXT)])
def test_a_shuffled_file_is_refused_or_right(name):
    lines, right, chance = TEXTS[name].splitlines(), own_figures(TEXTS[name]), random.Random(name)
    for _ in range(25):
        shuffled = "\n".join(chance.sample(lines, len(lines))) + "\n"
        assert_right(own_figures(shuffled), right, shuffled, 0.25 if name == "openssl 3.5" else 1e-3)


def test_rows_of_liboqs_that_lost_their_algorithm_are_skipped(imported):
    lines = (FOLDER / "liboqs-new-names.txt").read_text().splitlines()
    result = imported("\n".join(line for line in lines if "Falcon" not in line))
    assert result.means() == {
        f"slh-dsa-sha2-128s {key}": ms for key, ms in (("keygen", 100), ("create", 750), ("verify", 1))
    }


def test_the_loss_of_a_ping_does_not_depend_on_where_its_summary_stands(imported):
    *replies, summary = (FOLDER / "ping-openthread-loss.txt").read_text().splitlines()
    assert imported("\n".join([replies[1], summary, replies[0]])).profile.loss == 0.5


def test_a_reply_that_the_summary_does_not_bear_out_is_refused(imported):
    with pytest.raises(
        InputError, match="line 2: a reply of 400 ms lies outside the summary's 30 ms to 40 ms"
    ):
        imported((FOLDER / "ping-openthread-loss.txt").read_text().replace("=40ms", "=400ms"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (
            "192.0.2.1 からの応答: バイト数 =32 時間 =10ms TTL=60\n 数: 送信 = 2、受信 = 1、損失 = 1\n",
            "cp932",
        ),
        (
            "192.0.2.5의 응답: 바이트=32 시간=10ms TTL=60\n패킷: 보냄 = 2, 받음 = 1, 손실 = 1 (50% 손실),\n",
            "cp949",
        ),
        (
            "64 字节 192.0.2.5: icmp_seq=1 ttl=60 时间=10.0 毫秒\n已发送 2 个包, 已接收 1 个包, 50% 包丢失\n",
            "gbk",
        ),
        (
            "64 Bytes von 192.0.2.5: icmp_seq=1 ttl=60 Zeit=10,0 ms\n2 Pakete, 1 empfangen, 50% Verlust\n",
            "cp850",
        ),
    ],
)
def test_the_language_of_a_ping_does_not_matter(imported, text, encoding):
    for saved in (text, text.encode(encoding)):
        result = imported(saved)
        assert (result.means(), result.profile.loss) == ({"rtt": 10}, 0.5)


def test_a_damaged_file_gives_a_profile_or_an_input_error(imported):
    chance, texts = random.Random(2009), [*TEXTS.values(), *test_tables.TWO_AND_FOUR.values()]
    pieces = [*'\n\n,;|:"=/ \t.-0±{}[]', "", "nan", "1e999", "9" * 25, "٣", "ms", "null", "algorithm", "mean"]
    for _ in range(300):
        text = chance.choice(texts)
        for _ in range(chance.randint(1, 4)):
            start = chance.randrange(len(text) + 1)
            text = text[:start] + chance.choice(pieces) + text[start + chance.randint(0, 8) :]
        with contextlib.suppress(InputError):
            entries = imported(text, clock="10MHz", algorithm="ed25519").entries
            assert all(0 <= entry["mean_ms"] < float("inf") for entry in entries), text
