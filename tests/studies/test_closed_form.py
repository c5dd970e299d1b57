"""A closed form is given only where it is exact."""

import pytest
from helpers import device, lengths, signings
from hypothesis import given
from hypothesis import strategies as st

import icssim


@given(signings(lengths))
def test_a_closed_form_that_is_given_is_the_simulated_time(keys):
    result = icssim.run(**keys).to_dict()
    assert result["closed_form_ms"] in (None, pytest.approx(result["time_ms"]["mean"]))


@given(signings(lengths), lengths, lengths, st.integers(2, 6))
def test_it_covers_equal_devices_in_lockstep(keys, create, verify, users):
    keys |= {"devices": [device(create, verify)] * users, "order": "round-robin", "timing": "lockstep"}
    result = icssim.run(**keys).to_dict()
    assert result["closed_form_ms"] == pytest.approx(result["time_ms"]["mean"])


def test_unequal_devices_on_a_ring_have_none(cli):
    run = cli("run", "--schedule", "piggybacked-parallelized", "--algorithm", "ecdsa-192", "--json")
    assert run.json["closed_form_ms"] is None
