"""Fitting a channel or a device to the measured totals of whole runs."""

from collections.abc import Callable, Sequence
from pathlib import Path

from icssim.base.errors import InputError
from icssim.base.files import PathLike, protecting_inputs
from icssim.base.headings import time_unit
from icssim.base.units import TIME_UNITS
from icssim.profiles.catalogue import Written
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.studies.calibrate.calibration import LINEAR_PATHS, Calibration
from icssim.studies.calibrate.fit import FitQuestion, fit_runs


@protecting_inputs()
def calibrate(
    runs: PathLike,
    output: PathLike | None = None,
    *,
    fit: str | Sequence[str] | None = None,
    channel: PathLike | Written | Channel | None = None,
    device: PathLike | Written | Device | None = None,
    shared: bool = True,
    broadcast: bool = False,
    unit: str | None = None,
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Calibration:
    """Fit to a CSV of `scenario,time_ms`, and with `output` write the result as a profile.

    `fit` lists paths, such as `link.delay`, `speed` or `power.base`. They start from `channel` and `device`,
    or else from the scenarios' own. Without `fit`, a linear channel is fitted, which is `shared` and can
    `broadcast` as given. `progress` receives the number of trials made, and a guess at their total.
    `unit`, such as "s", is that of times which name none.
    Only `force` replaces a file, and never one that the fit reads.
    """
    unit_ms = None if unit is None else TIME_UNITS[time_unit(unit)]
    starts = {"channel": channel, "device": device}
    starts = {key: value for key, value in starts.items() if value is not None}
    if fit is None:
        if starts:
            raise InputError(
                "--channel and --device are where a fit starts; name what to fit, as in --fit link.delay"
            )
        question = FitQuestion(LINEAR_PATHS, {"channel": _linear_channel(shared, broadcast)}, is_linear=True)
    elif broadcast or not shared:
        raise InputError(
            "with --fit, the channel says whether it is shared and broadcasts; leave those flags out"
        )
    else:
        question = FitQuestion(_listed_paths(fit), starts)
    return fit_runs(Path(runs), unit_ms, question, output, force, progress)


def _linear_channel(shared: bool, broadcast: bool) -> Channel:
    link = {"type": "linear", "latency": 0, "per_byte": 0}
    about = {"name": "a plain linear channel", "source": "assumed", "provenance": "derived"}
    return Channel.model_validate({**about, "link": link, "shared": shared, "broadcast": broadcast})


def _listed_paths(fit: str | Sequence[str]) -> list[str]:
    listed = [fit] if isinstance(fit, str) else fit
    paths = [path.strip() for each in listed for path in each.split(",") if path.strip()]
    if not paths:
        raise InputError("--fit needs a path, such as link.delay, speed or power.base")
    return paths
