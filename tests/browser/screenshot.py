"""Takes the README's picture: python tests/browser/screenshot.py"""

from pathlib import Path
from tempfile import TemporaryDirectory

from lab import ROOT, chromium, jupyterlab

CELL = "%%identify\nSmoking -> Tar -> Cancer\nSmoking <-> Cancer\nP(Cancer | do(Smoking))"


def main():
    with (
        TemporaryDirectory() as folder,
        chromium() as browser,
        jupyterlab(browser, Path(folder)) as lab,
        lab.run("%load_ext causalwidgets", CELL, width=1240, scale=2) as notebook,
    ):
        notebook.card(1).choose("Lemma 4")
        notebook.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 0")  # moves the toolbar away
        notebook.page.mouse.move(0, 0)
        notebook.cells.nth(1).screenshot(path=ROOT / "docs" / "images" / "front-door.png")


if __name__ == "__main__":
    main()
