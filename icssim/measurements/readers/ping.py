"""`ping` and `l2ping`. The patterns go by numbers and punctuation, which every language shares.

Times come from the reply lines: summaries count duplicates, and Windows counts an "unreachable" as received.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from icssim.base.units import TIME_UNITS, format_ms
from icssim.measurements.findings import BLUETOOTH, IP, ROUND_TRIP, Findings, Reading

NAME = "ping"

_IPV4 = r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\d)"
_ADDRESS = re.compile(rf"{_IPV4}|::|(?:(?<![\dA-Fa-f])[\dA-Fa-f]{{1,4}}:){{5}}")
_DECIMAL = r"\d{1,9}(?:[.,]\d{1,9})?"
# Of a reply's fields, only the time has a unit, which Spanish Windows cuts to `m`.
_TIME = re.compile(rf"(=|<|\bid \d+ time) ?({_DECIMAL}) ?([mu]s(?:ec)?|sec|m(?= TTL))(?![^\s,;)])")
# A translated unit is told from the next field's name by its place.
_WORD = r"[^\x00-\x7f]{1,6}"
_TRANSLATED_TIMES = (
    re.compile(rf"([=<]) ?({_DECIMAL})({_WORD}$| ?{_WORD} TTL)"),
    re.compile(rf"(?:ttl|hlim)=\d+ [^=]+(=)({_DECIMAL}) ({_WORD})(?!\S)"),
)
_SEQUENCE = re.compile(r"(?:(seq[= ]|_req=)|\bid )(\d{1,9})")
_FLAG = re.compile(r"\([^()]*[!\uff01]\)")
_TOTALS = re.compile(rf"\D*(\d{{1,9}})[^\d/=%]+(\d{{1,9}})[^\d/].*?(?<![\d.,])({_DECIMAL}) ?%")
_WINDOWS_TOTALS = re.compile(r"[:\uff1a][^\d=]*= ?(\d{1,9})[^\d=]+= ?(\d{1,9})[^\d=]+= ?(\d{1,9})")
_WINDOWS_ERROR = re.compile(rf"{_IPV4}[^:\uff1a\d]*[:\uff1a] ?[^\s\d]")
_RANGE = re.compile(rf"= ({_DECIMAL})/({_DECIMAL})/({_DECIMAL})\S* (?:ms|[^\x00-\x7f])")
_L2PING = re.compile(r"\bid \d+ time\b")
# A reply starts with its length, or on Windows gives its payload. The first line may give that too.
_LENGTH = re.compile(r"(\d{1,5}) [^\d\s]")
_PAYLOAD = re.compile(r"=(\d{1,5}) [^\d=<]+[=<].*TTL=|^PING .* (\d{1,5})(?:\(\d+\)| data bytes)")
_ICMP_HEADER_BYTES = 8
_SEQUENCES_REMEMBERED = 1_000  # the numbers wrap around in a long run


class _Reply(NamedTuple):
    line: int
    ms: float
    is_bound: bool


@dataclass
class _Run:
    """The lines up to one summary, or up to the next start."""

    replies: list[_Reply] = field(default_factory=list)
    places: dict[int, int] = field(default_factory=dict)
    """Where the reply to each request stands among the replies."""
    sequences: list[int] = field(default_factory=list)
    others: list[int] = field(default_factory=list)
    errors: int = 0
    sent: int | None = None
    received: int = 0

    def count_sent(self) -> int:
        """Without a summary, go by the sequence numbers, or by the lines that stand in for a reply."""
        if self.sent is not None:
            return self.sent
        if self.sequences:
            return max(self.sequences) - min(self.sequences) + 1
        return len(self.replies) + sum(
            self.replies[0].line < at < self.replies[-1].line for at in self.others
        )

    def add(self, reply: _Reply, request: int | None) -> _Reply | None:
        """Keep the quickest reply to each request, and return a duplicate."""
        place = self.places.get(request) if request is not None else None
        if place is not None and len(self.replies) - place <= _SEQUENCES_REMEMBERED:
            self.replies[place], duplicate = sorted([self.replies[place], reply], key=lambda each: each.ms)
            return duplicate
        if request is not None:
            self.places[request] = len(self.replies)
        self.replies.append(reply)
        return None


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _reply(number: int, line: str) -> _Reply | None:
    times = _TIME.findall(line) or [time for form in _TRANSLATED_TIMES for time in form.findall(line)]
    if len(times) != 1 or not (_ADDRESS.search(line) or "icmp_seq" in line or " TTL=" in line):
        return None
    sign, value, unit = times[0]
    return _Reply(number, _number(value) * TIME_UNITS.get(unit, 1.0), sign == "<")


def _totals(line: str) -> tuple[int, int, bool] | None:
    """A summary's requests and replies, if its loss bears them out, and whether Windows printed it."""
    if _ADDRESS.search(line):
        return None
    if totals := _WINDOWS_TOTALS.search(line):
        sent, received, lost = map(int, totals.groups())
        return (sent, received, True) if sent == received + lost else None
    if totals := _TOTALS.match(line):
        sent, received = int(totals[1]), int(totals[2])
        if sent and abs(100 * max(sent - received, 0) / sent - _number(totals[3])) <= 1:
            return sent, received, False
    return None


def recognises(found: Findings) -> bool:
    """Whether the file has a reply."""
    return any(_reply(number, " ".join(line.split())) for number, line in found.lines.items())


