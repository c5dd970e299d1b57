"""Judging every cell, and writing the results folder."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from icssim.base.errors import InputError, suggest
from icssim.base.files import PathLike, check_same_kind, check_writable, write_atomically, write_csv
from icssim.base.units import parse_inches
from icssim.papers import beyond
from icssim.papers.exhibit import Exhibit
from icssim.papers.page import BEYOND, MARK, page, tally_table
from icssim.papers.printed import papers, printed_values
from icssim.papers.verdicts import Cell, judge, paper_module
from icssim.reports.html import as_html
from icssim.reports.plots.style import check_figure_path, save_figure

_DIGITS = 10  # significant digits in a CSV; the rest is floating-point noise that would churn the files


@dataclass(frozen=True, repr=False)
class Reproduction:
    """The verdict on every printed value."""

    verdicts: tuple[Cell, ...]

    @property
    def ok(self) -> bool:
        """Whether there is no mismatch."""
        return all(cell.status != "mismatch" for cell in self.verdicts)

    @property
    def cells(self) -> pd.DataFrame:
        """A row a printed value."""
        return pd.DataFrame(self.to_dict()["cells"])

    def to_dict(self) -> dict[str, Any]:
        return {"cells": [cell.to_dict() for cell in self.verdicts]}

    def _repr_html_(self) -> str:
        return as_html([tally_table(self.verdicts)])

    def __repr__(self) -> str:
        counts = ", ".join(
            f"{status} {count}" for status, count in self.cells["status"].value_counts().items()
        )
        return f"Reproduction({counts})"


def reproduce(
    output: PathLike | None = None,
    *,
    paper: str | None = None,
    plot_width: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Reproduction:
    """Compute every value that the papers print, or one paper's, and give each a verdict.

    With `output`, also write that folder: a page, the tables as CSV, and the figures. `plot_width`, such
    as `8.5 cm`, lays those out for a paper.
    """
    chosen = _chosen(paper)
    if plot_width is not None:
        parse_inches(plot_width)
        if output is None:
            raise InputError("--plot-width needs figures; add a folder for them, such as -o results")
    if output is not None:
        _check_folder(Path(output))
    result = Reproduction(tuple(judge(printed) for name in chosen for printed in printed_values(name)))
    if output is not None:
        exhibits = write_tables(Path(output), result, chosen)
        drawn = [(exhibit.name, exhibit.draw) for exhibit in exhibits if exhibit.draw]
        for done, (name, draw) in enumerate(drawn, 1):
            save_figure(draw(), Path(output, "figures", f"{name}.png"), plot_width)
            if progress:
                progress(done, len(drawn))
    return result


def _chosen(paper: str | None) -> list[str]:
    if paper is None:
        return list(papers())
    if (name := paper.strip().lower()) not in papers():
        raise InputError(f"no paper is called {paper!r}; {suggest(paper, papers())}")
    return [name]


def _check_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file; name a folder to write into")
    check_same_kind(folder / "README.md", "a page written by reproduce", re.escape(MARK.encode()))
    _check_files(folder, [folder / "cells.csv"])
    check_writable(folder / "README.md", folder / "tables" / "any.csv", folder / "figures" / "any.png")


def _check_files(folder: Path, files: Sequence[Path]) -> None:
    """Only the page shows that the files beside it are those of an earlier run."""
    check_writable(*files)
    if not (folder / "README.md").exists() and (present := [file for file in files if file.exists()]):
        raise InputError(
            f"{present[0]}: was not written by reproduce, and would be lost; choose another folder"
        )


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    rounded = table.copy()
    for column in table.select_dtypes("float"):
        rounded[column] = [float(f"{value:.{_DIGITS}g}") for value in table[column]]
    return rounded


def write_tables(folder: Path, result: Reproduction, chosen: Sequence[str]) -> list[Exhibit]:
    """Write the page and every CSV. The exhibits that it returns can draw the page's figures."""
    exhibits = {name: list(getattr(paper_module(name), "exhibits", list)()) for name in chosen}
    if len(chosen) == len(papers()):
        exhibits[BEYOND] = list(beyond.exhibits())
    every = [exhibit for each in exhibits.values() for exhibit in each]
    tables = {folder / "tables" / f"{exhibit.name}.csv": exhibit.table for exhibit in every}
    figures = [folder / "figures" / f"{exhibit.name}.png" for exhibit in every if exhibit.draw]
    _check_files(folder, [*tables, *figures])
    for figure in figures:
        check_figure_path(figure)
    write_atomically(folder / "README.md", page(result.verdicts, exhibits))
    for file, table in {folder / "cells.csv": result.cells, **tables}.items():
        write_csv(file, _rounded(table))
    return every
