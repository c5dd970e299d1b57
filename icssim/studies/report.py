"""Writing a result as a report, or as a table for a paper."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from icssim.base.errors import InputError
from icssim.base.files import PathLike
from icssim.reports.answer import Answer
from icssim.reports.html import Case, check_report_path, save_report
from icssim.reports.paper_tables import write_table

if TYPE_CHECKING:
    import pandas as pd


def report(
    result: "Answer | pd.DataFrame | Mapping[str, Answer | pd.DataFrame]",
    path: PathLike,
    *,
    title: str | None = None,
) -> None:
    """Write a result as one HTML file, which needs no network and no script.

    It holds the question, the answer, the figure, the tables, the assumptions, the sources, and the command
    that repeats it. `result` is what a study such as `run`, `sweep` or `calibrate` returns. A dict of such
    results by name sets them side by side.
    """
    check_report_path(path)
    named = result if isinstance(result, Mapping) else {"": result}
    if not named:
        raise InputError('there is nothing to report; pass results by name, such as {"As planned": result}')
    answers = {str(name): _answer(each) for name, each in named.items()}
    cases = [Case(each._page(), getattr(each, "plot", None), name) for name, each in answers.items()]
    save_report(cases, path, title)


def save_table(result: "Answer | pd.DataFrame", path: PathLike) -> None:
    """Write a study's table for a paper, as `--table` does: LaTeX for `.tex`, and Markdown for `.md`."""
    write_table(_answer(result)._for_a_paper(), path)


def _answer(result: object) -> Answer:
    import pandas as pd

    from icssim.studies.ratios.answer import Ratios
    from icssim.studies.sweep.answer import SweepAnswer

    if isinstance(result, Answer):
        return result
    if isinstance(result, pd.DataFrame):
        return Ratios(result) if "inner" in result else SweepAnswer(result)
    raise InputError(
        f"a {type(result).__name__} has no report; pass what a study such as run or sweep returns"
    )
