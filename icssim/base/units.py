"""Quantities as people type them. Inside icssim, times are ms, power is mW and energy is mJ."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from icssim.base.errors import InputError

TIME_UNITS: Mapping[str, float] = {
    **dict.fromkeys(("ns", "nsec", "nanosecond", "nanoseconds"), 1e-6),
    **dict.fromkeys(("us", "µs", "\u03bcs", "usec", "microsecond", "microseconds"), 1e-3),
    **dict.fromkeys(("ms", "msec", "millisecond", "milliseconds"), 1.0),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1e3),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), 6e4),
    **dict.fromkeys(("h", "hr", "hour", "hours"), 3.6e6),
    **dict.fromkeys(("d", "day", "days"), 8.64e7),
}
_POWER_UNITS = {"uw": 1e-3, "µw": 1e-3, "\u03bcw": 1e-3, "mw": 1.0, "w": 1e3}
_FREQUENCY_UNITS = {"hz": 1.0, "khz": 1e3, "mhz": 1e6, "ghz": 1e9}
_RATE_UNITS = {
    prefix + unit: factor
    for prefix, factor in (("", 1.0), ("k", 1e3), ("m", 1e6), ("g", 1e9))
    for unit in ("bit/s", "bits/s", "bit", "bps")
}
ENERGY_UNITS = {
    "uj": 1e-3,
    "µj": 1e-3,
    "\u03bcj": 1e-3,
    "mj": 1.0,
    "j": 1e3,
    "kj": 1e6,
    "mwh": 3.6e3,
    "wh": 3.6e6,
}
_INCHES = {"mm": 1 / 25.4, "cm": 1 / 2.54, "in": 1.0, "pt": 1 / 72.27}  # TeX's points

MS_PER_HOUR = TIME_UNITS["h"]
LARGEST_QUANTITY = 1e13  # over 300 years in ms; keeps every sum and square finite

_QUANTITY = re.compile(r"([-+]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:e[-+]?\d+)?)\s*([^\s\d.,]*)")
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9]\d{0,2},\d{3}")


def _product(number: float, factor: float) -> float:
    """Multiply in decimal, so that 1.005 s is the same number as 1005 ms and meets the same limits."""
    if factor == 1:
        return number
    return float(Decimal(repr(number)) * Decimal(repr(factor)))


def _quantity(value: object, units: Mapping[str, float], expected: str) -> float:
    found = _QUANTITY.fullmatch(str(value).strip().lower())
    if not found:
        raise InputError(f"not a number with a unit; write {expected}")
    number, unit = found.groups()
    if _THOUSANDS_OR_DECIMAL.fullmatch(number):
        plain, decimal = number.replace(",", ""), number.replace(",", ".")
        raise InputError(f"the comma is ambiguous; write {plain} or {decimal}")
    if unit not in units:
        raise InputError(f"{f'unknown unit {unit!r}' if unit else 'the unit is missing'}; write {expected}")
    amount = _product(float(number.replace(",", ".")), units[unit])
    if amount < 0:
        raise InputError(f"must not be negative; write {expected}")
    if amount > LARGEST_QUANTITY:
        raise InputError(f"too large to be real; write {expected}")
    return abs(amount)


def parse_ms(value: object) -> float:
    """Read a duration. A bare number is milliseconds."""
    expected = "a time such as 600 ms or 1.5 s (units: ns, us, ms, s, min, h, d)"
    return _quantity(value, {"": 1.0, **TIME_UNITS}, expected)


def parse_mw(value: object) -> float:
    return _quantity(value, _POWER_UNITS, "a power such as 60 mW (units: uW, mW, W)")


def parse_hz(value: object) -> float:
    hertz = _quantity(value, _FREQUENCY_UNITS, "a frequency such as 24 MHz (units: Hz, kHz, MHz, GHz)")
    if hertz < 1:
        raise InputError("must be at least 1 Hz; write a frequency such as 24 MHz")
    return hertz


def parse_bit_s(value: object) -> float:
    """Read a data rate. `MB/s` and `Mb/s` differ only in letter case, so neither is taken."""
    expected = "a rate such as 100 Mbit/s (units: bit/s, kbit/s, Mbit/s, Gbit/s; a byte is 8 bits)"
    if re.search(r"\d\s*[kKmMgG]?Bps", str(value)):
        raise InputError(f"Bps means bytes a second; write {expected}")
    rate = _quantity(value, _RATE_UNITS, expected)
    if rate < 1:
        raise InputError(f"must be at least 1 bit/s; write {expected}")
    return rate


def parse_inches(value: object) -> float:
    """Read a figure's width."""
    expected = "a width from 6 to 100 cm, such as 8.5 cm (units: mm, cm, in, pt)"
    inches = _quantity(value, _INCHES, expected)
    if not 6 <= round(inches * 2.54, 6) <= 100:
        raise InputError(f"out of range; write {expected}")
    return inches


def parse_capacity_mj(value: object) -> float:
    """Read a battery's capacity, as an energy or as a charge at a voltage."""
    expected = "a capacity such as 4.4 Wh or 1200 mAh at 3.7 V"
    charge, *voltage = re.split(r"\bat\b|@", str(value).lower(), maxsplit=1)
    if voltage:
        milliamp_seconds = _quantity(charge, {"mah": 3.6e3, "ah": 3.6e6}, expected)
        return _product(milliamp_seconds, _quantity(voltage[0], {"v": 1.0}, expected))
    if charge.strip().endswith("ah"):
        raise InputError(f"a charge needs its voltage; write {expected}")
    return _quantity(charge, ENERGY_UNITS, expected)


def parse_share(value: object) -> float:
    """Read `5%` or `0.05`."""
    expected = "a share from 0% to 100%, such as 5% or 0.05"
    share = _quantity(value, {"": 1.0, "%": 0.01}, expected)
    if share > 1:
        raise InputError(f"more than 100%; write {expected}")
    return share


def _format(amount: float | None, steps: Mapping[str, float], base: str) -> str:
    if amount is None or math.isnan(amount):
        return "unknown"
    if math.isinf(amount):
        return "endless"
    size = abs(amount)
    unit = next((unit for unit, step in steps.items() if size >= step), [*steps][-1]) if size else base
    scaled = amount / steps[unit]
    return f"{scaled:.0f} {unit}" if abs(scaled) >= 9999.5 else f"{scaled:.4g} {unit}"


def time_unit_for(ms: float) -> tuple[str, float]:
    """The unit in which a time of this size reads best, and its length in ms."""
    for unit, start in (("h", 7.2e6), ("min", 6e5), ("s", 1e3), ("ms", 1.0)):
        if abs(ms) >= start:
            return unit, TIME_UNITS[unit]
    return ("us", 1e-3) if ms else ("ms", 1.0)


def format_ms(ms: float | None) -> str:
    """A time to four significant digits, in a unit that suits its size."""
    unit, length = time_unit_for(ms or 0.0)
    return _format(ms, {unit: length}, unit)


def format_mj(mj: float | None) -> str:
    return _format(mj, {"J": 1e3, "mJ": 1.0, "uJ": 1e-3}, "mJ")


def finite_or_none(value: Any) -> Any:
    """A copy that JSON can hold, in which a figure that is endless or unknown is None."""
    if isinstance(value, dict):
        return {key: finite_or_none(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [finite_or_none(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
