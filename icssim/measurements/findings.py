"""What a reader finds in one file: its figures, and the rows that it had to skip."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from icssim.base.algorithms import algorithm_name, operation_name
from icssim.base.arrays import Floats
from icssim.base.errors import InputError
from icssim.base.units import LARGEST_QUANTITY, format_ms

ROUND_TRIP = "rtt"
IP, BLUETOOTH = "ping", "l2ping"
NUMBER = r"[-+]?(?:\d{1,20}(?:\.\d{1,20})?|inf|nan)"
BULK = "the bulk rate of a cipher, or of another hash than SHA-256"
UNKNOWN_ROW = "not an operation that icssim knows in this format"
DAMAGED = "the row is cut short or damaged"
NO_TIME = "no positive, finite time"
ONE_BLOCK_BYTES = 55  # the longest message that SHA-256 pads to one block

_BLOCK_BYTES = 64
_LONGEST_LINE = 400  # no tool's row is longer, and a bound keeps every pattern quick
_ITEMS_LISTED = 12
_AGREEMENT = 0.01
_JSON_START = re.compile(r'(?m)^[ \t]*(?=(?:\[\s*)?\{\s*")')
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
# What mail, serial monitors and loggers put before a line.
_PREFIX = re.compile(
    r"(?:\s*(?:>|\[[^\]]*\]:?|[A-Z] \(\d+\) \S+:|(?:[\d-]+[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?Z?(?: ->)?(?=\s)))*"
)


@dataclass(frozen=True, eq=False)
class Reading:
    """One operation's times in ms: raw samples, or the summary that a tool printed.

    The algorithm or the operation is empty while the file has not told it.
    """

    algorithm: str
    operation: str
    samples: Floats | None = None
    summary: dict[str, float] = field(default_factory=dict)
    """`mean`, alone or with `sd` or with `min` and `max`."""
    calls: int | None = None
    """How many calls the summary covers."""
    rounding: float = 0.0
    """By what share the printed digits may be off."""
    first: float | None = None
    """A first call that was timed apart from the samples."""
    warm: bool = False
    """Whether the first call is known to be none of the samples."""
    state: str | None = None
    line: int = 0
    provenance: str | None = None
    note: str | None = None
    source: str | None = None
    assumption: str | None = None
    """What was assumed to arrive at this figure."""
    written: str = ""
    """The row's name in the file, where people choose such names freely."""
    family: str = ""
    """The family that the name gives without a size, such as `rsa`."""
    doubt: str = ""
    """Why the name cannot be trusted, so that only `--row` takes the row."""
    has_unknown_words: bool = False

    @property
    def label(self) -> str:
        """The algorithm and the operation."""
        return f"{self.algorithm} {self.operation}".strip()

    @property
    def row(self) -> str:
        """The name by which `--row` finds it."""
        return self.written or self.label


class RoundedTime(NamedTuple):
    """A mean time as a tool printed it, and the share by which its rounding may be off."""

    ms: float
    rounding: float


def printed_time(text: str, unit_ms: float) -> RoundedTime | None:
    """The time that a printed number stands for, if it is positive and finite."""
    value = float(text)
    if not 0 < value * unit_ms <= LARGEST_QUANTITY:
        return None
    return RoundedTime(value * unit_ms, 0.5 * 10 ** int(Decimal(text).as_tuple().exponent) / value)


def printed_rate(text: str) -> RoundedTime | None:
    """The time that a number of operations a second stands for."""
    rate = printed_time(text, 1.0)
    return RoundedTime(1e3 / rate.ms, rate.rounding) if rate and 1e3 / rate.ms <= LARGEST_QUANTITY else None


