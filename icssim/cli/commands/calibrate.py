from pathlib import Path
from typing import Annotated

import typer

from icssim.cli.app import JsonFlag, app
from icssim.cli.output import print_answer, status


@app.command("calibrate", epilog="Example: icssim calibrate runs.csv -o my-link.yaml")
def calibrate_command(
    runs: Annotated[
        Path, typer.Argument(metavar="RUNS.csv", help="Measured runs, with the columns scenario,time_ms.")
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.yaml", help="Write the channel.")
    ] = None,
    shared: Annotated[bool, typer.Option(help="Whether the link carries one transfer at a time.")] = True,
    broadcast: Annotated[bool, typer.Option(help="Whether one message can reach everyone.")] = False,
    json: JsonFlag = False,
) -> None:
    """Fit a linear channel to the measured totals of whole runs."""
    from icssim.studies.calibrate import calibrate

    fitted = calibrate(runs, output, shared=shared, broadcast=broadcast)
    if output:
        status(f"Wrote {output}")
    print_answer(fitted, json)
