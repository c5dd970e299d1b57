"""What a paper prints, as its data file gives it."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import model_validator

from icssim.base.documents import BadKeyError, Model, read_bundled

Rows = dict[str, tuple[Decimal | None, ...]]
"""A value a column, or nothing for a blank. Decimals keep the digits that were printed."""


def last_digit(number: Decimal) -> float:
    """The step of a number's last digit: 0.1 for 79.0."""
    return float(Decimal(1).scaleb(int(number.as_tuple().exponent)))


class Erratum(Model):
    """Cells that the paper gets wrong for one reason, and what each should be."""

    reason: str
    computed: Rows


class Block(Model):
    """Cells of one table or passage that are all computed in one way."""

    table: str
    title: str
    unit: str = ""
    compute: str
    """The function in the paper's module that takes a row and a column."""
    method: str
    input: bool = False
    """Whether a bundled profile was built from these values."""
    precision: float | None = None
    """The step of the printed values, where it is coarser than their last digit."""
    columns: tuple[str, ...]
    rows: Rows
    errata: tuple[Erratum, ...] = ()

    @property
    def heading(self) -> str:
        return f"{self.table}: {self.title}" + (f" ({self.unit})" if self.unit else "")

    @model_validator(mode="after")
    def _rows_fit(self) -> Self:
        for rows in (self.rows, *(erratum.computed for erratum in self.errata)):
            for row, values in rows.items():
                if len(values) != len(self.columns):
                    raise BadKeyError(("rows", row), "give a value, or ~, for each column")
                printed = self.rows.get(row, (None,) * len(values))
                if any(old is None and new is not None for old, new in zip(printed, values, strict=True)):
                    raise BadKeyError("errata", f"{row} corrects a cell that is not printed; remove it")
        return self


class Paper(Model):
    name: str
    citation: str
    unchecked: tuple[str, ...] = ()
    """What the paper says that cannot be recomputed, and why."""
    blocks: tuple[Block, ...]


class Printed(NamedTuple):
    """One printed value. An erratum also has the value that it should be, and the reason."""

    paper: str
    block: Block
    row: str
    column: str
    value: Decimal
    corrected: Decimal | None = None
    reason: str = ""


@cache
def papers() -> dict[str, Paper]:
    """Every paper that has a data file, the report first."""
    files = Path(__file__).with_name("published").glob("*.yaml")
    ordered = sorted(files, key=lambda path: (path.stem != "report", path.stem))
    return {path.stem: read_bundled(path).parse(Paper) for path in ordered}


def printed_values(paper: str) -> Iterator[Printed]:
    for block in papers()[paper].blocks:
        errata = {
            (row, column): (value, erratum.reason)
            for erratum in block.errata
            for row, column, value in _filled(erratum.computed, block.columns)
        }
        for row, column, value in _filled(block.rows, block.columns):
            yield Printed(paper, block, row, column, value, *errata.get((row, column), (None, "")))


def _filled(rows: Rows, columns: tuple[str, ...]) -> Iterator[tuple[str, str, Decimal]]:
    for row, values in rows.items():
        for column, value in zip(columns, values, strict=True):
            if value is not None:
                yield row, column, value
