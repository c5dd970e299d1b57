from typing import Annotated

import typer

from icssim.cli.app import JsonFlag, profile_app
from icssim.cli.commands.profile_import import ForceOption, NameOption, OutputOption, print_new_profile
from icssim.cli.output import progress_bar, status


@profile_app.command(
    "measure", epilog="Example: icssim profile measure --algorithm rsa-2048,P-256 -o laptop.yaml"
)
def measure_command(
    output: OutputOption,
    algorithm: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B",
            help="Algorithms, separated by commas. [default: all that the library has, and sha-256]",
        ),
    ] = None,
    rounds: Annotated[
        int, typer.Option(metavar="N", help="Samples of signing and of verifying, for each algorithm.")
    ] = 100,
    keys: Annotated[
        int, typer.Option(metavar="N", help="Keys for each algorithm, and so samples of key generation.")
    ] = 20,
    name: NameOption = None,
    state: Annotated[
        str | None, typer.Option(metavar="NAME", help="The condition measured, such as on-battery.")
    ] = None,
    force: ForceOption = False,
    json: JsonFlag = False,
) -> None:
    """Time key generation, signing, verifying and hashing on this machine.

    All algorithms take about half a minute, most of it for the long RSA and DSA keys.
    """
    from icssim.measurements.measuring import measure_profile
    from icssim.measurements.stopwatch import BadSignatureError

    try:
        with progress_bar("Measuring") as progress:
            measured = measure_profile(
                output,
                algorithm=algorithm,
                rounds=rounds,
                keys=keys,
                name=name,
                state=state,
                force=force,
                progress=progress,
            )
    except BadSignatureError as error:
        status(f"error: {error}")
        raise typer.Exit(1) from None
    print_new_profile(measured, json)
