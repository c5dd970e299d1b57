import numpy as np
import pytest
from helpers import channel, device
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import icssim
from icssim.analysis.statistics import Times
from icssim.profiles.catalogue import load_profile
from icssim.profiles.durations import TABLE_SIZE, Bounded, Lognormal, Samples, TwoPiece, quantile_table
from icssim.scenario import load_scenario
from icssim.studies.judge import check_deadline
from icssim.studies.outcome import evaluate

ROUND_TRIPS = [
    timing.duration for row in load_profile("bluetooth-2009").pairs.values() for timing in row.values()
]


def lognormal(mean, sd):
    variance = np.log(1 + (sd / mean) ** 2)
    return stats.lognorm(np.sqrt(variance), scale=mean * np.exp(-variance / 2))


def check_three_figures(duration):
    table, spread = quantile_table(duration), duration.mean - duration.minimum
    assert table.mean() == pytest.approx(duration.mean, rel=1e-9)
    assert table[TABLE_SIZE // 2] == pytest.approx(duration.median, abs=1e-3 * spread)
    assert table.min() >= duration.minimum
    assert (np.diff(table) >= -1e-6 * spread).all()
    return table


@pytest.mark.parametrize("duration", ROUND_TRIPS, ids=str)
def test_table_v_keeps_its_three_figures(duration):
    assert check_three_figures(duration)[0] == pytest.approx(duration.minimum, rel=1e-4)


@given(st.floats(0, 1000), st.floats(1, 1000), st.floats(0.51, 20))
def test_any_possible_three_figures_are_kept(minimum, spread, place):
    check_three_figures(TwoPiece(minimum, minimum + spread, minimum + place * spread))


@given(st.floats(0.001, 0.999))
def test_a_bounded_duration_keeps_its_range_and_mean(place):
    table = quantile_table(Bounded(10, 10 + 90 * place, 100))
    assert table.mean() == pytest.approx(10 + 90 * place, rel=1e-9)
    assert 10 <= table.min() < table.max() <= 100.01


def test_a_bounded_duration_is_a_truncated_exponential():
    reference = stats.truncexpon(b=4, loc=10, scale=5)
    table = quantile_table(Bounded(10, reference.mean(), 30))
    assert np.quantile(table, [0.1, 0.5, 0.95]) == pytest.approx(reference.ppf([0.1, 0.5, 0.95]), rel=1e-4)


@pytest.mark.parametrize("spread", [0.05, 0.5, 1])
def test_what_the_table_does_to_a_lognormal(spread):
    """These are the figures that the docs state."""
    table, exact = quantile_table(Lognormal(100, 100 * spread)), lognormal(100, 100 * spread)
    assert table.mean() == pytest.approx(100, rel=1e-12)
    assert table.std() == pytest.approx(100 * spread, rel=2e-3)
    for share, tolerance in ((0.5, 1e-4), (0.95, 1e-4), (0.99, 3e-4), (0.999, 2e-3), (0.9999, 2e-2)):
        assert np.quantile(table, share, method="inverted_cdf") == pytest.approx(
            exact.ppf(share), rel=tolerance
        )
    assert exact.ppf(1 - 1 / TABLE_SIZE) < table[-1] < exact.ppf(1 - 1e-6)


def test_samples_keep_their_mean_even_with_one_outlier_in_a_million():
    values = np.append(np.ones(999_999), 1e6)
    assert quantile_table(Samples(values)).mean() == pytest.approx(values.mean(), rel=1e-9)
    assert set(quantile_table(Samples(np.array([0.3, 0.1, 0.7, 0.2])))) == {0.1, 0.2, 0.3, 0.7}


def test_constants_stay_exact():
    times = icssim.run(
        steps=[{"at": 1, "do": "create"}], users=2, device=device(0.1), algorithm="rsa-1024", rtt=0
    ).time_ms
    assert {times[key] for key in ("mean", "min", "p99", "max")} == {0.1}
    assert (times["sd"], times["mean_ci95"]) == (0, [0.1, 0.1])


def test_the_intervals_cover_a_known_mean_and_p95_95_times_in_100():
    keys = {
        "steps": [{"from": 1, "to": 2}],
        "users": 2,
        "device": device(),
        "channel": channel({"mean": 200, "sd": 80}),  # of which the message takes half
    }
    table = icssim.sweep(**keys, seed="1..600")
    for figure, truth in (("mean", 100), ("p95", lognormal(100, 40).ppf(0.95))):
        covered = (table[f"{figure}_ci95_low_ms"] <= truth) & (truth <= table[f"{figure}_ci95_high_ms"])
        assert 0.925 <= covered.mean() <= 0.975


def verdict_on(times, deadline):
    outcome = evaluate(load_scenario(deadline=deadline))
    outcome.times = times
    return check_deadline(outcome).verdict


def test_failures_count_in_quantiles_and_deadlines():
    times = Times(np.array([*range(1, 901), *[np.inf] * 100], dtype=float), exact=False)
    assert (times.completed, times.quantile(0.5), times.quantile(0.95), times.mean) == (
        0.9,
        500,
        np.inf,
        np.inf,
    )
    assert (times.share_within(1e9), verdict_on(times, 1e9), times.mean_if_completed) == (
        0.9,
        "fails",
        450.5,
    )


@pytest.mark.parametrize(("deadline", "verdict"), [(900, "fails"), (950, "too-close"), (990, "fits")])
def test_verdicts(deadline, verdict):
    assert verdict_on(Times(np.arange(1.0, 1001), exact=False), deadline) == verdict


def test_too_few_replications_never_fit():
    assert icssim.run(replications=10, deadline="1 h").deadline["verdict"] == "too-close"
