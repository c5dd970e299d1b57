import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from icssim.base.errors import InputError
from icssim.base.files import check_same_kind, write_csv
from icssim.cli.answer_files import NotesFlag, Outputs, PlotFlag, PlotWidthFlag, ReportFlag, TableFlag
from icssim.cli.app import JsonFlag, app
from icssim.cli.flags import ScenarioArgument, scenario_flags
from icssim.cli.output import progress_bar, status
from icssim.cli.startup import importing
from icssim.protocols.schedules import SCHEDULES

if TYPE_CHECKING:
    from icssim.scenario import Scenario
    from icssim.studies.run.comparison import Comparison
    from icssim.studies.run.result import Result

_TRACE_HEADER = rb'"?kind"?,"?start_ms"?,"?end_ms"?,"?user"?,"?peer"?,'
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
        bool, typer.Option("--sensitivity", help="Show what to make faster first.")
    ] = False,
    trace: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write the first replication's tasks.")
    ] = None,
    plot: PlotFlag = None,
    plot_width: PlotWidthFlag = None,
    report: ReportFlag = None,
    table: TableFlag = None,
    notes: NotesFlag = False,
    json: JsonFlag = False,
) -> None:
    """Simulate one scenario. --schedule all, or a list of schedules or protocols, compares them."""
    if trace:
        check_same_kind(trace, "a trace", _TRACE_HEADER)
    for key, value in keys.items():
        if key in _OFTEN_LISTED and re.search(r",|\.\.", value):
            raise InputError(f"--{key} {value}: run takes one value; for lists and ranges, use icssim sweep")
    outputs = Outputs(plot, plot_width, report, table, others=[trace])
    has_both = "protocol" in keys and "steps" in keys
    if not has_both and not any(_is_several(keys.get(key)) for key in ("schedule", "protocol", "steps")):
        result = _run_one(_loaded(scenario, keys, check), sensitivity, trace)
        outputs.deliver(result, json, notes)
        results = [result]
    elif trace or sensitivity:
        raise InputError("--trace and --sensitivity describe one run; name one schedule or protocol")
    else:
        if "schedule" in keys:
            _loaded(scenario, keys | {"schedule": SCHEDULES[0]}, check)
        comparison = _compare(scenario, keys)
        _check_deadline(next(iter(comparison.results.values()))._outcome.scenario, check)
        outputs.deliver(comparison, json, notes)
        results = list(comparison.results.values())
    if check and any(each.deadline and each.deadline["verdict"] != "fits" for each in results):
        raise typer.Exit(1)


def _is_several(schedule: Any) -> bool:
    if isinstance(schedule, str):
        return "," in schedule or schedule.strip().lower() in ("all", "report")
    return isinstance(schedule, list)


def _loaded(scenario: str | None, keys: dict[str, Any], check: bool) -> "Scenario":
    """This needs none of the heavy imports, so that bad input is refused at once."""
    with importing():
        from icssim.scenario import load_scenario

        loaded = load_scenario(scenario, **keys)
    _check_deadline(loaded, check)
    return loaded


def _check_deadline(scenario: "Scenario", check: bool) -> None:
    if check and scenario.settings.deadline is None:
        raise InputError("--check needs a deadline; add one, such as --deadline 30s")


def _run_one(scenario: "Scenario", sensitivity: bool, trace: Path | None) -> "Result":
    with importing():
        from icssim.studies.outcome import evaluate
        from icssim.studies.run.result import Result
        from icssim.studies.run.trace import CSV_COLUMNS

    with progress_bar("Replications") as progress:
        result = Result(evaluate(scenario, progress=progress), with_sensitivity=sensitivity)
    if trace:
        write_csv(trace, result.trace[CSV_COLUMNS])
        status(f"Wrote {trace}")
    return result


def _compare(scenario: str | None, keys: dict[str, Any]) -> "Comparison":
    with importing():
        from icssim.studies.run.comparison import compare

    with progress_bar("Replications") as progress:
        return compare(scenario, progress=progress, **keys)
