"""The committed results/ is current, and says what independent formulas say."""

import math
import re
from itertools import combinations
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.text import Text

from icssim.papers import reproduce
from icssim.papers.printed import papers
from icssim.papers.reproduction import write_tables

RESULTS = Path(__file__).parents[2] / "results"
STALE = "results/ is stale; run `make results`"
NUMBER = re.compile(r"\d+(?:\.\d+)?")


def table(name):
    return pd.read_csv(RESULTS / "tables" / f"{name}.csv")


def files(folder, pattern):
    return sorted(path.relative_to(folder) for path in folder.rglob(pattern))


def assert_readable(figure, name):
    figure.canvas.draw()
    assert figure.legends, name
    texts = [text for legend in figure.legends for text in legend.findobj(Text)]
    for axes in figure.axes:
        assert axes.get_xlabel(), name
        texts += [axes.title, axes.xaxis.label, axes.yaxis.label, *axes.texts]
        for axis in (axes.xaxis, axes.yaxis):
            low, high = sorted(axis.get_view_interval())
            texts += [tick.label1 for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high]
    boxes = [
        (text.get_text(), text.get_window_extent())
        for text in texts
        if text.get_text() and text.get_visible()
    ]
    page = figure.bbox.padded(1)
    assert [text for text, box in boxes if not (page.contains(*box.min) and page.contains(*box.max))] == [], (
        name
    )
    assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)] == [], name


def test_results_are_current_and_their_figures_readable(tmp_path):
    """One test, so that parallel workers do not each compute everything."""
    exhibits = write_tables(tmp_path, reproduce(), list(papers()))
    assert files(RESULTS, "*.csv") == files(tmp_path, "*.csv"), STALE
    for name in files(tmp_path, "*.csv"):
        committed, fresh = pd.read_csv(RESULTS / name), pd.read_csv(tmp_path / name)
        pd.testing.assert_frame_equal(committed, fresh, rtol=1e-7, atol=1e-9, obj=f"{STALE}: {name}")

    # The CSVs hold the numbers exactly. On the page, floating point may tip a half either way.
    committed, fresh = ((folder / "README.md").read_text(encoding="utf-8") for folder in (RESULTS, tmp_path))
    assert NUMBER.sub("#", committed).split() == NUMBER.sub("#", fresh).split(), STALE
    for old, new in zip(NUMBER.findall(committed), NUMBER.findall(fresh), strict=True):
        decimals = max(len(number.partition(".")[2]) for number in (old, new))
        assert abs(float(old) - float(new)) <= (1.01 * 10**-decimals if decimals else 0), STALE

    drawn = {exhibit.name: exhibit.draw for exhibit in exhibits if exhibit.draw}
    assert {path.stem for path in RESULTS.rglob("*.png")} == drawn.keys(), STALE
    assert {f"report-figure-{number}" for number in range(1, 9)} <= drawn.keys()
    for name, draw in drawn.items():
        assert_readable(draw(), name)


def test_results_are_small_and_every_link_leads_somewhere():
    assert sum(path.stat().st_size for path in RESULTS.rglob("*")) < 3e6
    links = set(re.findall(r"\]\(([^#)]+)\)", (RESULTS / "README.md").read_text(encoding="utf-8")))
    assert links == {path.as_posix() for kind in ("*.csv", "*.png") for path in files(RESULTS, kind)}


def test_the_map_of_fastest_schedules_follows_the_closed_forms():
    g = 10
    for row in table("fastest-schedule").to_dict("records"):
        c, v = {"rsa-1024": (0.36, 0.0288), "ecdsa-192": (1.75, 2.275)}[row["algorithm"]]
        n, r = row["users"], row["round_trip_ms"] / 1000
        s = g * (n - 1) + 1
        expected = {
            "parallelized": g * (c + (n - 1) * v + n * (n - 1) / 2 * r),
            "semi-sequential": math.ceil(s / n) * c + s * v + (g * (n * (n + 1) - 4) / 2 + 1) * r,
            "piggybacked-parallelized": g * c + g * n * (n - 1) * v + (g * n + n - 2) * r,
            "piggybacked-semi-sequential": g * c + s * (n - 1) * v + (s + n - 2) * r,
        }
        assert {name: row[f"{name}_s"] for name in expected} == pytest.approx(expected)
        assert expected[row["fastest"]] == pytest.approx(min(expected.values()))


def test_the_cost_indicator_is_equation_2():
    outer = {"rsa-512": 1, "rsa-768": 3.18, "rsa-1024": 7.19, "rsa-2048": 52.39}
    outer |= {"ecdsa-192": 1, "ecdsa-239": 1.64, "ecdsa-256": 1.94}
    inner = {"rsa-512": 0.1458, "rsa-768": 0.1032, "rsa-1024": 0.0784, "rsa-2048": 0.0396}
    for algorithm, n, g, indicator in table("report-figure-4").itertuples(index=False):
        assert indicator == pytest.approx(g * outer[algorithm] * (1 + (n - 1) * inner.get(algorithm, 1.2842)))


def test_overlapping_beats_lockstep_in_all_twelve_cases():
    cases = table("overlapped")
    saved = 1 - cases["overlapped_s"] / cases["lockstep_s"]
    assert len(cases) == 12
    assert saved.min() >= 0.12
    assert saved.max() >= 0.30
    above = 100 * (cases["overlapped_s"] / cases["lower_bound_s"] - 1)
    assert above.min() >= 0
    assert list(cases["above_bound_percent"]) == pytest.approx(list(above), abs=1e-6)


def test_lora_times_are_those_of_the_hourly_credit():
    """Each user sends six signatures of 47 full frames and a short one, in hours that hold 36 s of air."""
    times = table("post-quantum").set_index(["algorithm", "link"])
    full_s, last_s = (2**12 / 125e3 * (20.25 + 5 * math.ceil((8 * size - 4) / 40)) for size in (64, 52))
    hours, credit_s = 0, 36.0
    for air_s in ([full_s] * 47 + [last_s]) * 6:
        if credit_s <= air_s:
            hours, credit_s = hours + 1, 36.0
        credit_s -= air_s
    last_hour_s = times.loc[("ml-dsa-44", "lora-sf12"), "mean_time_s"] - 3600 * hours
    assert (
        36 - credit_s < last_hour_s < 2 * 36 + 2 * 13
    )  # at most both users' air, and a pause for each frame


def test_the_bytes_and_the_computing_of_hash_chains():
    """ML-DSA-44 has signatures of 2,420 bytes. A level has an envelope of 16, and a link 32."""
    rows = table("hash-chains").query("setting.str.contains('LoRa') and schedule == 'parallelized'")
    for n, both in rows.groupby("users"):
        plain, chained = both.to_dict("records")
        pairs = n * (n - 1)
        assert plain["bytes"] == 24 * pairs * (2420 + 16)
        assert chained["bytes"] == pairs * 2420 + 24 * pairs * (32 + 16)
        assert chained["messages"] == plain["messages"]
        hashing_s = n * n * 23 * 0.1509e-3
        assert chained["processor_s"] == pytest.approx(plain["processor_s"] / 24 + hashing_s)
