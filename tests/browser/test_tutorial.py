"""The first tutorial, run in JupyterLab as a newcomer would."""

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
