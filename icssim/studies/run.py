"""Simulating one scenario, or the same one under each schedule."""

from collections.abc import Sized
from typing import Any

from icssim.base.files import PathLike
from icssim.engines.simulate import Progress
from icssim.protocols.schedules import SCHEDULES, allows
from icssim.scenario import load_scenario
from icssim.scenario.axes import alternatives, named_schedules
from icssim.studies.call import Call
from icssim.studies.comparison import Comparison
from icssim.studies.outcome import Outcome
from icssim.studies.result import Result


def run(scenario: PathLike | None = None, /, *, progress: Progress | None = None, **keys: Any) -> Result:
    """Simulate a scenario file or a bundled scenario. Keys given here win over the file's.

    Without a scenario, the bundled `three-phones` fills the gaps, and the notes say which. In SimPy,
    `progress` receives the number of replications done and their total.
    """
    return Result(Outcome(load_scenario(scenario, **keys), progress=progress), Call("run", scenario, keys))


def compare(
    scenario: PathLike | None = None, /, *, progress: Progress | None = None, **keys: Any
) -> Comparison:
    """Run a scenario under several schedules, leaving out those that cannot follow its handover order.

    They are the report's four, and `schedule` if it is another. A list that names another is compared alone.
    """
    return compare_schedules(scenario, keys, _compared(keys.get("schedule")), progress)


def compare_schedules(
    scenario: PathLike | None, keys: dict[str, Any], listed: Any, progress: Progress | None
) -> Comparison:
    """Compare just these schedules, which are written as in a sweep."""
    first = load_scenario(scenario, **keys | {"schedule": SCHEDULES[0]})
    schedules = named_schedules(alternatives("schedule", listed))
    allowed = {name: each for name, each in schedules.items() if allows(each, first.settings.order)}
    # All are checked before the first runs.
    scenarios = {
        name: load_scenario(scenario, **keys | {"schedule": each})
        for name, each in (allowed or schedules).items()
    }
    results = {}
    for name, each in scenarios.items():
        call = Call("run", scenario, keys | {"schedule": schedules[name]})
        results[name] = Result(Outcome(each, progress=progress), call)
    call = Call("compare", scenario, keys | {"schedule": list(schedules.values())})
    return Comparison(results, first.setting, call)


def _compared(given: Any) -> list[Any]:
    """Programs for 1.0 get the report's four whichever of them they name, so only another one narrows."""
    if given is None or (isinstance(given, Sized) and not len(given)):
        return list(SCHEDULES)
    listed = list(named_schedules(alternatives("schedule", given)).values())
    if all(each in SCHEDULES for each in listed):
        return list(SCHEDULES)
    if len(listed) == 1 and not isinstance(given, list | tuple):
        return [*SCHEDULES, *listed]
    return listed
