"""Front-door and mediation terms: what is recognised has the true value, and is learned from continuous data."""

import random
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.dummy import DummyClassifier, DummyRegressor
from strategies import observed, random_counterfactual, random_effect, random_graph

import causalwidgets as cw
from causalwidgets.expr.formula import Formula
from causalwidgets.identify.shortcuts import FrontDoor
from causalwidgets.numeric.estimation.learned import adjustment
from causalwidgets.numeric.estimation.learned.patterns import recognise


class Exact:
    """A model's whole distribution in place of a sample. Regressions that `wrong` picks are far off."""

    def __init__(self, model, wrong=lambda target, features: False):
        self.table = model.distribution()
        self.weights = self.table.pop("weight").to_numpy()
        self.n, self.wrong = len(self.table), wrong

    def levels(self, variable):
        return tuple(np.unique(self.table[variable]))

    def numbers(self, variable):
        return self.table[variable].to_numpy(float)

    def indicator(self, variable, level):
        return self.numbers(variable) == level

    def where(self, setting):
        return np.all([np.ones(self.n, bool), *(self.indicator(*pair) for pair in setting.items())], axis=0)

    def require(self, mask):
        assert mask.any()

    def mean(self, target, features, among, needed=None):
        values = self.held_out(target) if callable(target) else target
        cells = sum((self.numbers(name).astype(int) * 3**i for i, name in enumerate(features)), np.zeros(self.n, int))
        weights = self.weights * among
        found = np.bincount(cells, weights * values)[cells] / np.bincount(cells, weights)[cells]
        return found ** (0.4 + np.sin(cells) ** 2) if self.wrong(target, features) else found

    chance = mean

    def mean_by_fold(self, *arguments):
        return lambda: self.mean(*arguments)

    def held_out(self, values):
        return values()

    def value(self, estimator, at):
        numerator, denominator = estimator.scores(self, at)
        return self.weights @ numerator / (self.weights @ denominator)


def terms(graph, query):
    answer = cw.identify(graph, query).answer
    return [(part, summand) for part in (answer, *answer.parts) for summand in part.summands]


def check(model, answer, summand, estimator, sample=None):
    question = Formula(summand.asked, answer.problem.scope)
    symbols = question.to_dict()["symbols"]
    for first in (0, 1):
        at = {symbol: (first + symbol.count("'")) % 2 for symbol in symbols}
        assert (sample or Exact(model)).value(estimator, at) == pytest.approx(model.value(question, at), abs=1e-9)


MEDIATORS = ["X -> M -> Y", "X -> {M M2} -> Y", "X -> M -> M2 -> Y", "X -> {M M2} -> Y; M -> M2; M <-> M2"]
COVARIATES = ["", "W -> X", "W -> M", "W -> Y", "W -> {X M}", "W -> {X Y}", "W -> {M Y}", "W -> {X M Y}"]
COVARIATES += ["A -> {X M}; B -> {M Y}; C -> {X Y}", "W -> {M Y}; W <-> X"]
FRONT_DOOR = ["ATE(X -> Y)", "ETT(X -> Y)", "P(Y | do(X))", "P(Y[X=1]=0 | X=0)", "P(Y_x | x')"]
MEDIATION = ["E[Y[X=1, M=M[X=0]]]", "NDE(X -> Y)", "NIE(X -> Y)", "PIE(X -> Y)", "TV(X -> Y)", "P(Y[X=1, M=M[X=0]]=1)"]


@pytest.mark.parametrize("mediators", MEDIATORS)
@pytest.mark.parametrize(("rest", "queries"), [("X <-> Y", FRONT_DOOR), ("X -> Y", MEDIATION)])
def test_the_usual_cases_are_recognised_and_right(mediators, rest, queries):
    for covariates in COVARIATES:
        graph = f"{mediators}; {rest}; {covariates}"
        model = cw.Model.random(graph, sizes={"X": 3})
        sample = Exact(model)
        stratified = [queries[0].replace("ATE(X -> Y)", "E[Y[X=1]]")[:-1] + " | W=1]"] if "W" in covariates else []
        for query in queries + stratified:
            found = [term for term in terms(graph, query) if term[1].node]
            assert any(recognise(*term) for term in found) or not cw.identify(graph, query).identifiable
            for term in found:
                if estimator := recognise(*term):
                    check(model, *term, estimator, sample)
                else:
                    assert adjustment.recognise(*term), (graph, query)


def test_a_mediator_that_the_treatment_does_not_move():
    graph = "W -> {X M Y}; {X M} -> Y"
    (term,) = terms(graph, "E[Y[X=1, M=M[X=0]] | X=0]")
    check(cw.Model.random(graph), *term, recognise(*term))


