"""Every notebook runs from top to bottom, and is stored without outputs."""

import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from shared_data import SHARED

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
# Readers supply this file. Without it, the cells that are tagged as needing it are skipped.
BALI = SHARED / "files/bali.RData"


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebook_runs(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "clear the stored outputs"
    client = NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}})
    if BALI.exists():
        shutil.copy(BALI, tmp_path)
    else:
        client.skip_cells_with_tag = "needs-bali"
    client.execute()
    for cell in notebook.cells:
        if "plt.subplots" in cell.source and cell.execution_count:
            assert any("image/png" in output.get("data", {}) for output in cell.outputs)
