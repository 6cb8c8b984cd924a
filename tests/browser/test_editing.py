"""Editing the graph in an output, and what that does to the cell."""

import pytest
from lab import MIME_TYPE
from playwright.sync_api import expect

BOW = "%%identify --out effect\n# the bow\nX -> Y\nX <-> Y\nP(Y | do(X))"
CHAIN = "%%identify\nX -> M -> Y  # a chain\nP(Y | do(X))"
CELL = "jupyterapp.shell.currentWidget.content.widgets[1]"
KERNEL = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
MIDDLE = """line => {
    const point = line.getPointAtLength(line.getTotalLength() / 2).matrixTransform(line.getScreenCTM());
    return [point.x, point.y];
}"""


class Bench:
    """The notebook's second cell, and the first card under it."""

    def __init__(self, notebook):
        self.notebook, self.page = notebook, notebook.page
        self.mouse = notebook.page.mouse

    def start(self, source):
        self.page.evaluate(f"source => {CELL}.model.sharedModel.setSource(source)", source)
        self.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
        self.notebook.command("notebook:run-cell")
        self.notebook.wait_until_ready()
        self.card = self.notebook.card(1)
        self.line = self.card.element.locator(".cw-edit-line")
        self.verdict = self.card.element.locator(".cw-verdict")
        return self.card

    @property
    def source(self):
        self.settle()
        return self.page.evaluate(f"{CELL}.model.sharedModel.getSource()")

    def settle(self):
        expect(self.page.locator(".cw-editable[aria-busy=true]")).to_have_count(0, timeout=30_000)
        self.page.wait_for_timeout(350)  # nodes glide

    def outputs(self):
        self.settle()
        return [output.data for output in self.notebook.save().cells[1].outputs]

    def graph(self):
        return self.outputs()[0][MIME_TYPE]["graph"]

    def edges(self):
        self.settle()
        return self.card._names(".cw-body .cw-edge")

    def centre(self, target):
        box = (self.card.node(target).first if isinstance(target, str) else target).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, name):
        self.settle()
        self.mouse.click(*self.centre(name))

    def click_edge(self, name):
        self.mouse.click(*self.card.pane.locator(f".cw-edge[data-name='{name}'] .cw-line").evaluate(MIDDLE))

    def drag(self, start, end):
        self.mouse.move(*start)
        self.mouse.down()
        self.mouse.move(*end, steps=4)
        self.mouse.up()

    def draw(self, tail, head, kind="directed"):
        self.settle()
        self.mouse.move(*self.centre(tail))
        self.drag(self.centre(self.card.pane.locator(f".cw-handle[data-kind={kind}]")), self.centre(head))

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def name(self, text):
        self.page.keyboard.insert_text(text)
        self.keys("Enter")

    def restart_and_run_all(self):
        self.page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel() }")
        self.notebook.command("notebook:clear-all-cell-outputs")
        self.notebook.run_all()
        self.notebook.wait_until_ready()
        self.notebook.card(1)


@pytest.fixture(scope="module")
def bench(lab):
    with lab.run("%load_ext causalwidgets", "", "last = 1", height=1300) as notebook:
        yield Bench(notebook)
        assert notebook.errors == []


def test_deleting_the_bows_arc_flips_the_verdict_and_outlasts_a_restart(bench):
    card = bench.start(BOW)
    expect(bench.verdict).to_have_text("not identifiable")
    bench.click_edge("X <-> Y")
    card.press("Delete")
    expect(bench.verdict).to_have_text("identifiable")
    assert bench.source == "%%identify --out effect\n# the bow\nX -> Y\nP(Y | do(X))"
    expect(card.pane).to_be_focused()
    expect(bench.page.locator(".jp-Cell.jp-mod-dirty")).to_have_count(0)
    edited = bench.outputs()
    bench.restart_and_run_all()
    assert bench.outputs() == edited
    assert [cell.source for cell in bench.notebook.save().cells[::2]] == ["%load_ext causalwidgets", "last = 1"]


