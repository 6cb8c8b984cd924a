"""Steps that draw counterfactual ancestors, from cells run in JupyterLab."""

import pytest
from playwright.sync_api import expect
from samples import front_door

CELLS = {
    "direct": "W -> {X M Y}; X -> M -> Y; X -> Y\nNDE(X -> Y via M)",
    "clash": "X -> Y; X <-> Y\nP(Y[X=1]=1, X=0)",
    "witness": "X -> W -> M -> Y; W -> Y; X -> Y\nNDE(X -> Y via M)",
}
M, Y = "M[X=0]", "Y[X=1, m]"


@pytest.fixture(scope="module")
def card(lab):
    with lab.run("%load_ext causalwidgets", *(f"%%identify\n{cell}" for cell in CELLS.values())) as notebook:
        yield lambda name: notebook.card(1 + list(CELLS).index(name))
        assert notebook.errors == []


def style(elements, name="color"):
    return elements.evaluate_all("(all, name) => all.map(one => getComputedStyle(one)[name])", name)


def test_stepping_through_the_natural_direct_effect(card):
    view = card("direct")
    caption = view.element.locator(".cw-caption")
    expect(caption).to_have_text("Causal diagram")
    assert view.lit() == {"W", "X", "M", "Y"}

    view.choose("Theorem 4")
    expect(caption).to_have_text("Counterfactual ancestors")
    expect(view.element.locator(".cw-world-title")).to_contain_text(["actual world", "X=0", "X=1"])
    expect(view.element.locator(".cw-term .katex")).to_have_count(3)
    assert view.lit() == {M}
    for lit, halos in [({"W"}, [{"W"}]), ({"W", M, Y}, [{"W", M, Y}]), ({"W", M, Y}, [{"W"}, {M}, {Y}])]:
        view.element.page.keyboard.press("ArrowDown")
        assert (view.lit(), view.halos()) == (lit, halos)

    view.choose("c-factor of M")
    assert view.lit() == {M}
    (halo,) = style(view.element.locator(".cw-halo"))
    for part in (".cw-sentence", ".cw-equation"):
        assert style(view.chosen.locator(f"{part} [data-set]")) == [halo]

    view.element.page.keyboard.press("Escape")
    expect(caption).to_have_text("Causal diagram")
    assert view.lit() == {"W", "X", "M", "Y"}


def test_the_pane_keeps_its_size_and_every_step_is_typeset(card):
    view = card("direct")
    sizes = set()
    for step in view.steps.all():
        step.dispatch_event("click")
        sizes.add(tuple(view.pane.evaluate("pane => [pane.clientWidth, pane.clientHeight]")))
        assert view.element.locator(".cw-untypeset").count() == 0
    assert len(sizes) == 1


def test_a_clash_shows_each_value_on_its_response(card):
    view = card("clash")
    assert view.clash() == {"X", "Y[X=1]"}
    assert view.halos() == [{"X", "Y[X=1]"}]
    for name, value in {"X": "X=0", "Y[X=1]": "X=1"}.items():
        node = view.node(name).bounding_box()
        tag = view.element.locator(".cw-clash").filter(has_text=value).bounding_box()
        assert node["y"] - tag["height"] < tag["y"] < node["y"] + node["height"]
        assert node["x"] < tag["x"] + tag["width"] / 2 < node["x"] + node["width"]
    view.pane.press("Escape")
    expect(view.element.locator(".cw-clash")).to_have_count(0)


def test_a_recanting_witness_opens_on_its_clash(card):
    assert card("witness").clash() == {"W[X=0]", "W[X=1]"}
    expect(card("witness").element.locator(".cw-verdict")).to_have_text("not identifiable")


def test_each_verdict_has_its_own_colour(lab):
    names = ["identifiable", "not identifiable", "no formula found"]
    with lab.show(*(front_door(verdict=name) for name in names)) as notebook:
        verdicts = [notebook.card(cell).element.locator(".cw-verdict") for cell in range(3)]
        assert [verdict.text_content() for verdict in verdicts] == names
        assert len({style(verdict)[0] for verdict in verdicts}) == 3
