"""An analysis on a laptop, with the file browser open: a pasted model with long names, and simulated data."""

import pytest
from lab import SECONDS
from playwright.sync_api import expect

SETUP = """%load_ext causalwidgets
import numpy as np, pandas as pd
names = ["Statin use", "Myocardial infarction", "Age", "Diabetes", "Exercise"]
frame = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (2000, 5)), columns=names)"""
MODEL = """%%identify --data frame
dag {
"Statin use" [pos="160,200"] "Myocardial infarction" [pos="640,200"] Prescriber [pos="0,100"]
Age [adjusted,pos="300,0"] Diabetes [pos="400,100"] Exercise [pos="400,400"]
{Age Diabetes Exercise} -> {"Statin use" "Myocardial infarction"}
Prescriber -> "Statin use" -> "Myocardial infarction"
}
ATE("Statin use" -> "Myocardial infarction")"""
PROJECTED = "%%identify\nX <- U -> Y; X -> Y; latent U\nprojection()\nP(Y | do(X))"
FITS = "it => it.scrollWidth <= it.clientWidth"
SLOW = """import time, causalwidgets as cw
estimate = cw.Result.estimate
cw.Result.estimate = lambda *given: (time.sleep(1.5), estimate(*given))[1]"""


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.run(SETUP, MODEL, PROJECTED, SLOW, width=1000, height=1800) as opened:
        opened.card(2)
        opened.wait_until_ready()
        yield opened
        assert opened.errors == []


def test_a_wide_formula_is_broken_to_fit(notebook):
    formula = notebook.card(1).element.locator(".cw-header .cw-equation")
    notebook.page.wait_for_function(FITS, arg=formula.element_handle(), timeout=5000)


def test_a_formula_that_cannot_be_broken_shrinks(notebook):
    formula = notebook.card(1).element.locator(".cw-header .cw-equation")
    formula.evaluate("it => { it.style.width = '560px' }")
    notebook.page.wait_for_function(FITS, arg=formula.element_handle(), timeout=5000)
    formula.evaluate("it => { it.style.width = '' }")


def test_a_graph_of_few_variables_opens_whole(notebook):
    card = notebook.card(1)
    assert card.pane.locator(".cw-scene").evaluate("scene => scene.getCTM().a") < 0.68
    assert card.node("Prescriber").bounding_box()["x"] > card.pane.bounding_box()["x"]


def test_an_estimate_is_plotted_and_not_also_tabulated(notebook):
    report = notebook.card(1).element.locator(".cw-report")
    expect(report.locator(".cw-plot")).to_have_count(1)
    expect(report.locator("table")).to_have_count(0)


def test_a_slow_edit_says_that_it_is_at_work(notebook):
    card = notebook.card(1)
    card.node("Diabetes").click()
    card.press("Delete")
    line = card.element.locator(".cw-edit-line")
    expect(line).to_contain_text("Working")
    expect(card.node("Diabetes")).to_have_count(0, timeout=SECONDS * 1000)
    expect(line).not_to_contain_text("Working")
    expect(card.element.locator(".cw-report")).to_have_css("opacity", "1")


def test_a_projection_is_read_only_and_follows_an_edit_beside_it(notebook):
    projection, effect = notebook.cells.nth(2).locator(".cw-card").all()
    expect(projection).to_contain_text("Read-only: a projection")
    expect(projection.locator(".cw-tools")).to_have_count(0)
    effect.locator(".cw-body .cw-node[data-name='U']").click()
    effect.get_by_role("button", name="Latent").click()
    expect(projection).to_contain_text("its own projection", timeout=SECONDS * 1000)
