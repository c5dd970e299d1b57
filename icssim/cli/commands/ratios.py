from pathlib import Path
from typing import Annotated

import typer

from icssim.cli.answer_files import Outputs, PlotFlag, PlotWidthFlag, ReportFlag, TableFlag
from icssim.cli.app import JsonFlag, app
from icssim.cli.output import progress_bar, status


@app.command("ratios", epilog="Example: icssim ratios nokia-e50 nokia-6300 --users 2..8 --table cost.tex")
def ratios_command(
    devices: Annotated[
        list[str] | None, typer.Argument(metavar="[DEVICE]...", help="By default, the report's four phones.")
    ] = None,
    users: Annotated[str, typer.Option(metavar="N,M", help="Group sizes, such as 2,5 or 2..8.")] = "3",
    prolongations: Annotated[
        str, typer.Option(metavar="G,H", help="The levels to sign; a list or a range too.")
    ] = "10",
    algorithm: Annotated[str | None, typer.Option(metavar="A,B", help="Only these algorithms.")] = None,
    state: Annotated[str | None, typer.Option(metavar="NAME", help="Only this state.")] = None,
    statistic: Annotated[str, typer.Option(metavar="NAME", help="median, mean or min.")] = "median",
    base: Annotated[
        str | None, typer.Option(metavar="ALGORITHM", help="Compare with this, not with the shortest key.")
    ] = None,
    reference: Annotated[
        str | None, typer.Option(metavar="DEVICE", help="Compare with this device, not with the first.")
    ] = None,
    channel: Annotated[
        str | None,
        typer.Option(
            "--channel", metavar="CHANNEL", help="Simulate all schedules on it, and name the fastest."
        ),
    ] = None,
    whole: Annotated[
        bool, typer.Option("--all", help="Add the other ratios, and the report's equations.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.csv", help="Write the rows here.")
    ] = None,
    plot: PlotFlag = None,
    plot_width: PlotWidthFlag = None,
    report: ReportFlag = None,
    table: TableFlag = None,
    json: JsonFlag = False,
) -> None:
    """Print devices' three ratios, and which schedule they favour."""
    from icssim.studies.ratios import ratios
    from icssim.studies.ratios.answer import Ratios

    outputs = Outputs(plot, plot_width, report, table, others=[output])
    with progress_bar("Rows") as progress:
        rows = ratios(
            *devices or (),
            users=users,
            prolongations=prolongations,
            algorithm=algorithm,
            state=state,
            statistic=statistic.lower(),
            base=base,
            reference=reference,
            channel=channel,
            output=output,
            progress=progress,
        )
    if output:
        status(f"Wrote {output}")
    outputs.deliver(Ratios(rows, whole), json)
