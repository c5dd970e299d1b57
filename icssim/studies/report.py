"""Writing a result as a report, or as a table for a paper."""

from typing import TYPE_CHECKING

from icssim.base.errors import InputError
from icssim.base.files import PathLike
from icssim.reports.answer import Answer, Reportable
from icssim.reports.html import check_report_path, save_report
from icssim.reports.paper_tables import write_table

if TYPE_CHECKING:
    import pandas as pd


def report(result: "Reportable | pd.DataFrame", path: PathLike) -> None:
    """Write a result as one HTML file, which needs no network and no script.

    It holds the question, the answer, the figure, the tables, the assumptions, the sources, and the command
    that repeats it. `result` is what `run`, `compare`, `sweep`, `plan` or `break_even` returns.
    """
    check_report_path(path)
    answer = _reportable(result)
    save_report(answer._page(), answer.plot, path)


def save_table(result: "Answer | pd.DataFrame", path: PathLike) -> None:
    """Write a study's table for a paper, as `--table` does: LaTeX for `.tex`, and Markdown for `.md`."""
    answer = result if isinstance(result, Answer) else _reportable(result)
    write_table(answer._for_a_paper(), path)


def _reportable(result: object) -> Reportable:
    import pandas as pd

    from icssim.studies.ratios.answer import Ratios
    from icssim.studies.sweep.answer import SweepAnswer

    if isinstance(result, Reportable):
        return result
    if isinstance(result, pd.DataFrame):
        return Ratios(result) if "inner" in result else SweepAnswer(result)
    raise InputError(
        f"a {type(result).__name__} has no report; pass what run, compare, sweep, plan or break_even returns"
    )
