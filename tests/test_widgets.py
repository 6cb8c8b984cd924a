"""The widgets' state, with the browser's messages made by hand."""

import json
import re
import sys

import ipywidgets
import pytest

import causalwidgets as cw
from causalwidgets.render.page import built, page
from causalwidgets.render.view import MIME_TYPE, VERSION

FRONT_DOOR = "X -> M -> Y; X <-> Y"
BOW = "Z -> X -> Y; X <-> Y"
EFFECT = "P(Y | do(X))"
AWKWARD = ["</script><!--<script>", "<img src=x onerror=alert(1)>", "__proto__", 'a"b', "$", r"\input{x}"]
WORDS = ["latent", "available", "P", "do", "dag", "E"]


def ask(widget, revision=None, **request):
    sent = []
    widget.send = sent.append
    revision = revision or widget._view["revision"]
    message = {"id": "1", "origin": "a", "revision": revision, "request": {"version": VERSION, **request}}
    widget._handle_custom_msg(message, [])
    (answer,) = sent
    return answer["reply"]


def edit(widget, revision=None, **operation):
    return ask(widget, revision, ask="edit", edit=operation, **widget._view["data"]["cell"])


def test_setting_a_trait_identifies_again():
    result = cw.identify(BOW, EFFECT)
    widget = result.widget()
    assert (widget.result, widget.query, widget.step) == (result, EFFECT, len(result.steps) - 1)
    seen = []
    widget.observe(lambda change: seen.append(change.new.identifiable), "result")
    widget.available = "do(X)"
    widget.available = "observations"
    widget.graph = FRONT_DOOR
    widget.query = "P(M | do(X))"
    assert seen == [True, False, True, True]
    assert (str(widget.result.formula), widget.graph, widget.step) == ("P(m | x)", cw.Graph.parse(FRONT_DOOR), -1)
    assert widget._view["data"]["answer"]["verdict"] == "identifiable"


def test_a_graph_is_shown_alone_until_it_has_a_query():
    widget = cw.Graph.parse(FRONT_DOOR).widget()
    assert widget.result is None
    widget.query = EFFECT
    assert widget.result.identifiable
    widget.query = ""
    assert (widget.result, "answer" in widget._view["data"]) == (None, False)


def test_new_positions_are_drawn():
    widget = cw.Graph.parse("X -> Y").widget()
    widget.graph = 'X [pos="1,0"]; Y [pos="0,0"]; X -> Y'
    x, y = widget._view["data"]["graph"]["nodes"]
    assert x["x"] > y["x"]


def test_traits_can_be_set_together():
    widget = cw.identify(FRONT_DOOR, EFFECT).widget()
    errors = []
    widget.observe(errors.append, "error")
    with widget.hold_trait_notifications():
        widget.graph, widget.query = "A -> B", "P(B | do(A))"
    assert (str(widget.result.formula), errors) == ("P(b | a)", [])


def test_bad_input_is_reported_and_loses_nothing():
    widget = cw.identify(FRONT_DOOR, EFFECT).widget()
    shown = widget._view
    widget.graph = "X -> Y -> X"
    assert "cycle" in widget.error
    assert (widget.graph, widget.result.identifiable) == (cw.Graph.parse(FRONT_DOOR), True)
    widget.graph = FRONT_DOOR
    assert widget.error == ""
    widget.query = "P(Y | do(Z))"
    assert "Z" in widget.error
    assert (widget.result, widget._view) == (None, shown)
    assert "error" in edit(widget, op="add-node", name="Z")
    widget.graph = BOW
    assert (widget.error, str(widget.result.formula)) == ("", "P(y | z)")
    with pytest.raises(cw.CausalError, match="not int"):
        widget.graph = 3


def test_traits_link_to_controls():
    widget = cw.identify(FRONT_DOOR, EFFECT).widget()
    slider, menu = ipywidgets.IntSlider(min=-1), ipywidgets.Dropdown(options=[EFFECT, "P(M | do(X))"])
    ipywidgets.link((widget, "step"), (slider, "value"))
    ipywidgets.link((menu, "value"), (widget, "query"))
    slider.value = 2
    assert widget.step == 2
    menu.index = 1
    assert (str(widget.result.formula), slider.value) == ("P(m | x)", -1)


def test_an_edit_changes_the_traits_together():
    widget = cw.identify(BOW, EFFECT, "observations, do(Z)", method="do-calculus").widget()
    seen = []
    widget.observe(lambda _: seen.append(widget.result.graph == widget.graph), ["graph", "query", "result"])
    edit(widget, op="delete-edge", bidirected=True, **{"from": "X", "to": "Y"})
    assert (widget.graph.bidirected, widget.result.identifiable) == ((), True)
    edit(widget, op="rename", name="Z", to="a coin")
    edit(widget, op="rename", name="X", to="T")
    assert (widget.query, widget.available) == ("P(Y | do(T))", 'observations, do("a coin")')
    assert set(seen) == {True}
    widget.step = 0
    edit(widget, op="move", positions=[["T", 0.00001, -2], ["Y", 1, 0], ["a coin", 3, 4]])
    assert widget.step == 0
    widget.query = "P(T | do(Y))"
    assert widget.result.answer.method == "do-calculus"
    edit(widget, op="none")
    assert widget.graph.positions == {"T": (0, -2), "Y": (1, 0), "a coin": (3, 4)}


