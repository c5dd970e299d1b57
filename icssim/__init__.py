"""Time and energy of multi-party signing protocols on given devices and links.

These names are the whole public API; the modules behind them may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from icssim.base.errors import InputError
from icssim.base.version import __version__

if TYPE_CHECKING:
    from icssim.measurements.importing import import_profile
    from icssim.measurements.measuring import measure_profile
    from icssim.measurements.profile_plots import plot_profile
    from icssim.papers import reproduce
    from icssim.profiles.describing import describe_profile, list_profiles
    from icssim.protocols.signing import Signing
    from icssim.protocols.steps import Steps
    from icssim.realcrypto.live import live
    from icssim.realcrypto.live_run import LiveRun
    from icssim.realcrypto.settle import Settlement, settle
    from icssim.realcrypto.validate import Validation, validate
    from icssim.studies.break_even import BreakEven, break_even
    from icssim.studies.calibrate import calibrate
    from icssim.studies.calibrate.calibration import Calibration
    from icssim.studies.comparison import Comparison, compare
    from icssim.studies.link_validation import LinkValidation, validate_links
    from icssim.studies.plan import Plan, plan
    from icssim.studies.ratios import ratios
    from icssim.studies.report import report
    from icssim.studies.result import Result
    from icssim.studies.run import run
    from icssim.studies.sweep import sweep
    from icssim.studies.sweep.plot import plot_sweep

__all__ = [
    "BreakEven",
    "Calibration",
    "Comparison",
    "InputError",
    "LinkValidation",
    "LiveRun",
    "Plan",
    "Result",
    "Settlement",
    "Signing",
    "Steps",
    "Validation",
    "__version__",
    "break_even",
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
    "report",
    "reproduce",
    "run",
    "settle",
    "sweep",
    "validate",
    "validate_links",
]

# Imported on first use, so that the command line starts quickly.
_HOMES = {
    "Comparison": "studies.comparison",
    "Result": "studies.result",
    "Signing": "protocols.signing",
    "Steps": "protocols.steps",
    "compare": "studies.comparison",
    "describe_profile": "profiles.describing",
    "list_profiles": "profiles.describing",
    "ratios": "studies.ratios",
    "run": "studies.run",
    "report": "studies.report",
    "reproduce": "papers",
    "plot_profile": "measurements.profile_plots",
    "measure_profile": "measurements.measuring",
    "import_profile": "measurements.importing",
    "Settlement": "realcrypto.settle",
    "settle": "realcrypto.settle",
    "LiveRun": "realcrypto.live_run",
    "live": "realcrypto.live",
    "Validation": "realcrypto.validate",
    "validate": "realcrypto.validate",
    "LinkValidation": "studies.link_validation",
    "validate_links": "studies.link_validation",
    "BreakEven": "studies.break_even",
    "break_even": "studies.break_even",
    "Calibration": "studies.calibrate.calibration",
    "calibrate": "studies.calibrate",
    "Plan": "studies.plan",
    "plan": "studies.plan",
    "plot_sweep": "studies.sweep.plot",
    "sweep": "studies.sweep",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'icssim' has no attribute {name!r}")
    return getattr(import_module(f"icssim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
