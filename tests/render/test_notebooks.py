import ast
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import proofs_check

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def test_all_six_are_there():
    assert len(NOTEBOOKS) == 6


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_on_the_public_names_and_shows_tables(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    assert not re.search(r"(?<![\w.)}])/(home|tmp|usr|root|work|Users)/", path.read_text("utf-8"))
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    imports = (
        node for node in ast.parse(code).body if isinstance(node, ast.Import | ast.ImportFrom)
    )
    ours = [line for line in map(ast.unparse, imports) if re.search("proofs_check|numeric", line)]
    assert ours == ["import proofs_check as pc"]
    assert set(re.findall(r"\bpc\.(\w+)", code)) <= set(proofs_check.__all__)

    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [output.get("data", {}) for output in outputs(notebook)]
    tables = [data["text/markdown"] for data in shown if "text/markdown" in data]
    assert any("| $n$ |" in table for table in tables)
    assert not any("$$" in table for table in tables)
    assert any("dataframe" in data.get("text/html", "") for data in shown)
    assert sum("image/png" in data for data in shown) == code.count(".plot(")
    assert [output for output in outputs(notebook) if output.get("name") == "stderr"] == []
