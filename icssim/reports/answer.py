"""What every result shares: it says once what it shows, and each format renders that."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from icssim.base.errors import InputError
from icssim.base.notes import Note, texts
from icssim.base.version import __version__
from icssim.reports.sections import Facts, ReportPage, Section, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class JsonFields(ABC):
    """Each field of the JSON is an attribute. The class's own, such as a DataFrame, wins."""

    @abstractmethod
    def to_dict(self) -> Any:
        """Everything, as `--json` prints it."""

    def _json_fields(self) -> dict[str, Any]:
        described = self.to_dict()
        return described if isinstance(described, dict) else {}

    def __getattr__(self, name: str) -> Any:
        # Copying and notebooks probe for private names, and a property that failed must not be tried again.
        may_be_a_field = not name.startswith("_") and not hasattr(type(self), name)
        fields = self._json_fields() if may_be_a_field else {}
        return fields[name] if name in fields else object.__getattribute__(self, name)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._json_fields()})


class Answer(JsonFields):
    """A result that a terminal, a notebook and a report can show."""

    @abstractmethod
    def _sections(self) -> list[Section]:
        """What to show, in order."""

    def _page(self) -> ReportPage:
        """What a report holds besides the figure."""
        sections = [Facts(texts(self._warnings())), *self._sections()]
        return ReportPage(type(self).__name__, sections, figure_caption="", background=[], command="")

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
    """An answer with a figure, and with the settings and sources for its report."""

    @abstractmethod
    def plot(self) -> "Figure":
        """Its figure."""

    @abstractmethod
    def _page(self) -> ReportPage:
        """What a report holds besides the figure."""
