from typing import TYPE_CHECKING, Annotated, Any

import typer

from icssim.base.errors import InputError
from icssim.cli.answer_files import Outputs, PlotFlag, PlotWidthFlag, TableFlag
from icssim.cli.app import JsonFlag, app
from icssim.cli.output import print_answer, progress_bar, warn
from icssim.cli.own_schedules import ScheduleFiles

if TYPE_CHECKING:
    from icssim.link_validation import LinkValidation
    from icssim.realcrypto.validate.validation import Validation


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False)


@app.command("validate", epilog="Example: icssim validate --algorithm rsa-2048,ml-dsa-44 --plot check.png")
def validate_command(
    algorithm: Annotated[
        list[str] | None, _option("A,B", "By default the report's: rsa-512 to 2048, ecdsa-192 and 256.")
    ] = None,
    users: Annotated[str | None, _option("N,M", "Group sizes, such as 2,5 or 2..4 (the default).")] = None,
    prolongations: Annotated[str | None, _option("G", "The levels to sign; 4 by default.")] = None,
    schedule: Annotated[
        str | None, _option("A,B", "Built-in ones, all, or FILE.py:FUNCTION; by default the report's.")
    ] = None,
    prolong_by: Annotated[str | None, _option("NAME", "signature (the default) or hash-chain.")] = None,
    runs: Annotated[str | None, _option("N", "Of each case; 12 by default, or 100 with ML-DSA.")] = None,
    tolerance: Annotated[
        str | None, _option("SHARE", "The largest median error of an algorithm; 10% by default.")
    ] = None,
    links: Annotated[
        bool, typer.Option("--links", help="Check the link models against measured times instead.")
    ] = False,
    plot: PlotFlag = None,
    plot_width: PlotWidthFlag = None,
    table: TableFlag = None,
    json: JsonFlag = False,
) -> None:
    """Check the model against real signatures on this machine, or real links. Exits 1 past the tolerance."""
    outputs = Outputs(plot, plot_width, table=table)
    given = {"users": users, "prolongations": prolongations, "runs": runs, "tolerance": tolerance}
    given |= {"schedule": schedule and ScheduleFiles().schedules(schedule), "prolong_by": prolong_by}
    given["algorithm"] = ",".join(algorithm) if algorithm else None
    keys: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if links and keys:
        flag = next(iter(keys)).replace("_", "-")
        raise InputError(f"--links replays fixed measurements, so --{flag} does not apply; remove it")
    result = _check_links(json) if links else _check_signatures(keys, json)
    outputs.tabulate(result)
    outputs.draw(result.plot)
    if not result.passed:
        raise typer.Exit(1)


def _check_links(json: bool) -> "LinkValidation":
    from icssim.link_validation import validate_links

    with progress_bar("Simulating") as progress:
        result = validate_links(progress=progress)
    print_answer(result, json)
    return result


def _check_signatures(keys: dict[str, Any], json: bool) -> "Validation":
    from icssim.realcrypto.validate import validate

    with progress_bar("Signing") as progress:
        result = validate(**keys, progress=progress)
    print_answer(result, json)
    if result.too_noisy:
        noise = max(row["noise"] for row in result.errors)
        warn(
            f"this machine is too noisy to judge a tolerance of {100 * result.tolerance:.4g}%: chance alone "
            f"can give a median error of {noise:.1%}. Close other programs, or raise --runs"
        )
    return result
