"""Where the rows are in JMH's table and in its JSON.

Parameters join the name, as in `Bench.sign/keyLength=2048`. A rate of several threads becomes one thread's
time, and a batch is divided by its size.
"""

import re
from collections.abc import Iterator

from icssim.measurements.findings import Findings
from icssim.measurements.readers.rows import Harness, Row, line_of

_MODES = ("avgt", "sample", "thrpt", "ss")  # the first of these is taken, if a benchmark has several
# JMH never groups digits, so a comma is decimal. A name with a colon is a percentile or a profiler's row.
_ROW = re.compile(
    rf"([\w.$]+)\s+((?:\S+\s+)*?)({'|'.join(_MODES)})\s+(?:\d+\s+)?(\d{{1,15}}[.,]\d{{1,9}})\s.*?"
    r"(?<!\S)(ops/\w+|\w+/op)$"
)
_THREADS = re.compile(r"# Threads: (\d{1,4}) thread")
_BATCH = re.compile(r"# Measurement: .*?(?:(\d{1,9}) calls per op)?$")


def _row(line: int, benchmark: str, parameters: list[str], score: str, unit: str, threads: int) -> Row:
    name = "/".join([benchmark, *parameters])
    return Row(line, name, score, unit, workers=threads if unit.startswith("ops/") else 1)


def _from_json(found: Findings) -> Iterator[tuple[str, Row]]:
    for entry in found.json:
        match entry:
            case {
                "benchmark": str(benchmark),
                "mode": str(mode),
                "primaryMetric": {"score": score, "scoreUnit": str(unit)},
            } if mode in _MODES:
                given, threads = entry.get("params") or {}, entry.get("threads", 1)
                if not isinstance(given, dict) or not isinstance(threads, int) or not 0 < threads < 10_000:
                    continue
                parameters = [f"{key}={value}" for key, value in given.items()]
                row = _row(line_of(found, benchmark), benchmark, parameters, str(score), unit, threads)
                if isinstance(batch := entry.get("measurementBatchSize", 1), int) and batch > 0:
                    yield mode, row._replace(repeats=True, batch=batch)


def _from_text(found: Findings) -> Iterator[tuple[str, Row]]:
    keys: list[str] = []
    threads = {int(count[1]) for line in found.lines.values() if (count := _THREADS.match(line))}
    batches = {int(size[1] or 1) or 1 for line in found.lines.values() if (size := _BATCH.match(line))}
    for number, line in found.lines.items():
        if re.match(r"Benchmark\s.*\bMode\b", line):
            keys = re.findall(r"\((\S+)\)", line)
        elif row := _ROW.match(line):
            if len(batches) > 1 or (len(threads) > 1 and row[3] == "thrpt"):
                varying = (
                    "a score is that of a batch, whose size"
                    if len(batches) > 1
                    else "a rate sums its threads, whose number"
                )
                found.skip(number, row[1], f"{varying} varies; save it with -rf json")
                continue
            cells = row[2].split()
            named = zip(keys if len(keys) == len(cells) else ["parameter"] * len(cells), cells, strict=True)
            values = [f"{key}={cell}" for key, cell in named if cell != "N/A"]
            result = _row(number, row[1], values, row[4].replace(",", "."), row[5], max(threads | {1}))
            yield row[3], result._replace(batch=max(batches | {1}))


def _rows(found: Findings) -> Iterator[Row]:
    rows = list(_from_json(found) if isinstance(found.json, list) else _from_text(found))
    ranked = sorted(rows, key=lambda pair: _MODES.index(pair[0]), reverse=True)
    best_mode = {row.name: mode for mode, row in ranked}
    for mode, row in rows:
        if mode != best_mode[row.name]:
            found.skip(row.line, f"{row.name} {mode}", "the same benchmark in another mode")
            continue
        if mode == "ss" and row.batch == 1:
            found.caution(
                "JMH's single shots time a cold call, or a whole batch if a batch size was set.",
                "For a usual call, run it with -bm avgt",
            )
        yield row


JMH = Harness("JMH", _rows)
