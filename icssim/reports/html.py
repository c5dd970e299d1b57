"""Sections as HTML."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined

from icssim.base.errors import InputError
from icssim.base.files import PathLike, check_same_kind, check_writable, printable, write_atomically
from icssim.base.version import __version__
from icssim.reports.sections import Lead, Notes, ReportPage, Section

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_OPENING = rb"<!DOCTYPE html>.{,300}default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_WIDTHS = {"wide": "18 cm", "narrow": "8.5 cm"}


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


def save_report(page: ReportPage, draw: Callable[[], "Figure"], path: PathLike) -> None:
    """Write the page and its figure as one file that needs no network and no script."""
    try:
        pictures, no_picture = _pictures(draw), ""
    except InputError as error:
        pictures, no_picture = {}, str(error)
    html = (
        _templates()
        .get_template("page.html")
        .render(
            page=page,
            answer=[each for each in page.sections if isinstance(each, Lead)],
            results=[each for each in page.sections if not isinstance(each, Lead | Notes)],
            notes=[each for each in page.sections if isinstance(each, Notes) and each.notes],
            pictures=pictures,
            no_picture=no_picture,
            version=__version__,
        )
    )
    write_atomically(path, printable(html))


def _pictures(draw: Callable[[], "Figure"]) -> dict[str, str]:
    """The figure laid out for a page and for a phone, each as a data URL."""
    from icssim.reports.plots.style import rendered

    pictures = {name: rendered(draw(), ".svg", width) for name, width in _WIDTHS.items()}
    return {name: "data:image/svg+xml;base64," + b64encode(svg).decode() for name, svg in pictures.items()}
