"""What a reader finds in one file: its figures, and the rows that it had to skip."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from icssim.base.algorithms import algorithm_name, operation_name
from icssim.base.arrays import Floats
from icssim.base.errors import InputError
from icssim.base.units import LARGEST_QUANTITY, format_ms

ROUND_TRIP = "rtt"
NUMBER = r"[-+]?(?:\d{1,20}(?:\.\d{1,20})?|inf|nan)"
BULK = "a hash, cipher or other bulk rate, not a public-key operation"
ENCAPSULATION = "key encapsulation, not a signature"
UNKNOWN_ROW = "not a signature or key agreement that icssim knows in this format"
NO_TIME = "no positive, finite time"

_LONGEST_LINE = 400  # no tool's row is longer, and a bound keeps every pattern quick
_ITEMS_LISTED = 12
_AGREEMENT = 0.01
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
# What mail, serial monitors and loggers put before a line.
_PREFIX = re.compile(
    r"(?:\s*(?:>|\[[^\]]*\]:?|[A-Z] \(\d+\) \S+:|(?:[\d-]+[T ])?\d\d:\d\d:\d\d(?:\.\d+)?Z?(?: ->)?(?=\s)))*"
)


@dataclass(frozen=True, eq=False)
class Reading:
    """One operation's times in ms: raw samples, or the summary that a tool printed."""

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

    @property
    def label(self) -> str:
        return f"{self.algorithm} {self.operation}".strip()


class Printed(NamedTuple):
    """A mean time as a tool printed it, and the share by which its rounding may be off."""

    ms: float
    rounding: float


def printed_time(text: str, unit_ms: float) -> Printed | None:
    value = float(text)
    if not 0 < value * unit_ms <= LARGEST_QUANTITY:
        return None
    return Printed(value * unit_ms, 0.5 * 10 ** int(Decimal(text).as_tuple().exponent) / value)


def printed_rate(text: str) -> Printed | None:
    """The time that a number of operations a second stands for."""
    rate = printed_time(text, 1.0)
    return Printed(1e3 / rate.ms, rate.rounding) if rate and 1e3 / rate.ms <= LARGEST_QUANTITY else None


def listed(items: Iterable[str], separator: str = ", ") -> str:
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
    formats: list[str] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    skipped: dict[str, dict[int, str]] = field(default_factory=dict)
    """By reason, what each skipped line holds."""
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    details: dict[str, str] = field(default_factory=dict)
    run_starts: list[int] = field(default_factory=list)
    """Lines at which the tool may have started anew."""
    sent: int = 0
    answered: int = 0

    @cached_property
    def lines(self) -> dict[int, str]:
        """The lines that hold anything, by number, without colour codes, quote marks and log prefixes."""
        numbered = enumerate(_COLOUR.sub("", self.text).replace("\xa0", " ").split("\n"), 1)
        bare = ((number, _PREFIX.sub("", line[:_LONGEST_LINE], count=1).strip()) for number, line in numbered)
        return {number: line for number, line in bare if line}

    def has(self, pattern: re.Pattern[str]) -> bool:
        return any(pattern.search(line) for line in self.lines.values())

    def skip(self, line: int, content: str, reason: str) -> None:
        self.skipped.setdefault(reason, {})[line] = " ".join(content.split())[:60]

    def warn(self, message: str, line: int | None = None) -> None:
        self.warnings.append(f"{self.path}{f', line {line}' if line else ''}: {message}")

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"{self.path}{f', line {line}' if line else ''}: {message}")

    def cycle_ms(self, line: int) -> float:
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
        columns: Sequence[Printed | None],
        *,
        calls: int | None = None,
        state: str | None = None,
    ) -> None:
        """Add a mean from whichever of its columns has more digits."""
        algorithm, operation = algorithm_name(algorithm), operation_name(operation)
        usable = sorted((column for column in columns if column), key=lambda column: column.rounding)
        if not usable:
            self.skip(line, self.lines[line], NO_TIME)
            return
        best, other = usable[0], usable[-1]
        if abs(best.ms - other.ms) > max(best.ms, other.ms) * (best.rounding + other.rounding + _AGREEMENT):
            self.warn(
                f"the two columns of {algorithm} {operation} disagree: {format_ms(best.ms)} against "
                f"{format_ms(other.ms)}. The first has more digits and is used; run the benchmark again",
                line,
            )
        summary = {"mean": best.ms}
        self.readings.append(
            Reading(algorithm, operation, None, summary, calls, best.rounding, state=state, line=line)
        )

    def skip_reports(self) -> list[str]:
        """A sentence for each reason to skip, with the lines that it applied to."""
        reports = []
        for reason, rows in self.skipped.items():
            lines = listed(_ranges(sorted(rows)))
            which = f"line {lines}" if len(rows) == 1 else f"{len(rows):,} rows, lines {lines}"
            reports.append(f"skipped {which} ({listed(rows.values(), '; ')}): {reason}")
        return reports
