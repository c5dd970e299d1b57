"""What to simulate: gathered from a file and flags, validated once, and resolved into a frozen value."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from icssim.scenario.resolve import load_scenario
    from icssim.scenario.resolved import Party, Scenario

__all__ = ["Party", "Scenario", "load_scenario"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` can read `keys` without pydantic.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("icssim.scenario.resolve"), name)
