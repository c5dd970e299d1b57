"""The Mbed TLS benchmark, in operations a second or, as on Mbed OS, milliseconds an operation."""

import re
from collections.abc import Sequence

from icssim.measurements.findings import BULK, NUMBER, UNKNOWN_ROW, Findings, printed_rate, printed_time

NAME = "the Mbed TLS benchmark"

_OPERATION = r"public|private|sign|verify|(?:\w+ )?handshake"
_RESULT = re.compile(rf"({NUMBER}) (?:ms/ ?({_OPERATION})|({_OPERATION})/s)\b")
_ROW = re.compile(r"\b(RSA|DHE?|ECDSA|ECDHE?)-(\w+) ?:(.*)")
_BULK_RATE = re.compile(rf"({NUMBER}) K(?:i?B|b)/s")
_BULK_ROW = re.compile(rf"(.+?) ?: *{_BULK_RATE.pattern}")
_SIGNS = re.compile(rf"^[\w ()-]+: *{_BULK_RATE.pattern}|\b(?:RSA|DHE?|ECDSA|ECDHE?)-\w+ *:.*(?:ms/|/s)")
_OPERATIONS = {"public": "verify", "private": "create", "sign": "create", "verify": "verify"}


def recognises(found: Findings) -> bool:
    """Whether the file has a row of the benchmark."""
    return found.has(_SIGNS)


def _algorithm(kind: str, size: str) -> str:
    if kind.startswith("EC"):
        return re.sub("(?i)^curve", "x", size)
    return f"{kind.removesuffix('E')}-{size}"


def _operation(kind: str, printed: str) -> str:
    """Only a static handshake is one key agreement. An ephemeral one also generates a key."""
    if printed == "full handshake":
        return "full-handshake"
    return _OPERATIONS.get(printed) or ("handshake" if kind.endswith("DHE") else "agree")


def _states(titles: list[str], count: int) -> Sequence[str | None]:
    """The names of runs that stand side by side."""
    if count == 1:
        return [None]
    return titles if len(set(titles)) == len(titles) == count else [f"column-{at + 1}" for at in range(count)]


def read(found: Findings) -> None:
    """Read each row, and each of its columns as a run of its own."""
    titles: list[str] = []
    widest = 1
    for number, written in found.lines.items():
        line = " ".join(written.split())
        if (bulk := _BULK_ROW.match(line)) and bulk[1] == "SHA-256":
            rates = _BULK_RATE.findall(line)
            for rate, state in zip(rates, _states(titles, len(rates)), strict=True):
                found.add_hash(number, printed_rate(rate), 1024, state=state)
        elif bulk:
            found.skip(number, bulk[1], BULK)
        elif not (row := _ROW.search(line)):
            titles = re.split(r"\s{2,}|\t", written)
            found.run_starts.append(number)
        elif not (results := _RESULT.findall(row[3])):
            found.skip(number, line, UNKNOWN_ROW)
        else:
            widest = max(widest, len(results))
            for (value, per_call, per_second), state in zip(
                results, _states(titles, len(results)), strict=True
            ):
                time = printed_time(value, 1.0) if per_call else printed_rate(value)
                operation = _operation(row[1], per_call or per_second)
                found.add_mean(number, _algorithm(row[1], row[2]), operation, [time], state=state)
    if widest > 1:
        found.warn(
            f"{widest} runs stand side by side; each column becomes a state, so choose one with --state"
        )
