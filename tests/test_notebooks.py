"""Every tutorial runs clean, and so does the solution of each of its exercises.

An exercise is a code cell with the tag `exercise`, followed at once by a Markdown cell that folds its solution:

    <details><summary>Solution</summary>

    ```python
    front.check("...")
    ```

    Why it is right.

    </details>

The cell starts from a typical mistake, and the solution is a whole cell to put in its place. Both are Python and end
with an expression that is true only for a right answer, such as `result.check(...)` or `bool(...)`. The test runs the
cell and then the solution, and asserts that the first is false and the second true. Later cells must depend on neither.

CAUSALWIDGETS_KERNEL names another Python to run the tutorials with. It needs the package and ipykernel.
"""

import json
import os
import re
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

TUTORIALS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
SOLUTION = re.compile(r"<details>.*?```python\n(.*?)\n```.*?</details>", re.DOTALL)
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
each_tutorial = pytest.mark.parametrize("path", TUTORIALS, ids=lambda path: path.stem)


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    """The name of a kernel that runs the chosen Python."""
    python = Path(os.environ.get("CAUSALWIDGETS_KERNEL", sys.executable)).absolute()
    folder = tmp_path / "kernels" / "tutorials"
    folder.mkdir(parents=True)
    argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (folder / "kernel.json").write_text(json.dumps({"argv": argv, "display_name": "Tutorials", "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    return folder.name


def judged(source, right):
    """Cells that run `source` and assert whether its last expression is true. IPython keeps that value in `Out`."""
    assertion = f"assert bool(Out[len(In) - 2]) is {right}, In[-2]"
    return [nbformat.v4.new_code_cell(source), nbformat.v4.new_code_cell(assertion)]


def with_solutions(cells):
    for place, cell in enumerate(cells):
        if "exercise" in cell.metadata.get("tags", []):
            solution = SOLUTION.search(cells[place + 1].source)
            assert solution, f"No solution follows the exercise {cell.source}"
            yield from judged(cell.source, right=False)
            yield from judged(solution[1], right=True)
        else:
            yield cell


@each_tutorial
def test_a_tutorial_is_stored_clean_and_runs_with_its_solutions(path, kernel, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    notebook.cells = [cell for cell in with_solutions(notebook.cells) if cell.cell_type == "code"]

    NotebookClient(notebook, timeout=120, kernel_name=kernel, resources={"metadata": {"path": tmp_path}}).execute()

    widgets = notebook.metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    for holder in [*notebook.cells, *(widget["state"] for widget in widgets.values())]:  # a slider keeps its own output
        for output in holder.get("outputs", []):
            assert output["output_type"] != "error", output
            assert output.get("name") != "stderr", output
    for cell in notebook.cells:
        if cell.source.startswith(("%%identify", "%%graph", "%identify")):
            assert cell.outputs
            assert all("application/vnd.causalwidgets+json" in output.data for output in cell.outputs)


@each_tutorial
def test_a_tutorial_links_to_the_next_and_to_nothing_missing(path):
    prose = "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "markdown")
    links = set(re.findall(r"\]\(([\w./-]+\.(?:ipynb|md))[)#]", prose))
    assert all((path.parent / link).exists() for link in links)
    assert {following.name for following in TUTORIALS[TUTORIALS.index(path) + 1 :][:1]} <= links
