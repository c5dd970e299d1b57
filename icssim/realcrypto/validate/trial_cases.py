"""The cases that `validate` runs, and the calls that each should make."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

from icssim.base.errors import InputError
from icssim.protocols.schedules import BUILT_IN
from icssim.protocols.schedules.own import OwnSchedule
from icssim.protocols.schedules.schedule import Size
from icssim.realcrypto.machine import UNMEASURED, machine_scenario
from icssim.scenario import Scenario
from icssim.scenario.axes import alternatives, named_schedules

MAX_CALLS = 5_000_000


class TrialCase(NamedTuple):
    """One contract to sign."""

    schedule: str
    users: int
    prolongations: int
    algorithm: str


class CallCounts(NamedTuple):
    """The real calls of one run."""

    sign_calls: int
    verify_calls: int
    hash_calls: int


def scenarios_of(
    algorithms: Sequence[str],
    schedule: Any,
    users: Sequence[int],
    prolongations: int,
    prolong_by: str,
    runs: int,
) -> dict[TrialCase, Scenario]:
    """Every case with its scenario. `schedule` is written as in a sweep."""
    schedules = named_schedules(alternatives("schedule", schedule))
    if not schedules:
        raise InputError("schedule: names nothing; give one value or more, with commas between them")
    combinations = product(algorithms, schedules, sorted(users))
    cases = [TrialCase(name, size, prolongations, algorithm) for algorithm, name, size in combinations]
    calls = 2 * runs * sum(map(_most_calls, cases))  # each has a calibration call beside it
    if calls > MAX_CALLS:
        raise InputError(
            f"{calls:,} calls are past the limit of {MAX_CALLS:,}; use fewer users, prolongations or runs"
        )
    scenarios = {}
    by_size = {(name, size): schedule for name, schedule in schedules.items() for size in users}
    for case in cases:
        keys: dict[str, Any] = case._asdict()
        keys |= {"schedule": by_size[case.schedule, case.users], "prolong_by": prolong_by}
        keys["closing"] = False  # the counts that are checked are the report's
        scenarios[case] = machine_scenario(UNMEASURED, UNMEASURED, [0.0], **keys)
        if isinstance(own := scenarios[case].schedule, OwnSchedule):  # every algorithm gets the same moves
            by_size[case.schedule, case.users] = own.as_function()
        if not expected_calls(scenarios[case]).verify_calls:
            raise InputError(f"schedule {case.schedule}: verifies nothing, so there is nothing to check")
    return scenarios


def _most_calls(case: TrialCase) -> int:
    """No schedule creates or verifies a level twice, and a chain has at most a hash in place of each call."""
    schedule = BUILT_IN.get(case.schedule)
    if schedule and (counted := schedule.counts(Size(case.users, case.prolongations))):
        return counted.signatures + counted.verifications
    return case.prolongations * case.users**2


def expected_calls(scenario: Scenario) -> CallCounts:
    """From the schedule's closed form, or where it has none, from the model's graph."""
    users, levels = len(scenario.parties), scenario.settings.prolongations
    assert scenario.schedule and levels
    if counted := scenario.schedule.counts(
        Size(users, levels, scenario.settings.closing, scenario.is_chained)
    ):
        hashes = users * users * (levels - 1) if scenario.is_chained else 0
        return CallCounts(counted.signatures, counted.verifications, hashes)
    graph = scenario.graph()
    counts = graph.counts()
    return CallCounts(counts["signatures"], counts["verifications"], graph.hashes())
