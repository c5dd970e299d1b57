"""What the words around a figure say of it: a table's title, a heading, or a remark in a cell."""

import re

from icssim.base.headings import Heading, heading, unit_cell
from icssim.measurements.names import identify

_UNIT = re.compile(
    r"(?im)(?: [(\[]|, |\bin )([\w/]+)(?: per op\w*)?(?=[)\],;:.]|\s*$)|\b(ops?/s\w*|per second|cycles)\b"
)
_FIGURE = re.compile(r"(?i)(?<![\w-])\d[\d.,]* ?[km]? ?(?:\w+ per second|ops?/s\w*|(?:\w+ )?cycles)")
_SCALE = re.compile(
    r"(?i)\b(?:thousand|million|kilo|mega|[km]|10\^?[36³⁶]|1,?000)s?[ -]?(?:of )?(?:cpu |clock )?cycles"
    r"|\b(?:in (?:thousands|millions)|(?:thousands|millions) of op)"
)
_TOTALS = re.compile(
    r"(?i)\btotal time|\b(?:times?|seconds|ms)\)? (?:taken )?(?:for|per|to \w+) \d[\d,]*[0k] (?!b)"
)
_PER_CALL = re.compile(r"(?i)\b(?:mean|average|avg|median|per op)")
_MANY_CALLS = re.compile(
    r"(?i)\b(?:total|sum|batch|cumulative|(?:for|per|x) ?\d+|\d+ ?x$|1e\d)\b"
    r"|(?<![\d.,])\b10+k?\b(?![.,%]| ?(?:[mg]hz|.?s|ops?)\b)"
    r"|\d (?:ops?|calls|iter\w*|sig\w*|verif\w*|times|keys)\b(?!/| per)"
)
_OTHER_TIMES = re.compile(
    r"(?i)\b(?:per|[pq]\d\d?9*|\w*tile|error|err|stderr|se|sem|ci\d*|iqr|var\w*|mad|range|jitter|lo|hi|low\w*|high\w*"
    r"|upper|min|max|worst|best|fastest|slowest|first|last|cold|delta|diff\w*|overhead|gain|sav\w+|start|begin"
    r"|end|stop|t|ts|\w*stamp|uptime|budget|target|goal|limit|timeout|required|expected|est|estimate\w*|projected"
    r"|interval|period|delay|wait|sleep|idle|network|net|transfer|tx|rx|cpu|user|sys|gc|all|k|m|thousands?|millions?)\b"
)


def is_no_single_time(words: str) -> bool:
    """Whether a heading or a remark suggests a total, a spread, an extreme, a moment or an aim."""
    return bool(_MANY_CALLS.search(words) or _OTHER_TIMES.search(words))


def without_remark(cell: str) -> str:
    """`3.5 ms (3500 us)` is `3.5 ms`. A remark that changes the figure, such as `(100 calls)`, stays."""
    remarked = re.fullmatch(r"(.*\d.*?) ?[(\[]([^()\[\]]*)[)\]]", cell[:100])
    if not remarked or re.match(r"±|\+/?-", remarked[2]):
        return cell
    figure, remark = remarked.groups()
    if unit_cell(remark) and remark != "min":
        return f"{figure} {remark}"
    has_own_figure = re.search(r"(?<!\w)\d", remark)
    changes_figure = _MANY_CALLS.search(remark) if has_own_figure else is_no_single_time(remark)
    return cell if changes_figure or identify(remark).family else figure


def units_in(title: str) -> list[Heading]:
    """The units that a title names, as in `Timings (µs)`, `All times in µs` or `Operations per second`.

    That of a figure in the text, as in `reached 500 ops/s`, says nothing of the table.
    """
    phrases = [found[1] or found[2] for found in _UNIT.finditer(_FIGURE.sub("", title))]
    units = [unit for phrase in phrases if heading(phrase).unit and (unit := unit_cell(phrase))]
    return list({(unit.unit, unit.is_rate): unit for unit in units}.values())


def scale_in(title: str) -> str:
    """The words that put a factor before the unit, as in `Thousands of cycles`, or nothing."""
    scale = _SCALE.search(title)
    return scale[0] if scale else ""


def says_totals(title: str) -> bool:
    """Whether it announces the time of many calls, as in `Time for 1000 signatures`."""
    return bool(_TOTALS.search(title)) and not _PER_CALL.search(title)
