"""Time and energy of multi-party signing protocols on given devices and links.

These names are the whole public API; the modules behind them may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from icssim.errors import InputError
from icssim.version import __version__

if TYPE_CHECKING:
    from icssim.plots.sweeps import plot_sweep
    from icssim.protocols.steps import Steps
    from icssim.studies.calibrate import Calibration, calibrate
    from icssim.studies.importing import import_profile
    from icssim.studies.live import LiveRun, live
    from icssim.studies.measuring import measure_profile
    from icssim.studies.plan import Plan, plan
    from icssim.studies.profile_plots import plot_profile
    from icssim.studies.profiles import describe_profile, list_profiles
    from icssim.studies.ratios import ratios
    from icssim.studies.reproduce import reproduce
    from icssim.studies.result import Result
    from icssim.studies.run import Comparison, compare, run
    from icssim.studies.settle import Settlement, settle
    from icssim.studies.sweep import sweep
    from icssim.studies.validate import Validation, validate

__all__ = [
    "Calibration",
    "Comparison",
    "InputError",
    "LiveRun",
    "Plan",
    "Result",
    "Settlement",
    "Steps",
    "Validation",
    "__version__",
    "calibrate",
    "compare",
    "describe_profile",
    "import_profile",
    "list_profiles",
    "live",
    "measure_profile",
    "plan",
    "plot_profile",
    "plot_sweep",
    "ratios",
    "reproduce",
    "run",
    "settle",
    "sweep",
    "validate",
]

# Imported on first use, so that the command line starts quickly.
_HOMES = {
    "Comparison": "studies.run",
    "Result": "studies.result",
    "Steps": "protocols.steps",
    "compare": "studies.run",
    "describe_profile": "studies.profiles",
    "list_profiles": "studies.profiles",
    "ratios": "studies.ratios",
    "run": "studies.run",
    "reproduce": "studies.reproduce",
    "plot_profile": "studies.profile_plots",
    "measure_profile": "studies.measuring",
    "import_profile": "studies.importing",
    "Settlement": "studies.settle",
    "settle": "studies.settle",
    "LiveRun": "studies.live",
    "live": "studies.live",
    "Validation": "studies.validate",
    "validate": "studies.validate",
    "Calibration": "studies.calibrate",
    "calibrate": "studies.calibrate",
    "Plan": "studies.plan",
    "plan": "studies.plan",
    "plot_sweep": "plots.sweeps",
    "sweep": "studies.sweep",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'icssim' has no attribute {name!r}")
    return getattr(import_module(f"icssim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
