import functools
import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from oracle import World
from strategies import observed, random_counterfactual, random_effect, random_graph, random_sources, randoms, seeded

import causalwidgets as cw

BOW = "X -> Y; X <-> Y"
LONG_HEDGE = "; ".join(f"V{i} -> V{i + 1} <-> V{(i + 2) % 60}" for i in range(59))


class Replay(World):
    """The oracle, run on a given model. Noise that feeds only variables outside `nodes` is left out."""

    def __init__(self, model, nodes):
        plain = model.to_dict()
        self.sizes = plain["sizes"]
        inputs = {v: plain["mechanisms"][v]["inputs"] for v in nodes}
        noise = {u: np.array(p, float) for u, p in plain["noise"].items() if any(u in own for own in inputs.values())}
        self.noise = dict(zip(noise, np.indices([len(p) for p in noise.values()], sparse=True), strict=True))
        self.weight = functools.reduce(np.multiply, (p[self.noise[u]] for u, p in noise.items()))
        self.parents = {v: [name for name in own if name not in noise] for v, own in inputs.items()}
        self.hidden = {v: [name for name in own if name in noise] for v, own in inputs.items()}
        self.tables = {v: np.array(plain["mechanisms"][v]["table"]) for v in nodes}
        self.response = functools.cache(self._response)
        self.probability = functools.cache(self._probability)

    def table(self, do):
        rest = [v for v in self.parents if v not in do]
        return np.array(
            [
                self.conditional(
                    [((v, tuple(zip(do, setting, strict=True))), s) for v, s in zip(rest, state, strict=True)]
                )
                for setting in itertools.product(*(range(self.sizes[v]) for v in do))
                for state in itertools.product(*(range(self.sizes[v]) for v in rest))
            ]
        )


def assert_refutes(result):
    pair, names = result.counterexample(), observed(result.graph)
    projected = result.graph.observed
    worlds = [Replay(model, names) for model in pair]
    for world in worlds:
        for v in names:
            assert set(world.parents[v]) <= set(projected.named(projected.parents[projected.index[v]]))
        for a, b in itertools.combinations(names, 2):
            assert projected.siblings[projected.index[a]] & projected.mask([b]) or not {*world.hidden[a]} & {
                *world.hidden[b]
            }
    sources = result.answer.sources
    subsets = [chosen for size in range(len(names)) for chosen in itertools.combinations(names, size)]
    for do in subsets if sources.every else sources.experiments:
        first, second = (world.table(do) for world in worlds)
        assert first.min() > 0
        assert np.allclose(first, second, rtol=1e-9, atol=0)
    at, *answers = pair.differences[0]
    assert [world.evaluate(result.query.to_dict(), at) for world in worlds] == pytest.approx(answers, abs=1e-12)
    assert abs(answers[0] - answers[1]) > 1e-6


@pytest.mark.parametrize("random_query", [random_effect, random_counterfactual])
@seeded(150)
@given(randoms)
def test_every_refusal_has_two_models_that_the_oracle_accepts(random_query, rng):
    graph = random_graph(rng, size=4 + (latent := rng.randint(0, 1)), latent=latent, arrows=0.6, arcs=0.35)
    try:
        result = cw.identify(graph, random_query(rng, graph), random_sources(rng, graph))
    except cw.CausalError:
        return
    if not result.identifiable:
        assert_refutes(result)


@seeded(500)
@given(randoms)
def test_no_counterfactual_is_refused_without_two_models(rng):
    """A query that is wrongly refused has no such pair, so this tests that identification is complete."""
    graph = random_graph(rng, size=rng.randint(4, 7))
    try:
        result = cw.identify(graph, random_counterfactual(rng, graph), random_sources(rng, graph))
    except cw.CausalError:
        return
    assert result.identifiable or result.counterexample().differences


@pytest.mark.parametrize(
    ("graph", "query", "available"),
    [
        (BOW, "P(Y | do(X))", "observations"),
        (BOW, "ATE(X -> Y)", "observations"),
        (f"Z -> {BOW}", "ATE(X -> Y)", "observations"),
        ("X -> Y", "PNS(X -> Y)", "do(*)"),
        (BOW, "PN(X -> Y)", "observations, do(X)"),
    ],
)
def test_textbook_pairs_are_small_exact_and_far_apart(graph, query, available):
    result = cw.identify(graph, query, available)
    assert_refutes(result)
    pair = result.counterexample()
    assert all(abs(first - second) >= Fraction(1, 4) for _, first, second in pair.differences)
    shares = [share for model in pair for noise in model.noise.values() for share in noise]
    assert all(isinstance(share, Fraction) and share.denominator <= 50 for share in shares)
    assert "The kinds of unit" in repr(pair)
    assert "The same data: P(" in repr(pair)


def test_a_pair_settles_the_verdict_of_a_difference():
    assert cw.identify(BOW, "ATE(X -> Y)").verdict == "not identifiable"


def test_a_difference_is_not_called_unidentifiable_without_a_pair():
    result = cw.identify(LONG_HEDGE, "ATE(V0 -> V59)")
    assert result.verdict == "no formula found"
    with pytest.raises(cw.CausalError, match="may offset each other"):
        result.counterexample()


def test_a_verdict_that_needs_three_values_says_so():
    result = cw.identify(BOW, "P(Y[X=1]=1 | X=0)", "observations, do(X)")
    assert "any number of values" in result.answer.remarks[0]
    assert result.counterexample()[0].sizes["X"] == 3
    assert_refutes(result)


def test_a_third_value_is_seen_through_an_effect():
    assert_refutes(cw.identify("F <- J -> Y; J <-> Y", "P(F=1 | Y[J=1]=1)", "do(*)"))


def test_values_keep_their_names():
    pair = cw.identify(BOW, 'P(Y="well" | do(X="drug"))').counterexample()
    assert "drug" in pair[0].levels["X"]
    assert 'Y if X="drug"' in repr(pair)


@pytest.mark.parametrize("query", ["P(V999 | do(X))", "ATE(X -> V999)", "PNS(X -> V999)"])
def test_the_gap_survives_a_long_way_to_the_outcome(query):
    ladder = "; ".join(f"V{i} -> {{V{i + 1} V{i + 2}}}" for i in range(998))
    pair = cw.identify(f"X -> V0; X <-> V0; {ladder}", query).counterexample()
    assert len(pair[0].sizes) == 1001
    assert all(abs(first - second) > 0.02 for _, first, second in pair.differences)
    assert len(repr(pair)) < 3000


def test_an_identifiable_query_and_a_huge_witness_are_refused():
    with pytest.raises(cw.CausalError, match="is identifiable"):
        cw.identify("X -> Y", "P(Y | do(X))").counterexample()
    with pytest.raises(cw.CausalError, match="too large"):
        cw.identify(LONG_HEDGE, "P(V59 | do(V0))").counterexample()
