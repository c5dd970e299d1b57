from pathlib import Path
from typing import Annotated

import typer

from icssim.cli.answer_files import Outputs, PlotWidthFlag
from icssim.cli.app import profile_app


@profile_app.command(
    "plot",
    epilog="Example: icssim profile plot x86-server bouncy-castle-jvm --algorithm rsa-1024 -o times.png",
)
def plot_command(
    profiles: Annotated[list[str], typer.Argument(help="Bundled names, or profiles' paths.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The picture: .png, .svg or .pdf.")
    ],
    kind: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B",
            help="Any of histogram, cumulative, series and errorbars. "
            "[default: all where there are raw samples, or else errorbars]",
        ),
    ] = None,
    algorithm: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B",
            help="Algorithms, separated by commas. [default: the first; for errorbars alone, all]",
        ),
    ] = None,
    operation: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Operations, such as create,verify.")
    ] = None,
    state: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="States, separated by commas.")
    ] = None,
    plot_width: PlotWidthFlag = None,
) -> None:
    """Draw histograms, cumulative curves, time series, and error bars across states and devices."""
    from icssim.measurements.profile_plots import plot_profile

    outputs = Outputs(output, plot_width)
    outputs.draw(
        lambda: plot_profile(profiles, kind=kind, algorithm=algorithm, operation=operation, state=state)
    )
