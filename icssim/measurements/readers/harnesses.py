"""Where the rows are in the output of criterion, cargo bench, go test, Google Benchmark and bssl speed."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import Any

from icssim.measurements.findings import Findings
from icssim.measurements.names import identify, without_processors
from icssim.measurements.readers.rows import DECIMAL, Harness, Row, line_of

_ESTIMATE = rf"({DECIMAL}) (\S{{0,3}}s|cycles)"
_CRITERION = re.compile(rf"(.*?)\s*\btime:\s+\[{_ESTIMATE} {_ESTIMATE} {_ESTIMATE}\]")
_CRITERION_REMARK = re.compile(r"[\[\]%]|^Benchmarking |^Warning|^Found \d|\.$|^```")
_CARGO = re.compile(r"test (.+?)\s+\.\.\. bench:\s+(\d{1,3}(?:,?\d{3}){0,5}(?:\.\d{1,9})?) (\w+/iter)")
_GO = re.compile(rf"(Benchmark\S*)\s+~?(\d{{1,12}})\s+~?({DECIMAL}) (\S{{1,3}}s/op)")
_GO_NUMBER = re.compile(r"-(\d{1,12})$")
_FEW_PROCESSORS, _MOST_PROCESSORS = 8, 256
_GROUPING = re.compile(r"(?<=\d),(?=\d{3}\b)")  # Go prints none, but people add them
_ITEMS = re.compile(rf"thrpt: +\[\S+ \S+ ({DECIMAL}) +([KMG]?)elem/s|items_per_second=({DECIMAL})([kMG]?)/s")
_PREFIXES = {"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9}
_GOOGLE = re.compile(rf"(\S.*?)\s+({DECIMAL}) ([num]?s)\s+({DECIMAL}) \3\s+\d{{1,12}}(?:\s|$)")
_GOOGLE_STATISTIC = re.compile(r"(.+)_(mean|median|stddev|cv|min|max)")
_GOOGLE_SETTING = re.compile(r"/(?:(?:min_\w*time|iterations|repeats):[\d.]+|threads:1\b|[a-z]+_time)")
_BSSL = re.compile(rf"Did (\S+) (.+?) operations in .*?\(({DECIMAL}) ops/sec\)")
_BSSL_MEANINGS = {
    "Curve25519 base-point multiplication": "x25519 keygen",
    "Curve25519 arbitrary point multiplication": "x25519 agree",
}
_EPHEMERAL = "handshake"  # the ECDH of bssl and of Go's library generates a key too, so it is not `agree`


def _items_per_s(line: str) -> float:
    """The throughput that criterion or Google Benchmark gives on a line, or 0."""
    rate = _ITEMS.search(line)
    return float(rate[1] or rate[3]) * _PREFIXES[rate[2] or rate[4] or ""] if rate else 0.0


def _criterion_text(found: Findings) -> Iterator[Row]:
    """The middle figure is the estimate. A long name stands alone on the line above."""
    for number, line in found.lines.items():
        if row := _CRITERION.match(line):
            above = found.lines.get(number - 1, "")
            if name := row[1] or ("" if _CRITERION_REMARK.search(above) else above):
                below = found.lines.get(number + 1, "")
                yield Row(number, name, row[4], row[5], items_per_s=_items_per_s(below))
            else:
                found.skip(number, line, "the benchmark's name is missing above it")


def _criterion_files(found: Findings) -> Iterator[Row]:
    """`estimates.json` and `sample.json`, which only their folder names."""
    path = Path(found.path).resolve()
    folder = re.fullmatch(r".*/criterion/(.+)/(?:new|base)", path.parent.as_posix())
    name, says = (folder[1], folder[1]) if folder else (path.name, "")
    match found.json:
        # The estimates of a change are ratios, and have no standard deviation.
        case {"mean": {"point_estimate": mean}, "std_dev": _}:
            yield Row(1, name, mean, "ns", says=says)
        case {"iters": [*counts], "times": [*totals]}:
            with suppress(TypeError, ValueError, ArithmeticError):
                mean = fmean(total / count for total, count in zip(totals, counts, strict=True))
                yield Row(1, name, mean, "ns", says=says)


def _criterion_messages(found: Findings) -> Iterator[Row]:
    """`cargo criterion --message-format=json` prints an object a line."""
    for number, line in enumerate(found.text.split("\n"), 1):
        if '"benchmark-complete"' in line:
            with suppress(ValueError, RecursionError):
                match json.loads(line):
                    case {"id": str(name), "mean": {"estimate": mean, "unit": str(unit)}}:
                        yield Row(number, name, mean, unit)


def _criterion(found: Findings) -> Iterator[Row]:
    for form in (_criterion_text, _criterion_files, _criterion_messages):
        yield from form(found)


def _cargo(found: Findings) -> Iterator[Row]:
    for number, line in found.lines.items():
        if row := _CARGO.match(line):
            yield Row(number, row[1], row[2].replace(",", ""), row[3])


def _go_name(name: str, has_one_processor: bool) -> str:
    """Go ends a name with the number of processors, unless that is one. A name may end in a number too."""
    number = _GO_NUMBER.search(name)
    if number and "/" in name:
        is_key_size = identify(name).algorithm and not identify(without_processors(name)).algorithm
        if has_one_processor or int(number[1]) > (_FEW_PROCESSORS if is_key_size else _MOST_PROCESSORS):
            return name
    return without_processors(name)


def _go(found: Findings) -> Iterator[Row]:
    """A package that is called after an algorithm names it for its rows."""
    packages = {line for line in found.lines.values() if line.startswith("pkg: ")}
    rows = {
        number: row for number, line in found.lines.items() if (row := _GO.match(_GROUPING.sub("", line)))
    }
    has_one_processor = not all(_GO_NUMBER.search(row[1]) for row in rows.values())
    package = ""
    for number, line in found.lines.items():
        if line in packages:
            package = line.split()[1]
        elif row := rows.get(number):
            folder, says = package.rpartition("/")[2], _go_name(row[1], has_one_processor)
            if not identify(folder).unknown and not identify(says).algorithm:
                says = f"{folder}/{says}"
            operation = _EPHEMERAL if package == "crypto/ecdh" else ""
            name = f"{folder}/{row[1]}" if len(packages) > 1 else row[1]
            repeats = found.lines.get(number - 1, "").split()[:1] == [row[1]]
            yield Row(
                number, name, row[3], row[4], int(row[2]), says=says, operation=operation, repeats=repeats
            )


def _elapsed_rate(name: str, items_per_s: Any, elapsed: Any, busy: Any) -> float:
    """Google Benchmark divides its counts by processor time, unless the name says otherwise. 0 if unknown."""
    with suppress(TypeError, ValueError, ArithmeticError):
        if re.search("/(?:real|manual)_time", name):
            return float(items_per_s)
        return float(items_per_s) * min(float(busy) / float(elapsed), 1)
    return 0.0


def _google_rows(found: Findings) -> Iterator[Row]:
    """The elapsed time, and not the processor's."""
    match found.json:
        case {"benchmarks": [*entries]}:
            for entry in entries:
                match entry:
                    case {"name": str(name), "real_time": time, "time_unit": str(unit)}:
                        number = "" if entry.get("error_occurred") or entry.get("skipped") else time
                        items_per_s = _elapsed_rate(
                            name, entry.get("items_per_second"), time, entry.get("cpu_time")
                        )
                        yield Row(
                            line_of(found, name), name, number, unit, repeats=True, items_per_s=items_per_s
                        )
        case _:
            for number, line in found.lines.items():
                if row := _GOOGLE.match(line):
                    repeats = found.lines.get(number - 1, "").startswith(f"{row[1]} ")
                    items_per_s = _elapsed_rate(row[1], _items_per_s(line), row[2], row[4])
                    yield Row(number, row[1], row[2], row[3], repeats=repeats, items_per_s=items_per_s)


