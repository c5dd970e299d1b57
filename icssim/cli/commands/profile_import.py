import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from icssim.base.units import format_ms
from icssim.cli.app import JsonFlag, profile_app
from icssim.cli.output import print_json, print_table, say, warn

if TYPE_CHECKING:
    from icssim.measurements.writing import NewProfile

_USUAL_ORDER = ("keygen", "create", "verify", "agree", "encapsulate", "decapsulate")

OutputOption = Annotated[
    Path, typer.Option("--output", "-o", metavar="FILE.yaml", help="The profile to write.")
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]
NameOption = Annotated[
    str | None, typer.Option("--name", metavar="NAME", help="The profile's name. [default: the file's]")
]


@profile_app.command(
    "import", epilog="Example: icssim profile import speed.log --state idle -o my-board.yaml"
)
def import_command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE", help="Measurements, as the tool wrote them.")
    ],
    output: OutputOption,
    name: NameOption = None,
    state: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The condition measured; once for all, or once for each file."),
    ] = None,
    algorithm: Annotated[
        str | None, typer.Option(metavar="NAME", help="The algorithm of rows that name none.")
    ] = None,
    operation: Annotated[
        str | None, typer.Option(metavar="NAME", help="The operation of rows that name none.")
    ] = None,
    row: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=ALGORITHM:OPERATION",
            help="Take just the rows named; repeatable. NAME is a whole name, or a part that one row has.",
        ),
    ] = None,
    unit: Annotated[
        str | None,
        typer.Option("--unit", metavar="UNIT", help="Of a table's times that name none: ns, us, ms or s."),
    ] = None,
    clock: Annotated[
        str | None, typer.Option(metavar="FREQUENCY", help="Turns cycles into time, such as 24MHz.")
    ] = None,
    implementation: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="Which of pqm4's rows to take, such as m4f or m4f,clean. [default: the fastest]",
        ),
    ] = None,
    timeout: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="How long a lost message holds the channel, such as 200ms."),
    ] = None,
    rate: Annotated[
        str | None,
        typer.Option(
            metavar="BIT/S", help="Makes round trips those of an ip link of this rate, such as 20Mbit/s."
        ),
    ] = None,
    force: ForceOption = False,
    json: JsonFlag = False,
) -> None:
    """Turn benchmark or ping output into a profile.

    Reads tables (CSV, tab-separated, Markdown), openssl speed, bssl speed, the wolfCrypt, Mbed TLS and liboqs
    benchmarks, pqm4's table, criterion, cargo bench, go test -bench, Google Benchmark, JMH, ping and l2ping.
    The format is recognised by the content.
    """
    from icssim.measurements.importing import import_profile

    imported = import_profile(
        files,
        output,
        name=name,
        state=state,
        unit=unit,
        clock=clock,
        implementation=implementation,
        timeout=timeout,
        algorithm=algorithm,
        operation=operation,
        row=row,
        rate=rate,
        force=force,
    )
    print_new_profile(imported, json)


def print_new_profile(new: "NewProfile", json: bool) -> None:
    result = new.to_dict()
    usage = f"icssim run --{result['kind']} {shlex.quote(str(new.path))}"
    if result["loss"] and not any(getattr(new.profile, key) for key in ("timeout", "link")):
        usage += " --timeout TIME"
    if json:
        print_json(result)
    elif result["kind"] == "channel":
        [trips] = result["entries"]
        count = f" over {trips['samples']:,} samples" if trips["samples"] > 1 else ""
        say(f"Mean round trip {format_ms(trips['mean_ms'])}{count}, loss {100 * result['loss']:.4g}%")
    else:
        rows: dict[tuple[str, str], dict[str, str]] = {}
        for entry in result["entries"]:
            figure = format_ms(entry["mean_ms"]) + (f" ({entry['samples']:,})" if entry["samples"] else "")
            rows.setdefault((entry["state"], entry["algorithm"]), {})[entry["operation"]] = figure
        operations = list(dict.fromkeys(entry["operation"] for entry in result["entries"]))
        operations.sort(key=[*_USUAL_ORDER, *operations].index)
        table = [[*names, *(row.get(each, "") for each in operations)] for names, row in rows.items()]
        print_table(["state", "algorithm", *operations], table, left=2)
        complete = [name for (_, name), row in rows.items() if {"create", "verify"} <= row.keys()]
        usage += f" --algorithm {shlex.quote(complete[0])}" if complete else ""
        raw = any(entry["samples"] for entry in result["entries"])
        say(f"\nTimes are means{', with the number of samples in brackets' if raw else ''}.")
    if not json:
        say(f"Wrote {new.path}. Use it with: {usage}")
    for warning in new.warnings:
        warn(warning)