def random_query(rng, graph):
    names = sorted(observed(graph), key=graph.whole.index.get)
    x, m, y = (names[i] for i in sorted(rng.sample(range(len(names)), 3)))
    if rng.random() < 0.6:
        x, y = rng.choice(names[:2]), names[-1]
        m = rng.choice(names[names.index(x) + 1 : -1])
    other = rng.choice(names)
    given = rng.choice(["", "", f" | {x}=0", f" | {x}=1", f" | {x}", f" | {other}=1", f" | {x}=1, {other}"])
    return rng.choice(
        [
            f"E[{y}[{x}=1]{given}]",
            f"P({y}[{x}=1]=1, {other}[{x}=1]=0{given})",
            f"E[{y}[{x}=1, {m}={m}[{x}=0]]{given}]",
            f"P({y}[{x}=0, {m}={m}[{x}=1]]{given})",
            f"E[{y}[{m}={m}[{x}=0]]{given}]",
            f"E[{y}[{x}=0, {m}={m}]{given}]",
            f"E[{y}[{x}=1, {m}={m}[{x}=0, {other}={other}[{x}=1]]]{given}]",
            f"{rng.choice(['NDE', 'PIE', 'TV'])}({x} -> {y})",
            random_effect(rng, graph),
            random_counterfactual(rng, graph),
        ]
    )


def test_whatever_is_recognised_has_the_true_value():
    rng, kinds = random.Random(0), []
    for seed in range(3000):
        graph = random_graph(rng, rng.randint(4, 6), arrows=0.55, arcs=rng.choice([0.1, 0.25]))
        try:
            found = terms(graph, random_query(rng, graph))
        except cw.CausalError:
            continue
        for answer, summand in found:
            if estimator := recognise(answer, summand):
                if estimator.mediators or seed % 8 == 0:  # those with none are many, and alike
                    check(cw.Model.random(graph, seed), answer, summand, estimator)
                kinds += [(estimator.direct is None, estimator.mediated is None, estimator.seen is None)] * bool(
                    estimator.mediators
                )
            elif isinstance(route := summand.solution.route, FrontDoor) and not summand.solution.equalities.pairs:
                assert route.effect.treatments.bit_count() > 1 or summand.solution.asked.given, (graph, answer.question)
    assert len(kinds) > 150
    assert len(set(kinds)) == 4


@pytest.mark.parametrize(
    ("graph", "query", "available"),
    [
        ("W -> R -> X -> Y; W <-> X; W <-> Y", "P(Y | do(X))", "observations"),
        ("X -> M -> Y; X -> Y; M <-> Y", "E[Y[X=1, M=M[X=0]]]", "observations"),
        ("X -> M -> Y; X -> Y; X <-> M", "E[Y[X=1, M=M[X=0]]]", "observations, do(X)"),
        ("X -> M -> Y; X -> Y", "E[Y[X=1, M=0]]", "observations"),
        ("X -> M -> Y; X <-> Y; Y -> Z", "P(Y | do(X), Z)", "observations"),
        ("X -> M -> N -> Y; X -> {N Y}; M -> Y", "E[Y[X=0, M=M[X=1], N=N[X=2, M=M[X=1]]]]", "observations"),
    ],
)
def test_other_terms_are_not_recognised(graph, query, available):
    answer = cw.identify(graph, query, available).answer
    assert recognise(answer, answer.summands[0]) is None


def nuisance(target, features):
    if callable(target):
        return "outer"
    return "outcome" if target.dtype != bool else "late" if "M" in features else "early"


@pytest.mark.parametrize(
    ("rest", "query"),
    [
        ("X <-> Y", "E[Y[X=1]]"),
        ("X <-> Y", "E[Y[X=0] | X=1]"),
        ("X -> Y", "E[Y[X=1, M=M[X=0]]]"),
        ("X -> Y", "E[Y[X=1, M=M[X=0]] | X=0]"),
    ],
)
def test_scores_survive_wrong_regressions(rest, query):
    graph = f"X -> M -> Y; W -> {{X M Y}}; {rest}"
    model, (term,) = cw.Model.random(graph, sizes=3), terms(graph, query)
    estimator = recognise(*term)
    for wrong in ({"outcome", "outer"}, {"early", "late"}, {"late", "outer"}):
        check(model, *term, estimator, Exact(model, lambda *fit, wrong=wrong: nuisance(*fit) in wrong))
    assert Exact(model, lambda *_: True).value(estimator, {}) != pytest.approx(model.value(query), abs=1e-3)


