import re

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
            sets = {label.rstrip("'"): names for label, names in step.sets.items()}
            y, z, x, w = (cut.mask(sets.get(label, ())) for label in "YZXW")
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
        ("X -> Y", "P(Y | do(X))", "theorem-1"),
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


def step_by(rule, graph, query="P(Y | do(X))", **options):
    return next(step for step in cw.identify(graph, query, **options).steps if step.rule == rule)


@seeded(300)
@given(randoms)
def test_each_sentence_is_whole_and_names_a_variable_and_no_label_passes_for_one(rng):
    graph = random_graph(rng, size=rng.randint(3, 6), arrows=0.5, arcs=0.2)
    x, m, y = rng.sample(graph.nodes, 3)
    queries = [random_effect(rng, graph), f"P({y}[{x}=1, {m}={m}[{x}=0]])", f"P({y}[{x}=1] | {x}=0, {m})"]
    for query in queries:
        for step in cw.identify(graph, query, rng.choice(["observations", random_sources(rng, graph)])).steps:
            text = step.explanation
            assert re.fullmatch(r"[A-Z][^.]*\.", text)
            assert not re.search(r"  | [,.]|\(\)|\{\}", text)
            assert any(name.lower() in re.findall(r"\w+", text.lower()) for name in graph.nodes)
            assert all(names == (label,) for label, names in step.sets.items() if label in graph.nodes)


def test_labels_give_way_to_variables():
    steps = cw.identify("D -> S1 -> Y; D <-> Y", "P(Y | do(D))").steps
    assert steps[0].sets == {"D'": ("S1", "Y")}
    assert str(steps[0].right) == "Σ_{s1} Q[D']"
    assert "S_1' = {D, Y}" in steps[3].explanation


def test_ctf_factors_are_named_in_the_order_of_their_equation():
    step = step_by("correa/theorem-2", "X -> M -> Y; X -> Y", "P(Y[X=1, M=M[X=0]])")
    assert "C_1 = {M[X=0]} and C_2 = {Y[X=1, m]}" in step.explanation
    assert str(step.right) == "Σ_{m} P(M[X=0]=m) P(Y[X=1, m]=y)"


def test_the_evidence_is_split_even_where_the_joint_is_not():
    step = step_by("correa/theorem-2", "X -> Y; X <-> Y <-> Z", "P(Y[X=1] | X=0, Z)", available="do(*)")
    assert "below the line" in step.explanation


def test_no_step_derives_a_term_from_itself():
    steps = cw.identify("W -> {X M Y}; X -> M -> Y; X -> Y", "P(Y[X=1, M=M[X=0]])").steps
    assert not [step for step in steps if step.left is not None and str(step.left) == str(step.right)]


def test_algebra_keeps_to_the_stated_values_of_a_variable():
    step = step_by("probability/cancel", FRONT_DOOR, "P(Y[X=1] | X=0)")
    assert str(step.right) == "Σ_{m} P(y | X=0, m) P(m | X=1)"


def test_a_response_belongs_to_the_world_of_the_settings_that_reach_it():
    step = step_by("correa/theorem-2", "A -> M -> Y; B -> Y; A <-> Y", "P(Y[A=1, B=1], A=0)")
    worlds = {str(response): str(response.world) for response in step.ancestry.responses}
    assert worlds == {"A": "None", "M[A=1]": "A=1", "Y[A=1, B=1]": "A=1, B=1"}


def test_a_back_door_names_the_parents_that_it_does_without():
    step = step_by("pearl/back-door", "I -> X -> Y; Z -> {X Y}")
    assert step.explanation.endswith("no need to adjust for I.")


def test_what_an_experiment_measures_takes_one_step():
    assert visible("X -> M -> Y; X <-> M; X <-> Y", available="do(X)") == ["substitution"]


def test_a_run_of_the_chain_rule_is_one_step():
    graph = "Z2 -> {X Z1 Z3}; X -> Z1 -> Y; Z3 -> Y; X <-> {Z2 Z3 Y}; Z2 <-> Y"
    steps = cw.identify(graph, "P(Z1, Z2, Z3, Y | do(X))").steps
    assert [str(step.right) for step in steps if step.rule == "probability/chain-rule"] == ["P(z2, x, z3)"]


@pytest.mark.parametrize("query", ["P(Y | X)", "E[Y | X=1]"])
def test_what_is_observed_as_it_stands_takes_one_step(query):
    (step,) = cw.identify("X -> Y", query).steps
    assert "straight from the observations" in step.explanation


def test_a_fact_is_read_before_an_if():
    result = cw.identify("X -> Y", "P(Y[X=0]=1, X=1)")
    assert result.answer.reading == "The probability that X is 1 and Y would be 1 if X were set to 0."