def test_each_edit_by_pointer(bench):
    card = bench.start(CHAIN)
    bench.draw("X", "Y", "bidirected")
    bench.draw("X", "Y")
    expect(bench.verdict).to_have_text("not identifiable")
    assert bench.edges() == {"X -> M", "M -> Y", "X -> Y", "X <-> Y"}
    card.press("Variable")
    bench.name("Z")
    bench.settle()
    card.press("Arrow")
    bench.click("X")
    assert "Z -> X" in bench.edges()
    bench.mouse.dblclick(*bench.centre("M"))
    bench.name("blood pressure")
    bench.settle()
    card.press("Latent")
    assert 'latent "blood pressure"' in bench.source
    bench.click("Z")
    card.press("Evidence")
    assert "P(Y | do(X), Z)" in bench.source
    card.press("Treatment")
    assert "P(Y | do(X, Z))" in bench.source
    card.press("Delete")
    assert "Z" not in bench.source
    assert "# a chain" in bench.source
    assert "pos" not in bench.source


def test_each_edit_by_keyboard_and_no_key_is_a_command_of_the_notebook(bench):
    card = bench.start(CHAIN)
    card.pane.focus()
    bench.keys("x", "d", "d", "z", "m", "1", "Enter", "b", "ArrowRight", "ArrowRight", "Enter")
    assert "X <-> Y" in bench.edges()
    bench.keys("Enter", "ArrowUp")
    expect(bench.line).to_contain_text("X ↔ Y")
    bench.keys("Delete")
    assert bench.source == CHAIN
    bench.keys("Enter", "a", "ArrowLeft", "Enter")
    assert "X -> Y" in bench.edges()
    bench.keys("n")
    bench.name("W")
    bench.keys("o")
    assert "P(Y, W | do(X))" in bench.source
    bench.keys("o", "l", "F2")
    bench.name("U")
    assert "latent U" in bench.source
    bench.keys("Shift+ArrowDown")
    assert "U [pos=" in bench.source
    bench.keys("Backspace")
    assert "U" not in bench.source
    expect(card.pane).to_be_focused()
    expect(bench.notebook.cells).to_have_count(3)


def test_undo_and_redo_reach_all_the_cells_outputs(bench):
    source = BOW + "\nP(X | do(Y))"
    card = bench.start(source)
    before = bench.outputs()
    bench.click_edge("X <-> Y")
    bench.keys("Delete")
    after = bench.outputs()
    assert [len(output[MIME_TYPE]["graph"]["edges"]) for output in after] == [1, 1]
    second = bench.notebook.cells.nth(1).locator(".cw-card").nth(1)
    expect(second.locator(".cw-edge")).to_have_count(1)
    second.get_by_role("button", name="Undo").click()
    assert (bench.source, bench.outputs()) == (source, before)
    card.pane.focus()
    bench.keys("Control+Shift+Z")
    assert bench.outputs() == after
    bench.keys("Control+z", "Control+z")
    expect(bench.line).to_contain_text("nothing to undo")
    assert bench.source == source


def test_the_only_outcome_goes_once_there_is_another(bench):
    card = bench.start(CHAIN)
    bench.click("Y")
    card.press("Delete")
    expect(bench.line).to_contain_text("only outcome")
    bench.click("M")
    card.press("Outcome")
    bench.click("Y")
    card.press("Delete")
    assert bench.source == "%%identify\nX -> M  # a chain\nP(M | do(X))"


def test_editing_brings_the_graph_back_from_a_step_about_counterfactuals(bench):
    card = bench.start("%%identify\nX -> W -> M -> Y\nW -> Y\nX -> Y\nNDE(X -> Y via M)")
    expect(card.element.locator(".cw-on-ancestry")).to_have_count(1)
    card.press("Arrow")
    bench.click("X")
    bench.click("M")
    assert bench.edges() == {"X -> W", "W -> M", "M -> Y", "W -> Y", "X -> Y", "X -> M"}
    bench.click_edge("W -> Y")
    card.press("Delete")
    expect(bench.verdict).to_have_text("identifiable")


def test_a_cycle_is_refused_and_shown(bench):
    card = bench.start(CHAIN)
    bench.draw("Y", "X")
    expect(bench.line).to_contain_text("would close a cycle")
    assert card._names("rect.cw-cycle") == {"X", "M", "Y"}
    assert card._names(".cw-refused") == {"Y -> X"}
    assert bench.source == CHAIN
    bench.keys("Escape")
    assert card._names(".cw-cycle") == set()


