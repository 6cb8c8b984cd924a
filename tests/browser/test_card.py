"""Stepping, dragging and zooming, on saved outputs in an untrusted notebook."""

import random

import pytest
from playwright.sync_api import expect
from samples import front_door, grid, step

_RANDOM = random.Random(0)
SCATTERED = [[sorted(_RANDOM.sample(range(25), _RANDOM.randint(1, 14))) for _ in range(2)] for _ in range(8)]
OUTPUTS = {
    **{name: front_door() for name in ("pointer", "keys", "fold", "citation", "drag", "zoom", "colours")},
    "opening": front_door(opening=3),
    "gap": front_door(gap={"before": 1, "numbered": 40, "note": "50 steps are left out here."}),
    "long": front_door(equation=r"\, ".join(["P(y)"] * 1200)),
    "scattered": grid(5, [step(f"case {i}", *sets) for i, sets in enumerate(SCATTERED)]),
    "large": grid(32, [step(f"node {i}.", [i], equation=f"Q_{{{i}}}") for i in range(1024)]),
}


def centre(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, dx, dy):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + dx, start[1] + dy, steps=3)
    page.mouse.up()


def colours(elements):
    return elements.evaluate_all("all => all.map(one => getComputedStyle(one).color)")


def test_a_click_anywhere_on_a_step_shows_its_sets_and_cuts(card):
    view = card("pointer")
    view.steps.first.locator(".cw-sentence").click()
    assert (view.lit(), view.halos(), view.cut()) == ({"X", "M", "Y"}, [{"M", "Y"}], {"X <-> Y"})
    view.choose("last")
    assert (view.lit(), view.halos(), view.cut()) == ({"X", "Y"}, [{"X", "Y"}, {"Y"}], {"X -> M"})


def test_a_card_opens_on_the_step_it_names(card):
    expect(card("opening").chosen).to_contain_text("last")
    assert card("opening").lit() == {"X", "Y"}


def test_keys_move_among_steps_and_not_among_cells(notebook, card):
    view = card("keys")
    view.steps.first.locator(".cw-sentence").click()
    state = "(({activeCellIndex, mode}) => [activeCellIndex, mode])(jupyterapp.shell.currentWidget.content)"
    before = notebook.page.evaluate(state)
    presses = {"ArrowUp": "first", "ArrowDown": "second", "ArrowRight": "last", "Enter": "last", "ArrowLeft": "second"}
    for key, sentence in [*presses.items(), ("End", "last"), ("ArrowDown", "last"), ("Home", "first")]:
        notebook.page.keyboard.press(key)
        expect(view.chosen).to_contain_text(sentence)
        assert notebook.page.evaluate(state) == before
    notebook.page.keyboard.press("Escape")
    assert (view.lit(), view.halos(), view.cut()) == ({"X", "M", "Y"}, [], set())
    notebook.page.keyboard.press("j")  # other keys do reach JupyterLab
    assert notebook.page.evaluate(state) != before


def test_routine_steps_open_on_request(notebook, card):
    view = card("fold")
    expect(view.steps).to_have_count(3)
    fold = view.element.get_by_role("button", name="1 routine step")
    fold.click()
    view.choose("tidying")
    assert view.lit() == {"X"}
    fold.press("Enter")
    expect(view.steps).to_have_count(3)
    assert view.halos() == []


def test_a_citation_opens_its_statement(card):
    first = card("citation").steps.first
    citation = first.get_by_role("button", name="Lemma 9")
    citation.click()
    expect(first.locator(".cw-statement")).to_contain_text("It holds for")
    citation.press("Space")
    expect(first.locator(".cw-statement")).to_have_count(0)


def test_a_dragged_node_takes_its_edges_and_halo_along(notebook, card):
    view = card("drag")
    view.choose("second")
    edge = view.element.locator(".cw-edge[data-name='X -> M']")
    (x, y), still, height = centre(view.node("M")), centre(view.node("X")), edge.bounding_box()["height"]
    drag(notebook.page, (x, y), 10, 50)
    assert centre(view.node("M")) == pytest.approx((x + 10, y + 50), abs=1)
    assert centre(view.node("X")) == pytest.approx(still, abs=1)
    assert edge.bounding_box()["height"] > height + 15
    assert view.halos() == [{"M"}, {"Y"}]


