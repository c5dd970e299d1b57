"""`ping` and `l2ping`. The patterns go by numbers and punctuation, which every language shares.

Times come from the reply lines: summaries count duplicates, and Windows counts an "unreachable" as received.
"""

import re
from dataclasses import dataclass, field

import numpy as np

from icssim.measurements.findings import ROUND_TRIP, Findings, Reading

NAME = "ping"

_IPV4 = r"\b\d{1,3}(?:\.\d{1,3}){3}\b"
_ADDRESS = re.compile(rf"{_IPV4}|::|(?:\b[\dA-Fa-f]{{1,4}}:){{5}}")
_DECIMAL = r"\d{1,9}(?:[.,]\d{1,9})?"
_TIME = re.compile(rf"(=|<|\bid \d+ time) ?({_DECIMAL})(?: ?ms\b|[^\x00-\x7f]{{1,4}}(?= TTL|$))")
_SEQUENCE = re.compile(r"(?:seq[= ]|_req=|\bid )(\d{1,9})")
_FLAG = re.compile(r"\([^()]*!\)")
_UNIX_TOTALS = re.compile(r"(?:\^C)?(\d{1,9}) ?[^\d,%]+, ?(\d{1,9}) ?[^\d,%]+,.*\d ?%")
_WINDOWS_TOTALS = re.compile(r"= ?(\d{1,9})[^\d=]+= ?(\d{1,9})[^\d=]+= ?\d+")
_WINDOWS_ERROR = re.compile(rf"{_IPV4}[^:\uff1a]*[:\uff1a] ?\S")
_QUIET_TIMES = re.compile(rf"min/\S+ = ({_DECIMAL})/({_DECIMAL})/({_DECIMAL})\S* ms")


@dataclass
class _Run:
    """The lines up to one summary."""

    replies: list[int] = field(default_factory=list)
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
        return len(self.replies) + sum(self.replies[0] < line < self.replies[-1] for line in self.others)


def _reply(line: str) -> tuple[str, str] | None:
    times = _TIME.findall(line)
    return times[0] if len(times) == 1 and (_ADDRESS.search(line) or "icmp_seq" in line) else None


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def recognises(found: Findings) -> bool:
    """A ping that nobody answered shows only in its first line, which may also occur in a board's log."""
    lines = found.lines.values()
    started = any(re.search(r"(?i)^[^$#>]*\bping", line) and _ADDRESS.search(line) for line in lines)
    return any(map(_reply, lines)) or (started and not found.formats)


def read(found: Findings) -> None:
    runs, times, bounds = [_Run()], [], 0
    for number, written in found.lines.items():
        line, run = " ".join(written.split()), runs[-1]
        reply, sequence = _reply(line), _SEQUENCE.search(line)
        if reply and _FLAG.search(line):
            found.skip(number, " ".join(_FLAG.findall(line)), "a duplicate or damaged reply")
            continue
        if sequence:
            run.sequences.append(int(sequence[1]))
        if reply:
            run.replies.append(number)
            times.append(_number(reply[1]))
            bounds += reply[0] == "<"
        elif totals := _UNIX_TOTALS.match(line):
            run.sent, run.received = int(totals[1]), int(totals[2])
            runs.append(_Run())
        elif (totals := _WINDOWS_TOTALS.search(line)) and re.search("[:\uff1a].*=", line) and not sequence:
            run.sent, run.received = int(totals[1]), int(totals[2]) - run.errors
            runs.append(_Run())
        else:
            run.others.append(number)
            run.errors += bool(_WINDOWS_ERROR.search(line))
    runs = [run for run in runs if run.replies or run.sent]
    for run in runs:
        answered = max(len(run.replies), run.received)
        found.answered += answered
        found.sent += max(run.count_sent(), answered)
    if len(runs) > 1:
        found.warn(
            f"{len(runs)} runs are pooled into one channel; split the file if they took different links"
        )
    if times:
        _add_replies(found, times, bounds)
    else:
        _add_summary(found)


def _add_replies(found: Findings, times: list[float], bounds: int) -> None:
    if found.answered > len(times):
        found.warn(
            f"the summary counts {found.answered} replies, but only {len(times)} are listed. "
            "The times come from those and the loss from the summary; give the whole log"
        )
    if bounds:
        bound = (
            f"{bounds} of {len(times)} replies say only that they took under 1 ms, which is a bound, not zero"
        )
        found.warn(f"{bound}. They count as 1 ms; for real times, use a ping with a finer clock")
        found.notes.append(f"{bound}; they count as 1 ms.")
    found.readings.append(Reading("", ROUND_TRIP, np.array(times), provenance="assumed" if bounds else None))


def _add_summary(found: Findings) -> None:
    """`ping -q` lists no replies."""
    summaries = [times for line in found.lines.values() if (times := _QUIET_TIMES.search(line))]
    if not found.answered or len(summaries) != 1 or "duplicates" in found.text:
        sent = f" to {found.sent} requests" if found.sent else ""
        raise found.error(
            f"no replies{sent} are listed, so there is no round trip; ping a host that answers, without -q"
        )
    summary = dict(zip(("min", "mean", "max"), map(_number, summaries[0].groups()), strict=True))
    found.readings.append(Reading("", ROUND_TRIP, None, summary, found.answered))
    found.warn(
        "lists no replies, so its minimum, mean and maximum are used; for raw samples, ping without -q"
    )
