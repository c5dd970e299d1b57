from typing import Annotated, Any

import typer

from icssim.cli.answer_files import NotesFlag, Outputs, PlotFlag, PlotWidthFlag, ReportFlag, TableFlag
from icssim.cli.app import JsonFlag, app
from icssim.cli.flags import ScenarioArgument, scenario_flags
from icssim.cli.output import progress_bar


@app.command(
    "plan", epilog="Example: icssim plan --deadline 30s --validity 24h --users 3 --plot tradeoff.png"
)
@scenario_flags(without=("closing", "abort"))
def plan_command(
    keys: dict[str, Any],
    scenario: ScenarioArgument = None,
    minimise: Annotated[
        str,
        typer.Option("--minimise", "--minimize", metavar="AIM", help="time or energy, among those that fit."),
    ] = "time",
    strength: Annotated[
        int | None, typer.Option(metavar="BITS", help="Try every algorithm of at least this strength.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 unless something fits.")] = False,
    plot: PlotFlag = None,
    plot_width: PlotWidthFlag = None,
    report: ReportFlag = None,
    table: TableFlag = None,
    notes: NotesFlag = False,
    json: JsonFlag = False,
) -> None:
    """Find the best configuration for a --deadline. It always closes the ring.

    Schedules, planned timings and fixed orders are searched unless a flag names some. With --validity and
    no --risk, it finds the smallest risk that fits.
    """
    from icssim.studies.plan import plan

    outputs = Outputs(plot, plot_width, report, table)
    with progress_bar("Configurations") as progress:
        found = plan(scenario, minimise=minimise, strength=strength, progress=progress, **keys)
    outputs.deliver(found, json, notes)
    if check and found.best is None:
        raise typer.Exit(1)
