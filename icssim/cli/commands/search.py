import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from icssim.cli.answer_files import NotesFlag, Outputs, PlotFlag, PlotWidthFlag, ReportFlag, TableFlag
from icssim.cli.app import JsonFlag, app
from icssim.cli.flags import ScenarioArgument, scenario_flags
from icssim.cli.output import progress_bar, status


@app.command("search", epilog="Example: icssim search --users 4 -o best.yaml --plot best.png")
@scenario_flags(without=("protocol", "event", "finish"))
def search_command(
    keys: dict[str, Any],
    scenario: ScenarioArgument = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.yaml", help="Save the schedule.")
    ] = None,
    effort: Annotated[
        int | None, typer.Option(metavar="STEPS", help="By default about ten seconds' worth.")
    ] = None,
    plot: PlotFlag = None,
    plot_width: PlotWidthFlag = None,
    report: ReportFlag = None,
    table: TableFlag = None,
    notes: NotesFlag = False,
    json: JsonFlag = False,
) -> None:
    """Find the fastest fair schedule, under overlapped timing.

    It is never slower than a built-in one in any order, or than --schedule. Ctrl-C keeps the best so far.
    """
    outputs = Outputs(plot, plot_width, report, table, others=[output])
    with progress_bar("Steps") as show, _stopping_between_steps(show) as progress:
        from icssim.studies.search import search

        found = search(scenario, output=output, effort=effort, progress=progress, **keys)
    if output:
        status(f"Wrote {output}")
    outputs.deliver(found, json, notes)


@contextmanager
def _stopping_between_steps(show: Callable[[int, int], None]) -> Iterator[Callable[[int, int], None]]:
    """The first Ctrl-C waits for the next step, so that it cannot cost the answer. A second ends all."""
    pressed = []

    def note(*_: object) -> None:
        pressed.append(True)
        signal.signal(signal.SIGINT, signal.default_int_handler)

    def progress(done: int, total: int) -> None:
        show(done, total)
        if pressed:
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGINT, note)
    try:
        yield progress
    finally:
        signal.signal(signal.SIGINT, before)
