"""`openssl speed`: its tables, the records of `-mr`, and the sums of `-multi`.

Of a row's seconds and its rate, the one with more digits is used. RSA's encrypt and decrypt columns are not.
The command divides by processor time, which omits the wait for an accelerator; only `Doing` lines show that.
"""

import re
from collections import Counter
from statistics import median

from icssim.base.algorithms import algorithm_name, lookup
from icssim.measurements.findings import (
    BULK,
    DAMAGED,
    NUMBER,
    UNKNOWN_ROW,
    Findings,
    RoundedTime,
    printed_rate,
    printed_time,
)
from icssim.measurements.readers import openssl_progress

NAME = "openssl speed"

# Other tools print much the same table, so a row must also be labelled as openssl labels it.
_LABEL = r"[rd]sa \d+ bits?|\d+ bits? \w+(?: \(\S+\))?|[\w+-]{1,60}"
_RATE = r"(?:\d{1,20}\.\d|[-+]?inf|-?nan)"
_ROW = re.compile(rf"({_LABEL})((?: {NUMBER}s){{1,4}})((?: {_RATE}){{1,4}})")
_HEADER = re.compile(r"(?:(?:sign|verify|op|keygen|enc|dec)[a-z./]* +)+[a-z.]+/s$")
_RECORD = re.compile(r"\+F(\d{0,2}):(\d{1,3}):(.+)")
_NAMED_COUNT = re.compile(r"\+R(17|20):(\d{1,12}):([^:]+):(\d{1,6}\.\d+)$")
_BULK_ROW = re.compile(r"(\S.{0,60}?)(?: (?:\d+\.\d\dk|0\.00)){1,8}")
_VERSION = re.compile(r"(?:version: |(?:Open|Libre)SSL )(\d\S*)")
_SIZES = re.compile(r"type(?: \d+ bytes)+|\+H(?::\d+)+")
_SIGNS = re.compile(
    r"^\+F\d*:\d+:|^Got: \+F|\bbits? .*\ds +\d|sign/s +verify/s|encaps/s +decaps/s|op +op/s"
    r"|1000s of bytes per|^Doing .* for \d+s|^type +\d+ bytes"
)

_USUAL_COLUMNS = {1: ["op"], 2: ["sign", "verify"], 4: ["sign", "verify", "encrypt", "decrypt"]}
_OPERATIONS = {"sign": "create", "signs": "create", "verify": "verify", "keygen": "keygen", "op": "agree"}
_OPERATIONS |= {"encaps": "encapsulate", "decaps": "decapsulate"}
# `-mr` gives a curve's place in this list, from which a build may lack the binary curves.
_PRIME = [f"P-{bits}" for bits in (160, 192, 224, 256, 384, 521)]
_BINARY = [f"{kind}-{bits}" for kind in "KB" for bits in (163, 233, 283, 409, 571)]
_BRAINPOOL = [f"brainpoolP{bits}{kind}1" for bits in (256, 384, 512) for kind in "rt"]
_BY_SIZE = {("4", "253"): "ed25519", ("4", "456"): "ed448", ("5", "253"): "x25519", ("5", "448"): "x448"}


def recognises(found: Findings) -> bool:
    """Whether the file has a header, a row or a record of the command."""
    return found.has(_SIGNS)


def read(found: Findings) -> None:
    """Read the tables or records, or else the lines that report the progress."""
    reader = _Reader(found)
    for number, line in found.lines.items():
        reader.read_line(number, " ".join(line.split()))
    if reader.workers != 1 and not reader.has_results and found.readings:
        raise found.error("the workers of -multi are listed after their table; give the output in its order")
    openssl_progress.check(found)
    if not reader.has_any_results:
        openssl_progress.read(found)


def _algorithm(label: str) -> str:
    """From `rsa 2048 bits`, `256 bits ecdsa (nistp256)`, `2048 bits ffdh` or a bare name."""
    if curve := re.search(r"\((\S+)\)$", label):
        return algorithm_name(curve[1].removeprefix("Curve"))
    if group := re.fullmatch(r"(\d+) bits? ffdh", label):
        return f"dh-{group[1]}"
    return algorithm_name(label)


def _curve(record: str, place: int, bits: str) -> str | None:
    for curves in (_PRIME + _BINARY + _BRAINPOOL, _PRIME + _BRAINPOOL):
        if place < len(curves) and re.findall(r"\d{3}", curves[place]) == [bits]:
            return curves[place]
    return _BY_SIZE.get((record, bits))


