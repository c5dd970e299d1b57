"""The lines with which `openssl speed` reports its progress: how many calls took how long."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from icssim.base.units import format_ms
from icssim.measurements.findings import BULK, Findings, RoundedTime, listed, printed_time
from icssim.measurements.names import SEVERAL_BLOCKS, algorithm_of, identify, operation_of

_DOING = re.compile(
    r"Doing (?P<what>.+?) for (?P<asked>\d{1,6})s(?: on (?P<size>\d{1,9}) size blocks)?: "
    r"(?P<calls>[1-9]\d{0,11}) .* in (?P<took>\d{1,9}\.\d\d)s"
)
_ASKED = re.compile(r"\+DTP:(.+):(\d{1,6})$")
_COUNTED = re.compile(r"\+R\d+:([1-9]\d{0,11}):.*:(\d{1,9}\.\d\d)$")
_RSA = re.compile(r"(\d+) bits? (private|public) rsa(?:'s| sign ops| verify ops)")
_SIZED = re.compile(r"(\d+) bits? (?:(sign|verify) )?(\w+?)(?:'s| ops)")
_NAMED = re.compile(r"(\S+) (\w+) ops")
_KEYS_OF_AGREEMENT = {"253": "x25519", "448": "x448"}
_IDLE_SHARE = 0.2  # of a run; more is no longer the noise of a busy machine


class _Count(NamedTuple):
    line: int
    what: str
    asked_s: int
    calls: int
    took: str
    size: int = 0


def _counts(found: Findings) -> Iterator[_Count]:
    for number, written in found.lines.items():
        if row := _DOING.match(" ".join(written.replace("\u2019", "'").split())):
            asked, calls, size = (int(row[key] or 0) for key in ("asked", "calls", "size"))
            yield _Count(number, row["what"], asked, calls, row["took"], size)


def _recorded_counts(found: Findings) -> Iterator[_Count]:
    for number, line in found.lines.items():
        if (count := _COUNTED.match(line)) and (asked := _ASKED.match(found.lines.get(number - 1, ""))):
            yield _Count(number, asked[1].replace(":", " "), int(asked[2]), int(count[1]), count[2])


def check(found: Findings) -> None:
    """Warn where the time that the command divides by is not the time that passed."""
    waiting, impossible = [], []
    for count in [*_counts(found), *_recorded_counts(found)]:
        took_s, elapsed = float(count.took), format_ms(1e3 * count.asked_s / count.calls)
        if took_s < (1 - _IDLE_SHARE) * count.asked_s:
            waiting.append(f"{count.what} used {count.took} s of {count.asked_s} s, so a call took {elapsed}")
        # The last call may overrun, and one that generates a key by much.
        elif took_s > 2 * count.asked_s + 10 * took_s / count.calls:
            impossible.append(f"{count.what} ran for {count.asked_s} s but claims {count.took} s")
    if waiting:
        found.caution(
            "Times are processor time, which leaves out the wait for an accelerator or for other work.",
            f"{listed(waiting, '; ')}. Run openssl speed with -elapsed",
        )
    if impossible:
        found.caution(
            "Times come from a clock that gave an impossible duration.",
            f"{listed(impossible, '; ')}. Run openssl speed with -elapsed",
        )


def _meaning(found: Findings, what: str) -> tuple[str, str] | None:
    if rsa := _RSA.fullmatch(what):
        return f"rsa-{rsa[1]}", "create" if rsa[2] == "private" else "verify"
    if (named := _NAMED.fullmatch(what)) and identify(named[2]).operation:
        return algorithm_of(named[1]), operation_of(named[2])
    if not (sized := _SIZED.fullmatch(what)):
        return None
    bits, operation, kind = sized[1], sized[2] or "agree", sized[3].lower()
    if kind == "ecdh" and bits in _KEYS_OF_AGREEMENT:
        return _KEYS_OF_AGREEMENT[bits], operation
    if kind in ("ecdsa", "ecdh"):
        curve = identify(f"p{bits}").algorithm
        if not curve or re.search("brp|brainpool", found.text):
            return None
        found.caution("A curve that is known only by its size is taken as NIST's.", "The table would name it")
        return curve, operation
    return {"dsa": f"dsa-{bits}", "ffdh": f"dh-{bits}"}.get(kind, kind), operation


def read(found: Findings) -> None:
    """Read a run that was stopped before it printed its tables. Of two rows alike, the first is used."""
    seen = set()
    for count in _counts(found):
        took = printed_time(count.took, 1e3)
        time = took and RoundedTime(took.ms / count.calls, took.rounding)
        is_hash = algorithm_of(count.what.removesuffix(" ops")) == "sha-256"
        meaning = ("sha-256", "hash") if is_hash else _meaning(found, count.what)
        if count.size and (not is_hash or meaning in seen):
            found.skip(count.line, count.what, SEVERAL_BLOCKS if is_hash else BULK)
        elif count.size:
            found.add_hash(count.line, time, count.size, count.size)
        elif meaning is None or meaning in seen:
            found.add_mean(
                count.line, "", "", [time], calls=count.calls, unknown=f"{count.what}, line {count.line}"
            )
        else:
            found.add_mean(count.line, *meaning, [time], calls=count.calls)
        seen.add(meaning)
