"""Saves a notebook in the current format: python tests/saved/make_saved.py

Run it once for each new version of the view data. The notebooks of released versions are never written again.
"""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

from causalwidgets.render.view import VERSION

CELLS = [
    "%load_ext causalwidgets",
    "%%identify\nSmoking -> Tar -> Cancer\nSmoking <-> Cancer\nP(Cancer | do(Smoking))",
    "%%identify\nW -> {M Y}\nX -> M -> Y\nX -> Y\nP(Y[X=1, M=M[X=0]])",
    "%%graph g\nlatent U\nZ -> X -> Y\nU -> {X Y}",
    """import pandas as pd

import causalwidgets as cw

made_up = pd.DataFrame({"X": [0, 0, 1, 1], "Y": [0, 1, 0, 1], "n": [30, 20, 10, 40]})
bow = cw.identify("X -> Y; X <-> Y", "ATE(X -> Y)")
bow.counterexample(), bow.remedies(), bow.bounds(made_up, weights="n")
bow""",
]

if __name__ == "__main__":
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [nbformat.v4.new_code_cell(source, id=f"cell-{number}") for number, source in enumerate(CELLS)]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    NotebookClient(notebook, record_timing=False).execute()
    nbformat.write(notebook, Path(__file__).with_name(f"version-{VERSION}.ipynb"))
