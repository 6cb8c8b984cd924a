"""Takes the pictures of the README and the manual: python tests/browser/screenshot.py"""

from pathlib import Path
from tempfile import TemporaryDirectory

from lab import ROOT, chromium, jupyterlab

FRONT_DOOR = "%%identify\nSmoking -> Tar -> Cancer\nSmoking <-> Cancer\nP(Cancer | do(Smoking))"
WITNESS = "%%identify\nX -> W -> M -> Y\nW -> Y\nX -> Y\nNDE(X -> Y via M)"


def main():
    with (
        TemporaryDirectory() as folder,
        chromium() as browser,
        jupyterlab(browser, Path(folder)) as lab,
        lab.run("%load_ext causalwidgets", FRONT_DOOR, WITNESS, width=1240, scale=2) as notebook,
    ):
        notebook.card(1).choose("Lemma 4")
        notebook.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 0")  # moves the toolbar away
        notebook.page.mouse.move(0, 0)
        for cell, name in enumerate(["front-door", "recanting-witness"], 1):
            notebook.card(cell)
            notebook.cells.nth(cell).screenshot(path=ROOT / "docs" / "images" / f"{name}.png")


if __name__ == "__main__":
    main()