def has_started(found: Findings) -> bool:
    """A ping with no replies shows only in its first or last lines, which a board's log may have too."""
    lines = found.lines.values()
    has_summary = any(map(_RANGE.search, lines)) and any(map(_totals, lines))
    return has_summary or any(
        re.search(r"(?i)^[^$#>]*\bping", line) and _ADDRESS.search(line) for line in lines
    )


def _runs(found: Findings) -> list[_Run]:
    runs = [_Run()]
    for number, written in found.lines.items():
        line, run = " ".join(written.split()), runs[-1]
        reply, sequence = _reply(number, line), _SEQUENCE.search(line)
        if reply and _FLAG.search(line):
            found.skip(number, " ".join(_FLAG.findall(line)), "a duplicate or damaged reply")
            continue
        if sequence:
            run.sequences.append(int(sequence[2]))
        if reply:
            # l2ping's numbers start again after a few dozen requests, and it prints no duplicates.
            if duplicate := run.add(reply, int(sequence[2]) if sequence and sequence[1] else None):
                found.skip(duplicate.line, found.lines[duplicate.line], "a duplicate or damaged reply")
        elif not sequence and (totals := _totals(line)):
            run.sent, run.received = totals[0], totals[1] - run.errors * totals[2]
            runs.append(_Run())
        elif line.startswith("PING ") and run.replies:
            runs.append(_Run())
        else:
            run.others.append(number)
            run.errors += bool(_WINDOWS_ERROR.search(line))
    return [run for run in runs if run.replies or run.sent]


def read(found: Findings) -> None:
    """Read the round trips and the loss."""
    runs = _runs(found)
    replies = [reply for run in runs for reply in run.replies]
    _read_probes(found, replies)
    summed = [run for run in runs if run.sent]
    if len(replies) <= sum(run.received for run in summed):
        runs = summed  # they account for every reply, wherever it stands
    for run in runs:
        answered = run.received if runs is summed else max(len(run.replies), run.received)
        found.answered += answered
        found.sent += max(run.count_sent(), answered)
    if len(runs) > 1:
        found.warn(
            f"{len(runs)} runs are pooled into one channel; split the file if they took different links"
        )
    ranges = [times for line in found.lines.values() if (times := _RANGE.search(line))]
    summaries = [
        dict(zip(("min", "mean", "max"), map(_number, each.groups()), strict=True)) for each in ranges
    ]
    if not replies:
        _add_summary(found, summaries)
        return
    if len(summaries) == len(summed) == len(runs):
        _check_range(found, replies, summaries)
    _add_replies(found, replies)


def _read_probes(found: Findings, replies: list[_Reply]) -> None:
    """Keep what was pinged over, and with how many bytes."""
    for line in (" ".join(found.lines[reply.line].split()) for reply in replies):
        is_bluetooth = bool(_L2PING.search(line))
        found.pinged_over.add(BLUETOOTH if is_bluetooth else IP)
        if length := _LENGTH.match(line):
            found.payloads.add(int(length[1]) - (0 if is_bluetooth else _ICMP_HEADER_BYTES))
    if not replies:
        found.pinged_over.add(IP)  # l2ping cannot be told to keep quiet
    for line in found.lines.values():
        if payload := _PAYLOAD.search(" ".join(line.split())):
            found.payloads.add(int(payload[1] or payload[2]))


def _check_range(found: Findings, replies: list[_Reply], summaries: list[dict[str, float]]) -> None:
    """No reply can lie outside the summary's range, but for its rounding."""
    least, most = min(each["min"] for each in summaries), max(each["max"] for each in summaries)
    for reply in replies:
        if not 0.99 * least - 1 <= reply.ms <= 1.01 * most + 1:
            raise found.error(
                f"a reply of {format_ms(reply.ms)} lies outside the summary's {format_ms(least)} to "
                f"{format_ms(most)}; give one run's output, unedited",
                reply.line,
            )


def _add_replies(found: Findings, replies: list[_Reply]) -> None:
    if found.answered > len(replies):
        found.warn(
            f"the summary counts {found.answered} replies, but only {len(replies)} are listed. "
            "The times come from those and the loss from the summary; give the whole log"
        )
    if bounds := sum(reply.is_bound for reply in replies):
        bound = f"{bounds} of {len(replies)} replies say only that they took under 1 ms"
        found.caution(
            f"{bound}, which is a bound, not zero; they count as 1 ms.",
            "For real times, use a ping with a finer clock",
        )
    times = np.array([reply.ms for reply in replies])
    found.readings.append(Reading("", ROUND_TRIP, times, provenance="assumed" if bounds else None))


def _add_summary(found: Findings, summaries: list[dict[str, float]]) -> None:
    """`ping -q` lists no replies."""
    has_duplicates = re.search(r", \+\d+ (?!errors)", found.text)
    if not found.answered or len(summaries) != 1 or has_duplicates:
        sent = f" to {found.sent} requests" if found.sent else ""
        raise found.error(
            f"no replies{sent} are listed, so there is no round trip; ping a host that answers, without -q"
        )
    found.readings.append(Reading("", ROUND_TRIP, None, summaries[0], found.answered))
    found.warn(
        "lists no replies, so its minimum, mean and maximum are used; for raw samples, ping without -q"
    )
