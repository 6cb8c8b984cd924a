"""Takes the pictures of the README and the manual: python tests/browser/screenshot.py"""

from pathlib import Path
from tempfile import TemporaryDirectory

from lab import ROOT, chromium, jupyterlab

SETUP = "%load_ext causalwidgets\nimport causalwidgets as cw\ntrial = cw.examples.vitamin_a()"
FRONT_DOOR = "%%identify\nSmoking -> Tar -> Cancer\nSmoking <-> Cancer\nP(Cancer | do(Smoking))"
WITNESS = "%%identify\nX -> W -> M -> Y\nW -> Y\nX -> Y\nNDE(X -> Y via M)"
INSTRUMENT = "%%identify\nZ -> X -> Y\nX <-> Y\nATE(X -> Y)"


def main():
    with (
        TemporaryDirectory() as folder,
        chromium() as browser,
        jupyterlab(browser, Path(folder)) as lab,
        lab.run(SETUP, FRONT_DOOR, WITNESS, INSTRUMENT, width=1240, height=1400, scale=2) as notebook,
    ):
        card = notebook.card(3)
        notebook.wait_until_ready()
        card.press("Find remedies")
        card.press("Assume")
        card.press("Choose data")
        card.element.get_by_label("counts").select_option("n")
        card.press("Compute bounds")
        card.element.locator(".cw-plot").wait_for()
        card.element.locator(".cw-sequel").screenshot(path=ROOT / "docs" / "images" / "no-formula.png")
        notebook.card(1).choose("Lemma 4")
        notebook.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 0")  # moves the toolbar away
        notebook.page.mouse.move(0, 0)
        for cell, name in enumerate(["front-door", "recanting-witness"], 1):
            notebook.card(cell)
            notebook.cells.nth(cell).screenshot(path=ROOT / "docs" / "images" / f"{name}.png")


if __name__ == "__main__":
    main()
