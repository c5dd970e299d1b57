from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from icssim.cli.answer_files import PlotWidthFlag
from icssim.cli.app import JsonFlag, app
from icssim.cli.output import print_json, print_sections, print_table, progress_bar, say, status

if TYPE_CHECKING:
    from icssim.papers import Reproduction


@app.command("reproduce", epilog="Example: icssim reproduce -o results")
def reproduce_command(
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="DIR", help="Also write a page, the tables and the figures here."
        ),
    ] = None,
    paper: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Only this paper: report, castiglione, limmer, tillich or xuan."),
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Print the matches and inputs too.")] = False,
    plot_width: PlotWidthFlag = None,
    json: JsonFlag = False,
) -> None:
    """Recompute the papers' tables and figures. Exits 1 on a mismatch."""
    from icssim.papers import reproduce

    with progress_bar("Figures") as progress:
        result = reproduce(output, paper=paper, plot_width=plot_width, progress=progress if output else None)
    if json:
        print_json(result.to_dict())
    else:
        _print(result, every)
    if output:
        status(f"Wrote {output / 'README.md'}, with its tables and figures")
    if not result.ok:
        raise typer.Exit(1)


def _print(result: "Reproduction", every: bool) -> None:
    from itertools import groupby
    from textwrap import fill

    from icssim.papers.page import tally_table
    from icssim.papers.printed import papers

    shown = [cell for cell in result.verdicts if every or cell.status in ("erratum", "mismatch")]
    for (paper, block), each in groupby(shown, lambda cell: (cell.printed.paper, cell.printed.block)):
        cells = list(each)
        reasons = list(dict.fromkeys(cell.reason for cell in cells if cell.reason))
        rows = [
            [
                cell.status + (f" [{reasons.index(cell.reason) + 1}]" if cell.reason else ""),
                *(cell.printed.row, cell.printed.column, cell.printed.value, cell.computed_text),
            ]
            for cell in cells
        ]
        say(f"{papers()[paper].name}, {block.heading}")
        print_table(["status", "row", "column", "printed", "computed"], rows, left=3)
        for number, reason in enumerate(reasons, 1):
            say(fill(f"[{number}] {reason}", 110, subsequent_indent="    "))
        say()
    print_sections([tally_table(result.verdicts)])
