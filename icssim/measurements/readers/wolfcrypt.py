"""The wolfCrypt benchmark, as text or with `-csv`."""

import re

from icssim.base.algorithms import lookup
from icssim.measurements.findings import (
    BULK,
    ENCAPSULATION,
    NUMBER,
    UNKNOWN_ROW,
    Findings,
    printed_rate,
    printed_time,
)

NAME = "the wolfCrypt benchmark"

_SIGNS = re.compile(r"\d ops took |wolfCrypt Benchmark|avg ms,ops/sec")
_TEXT_ROW = re.compile(
    rf"(?P<label>.*) (?P<calls>\d{{1,12}}) ops took {NUMBER} sec, "
    rf"avg (?P<ms>{NUMBER}) ms, (?P<rate>{NUMBER}) ops/"
)
_CSV_ROW = re.compile(rf"(?P<label>[^.]*?[a-z]),(?P<ms>{NUMBER}),(?P<rate>{NUMBER})(?:,|$)")
_BULK_ROW = re.compile(r"(.*?) [\d.]+ (?:[kKMG]i?B|megs|bytes) took |([^,]+),\d+\.\d+,")
_LABEL = re.compile(
    r"(?P<name>[A-Za-z][\w+/-]*) (?:\[ ?(?P<curve>\w+) ?\] )?(?P<size>\d+) "
    r"(?P<operation>[a-z ]+?)(?: (?P<unit>HW|SW))?$"
)
_OPERATIONS = {
    **dict.fromkeys(("key gen", "key generation", "keygen", "gen"), "keygen"),
    **dict.fromkeys(("sign", "sign time", "private"), "create"),
    **dict.fromkeys(("verify", "verify time", "public"), "verify"),
    **dict.fromkeys(("agree", "key agreement"), "agree"),
}
_BITS_OF_LEVEL = {"1": 128, "3": 192, "5": 256}


def recognises(found: Findings) -> bool:
    return found.has(_SIGNS)


def _algorithm(name: str, curve: str | None, size: str) -> str | None:
    if name in ("ecc", "ecdhe", "ecdsa", "ec-dhe", "ec-dsa"):
        return curve or f"ecdsa-{size}"
    if name == "falcon":
        return {"1": "falcon-512", "5": "falcon-1024"}.get(size)
    if (sphincs := re.fullmatch(r"sphincs-(f|s)[a-z]+(-\w+)?", name)) and size in _BITS_OF_LEVEL:
        return f"sphincs{sphincs[2] or ''}-{_BITS_OF_LEVEL[size]}{sphincs[1]}"
    spelling = {"curve": f"x{size}", "dh": f"dh-{size}", "dilithium": f"dilithium{size}"}.get(name)
    return spelling or next((each for each in (f"{name}-{size}", name) if lookup(each).size), None)


def read(found: Findings) -> None:
    is_csv = "avg ms,ops/sec" in found.text
    for number, written in found.lines.items():
        line = " ".join(written.split())
        if version := re.search(r"wolfSSL version (\S+)", line):
            found.details["library"] = f"wolfSSL {version[1]}"
        elif re.search(r"wolfCrypt Benchmark|Benchmark (?:Test )?[cC]omplete", line):
            found.run_starts.append(number)
        elif row := _TEXT_ROW.match(line):
            _add(found, number, row, int(row["calls"]))
        elif is_csv and (row := _CSV_ROW.match(line)):
            _add(found, number, row, None)
        elif (row := _BULK_ROW.match(line)) and (row[1] or is_csv):
            found.skip(number, row[1] or row[2], BULK)
        elif re.search(r"ops took|Benchmark .* failed", line):
            found.skip(number, line, "the row is damaged, or reports a failure")


def _add(found: Findings, number: int, row: re.Match[str], calls: int | None) -> None:
    label = row["label"].replace(",", " ")
    parts = _LABEL.search(label)
    algorithm = parts and _algorithm(parts["name"].lower(), parts["curve"], parts["size"])
    if parts and algorithm and parts["operation"] in _OPERATIONS:
        columns = [printed_time(row["ms"], 1.0), printed_rate(row["rate"])]
        state = parts["unit"] and parts["unit"].lower()
        found.add_mean(number, algorithm, _OPERATIONS[parts["operation"]], columns, calls=calls, state=state)
    else:
        found.skip(number, label, ENCAPSULATION if re.search("kyber|kem", label.lower()) else UNKNOWN_ROW)
