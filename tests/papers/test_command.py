from pathlib import Path

import pandas as pd
import pytest

from icssim.papers import reproduce

FIELDS = {"paper", "table", "row", "column", "printed", "computed", "method", "status"}


def test_json_gives_each_cell_with_numbers(cli):
    finished = cli("reproduce", "--paper", "Xuan", "--json")
    cells = finished.json["cells"]
    assert finished.code == 0
    assert all(cell.keys() >= FIELDS for cell in cells)
    assert all(isinstance(cell[key], float) for cell in cells for key in ("printed", "computed"))
    assert all(bool(cell["reason"]) == (cell["status"] == "erratum") for cell in cells)
    assert [cell["computed"] for cell in cells if cell["column"] == "signatures a key"] == [17]
    assert list(Path().iterdir()) == []


def test_the_table_shows_errata_and_with_all_the_rest(cli):
    errata, every = (cli("reproduce", "--paper", "xuan", *flags).out for flags in ((), ("--all",)))
    assert "1272500" in errata
    assert "Table III gives 1262500" in errata
    assert "17636355" not in errata
    assert "17636355" in every
    assert errata.splitlines()[-1].split() == ["All", "4", "3", "35", "0"]


def test_writes_a_folder_and_rewrites_its_own(cli):
    assert cli("reproduce", "--paper", "limmer", "-o", "new/folder").code == 0
    assert Path("new/folder/figures/limmer-figure-3.png").read_bytes().startswith(b"\x89PNG")
    five = pd.read_csv("new/folder/tables/limmer-figure-2b.csv")
    assert list(five["time_s"]) == [99, 51.5, 25.2, 36.8, 55.3, 51.5, 14.7, 17.6, 24.3, 51.5, 2, 2]
    assert cli("reproduce", "--paper", "tillich", "-o", "new/folder").code == 0
    assert "## Tillich" in Path("new/folder/README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("-o", "."), "README.md: is not a page written by reproduce"),
        (("-o", "README.md"), "is a file"),
        (("--paper", "tilich"), "did you mean tillich?"),
    ],
)
def test_bad_input_loses_nothing(cli, arguments, message):
    Path("README.md").write_text("mine")
    finished = cli("reproduce", *arguments)
    assert (finished.code, finished.out) == (2, "")
    assert message in finished.err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"README.md": "mine"}


def test_a_file_named_like_a_bundled_scenario_changes_nothing(cli):
    Path("secure-sms").write_text("not a scenario")
    assert cli("reproduce", "--paper", "castiglione", "-o", "out").code == 0


def test_python_gives_a_data_frame():
    result = reproduce(paper="tillich")
    claims = result.cells.query("status == 'match' and column.str.contains('than RSA signing')")
    assert result.ok
    assert list(claims["computed"]) == pytest.approx([74682 / 2266, 4077 / 139])
