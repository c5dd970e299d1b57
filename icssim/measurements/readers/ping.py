"""`ping` and `l2ping`: from their lines to runs, and from the runs to round trips and a loss.

Times come from the reply lines: summaries count duplicates, and Windows counts an "unreachable" as received.
"""

import re
from dataclasses import dataclass, field

import numpy as np

from icssim.base.units import format_ms
from icssim.measurements.findings import BLUETOOTH, IP, ROUND_TRIP, Findings, Reading
from icssim.measurements.readers import ping_lines
from icssim.measurements.readers.ping_lines import ADDRESS, FAILURE, IPV4, Range, Reply, Totals

NAME = "ping"

_START = re.compile(r"\bPING6?\b(?! [Ss]tat).*\d[ (]+[^\s\d-]")
_CUT = re.compile(r"(?<!\S)[(<]?(?:\.\.\.|…|snip)[)>]?$")
_FLAG = re.compile(r"\([^()]*[!\uff01]\)")
_WINDOWS_ERROR = re.compile(rf"{IPV4}[^:\uff1a\d]*[:\uff1a] ?[^\s\d]\D*$")
_L2PING = re.compile(r"\bid \d+ time\b")
# A reply gives its length before the host, or on Windows its payload. The first line may give that too.
_LENGTH = re.compile(r"(?:^|(?<= )(?=\d+ bytes from))(\d{1,5}) [^\d\s:]+[ ,]")
_PAYLOAD = re.compile(r"=(\d{1,5}) [^\d=<]+[=<].*TTL=|\bPING .* (\d{1,5})(?: ?\(\d+\)| data bytes)")
_ICMP_HEADER_BYTES = 8
_NUMBERS = 2**16  # after so many requests, their numbers start again
_LATEST = 100  # no reply comes later than this many requests
_DUPLICATE = "a duplicate or damaged reply"


@dataclass
class _Run:
    """The lines up to one summary, or up to the next start."""

    has_start: bool = False
    replies: dict[int, Reply] = field(default_factory=dict)
    """By the request's number, or where there is none, by the line's."""
    requests: list[int] = field(default_factory=list)
    """The numbers seen, counted on where they wrap around."""
    others: dict[int, str] = field(default_factory=dict)
    """The lines that are no reply, and have no request's number."""
    totals: Totals | None = None

    def counted_on(self, request: int) -> int:
        """The number that a request would have if numbers never wrapped around."""
        last = self.requests[-1] if self.requests else request
        if request >= _NUMBERS:
            return request
        return request + _NUMBERS * round((last - request) / _NUMBERS)

    def is_over_at(self, request: int, reply: Reply | None) -> bool:
        """Whether this number shows that ping has started anew."""
        request = self.counted_on(request)
        if not self.requests or request > self.requests[-1]:
            return False
        earlier = self.replies.get(request)
        is_repeated = earlier is not None and (reply is None or reply.host == earlier.host)
        went_back = request < self.requests[-1] or (reply is not None and len(self.replies) == 1)
        return (is_repeated and went_back) or request < self.requests[-1] - _LATEST

    def add(self, reply: Reply, request: int) -> Reply | None:
        """Keep the quickest reply to each request, and return a duplicate."""
        if request not in self.replies:
            self.replies[request] = reply
            return None
        self.replies[request], duplicate = sorted([self.replies[request], reply], key=lambda each: each.ms)
        return duplicate

    def failures_from(self, line: int, step: int) -> list[int]:
        """The lines next to this one that stand in for replies, as `Request timed out.` does."""
        lines = []
        while text := self.others.get(line + step):
            is_sentence = text.endswith((".", "。")) and not self.requests
            if not (is_sentence or FAILURE.search(text)):
                break
            line += step
            lines.append(line)
        return lines

    def count_sent(self) -> int:
        """Without a summary, go by the requests' numbers, or by the lines that stand in for a reply."""
        first, last = (bound(reply.line for reply in self.replies.values()) for bound in (min, max))
        before, after = len(self.failures_from(first, -1)), len(self.failures_from(last, 1))
        if not self.requests:
            return before + len(self.replies) + sum(first < line < last for line in self.others) + after
        if self.has_start and min(self.requests) < _LATEST:
            before = max(before, min(self.requests) - 1)
        return before + max(self.requests) - min(self.requests) + 1 + after

    def counts(self) -> tuple[int, int]:
        """How many requests were sent, and how many were answered."""
        if self.totals is None:
            return self.count_sent(), len(self.replies)
        errors = sum(bool(_WINDOWS_ERROR.search(text)) for text in self.others.values())
        return self.totals.sent, self.totals.received - errors * self.totals.counts_errors


