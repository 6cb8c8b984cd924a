import itertools
import re

import pytest
from hypothesis import given
from oracle import World, check_derivation
from strategies import random_counterfactual, random_effect, random_graph, random_sources, randoms, seeded

import causalwidgets as cw

BOW = "X -> Y; X <-> Y"
MEDIATION = "X -> M -> Y; X -> Y"
BOTH = "observations, do(X)"


def experiments(result):
    return {frozenset(node["do"]) for node in result.formula.to_dict()["nodes"] if "do" in node}


@seeded(600)
@given(randoms)
def test_formulas_and_steps_hold_in_exact_models(rng):
    graph = random_graph(rng, size=rng.randint(3, 5), latent=rng.choice([0, 0, 0, 1]), arcs=0.2)
    query, available = random_counterfactual(rng, graph), random_sources(rng, graph)
    try:
        result = cw.identify(graph, query, available)
    except cw.CausalError as error:
        if "evidence is impossible" not in str(error):
            raise
        evidence = cw.identify(graph, f"P({query.partition('|')[2][:-1]})")
        assert str(evidence.formula) == "0"
        World(graph).assert_equal(evidence.query, evidence.formula)
    else:
        check_derivation(graph, result)


@seeded(200)
@given(randoms)
def test_effects_use_only_the_sources_at_hand_and_prefer_observations(rng):
    graph = random_graph(rng, size=5, arcs=0.4)
    query, available = random_effect(rng, graph), random_sources(rng, graph)
    result = cw.identify(graph, query, available)
    check_derivation(graph, result)
    if available == "do(*)":
        assert result.identifiable
    elif result.identifiable:
        allowed = {frozenset(names.split(", ")) for names in re.findall(r"do\((.*?)\)", available)}
        assert experiments(result) <= allowed | ({frozenset()} if "observations" in available else set())
    if ("observations" in available or "*" in available) and cw.identify(graph, query).identifiable:
        assert experiments(result) <= {frozenset()}


@seeded(300)
@given(randoms)
def test_both_theories_give_one_verdict_on_an_effect(rng):
    """A certain event in a second world sends an effect through ctf-factors."""
    graph = random_graph(rng, arcs=0.4)
    outcome, treatment, seen = rng.sample(graph.nodes, 3)
    graph = cw.Graph([*graph.directed, ("Aside", "Beside")], graph.bidirected, graph.nodes)
    available = random_sources(rng, graph).replace("Aside", outcome).replace("Beside", seen)
    available = re.sub(r"\((\w), \1\)", r"(\1)", available)
    effect = cw.identify(graph, f"P({outcome} | do({treatment}), {seen})", available)
    query = f"P({outcome}[{treatment}] | {seen}[{treatment}], Beside[Aside=0]=1, Aside=1)"
    assert cw.identify(graph, query, available).identifiable == effect.identifiable


@pytest.mark.parametrize(
    ("graph", "query", "available", "formula"),
    [
        (MEDIATION, "P(Y[X=1, M=M[X=0]]=1)", "observations", "Σ_{m} P(Y=1 | X=1, m) P(m | X=0)"),
        (MEDIATION + "; X <-> M", "P(Y[X=1, M=M[X=0]]=1)", BOTH, "Σ_{m} P(Y=1 | X=1, m) P(m | do(X=0))"),
        ("Z -> X -> Y; Z -> Y", "P(Y[X=1] | X=0)", "observations", None),
        ("X -> Z -> Y; X -> Y; X <-> Z", "P(Y_x | Z_x, x')", "observations", "P(y | x, z)"),
        ("X -> Y", "P(Y[X=1]=1, Y=0, X=1)", "observations", "0"),
        ("X -> Z -> Y", "P(Y[X=1]=1, Y=1, X=1)", "observations", "P(X=1, Y=1)"),
        ("X -> Y", "P(Y[X=1]=1 | X=1, Y=1)", "observations", "1"),
        (BOW, "P(Y[X=1]=1 | Y[X=1]=1)", "observations", "1"),
        ("X -> Y", "P(X[X=1]=1, Y=1)", "observations", "P(Y=1)"),
        ("Z -> X; Z <-> X; Y", "P(Y[X=X[Z=0]]=1)", "observations", "P(Y=1)"),
        ("X -> M -> Y; X <-> M", "E[Y[X=1, M=M[X=0]] - Y[X=0]]", "observations", "0"),
        ("X -> Y", "E[X | do(X=3)]", "observations", "3"),
        ("Z -> X -> Y; Z -> Y", "E[Y[X=1] - Y[X=0]]", "observations", "Σ_{z} [E[Y | X=1, z] - E[Y | X=0, z]] P(z)"),
        ("Z -> X -> Y; Z <-> X; Z <-> Y", "P(Y | do(X))", "do(Z)", "P(y | do(z), x)"),
    ],
)
def test_known_formulas(graph, query, available, formula):
    result = cw.identify(graph, query, available)
    assert result.identifiable
    assert formula in (None, str(result.formula))
    if query != "E[X | do(X=3)]":
        check_derivation(result.graph, result)


