"""Tillich, Großschädl: A Survey of Public-Key Cryptography on J2ME-Enabled Mobile Devices."""

from functools import partial

from icssim.papers.sources import entry, profile_ms

_PHONES = ("Nokia 6610", "Nokia 6600", "Ericsson P900", "Siemens S55")
_ALGORITHMS = {"ECDSA": "ecdsa-191", "RSA": "rsa-1937"}
_OPERATIONS = {"signing": "create", "verifying": "verify"}


def _device(phone: str) -> str:
    return phone.lower().replace(" ", "-")


def _measured(operation: str, phone: str, column: str) -> list[float]:
    family, execution = column.split()
    figure = _device(phone), _ALGORITHMS[family], operation
    readings = [profile_ms(*figure, first=execution == "first")]
    if entry(*figure).provenance == "assumed":  # the first execution stands in for a missing average
        readings.append(profile_ms(*figure))
    return readings


multiplication = partial(_measured, "multiply")
signing = partial(_measured, "create")
verifying = partial(_measured, "verify")


def _usual_ms(phone: str, work: str) -> float:
    family, operation = work.split()
    return profile_ms(_device(phone), _ALGORITHMS[family], _OPERATIONS[operation])


def times_faster(phone: str, column: str) -> float:
    faster, slower = column.split(" than ")
    return _usual_ms(phone, slower) / _usual_ms(phone, faster)


def phones_within(work: str, column: str) -> float:
    limit_ms = 1000 * float(column.split()[1])
    return sum(_usual_ms(phone, work) < limit_ms for phone in _PHONES)
