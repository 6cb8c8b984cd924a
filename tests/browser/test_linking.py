"""Terms and nodes light each other, and a large graph opens on its query."""

import pytest
from playwright.sync_api import expect
from samples import front_door

import causalwidgets as cw
from benchmarks.families import FAMILIES, Case
from causalwidgets.render.view import MIME_TYPE


def shown(result):
    return result._repr_mimebundle_()[MIME_TYPE]


def remedied():
    result = cw.identify("X -> Y; X <-> Y", "P(Y | do(X))")
    result.remedies()
    return result


LARGE = {family.__name__: Case.of(family, 100) for family in FAMILIES}
OUTPUTS = {
    "front door": shown(cw.identify("latent U; U -> {X Y}; X -> M -> Y", "P(Y | do(X))")),
    "napkin": shown(cw.identify("W -> R -> X -> Y; W <-> X; W <-> Y", "P(Y | do(X))")),
    "worlds": shown(cw.identify("X -> Y", "P(Y[X=1]=1, Y[X=0]=0)")),
    "remedy": shown(remedied()),
    "bad tags": front_door(
        equation=r"\htmlData{nodes=x}{a} \htmlData{nodes=0,other=1}{b} \htmlData{nodes=1-9999999}{c}"
    ),
    **{name: shown(cw.identify(case.text, case.effect)) for name, case in LARGE.items()},
}


def terms(part):
    return part.locator(".katex-html [data-nodes]")


def lit_nodes(part):
    return set(part.locator(".cw-node.cw-linked").evaluate_all("all => all.map(node => node.dataset.name)"))


def lit_terms(part):
    return ["".join(text.replace("\u200b", "").split()) for text in part.locator("span.cw-linked").all_text_contents()]


def each_lights(view, part):
    found = []
    for term in terms(part).all():
        term.hover(timeout=3000)
        found.append("".join(sorted(lit_nodes(view.element))))
    return found


def test_a_term_lights_its_nodes_until_the_pointer_leaves(notebook, card):
    view = card("front door")
    assert each_lights(view, view.element.locator(".cw-header")) == ["XY", "M", "MX", "X", "MXY", "X"]
    notebook.page.mouse.move(0, 0)
    expect(view.element.locator(".cw-linked")).to_have_count(0)


def test_a_node_lights_its_terms_in_the_headline_and_the_steps(card):
    view = card("front door")
    view.node("Y").hover()
    assert lit_terms(view.element.locator(".cw-header")) == ["P(y∣do(x))", "P(y∣x′,m)"]
    assert lit_terms(view.element.locator(".cw-sentence"))
    assert any(term.startswith("Q[") for term in lit_terms(view.steps.locator(".cw-equation")))
    view.node("U").hover()
    assert lit_terms(view.element.locator(".cw-header")) == []


def test_terms_can_be_reached_on_both_sides_of_a_fraction(card):
    view = card("napkin")
    assert each_lights(view, view.element.locator(".cw-header")).count("W") == 4


def test_the_arrow_keys_move_among_the_terms_of_a_focused_equation(notebook, card):
    view = card("front door")
    notebook.page.mouse.move(0, 0)
    notebook.page.keyboard.press("Shift")
    view.element.locator(".cw-header .cw-equation").focus()
    found = [lit_nodes(view.element)]
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        notebook.page.keyboard.press(key)
        found.append(lit_nodes(view.element))
    assert found == [{"X", "Y"}, {"M"}, {"M", "X"}, {"M"}]


def test_a_counterfactual_term_lights_its_own_world_alone(card):
    view = card("worlds")
    expect(view.element.locator(".cw-on-ancestry")).to_have_count(1)
    assert each_lights(view, view.element.locator(".cw-header")) == ["Y[X=0]Y[X=1]"]
    assert {"Y[X=0]", "Y[X=1]"} <= set(each_lights(view, view.chosen))
    view.node("Y[X=0]").hover()
    assert "YX=0" in lit_terms(view.chosen)
    assert "YX=1" not in lit_terms(view.chosen)


def test_a_remedy_links_its_own_formula_and_drawing(card):
    view = card("remedy")
    preview = view.element.locator(".cw-preview")
    terms(preview).first.hover()
    assert (lit_nodes(preview), lit_nodes(view.pane)) == ({"X", "Y"}, set())
    preview.locator(".cw-node[data-name=X]").hover()
    assert lit_terms(preview)
    assert lit_terms(view.element.locator(".cw-header")) == []


def test_only_well_formed_tags_are_kept(card):
    view = card("bad tags")
    expect(terms(view.element)).to_have_text(["c"])
    assert each_lights(view, view.element) == ["MY"]


def in_sight(view):
    return set(
        view.pane.evaluate("""pane => [...pane.querySelectorAll('.cw-node')].filter(node => {
            const [a, b] = [node.getBoundingClientRect(), pane.getBoundingClientRect()];
            return a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
        }).map(node => node.dataset.name)""")
    )


@pytest.mark.parametrize("name", LARGE)
def test_a_large_graph_opens_legibly_on_its_query_and_one_click_shows_all(card, name):
    view, case = card(name), LARGE[name]
    opening = in_sight(view)
    assert view.pane.locator(".cw-scene").evaluate("scene => scene.getCTM().a") >= 0.67
    assert set(case.treatments) <= opening < set(case.nodes)
    view.press("Show all")
    assert in_sight(view) == set(case.nodes)
    view.press("Close in")
    assert in_sight(view) == opening


def test_a_small_graph_opens_whole(card):
    view = card("front door")
    assert in_sight(view) == set("UXMY")
    expect(view.element.get_by_role("button", name="Show all")).to_have_count(0)
