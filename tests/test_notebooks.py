import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import icssim

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@each_notebook
def test_it_runs_and_its_conclusion_holds(path, tmp_path):
    """The checks of a notebook's conclusion run as a further cell."""
    notebook = nbformat.read(path, as_version=4)
    checks = Path(__file__).parent / "notebook_checks" / f"{path.stem}.py"
    notebook.cells.append(nbformat.v4.new_code_cell(checks.read_text()))
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    assert any("image/png" in output.get("data", {}) for output in outputs(notebook))


@each_notebook
def test_it_is_stored_with_outputs_and_uses_the_public_api_alone(path):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    source = "\n".join(cell.source for cell in code)
    assert all(cell.execution_count for cell in code)
    assert any("image/png" in output.get("data", {}) for output in outputs(notebook))
    assert set(re.findall(r"icssim\.(\w+)", source)) <= set(icssim.__all__)
    assert not re.search(r"\._[a-z]|\bassert\b", source)
