"""Calls that worked with 1.0, and whose arguments have gained a meaning since."""

import numpy as np
import pytest

import icssim

FOUR = ["parallelized", "semi-sequential", "piggybacked-parallelized", "piggybacked-semi-sequential"]


@pytest.mark.parametrize(
    ("schedule", "compared"),
    [
        *((everything, [*FOUR, "star", "carousel", "zigzag"]) for everything in ("all", "", [], None)),
        ("report", FOUR),
        (FOUR[:1], FOUR[:1]),
        (tuple(FOUR[::-1]), FOUR[::-1]),
        (",".join(FOUR[:2]), FOUR[:2]),
        (np.array(FOUR[:2]), FOUR[:2]),
    ],
)
def test_compare_gives_exactly_those_that_are_named(schedule, compared):
    assert list(icssim.compare(schedule=schedule, prolongations=1, replications=2).results) == compared


def test_the_flag_compares_just_those_that_it_lists(cli):
    compared = cli("run", "--schedule", "semi-sequential,parallelized", "--replications", "2", "--json").json
    assert [each["scenario"]["schedule"] for each in compared] == ["semi-sequential", "parallelized"]


def test_a_schedule_without_a_rival_is_not_said_to_be_the_only_one_to_finish(cli):
    assert "no other to compare" in cli("run", "--schedule", "star,star", "--replications", "2").out
