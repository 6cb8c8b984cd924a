"""`widget()` and `cytoscape()` in a JupyterLab in which the extension is disabled."""

import json

import pytest
from lab import SECONDS, jupyterlab
from playwright.sync_api import expect

SLOW = {"timeout": SECONDS * 1000}
NAMES = ["<img src=x onerror=alert(1)>", "__proto__", "length", '"', "$"]
CELLS = {
    "plain": """import causalwidgets as cw, ipywidgets as ui
front = cw.identify("X -> M -> Y; X <-> Y", "P(Y | do(X))")
bow = cw.identify("X -> Y; X <-> Y", "P(Y | do(X))")
front""",
    "linked": """w = front.widget()
step, query = ui.IntText(description="step"), ui.Text(description="query", continuous_update=False)
ui.link((w, "step"), (step, "value")), ui.link((w, "query"), (query, "value"))
ui.VBox([ui.HBox([step, query]), w])""",
    "edited": """edited, told = bow.widget(), ui.Label()
edited.observe(lambda change: setattr(told, "value", f"{edited.graph} gives {change.new}"), "result")
ui.VBox([told, edited, edited])""",
    "awkward": f"""odd = cw.Graph([(name, "Y") for name in {NAMES!r}], latent=["$"])
ui.VBox([odd.widget(), odd.cytoscape()])""",
    "cytoscape": """c, number = front.cytoscape(), ui.IntText(description="step")
ui.link((c, "step"), (number, "value"))
ui.VBox([number, c])""",
    "responses": """nde = cw.identify("X -> M -> Y; X -> Y", "P(Y[X=1, M=M[X=0]])")
d, jump = nde.cytoscape(), ui.Button(description="jump")
drawn = max(i for i, each in enumerate(nde.steps) if each.ancestry)
jump.on_click(lambda _: setattr(d, "step", drawn if d.step < 0 else -1))
ui.VBox([jump, d])""",
}
# The names of the elements that match a selector, in the cytoscape within a cell.
SELECT = """(cell, selector) => [...cell.querySelectorAll('div')].find(div => div._cyreg)?._cyreg.cy.$(selector)
    .map(one => one.isNode() ? one.data('name') : one.source().data('name') + one.target().data('name')).sort()"""


@pytest.fixture(scope="module")
def notebook(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    config = folder / "config" / "labconfig" / "page_config.json"
    config.parent.mkdir(parents=True)
    config.write_text(json.dumps({"disabledExtensions": {"causalwidgets": True}}))
    with jupyterlab(browser, folder) as lab, lab.run(*CELLS.values()) as opened:
        yield opened


def place(name):
    return list(CELLS).index(name)


def cell(notebook, name):
    return notebook.cells.nth(place(name))


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def drawn(found, selector, names):
    """Waits until the cytoscape's elements that match are these."""
    waited = f"([cell, selector, names]) => JSON.stringify(({SELECT})(cell, selector)) === JSON.stringify(names)"
    found.page.wait_for_function(waited, arg=[found.element_handle(), selector, sorted(names)], timeout=20_000)


def test_a_widget_follows_its_controls_and_they_follow_it(notebook):
    card, box = notebook.card(place("linked")), cell(notebook, "linked")
    expect(cell(notebook, "plain").locator(".cw-card")).to_have_count(0)
    enter(box.get_by_label("step", exact=True), "1")
    expect(card.chosen).to_have_count(1)
    assert card.halos() == [{"M"}, {"Y"}]
    card.steps.first.locator(".cw-title").click()
    expect(box.get_by_label("step", exact=True)).to_have_value("0")
    enter(box.get_by_label("query", exact=True), "P(Y | do(<b>))")
    expect(box.locator(".cw-notice")).to_contain_text("do(<b>)")
    assert card.halos() == [{"M", "Y"}]
    enter(box.get_by_label("query", exact=True), "P(M | do(X))")
    expect(card.element.locator(".cw-reading")).to_contain_text("M")
    expect(box.locator(".cw-notice")).to_be_hidden()
    expect(box.locator(".cw-card")).to_have_count(1)


def test_requests_and_edits_reach_python_and_the_other_view(notebook):
    card, box = notebook.card(place("edited")), cell(notebook, "edited")
    expect(card.chosen).to_have_count(1)
    card.section("What would").get_by_role("button").first.click()
    expect(box.locator(".cw-card").last).to_contain_text("Run an experiment on X")
    card.node("X").first.click()
    for key in ("ArrowUp", "Delete"):
        notebook.page.keyboard.press(key)
    expect(box.locator(".cw-verdict[data-verdict=identifiable]")).to_have_count(2)
    expect(box.locator(".widget-label")).to_have_text("X -> Y gives P(y | do(x)) = P(y | x)")
    card.press("Undo")
    expect(box.locator(".cw-verdict[data-verdict='not identifiable']")).to_have_count(2)
    expect(box.locator(".widget-label")).to_contain_text("X <-> Y")


def test_names_stay_text(notebook):
    box = cell(notebook, "awkward")
    assert notebook.card(place("awkward")).lit() == {*NAMES, "Y"}
    drawn(box, "node", [*NAMES, "Y"])
    drawn(box, ".latent", ["$"])
    expect(box.locator("img")).to_have_count(0)


def test_cytoscape_highlights_a_step(notebook):
    box = cell(notebook, "cytoscape")
    drawn(box, "edge.bidirected", ["XY"])
    enter(box.get_by_label("step", exact=True), "1")
    drawn(box, "node.faded", ["X"])
    drawn(box, ".set-0", ["M"])


def test_cytoscape_draws_a_steps_responses(notebook):
    box = cell(notebook, "responses")
    drawn(box, "node", "XMY")
    box.get_by_role("button", name="jump").click()
    drawn(box, "node[name = 'X']", [])
    assert [name[0] for name in box.evaluate(SELECT, "node")] == ["M", "Y"]
    box.get_by_role("button", name="jump").click()
    drawn(box, "node", "XMY")
    drawn(box, "edge", ["XM", "MY", "XY"])


def test_the_card_is_loaded_once_after_a_reload_and_a_restart(notebook):
    def copies():
        return notebook.page.evaluate(
            "[...document.querySelectorAll('style')].filter(style => style.textContent.includes('.cw-card')).length"
        )

    assert (copies(), notebook.errors) == (1, [])
    notebook.save()
    notebook.page.reload()
    expect(notebook.page.locator(".cw-card")).to_have_count(4, **SLOW)
    expect(notebook.card(place("linked")).element.locator(".cw-reading")).to_contain_text("M")
    notebook.command("notebook:clear-all-cell-outputs")
    notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    notebook.run_all()
    expect(notebook.page.locator(".cw-card")).to_have_count(4, **SLOW)
    assert (copies(), notebook.outside_requests()) == (1, [])
