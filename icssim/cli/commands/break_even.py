from typing import Annotated, Any

import typer

from icssim.base.errors import InputError
from icssim.cli.answer_files import NotesFlag, Outputs, PlotFlag, PlotWidthFlag, ReportFlag, TableFlag
from icssim.cli.app import JsonFlag, app
from icssim.cli.flags import ScenarioArgument, scenario_flags
from icssim.cli.output import progress_bar


@app.command(
    "break-even",
    epilog="Example: icssim break-even --vary rtt=1ms..500ms --schedule parallelized,semi-sequential",
)
@scenario_flags()
def break_even_command(
    keys: dict[str, Any],
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="PATH=LOW..HIGH", help="A path as in --set, or a key such as rtt, loss or users."
        ),
    ],
    scenario: ScenarioArgument = None,
    plot: PlotFlag = None,
    plot_width: PlotWidthFlag = None,
    report: ReportFlag = None,
    table: TableFlag = None,
    notes: NotesFlag = False,
    json: JsonFlag = False,
) -> None:
    """Find the value of one number at which the answer changes.

    With a list on one other flag, such as --schedule a,b, it finds where their means cross. With one
    configuration and a --deadline, it finds where the quantile meets the deadline.
    """
    from icssim.studies.break_even import break_even

    if len(vary) > 1:
        raise InputError("--vary is given twice; vary one number, or use icssim sweep for several")
    outputs = Outputs(plot, plot_width, report, table)
    with progress_bar("Values") as progress:
        found = break_even(scenario, vary=vary[0], progress=progress, **keys)
    outputs.deliver(found, json, notes)