GRAPHS = {
    "front door": "{A B} -> {X M N Y}; X -> {M N} -> Y; M -> N; X <-> Y",
    "mediation": "{A B} -> {X M N Y}; X -> {M N} -> Y; M -> N; X -> Y",
}


def simulate(kind, n, seed):
    """Rows, and their outcome as a function of the levels that it and the mediators respond to."""
    rng = np.random.default_rng(seed)
    (a, b), (u, e, f, g) = rng.uniform(-2, 2, (2, n)), rng.normal(size=(4, n))
    hidden = u * (kind == "front door")
    x = 1 * (rng.random(n) < expit(np.sin(1.5 * a) + 0.4 * b**2 - 0.5 + hidden))

    def mediators(level):
        m = level * (0.6 + 0.2 * a) + 0.5 * np.cos(b) + e
        return m, 0.4 * level + 0.5 * np.tanh(m) + 0.3 * a + f

    def outcome(direct, mediated):
        m, n = mediators(mediated)
        own = 1.5 * u + 0.8 * u * m if kind == "front door" else direct * (1 + 0.5 * m + 0.5 * np.sin(1.5 * a))
        return own + m + 0.25 * m**2 + np.sin(n) + np.sin(1.5 * a) + 0.5 * b**2 + g

    m, n = mediators(x)
    return pd.DataFrame({"A": a, "B": b, "X": x, "M": m, "N": n, "Y": outcome(x, x)}), outcome


@cache
def truths(kind):
    rows, y = simulate(kind, 500_000, 0)
    treated = rows.X.to_numpy() == 1
    effect, direct = y(1, 1) - y(0, 0), y(1, 0) - y(0, 0)
    if kind == "front door":
        return {"ATE(X -> Y)": effect.mean(), "ETT(X -> Y)": effect[treated].mean()}
    return {
        "NDE(X -> Y)": direct.mean(),
        "NIE(X -> Y)": (effect - direct).mean(),
        "PIE(X -> Y)": (y(0, 1) - y(0, 0)).mean(),
        "DE(X -> Y)": direct[~treated].mean(),
    }


@pytest.mark.parametrize("kind", GRAPHS)
def test_continuous_mediators_and_covariates(kind):
    rows, _ = simulate(kind, 5000, 1)
    for query, truth in truths(kind).items():
        estimate = cw.identify(GRAPHS[kind], query).estimate(rows)
        low, high = estimate.interval
        assert high - low < 0.4
        assert abs(estimate.value - truth) < 0.75 * (high - low), query


@pytest.mark.parametrize(("kind", "query"), [("front door", "ETT(X -> Y)"), ("mediation", "NDE(X -> Y)")])
def test_one_useless_learner_leaves_the_estimate_right(kind, query):
    samples, result = [simulate(kind, 2000, seed)[0] for seed in range(1, 6)], cw.identify(GRAPHS[kind], query)

    def bias(**learners):
        return abs(np.mean([result.estimate(rows, **learners).value for rows in samples]) - truths(kind)[query])

    assert bias(regressor=DummyRegressor()) < 0.25
    assert bias(classifier=DummyClassifier()) < 0.25
    assert bias(regressor=DummyRegressor(), classifier=DummyClassifier()) > 1


@pytest.mark.parametrize(("kind", "query"), [("front door", "ATE(X -> Y)"), ("mediation", "NDE(X -> Y)")])
def test_intervals_cover(kind, query):
    result, truth = cw.identify(GRAPHS[kind], query), truths(kind)[query]
    intervals = [result.estimate(simulate(kind, 600, seed)[0]).interval for seed in range(1, 16)]
    assert sum(low < truth < high for low, high in intervals) >= 12


@pytest.mark.parametrize(
    ("rest", "query"),
    [("X <-> Y", "P(Y | do(X), Z=1)"), ("X <-> Y", "P(Y[X='a']=1 | X)"), ("X -> Y", "P(Y[X='b', M=M[X='c']] | Z)")],
)
def test_probabilities_evidence_and_named_levels(rest, query):
    """The mediator and the covariate are states with jitter, so that a discrete model knows the truth."""
    graph = f"X -> M -> Y; {{W Z}} -> {{X M Y}}; {rest}"
    model = cw.Model.random(graph, levels={"X": ["a", "b", "c"]})
    rows = model.sample(6000, seed=0)
    rows[["M", "W"]] += np.random.default_rng(0).uniform(0, 0.5, (len(rows), 2))
    found = cw.identify(graph, query).estimate(rows).rows
    assert len(found) >= 3
    for at, value, low, high in found:
        assert abs(value - model.value(query, at)) < 0.9 * (high - low) < 0.25
