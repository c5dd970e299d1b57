"""Simulating one scenario."""

from typing import Any

from icssim.base.files import PathLike
from icssim.engines.simulate import Progress
from icssim.scenario import load_scenario
from icssim.scenario.signature import takes_keys
from icssim.studies.invocation import Call
from icssim.studies.outcome import evaluate
from icssim.studies.run.result import Result


@takes_keys
def run(scenario: PathLike | None = None, /, *, progress: Progress | None = None, **keys: Any) -> Result:
    """Simulate a scenario file or a bundled scenario. Keys given here win over the file's.

    Without a scenario, the bundled `three-phones` fills the gaps, and the notes say which. In SimPy,
    `progress` receives the number of replications done and their total.
    """
    return Result(evaluate(load_scenario(scenario, **keys), progress=progress), Call("run", scenario, keys))
