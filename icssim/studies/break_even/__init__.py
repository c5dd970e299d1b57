"""Finding the value of one number at which the winner, or the verdict on a deadline, changes."""

from collections.abc import Callable
from typing import Any

from icssim.analysis.crossings import Search, scan_values
from icssim.base.files import PathLike
from icssim.scenario.signature import takes_keys
from icssim.studies.break_even.answer import BreakEven
from icssim.studies.break_even.curves import Curves
from icssim.studies.break_even.question import Question, Vary
from icssim.studies.invocation import Call

__all__ = ["BreakEven", "break_even"]


@takes_keys
def break_even(
    scenario: PathLike | None = None,
    /,
    *,
    vary: Vary,
    progress: Callable[[int, int], None] | None = None,
    **keys: Any,
) -> BreakEven:
    """Vary a path or a numeric key, given as `"rtt=10ms..500ms"` or `{"rtt": ("10 ms", "500 ms")}`.

    With a list for one other key, find where the lowest mean passes from one of its values to another.
    Otherwise find where the quantile meets `deadline`. `progress` receives the values tried and planned.
    """
    question = Question(scenario, vary, keys)
    curves = Curves(question)
    show = progress or (lambda _done, _total: None)
    search = Search(curves.read, question.quantity, show)
    scan = scan_values(question.quantity, question.low, question.high)
    crossings = search.run(scan)
    typical = crossings[0].interval[1] if crossings else scan[len(scan) // 2]
    notes = curves.notes(typical)
    at_corners = []
    if question.uncertain_paths:
        for corner in (0, 1):
            within = Search(Curves(question, corner).read, question.quantity, show)
            at_corners.append(within.run(scan))
    call = Call("break_even", scenario, {"vary": question.text, **keys})
    return BreakEven(question, search, crossings, at_corners, curves, notes, call)
