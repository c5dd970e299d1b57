"""Prolonging by hash chain, against the closed forms and exact timelines."""

import pytest
from helpers import channel, device, lengths, linear, signings, timeline
from hypothesis import given, settings
from hypothesis import strategies as st

import icssim
from icssim.profiles.device import Device
from icssim.protocols.fairness import unfair_releases
from icssim.protocols.schedules import BUILT_IN
from icssim.scenario import load_scenario

CHAIN = {"prolong_by": "hash-chain"}
SIGNATURE, LEVEL = 128, 32 + 16  # bytes of RSA-1024; of a link and the envelope


def hasher(create=100, verify=10, hashing=1):
    times = {"rsa-1024": {"create": create, "verify": verify}, "sha-256": {"hash": hashing}}
    return Device.model_validate({"name": "hasher", "states": {"idle": times}})


@given(
    st.sampled_from(["parallelized", "star", "broadcast"]),
    st.sampled_from(["simpy", "batch"]),
    st.integers(2, 6),
    st.integers(1, 8),
    st.tuples(lengths, lengths, lengths, lengths),
)
def test_the_closed_form(schedule, engine, n, g, times):
    c, v, h, r = times
    result = icssim.run(
        **CHAIN,
        schedule=schedule,
        users=n,
        prolongations=g,
        device=hasher(c, v, h),
        channel=channel(r, broadcast=True),
        engine=engine,
    )
    messages = g * {"parallelized": n * (n - 1) // 2, "star": 2 * n - 3, "broadcast": n}[schedule]
    expected = c + (n - 1) * v + n * (g - 1) * h + messages * r
    assert result.time_ms["mean"] == result.to_dict()["closed_form_ms"] == expected


@pytest.mark.parametrize("schedule", BUILT_IN)
@pytest.mark.parametrize(("n", "g"), [(2, 1), (2, 5), (3, 2), (5, 4)])
def test_counts_and_bytes_once_all_hold_the_contract(schedule, n, g):
    keys = {"schedule": schedule, "users": n, "prolongations": g, "closing": True, "device": hasher()}
    keys["channel"] = linear(0, 1, broadcast=schedule == "broadcast")
    plain, chained = icssim.run(**keys), icssim.run(**keys, **CHAIN)
    assert set(chained.per_user["contract_level"]) == {g}
    assert chained.counts["messages"] == plain.counts["messages"]
    assert (chained.counts["signatures"], chained.counts["verifications"]) == (n, n * (n - 1))
    assert chained.counts["hashes"] == n * n * (g - 1)
    levels_sent = plain.counts["bytes"] // (SIGNATURE + 16)
    signatures_sent = n if schedule == "broadcast" else n * (n - 1)
    assert chained.counts["bytes"] == levels_sent * LEVEL + signatures_sent * SIGNATURE


def test_a_first_message_of_level_2_takes_a_verification_and_then_a_hash():
    result = icssim.run(
        **CHAIN, schedule="semi-sequential", users=2, prolongations=3, device=hasher(), rtt=50
    )
    assert [row for row in timeline(result) if row[1] < row[2]] == [
        ("hash", 0, 2, 1),
        ("hash", 0, 2, 2),
        ("create", 2, 102, 1),
        ("create", 2, 102, 2),
        ("transfer", 102, 152, 1),
        ("verify", 152, 162, 2),
        ("transfer", 162, 212, 2),
        ("verify", 212, 222, 1),
        ("hash", 222, 223, 1),
        ("transfer", 223, 273, 1),
        ("hash", 273, 275, 2),
        ("transfer", 275, 325, 2),
        ("hash", 325, 326, 1),
    ]


def test_a_signature_travels_once_in_a_message_and_a_lower_link_is_not_checked():
    def both_levels(signing):
        for user, level in ((1, 2), (1, 1), (2, 1)):
            signing.create(user, level)
        signing.send(2, 1, [(2, 1)])
        signing.verify()
        signing.send(1, 2, [(1, 2), (1, 1)])
        signing.verify()

    keys = {"users": 2, "prolongations": 2, "device": hasher(), "channel": linear(0, 1)}
    result = icssim.run(**CHAIN, schedule=both_levels, **keys)
    assert (result.counts["bytes"], result.counts["hashes"]) == (2 * SIGNATURE + 3 * LEVEL, 2 + 1)
    assert result.to_dict()["stops_short"] and list(result.per_user["contract_level"]) == [1, 2]


def test_a_device_without_a_hash_time_hashes_in_no_time_and_a_note_says_so():
    result = icssim.run(**CHAIN, users=2, prolongations=5, device=device(100, 10), rtt=50)
    assert result.time_ms["mean"] == result.to_dict()["closed_form_ms"] == 100 + 10 + 5 * 50
    assert any("hashing is taken to cost nothing" in note for note in result.notes)


@settings(max_examples=30)
@given(signings(), st.integers(0, 1))
def test_chains_are_fair_and_both_engines_agree(keys, certificates):
    keys |= CHAIN | {"certificates": certificates}
    keys["devices"][0] = hasher(hashing={"mean": 30, "sd": 10})
    assert unfair_releases(load_scenario(**keys).graph()) == []
    assert list(icssim.run(**keys, engine="simpy").times_ms) == list(icssim.run(**keys).times_ms)


def test_it_is_an_axis_and_only_for_schedules():
    table = icssim.sweep(prolong_by="all", users=2, prolongations=4, device=hasher(), rtt=50)
    assert list(table["prolong_by"]) == ["signature", "hash-chain"]
    assert list(table["mean_ms"]) == [4 * 160, 110 + 2 * 3 + 4 * 50]
    with pytest.raises(icssim.InputError, match="has no meaning with `protocol`"):
        icssim.run(**CHAIN, protocol="llk")


def test_a_plan_searches_chains_when_asked():
    keys = {"users": 2, "device": device(100, 10), "rtt": 50, "deadline": 1110, "validity": "20 h"}
    keys |= {"schedule": "parallelized", "timing": "lockstep", "order": "round-robin"}
    usual, asked = icssim.plan(**keys), icssim.plan(**keys, prolong_by="all")
    assert usual.best["prolongations"] == 1110 // 160
    assert (asked.best["prolong_by"], asked.best["prolongations"]) == ("hash-chain", 20)
    bundled = icssim.plan(**keys | {"device": "generic-2009", "deadline": "3 s"}, prolong_by="all")
    assert "--prolong-by hash-chain" in bundled.command
