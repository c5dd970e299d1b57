"""The command groups, on which each module in `commands` registers its command."""

from typing import Annotated

import typer

from icssim.base.version import __version__

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="Example: icssim run --schedule all --plot schedules.png",
)
profile_app = typer.Typer(
    no_args_is_help=True,
    help="List, show, import, measure and plot profiles.",
    epilog="Example: icssim profile show nokia-e50",
)
app.add_typer(profile_app, name="profile")

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON value instead of tables.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"icssim {__version__}")
        raise typer.Exit


@app.callback()
def _icssim(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """How long a multi-party signing protocol takes on given devices and links, and what it costs."""
