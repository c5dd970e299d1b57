from pathlib import Path
from typing import Annotated

import typer

from icssim.cli.app import JsonFlag, app
from icssim.cli.output import print_json, print_notes, say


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
    from icssim.realcrypto.settle import settle

    settlement = settle(signed, contract=contract, authority=authority, at=at)
    result = settlement.to_dict()
    if json:
        print_json(result)
    else:
        say(f"{settlement.verdict.capitalize()}: {settlement.reason}.")
        if settlement.holds_until:
            tense = "held" if settlement.verdict == "expired" else "holds"
            level = f"Level {settlement.level} of {settlement.prolongations}"
            say(f"{level}, {tense} until {result['holds_until']}")
        say(f"Checked at {result['at']}")
        print_notes(settlement.notes)
    if not settlement.valid:
        raise typer.Exit(1)