def test_an_edit_never_overwrites_a_later_change():
    widget = cw.identify(FRONT_DOOR, EFFECT).widget()
    revision = widget._view["revision"]
    widget.graph = BOW
    assert "changed meanwhile" in edit(widget, revision, op="add-node", name="W")["error"]
    assert edit(widget, op="add-edge", **{"from": "Y", "to": "Z"})["cycle"]
    assert widget.graph == cw.Graph.parse(BOW)


def test_an_observer_may_answer_an_edit():
    widget = cw.identify(FRONT_DOOR, EFFECT).widget()
    widget.observe(lambda _: setattr(widget, "query", "P(W)"), "graph")
    edit(widget, op="add-node", name="W")
    assert str(widget.result.formula) == "P(w)"


def test_a_finding_is_kept_for_other_views():
    widget = cw.identify(BOW, EFFECT).widget()
    ask(widget, ask="remedies", problem=widget._view["data"]["problem"])
    assert list(widget._view["data"]["findings"]) == ["remedies"]
    assert "bundles" in edit(widget, op="none")


@pytest.mark.parametrize("name", AWKWARD + WORDS)
def test_any_name_survives_an_edit(name):
    graph = cw.Graph([(name, "Y"), ("U", "Y")], nodes=[name], latent=["U"])
    widget = graph.widget()
    edit(widget, op="add-node", name="W")
    assert widget.graph == cw.Graph(graph.directed, nodes=["W"], latent=["U"])
    widget.query = f"P(Y | do({json.dumps(name)}))"
    asked = widget.result.answer.query
    widget = widget.result.widget()
    assert "bundles" in edit(widget, op="none")
    assert widget.result.answer.query == asked


@pytest.mark.parametrize(
    "query",
    [
        "P(Y | do(X), Z)",
        'P(Y=1 | do(X="drug"), Z=0.5)',
        "P(Y[X=1, M=M[X=0]]=1 | X=0)",
        "P(Y[X, M=M[X=x']] | X=x')",
        "P(Y[X=1, M=M])",
        "E[Y[X=1] | Z=1] - E[Y[X=0] | Z=1]",
        "- E[Y | do(X)]",
        "ATE(X -> Y)",
        'ATE(X -> Y=1, from "a" to "b" | Z=1)',
        "ETT(X -> Y)",
        "CDE(X -> Y via M=0)",
        "NDE(X -> Y)",
        "NIE(X -> Y, from 2 to 3)",
        "PNS(X -> Y)",
        "PN(X -> Y)",
        "TV(X -> Y)",
        "DirectEffect(Y)",
    ],
)
def test_the_query_is_shown_as_it_is_typed(query):
    assert cw.identify("Z -> X -> M -> Y; X -> Y", query).widget().query == query


def test_a_query_with_no_brief_form_is_written_out():
    result = cw.identify("X -> M -> Y; X -> Y", "PSE(X -> Y along X -> M -> Y)")
    assert cw.identify(result.graph, result.widget().query).answer.query.terms == result.answer.query.terms


@pytest.mark.parametrize("available", ["do(*)", "do(X, Z)", "do(Z), observations", "do(Z), do(*)"])
def test_what_is_available_reads_back(available):
    assert cw.identify(BOW, EFFECT, available).widget().available == available


def test_twenty_widgets_cost_about_one_bundle():
    ipywidgets.Widget.close_all()
    for _ in range(20):
        cw.identify(FRONT_DOOR, EFFECT).widget()
    size, bundle = len(json.dumps(ipywidgets.Widget.get_manager_state())), len(built("card.js") + built("card.css"))
    assert bundle < size < 1.3 * bundle


def test_cytoscape_draws_the_view_data_and_its_steps():
    result = cw.identify("X -> Y; X <-> Y; U -> Y; latent U", EFFECT)
    view, data = result.cytoscape(), result._repr_mimebundle_()[MIME_TYPE]
    placed = [(node.data["name"], node.position["x"], node.position["y"]) for node in view.graph.nodes]
    assert placed == [(node["name"], node["x"], node["y"]) for node in data["graph"]["nodes"]]
    for view.step, step in enumerate(result.steps):
        for number, names in enumerate(step.sets.values()):
            assert {n.data["name"] for n in view.graph.nodes if f"set-{number}" in n.classes.split()} == set(names)
    view.step = None
    assert [node.classes for node in view.graph.nodes] == ["treatment", "outcome", "latent"]
    assert [edge.classes.split()[0] for edge in view.graph.edges] == ["directed", "directed", "bidirected"]


def test_cytoscape_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipycytoscape", None)
    monkeypatch.delitem(sys.modules, "causalwidgets.widgets.cytoscape", raising=False)
    with pytest.raises(cw.CausalError, match="pip install"):
        cw.Graph.parse(BOW).cytoscape()


def test_nothing_in_a_page_ends_its_element():
    assert not re.search(r"(?i)<!--|</?script|</style", built("card.js") + built("card.css"))
    bundle = cw.Graph(nodes=AWKWARD)._repr_mimebundle_()
    bundle[MIME_TYPE]["cell"] = {"source": "# a private comment", "output": 0}
    text = page(bundle, AWKWARD[0])
    assert (text.count("<script"), text.count("</script"), text.count("<!--")) == (3, 3, 0)
    assert "private comment" not in text
