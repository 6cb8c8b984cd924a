"""An output in a converted document, in a terminal, and on disk."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbconvert import LatexExporter
from test_output_size import nested_napkins, solve

import causalwidgets as cw
from causalwidgets.render.view import MIME_TYPE, VERSION

SAVED = Path(__file__).with_name("saved")
FRONT_DOOR = "X -> M -> Y; X <-> Y"
NAMES = ["<img src=x onerror=f()>", r"\input{x}", "$", '"', "__proto__", "constructor", "[50% & #1]", "Größe ηλικία 年"]


def notebook_of(results):
    outputs = (nbformat.v4.new_output("display_data", result._repr_mimebundle_()) for result in results)
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=[output]) for output in outputs])


def bow(cause, effect):
    quoted = [str(cw.Graph(nodes=[name])) for name in (cause, effect)]
    result = cw.identify(cw.Graph([(cause, effect)], [(cause, effect)]), "ATE({} -> {})".format(*quoted))
    result.counterexample()
    result.remedies()
    result.bounds(pd.DataFrame({cause: [0, 0, 1, 1], effect: [0, 1, 0, 1], "n": [30, 20, 10, 40]}), weights="n")
    return result


def compiled(folder, results):
    """The text of the PDF that nbconvert's own template gives, less its spaces."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")) and not os.environ.get("CI"):
        pytest.skip("TeX Live and poppler are not installed")
    source, _ = LatexExporter().from_notebook_node(notebook_of(results))
    (folder / "page.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert run.returncode == 0, run.stdout[-2000:]
    return "".join(subprocess.check_output(["pdftotext", "page.pdf", "-"], cwd=folder, encoding="utf-8").split())


def test_nbconverts_latex_has_the_verdict_formula_steps_and_findings(tmp_path):
    front_door = cw.identify(FRONT_DOOR, "P(Y | do(X))")
    nested = cw.identify("W -> {M Y}; X -> M -> Y; X -> Y", "NDE(X -> Y via M)")
    bows = [bow(*pair) for pair in [("X", "Y"), *zip(NAMES[::2], NAMES[1::2], strict=True)]]
    text = compiled(tmp_path, [front_door, nested, front_door.graph, *bows])
    assert front_door.formula.latex() in (tmp_path / "page.tex").read_text(encoding="utf-8")
    for expected in ["able.", "P(y|do(x))=", f"{len(nested.steps)}.", "Lemma4", "[U+5E74]", *NAMES[:-1]]:
        assert expected.replace(" ", "") in text
    for expected in ["Ahedge", "Whynot?", "Runanexperimenton", "Whatcanbesaidanyway?"]:
        assert text.count(expected) >= len(bows)


def test_nbconverts_latex_compiles_for_long_formulas(tmp_path):
    doors = "; ".join(f"X{i} -> M{i} -> X{i + 1} <-> X{i}" for i in range(60))
    causes = " ".join(f"Z{i}" for i in range(300))
    wide = cw.identify(f"X -> Y; {{{causes}}} -> {{X Y}}", "P(Y | do(X))")
    text = compiled(tmp_path, [cw.identify(doors, "P(X60 | do(X0))"), solve(nested_napkins, 60), wide])
    assert "stepsareleftouthere" in text
    assert "toowideforapage" in text


def test_a_terminal_gets_the_formula_and_the_steps(tmp_path):
    code = (
        "get_ipython().run_line_magic('load_ext', 'causalwidgets');"
        f"get_ipython().run_cell_magic('identify', '', '{FRONT_DOOR}; P(Y | do(X))')"
    )
    environment = os.environ | {"IPYTHONDIR": str(tmp_path), "PYTHONUTF8": "1"}
    text = subprocess.check_output([sys.executable, "-m", "IPython", "-c", code], env=environment, encoding="utf-8")
    result = cw.identify(FRONT_DOOR, "P(Y | do(X))")
    assert f"Identifiable: {result!r}\n" in text
    for number, step in enumerate(result.steps, 1):
        assert f"\n{number}. " in text
        assert step.explanation in text
    assert not set(text) & set("$\\")


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_each_version_of_the_format_has_a_saved_notebook(version):
    path = SAVED / f"version-{version}.ipynb"
    assert path.exists(), "Run tests/saved/make_saved.py."
    outputs = [output for cell in nbformat.read(path, 4).cells for output in cell.outputs]
    assert [output.data[MIME_TYPE]["version"] for output in outputs] == [version] * 4


def test_twenty_small_outputs_are_under_a_megabyte():
    results = [cw.identify(FRONT_DOOR, query) for query in ("P(Y | do(X))", "ETT(X -> Y)", "ATE(X -> Y)")]
    assert len(nbformat.writes(notebook_of([*results, bow("X", "Y")] * 5)).encode()) < 1_000_000
