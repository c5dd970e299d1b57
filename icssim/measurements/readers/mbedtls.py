"""The Mbed TLS benchmark, in operations a second or, as on Mbed OS, milliseconds an operation."""

import re

from icssim.measurements.findings import BULK, NUMBER, UNKNOWN_ROW, Findings, printed_rate, printed_time

NAME = "the Mbed TLS benchmark"

_OPERATION = r"public|private|sign|verify|(?:\w+ )?handshake"
_RESULT = re.compile(rf"({NUMBER}) (?:ms/ ?({_OPERATION})|({_OPERATION})/s)\b")
_ROW = re.compile(r"\b(RSA|DHE?|ECDSA|ECDHE?)-(\w+) ?:(.*)")
_BULK_RATE = r": *[\d.]+ K(?:i?B|b)/s"
_BULK_ROW = re.compile(rf"(.+?){_BULK_RATE}")
_SIGNS = re.compile(rf"{_BULK_RATE}|\b(?:RSA|DHE?|ECDSA|ECDHE?)-\w+ *:.*(?:ms/|/s)")
_OPERATIONS = {"public": "verify", "private": "create", "sign": "create", "verify": "verify"}


def recognises(found: Findings) -> bool:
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


def read(found: Findings) -> None:
    titles: list[str] = []
    widest = 1
    for number, written in found.lines.items():
        line = " ".join(written.split())
        if bulk := _BULK_ROW.match(line):
            found.skip(number, bulk[1], BULK)
        elif not (row := _ROW.search(line)):
            titles = re.split(r"\s{2,}|\t", written)
            found.run_starts.append(number)
        elif not (results := _RESULT.findall(row[3])):
            found.skip(number, line, UNKNOWN_ROW)
        else:
            widest = max(widest, len(results))
            named = len(set(titles)) == len(results)
            for column, (value, per_call, per_second) in enumerate(results):
                time = printed_time(value, 1.0) if per_call else printed_rate(value)
                state = None if len(results) == 1 else titles[column] if named else f"column-{column + 1}"
                operation = _operation(row[1], per_call or per_second)
                found.add_mean(number, _algorithm(row[1], row[2]), operation, [time], state=state)
    if widest > 1:
        found.warn(
            f"{widest} runs stand side by side; each column becomes a state, so choose one with --state"
        )
