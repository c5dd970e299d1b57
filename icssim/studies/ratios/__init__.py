"""The report's ratios for any devices."""

from collections.abc import Callable, Sequence
from typing import Any, cast, get_args

import pandas as pd

from icssim.analysis import cost_model
from icssim.analysis.ratios import Statistic, family_base, ratio, signing_algorithms, time_of
from icssim.base.algorithms import algorithm_name, lookup
from icssim.base.documents import Document, key_of
from icssim.base.errors import InputError, suggest
from icssim.base.files import PathLike, check_same_kind, check_writable, protecting_inputs, write_csv
from icssim.profiles.catalogue import load
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.scenario.axes import alternatives, points
from icssim.scenario.settings import Settings
from icssim.studies.invocation import Call
from icssim.studies.ratios.answer import attach_origin
from icssim.studies.ratios.fastest import NO_ADVICE, from_closed_forms, from_simulation

REPORT_PHONES = ("sony-ericsson-m600i", "nokia-e50", "nokia-5800xm", "nokia-6300")
_CSV_HEADER = rb'"?device"?,"?state"?,"?algorithm"?,"?strength_bits"?,'


@protecting_inputs()
def ratios(
    *devices: PathLike | Device,
    users: int | str | Sequence[int] = 3,
    prolongations: int | str | Sequence[int] = 10,
    algorithm: str | Sequence[str] | None = None,
    state: str | None = None,
    statistic: str = "median",
    base: str | None = None,
    reference: PathLike | Device | None = None,
    channel: PathLike | Channel | None = None,
    output: PathLike | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> pd.DataFrame:
    """A row for each device, state, group and algorithm; by default, for the report's four phones.

    `users`, `prolongations` and `algorithm` take lists, and the first two also ranges such as `2..8`.
    `outer` compares with `base`, or else with the shortest key of the family. `inter_algorithm`
    compares with `base`, or else with the shortest key of the profile's first family. `inter_device`
    compares with `reference`, or else with the first device. A ratio that lacks a time is missing.
    On a `channel`, all schedules are simulated to find the `fastest_schedule`. Without one, `advice` says
    which the closed forms make fastest on a shared channel of round trips. `output` is a CSV to write.
    """
    axes = {"users": _counts("users", users), "prolongations": _counts("prolongations", prolongations)}
    if statistic not in get_args(Statistic):
        raise InputError(f"statistic = {statistic!r}: {suggest(statistic, get_args(Statistic))}")
    profiles = [load(Device, device) for device in devices or REPORT_PHONES]
    other = load(Device, reference) if reference else profiles[0]
    link = load(Channel, channel) if channel else None
    if output:
        check_same_kind(output, "a table of ratios", _CSV_HEADER)
        check_writable(output)
    base = base and algorithm_name(base)
    wanted = [algorithm_name(str(name)) for name in alternatives("algorithm", algorithm or [])]
    uses = _uses(profiles, state, wanted, base)
    cases, rows = list(points({"use": uses, **axes})), []
    for case in cases:
        device, name, key = case.pop("use")
        row = _ratios(device, name, key, cast(Statistic, statistic), base, other) | case
        if row["verify_ms"] is None:
            advice = NO_ADVICE
        elif link:
            advice = from_simulation(link, algorithm=key, device=device, state=name, **case)
        else:
            advice = from_closed_forms(**case, create_ms=row["create_ms"], verify_ms=row["verify_ms"])
        method = {"channel": link.name if link else None, "statistic": statistic}
        rows.append(row | _costs(row, **case) | advice._asdict() | method)
        if progress:
            progress(len(rows), len(cases))
    table = pd.DataFrame(rows)
    keys = {"users": users, "prolongations": prolongations, "algorithm": algorithm, "state": state}
    options = {"statistic": statistic, "base": base, "reference": reference, "channel": channel}
    attach_origin(table, devices, Call("ratios", None, keys | options), uses)
    if output:
        write_csv(output, table)
    return table


def _counts(key: str, given: Any) -> list[int]:
    """The values of a list or a range, each checked as a scenario's is."""
    try:
        values = alternatives(key, given)
    except InputError as error:
        raise InputError(f"{key} = {given}: {error}") from None
    if not values:
        raise InputError(f"{key}: the list is empty; give at least one value")
    return sorted({getattr(Document({key: value}).parse(Settings), key) for value in values})


def _uses(
    profiles: list[Device], state: str | None, wanted: list[str], base: str | None
) -> list[tuple[Device, str, str]]:
    """Each device and state with each of its algorithms, or those of them that are wanted."""
    uses = []
    for place, device in enumerate(profiles):
        if any(each.name == device.name for each in profiles[:place]):  # such as an edited copy
            device = device.model_copy(update={"name": f"{device.name} #{place + 1}"})
        states = [device.state_name(state)] if state else list(device.states)
        if base and not any(base in device.states[name] for name in states):
            device.times(states[0], base)  # raises, with the algorithms that the device has
        uses += [(device, name, key) for name in states for key in signing_algorithms(device, name)]
    if not uses:
        raise InputError("these profiles have no time for `create`, so they give no ratio; add one")
    known = list(dict.fromkeys(key for *_, key in uses))
    if missing := [name for name in wanted if name not in known]:
        raise InputError(f"none of these devices signs with {missing[0]}; choose from {', '.join(known)}")
    return [use for use in uses if use[2] in (wanted or known)]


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
