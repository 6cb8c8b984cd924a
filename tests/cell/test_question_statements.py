import pytest

import causalwidgets as cw
from causalwidgets.notebook.cells import Source, run_graph, run_identify
from causalwidgets.syntax.edits.apply import apply_edit

GRAPH = "I -> X -> M -> Y; X <- W -> Z -> Y; U -> {W I}; latent U"
G = cw.Graph.parse(GRAPH)


def answer(text, line=""):
    (found,) = run_identify(line, "\n" + text, {})
    return found


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("separated(I, Y | X, W)", lambda: G.separated("I", "Y", ["X", "W"])),
        ("Separated({I X}, {Z} |)", lambda: G.separated(["I", "X"], "Z")),
        ("adjustment(X → Y)", lambda: G.adjustment_sets("X", "Y")),
        ("adjustment(X -> Y, require I, exclude W, M)", lambda: G.adjustment_sets("X", "Y", "I", ["W", "M"])),
        ("optimal(x -> y exclude Z)", lambda: G.optimal_adjustment_set("X", "Y", exclude="Z")),
        ("adjusts(X -> Y | M)", lambda: G.check_adjustment("X", "Y", "M")),
        ("adjusts(X -> Y)", lambda: G.check_adjustment("X", "Y", [])),
        ("frontdoor(X -> Y)", lambda: G.front_door_sets("X", "Y")),
        ("instruments(X -> Y)", lambda: G.instruments("X", "Y")),
        ("implications()", lambda: G.implications()),
        ("ancestors(M, Z)", lambda: G.ancestors(["M", "Z"])),
        ("ancestors(Y[X=1], M)", lambda: G.counterfactual_ancestors("Y[X=1], M")),
        ("ancestors(Y_x)", lambda: G.counterfactual_ancestors("Y[X=x]")),
        ("descendants(W)", lambda: G.descendants("W")),
        ("components()", lambda: G.c_components()),
        ("subgraph(X, M, W, do(X))", lambda: G.subgraph(["X", "M", "W"], cut_into="X")),
        ("subgraph(do(X))", lambda: G.subgraph(cut_into="X")),
        ("projection(W)", lambda: G.projection("W")),
        ("Q[Y, M]", lambda: G.c_factor(["Y", "M"])),
    ],
)
def test_a_statement_gives_what_its_method_gives(statement, expected):
    found, wanted = answer(f"{GRAPH}\n{statement}"), expected()
    assert repr(found) == repr(wanted)
    assert [step.explanation for step in found.steps] == [step.explanation for step in wanted.steps]
    assert found._repr_mimebundle_()["text/plain"]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("separated(X Y)", "as in separated"),
        ("separated(X, Y, Z)", "in braces"),
        ("separated(X, Y | Z=1)", "not one of its values"),
        ("seperated(X, Y)", "Did you mean separated"),
        ("adjustment(X, Y)", 'Expected "->"'),
        ("adjustment(X -> Why)", "no variable Why"),
        ("adjustment(X -> Y, require W, require Z)", "twice"),
        ("adjusts(X -> Y | U)", "latent"),
        ("components(X)", r"as in components\(\)"),
        ("P(Y) + ancestors(Y)", "part of a query"),
    ],
)
def test_a_faulty_statement_names_its_line(statement, message):
    with pytest.raises(cw.CausalError, match=message) as caught:
        answer(f"{GRAPH}\n{statement}")
    assert "line 3" in str(caught.value)


def test_no_name_is_reserved():
    assert answer("Q [exposure]; ancestors -> Q -> require; require -> exclude\nadjusts(Q -> require | ancestors)")
    assert list(answer("require -> {X Y}; X -> Y\nadjustment(X -> Y, require require)")) == [("require",)]


def test_a_marked_effect_is_the_default_query():
    model = 'dag { X [exposure] "the end" [outcome] Z -> X -> "the end" Z -> "the end" }'
    wanted = cw.identify(model, 'P("the end" | do(X))').formula
    assert answer(model).formula == wanted
    assert cw.identify(model).formula == wanted
    with pytest.raises(cw.CausalError, match="There is no query"):
        cw.identify("X [exposure]; X -> Y")


def test_another_format_can_be_pasted_with_a_query():
    pasted = "digraph {\n  U [observed=no];\n  U -> X; U -> Y; X -> M; M -> Y;\n}\n"
    assert answer(f"{pasted}P(Y | do(X))").formula.terms == 3
    assert run_graph("", f"\n{pasted}", {}).latent == ("U",)
    assert not Source.split(f"%%graph\n{pasted}").is_editable


def test_a_question_follows_a_new_name():
    text = apply_edit(f"\n{GRAPH}\nadjustment(X -> Y, exclude W)\nQ[W]", {"op": "rename", "name": "W", "to": "Age"})
    assert text.endswith("adjustment(X -> Y, exclude Age)\nQ[Age]")
