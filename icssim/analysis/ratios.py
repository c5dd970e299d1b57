"""The report's ratios between a device's times."""

from typing import Literal

from icssim.base.algorithms import lookup
from icssim.base.errors import InputError
from icssim.profiles.device import Device

Statistic = Literal["median", "mean", "min"]


def ratio(numerator: float | None, denominator: float | None) -> float | None:
    return numerator / denominator if numerator is not None and denominator else None


def time_of(
    device: Device, state: str, algorithm: str | None, operation: str, statistic: Statistic
) -> float | None:
    """A statistic of an operation's time, or None if the profile lacks the operation."""
    times = device.states[state].get(algorithm or "")
    if times is None or operation not in times.operations:
        return None
    duration = times.operations[operation].duration
    value = duration.minimum if statistic == "min" else getattr(duration, statistic)
    if value is None:
        raise InputError(
            f"{device.name} gives no minimum for {algorithm} {operation}; use the median or the mean"
        )
    return value


def signing_algorithms(device: Device, state: str) -> list[str]:
    """The algorithms with a time to create, by family in the profile's order, and then by size."""
    found = [lookup(name) for name, times in device.states[state].items() if "create" in times.operations]
    families = [algorithm.family for algorithm in found]
    return [each.name for each in sorted(found, key=lambda each: (families.index(each.family), each.size))]


def family_base(device: Device, state: str, algorithm: str) -> str:
    """The shortest key of the algorithm's family in the profile."""
    family = lookup(algorithm).family
    return next(name for name in signing_algorithms(device, state) if lookup(name).family == family)
