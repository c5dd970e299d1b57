"""What every result shares: it says once what it shows, and each format renders that."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from icssim.base.notes import Note
from icssim.reports.sections import ReportPage, Section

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
