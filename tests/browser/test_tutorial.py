"""The first tutorials, run in JupyterLab as a newcomer would."""

import pytest
from lab import TUTORIAL
from playwright.sync_api import expect

FRONT_DOOR = "P(Cancer | do(Smoking))"


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.open(TUTORIAL) as opened:
        opened.run_all()
        yield opened


def test_the_front_door_has_its_formula(notebook):
    card = notebook.card(FRONT_DOOR)
    expect(card.element.locator(".cw-verdict")).to_have_text("identifiable")
    expect(card.element.locator(".cw-header .katex-html .op-symbol")).to_have_text(["∑", "∑"])


def test_a_step_lights_the_nodes_it_is_about(notebook):
    card = notebook.card(FRONT_DOOR)
    assert card.lit() == {"Smoking", "Tar", "Cancer"}

    card.choose("Lemma 4")
    assert card.lit() == {"Tar", "Cancer"}
    assert card.halos() == [{"Tar"}, {"Cancer"}]

    card.choose("{Smoking, Cancer}")
    assert card.halos() == [{"Smoking", "Cancer"}]  # not Tar, which lies between them

    card.choose("edges into Smoking")
    assert card.cut() == {"Smoking <-> Cancer"}


def test_every_equation_is_typeset(notebook):
    for step in notebook.page.locator(".cw-step:visible").all():
        step.dispatch_event("click")
        step.locator(".cw-citation").dispatch_event("click")
    assert notebook.page.locator(".cw-statement").count() > 5
    assert notebook.page.locator(".cw-untypeset, .cw-error").all_inner_texts() == []


def test_nothing_is_fetched_from_elsewhere(notebook):
    notebook.card(FRONT_DOOR)
    assert any("/extensions/causalwidgets/" in url and ".woff2" in url for url in notebook.requests)
    assert notebook.outside_requests() == []
    assert notebook.errors == []


def test_the_suggested_edit_loses_the_formula_and_can_be_undone(notebook):
    card = notebook.card(FRONT_DOOR)
    verdict = card.element.locator(".cw-verdict")
    card.pane.hover()
    card.press("Hidden cause")
    card.node("Smoking").first.click()
    card.node("Tar").first.click()
    expect(verdict).to_have_text("not identifiable", timeout=30_000)
    notebook.page.keyboard.press("Control+z")
    expect(verdict).to_have_text("identifiable", timeout=30_000)


def test_a_solution_is_folded_until_it_is_asked_for(notebook):
    solution = notebook.page.locator(".jp-RenderedMarkdown details")
    expect(solution.locator("pre")).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("pre")).to_contain_text("sum_past")
    expect(solution.locator("pre")).to_be_visible()


def test_the_slider_walks_through_the_napkin_and_an_arrow_spoils_it(lab):
    with lab.open(next(TUTORIAL.parent.glob("02-*.ipynb"))) as notebook:
        notebook.run_all()
        card = notebook.card("statin.widget()")
        notebook.page.locator(".widget-slider .noUi-handle").press("End")
        expect(card.chosen).to_contain_text("Putting the factors together", timeout=30_000)
        card.pane.hover()
        card.press("Arrow")
        card.node("W").first.click()
        card.node("Y").first.click()
        expect(card.element.locator(".cw-verdict")).to_have_text("not identifiable", timeout=30_000)
        assert notebook.errors == []
