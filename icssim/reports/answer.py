"""What every result shares: it says once what it shows, and each format renders that."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from icssim.base.errors import InputError
from icssim.base.notes import Note
from icssim.base.version import __version__
from icssim.reports.sections import ReportPage, Section, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Answer(ABC):
    """A result that a terminal and a notebook can show."""

    @abstractmethod
    def _sections(self) -> list[Section]:
        """What to show, in order."""

    @abstractmethod
    def to_dict(self) -> Any:
        """Everything, as `--json` prints it."""

    def _warnings(self) -> list[Note]:
        """What suggests a mistake in the input. The command line prints it on standard error."""
        return []

    def _tables(self) -> list[Table]:
        tables = [section for section in self._sections() if isinstance(section, Table)]
        if not tables:
            raise InputError("this answer has no table to write")
        return tables

    def _for_a_paper(self) -> Table:
        """The main table, with what a reader needs who sees nothing else of the answer."""
        table = self._tables()[0]
        return replace(table, footer=f"{table.footer} Made with icssim {__version__}.")

    def _repr_html_(self) -> str:
        from icssim.reports.html import as_html

        return as_html(self._sections())


class Reportable(Answer):
    """An answer that can also be drawn, and written as a report."""

    @abstractmethod
    def plot(self) -> "Figure":
        """Its figure."""

    @abstractmethod
    def _page(self) -> ReportPage:
        """What a report holds besides the figure."""
