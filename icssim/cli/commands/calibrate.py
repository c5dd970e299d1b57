from pathlib import Path
from typing import Annotated

import typer

from icssim.cli.answer_files import Outputs, TableFlag
from icssim.cli.app import JsonFlag, app
from icssim.cli.output import print_answer, progress_bar, status


@app.command(
    "calibrate", epilog="Example: icssim calibrate runs.csv --channel ble-1m --fit link.delay -o my-link.yaml"
)
def calibrate_command(
    runs: Annotated[
        Path,
        typer.Argument(
            metavar="RUNS.csv",
            help="Measured runs: scenario,time_ms; and to fit a power, energy_mj and party.",
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE.yaml",
            help="Write the fitted profile; or if there are two, FILE-channel.yaml and FILE-device.yaml.",
        ),
    ] = None,
    fit: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH,...", help="What to fit, such as link.delay, speed or power.base."),
    ] = None,
    channel: Annotated[
        str | None, typer.Option("--channel", metavar="CHANNEL", help="With --fit: start from this channel.")
    ] = None,
    device: Annotated[
        str | None, typer.Option("--device", metavar="DEVICE", help="With --fit: start from this device.")
    ] = None,
    shared: Annotated[
        bool, typer.Option(help="Whether a linear link carries one transfer at a time.")
    ] = True,
    broadcast: Annotated[bool, typer.Option(help="Whether one message on it can reach everyone.")] = False,
    unit: Annotated[
        str | None, typer.Option("--unit", metavar="UNIT", help="Of times that name none: ns, us, ms or s.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the files if they exist.")] = False,
    table: TableFlag = None,
    json: JsonFlag = False,
) -> None:
    """Fit a channel or a device to the measured totals of whole runs.

    Without --fit, it fits a linear channel in place of the scenarios' own.
    """
    from icssim.studies.calibrate import calibrate

    outputs = Outputs(table=table)
    with progress_bar("Trials") as progress:
        fitted = calibrate(
            runs,
            output,
            fit=fit or None,
            channel=channel,
            device=device,
            shared=shared,
            broadcast=broadcast,
            unit=unit,
            force=force,
            progress=progress,
        )
    for file in fitted.outputs:
        status(f"Wrote {file}")
    print_answer(fitted, json)
    outputs.tabulate(fitted)
