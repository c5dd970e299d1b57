from pathlib import Path
from typing import Annotated

import typer

from icssim.base.units import format_ms
from icssim.cli.app import JsonFlag, app
from icssim.cli.output import print_json, print_notes, print_table, say, status, warn
from icssim.cli.run_report import format_interval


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

    fitted = calibrate(runs, output, shared=shared, broadcast=broadcast).to_dict()
    for warning in fitted["warnings"]:
        warn(warning)
    if output:
        status(f"Wrote {output}")
    if json:
        print_json(fitted)
        return
    parameters = [
        [key, format_ms(fitted[f"{key}_ms"]), format_interval(fitted[f"{key}_ci95"] or [None])]
        for key in ("latency", "per_byte")
    ]
    print_table(["parameter", "fitted", "95% interval"], parameters)
    say()
    times = ("time_ms", "predicted_ms", "residual_ms")
    rows = [[run["scenario"], *(format_ms(round(run[key], 6)) for key in times)] for run in fitted["runs"]]
    print_table(["scenario", "measured", "predicted", "residual"], rows)
    say(f"\nResidual (root mean square): {format_ms(round(fitted['rms_residual_ms'], 6))}")
    if (left_out := fitted["leave_one_out_rms_ms"]) is None:
        say("Leave-one-out error: needs runs that still tell the parameters apart when any one is left out")
    else:
        say(f"Leave-one-out error (root mean square): {format_ms(round(left_out, 6))}")
    print_notes(fitted["notes"])
