"""The report's ratios for any devices."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast, get_args

from icssim.analysis import cost_model
from icssim.analysis.ratios import Statistic, family_base, ratio, signing_algorithms, time_of
from icssim.base.algorithms import algorithm_name, lookup
from icssim.base.documents import Document, key_of
from icssim.base.errors import InputError, suggest
from icssim.base.files import PathLike
from icssim.profiles.catalogue import load
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.scenario.settings import Settings
from icssim.studies.ratios.fastest import NO_ADVICE, from_closed_forms, from_simulation

if TYPE_CHECKING:
    import pandas as pd

REPORT_PHONES = ("sony-ericsson-m600i", "nokia-e50", "nokia-5800xm", "nokia-6300")


def ratios(
    *devices: PathLike | Device,
    users: int = 3,
    prolongations: int = 10,
    state: str | None = None,
    statistic: str = "median",
    base: str | None = None,
    reference: PathLike | Device | None = None,
    channel: PathLike | Channel | None = None,
) -> "pd.DataFrame":
    """A row for each device, state and algorithm; by default, for the report's four phones.

    `outer` compares with `base`, or else with the shortest key of the family. `inter_algorithm`
    compares with `base`, or else with the shortest key of the profile's first family. `inter_device`
    compares with `reference`, or else with the first device. A ratio that lacks a time is missing.
    On a `channel`, all schedules are simulated to find the `fastest_schedule`. Without one, `advice` says
    which the closed forms make fastest on a shared channel of round trips.
    """
    import pandas as pd

    return pd.DataFrame(ratio_rows(devices, users, prolongations, state, statistic, base, reference, channel))


def ratio_rows(
    devices: Sequence[PathLike | Device],
    users: int,
    prolongations: int,
    state: str | None,
    statistic: str,
    base: str | None,
    reference: PathLike | Device | None,
    channel: PathLike | Channel | None,
) -> list[dict[str, Any]]:
    """The rows of `ratios`."""
    Document({"users": users, "prolongations": prolongations}).parse(Settings)
    if statistic not in get_args(Statistic):
        raise InputError(f"statistic = {statistic!r}: {suggest(statistic, get_args(Statistic))}")
    profiles = [load(Device, device) for device in devices or REPORT_PHONES]
    other = load(Device, reference) if reference else profiles[0]
    link = load(Channel, channel) if channel else None
    base = base and algorithm_name(base)
    rows = []
    for device in profiles:
        states = [device.state_name(state)] if state else list(device.states)
        if base and not any(base in device.states[name] for name in states):
            device.times(states[0], base)  # raises, with the algorithms that the device has
        for name in states:
            for algorithm in signing_algorithms(device, name):
                row = _ratios(device, name, algorithm, cast(Statistic, statistic), base, other)
                if row["verify_ms"] is None:
                    advice = NO_ADVICE
                elif link:
                    group = {"users": users, "prolongations": prolongations, "device": device, "state": name}
                    advice = from_simulation(algorithm=algorithm, channel=link, **group)
                else:
                    advice = from_closed_forms(users, prolongations, row["create_ms"], row["verify_ms"])
                rows.append(row | _costs(row, users, prolongations) | advice._asdict())
    if not rows:
        raise InputError("these profiles have no time for `create`, so they give no ratio; add one")
    return rows


def _ratios(
    device: Device, state: str, algorithm: str, statistic: Statistic, base: str | None, other: Device
) -> dict[str, Any]:
    def time(name: str, operation: str = "create") -> float | None:
        return time_of(device, state, name, operation, statistic)

    own_base = base or family_base(device, state, algorithm)
    first_base = base or signing_algorithms(device, state)[0]
    other_state = next(
        (name for name in other.states if key_of(name) == key_of(state)), other.state_name(None)
    )
    create, verify = time(algorithm), time(algorithm, "verify")
    return {
        "device": device.name,
        "state": state,
        "algorithm": algorithm,
        "strength_bits": lookup(algorithm).strength_bits,
        "create_ms": create,
        "verify_ms": verify,
        "inner": ratio(verify, create),
        "outer": ratio(create, time(own_base)),
        "outer_verify": ratio(verify, time(own_base, "verify")),
        "outer_base": own_base,
        "inter_algorithm": ratio(create, time(first_base)),
        "inter_algorithm_base": first_base,
        "inter_device": ratio(create, time_of(other, other_state, algorithm, "create", statistic)),
        "inter_device_base": f"{other.name} ({other_state})",
    }


def _costs(row: dict[str, Any], users: int, prolongations: int) -> dict[str, float | None]:
    times = {
        "prolongation_ms": cost_model.processing_cost,
        "semi_sequential_round_ms": cost_model.semi_sequential_round_time,
        "piggybacked_prolongation_ms": cost_model.piggybacked_prolongation_time,
    }
    known = row["inner"] is not None and row["outer"] is not None
    return {
        "cost_indicator": cost_model.cost_indicator(row["outer"], row["inner"], users, prolongations)
        if known
        else None,
        **{
            name: None if row["verify_ms"] is None else formula(row["create_ms"], row["verify_ms"], users)
            for name, formula in times.items()
        },
        "signature_share": cost_model.signature_share(users, prolongations),
        "cost_indicator_ms": None
        if row["verify_ms"] is None
        else prolongations * cost_model.processing_cost(row["create_ms"], row["verify_ms"], users),
    }
