import re
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from icssim.base.errors import InputError
from icssim.base.notes import Weight
from icssim.cli import run_report
from icssim.cli.app import JsonFlag, app
from icssim.cli.flags import ScenarioArgument, scenario_flags
from icssim.cli.output import PlotFlag, print_json, print_notes, progress_bar, status, warn, write_figure

_OFTEN_LISTED = ("users", "prolongations", "algorithm")


@app.command(
    "run",
    epilog="Example: icssim run --schedule semi-sequential --users 4 --deadline 45s --plot timeline.png",
)
@scenario_flags()
def run_command(
    keys: dict[str, Any],
    scenario: ScenarioArgument = None,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 unless the run fits the deadline.")] = False,
    sensitivity: Annotated[
        bool, typer.Option("--sensitivity", help="Show what a 10% change in each device and the link does.")
    ] = False,
    trace: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write the first replication's tasks.")
    ] = None,
    plot: PlotFlag = None,
    json: JsonFlag = False,
) -> None:
    """Simulate one scenario. --schedule all, or a list of schedules, compares them."""
    if trace and trace.suffix.lower() in (".yaml", ".yml"):
        raise InputError(f"--trace {trace}: would overwrite a scenario or profile; name a .csv file")
    for key, value in keys.items():
        if key in _OFTEN_LISTED and re.search(r",|\.\.", value):
            raise InputError(f"--{key} {value}: run takes one value; for lists and ranges, use icssim sweep")
    if not _is_several(keys.get("schedule")):
        deadlines = [_run_one(scenario, keys, check, sensitivity, trace, plot, json)]
    elif trace or sensitivity:
        raise InputError("--trace and --sensitivity describe one run; name one schedule")
    else:
        deadlines = _compare(scenario, keys, check, plot, json)
    if check and any(deadline["verdict"] != "fits" for deadline in deadlines):
        raise typer.Exit(1)


def _is_several(schedule: Any) -> bool:
    if isinstance(schedule, str):
        return "," in schedule or schedule.strip().lower() == "all"
    return isinstance(schedule, list)


def _require_deadline(check: bool, deadline: Any) -> None:
    if check and deadline is None:
        raise InputError("--check needs a deadline; add one, such as --deadline 30s")


def _run_one(
    scenario: str | None,
    keys: dict[str, Any],
    check: bool,
    sensitivity: bool,
    trace: Path | None,
    plot: Path | None,
    json: bool,
) -> Any:
    from icssim.scenario import load_scenario

    resolved = load_scenario(
        scenario, **keys
    )  # before the heavy imports, so that bad input is refused at once
    _require_deadline(check, resolved.settings.deadline)
    from icssim.base.files import write_csv
    from icssim.studies.explain import sensitivities
    from icssim.studies.outcome import Outcome
    from icssim.studies.result import Result
    from icssim.studies.trace import CSV_COLUMNS

    with progress_bar("Replications") as progress:
        outcome = Outcome(resolved, progress=progress)
        for note in outcome.workload.notes:
            if note.weight is Weight.SUSPICIOUS:
                warn(note.text)
        result = Result(outcome)
        described = result.to_dict()
        if sensitivity:
            described["sensitivity"] = [asdict(row) for row in sensitivities(outcome)]
    if trace:
        write_csv(trace, result.trace[CSV_COLUMNS])
        status(f"Wrote {trace}")
    write_figure(plot, result.plot)
    if json:
        print_json(described)
    else:
        run_report.print_run(resolved.title, described)
        if sensitivity:
            run_report.print_sensitivity(described["sensitivity"])
        print_notes(result.notes)
    return result.deadline


def _compare(
    scenario: str | None, keys: dict[str, Any], check: bool, plot: Path | None, json: bool
) -> list[Any]:
    from icssim.studies.run import compare

    with progress_bar("Replications") as progress:
        comparison = compare(scenario, progress=progress, **keys)
    described = [result.to_dict() for result in comparison.results.values()]
    _require_deadline(check, described[0]["deadline"])
    write_figure(plot, comparison.plot)
    if json:
        print_json(described)
    else:
        print_notes(comparison.notes, before=True)
        run_report.print_comparison(
            comparison._setting,
            described,
            [each._outcome.lowest_level for each in comparison.results.values()],
        )
    return [result["deadline"] for result in described]