def _google(found: Findings) -> Iterator[Row]:
    """A `_mean` row stands for its repetitions. The other statistics are no times of their own."""
    rows = list(_google_rows(found))
    averaged = {row.name.removesuffix("_mean") for row in rows if row.name.endswith("_mean")}
    for row in rows:
        statistic = _GOOGLE_STATISTIC.fullmatch(row.name)
        if statistic and statistic[2] == "mean":
            yield row._replace(says=_GOOGLE_SETTING.sub("", statistic[1]))
        elif not statistic and row.name not in averaged:
            yield row._replace(says=_GOOGLE_SETTING.sub("", row.name))


def _bssl(found: Findings) -> Iterator[Row]:
    for number, line in found.lines.items():
        if row := _BSSL.match(line):
            operation = _EPHEMERAL if row[2].startswith("ECDH ") else ""
            rate = Row(number, row[2], row[3], "ops/s", says=_BSSL_MEANINGS.get(row[2]), operation=operation)
            # A slow operation's rate has few digits, and its count and duration have more.
            if counted := re.match(r"Did ([1-9]\d{0,11}) .* in (\d{1,12})us", line):
                calls = int(counted[1])
                yield rate._replace(number=int(counted[2]) / calls, unit="us", calls=calls)
            else:
                yield rate


HARNESSES = (
    Harness("criterion", _criterion),
    Harness("cargo bench", _cargo),
    Harness("go test -bench", _go),
    Harness("Google Benchmark", _google),
    Harness("bssl speed", _bssl),
)
