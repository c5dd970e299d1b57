from pathlib import Path
from typing import Annotated, Any

import typer

from icssim.cli.answer_files import NotesFlag, Outputs, PlotFlag, PlotWidthFlag, ReportFlag, TableFlag
from icssim.cli.app import JsonFlag, app
from icssim.cli.flags import ScenarioArgument, scenario_flags
from icssim.cli.output import progress_bar, status

_ROWS_SHOWN = 40


@app.command(
    "sweep",
    epilog="Example: icssim sweep --schedule all --users 2..5 --rtt 20ms,200ms -o s.csv --plot map.png",
)
@scenario_flags(with_code=("baseline",))
def sweep_command(
    keys: dict[str, Any],
    scenario: ScenarioArgument = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE.csv", help="Write the rows here, so that it can resume."
        ),
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="SCHEDULE", help="Add the paired difference from this schedule.")
    ] = None,
    precision: Annotated[
        str | None,
        typer.Option(
            metavar="SHARE", help="Add replications, up to a million, until mean and p95 are this tight."
        ),
    ] = None,
    jobs: Annotated[int, typer.Option(metavar="N", help="Local worker processes.")] = 1,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler.")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite a file that holds something else.")
    ] = False,
    plot: PlotFlag = None,
    plot_width: PlotWidthFlag = None,
    report: ReportFlag = None,
    table: TableFlag = None,
    plot_kind: Annotated[
        str, typer.Option(metavar="KIND", help="auto, curves, or map of the winner.")
    ] = "auto",
    plot_y: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Draw this, such as energy_mj.")
    ] = None,
    plot_x: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Across: a key, or a figure for a trade-off.")
    ] = None,
    plot_colour: Annotated[str | None, typer.Option(metavar="KEY", help="A curve for each value.")] = None,
    plot_panel: Annotated[str | None, typer.Option(metavar="KEY", help="A panel for each value.")] = None,
    plot_log: Annotated[
        str | None, typer.Option(metavar="AXES", help="The logarithmic axes: x, y, both or none.")
    ] = None,
    notes: NotesFlag = False,
    json: JsonFlag = False,
) -> None:
    """Simulate every combination. A flag takes a list (a,b) or a range (2..5, or 0%..20%:5%)."""
    from icssim.studies.sweep import Sweep
    from icssim.studies.sweep.answer import SweepAnswer
    from icssim.studies.sweep.layout import FigureChoices, lay_out

    outputs = Outputs(plot, plot_width, report, table, others=[output])
    sweep = Sweep(scenario, keys, baseline=baseline, precision=precision, jobs=jobs, scheduler=scheduler)
    choices = FigureChoices(plot_kind, plot_y, plot_x, plot_colour, plot_panel, plot_log)
    if plot or choices != FigureChoices():
        lay_out(sweep.preview(), choices)
    with progress_bar("Points") as show:
        started = False

        def progress(done: int, total: int) -> None:
            nonlocal started
            if done and not started:
                status(f"Resuming: {done} of {total} points are done")
            started = True
            show(done, total)

        points = sweep.run(output, force, progress)
    if output:
        status(f"Wrote {len(points)} points to {output}")
    answer = SweepAnswer(points, _ROWS_SHOWN if output else None, choices)
    outputs.deliver(answer, json, notes)
