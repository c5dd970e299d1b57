"""The wolfCrypt benchmark, as text or with `-csv`.

RSA's `private` or `decryption` is `create`, and its `public` or `encryption` is `verify`.
"""

import re

from icssim.base.algorithms import lookup
from icssim.measurements.findings import BULK, NUMBER, Findings, RoundedTime, printed_rate, printed_time

NAME = "the wolfCrypt benchmark"

_SIGNS = re.compile(r"\d ops took |wolfCrypt Benchmark|avg ms,ops/sec| milliseconds, avg over \d")
_TEXT_ROW = re.compile(
    rf"(?P<label>.*) (?P<calls>\d{{1,12}}) ops took {NUMBER} sec, "
    rf"avg (?P<ms>{NUMBER}) ms, (?P<rate>{NUMBER}) ops/"
)
# Until 2017. A rate that some of these rows add is that of all their iterations, and is not used.
_OLD_ROW = re.compile(
    rf"`?(?P<label>.*?)(?: took)? (?P<ms>{NUMBER}) milliseconds, avg over (?P<calls>\d{{1,12}}) iter"
)
_CSV_ROW = re.compile(rf"(?P<label>[^.]*?[a-z]) ?,(?P<ms>{NUMBER}),(?P<rate>\d+\.\d{{3}}|inf)(?:,|$)")
_BULK_ROW = re.compile(r"(.*?) [\d.]+ (?:[kKMG]i?B|megs|bytes) took |([^,]+),\d+\.\d+,")
_HASH_ROW = re.compile(rf"SHA-?256 (?:(HW|SW) )?[\d.]+ \w+ took .*?, ({NUMBER}) (\w+)/s")
_HASH_CSV_ROW = re.compile(r"SHA-256,(\d+\.\d+),")
_BYTES = {
    "bytes": 1,
    "kB": 1e3,
    "mB": 1e6,
    "KB": 2**10,
    "KiB": 2**10,
    "MB": 2**20,
    "MiB": 2**20,
    "GiB": 2**30,
}
_LABEL = re.compile(
    r"(?P<name>[A-Za-z][\w+/-]*(?: (?:512|768|1024)(?= \d))?) (?:\[ ?(?P<curve>\w+) ?\] )?(?P<size>\d+) "
    r"(?P<operation>[A-Za-z][a-z ]+?)(?: (?P<unit>HW|SW))?$"
)
_OPERATIONS = {
    **dict.fromkeys(("key gen", "key generation", "keygen", "gen"), "keygen"),
    **dict.fromkeys(("sign", "sign time", "private", "decryption"), "create"),
    **dict.fromkeys(("verify", "verify time", "public", "encryption"), "verify"),
    **dict.fromkeys(("agree", "key agreement"), "agree"),
    "encap": "encapsulate",
    "decap": "decapsulate",
}
_BITS_OF_LEVEL = {"1": 128, "3": 192, "5": 256}


def recognises(found: Findings) -> bool:
    """Whether the file has a row or the title of the benchmark."""
    return found.has(_SIGNS)


def _algorithm(name: str, curve: str | None, size: str) -> str | None:
    if name in ("ecc", "ecdhe", "ecdsa", "ec-dhe", "ec-dsa"):
        return curve or f"ecdsa-{size}"
    if name == "falcon":
        return {"1": "falcon-512", "5": "falcon-1024"}.get(size)
    if slh := re.fullmatch(r"slh-dsa(-sha2|-shake)?-([sf])", name):
        return f"slh-dsa{slh[1] or '-shake'}-{size}{slh[2]}"  # without a hash, these are its SHAKE sets
    if name.startswith("kyber"):
        return name.replace(" ", "")
    if (sphincs := re.fullmatch(r"sphincs-(f|s)[a-z]+(-\w+)?", name)) and size in _BITS_OF_LEVEL:
        return f"sphincs{sphincs[2] or ''}-{_BITS_OF_LEVEL[size]}{sphincs[1]}"
    spelling = {"curve": f"x{size}", "dh": f"dh-{size}", "dilithium": f"dilithium{size}"}.get(name)
    return spelling or next((each for each in (f"{name}-{size}", name) if lookup(each).size), None)


def read(found: Findings) -> None:
    """Read each row of a public-key operation, and that of SHA-256."""
    is_csv = "avg ms,ops/sec" in found.text
    csv_unit = re.search(r"(?m)^Algorithm,(\w+)/s,", found.text)
    curve_bits = ""
    for number, written in found.lines.items():
        line = " ".join(written.split())
        if version := re.search(r"wolfSSL version (\S+)", line):
            found.details["library"] = f"wolfSSL {version[1]}"
        elif re.search(r"wolfCrypt Benchmark|Benchmark (?:Test )?[cC]omplete", line):
            found.run_starts.append(number)
        elif row := _TEXT_ROW.match(line):
            _add(found, number, row["label"], _columns(row), int(row["calls"]))
        elif row := _OLD_ROW.match(line):
            if curve := re.search(r"\bECC (\d+) ", line):
                curve_bits = curve[1]
            _add_old(found, number, row, curve_bits)
        elif is_csv and (row := _CSV_ROW.match(line)):
            _add(found, number, row["label"], _columns(row), None)
        elif (row := _HASH_ROW.match(line)) and row[3] in _BYTES:
            found.add_hash(number, printed_rate(row[2]), _BYTES[row[3]], state=row[1] and row[1].lower())
        elif (row := _HASH_CSV_ROW.match(line)) and csv_unit and csv_unit[1] in _BYTES:
            found.add_hash(number, printed_rate(row[1]), _BYTES[csv_unit[1]])
        elif (row := _BULK_ROW.match(line)) and (row[1] or is_csv):
            found.skip(number, row[1] or row[2], BULK)
        elif re.search(r"ops took|avg over|Benchmark .* failed", line):
            found.skip(number, line, "the row is damaged, or reports a failure")


def _columns(row: re.Match[str]) -> list[RoundedTime | None]:
    return [printed_time(row["ms"], 1.0), printed_rate(row["rate"])]


def _add_old(found: Findings, number: int, row: re.Match[str], curve_bits: str) -> None:
    """Of a curve's rows, only that of key generation gives the size."""
    label = re.sub(r"\b(ED|CURVE)25519(?: 256)?", r"\1 25519", row["label"])
    columns, calls = [printed_time(row["ms"], 1.0)], int(row["calls"])
    sizeless = re.search(r"\bEC-D(?:HE|SA) (\D+)$", label)
    if sizeless and curve_bits:
        label = f"ECC {curve_bits} {sizeless[1]}"
    elif sizeless and (operation := _OPERATIONS.get(sizeless[1])):
        found.add_mean(number, "", operation, columns, calls=calls, unknown=label, family="ecdsa")
        return
    _add(found, number, label, columns, calls)


def _add(
    found: Findings, number: int, label: str, columns: list[RoundedTime | None], calls: int | None
) -> None:
    label = " ".join(label.replace(",", " ").split())
    parts = _LABEL.search(label)
    algorithm = parts and _algorithm(parts["name"].lower(), parts["curve"], parts["size"])
    if parts and algorithm and (operation := _OPERATIONS.get(parts["operation"].lower())):
        state = parts["unit"] and parts["unit"].lower()
        found.add_mean(number, algorithm, operation, columns, calls=calls, state=state)
    else:
        found.add_mean(number, "", "", columns, calls=calls, unknown=label)
