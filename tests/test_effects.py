import itertools

import pytest
from hypothesis import given
from oracle import check_derivation
from strategies import random_effect, random_graph, randoms, seeded

import causalwidgets as cw

FRONT_DOOR = "X -> M -> Y; X <-> Y"
NAPKIN = "W -> Z -> X -> Y; W <-> X; W <-> Y"


@seeded(150)
@given(randoms)
def test_formulas_and_steps_hold_in_exact_models(rng):
    graph = random_graph(rng)
    check_derivation(graph, cw.identify(graph, random_effect(rng, graph)))


@seeded(100)
@given(randoms)
def test_formulas_hold_with_latent_nodes(rng):
    graph = random_graph(rng, size=6, latent=rng.randint(1, 3), arcs=0.1)
    result = cw.identify(graph, random_effect(rng, graph))
    check_derivation(graph, result)
    if result.identifiable:
        assert set(result.formula.to_dict()["symbols"].values()).isdisjoint(graph.latent)


@seeded(300)
@given(randoms)
def test_a_refusal_comes_with_a_hedge(rng):
    graph = random_graph(rng, size=7, arcs=0.4)
    result = cw.identify(graph, random_effect(rng, graph, evidence=False))
    assert (result.witness is None) == result.identifiable
    if result.witness:
        inner, outer = set(result.witness.inner), set(result.witness.outer)
        both_ways = [*graph.bidirected, *((b, a) for a, b in graph.bidirected)]

        def reach(start, edges, within):
            found = set(start)
            for _ in within:
                found |= {a for a, b in edges if b in found and a in within}
            return found

        treated = {name for name, role in result.answer.roles.items() if role == "treatment"}
        assert inner < outer
        assert treated & outer
        assert not treated & inner
        assert reach(inner, graph.directed, outer) == outer
        assert all(reach([min(part)], both_ways, part) == part for part in (inner, outer))


@pytest.mark.parametrize(
    ("graph", "query", "formula"),
    [
        ("Z -> X -> Y; Z -> Y", "P(Y | do(X))", "Σ_{z} P(y | x, z) P(z)"),
        (FRONT_DOOR, "P(Y | do(X))", "Σ_{m} P(m | x) Σ_{x'} P(y | x', m) P(x')"),
        (FRONT_DOOR, "P(Y=1 | do(X=0))", "Σ_{m} P(m | X=0) Σ_{x} P(Y=1 | x, m) P(x)"),
        (NAPKIN, "P(Y | do(X))", "[Σ_{w} P(x, y | w, z) P(w)] / [Σ_{w} P(x | w, z) P(w)]"),
        ("X -> Y; X <-> M; M <-> Y", "P(Y | do(X))", "P(y | x)"),
        ("X -> Z -> Y; X <-> Z", "P(Y | do(X), Z)", "P(y | z)"),
        ("X -> Y; X <-> Z; Y <-> Z; W <-> Z", "P(Y, W | do(X))", "P(w, y | x)"),
        ("X -> Y", "P(X | do(Y))", "P(x)"),
        ("X -> Y", "P(X, Y | do(X))", "P(y | x)"),
        ("X -> Y", "P(X=1 | do(X))", "1[x = 1]"),
        ("X -> Y", "P(X=1, Y | do(X=0))", "0"),
        ("X -> Y", "P(Y=1 | do(X), Y=1)", "1"),
        ("X -> U -> Y; V -> U; V -> Y; latent U, V", "P(Y | do(X))", "P(y | x)"),
    ],
)
def test_known_formulas(graph, query, formula):
    result = cw.identify(graph, query)
    assert str(result.formula) == formula
    check_derivation(result.graph, result)


@pytest.mark.parametrize("graph", ["X -> Y; X <-> Y", "Z -> X -> Y; X <-> Y", "X <- U -> Y <- X; latent U"])
def test_the_bow_is_a_result(graph):
    result = cw.identify(graph, "P(Y | do(X))")
    assert (result.verdict, result.formula) == ("not identifiable", None)
    assert result.witness == cw.Hedge(inner=("Y",), outer=("X", "Y"))
    assert set(result.steps[-1].sets.values()) == {("Y",), ("X", "Y")}


def test_a_variable_that_may_take_any_value_is_named():
    assert cw.identify(NAPKIN, "P(Y | do(X))").answer.remarks == ("Any value of Z gives the same number.",)


def test_impossible_evidence_is_an_error():
    with pytest.raises(cw.CausalError, match="The evidence is impossible: X would have to be both 1 and 0"):
        cw.identify("X -> Y", "P(Y | do(X=1), X=0)")


def test_a_long_chain_needs_no_deep_recursion():
    names = [f"V{i}" for i in range(3000)]
    result = cw.identify(cw.Graph(itertools.pairwise(names)), "P(V2999 | do(V0))")
    assert result.steps[-1].right == result.formula
