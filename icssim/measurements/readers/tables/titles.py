"""What the text above a table says of its figures."""

import re

from icssim.base.headings import Heading, heading, unit_cell

_UNIT = re.compile(
    r"(?im)(?: [(\[]|, |\bin )([\w/]+)(?: per op\w*)?(?=[)\],;:.]|\s*$)|\b(ops?/s\w*|per second|cycles)\b"
)
_SCALE = re.compile(
    r"(?i)\b(?:thousand|million|kilo|mega|[km]|10\^?[36³⁶]|1,?000)s?[ -]?(?:of )?(?:cpu |clock )?cycles"
    r"|\b(?:in (?:thousands|millions)|(?:thousands|millions) of op)"
)
_TOTALS = re.compile(
    r"(?i)\btotal time|\b(?:times?|seconds|ms)\)? (?:taken )?(?:for|per|to \w+) \d[\d,]*[0k] (?!b)"
)
_PER_CALL = re.compile(r"(?i)\b(?:mean|average|avg|median|per op)")


def units_in(title: str) -> list[Heading]:
    """The units that a title names, as in `Timings (µs)`, `All times in µs` or `Operations per second`."""
    phrases = [found[1] or found[2] for found in _UNIT.finditer(title)]
    units = [unit for phrase in phrases if heading(phrase).unit and (unit := unit_cell(phrase))]
    return list({(unit.unit, unit.is_rate): unit for unit in units}.values())


def scale_in(title: str) -> str:
    """The words that put a factor before the unit, as in `Thousands of cycles`, or nothing."""
    scale = _SCALE.search(title)
    return scale[0] if scale else ""


def says_totals(title: str) -> bool:
    """Whether it announces the time of many calls, as in `Time for 1000 signatures`."""
    return bool(_TOTALS.search(title)) and not _PER_CALL.search(title)