def _records_hold_seconds(found: Findings) -> bool:
    """Old versions record seconds where newer ones record rates, and `-mr` prints no version."""
    pattern = re.compile(r"\+F([2-5]):\d+:\d+:(\d+\.\d+):(\d+\.\d+)")
    records = [record for line in found.lines.values() if (record := pattern.match(line))]
    for record in records:
        if record[1] == "2" and float(record[2]) and float(record[3]):
            return float(record[3]) < float(record[2])  # RSA verifies faster than it signs
    return bool(records) and median(float(record[2]) for record in records) < 1


class _Reader:
    def __init__(self, found: Findings) -> None:
        self.found = found
        self.seconds = _records_hold_seconds(found)
        self.columns: list[str] = []
        self.workers: int | None = 1
        self.sizes: list[int] = []
        self.has_results = self.has_any_results = False
        self.in_own_table: set[str] = set()
        self.named_rates: Counter[tuple[str, str]] = Counter()

    def read_line(self, number: int, line: str) -> None:
        if re.search(r"\bopenssl(?:\.exe)?\"? speed\b", line):
            self.start(number)
            self.read_command(line)
        elif worker := re.match(r"Forked child (\d{1,4})$|Got: .* from (\d{1,4})$", line):
            self.start(number)
            self.workers = max(self.workers or 1, int(worker[1] or worker[2]) + 1)
        elif version := _VERSION.match(line):
            self.start(number)
            self.found.details["library"] = f"{'LibreSSL' if 'Libre' in line else 'OpenSSL'} {version[1]}"
        elif line.startswith(("Doing ", "+DT")):
            self.start(number)
        elif (count := _NAMED_COUNT.match(line)) and float(count[4]):
            self.named_rates[count[1], count[3]] += round(1e3 * int(count[2]) / float(count[4]))
        elif _HEADER.match(line):
            self.columns = [word for word in line.split() if not word.endswith("/s")]
        elif _SIZES.fullmatch(line):
            self.sizes = [int(size[:9]) for size in re.findall(r"\d+", line)]
        elif record := _RECORD.match(line):
            self.read_record(number, record[1], int(record[2]), record[3].split(":"))
        elif row := _ROW.fullmatch(line):
            self.read_row(number, row[1], row[2].replace("s", "").split(), row[3].split())
        elif row := _BULK_ROW.fullmatch(line):
            self.read_bulk(number, row[1], re.findall(r"(\d+\.\d\d)k?", line[len(row[1]) :]), 1000)
        elif re.search(r"\d\.\d+s\b", line) and " in " not in line:
            self.found.skip(number, line, f"{DAMAGED}, or is another tool's")
        self.has_any_results |= self.has_results

    def read_command(self, line: str) -> None:
        self.workers = 1
        if multi := re.search(r"-multi[ =](\d{1,4}\b)?", line):
            self.workers = int(multi[1]) if multi[1] else None
        if jobs := re.search(r"-async_jobs[ =](\S+)", line):
            self.found.caution(
                f"Times are the throughput of {jobs[1]} jobs at once (-async_jobs), not one call's time.",
                "A single call may take that many times as long; run openssl speed without the flag",
            )

    def start(self, number: int) -> None:
        """What comes before a run's results ends the run before it."""
        if self.has_results:
            self.found.run_starts.append(number)
            self.workers, self.has_results = 1, False
            self.named_rates.clear()
            self.in_own_table.clear()

    def read_bulk(self, number: int, name: str, rates: list[str], unit_bytes: int) -> None:
        """Of SHA-256, the shortest message is taken, which is as a rule one block."""
        self.has_results = True
        if algorithm_name(name) != "sha-256":
            self.found.skip(number, name, BULK)
        elif len(rates) != len(self.sizes):
            self.found.skip(number, name, f"{DAMAGED}, or lacks the header with the messages' lengths")
        else:
            rate = self.of_one(number, printed_rate(rates[0]))
            self.found.add_hash(number, rate, unit_bytes, self.sizes[0])

    def read_row(self, number: int, label: str, seconds: list[str], rates: list[str]) -> None:
        self.has_results = True
        columns = self.columns if len(self.columns) == len(seconds) else _USUAL_COLUMNS.get(len(seconds))
        is_known = " " in label or lookup(label).size
        is_cut_to_one = len(seconds) == 1 and "dh" not in label.lower() and self.columns != ["op"]
        if len(seconds) != len(rates) or is_cut_to_one:
            self.found.skip(number, label, DAMAGED)
        elif columns is None or not (is_known or columns is self.columns):
            self.found.skip(number, label, "only the table's header tells what its columns are; include it")
        else:
            times = {
                _OPERATIONS[column]: [printed_rate(rate), printed_time(second, 1e3)]
                for column, second, rate in zip(columns, seconds, rates, strict=True)
                if column in _OPERATIONS
            }
            self.add(number, _algorithm(label), times)

    def read_record(self, number: int, record: str, place: int, fields: list[str]) -> None:
        self.has_results = True
        values = [field for field in fields if re.fullmatch(r"\d{1,20}\.\d{6}|-?inf|-?nan", field)]
        bits, label, operations = fields[0], None, ["create", "verify"]
        if not record:
            self.read_bulk(number, bits, [rate for rate in fields if re.fullmatch(r"\d+\.\d\d", rate)], 1)
            return
        if len(values) == len(fields) == 3:
            self.read_unnamed_record(number, values)
            return
        if record in ("2", "3") and bits.isdigit():
            label = f"{'rsa' if record == '2' else 'dsa'}-{bits}"
        elif record in ("4", "5"):
            label, operations = _curve(record, place, bits), operations if record == "4" else ["agree"]
        elif len(fields) == 4 and fields[1][:1].isalpha():
            label = fields[1].removeprefix("Curve")
        elif record in ("7", "8") and bits.isdigit():
            label, operations = f"dh-{bits}", ["agree"]
        if not label or len(values) < 2:
            self.found.skip(number, self.found.lines[number], UNKNOWN_ROW)
            return
        times = [[printed_time(value, 1e3) if self.seconds else printed_rate(value)] for value in values]
        self.add(number, algorithm_name(label), dict(zip(operations, times, strict=False)))

    def read_unnamed_record(self, number: int, rates: list[str]) -> None:
        """Such a record has no name; the count that gives its last rate has."""
        gaps = {key: abs(rate / 1e3 - float(rates[2])) for key, rate in self.named_rates.items()}
        nearest = min(gaps, key=lambda key: gaps[key], default=None)
        if nearest is None or not gaps[nearest] <= 0.01 * float(rates[2]):
            reason = "-mr names this algorithm only on standard error; save the output with 2>&1"
            self.found.skip(number, self.found.lines[number], reason)
            return
        del self.named_rates[nearest]
        operations = ("encapsulate", "decapsulate") if nearest[0] == "17" else ("create", "verify")
        times = [[printed_rate(rate)] for rate in rates]
        self.add(number, algorithm_name(nearest[1]), dict(zip(("keygen", *operations), times, strict=True)))

    def of_one(self, number: int, time: RoundedTime | None) -> RoundedTime | None:
        """One worker's time, from that which the sum of all workers gives."""
        if self.workers is None:
            raise self.found.error(
                "-multi sums its workers, and their number is missing; include the `Forked child` lines",
                number,
            )
        note = f"Times are those of one of {self.workers} workers that ran at once (openssl speed -multi)."
        if self.workers > 1 and note not in self.found.notes:
            self.found.notes.append(note)
        return time and RoundedTime(time.ms * self.workers, time.rounding)

    def add(self, number: int, algorithm: str, times: dict[str, list[RoundedTime | None]]) -> None:
        if _is_under_another_header(algorithm, times):
            self.found.skip(number, algorithm, "these times do not fit the header above them")
            return
        if "encapsulate" in times and lookup(algorithm).signature_bytes:
            times.pop("keygen", None)  # the table of signatures has it too
        elif "keygen" in times and algorithm in self.in_own_table:
            self.found.skip(
                number, algorithm, "signing and verifying repeat an earlier table; only keygen is used"
            )
            times = {"keygen": times["keygen"]}
        elif "create" in times and "keygen" not in times:
            self.in_own_table.add(algorithm)
        for operation, columns in times.items():
            self.found.add_mean(number, algorithm, operation, [self.of_one(number, each) for each in columns])


def _is_under_another_header(algorithm: str, times: dict[str, list[RoundedTime | None]]) -> bool:
    """RSA stands in two tables of one shape. Its private operation is always the slower one."""
    ms = {operation: columns[0].ms for operation, columns in times.items() if columns[0]}
    private, public = ms.get("create", ms.get("decapsulate")), ms.get("verify", ms.get("encapsulate"))
    if lookup(algorithm).family != "rsa" or "keygen" not in times or private is None or public is None:
        return False
    return private < public
