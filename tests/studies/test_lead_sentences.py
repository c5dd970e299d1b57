"""Each answer comes first, and says what the figures say."""

import math
import re
from pathlib import Path

import pytest
from helpers import device
from hypothesis import given, settings
from hypothesis import strategies as st

import icssim
from icssim.base.notes import Note, Weight
from icssim.reports.sections import Notes
from icssim.reports.text import as_text
from icssim.studies.ratios.fastest import reigns


@pytest.fixture
def lead(cli):
    """The first paragraph that a command prints, on a phone that creates in 300 ms and verifies in 20."""
    Path("d.yaml").write_text("states: {s: {rsa-1024: {create: 300, verify: 20}}}")

    def first_paragraph(words):
        return " ".join(cli(*words.split(), "--device", "d.yaml").out.split("\n\n")[0].split())

    return first_paragraph


def test_a_run_leads_with_its_time_and_verdict(lead):
    assert lead("run --users 2 --rtt 80ms --deadline 5s") == (
        "It takes 4 s. Deadline 5 s: fits Bottleneck: create on d, 75.0% of the critical path"
    )
    assert lead("run --rtt 80ms --abort 1@1s").startswith("No replication finishes.")


def test_a_comparison_names_the_winner_and_why(lead):
    # Closed rings of 4 send 33 and 42 messages, and create 10 times each.
    slow_link = lead("run --schedule report --users 4 --rtt 1s")
    assert slow_link.startswith("piggybacked-semi-sequential is fastest: 37.86 s, 20.1% less than")
    assert "for 33 s against 42 s: it sends 33 messages, not 42." in slow_link
    # Semi-sequential needs 8 rounds of creating for 10 prolongations.
    no_link = lead("run --schedule all --closing --users 4 --rtt 0")
    assert no_link.startswith("semi-sequential is fastest")
    assert "gains most on creating, which holds its critical path for 2.4 s against 3 s" in no_link


def test_a_comparison_claims_no_more_than_it_knows(lead):
    assert "stopping short of the contract: piggybacked-parallelized and piggybacked-semi" in lead(
        "run --schedule all --users 4 --rtt 1s --no-closing"
    )
    assert "tie for the lead" in lead(
        "run --schedule all --users 2 --prolongations 2 --rtt 0 --timing overlapped"
    )
    lossy = "run --schedule all --rtt 1ms --loss 20% --timeout 1s --retries 1"
    assert lead(lossy).startswith(
        "Every schedule fails at times, so none wins. None finished more often than piggybacked-semi"
    )


@pytest.mark.parametrize("command", ["run", "sweep"])
def test_a_schedule_that_stops_early_does_not_win(lead, command):
    Path("own.py").write_text(
        "def lazy(signing):\n"
        "    for user in signing.users:\n"
        "        signing.create(user, 1)\n"
        "    signing.exchange(1, 2, [(1, 1)], [(2, 1)])\n"
        "    signing.verify()\n"
    )
    answer = lead(
        f"{command} --schedule own.py:lazy,parallelized,piggybacked-parallelized --users 2 --rtt 1s"
    )
    assert answer.startswith("parallelized is fastest")
    assert "Not counted, for stopping short of the contract" in answer


def test_a_sweep_counts_its_winners(lead):
    assert lead("sweep --schedule report --users 4 --rtt 0s,1s,2s --deadline 40s") == (
        "piggybacked-semi-sequential is fastest in 2 of 3 settings and semi-sequential in 1. "
        "The mean time runs from 3.02 s (round trip 0 ms, semi-sequential) to 165 s "
        "(round trip 2 s, semi-sequential). "
        "The deadline is met at 5 of 12 points."
    )


def test_a_plan_leads_with_its_choice(lead):
    chosen = lead(
        "plan --deadline 2s --users 2 --rtt 80ms --validity 10h --schedule parallelized --timing lockstep"
    )
    assert chosen.startswith(
        "Choose parallelized, lockstep, round-robin, rsa-1024, with 5 prolongations of 2 h."
    )
    assert lead("plan --deadline 1ms --order rotating").startswith("Nothing fits 1 ms.")


def test_a_critical_path_shorter_than_the_mean_is_explained(cli):
    for create, explained in (("300", False), ("{mean: 300, sd: 200}", True)):
        Path("d.yaml").write_text(f"states: {{s: {{rsa-1024: {{create: {create}, verify: 20}}}}}}")
        assert ("waits for the slowest" in cli("run", "--device", "d.yaml", "--rtt", 1).out) == explained


def test_notes_come_once_grouped_and_the_weighty_first(cli):
    notes = [
        Note("a", "energy", "Power is assumed."),
        Note("b", "devices", "Times are assumed."),
        Note("c", "statistics", "The interval is open.", Weight.DECISIVE),
        Note("a", "energy", "Power is assumed."),
        Note("d", "devices", "A tail is assumed."),
    ]
    assert as_text([Notes(notes)]).splitlines() == [
        "Notes that can change the answer",
        "- The interval is open.",
        "Notes on the devices",
        "- Times are assumed.",
        "- A tail is assumed.",
        "Notes on energy",
        "- Power is assumed.",
    ]
    printed = cli("run", "--battery", "1 kJ", "--schedule", "all", "--replications", 20, "--notes").out
    assert printed.index("lowest level") < printed.index("Notes that can") < printed.index("Notes on")


def test_a_sweep_never_cuts_a_weighty_note(cli):
    Path("s.yaml").write_text(
        "schedule: all\nusers: 3\nprolongations: 1\nalgorithm: rsa-1024\ndevice: nokia-e50\nrtt: 1\n"
        f"notes: {[f'Remark {number}.' for number in range(20)]}"
    )
    assert "The total energy is unknown" in cli("sweep", "s.yaml", "--battery", "1 kJ").out


@settings(max_examples=20)
@given(st.integers(2, 5), st.integers(1, 6), st.integers(1, 500), st.integers(1, 500))
def test_the_advice_names_the_simulated_winner_on_both_sides_of_each_change(
    users, prolongations, create, verify
):
    keys = {"users": users, "prolongations": prolongations, "device": device(create, verify), "closing": True}
    start = 0.0
    for reign in reigns(users, prolongations, create, verify):
        end = start + 10_000 if math.isinf(reign.up_to_ms) else reign.up_to_ms
        for share in (0.01, 0.99):
            results = icssim.compare(**keys, rtt=start + share * (end - start)).results
            means = {name: result.time_ms["mean"] for name, result in results.items()}
            fastest = {name for name in means if math.isclose(means[name], min(means.values()))}
            assert fastest - {"carousel", "zigzag"} == {
                *reign.schedules
            }  # in lockstep, these two at best tie
        start = end


def test_ratios_lead_with_three_and_advise(cli):
    Path("d.yaml").write_text("states: {s: {rsa-1024: {create: 300, verify: 20}, ed25519: {create: 1}}}")
    words = ("ratios", "d.yaml", "--users", 4, "--prolongations", 10)
    printed, (row, unverified) = cli(*words).out, cli(*words, "--json").json
    assert re.search(r"^algorithm +inner +outer +cost indicator", printed, re.MULTILINE)
    # 3.02 s and 81 messages, against 3.6 s and the 50 of star.
    assert row["fastest_up_to_rtt_ms"] == pytest.approx((3600 - 3020) / (81 - 50))
    assert "semi-sequential wins up to a round trip of 18.71 ms, then star" in " ".join(printed.split())
    assert (unverified["advice"], row["prolongation_ms"]) == (None, 360)
    assert ("Eq. 4" in printed, "Eq. 4" in cli(*words, "--all").out) == (False, True)
