"""Questions about the diagram, asked in cells."""

import pytest
from playwright.sync_api import expect

# Simulated data, in which A causes C directly.
SETUP = """%load_ext causalwidgets
import numpy as np, pandas as pd
a, b, noise = np.random.default_rng(0).random((3, 2000)) < [[0.5], [0.2], [0.1]]
frame = pd.DataFrame({"A": a, "B": a ^ b, "C": a ^ noise}).astype(int)"""
CELLS = {
    "separated": "%%identify\nX -> M -> Y; W -> X; W <-> Y\nseparated(X, Y | M)",
    "adjustment": "%%identify\nX -> M -> Y; W -> X; W -> Y\nadjustment(X -> Y)",
    "implications": "%%identify --data frame\nA -> B -> C\nimplications()",
}


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.run(SETUP, *CELLS.values(), height=1800) as opened:
        yield opened
        assert opened.errors == []


def names(card, selector):
    return card.pane.locator(selector).evaluate_all("all => all.map(one => one.dataset.name)")


def test_an_open_path_is_traced_in_order(notebook):
    card = notebook.card(1)
    expect(card.element.locator(".cw-verdict")).to_have_attribute("data-tone", "no")
    assert names(card, ".cw-fails .cw-traced") == ["W -> X", "W <-> Y"]
    assert set(names(card, ".cw-edge.cw-faded")) == {"X -> M", "M -> Y"}
    expect(card.pane.locator(".cw-warning")).to_have_count(1)
    expect(card.element.locator(".cw-sequel")).to_have_count(0)
    card.chosen.locator(".cw-title").press("Escape")
    assert names(card, ".cw-traced, .cw-faded, .cw-warning") == []
    assert len(names(card, ".cw-edge")) == 4


def test_an_adjustment_set_lights_its_nodes(notebook):
    card = notebook.card(2)
    assert {"W"} in card.halos()
    assert card.lit() == {"W", "X", "Y"}


def test_a_failed_implication_is_a_dotted_link(notebook):
    card = notebook.card(3)
    assert [set(name.split(" … ")) for name in names(card, ".cw-fails .cw-dotted")] == [{"A", "C"}]
    expect(card.element.locator(".cw-key-fails")).to_be_visible()


def test_the_menu_exports_the_chosen_step(notebook):
    card = notebook.card(3)
    card.press("Export")
    rows = card.element.locator(".cw-export-row > span").all_text_contents()
    assert rows == ["Drawing, TikZ", "Drawing, SVG", "Drawing, PNG", "Interactive page, HTML"]
    with notebook.page.expect_download(timeout=15_000) as download:
        card.element.get_by_role("menuitem", name="Download: Drawing, SVG").click()
    assert 'stroke-dasharray="0.1 6"' in download.value.path().read_text()


def test_deleting_an_edge_of_the_open_path_separates(notebook):
    card = notebook.card(1)
    card.choose("")
    box = card.pane.locator(".cw-edge[data-name='W -> X']").bounding_box()
    notebook.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    card.press("Delete")
    expect(card.element.locator(".cw-verdict")).to_have_attribute("data-tone", "yes")
