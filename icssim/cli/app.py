"""The command groups, on which each module in `commands` registers its command."""

from collections import Counter
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import typer
from typer.core import TyperCommand, TyperOption

from icssim.base.errors import InputError
from icssim.base.version import __version__

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Command(TyperCommand):
    """Refuses a repeated option, of which Typer would keep only the last value."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(given).items():
            if count == 1 or not isinstance(option, TyperOption) or option.multiple or ctx.resilient_parsing:
                continue
            if option.secondary_opts:
                raise InputError(f"give only one of {option.opts[0]} and {option.secondary_opts[0]}, once")
            if not option.is_flag:
                remedy = "give it once, and where it takes several values, put commas between them"
                raise InputError(f"{option.opts[0]} is given {count} times; {remedy}")
        return super().parse_args(ctx, args)


class _Group(typer.Typer):
    def command(self, *args: Any, **keywords: Any) -> Callable[[_Function], _Function]:
        return super().command(*args, cls=_Command, **keywords)


app = _Group(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="Example: icssim run --schedule all --plot schedules.png",
)
profile_app = _Group(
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
