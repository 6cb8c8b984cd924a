"""Separation, adjustment, front doors and instruments, against their definitions on small random graphs."""

import itertools
import random

import networkx as nx
import numpy as np
import pytest
from oracle import World
from strategies import observed, random_graph

import causalwidgets as cw
from causalwidgets.derivation.rules import RULES
from causalwidgets.questions.adjustment import adjustment_sets, check_adjustment, optimal_adjustment_set
from causalwidgets.questions.front_doors import front_door_sets
from causalwidgets.questions.instruments import instruments
from causalwidgets.questions.separation import separated

CASES = 400


def problems(count=CASES, several=True, arrows=(0.25, 0.4), arcs=(0, 0.1, 0.2)):
    """A graph, treatments, outcomes, the other measured variables, and some of those to require and to exclude."""
    for seed in range(count):
        rng = random.Random(seed)
        graph = random_graph(rng, rng.randint(6, 8), rng.choice([0, 0, 1]), rng.choice(arrows), rng.choice(arcs))
        rest = sorted(observed(graph), key=lambda name: graph.whole.index[name] + rng.random() * 3)
        y = {rest.pop() for _ in range(rng.choice([1, 1, 1, 2]) if several else 1)}
        x = {rest.pop(rng.randrange(len(rest))) for _ in range(rng.choice([1, 1, 1, 2]) if several else 1)}
        rng.shuffle(rest)
        yield graph, x, y, set(rest), set(rest[:1] * (rng.random() < 0.3)), set(rest[1:2] * (rng.random() < 0.3))


def dag(graph, cut_out_of=(), cut_into=()):
    edges = [*graph.directed, *((pair, end) for pair in graph.bidirected for end in pair)]
    found = nx.DiGraph((a, b) for a, b in edges if a not in cut_out_of and b not in cut_into)
    found.add_nodes_from(graph.nodes)
    return found


def below(whole, names):
    return set(names).union(*(nx.descendants(whole, name) for name in names))


def subsets(names):
    return [set(chosen) for size in range(len(names) + 1) for chosen in itertools.combinations(sorted(names), size)]


def minimal(sets):
    return sorted(sorted(one) for one in sets if not any(other < one for other in sets))


def proper_paths(whole, x, y):
    paths = (path for start in x for path in nx.all_simple_paths(whole.to_undirected(), start, y))
    return [path for path in paths if x.isdisjoint(path[1:])]


def is_open(whole, path, given):
    return all(
        below(whole, [b]) & given if whole.has_edge(a, b) and whole.has_edge(c, b) else b not in given
        for a, b, c in zip(path, path[1:], path[2:], strict=False)
    )


def valid_sets(graph, x, y, rest):
    whole = dag(graph)
    paths = proper_paths(whole, x, y)
    causal = [path for path in paths if nx.is_path(whole, path)]
    forbidden = below(dag(graph, cut_into=x), {node for path in causal for node in path[1:]})
    others = [path for path in paths if path not in causal]
    return [given for given in subsets(rest - forbidden) if not any(is_open(whole, path, given) for path in others)]


def drawn(graph, answer):
    """Every step cites a rule and traces edges that the graph has."""
    assert answer.steps
    for step in answer.steps:
        assert step.explanation not in repr(answer)
        assert repr(answer) not in step.explanation
        assert step.rule in RULES
        for a, b, both in step.path:
            assert {(a, b), (b, a)} & set(graph.bidirected) if both else (a, b) in graph.directed
    return answer


def with_causes(graph, answer):
    """The traced path, with the common cause of each bidirected edge."""
    path = [answer.path[0]]
    for (a, b, both), node in zip(answer.steps[-1].path, answer.path[1:], strict=True):
        path += [(a, b) if (a, b) in graph.bidirected else (b, a)] * both + [node]
    return path


def test_separation_and_its_shortest_path():
    for graph, x, y, rest, _, _ in problems():
        whole, given = dag(graph), set(sorted(rest)[::2])
        paths = [path for path in proper_paths(whole, x, y) if is_open(whole, path, given)]
        answer = drawn(graph, separated(graph, x, y, given))
        assert bool(answer) == (not paths) == nx.is_d_separator(whole, x, y, given)
        if paths:
            assert with_causes(graph, answer) in paths
            assert len(answer.path) == min(sum(node in graph.nodes for node in path) for path in paths)


def test_adjustment_sets_and_checks():
    for graph, x, y, rest, require, exclude in problems():
        valid = valid_sets(graph, x, y, rest)
        wanted = minimal([given for given in valid if require <= given and not given & exclude])
        assert sorted(map(sorted, drawn(graph, adjustment_sets(graph, x, y, require, exclude)))) == wanted
        for given in subsets(rest)[::3]:
            answer = drawn(graph, check_adjustment(graph, x, y, given))
            assert bool(answer) == (given in valid) == (not answer.forbidden and not answer.path)
            if answer.path:
                path = with_causes(graph, answer)
                assert is_open(dag(graph), path, given - set(answer.forbidden))
                assert not nx.is_path(dag(graph), path)