def _lines(found: Findings) -> dict[int, str]:
    return {number: " ".join(line.split()) for number, line in found.lines.items()}


def recognises(found: Findings) -> bool:
    """Whether the file has a reply."""
    return any(ping_lines.reply(number, line) for number, line in _lines(found).items())


def has_started(found: Findings) -> bool:
    """A ping with no replies shows only in its first or last lines, which a board's log may have too."""
    lines = _lines(found).values()
    has_counts = any(ping_lines.totals(line) for line in lines if re.search("%| percent | = ", line))
    has_summary = has_counts or ("%" in found.text and any(map(ping_lines.time_range, lines)))
    return has_summary or any(
        re.search(r"(?i)^[^$#>]*\bping", line) and ADDRESS.search(line) for line in lines
    )


def _runs(found: Findings, lines: dict[int, str]) -> list[_Run]:
    replies = {number: reply for number, line in lines.items() if (reply := ping_lines.reply(number, line))}
    numbered = ping_lines.numbering([lines[number] for number in replies])
    runs, is_interim = [_Run()], False
    for number, line in lines.items():
        reply, request = replies.get(number), ping_lines.request(line, numbered)
        above = [runs[-1].others[at] for at in (number - 2, number - 1) if at in runs[-1].others]
        if reply and _FLAG.search(line):
            found.skip(number, " ".join(_FLAG.findall(line)), _DUPLICATE)
        elif request is not None:
            if runs[-1].is_over_at(request, reply):
                runs.append(_Run())
            elif is_interim:
                runs[-1].totals = None
            run, is_interim = runs[-1], False
            run.requests.append(run.counted_on(request))
            if reply and (duplicate := run.add(reply, run.requests[-1])):
                found.skip(duplicate.line, lines[duplicate.line], _DUPLICATE)
        elif reply:
            runs[-1].add(reply, -number)
        elif totals := ping_lines.totals(line, above):
            runs[-1].totals = totals
            is_interim = "packet-loss=" in line and bool(runs[-1].requests)  # RouterOS sums up every 20 rows
            if not is_interim:
                runs.append(_Run())
        elif _START.search(line) or _CUT.search(line):
            runs.append(_Run(has_start=bool(_START.search(line))))
        else:
            runs[-1].others[number] = line
    return [run for run in runs if run.replies or run.totals]


def read(found: Findings) -> None:
    """Read the round trips and the loss."""
    lines = _lines(found)
    runs = _runs(found, lines)
    replies = [reply for run in runs for reply in run.replies.values()]
    _read_probes(found, lines, replies)
    summed = [run for run in runs if run.totals]
    if len(replies) <= sum(run.counts()[1] for run in summed):
        runs = summed  # they account for every reply, wherever it stands
    for run in runs:
        sent, answered = run.counts()
        answered = min(answered, sent) if runs is summed else max(len(run.replies), answered)
        found.answered += answered
        found.sent += max(sent, answered)
    if len(runs) > 1:
        found.warn(
            f"{len(runs)} runs are pooled into one channel; split the file if they took different links"
        )
    replied = {reply.line for reply in replies}
    others = [line for number, line in lines.items() if number not in replied]
    ranges = [times for line in others if (times := ping_lines.time_range(line))]
    if not replies:
        _add_summaries(found, ranges, [run.counts()[1] for run in runs])
        return
    if len(ranges) == len(summed) == len(runs):
        _check_range(found, replies, ranges)
    _check_no_loss_is_missed(found, lines, replies)
    _add_replies(found, replies)


