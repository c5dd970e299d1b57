import numpy as np
import pytest

from icssim.measurements.findings import Reading
from icssim.measurements.quality import quality_warnings


def faults(samples, algorithm="rsa-1024", operation="create"):
    reading = Reading(algorithm, operation, np.asarray(samples, dtype=float))
    return dict(warning.split(": ", 1) for warning in quality_warnings({reading.label: reading}))


def steady(count=200, seed=1):
    return np.random.default_rng(seed).normal(100, 2, count)


def with_values(samples, **at):
    samples[[int(place[1:]) for place in at]] = list(at.values())
    return samples


@pytest.mark.parametrize(
    ("samples", "fault", "number"),
    [
        (steady(5), "few samples", "has 5"),
        (np.linspace(100, 160, 201), "drift", "from 109.9 ms to 150.1 ms (+37%)"),
        (steady() + 40 * (np.arange(200) % 4 == 1), "two peaks", "has 75% near"),
        (np.round(steady() / 15.625) * 15.625, "coarse clock", "steps of 15.62 ms"),
        (np.round(steady() / 40), "coarse clock", "steps of 1 ms"),
        (with_values(steady(), _50=900, _90=700), "outliers", "has 2 of 200, as far as 900 ms"),
        (with_values(steady(), _0=400), "slow first call", "took 400 ms, 4.0 times"),
    ],
)
def test_each_fault_gets_its_own_warning_with_the_number(samples, fault, number):
    found = faults(samples)
    assert list(found) == [fault]
    assert number in found[fault]


@pytest.mark.parametrize("count", [20, 100, 20_000])
@pytest.mark.parametrize("sigma", [0.02, 0.3])
def test_sound_series_are_rarely_warned_of(count, sigma):
    random = np.random.default_rng(count)
    assert sum(bool(faults(random.lognormal(3, sigma, count))) for _ in range(60)) <= 3


def test_the_tail_of_an_operation_that_retries_is_no_fault():
    attempts = steady() * np.random.default_rng(2).geometric(0.7, 200) ** 2
    assert not faults(attempts, "ml-dsa-44", "create")
    assert faults(attempts, "ml-dsa-44", "verify")


def test_a_fine_clock_with_whole_numbers_is_not_coarse():
    assert not faults(np.round(steady()))


def test_an_import_keeps_every_sample_and_records_a_slow_first_call(imported):
    samples = with_values(steady(50), _0=400, _20=900)
    result = imported("algorithm,sign_ms\n" + "".join(f"ed25519,{ms}\n" for ms in samples))
    times = result.profile.states["default"]["ed25519"]
    assert times.operations["create"].samples == pytest.approx(samples)
    assert times.first["create"].mean == 400
    assert "outliers" in result.warnings