def test_every_minimal_set_comes_once_where_there_are_many():
    for seed in range(60):
        rng = random.Random(seed)
        layers = [["Y"], "ABC", "DEF", "GHI", ["X"]]
        edges = [(a, b) for one, two in itertools.pairwise(layers) for a in two for b in one if rng.random() < 0.6]
        graph = cw.Graph([edge[::-1] if "X" in edge else edge for edge in edges], nodes=[*"ABCDEFGHIXY"])
        whole = dag(graph)
        found = sorted(map(sorted, adjustment_sets(graph, "X", "Y")))
        assert found == minimal([z for z in subsets("ABCDEFGHI") if nx.is_d_separator(whole, "X", "Y", z)])


def test_exponentially_many_sets_come_lazily():
    graph = cw.Graph.parse("; ".join(f"X <- A{i} -> B{i} -> Y; X -> M{i} -> N{i} -> Z" for i in range(100)))
    for answer in (adjustment_sets(graph, "X", "Y"), front_door_sets(graph, "X", "Z")):
        assert len(set(itertools.islice(answer, 50))) == 50
        assert answer.showing.verdict.startswith("at least")


def variances(graph, x, y, sets, rng):
    """For each set, the asymptotic variances of the least-squares coefficients in a random linear model."""
    whole = dag(graph)
    index = {node: place for place, node in enumerate(whole)}
    weights = np.zeros((len(index), len(index)))
    for a, b in whole.edges:
        weights[index[b], index[a]] = rng.normal()
    mixing = np.linalg.inv(np.eye(len(index)) - weights) * np.exp(rng.normal(size=len(index)))
    covariance = mixing @ mixing.T

    def precision(*groups):
        places = [index[name] for group in groups for name in sorted(group)]
        return np.diag(np.linalg.inv(covariance[np.ix_(places, places)]))

    return np.array([[precision(x, z)[: len(x)] / precision([one], x, z)[0] for one in sorted(y)] for z in sets])


def test_a_set_called_optimal_has_the_least_variance():
    rng, proved, doubted = np.random.default_rng(0), 0, 0
    for graph, x, y, rest, require, exclude in problems(2 * CASES, arrows=(0.3, 0.45), arcs=(0, 0.15, 0.25)):
        answer = drawn(graph, optimal_adjustment_set(graph, x, y, require, exclude))
        valid = [z for z in subsets(rest - exclude) if require <= z and check_adjustment(graph, x, y, z)]
        assert set(answer) in valid if valid else not answer
        affected = y <= below(dag(graph), x)
        if valid and affected and not (graph.bidirected or graph.latent or exclude):
            assert answer.optimal
        doubted += bool(valid and affected and not answer.optimal)
        proved += answer.optimal
        for _ in range(4 * answer.optimal):
            found = variances(graph, x, y, valid, rng)
            assert (found[valid.index(set(answer))] <= found * (1 + 1e-6)).all(), (graph, x, y, require, exclude)
    assert proved > 100
    assert doubted


def test_where_the_best_set_depends_on_the_model_none_is_called_optimal():
    graph, rng = cw.Graph.parse("A -> X -> Y; A -> B; B <-> Y"), np.random.default_rng(0)
    sets = valid_sets(graph, {"X"}, {"Y"}, {"A", "B"})
    assert len({variances(graph, "X", "Y", sets, rng).argmin() for _ in range(50)}) > 1
    answer = optimal_adjustment_set(graph, "X", "Y")
    assert answer
    assert not answer.optimal
    assert "not proved optimal" in repr(answer)


def test_front_door_sets():
    several = 0
    for graph, x, y, rest, require, exclude in problems(3 * CASES, arcs=(0, 0.1)):
        causal = [path for start in x for path in nx.all_simple_paths(dag(graph), start, y)]
        valid = [
            m
            for m in subsets(rest - exclude)
            if require <= m
            and all(m.intersection(path) for path in causal)
            and nx.is_d_separator(dag(graph, x), x, m, set())
            and nx.is_d_separator(dag(graph, m), m, y, x)
        ]
        found = sorted(map(sorted, drawn(graph, front_door_sets(graph, x, y, require, exclude))))
        assert found == minimal(valid), (graph, x, y, require, exclude)
        several += len(found) > 1
    assert several


