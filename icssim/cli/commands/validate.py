from typing import TYPE_CHECKING, Annotated, Any

import typer

from icssim.base.units import format_ms
from icssim.cli.app import JsonFlag, app
from icssim.cli.output import (
    PlotFlag,
    print_json,
    print_notes,
    print_table,
    progress_bar,
    say,
    warn,
    write_figure,
)

if TYPE_CHECKING:
    from icssim.realcrypto.validate import Validation

_RATIOS = ("inner", "outer", "cost_indicator")


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False)


@app.command("validate", epilog="Example: icssim validate --algorithm rsa-2048,ml-dsa-44 --plot check.png")
def validate_command(
    algorithm: Annotated[
        list[str] | None, _option("A,B", "By default the report's: rsa-512 to 2048, ecdsa-192 and 256.")
    ] = None,
    users: Annotated[str | None, _option("N,M", "Group sizes, such as 2,5 or 2..4 (the default).")] = None,
    prolongations: Annotated[str | None, _option("G", "The levels to sign; 4 by default.")] = None,
    runs: Annotated[str | None, _option("N", "Of each case; 12 by default. More lessen the noise.")] = None,
    tolerance: Annotated[
        str | None, _option("SHARE", "The largest median error of an algorithm; 10% by default.")
    ] = None,
    plot: PlotFlag = None,
    json: JsonFlag = False,
) -> None:
    """Check the model against real signatures on this machine. Exits 1 past the tolerance."""
    from icssim.realcrypto.validate import validate

    given = {"users": users, "prolongations": prolongations, "runs": runs, "tolerance": tolerance}
    given["algorithm"] = ",".join(algorithm) if algorithm else None
    keys: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    with progress_bar("Signing") as progress:
        result = validate(**keys, progress=progress)
    if json:
        print_json(result.to_dict())
    else:
        _print_ratios(result)
        _print_cases(result)
        _print_claims(result)
        _print_verdict(result)
    if result.too_noisy:
        noise = max(row["noise"] for row in result.errors)
        warn(
            f"this machine is too noisy to judge a tolerance of {100 * result.tolerance:.4g}%: chance alone "
            f"can give a median error of {noise:.1%}. Close other programs, or raise --runs"
        )
    write_figure(plot, result.plot)
    if not result.passed:
        raise typer.Exit(1)


def _figure(number: float | None) -> str:
    return "-" if number is None else f"{number:.0f}" if number >= 99.95 else f"{number:#.3g}"


def _print_ratios(result: "Validation") -> None:
    method = result.method
    say(f"{method['machine']}, {method['library']}, {method['clock']}")
    say("\nRatios of median calls, with 95% intervals, beside the report's")
    rows = []
    for row in result.ratios:
        cells = [row["algorithm"], format_ms(row["create_ms"]), format_ms(row["verify_ms"])]
        for key in _RATIOS:
            low, high = map(_figure, row[f"{key}_ci95"])
            is_base = key == "outer" and row["algorithm"] == row["base"]
            cells += [
                "base" if is_base else f"{_figure(row[key])} ({low}-{high})",
                _figure(row[f"report_{key}"]),
            ]
        rows.append(cells)
    titles = [title for key in _RATIOS for title in (key.replace("_", " "), "report")]
    print_table(["algorithm", "create", "verify", *titles], rows)
    say(
        f"The cost indicator is for {method['cost_indicator_users']} users and {method['prolongations']} "
        "prolongations, in creations with the base key."
    )


def _print_cases(result: "Validation") -> None:
    say(f"\nA run of {result.method['prolongations']} prolongations, the mean of {result.method['runs']}")
    rows = [
        [
            *(case[key] for key in ("algorithm", "schedule", "users")),
            *(f"{case[key]}/{case[f'formula_{key}']}" for key in ("sign_calls", "verify_calls")),
            *(format_ms(case[key]) for key in ("formula_ms", "predicted_ms", "measured_ms")),
            f"{case['error']:+.1%}",
        ]
        for case in result.cases
    ]
    header = [
        "algorithm",
        "schedule",
        "users",
        "signs",
        "verifies",
        "formula",
        "predicted",
        "measured",
        "error",
    ]
    print_table(header, rows, left=2)
    say("Calls are shown as counted/formula. The formula's time is from median calls, with no waiting.")


def _print_claims(result: "Validation") -> None:
    say("\nThe report's claims on this machine")
    rows = []
    for claim in result.claims:
        values = sorted(claim["values"].values())
        span = " to ".join(dict.fromkeys(map(_figure, values[:1] + values[-1:])))
        evidence = f"{claim['figure']}: {span}" if values else "needs other algorithms or sizes"
        rows.append([claim["status"], claim["section"], claim["claim"], evidence])
    print_table(["status", "section", "claim", "measured"], rows, left=4)


def _print_verdict(result: "Validation") -> None:
    say()
    rows = [[row["algorithm"], f"{row['median_error']:.1%}", f"{row['noise']:.1%}"] for row in result.errors]
    print_table(["algorithm", "median error", "by chance, up to"], rows)
    verdict = "Passed" if result.passed else "Failed"
    doubt = ", but the machine is too noisy to judge" if result.too_noisy else ""
    say(
        f"\n{verdict} at a tolerance of {100 * result.tolerance:.4g}% for each algorithm{doubt}. "
        f"The median error over all cases is {result.median_error:.1%}."
    )
    print_notes(result.notes)
