from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parents[1] / "notebooks"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_tutorial_is_stored_clean_and_runs(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)

    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": FOLDER}}).execute()

    for cell in code:
        assert not any(output.output_type == "error" or output.get("name") == "stderr" for output in cell.outputs)
        if cell.source.startswith(("%%identify", "%%graph", "%identify")):
            assert cell.outputs
            assert all("application/vnd.causalwidgets+json" in output.data for output in cell.outputs)
