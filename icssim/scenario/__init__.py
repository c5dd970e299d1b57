"""What to simulate: gathered from a file and flags, validated once, and resolved into a frozen value."""

from typing import Any

from icssim.base.files import PathLike
from icssim.scenario.request import gather
from icssim.scenario.resolve import resolve
from icssim.scenario.resolved import Party, Scenario

__all__ = ["Party", "Scenario", "load_scenario"]


def load_scenario(scenario: PathLike | None = None, /, **keys: Any) -> Scenario:
    """Read a scenario file or a bundled scenario. Keys given here win over the file's."""
    return resolve(gather(scenario, keys))