def _read_probes(found: Findings, lines: dict[int, str], replies: list[Reply]) -> None:
    """Keep what was pinged over, and with how many bytes."""
    for line in (lines[reply.line] for reply in replies):
        is_bluetooth = bool(_L2PING.search(line))
        found.pinged_over.add(BLUETOOTH if is_bluetooth else IP)
        if length := _LENGTH.search(line):
            found.payloads.add(int(length[1]) - (0 if is_bluetooth else _ICMP_HEADER_BYTES))
    if not replies:
        found.pinged_over.add(IP)  # l2ping cannot be told to keep quiet
    for line in lines.values():
        if payload := _PAYLOAD.search(line):
            found.payloads.add(int(payload[1] or payload[2]))


def _check_range(found: Findings, replies: list[Reply], ranges: list[Range]) -> None:
    """No reply can lie outside the summary's range, but for its rounding."""
    least, most = min(each.min for each in ranges), max(each.max for each in ranges)
    for reply in replies:
        if not reply.is_bound and not 0.99 * least - 1 <= reply.ms <= 1.01 * most + 1:
            raise found.error(
                f"a reply of {format_ms(reply.ms)} lies outside the summary's {format_ms(least)} to "
                f"{format_ms(most)}; give one run's output, unedited",
                reply.line,
            )


def _check_no_loss_is_missed(found: Findings, lines: dict[int, str], replies: list[Reply]) -> None:
    """A percentage just below the replies is a summary's loss, even if its counts were not understood."""
    last = max(reply.line for reply in replies)
    for number in [number for number in lines if number > last][:6]:
        loss = ping_lines.percent(lines[number])
        if found.sent == found.answered and loss and loss < 100:
            raise found.error(
                f"{loss:g}% looks like a loss, but no request without a reply was found; write the summary "
                "as `10 packets transmitted, 9 received, 10% packet loss`, or delete the line",
                number,
            )


def _caution_of_bounds(found: Findings, which: str) -> None:
    found.caution(
        f"{which} took under 1 ms, which is a bound, not zero; they count as 1 ms.",
        "For real times, use a ping with a finer clock",
    )


def _add_replies(found: Findings, replies: list[Reply]) -> None:
    if found.answered > len(replies):
        found.warn(
            f"the summary counts {found.answered} replies, but only {len(replies)} are listed. "
            "The times come from those and the loss from the summary; give the whole log"
        )
    if bounds := sum(reply.is_bound for reply in replies):
        _caution_of_bounds(found, f"{bounds} of {len(replies)} replies say only that they")
    times = np.array([reply.ms for reply in replies])
    found.readings.append(Reading("", ROUND_TRIP, times, provenance="assumed" if bounds else None))


def _add_summaries(found: Findings, ranges: list[Range], answered: list[int]) -> None:
    """`ping -q` and some routers list no replies. Each run that was answered must give its times."""
    weights = [count for count in answered if count > 0]
    if ranges and not answered:
        raise found.error(
            "has a summary's times but not its counts, so the loss is unknown; give the whole summary"
        )
    # Duplicates are among a summary's times, and errors are not. Only in English can the two be told apart.
    if not weights or len(ranges) != len(weights) or re.search(r", \+\d+ (?!errors)", found.text):
        sent = f" to {found.sent} requests" if found.sent else ""
        raise found.error(
            f"no replies{sent} are listed, so there is no round trip; ping a host that answers, without -q"
        )
    mean = float(np.average([each.mean for each in ranges], weights=weights))
    pooled = Range(min(each.min for each in ranges), mean, max(each.max for each in ranges))
    if not mean:
        _caution_of_bounds(found, "The summary says only that the replies")
    summary = pooled._asdict() if pooled.min < mean < pooled.max else {"mean": mean or 1.0}
    provenance = None if mean else "assumed"
    found.readings.append(Reading("", ROUND_TRIP, None, summary, found.answered, provenance=provenance))
    found.warn(
        "lists no replies, so its minimum, mean and maximum are used; for raw samples, ping without -q"
    )
