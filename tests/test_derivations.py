import pytest
from hypothesis import given
from oracle import check_derivation
from strategies import random_effect, random_graph, random_sources, randoms, seeded

import causalwidgets as cw
from causalwidgets.derivation.rules import RULES
from causalwidgets.graph.separation import connected

BACK_DOOR = "Z -> X -> Y; Z -> Y"
FRONT_DOOR = "X -> M -> Y; X <-> Y"


def visible(graph, query="P(Y | do(X))", **options):
    return [step.rule.partition("/")[2] for step in cw.identify(graph, query, **options).steps if not step.routine]


@seeded(400)
@given(randoms)
def test_each_use_of_a_rule_has_its_independence_in_the_cut_graph(rng):
    graph = random_graph(rng, size=rng.randint(4, 6), arrows=0.5, arcs=0.3)
    query, available = random_effect(rng, graph), rng.choice(["observations", random_sources(rng, graph)])
    result = cw.identify(graph, query, available, method="do-calculus")
    check_derivation(graph, result)
    assert result.formula == cw.identify(graph, query, available).formula
    for step in result.steps:
        assert step.rule in RULES
        if result.identifiable:
            assert step.rule.startswith(("do-calculus/", "probability/", "tian-pearl/definition-2"))
        if step.rule in ("do-calculus/rule-2", "do-calculus/rule-3"):
            cut = cw.Graph(
                [(a, b) for a, b in graph.directed if a not in step.cut_out_of and b not in step.cut_into],
                [edge for edge in graph.bidirected if not set(edge) & set(step.cut_into)],
                graph.nodes,
            ).whole
            y, z, x, w = (cut.mask(step.sets.get(label, ())) for label in "YZXW")
            assert not connected(cut, y, x | w) & z


def test_the_textbook_derivations_by_the_rules():
    assert visible(BACK_DOOR, method="do-calculus") == ["total-probability", "rule-3", "rule-2"]
    assert visible(FRONT_DOOR, method="do-calculus") == [
        *["total-probability", "rule-2", "rule-2", "rule-3"],
        *["total-probability", "rule-2", "rule-3"],
    ]


def test_the_front_door_takes_six_steps():
    assert visible(FRONT_DOOR) == ["lemma-3", "lemma-4", "theorem-7", "lemma-1", "theorem-2", "algorithm-1"]


@pytest.mark.parametrize(
    ("graph", "query", "rule"),
    [
        (BACK_DOOR, "P(Y | do(X))", "theorem-1"),
        ("Z -> Y; X -> Y; Z <-> X", "P(Y | do(X))", "back-door"),
        ("X -> {A Y}; A -> {B Y}; B -> Y; X <-> B; A <-> Y", "P(A, B, Y | do(X))", "theorem-3"),
        ("A -> Y; B -> Y; A <-> B", "P(Y | do(A, B))", "theorem-7"),
        ("A -> {M B}; M -> B -> N; {M N} -> Y; {A B} <-> Y", "P(Y | do(A, B))", "theorem-6"),
        ("A -> L -> B -> Y; A -> Y; L <-> Y", "P(L, Y | do(A, B))", "theorem-5"),
        (BACK_DOOR, "P(Y[X=1] | X=0)", "ignorability"),
    ],
)
def test_the_most_specific_result_is_cited(graph, query, rule):
    assert rule in visible(graph, query)


@pytest.mark.parametrize(
    ("query", "method", "message"),
    [("P(Y[X=1] | X=0)", "do-calculus", "spans several worlds"), ("P(Y)", "magic", "c-factors and do-calculus")],
)
def test_a_method_that_does_not_apply(query, method, message):
    with pytest.raises(cw.CausalError, match=message):
        cw.identify(BACK_DOOR, query, method=method)
