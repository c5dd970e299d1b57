"""Sections as HTML."""

from collections.abc import Iterable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from icssim.base.files import printable
from icssim.base.notes import texts
from icssim.reports.sections import Section


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("icssim.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"kind": lambda section: type(section).__name__, "texts": texts}
    return environment


def as_html(sections: Iterable[Section]) -> str:
    """The sections as a fragment, for a notebook's cell."""
    return printable(_templates().get_template("sections.html").render(sections=sections))
