"""An output is whole wherever its notebook is opened."""

import nbformat
import pytest
from lab import MIME_TYPE, ROOT, SECONDS
from outputs import PLACES, fallbacks, ordinary, unattached
from playwright.sync_api import expect

SAVED = sorted((ROOT / "tests" / "saved").glob("*.ipynb"))
FRONT_DOOR = "P(y | do(x)) = ∑m P(m | x) ∑x′ P(y | x′, m) P(x′)"
# How far the text's brightness is from that of what lies behind it, from 0 to 255.
CONTRAST = """element => {
    const parts = colour => colour.match(/[\\d.]+/g).map(Number);
    let behind = document.querySelector('meta[name=color-scheme][content=dark]') ? 0 : 255;
    for (let at = element; at; at = at.parentElement) {
        const [, green, , alpha = 1] = parts(getComputedStyle(at).backgroundColor);
        if (alpha === 1) { behind = green; break; }
    }
    return Math.abs(parts(getComputedStyle(element).color)[1] - behind);
}"""


@pytest.mark.parametrize("place", PLACES)
def test_the_drawing_formula_and_steps_show_without_the_extension(request, place):
    with fallbacks(request, place, ordinary()) as shown:
        for element, bundle in shown:
            for summary in element.locator("details:not([open]) > summary").all():  # some sanitisers fold the steps
                summary.click()
            text = element.inner_text()
            assert not set(text) & set("$\\")
            expect(element.locator("mjx-container, .cw-card")).to_have_count(0)
            expect(element.locator("li:visible")).to_have_count(len(bundle[MIME_TYPE]["answer"]["steps"]))
            for picture in element.locator("img").all():
                expect(picture).not_to_have_js_property("naturalWidth", 0)
            expect(element.get_by_alt_text("A causal diagram")).to_be_visible()
            assert element.locator("i").first.evaluate(CONTRAST) > 150
        front_door, napkin, _, bow = (element for element, _ in shown[:4])
        assert front_door.inner_text().partition("Derivation")[0].count(FRONT_DOOR) == 1
        # A fraction is either stacked over a rule, or on one line with its slash.
        formula = napkin.locator("p").nth(1)
        ruled = "p => [...p.querySelectorAll('span')].some(s => getComputedStyle(s).borderBottomStyle === 'solid')"
        assert formula.evaluate(ruled) != ("] / [" in formula.inner_text())
        for text in ("Not identifiable", "Model 1", "Assume that X ↔ Y is absent", "−0.3000 ≤ ATE ≤ 0.7000"):
            expect(bow).to_contain_text(text)


def check_whole(notebook, saved):
    for cell in range(1, len(saved.cells)):
        [output] = saved.cells[cell].outputs
        data, card = output.data[MIME_TYPE], notebook.card(cell)
        expect(card.element.locator(".cw-error, .cw-untypeset")).to_have_count(0)
        for node in data["graph"]["nodes"]:
            expect(card.node(node["name"]).first).to_be_attached()
        if "answer" in data:
            expect(card.element.locator(".cw-header .katex").first).to_be_visible()
            expect(card.element.locator(".cw-step")).to_have_count(len(data["answer"]["steps"]))
    front_door = notebook.card(1)
    front_door.choose("Lemma 4")
    assert front_door.halos()
    bow = notebook.card(4)
    expect(bow.section("Why not?")).to_contain_text("Model 1")
    expect(bow.section("What would fix it?")).to_contain_text("Run an experiment on X")
    expect(bow.section("What can be said anyway?").locator(".cw-plot")).to_contain_text("[−0.3, 0.7]")


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_a_saved_notebook_is_whole_untrusted_and_with_no_kernel(lab, path):
    saved = nbformat.read(path, 4)
    with unattached(lab, saved) as notebook:
        check_whole(notebook, saved)
        assert notebook.errors == []
        assert notebook.outside_requests() == []


def test_cells_run_in_notebook_7(lab):
    saved = nbformat.read(SAVED[-1], 4)
    for cell in saved.cells:
        cell.outputs = []
    with lab.open(saved) as notebook:
        notebook.page.goto(f"{lab.url}/notebooks/{notebook.path.name}")
        notebook.page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for(state="attached")
        notebook.page.get_by_role("menuitem", name="Run", exact=True).click()
        notebook.page.get_by_text("Run All Cells", exact=True).click()
        expect(notebook.page.locator(".cw-card")).to_have_count(len(saved.cells) - 1, timeout=SECONDS * 1000)
        check_whole(notebook, nbformat.read(SAVED[-1], 4))
