"""One case a printed value, so that a failure names the paper, table, row and column."""

import pytest

from icssim.papers.printed import papers, printed_values
from icssim.papers.verdicts import judge

PRINTED = [printed for paper in papers() for printed in printed_values(paper)]


def place(printed):
    return f"{printed.paper}, {printed.block.table}, {printed.row}, {printed.column}"


@pytest.mark.parametrize("printed", PRINTED, ids=place)
def test_cell(printed):
    cell = judge(printed)
    assert cell.status != "mismatch", f"printed {printed.value}, computed {cell.computed}: {cell.reason}"
    if cell.status == "erratum":
        assert abs(cell.computed - float(printed.value)) > cell.precision / 2, "the paper is right here"
