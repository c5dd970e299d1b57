"""Sections as HTML."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from icssim.base.errors import InputError
from icssim.base.files import PathLike, check_same_kind, check_writable, printable, write_atomically
from icssim.base.version import __version__
from icssim.reports.sections import Command, Lead, Notes, ReportPage, Section, Table
from icssim.reports.wording import listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_OPENING = rb"<!DOCTYPE html>.{,300}default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_WIDTHS = {"wide": "18 cm", "narrow": "8.5 cm"}
_WIDTHS_SIDE_BY_SIDE = _WIDTHS | {"wide": "13 cm"}


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("icssim.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda section: type(section).__name__
    environment.filters["room"] = _room
    return environment


def _room(cell: object) -> str:
    """The class of a text cell, which says how readily the page folds it."""
    letters = len(str(cell))
    if letters > 30:
        return "long"
    return "text" if letters > 12 else "short"


def as_html(sections: Iterable[Section]) -> str:
    """The sections as a fragment, for a notebook's cell."""
    return printable(_templates().get_template("sections.html").render(sections=sections))


def check_report_path(path: PathLike) -> None:
    """Refuse a place that cannot take a report."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a report is an HTML file; end the name in .html")
    check_same_kind(path, "a report of icssim", _OPENING)
    check_writable(path)


class Case(NamedTuple):
    """One result in a report. Only several side by side have names."""

    page: ReportPage
    draw: Callable[[], "Figure"] | None
    name: str = ""


def save_report(cases: Sequence[Case], path: PathLike, title: str | None = None) -> None:
    """Write the pages and their figures as one file that needs no network and no script."""
    first = cases[0]
    heading = listed([case.name for case in cases]) if first.name else first.page.question
    html = (
        _templates()
        .get_template("page.html")
        .render(
            title=title or heading,
            cases=[_parts(case, _WIDTHS if len(cases) == 1 else _WIDTHS_SIDE_BY_SIDE) for case in cases],
            differences=_differences(cases),
            version=__version__,
        )
    )
    write_atomically(path, printable(html))


def _parts(case: Case, widths: dict[str, str]) -> dict[str, Any]:
    """What the template shows of one case. The figure is laid out for a page and for a phone."""
    from icssim.reports.plots.style import rendered

    try:
        drawn = {name: rendered(case.draw(), ".svg", width) for name, width in widths.items() if case.draw}
        no_picture = ""
    except InputError as error:
        drawn, no_picture = {}, str(error)
    sections = case.page.sections
    return vars(case.page) | {
        "name": case.name,
        "answer": [each for each in sections if isinstance(each, Lead | Command)],
        "results": [each for each in sections if not isinstance(each, Lead | Command | Notes)],
        "notes": [each for each in sections if isinstance(each, Notes) and each.notes],
        "pictures": {
            name: "data:image/svg+xml;base64," + b64encode(svg).decode() for name, svg in drawn.items()
        },
        "no_picture": no_picture,
    }


def _differences(cases: Sequence[Case]) -> Table:
    """The settings in which the cases differ."""
    settings = {
        case.name: {str(name): value for name, value in table.rows}
        for case in cases
        for table in case.page.background
        if isinstance(table, Table) and list(table.header) == ["setting", "value"]
    }
    names = dict.fromkeys(name for each in settings.values() for name in each)
    rows = [[name, *(each.get(name, "") for each in settings.values())] for name in names]
    return Table(["setting", *settings], [row for row in rows if len(set(row[1:])) > 1], len(settings) + 1)
