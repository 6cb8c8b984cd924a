import itertools
import os
import subprocess
import sys

import pytest
from hypothesis import given
from oracle import check_derivation
from strategies import random_graph, randoms, seeded

import causalwidgets as cw
from causalwidgets.bits import bits, mask_of
from causalwidgets.graph.doors import back_door_set, front_door_set
from causalwidgets.graph.separation import connected


def subsets(nodes):
    return [mask_of(s) for size in range(nodes.bit_count() + 1) for s in itertools.combinations(bits(nodes), size)]


def assert_minimal(found, valid):
    assert (found is None) == (not valid)
    assert found is None or [other for other in valid if not other & ~found] == [found]


@seeded(400)
@given(randoms)
def test_door_sets_agree_with_trying_every_set(rng):
    graph = random_graph(rng, size=7, arcs=0.12).observed
    x = 1 << rng.randint(0, 3)
    y = 1 << rng.randint(4, 6)
    if not graph.descendants(x) & y:
        return
    earlier = graph.nodes & ~graph.descendants(x)
    z = rng.choice(subsets(earlier)[:3])
    assert_minimal(
        back_door_set(graph, x, y, z), [w for w in subsets(earlier ^ z) if not connected(graph, x, w | z, -1, x) & y]
    )
    front_doors = [
        m
        for m in subsets(graph.nodes & ~(x | y | z))
        if not graph.descendants(x, ~m) & y
        and not connected(graph, x, z, -1, x) & m
        and not connected(graph, m, x | z, -1, m) & y
    ]
    assert_minimal(front_door_set(graph, x, y, z), front_doors)


def confounded(count):
    return "; ".join(f"A{i} -> Z{i} -> X; Z{i} -> B{i} -> Y" for i in range(count)) + "; X -> Y"


@pytest.mark.parametrize("count", [1, 10, 500])
@pytest.mark.parametrize(
    ("query", "terms"), [("P(Y | do(X))", 2), ("P(Y[X=1] | X=0)", 2), ("ATE(X -> Y)", 3), ("ETT(X -> Y)", 3)]
)
def test_a_back_door_gives_the_adjustment_formula_at_any_size(count, query, terms):
    formula = cw.identify(confounded(count), query).formula
    assert formula.terms == terms
    assert set(formula.to_dict()["symbols"].values()) - {"X", "Y"} == {f"Z{i}" for i in range(count)}


@pytest.mark.parametrize("count", [2, 50, 2000])
def test_a_front_door_gives_its_formula_at_any_size(count):
    graph = "; ".join(f"X{i} -> M{i} -> X{i + 1} <-> X{i}" for i in range(count))
    formula = cw.identify(graph, f"P(X{count} | do(X0))").formula
    assert str(formula) == f"Σ_{{m0}} P(m0 | x0) Σ_{{x0'}} P(x{count} | x0', m0) P(x0')"


@pytest.mark.parametrize("query", ["P(V999 | do(X))", "P(V999[X=1, V0=V0[X=0]]=1)"])
def test_a_long_tail_adds_no_term(query):
    tail = " -> ".join(f"V{i}" for i in range(1000))
    graph = f"W -> Z -> X -> {tail}; W <-> X; W <-> V0; X -> V1"
    short = "W -> Z -> X -> V0 -> V999; W <-> X; W <-> V0; X -> V999"
    assert cw.identify(graph, query).formula.terms == cw.identify(short, query).formula.terms


@pytest.mark.parametrize(
    ("graph", "query", "terms"),
    [
        ("W -> Z -> {X M Y}; X -> M -> Y; W <-> X <-> Y", "P(Y | do(X))", 3),
        ("B -> {X A C}; X -> A -> Y; C -> Y; X <-> {B C Y}; B <-> Y", "P(A, B, C, Y | do(X))", 3),
        ("A -> B -> C -> D; B <-> D", "P(D | do(A, C))", 2),
        ("Z -> {W X Y}; W -> {X Y}; X -> Y", "P(Y | do(X), Z)", 2),
        ("Z -> {X M N Y}; X -> {M N} -> Y; M -> N; X -> Y", "P(Y[X=1, M=M[X=0], N=N[X=0]])", 3),
    ],
)
def test_lengths(graph, query, terms):
    result = cw.identify(graph, query)
    assert result.formula.terms == terms
    check_derivation(result.graph, result)


def test_the_output_is_the_same_under_any_hash_seed():
    script = """
import random, causalwidgets as cw
from strategies import *
for seed in range(60):
    rng = random.Random(seed)
    graph = random_graph(rng, size=8)
    for query in random_effect(rng, graph), random_counterfactual(rng, graph):
        try:
            result = cw.identify(graph, query, random_sources(rng, graph))
            print(result, [(step.explanation, step.right) for step in result.steps])
        except cw.CausalError as error:
            print(error)
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONUTF8": "1"}
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=environment | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second
    assert first.count(b"\n") >= 120
