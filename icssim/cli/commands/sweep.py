from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from icssim.base.files import check_writable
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
    status,
    warn,
    write_figure,
)

if TYPE_CHECKING:
    import pandas as pd

_ROWS_SHOWN = 40
_ERRORS_SHOWN = 5
_NOTES_SHOWN = 12


@app.command(
    "sweep",
    epilog="Example: icssim sweep --schedule all --users 2..5 --rtt 20ms,200ms -o s.csv --plot map.png",
)
@scenario_flags(with_code=("baseline",))
def sweep_command(
    keys: dict[str, Any],
    scenario: ScenarioArgument = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.csv", help="Write a row a point, and allow resuming."),
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="SCHEDULE", help="Add the paired difference from this schedule.")
    ] = None,
    precision: Annotated[
        str | None,
        typer.Option(
            metavar="SHARE", help="Add replications, up to a million, until mean and p95 are this tight."
        ),
    ] = None,
    jobs: Annotated[int, typer.Option(metavar="N", help="Local worker processes.")] = 1,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler.")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite a file that holds something else.")
    ] = False,
    plot: PlotFlag = None,
    plot_kind: Annotated[
        str, typer.Option(metavar="KIND", help="auto, curves, or map of the winner.")
    ] = "auto",
    plot_y: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Draw this, such as energy_mj.")
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Simulate every combination. A flag takes a list (a,b) or a range (2..5, or 0%..20%:5%)."""
    from icssim.reports.plots.sweep_layout import lay_out
    from icssim.studies.sweep import Sweep

    check_writable(output, plot, inputs=[scenario])
    sweep = Sweep(scenario, keys, baseline=baseline, precision=precision, jobs=jobs, scheduler=scheduler)
    if plot or plot_y or plot_kind != "auto":
        lay_out(sweep.preview(), plot_kind, plot_y)
    with progress_bar("Points") as show:
        started = False

        def progress(done: int, total: int) -> None:
            nonlocal started
            if done and not started:
                status(f"Resuming: {done} of {total} points are done")
            started = True
            show(done, total)

        table = sweep.run(output, force, progress)
    for error, count in Counter(table["error"][table["error"] != ""]).most_common(_ERRORS_SHOWN):
        warn(f"{count} of {len(table)} points could not run: {error}")
    if missed := int(table["notes"].fillna("").str.contains("precision was not reached").sum()):
        warn(f"{missed} points did not reach the precision within the cap; see their notes")
    if short := int(table["notes"].fillna("").str.contains("The ring stops").sum()):
        warn(
            f"at {short} points the ring leaves some users a level short; add --closing for a fair comparison"
        )
    if output:
        status(f"Wrote {len(table)} points to {output}")
    if json:
        print_json(table.astype(object).where(table.notna(), None).to_dict("records"))
    else:
        _print(table, _ROWS_SHOWN if output else len(table))
    if plot:
        from icssim.reports.plots.sweeps import plot_sweep

        write_figure(plot, lambda: plot_sweep(table, plot_kind, plot_y))


def _print(table: "pd.DataFrame", most: int) -> None:
    from icssim.studies.sweep.point import NOTE_SEPARATOR

    axes = [
        name for name in table.columns[: list(table.columns).index("signatures")] if table[name].notna().any()
    ]
    optional = [
        name
        for name in ("baseline_ratio", "diff_ms", "energy_mj", "verdict")
        if name in table and table[name].notna().any()
    ]
    lossy = ["completed", "mean_if_completed_ms"] * bool((table["completed"] < 1).any())
    figures = ["messages", "mean_ms", "p95_ms", *lossy, *optional]
    rows = table.head(most).astype(object).where(table.notna(), None).to_dict("records")
    cells = [[_cell(row, name) for name in axes + figures] for row in rows]
    print_table(
        [name.removesuffix("_ms").removesuffix("_mj") for name in axes + figures], cells, left=len(axes)
    )
    if len(table) > most:
        say(f"... and {len(table) - most} more in the file")
    notes = Counter(note for cell in table["notes"].dropna() for note in cell.split(NOTE_SEPARATOR))
    print_notes([note for note, _ in notes.most_common(_NOTES_SHOWN)])
    if len(notes) > _NOTES_SHOWN:
        say("... and more in the column `notes`")


def _cell(row: dict[Any, Any], name: str) -> str:
    value = row[name]
    if value is None:
        return "" if name not in ("mean_ms", "p95_ms") else "error" if row["error"] else "endless"
    if not isinstance(value, float):
        return str(value)
    return (
        format_ms(value)
        if name.endswith("_ms")
        else format_mj(value)
        if name.endswith("_mj")
        else f"{value:g}"
    )
