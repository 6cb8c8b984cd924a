"""Names that look like HTML, TeX or JavaScript's own are shown, and nothing runs."""

import pytest
from outputs import awkward, fallbacks, notebook_of, unattached
from playwright.sync_api import expect


def squeezed(texts):
    return "".join("".join(texts).split())


def assert_nothing_ran(page):
    assert page.evaluate("window.ran") is None
    expect(page.locator("img[src=x], [onerror]")).to_have_count(0)


def test_names_stay_text_in_the_card_and_its_findings(lab):
    with unattached(lab, notebook_of(bundle for _, bundle in awkward())) as notebook:
        for cell, (names, _) in enumerate(awkward()):
            card = notebook.card(cell)
            card.element.locator(".cw-title, .cw-remedy").evaluate_all("all => all.forEach(one => one.click())")
            expect(card.element.locator(".cw-error, .cw-untypeset, .katex-error")).to_have_count(0)
            labels = squeezed(card.pane.locator(".cw-node text").all_text_contents())
            for name in names:
                assert squeezed(name) in labels
                if cell:
                    assert name in card.section("Why not?").locator("th").all_text_contents()
        assert_nothing_ran(notebook.page)
        assert notebook.errors == []


@pytest.mark.parametrize("place", ["no extension", "nbconvert, light", "static viewer, light"])
def test_names_stay_text_without_the_extension(request, place):
    with fallbacks(request, place, [bundle for _, bundle in awkward()]) as shown:
        for number, (element, _) in enumerate(shown):
            names, _ = awkward()[number % len(awkward())]
            expect(element.locator("mjx-container")).to_have_count(0)
            expect(element.locator("img").first).not_to_have_js_property("naturalWidth", 0)
            assert set(names) <= set(element.locator("i").all_inner_texts())
            if len(names) == 2:
                assert set(names) <= set(element.locator("th").all_inner_texts())
        assert_nothing_ran(element.page)