def test_each_set_is_shown_with_a_formula_that_gives_the_effect():
    checked = dict.fromkeys([adjustment_sets, optimal_adjustment_set, front_door_sets], 0)
    for seed in range(120):
        rng = random.Random(seed)
        graph = random_graph(rng, 5, seed % 2, 0.45, 0.1)
        *rest, y = (name for name in graph.whole.names if name not in graph.latent)
        rng.shuffle(rest)
        x, require = rest[: 1 + (seed % 3 == 0)], rest[2:3] * (seed % 4 == 0)
        world, effect = World(graph), cw.identify(graph, f"P({y} | do({', '.join(x)}))").query
        for question in checked:
            answer = question(graph, x, y, require)
            assert bool(answer.showing.equation) == (bool(answer) and answer.showing.verdict != "no effect")
            for formula in [*answer.showing.equation, *(step.right for step in answer.steps if step.right)]:
                world.assert_equal(effect, formula, samples=2)
                checked[question] += 1
    assert min(checked.values()) > 15


def test_the_formulas_are_the_textbook_ones():
    graph = cw.Graph.parse("X <- Z -> Y; X -> M -> N -> Y")
    assert str(check_adjustment(graph, "X", "Y", "Z").showing.equation[1]) == "Σ_{z} P(y | x, z) P(z)"
    assert [str(step.right) for step in front_door_sets(graph, "X", "Y").steps] == [
        f"Σ_{{{m}}} P({m} | x) Σ_{{x'}} P(y | x', {m}) P(x')" for m in "nm"
    ]


def test_the_sides_of_a_separation_have_no_roles():
    for given in ("Z", "W"):
        showing = separated(cw.Graph.parse("A -> Z -> B; W"), "A", "B", given).showing
        assert showing.roles == {given: "evidence"}
        assert {("A",), ("B",)} <= set(showing.steps[0].sets.values())


def test_the_caveat_on_instruments_is_outside_the_headline():
    answer = instruments(cw.Graph.parse("Z -> X -> Y; X <-> Y"), "X", "Y")
    assert repr(answer) == "For the effect of X on Y, the instrument is Z."
    assert answer.showing.blocks[0].startswith("An instrument alone does not identify")


def test_instruments():
    conditional = 0
    for graph, x, y, rest, _, _ in problems(2 * CASES, several=False):
        whole, cut = dag(graph), dag(graph, x)
        earlier = rest - below(whole, x | y)
        valid = [
            (z, given)
            for z in earlier
            for given in subsets(earlier - {z})
            if nx.is_d_separator(cut, z, y, given) and not nx.is_d_separator(whole, z, x, given)
        ]
        found = list(drawn(graph, instruments(graph, x, y)))
        assert bool(found) == bool(valid)
        ancestral = {z for z, given in valid if given <= below(cut.reverse(), y | {z})}
        assert sorted(z for z, _ in found) == sorted(ancestral), (graph, x, y)
        for z, given in found:
            assert sorted(given) in minimal([others for one, others in valid if one == z])
            conditional += bool(given)
    assert conditional > 20


@pytest.mark.parametrize(
    ("text", "question", "arguments", "words"),
    [
        ("X -> C <- U -> Y; C -> D; latent U", separated, ["D"], "C is a collider whose descendant D is given"),
        ("X -> Y; X <-> Z <-> Y", check_adjustment, ["Z"], "opens the non-causal path X <-> Z <-> Y"),
        ("X -> M -> Y; M -> D", check_adjustment, ["D"], "D descends from M, which is on a causal path"),
        ("X -> M -> Y; X <- U -> Y; latent U", adjustment_sets, [], "X <- U -> Y. U is latent."),
        ("X -> M -> Y; X <- Z -> Y", check_adjustment, ["M"], "Leaving out M is not enough"),
        ("X -> M -> Y; X <-> Y", adjustment_sets, [], "identifiable all the same"),
        ("X -> Y; X <-> Y", adjustment_sets, [], "No other formula"),
        ("X -> M -> Y; X <-> M", front_door_sets, [], "M is reached by a back door from X"),
        ("Z -> X -> Y; X <-> Y", instruments, [], ".bounds(data)"),
    ],
)
def test_the_reason_is_given(text, question, arguments, words):
    showing = question(cw.Graph.parse(text), "X", "Y", *arguments).showing
    assert words in " ".join([showing.reading, *showing.blocks, *(step.explanation for step in showing.steps)])


@pytest.mark.parametrize(
    ("question", "arguments", "words"),
    [
        (separated, ["X", "Y", "X"], "X is in both x= and given="),
        (adjustment_sets, ["X", "Y", "Z", "Z"], "Z is in both require= and exclude="),
        (check_adjustment, ["X", "Y", "U"], "latent"),
        (front_door_sets, ["X", "X"], "both treatment= and outcome="),
        (instruments, [["X", "Z"], "Y"], "one treatment"),
    ],
)
def test_bad_arguments_are_named(question, arguments, words):
    with pytest.raises(cw.CausalError, match=words):
        question(cw.Graph.parse("Z -> X -> Y; X <- U -> Y; latent U"), *arguments)