def test_the_wheel_zooms_only_after_a_click_and_fit_undoes_it(notebook, card):
    view, page = card("zoom"), notebook.page
    scene = view.element.locator(".cw-scene")
    fitted = scene.get_attribute("transform")
    view.pane.hover(position={"x": 20, "y": 20})
    top = view.pane.bounding_box()["y"]
    page.mouse.wheel(0, -60)
    page.wait_for_function(
        "([pane, top]) => pane.getBoundingClientRect().y > top + 59", arg=[view.pane.element_handle(), top]
    )
    assert scene.get_attribute("transform") == fitted

    box, (x, y) = view.pane.bounding_box(), centre(view.node("M"))
    drag(page, (box["x"] + 20, box["y"] + 20), 30, 15)
    assert centre(view.node("M")) == pytest.approx((x + 30, y + 15), abs=1)
    panned, width = scene.get_attribute("transform"), view.node("M").bounding_box()["width"]
    page.mouse.wheel(0, -200)
    expect(scene).not_to_have_attribute("transform", panned)
    assert view.node("M").bounding_box()["width"] > 1.2 * width
    view.element.get_by_role("button", name="Fit to view").click()
    expect(scene).to_have_attribute("transform", fitted)


def test_a_set_has_one_colour_in_the_equation_and_on_the_graph_in_each_theme(notebook, card):
    view = card("colours")
    view.choose("second")
    seen = []
    for theme in ("Dark", "Light"):
        notebook.set_theme(theme)
        written = colours(view.chosen.locator(".cw-equation [data-set]"))
        assert written == [colours(view.element.locator(f".cw-halo[data-set='{i}']"))[0] for i in (0, 1)]
        seen += written
    assert len(set(seen)) == 4


def test_a_halo_covers_its_members_and_no_other_node(card):
    view = card("scattered")
    for i, sets in enumerate(SCATTERED):
        view.choose(f"case {i}")
        assert view.halos() == [{f"V{member}" for member in members} for members in sets]


def test_a_long_equation_scrolls_within_the_card(card):
    view = card("long")
    equation = view.element.locator(".cw-header .cw-equation")
    expect(equation.locator(".katex")).to_have_count(1)
    assert equation.evaluate("box => box.scrollWidth > 2 * box.clientWidth")
    assert view.element.evaluate("card => card.scrollWidth === card.clientWidth")


def test_steps_are_typeset_only_as_they_are_reached(notebook, card):
    view = card("large")
    view.choose("node 0.")
    notebook.page.keyboard.press("End")
    expect(view.chosen).to_contain_text("node 1023.")
    expect(view.chosen).to_be_in_viewport()
    expect(view.node("V1023")).to_be_in_viewport()
    assert view.lit() == {"V1023"}
    assert view.element.locator(".cw-step .katex").count() < 50


def test_a_narrow_pane_stacks_the_graph_above_the_steps(notebook, card):
    def boxes():
        view = card("pointer")
        return view.pane.bounding_box(), view.steps.first.bounding_box()

    graph, steps = boxes()
    assert steps["x"] >= graph["x"] + graph["width"]
    size = notebook.page.viewport_size
    notebook.page.set_viewport_size({**size, "width": 700})
    notebook.page.wait_for_function("document.querySelector('.cw-card').clientWidth < 700")
    graph, steps = boxes()
    notebook.page.set_viewport_size(size)
    assert steps["y"] >= graph["y"] + graph["height"]


def test_numbering_goes_on_after_steps_that_are_left_out(card):
    view = card("gap")
    expect(view.element.locator(".cw-heading")).to_have_text("Derivation in 43 steps")
    expect(view.element.locator(".cw-steps > li").nth(1)).to_have_text("50 steps are left out here.")
    expect(view.element.locator(".cw-number:visible")).to_have_text(["1", "42", "43"])
