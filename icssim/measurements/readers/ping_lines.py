"""What one line of a ping says. The patterns go by numbers and punctuation, which every language shares.

None is tied to the start of a line, so a log may put anything before it.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from icssim.base.units import TIME_UNITS

IPV4 = r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\d)"
ADDRESS = re.compile(rf"{IPV4}|(?<![\w:])(?=[\w:]*::|(?:\w{{1,4}}:){{5}})[\dA-Fa-f:]{{3,39}}")
FAILURE = re.compile(
    r"(?i)(?<![\w.-])(?:timed? ?out|unreachable|no (?:response|route)|exceeded|expired|refused|closed"
    r"|failure|failed|prohibited)(?![\w=-]|\.\w)"
)
_DECIMAL = r"\d{1,9}(?:[.,]\d{1,9})?"
_WORD = r"[^\x00-\x7f]{1,6}"  # a translated `ms`
_PARTS = r"(?:\d{1,4}(?:s|ms|us)){1,3}"  # RouterOS 7 writes 1ms250us
_TIME = rf"{_PARTS}|{_DECIMAL} ?(?:[muµ]s(?:ec)?|sec)"
# Of a reply's fields, only the time has a unit, which Spanish Windows cuts to `m`.
_REPLY_TIME = re.compile(
    rf"((?<!interval)(?<!timeout)=|<|\bid \d+ time) ?({_TIME}|{_DECIMAL}m(?= TTL))(?![\w/])"
)
# A translated unit is told from the next field's name by its place.
_TRANSLATED_TIMES = (
    re.compile(rf"([=<]) ?({_DECIMAL}(?:{_WORD}$| ?{_WORD}(?= TTL)))"),
    re.compile(rf"(?:(?i:ttl|hlim)|=\d+ [^=]+)=\d+ [^=]+(=)({_DECIMAL} ?{_WORD})(?= ?\(|$)"),
)
# RouterOS prints a table: the request's number, the host, the size, the TTL, the time and any fault.
_ROUTER_ROW = re.compile(
    rf"(?<!\S)(?P<number>\d{{1,9}}) (?:(?:{ADDRESS.pattern}) ?)?"
    rf"(?:\d+ (?:\d+ )?(?P<time>{_PARTS})(?: |$))?(?P<status>[a-zA-Z][a-zA-Z .]*)?$"
)
_NUMBERED = r"(?i:seq(?:uence)?(?:_?n[ou]m?)?[= ]|_req=|\bid |\brequest )"
_FIELD = re.compile(r"(?<!\S)(?!(?i:ttl|hlim)=)([^\s=]+=)(\d{1,9})(?= [^\s=]+=)")
_PERCENT = re.compile(rf"(?<![\w.,])({_DECIMAL}) ?%|(?<!\S)%({_DECIMAL})")  # the second is Turkish
# A number that stands alone, and so is no part of a date, an address or `+2 errors`.
_COUNT = re.compile(r"(?:(?<![\w.:/+\[-])|(?<=\^C)|(?<=[^\x00-\x7f]))\d{1,9}(?![.,:/ -]?\d|[\]%])")
_WINDOWS_TOTALS = re.compile(r"= (\d{1,9})[^\d=]+= (\d{1,9})[^\d=]+= (\d{1,9})(?![\w.])")
_CISCO_TOTALS = re.compile(r"\d percent \((\d{1,9})/(\d{1,9})\)")
_SLASHED_RANGE = re.compile(rf"[=:] ?({_DECIMAL})/({_DECIMAL})/({_DECIMAL})(?:/[\d.,]+|/nan)? ?(\w*)")
_NAMED_TIME = re.compile(rf"[=:] ?({_TIME}|{_DECIMAL} ?{_WORD})(?![\w/])")


class Reply(NamedTuple):
    """An answer to one request."""

    line: int
    ms: float
    is_bound: bool
    host: str


class Totals(NamedTuple):
    """What a summary counts."""

    sent: int
    received: int
    counts_errors: bool = False
    """Windows counts an "unreachable" as received."""


class Range(NamedTuple):
    """A summary's times in ms."""

    min: float
    mean: float
    max: float


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _ms(time: str) -> float:
    parts = re.findall(rf"({_DECIMAL}) ?(\D*)", time)
    return sum(_number(value) * TIME_UNITS.get(unit, 1.0) for value, unit in parts)