def listed(items: Iterable[str], separator: str = ", ") -> str:
    """The first few of the distinct items, and how many more there are."""
    distinct = list(dict.fromkeys(items))
    more = len(distinct) - _ITEMS_LISTED
    return separator.join(distinct[:_ITEMS_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def _ranges(lines: Sequence[int]) -> Iterator[str]:
    start = lines[0]
    for line, following in zip(lines, [*lines[1:], -1], strict=True):
        if following != line + 1:
            yield f"{start}-{line}" if line > start else str(line)
            start = following


@dataclass
class Findings:
    """A file's text, how to read it, and what was read so far."""

    path: str
    text: str = ""
    clock_hz: float | None = None
    implementations: tuple[str, ...] = ()
    unit: str | None = None
    """That of a table's times which name none."""
    has_used_unit: bool = False
    formats: list[str] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    skipped: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    """By reason, each skipped row's line and what it holds."""
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    details: dict[str, str] = field(default_factory=dict)
    run_starts: list[int] = field(default_factory=list)
    """Lines at which the tool may have started anew."""
    sent: int = 0
    answered: int = 0
    payloads: set[int] = field(default_factory=set)
    """The sizes in bytes with which the round trips were measured, where the file tells them."""
    pinged_over: set[str] = field(default_factory=set)
    """`IP` or `BLUETOOTH`. A table of round trips does not tell."""

    @cached_property
    def lines(self) -> dict[int, str]:
        """The lines that hold anything, by number, without colour codes, quote marks and log prefixes."""
        numbered = enumerate(_COLOUR.sub("", self.text).replace("\xa0", " ").split("\n"), 1)
        bare = ((number, _PREFIX.sub("", line[:_LONGEST_LINE], count=1).strip()) for number, line in numbered)
        return {number: line for number, line in bare if line}

    @cached_property
    def json(self) -> Any:
        """The one JSON document in the text, which may have a code fence or a log around it, or None."""
        start = _JSON_START.search(self.text)
        try:
            document, end = json.JSONDecoder().raw_decode(self.text, start.end() if start else 0)
        except (ValueError, RecursionError):
            return None
        return None if _JSON_START.search(self.text, end) else document

    @property
    def has_damaged_json(self) -> bool:
        """Whether the text looks like JSON, but is not one whole document."""
        return self.json is None and _JSON_START.search(self.text) is not None

    def has(self, pattern: re.Pattern[str]) -> bool:
        """Whether any line holds the pattern."""
        return any(pattern.search(line) for line in self.lines.values())

    def skip(self, line: int, content: str, reason: str) -> None:
        """Record a row that is not used."""
        self.skipped.setdefault(reason, []).append((line, " ".join(content.split())[:120]))

    def warn(self, message: str, line: int | None = None) -> None:
        """Tell whoever imports the file."""
        warning = f"{self.path}{f', line {line}' if line else ''}: {message}"
        if warning not in self.warnings:
            self.warnings.append(warning)

    def caution(self, note: str, remedy: str) -> None:
        """Tell whoever imports the file, and also every result that uses the profile."""
        if note not in self.notes:
            self.notes.append(note)
            self.warn(f"{note} {remedy}")

    def error(self, message: str, line: int | None = None) -> InputError:
        """An error that names the file, and the line if there is one."""
        return InputError(f"{self.path}{f', line {line}' if line else ''}: {message}")

    def cycle_ms(self, line: int) -> float:
        """The length of a cycle, which only `--clock` can tell."""
        if self.clock_hz is None:
            raise self.error(
                "counts cycles and names no clock; give the board's, such as --clock 24MHz", line
            )
        self.details["clock"] = f"{self.clock_hz / 1e6:g} MHz"
        return 1e3 / self.clock_hz

    def add_mean(
        self,
        line: int,
        algorithm: str,
        operation: str,
        columns: Sequence[RoundedTime | None],
        *,
        calls: int | None = None,
        state: str | None = None,
        unknown: str = "",
        family: str = "",
    ) -> None:
        """Add a mean from the column with more digits.

        `unknown` names a row that only `--row` takes, or with its `family`, one that lacks only the key size.
        """
        algorithm, operation = algorithm_name(algorithm), operation_name(operation)
        usable = sorted((column for column in columns if column), key=lambda column: column.rounding)
        if not usable:
            self.skip(line, self.lines[line], NO_TIME)
            return
        best, other = usable[0], usable[-1]
        if abs(best.ms - other.ms) > max(best.ms, other.ms) * (best.rounding + other.rounding + _AGREEMENT):
            name = unknown or f"{algorithm} {operation}"
            self.warn(
                f"the two columns of {name} disagree: {format_ms(best.ms)} against "
                f"{format_ms(other.ms)}. The first has more digits and is used; run the benchmark again",
                line,
            )
        reading = Reading(algorithm, operation, None, {"mean": best.ms}, calls, best.rounding, state=state)
        doubt = UNKNOWN_ROW if unknown and not family else ""
        self.readings.append(replace(reading, line=line, written=unknown, doubt=doubt, family=family))

    def add_hash(
        self, line: int, rate: RoundedTime | None, unit_bytes: float, size: int = 0, state: str | None = None
    ) -> None:
        """Add SHA-256 of one block. `rate` is the time for `unit_bytes`, in messages of `size` if known."""
        if rate is None:
            self.skip(line, self.lines[line], NO_TIME)
            return
        note = None
        if not 0 < size <= ONE_BLOCK_BYTES:
            size = _BLOCK_BYTES
            note = "one block's share of a bulk rate; a single call also pays for its set-up"
        summary = {"mean": rate.ms * size / unit_bytes}
        reading = Reading("sha-256", "hash", None, summary, None, rate.rounding, state=state, line=line)
        self.readings.append(replace(reading, note=note, provenance=note and "derived"))

    def skip_reports(self) -> list[str]:
        """A sentence for each reason to skip, with the lines that it applied to."""
        reports = []
        for reason, rows in self.skipped.items():
            lines = listed(_ranges(sorted({line for line, _ in rows})))
            which = f"line {lines}" if len(set(rows)) == 1 else f"{len(set(rows)):,} rows, lines {lines}"
            reports.append(f"skipped {which} ({listed((content for _, content in rows), '; ')}): {reason}")
        return reports
