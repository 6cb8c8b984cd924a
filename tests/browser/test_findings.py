"""The three questions under an answer with no formula, asked of a real kernel."""

import re
from types import SimpleNamespace

import nbformat
import pytest
from lab import MIME_TYPE, SECONDS, new_notebook
from playwright.sync_api import expect
from samples import VITAMIN_A

import causalwidgets as cw
from causalwidgets.report.blocks import Interval, Plot, Report, Table

WHY, FIX, ANYWAY = "Why not?", "What would fix it?", "What can be said anyway?"
INSTRUMENT = 'import causalwidgets as cw\ncw.identify("Z -> X -> Y; X <-> Y", "ATE(X -> Y)")'
BOW = "%%identify\nlatent U\nU -> X -> Y\nU -> Y\nP(Y | do(X))"
PUBLISHED = "[−0.1946, 0.0054]"


def shows(element, text):
    expect(element).to_contain_text(text, timeout=SECONDS * 1000)


def saved_notebook(result):
    output = nbformat.v4.new_output("display_data", result._repr_mimebundle_())
    return new_notebook([nbformat.v4.new_code_cell(outputs=[output])])


def test_findings_are_computed_by_buttons_and_stay_in_the_saved_notebook(lab):
    with lab.run(VITAMIN_A, INSTRUMENT) as notebook:
        card = notebook.card(1)
        notebook.wait_until_ready()
        card.steps.first.locator(".cw-title").click()
        card.press("Show two models")
        shows(card.section(WHY), "Model 1")
        card.press("Find remedies")
        shows(card.section(FIX), "cost")
        card.press("Choose data")
        card.section(ANYWAY).get_by_label("counts").select_option("n")
        card.press("Compute bounds")
        shows(card.section(ANYWAY).locator(".cw-plot"), PUBLISHED)
        expect(card.steps.first).to_have_class(re.compile("cw-chosen"))  # saving did not draw the card anew
        saved = notebook.save()
        assert notebook.errors == []

    [output] = saved.cells[1].outputs
    assert sorted(output.data[MIME_TYPE]["findings"]) == ["bounds", "counterexample", "remedies"]
    for form in ("text/html", "text/plain"):
        assert all(text in output.data[form] for text in (WHY, FIX, ANYWAY, "0.1946"))

    with lab.open(saved) as notebook:
        notebook.page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.shutdown() }")
        card = notebook.card(1)
        shows(card.section(WHY), "Model 1")
        shows(card.section(ANYWAY).locator(".cw-plot"), PUBLISHED)
        card.press("Assume")
        expect(card.section(FIX).locator(".cw-dropped")).to_have_count(1)
        card.press("Use other data")
        shows(card.section(ANYWAY), "needs a running kernel")
        assert notebook.errors == []


@pytest.fixture(scope="module")
def bow(lab):
    with lab.run("%load_ext causalwidgets", BOW) as notebook:
        notebook.card(1)
        notebook.wait_until_ready()
        yield notebook
        assert notebook.errors == []


def kernel(notebook, action):
    notebook.page.evaluate(
        f"async () => {{ const {{ kernel }} = jupyterapp.shell.currentWidget.sessionContext.session; {action} }}"
    )


def test_a_busy_kernel_is_reported_and_stepping_still_works(bow):
    card = bow.card(1)
    kernel(
        bow, "await new Promise(go => { kernel.requestExecute({ code: 'input()', allow_stdin: true }).onStdin = go })"
    )
    bow.page.wait_for_function("jupyterapp.shell.currentWidget.sessionContext.session.kernel.status === 'busy'")
    card.press("Find remedies")
    shows(card.section(FIX), "The kernel is busy")
    card.steps.first.locator(".cw-title").click()
    card.press("Show it on the graph")
    expect(card.steps.last).to_have_class(re.compile("cw-chosen"))
    kernel(bow, "await kernel.interrupt()")
    bow.wait_until_ready()


def test_remedies_are_previewed_after_a_restart_with_the_nodes_in_their_places(bow):
    card = bow.card(1)
    kernel(bow, "await kernel.restart(); await kernel.requestKernelInfo()")
    # An idle kernel may go on reading "starting" after a restart.
    bow.page.wait_for_function("jupyterapp.shell.currentWidget.sessionContext.session.kernel.status !== 'busy'")
    card.press("Find remedies")
    preview = card.section(FIX).locator(".cw-preview")
    card.press("Measure")
    expect(preview.locator(".cw-node .cw-latent")).to_have_count(0)
    assert r"P(y \mid x, u)" in preview.locator(".cw-equation annotation").text_content()
    places = "all => all.map(node => node.getAttribute('transform'))"
    assert preview.locator(".cw-node").evaluate_all(places) == card.pane.locator(".cw-node").evaluate_all(places)
    card.section(FIX).locator(".cw-remedy", has_text="experiment").first.click()
    expect(preview.locator(".cw-node .cw-latent")).to_have_count(1)
    expect(preview.locator(".cw-cut")).to_have_attribute("data-name", "U -> X")


def test_missing_and_unfit_data_give_their_messages(bow):
    card = bow.card(1)
    card.press("Choose data")
    shows(card.section(ANYWAY), "The kernel has no data frame")
    kernel(bow, """await kernel.requestExecute({ code: 'import pandas; d = pandas.DataFrame({"X": [0, 1]})' }).done""")
    card.press("Choose data")
    card.press("Compute bounds")
    expect(card.section(ANYWAY).locator(".cw-failed")).to_contain_text("column", timeout=SECONDS * 1000)


def test_the_buttons_reach_the_kernel_in_notebook_7(lab):
    pytest.importorskip("notebook")
    with lab.run(INSTRUMENT) as notebook:
        notebook.card(0)
        notebook.save()
        notebook.page.goto(f"{lab.url}/notebooks/{notebook.path.name}")
        card = notebook.card(0)
        notebook.page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for(state="attached")
        card.press("Find remedies")
        shows(card.section(FIX), "Run an experiment on X")


def test_a_finding_about_a_formula_stands_under_it_and_its_text_stays_text(lab):
    result = cw.identify("X -> Y", "P(Y | do(X))")
    name = "<img src=x>"
    blocks = [name, Table(name, [name], [[name], ["1"]]), Plot(name, [Interval(name, 0, 1, 0.5)])]
    result.findings["estimate"] = SimpleNamespace(report=lambda: Report(name, name, blocks))
    with lab.open(saved_notebook(result)) as notebook:
        card = notebook.card(0).element
        shows(card.locator(".cw-header + .cw-report"), "0.5 [0, 1]")
        assert card.inner_text().count(name) == 7
        expect(card.locator("img, .cw-section")).to_have_count(0)


def test_an_untrusted_output_asks_nothing_of_the_kernel(lab):
    with lab.open(saved_notebook(cw.identify("X -> Y; X <-> Y", "P(Y | do(X))"))) as notebook:
        card = notebook.card(0)
        kernel(notebook, "window.sent = []; kernel.anyMessage.connect((_, { msg }) => sent.push(msg.header.msg_type))")
        card.press("Show two models")
        shows(card.section(WHY), "not trusted")
        assert "execute_request" not in notebook.page.evaluate("sent")
