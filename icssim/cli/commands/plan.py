from typing import Annotated, Any

import typer

from icssim.base.units import format_mj, format_ms
from icssim.cli.app import JsonFlag, app
from icssim.cli.flags import ScenarioArgument, scenario_flags
from icssim.cli.output import (
    PlotFlag,
    print_json,
    print_notes,
    print_table,
    progress_bar,
    say,
    wrapped,
    write_figure,
)
from icssim.cli.run_report import format_interval, format_quantile, format_time


@app.command(
    "plan", epilog="Example: icssim plan --deadline 30s --validity 24h --users 3 --plot tradeoff.png"
)
@scenario_flags(without=("closing", "abort"))
def plan_command(
    keys: dict[str, Any],
    scenario: ScenarioArgument = None,
    minimise: Annotated[
        str,
        typer.Option("--minimise", "--minimize", metavar="AIM", help="time or energy, among those that fit."),
    ] = "time",
    strength: Annotated[
        int | None, typer.Option(metavar="BITS", help="Try every algorithm of at least this strength.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 unless something fits.")] = False,
    plot: PlotFlag = None,
    json: JsonFlag = False,
) -> None:
    """Find the best configuration for a --deadline. It always closes the ring.

    Schedules, timings and orders are searched unless a flag narrows them. With --validity and no --risk,
    it finds the smallest risk that fits.
    """
    from icssim.studies.plan import plan

    with progress_bar("Configurations") as progress:
        found = plan(scenario, minimise=minimise, strength=strength, progress=progress, **keys)
    described = found.to_dict()
    if json:
        print_json(described)
    else:
        _print(described)
    write_figure(plot, found.plot)
    if check and found.best is None:
        raise typer.Exit(1)


def _print(plan: dict[str, Any]) -> None:
    best, quantile = plan["best"], format_quantile(plan["quantile"])
    say("The choice, and the runners-up" if best else "The nearest miss, and the next")
    _print_options([best or plan["nearest_miss"], *plan["runners_up"]], quantile)
    if len(plan["algorithms"]) > 1:
        say("\nThe best of each algorithm")
        _print_options(plan["algorithms"], quantile)
    say(f"\n{wrapped(plan['reason'])}")
    if best and (fresh := best["confirmation"])["replications"] > 1:
        interval = format_interval(fresh["time_ci95"])
        time = format_time(fresh["time_ms"])
        say(f"Confirmed on {fresh['replications']:,} fresh replications: {time} ({interval}).")
    say(f"\nTo repeat it:\n{plan['command']}")
    print_notes(plan["notes"])


def _print_options(options: list[dict[str, Any]], quantile: str) -> None:
    hidden = ("time_ci95", "confirmation")
    keys = [
        key for key in options[0] if key not in hidden and (key == "time_ms" or options[0][key] is not None)
    ]
    forms: dict[str, Any] = {key: format_ms for key in keys if key.endswith("_ms")}
    forms |= {"time_ms": format_time, "energy_mj": format_mj}
    header = [quantile if key == "time_ms" else key.removesuffix("_ms").removesuffix("_mj") for key in keys]
    rows = [[forms.get(key, str)(option[key]) for key in keys] for option in options]
    print_table(header, rows, left=keys.index("algorithm") + 1 if "algorithm" in keys else 1)