def _router_row(line: str) -> re.Match[str] | None:
    row = None if "=" in line or "%" in line else _ROUTER_ROW.search(line)
    has_time = row and row["time"] and ADDRESS.search(row[0])
    return row if has_time or (row and FAILURE.search(row["status"] or "")) else None


def reply(number: int, line: str) -> Reply | None:
    """The reply on a line. A time of 0 is a bound, as `<1ms` is."""
    times = _REPLY_TIME.findall(line)
    for form in _TRANSLATED_TIMES:
        times = times or form.findall(line)
    if (row := _router_row(line)) and row["time"] and row["status"] in (None, "echo reply"):
        times = [("=", row["time"])]
    if len(times) != 1:
        return None
    hosts, (sign, time) = ADDRESS.findall(line), times[0]
    if FAILURE.search(line) or not (hosts or re.search(r"(?i)icmp_seq| ttl=", line)):
        return None
    return Reply(number, _ms(time) or 1.0, sign == "<" or not _ms(time), "".join(hosts[-1:]))


def numbering(replies: Sequence[str]) -> re.Pattern[str]:
    """The pattern of a request's number. Under a translated name, it is the field that keeps rising."""
    fields: dict[str, list[int]] = {}
    for line in replies:
        for name, value in _FIELD.findall(line):
            fields.setdefault(name, []).append(int(value))
    name = _NUMBERED
    if not any(re.search(rf"{name}\d", line) for line in replies):
        for field, values in fields.items():
            rises = sum(later > earlier for earlier, later in pairwise(values))
            if 2 * rises >= len(values):
                name = re.escape(field)
    return re.compile(rf"{name}(\d{{1,9}})")


def request(line: str, numbered: re.Pattern[str]) -> int | None:
    """The number of the request that a line speaks of."""
    if numbers := numbered.findall(line):
        return int(numbers[-1])
    row = _router_row(line)
    return int(row["number"]) if row else None


def percent(line: str) -> float | None:
    """The last percentage on a line."""
    shares = _PERCENT.findall(line)
    return _number("".join(shares[-1])) if shares else None


def _count_of(words: str, text: str) -> int | None:
    count = re.search(rf"(?i)\b(?:{words}) ?[:=] ?(\d{{1,9}})\b(?! bytes)", text)
    count = count or re.search(rf"(?i)\b(\d{{1,9}}) (?:packet\S* )?(?:{words})\b", text)
    return int(count[1]) if count else None


def totals(line: str, above: Sequence[str] = ()) -> Totals | None:
    """The counts of a summary that ends on this line, and may start on the two lines `above`.

    They are the numbers before the loss, if the loss bears them out. With no loss, only English is read.
    """
    if cisco := _CISCO_TOTALS.search(line):
        return Totals(int(cisco[2]), int(cisco[1]))
    if windows := _WINDOWS_TOTALS.search(line):
        sent, received, lost = map(int, windows.groups())
        return Totals(sent, received, counts_errors=True) if sent == received + lost else None
    if (loss := percent(line)) is None:
        sent_in_words = _count_of("sent|transmitted", " ".join([*above[-1:], line]))
        received_in_words = _count_of("received", line)
        if sent_in_words and received_in_words is not None:
            return Totals(sent_in_words, received_in_words)
        return None
    own = _COUNT.findall(line[: [*_PERCENT.finditer(line)][-1].start()])
    earlier = [count for each in above for count in _COUNT.findall(each)[-1:]]
    for counts in (own[-3:], own[-2:], earlier[-1:] + own[-2:], earlier):
        if len(counts) < 2:
            continue
        sent, received, *lost_ones = map(int, counts)
        adds_up = lost_ones in ([], [sent - received]) and (received <= sent or counts == own[-2:])
        if sent and adds_up and abs(100 * max(sent - received, 0) / sent - loss) < 1:
            return Totals(sent, received)
    return None


def time_range(line: str) -> Range | None:
    """A summary's three times. The mean is the one in the middle, whatever their names and order."""
    if (slashed := _SLASHED_RANGE.search(line)) and not re.search("ewma|median", line[: slashed.start()]):
        unit = slashed[4] or "".join(re.findall(r"\(([mu]s)(?:ec)?\)", line)[-1:])
        times = [_ms(value + unit) for value in slashed.groups()[:3]]
        is_in_order = times == sorted(times) or "max/av" in line.lower()
        if is_in_order and (unit in TIME_UNITS or not unit.isascii()):
            return Range(*sorted(times))
    named = _NAMED_TIME.findall(line)
    return Range(*sorted(map(_ms, named))) if len(named) == 3 else None
