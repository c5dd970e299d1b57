"""The files that a command can write beside its answer. They are checked before the work."""

import shlex
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from icssim.base.errors import InputError
from icssim.base.files import check_writable
from icssim.base.units import parse_inches
from icssim.cli.output import print_answer, status

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from icssim.reports.answer import Answer, Reportable


def _checked_width(width: str | None) -> str | None:
    if width is not None:
        try:
            parse_inches(width)
        except InputError as error:
            raise InputError(f"--plot-width {width}: {error}") from None
    return width


PlotFlag = Annotated[
    Path | None, typer.Option("--plot", metavar="FILE", help="Draw it as .png, .svg or .pdf.")
]
PlotWidthFlag = Annotated[
    str | None,
    typer.Option(
        "--plot-width", metavar="WIDTH", callback=_checked_width, help="Lay it out this wide, such as 8.5cm."
    ),
]
ReportFlag = Annotated[
    Path | None, typer.Option("--report", metavar="FILE.html", help="Write a report that stands alone.")
]
TableFlag = Annotated[
    Path | None, typer.Option("--table", metavar="FILE", help="Write a table for a paper, as .tex or .md.")
]
NotesFlag = Annotated[
    bool, typer.Option("--notes", help="Print all notes, not just those that can change the answer.")
]


class Outputs:
    """A figure, a report and a table. `others` are further files that the command writes itself."""

    def __init__(
        self,
        plot: Path | None = None,
        plot_width: str | None = None,
        report: Path | None = None,
        table: Path | None = None,
        *,
        others: Iterable[Path | None] = (),
    ) -> None:
        self._plot, self._width, self._report, self._table = plot, plot_width, report, table
        if plot:
            from icssim.reports.plots.style import check_figure_path

            check_figure_path(plot)
        elif plot_width:
            raise InputError("--plot-width needs a figure; add one, such as --plot figure.pdf")
        if report:
            from icssim.reports.html import check_report_path

            check_report_path(report)
        if table:
            from icssim.reports.paper_tables import check_table_path

            check_table_path(table)
        check_writable(plot, report, table, *others)

    def deliver(self, answer: "Reportable", as_json: bool, all_notes: bool = True) -> None:
        """Print the answer first, so that a figure which cannot be drawn does not cost it."""
        print_answer(answer, as_json, all_notes=all_notes)
        self.tabulate(answer)
        if self._report:
            from icssim.reports.html import Case, save_report

            typed = shlex.join(["icssim", *sys.argv[1:]])
            save_report([Case(replace(answer._page(), command=typed), answer.plot)], self._report)
            status(f"Wrote {self._report}")
        self.draw(answer.plot)

    def tabulate(self, answer: "Answer") -> None:
        """Write the table, if one was asked for."""
        if self._table:
            from icssim.reports.paper_tables import write_table

            write_table(answer._for_a_paper(), self._table)
            status(f"Wrote {self._table}")

    def draw(self, figure: Callable[[], "Figure"]) -> None:
        """Write the figure, if one was asked for."""
        if self._plot:
            from icssim.reports.plots.style import save_figure

            save_figure(figure(), self._plot, self._width)
            status(f"Wrote {self._plot}")
