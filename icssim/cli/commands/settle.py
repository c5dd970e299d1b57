from pathlib import Path
from typing import Annotated

import typer

from icssim.cli.app import JsonFlag, app
from icssim.cli.output import print_answer


@app.command(
    "settle",
    epilog="Example: icssim settle signed/user-1.json --contract deal.txt --authority signed/authority.pem",
)
def settle_command(
    signed: Annotated[Path, typer.Argument(help="A party's signed contract, as `live` wrote it.")],
    contract: Annotated[Path, typer.Option(metavar="FILE", help="The file that was signed.")],
    authority: Annotated[Path, typer.Option(metavar="FILE", help="The authority's certificate.")],
    at: Annotated[
        str | None,
        typer.Option(
            metavar="TIME",
            help="Check at this time, not now: '2030-01-31 14:00 UTC', '31 Jan 2030 2pm' or +5h. "
            "Without a zone it is local time.",
        ),
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Check a signed contract as the authority. Exits 1 unless it is complete and unexpired."""
    from icssim.realcrypto.contract.settlement import settle

    settlement = settle(signed, contract=contract, authority=authority, at=at)
    print_answer(settlement, json)
    if not settlement.valid:
        raise typer.Exit(1)
