"""A moment as people type it. One that could mean two moments is refused."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from dateutil import parser  # type: ignore[import-untyped, unused-ignore]

from icssim.base.errors import InputError
from icssim.base.units import parse_ms

_FORMS = "write a date such as 2030-01-31 14:00 UTC or 31 Jan 2030 2pm, or a time from now such as +5h"
_FROM_NOW = re.compile(r"(?:now\s*\+|\+|in\s)(.+)", re.IGNORECASE)
# dateutil reads UTC+2 as POSIX does, two hours behind. People mean ahead.
_ZONE_BEFORE_OFFSET = re.compile(r"(?:UTC|GMT)\s*(?=[+-]\d)")
_LONGEST = 100
# Whatever the text leaves out is taken from the default, so two defaults reveal an incomplete date.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))


def parse_moment(value: str | datetime) -> datetime:
    """The moment in UTC. Without a zone it is local time, and a date alone is the start of that day."""
    try:
        moment = value if isinstance(value, datetime) else _read(value.strip())
        if moment.tzinfo is None and moment.timestamp() != moment.replace(fold=1).timestamp():
            raise InputError("ambiguous, as the clocks change in that hour; add an offset such as +01:00")
        return moment.astimezone(UTC)
    except InputError as error:
        raise InputError(f"at = {str(value)[:_LONGEST]!r}: {error}") from None
    except (ValueError, ArithmeticError, OSError):
        raise InputError(f"at = {str(value)[:_LONGEST]!r}: not a date; {_FORMS}") from None


def _read(text: str) -> datetime:
    if len(text) > _LONGEST:
        raise ValueError
    if text.lower() == "now":
        return datetime.now(UTC)
    if from_now := _FROM_NOW.fullmatch(text):
        if text[-1].isdigit():  # elsewhere a bare time is milliseconds, which nobody means here
            raise InputError("the unit is missing; write a time from now such as +5h")
        return datetime.now(UTC) + timedelta(milliseconds=parse_ms(from_now[1]))
    text = _ZONE_BEFORE_OFFSET.sub("", text.upper())
    day_first = (False,) if re.match(r"\d{4}", text) else (False, True)
    readings: list[set[datetime]] = [
        {parser.parse(text, default=default, dayfirst=first, tzinfos=_zone) for first in day_first}
        for default in _DEFAULTS
    ]
    if readings[0] != readings[1]:
        raise InputError(f"the day, the month or the year is missing; {_FORMS}")
    moment, *others = sorted(readings[0])
    if f"{moment.year:04}" not in text:
        raise InputError(f"the year is ambiguous, as it has no four digits; {_FORMS}")
    if others:
        raise InputError(f"day and month are ambiguous; write {moment:%Y-%m-%d} or {others[0]:%Y-%m-%d}")
    return moment


def _zone(name: str | None, offset_s: int | None) -> tzinfo | None:
    if offset_s is not None:
        return timezone(timedelta(seconds=offset_s))
    if name:
        raise InputError(f"a zone name such as {name} is ambiguous; write UTC, or an offset such as +01:00")
    return None