def test_a_drag_comes_back_where_it_was_and_keeps_the_zoom_step_and_findings(bench):
    card = bench.start(BOW)
    card.press("Show two models")
    card.element.locator(".cw-sequel .cw-report").wait_for()
    assert bench.outputs()[0][MIME_TYPE]["cell"]["source"] == BOW
    card.press("Zoom out")
    step, (x, y), other = card.chosen.inner_text(), bench.centre("Y"), bench.centre("X")
    bench.drag((x, y), (x + 31, y + 47))
    assert "Y [pos=" in bench.source
    assert [*bench.centre("Y"), *bench.centre("X")] == pytest.approx([x + 31, y + 47, *other], abs=1)
    assert card.chosen.inner_text() == step
    assert "counterexample" in bench.outputs()[0][MIME_TYPE]["findings"]
    place = card.node("Y").get_attribute("transform")
    bench.start(bench.source)
    assert card.node("Y").get_attribute("transform") == place


def test_what_was_typed_since_is_never_overwritten(bench):
    card = bench.start(BOW)
    bench.page.evaluate(f"{CELL}.model.sharedModel.updateSource({len(BOW)}, {len(BOW)}, '; Z')")
    bench.click_edge("X <-> Y")
    card.press("Delete")
    expect(bench.line).to_contain_text("has changed since")
    assert bench.source == BOW + "; Z"
    card.press("Run the cell")
    expect(card.node("Z")).to_be_visible()
    bench.notebook.wait_until_ready()

    # Typed after the kernel has been asked, and before it replies.
    bench.page.evaluate(f"""() => {{
        const type = () => {{
            {KERNEL}.anyMessage.disconnect(type);
            {CELL}.model.sharedModel.updateSource({len(BOW)}, {len(BOW)}, '; W');
        }};
        {KERNEL}.anyMessage.connect(type);
    }}""")
    bench.click_edge("X <-> Y")
    card.press("Delete")
    expect(bench.line).to_contain_text("has changed since")
    assert bench.source == BOW + "; W; Z"


def test_a_blank_canvas_takes_any_name_as_text(bench):
    card = bench.start("%%graph g")
    expect(card.element.get_by_text("add the first variable")).to_be_visible()
    names = ["__proto__", "<img src=x onerror=alert(1)>", '"$']
    x, y = bench.centre(card.pane)
    for name, offset in zip(names, (-250, 0, 250), strict=True):
        bench.mouse.dblclick(x + offset, y)
        bench.name(name)
        bench.settle()
    assert [bench.centre(name)[0] for name in names] == pytest.approx([x - 250, x, x + 250], abs=2)
    bench.draw(*names[:2])
    graph = bench.graph()
    assert {node["name"] for node in graph["nodes"]} == set(names)
    assert len(graph["edges"]) == 1
    expect(card.element.locator("img")).to_have_count(0)
    bench.start(bench.source)
    assert bench.graph() == graph


def test_a_graph_from_python_says_that_it_is_read_only(bench):
    card = bench.start("import causalwidgets as cw; cw.Graph.parse('X -> Y')")
    expect(card.element).to_contain_text("Read-only")
    expect(card.element.get_by_role("button", name="Variable")).to_have_count(0)


def test_a_busy_or_absent_kernel_is_named_and_stepping_and_dragging_go_on(bench):
    card = bench.start(CHAIN)
    bench.page.evaluate(f"void {KERNEL}.requestExecute({{ code: 'import time; time.sleep(60)' }})")
    bench.page.wait_for_function(f"{KERNEL}.status === 'busy'")
    bench.click("M")
    card.press("Delete")
    expect(bench.line).to_contain_text("busy")
    card.steps.first.locator(".cw-title").click()
    expect(card.chosen).to_have_count(1)
    x, y = bench.centre("M")
    bench.drag((x, y), (x, y + 50))
    expect(bench.line).to_contain_text("not in the cell yet")
    assert bench.centre("M") == pytest.approx((x, y + 50), abs=1)
    assert bench.source == CHAIN

    bench.notebook.command("notebook:interrupt-kernel")
    bench.notebook.wait_until_ready()
    bench.draw("X", "Y")
    assert "M [pos=" in bench.source

    bench.page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.shutdown() }")
    bench.click("M")
    card.press("Delete")
    expect(bench.line).to_contain_text("needs a running kernel")
