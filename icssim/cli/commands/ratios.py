from typing import Annotated

import typer

from icssim.cli.app import JsonFlag, app
from icssim.cli.output import print_answer


@app.command("ratios", epilog="Example: icssim ratios nokia-e50 nokia-6300 --users 3 --prolongations 10")
def ratios_command(
    devices: Annotated[
        list[str] | None, typer.Argument(metavar="[DEVICE]...", help="By default, the report's four phones.")
    ] = None,
    users: Annotated[int, typer.Option(metavar="N", help="The size of the group.")] = 3,
    prolongations: Annotated[int, typer.Option(metavar="G", help="The number of levels to sign.")] = 10,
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
    json: JsonFlag = False,
) -> None:
    """Print devices' three ratios, and which schedule they favour."""
    from icssim.studies.ratios import ratio_rows
    from icssim.studies.ratios.answer import Ratios

    rows = ratio_rows(devices or (), users, prolongations, state, statistic.lower(), base, reference, channel)
    print_answer(Ratios(rows, users, prolongations, statistic.lower(), whole, channel is not None), json)