@pytest.mark.parametrize(
    ("graph", "query", "available", "variable"),
    [
        ("X -> Y", "P(Y[X=1]=1 | Y[X=0]=0)", BOTH, "X"),
        ("X -> Y", "P(Y[X=1]=1, Y=1)", "do(*)", "X"),
        (BOW, "P(Y[X=1]=1, X=0)", BOTH, "X"),
        ("X -> L -> {M Y}; " + MEDIATION, "P(Y[X=1, M=M[X=0]]=1)", "do(*)", "X"),
    ],
)
def test_an_inconsistent_factor_is_the_witness(graph, query, available, variable):
    result = cw.identify(graph, query, available)
    assert result.verdict == "not identifiable"
    assert result.witness.variable == variable
    assert len({str(value) for _, value in result.steps[-1].clash}) == 2


def test_a_denominator_is_not_taken_from_the_numerator():
    assert not cw.identify(BOW, "P(X=1 | Y[X=1]=1)").identifiable
    assert str(cw.identify(BOW, "P(X=1 | Y[X=1]=1)", BOTH).formula) == "P(X=1, Y=1) / P(Y=1 | do(X=1))"


def test_impossible_evidence_names_the_contradiction():
    with pytest.raises(cw.CausalError, match=r"impossible: X\[X=0\] would have to be both 0 and 1"):
        cw.identify("X; Y", "P(Y=1 | X[X=0]=1)")


def test_a_difference_names_the_term_that_has_no_formula():
    result = cw.identify(MEDIATION + "; M <-> Y", "E[Y[X=1, M=M[X=0]] - Y[X=0]]")
    assert not result.identifiable
    assert "E[Y[X=1, M=M[X=0]]]" in result.answer.remarks[0]


def test_repeated_inner_terms_cost_no_exponential_time():
    from causalwidgets.identify.answer import Answer
    from causalwidgets.query import Probability, Query, Sources
    from causalwidgets.variables import Constant, Term

    layers = [("X",), *((f"A{i}", f"B{i}") for i in range(40)), ("Y",)]
    graph = cw.Graph([edge for pair in itertools.pairwise(layers) for edge in itertools.product(*pair)])
    world = (("X", Constant(1)),)
    for layer in layers[1:-1]:
        world = tuple((name, Term(name, world)) for name in layer)
    query = Query(((1, Probability(((Term("Y", world), Constant(1)),))),))
    result = cw.Result(Answer(graph, query, Sources()))
    assert result.steps[-1].right == result.formula
    assert len(result.query.latex()) < 10_000


@pytest.mark.parametrize(
    ("graph", "query", "terms"),
    [
        ("D -> T -> M; S -> N", "P(N[S=S]=1 | T[D=1]=1, M=0)", 1),
        ("Y -> D -> {H J} -> K; Y -> {J K}; Y <-> J", "P(K[J=J, Y=Y]=1 | J[Y=1]=0, K[D=D]=1)", 0),
    ],
)
def test_evidence_cancels_in_whatever_order_its_worlds_come(graph, query, terms):
    result = cw.identify(graph, query)
    assert result.formula.terms == terms
    check_derivation(result.graph, result)
