"""Holding a printed value against the computed one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

from icssim.base.errors import DeadlockError, InputError
from icssim.papers.printed import Printed, last_digit

Status = Literal["match", "erratum", "input", "mismatch"]
STATUSES: tuple[Status, ...] = ("match", "erratum", "input", "mismatch")
_SAME = 1e-8  # relative; allows for floating point and for the nine digits of a derived time


@dataclass(frozen=True)
class Cell:
    """A printed value and its verdict. `computed` is NaN where a profile no longer allows it."""

    printed: Printed
    computed: float
    status: Status
    reason: str = ""

    @property
    def precision(self) -> float:
        return self.printed.block.precision or last_digit(self.printed.value)

    @property
    def computed_text(self) -> str:
        """The computed value, with up to two digits more than were printed."""
        text = f"{self.computed:.{max(round(-math.log10(self.precision)), 0) + 2}f}"
        return text.rstrip("0").rstrip(".")

    def to_dict(self) -> dict[str, Any]:
        printed = self.printed
        return {
            "paper": printed.paper,
            "table": printed.block.table,
            "row": printed.row,
            "column": printed.column,
            "printed": float(printed.value),
            "computed": self.computed,
            "method": printed.block.method,
            "status": self.status,
            "quantity": printed.block.title,
            "unit": printed.block.unit,
            "precision": self.precision,
            "reason": self.reason,
        }


def paper_module(paper: str) -> ModuleType:
    return import_module(f"icssim.papers.published.{paper}")


def judge(printed: Printed) -> Cell:
    """Compute one cell and give it its verdict."""
    compute: Callable[[str, str], float | Sequence[float]]
    compute = getattr(paper_module(printed.paper), printed.block.compute)
    try:
        found = compute(printed.row, printed.column)
    except (InputError, DeadlockError) as error:
        return Cell(printed, math.nan, "mismatch", str(error))
    return verdict(printed, found if isinstance(found, Sequence) else [found])


def verdict(printed: Printed, readings: Sequence[float]) -> Cell:
    """Where a value stands in several places, all must agree, so the farthest reading is judged."""
    block = printed.block
    status: Status
    if printed.corrected is not None:
        # An erratum excuses only the value that it names, or a broken model would hide behind it.
        status, expected, step = "erratum", printed.corrected, last_digit(printed.corrected)
    elif block.input:
        status, expected, step = "input", printed.value, block.precision or 0.0
    else:
        status, expected, step = "match", printed.value, block.precision or last_digit(printed.value)
    computed = max(
        readings,
        key=lambda reading: math.inf if math.isnan(reading) else abs(reading - float(expected)),
        default=math.nan,
    )
    if abs(computed - float(expected)) <= step / 2 + _SAME * abs(float(expected)):
        return Cell(printed, float(f"{computed:.12g}"), status, printed.reason)
    reasons = {
        "erratum": f"A known erratum, but its computed value should be {expected}.",
        "input": "The bundled profile differs from the value that it was built from.",
        "match": "Outside the printed precision.",
    }
    return Cell(printed, computed, "mismatch", reasons[status])
