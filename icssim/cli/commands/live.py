from pathlib import Path
from typing import Annotated, Any

import typer

from icssim.base.units import format_ms
from icssim.cli.app import JsonFlag, app
from icssim.cli.flags import scenario_flags
from icssim.cli.output import print_answer, status
from icssim.protocols.schedules import BUILT_IN

_INTERRUPTED = 130  # as a shell reports Ctrl-C
_KEYS = (
    "users",
    "prolongations",
    "validity",
    "risk",
    "prolong_by",
    "order",
    "timing",
    "closing",
    "abort",
    "seed",
)


@app.command("live", epilog="Example: icssim live --contract deal.txt -o signed --users 3 --rtt 20ms")
@scenario_flags(only=_KEYS, with_code=("schedule",))
def live_command(
    keys: dict[str, Any],
    contract: Annotated[Path, typer.Option(metavar="FILE", help="The file to sign.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="For authority.pem and each user-N.json.")
    ],
    schedule: Annotated[
        str, typer.Option(metavar="NAME", help=f"{', '.join(BUILT_IN)}, FILE.yaml or FILE.py:FUNCTION.")
    ] = "parallelized",
    algorithm: Annotated[
        str, typer.Option(metavar="NAME", help="Such as rsa-2048 or ml-dsa-44.")
    ] = "ecdsa-256",
    rtt: Annotated[str, typer.Option(metavar="TIME", help="The round trip added to each transfer.")] = "20ms",
    json: JsonFlag = False,
) -> None:
    """Sign a real contract between processes. It runs on this machine, against a prediction.

    By default 3 users sign 10 levels of 4 h. Exits 1 if a party dies or refuses.
    """
    from icssim.realcrypto.live.deal import live
    from icssim.realcrypto.live.processes import HaltError

    if "aborts" in keys:
        keys["abort"] = keys.pop("aborts")
    predictions: list[float] = []

    def announce(predicted_ms: float) -> None:
        predictions.append(predicted_ms)
        status(f"Signing; it should take {format_ms(predicted_ms)}")

    try:
        result = live(
            contract, output, schedule=schedule, algorithm=algorithm, rtt=rtt, on_prediction=announce, **keys
        )
    except KeyboardInterrupt:
        status(f"Interrupted; what each party holds is in {output}" if predictions else "Interrupted")
        raise typer.Exit(_INTERRUPTED) from None
    except HaltError as halt:
        status(f"error: {halt}, before anything was signed; run it again")
        raise typer.Exit(1) from None
    print_answer(result, json)
    if result.failure:
        status(f"error: {result.failure}; the others have kept what they hold")
        raise typer.Exit(1)
