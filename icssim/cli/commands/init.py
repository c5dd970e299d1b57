import shlex
from pathlib import Path
from typing import Annotated

import typer

from icssim.cli.app import app
from icssim.cli.output import say


@app.command("init", epilog="Example: icssim init my-study")
def init_command(
    folder: Annotated[Path, typer.Argument(help="Where to write them.")] = Path(),
    copy_of: Annotated[
        str | None,
        typer.Option("--from", metavar="NAME", help="Start from a copy of this bundled scenario."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite files of the same names.")] = False,
) -> None:
    """Write a starter scenario and device, and their schemas."""
    from icssim.scenario.starter import write_starter

    written = write_starter(folder, force, copy_of)
    for path in written:
        say(f"Wrote {path}")
    say(f"Next: icssim run {shlex.quote(str(written[0]))}")
