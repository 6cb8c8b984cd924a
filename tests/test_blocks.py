"""The building blocks against their definitions."""

import itertools
import random

import networkx as nx
import pytest
from oracle import World
from strategies import observed, random_graph, random_sources

import causalwidgets as cw
from causalwidgets.derivation.rules import RULES


def cases(count, latent=1):
    for seed in range(count):
        rng = random.Random(seed)
        yield rng, random_graph(rng, rng.randint(4, 6), rng.randint(0, latent))


def arrows(graph):
    dag = nx.DiGraph(graph.directed)
    dag.add_nodes_from(graph.nodes)
    return dag


def edges(graph):
    return set(graph.directed), set(map(frozenset, graph.bidirected))


def projected(graph, hidden):
    """By Definition 2, with a hidden cause for each bidirected edge."""
    dag = arrows(graph)
    dag.add_edges_from((edge, end) for edge in graph.bidirected for end in edge)
    kept, unseen = set(graph.nodes) - set(hidden), {*hidden, *graph.bidirected}
    reach = {a: {b for b in kept - {a} if nx.has_path(dag.subgraph({a, b, *unseen}), a, b)} for a in dag}
    shared = {frozenset(pair) for cause in unseen for pair in itertools.combinations(reach[cause], 2)}
    return {(a, b) for a in kept for b in reach[a]}, shared


def assert_drawn(answer):
    assert answer.steps
    assert not answer.showing.roles
    for step in answer.steps:
        assert step.explanation not in repr(answer)
        assert step.rule in RULES
        assert set(itertools.chain(*step.sets.values())) <= set(answer.showing.diagram.nodes)
    assert answer._repr_mimebundle_()


def test_ancestors_and_descendants():
    for rng, graph in cases(30):
        some = rng.sample(graph.nodes, 2)
        for answer, relatives in (graph.ancestors(some), nx.ancestors), (graph.descendants(some), nx.descendants):
            assert set(answer) == set(some).union(*(relatives(arrows(graph), name) for name in some))
            assert_drawn(answer)
    assert cw.Graph.parse("X -> M -> Y").ancestors("M") == ["X", "M"]


def test_c_components():
    for _, graph in cases(40, 2):
        ties = nx.Graph(map(tuple, projected(graph, graph.latent)[1]))
        ties.add_nodes_from(observed(graph))
        assert set(map(frozenset, graph.c_components())) == set(map(frozenset, nx.connected_components(ties)))
        assert_drawn(graph.c_components())


def test_projection():
    for rng, graph in cases(40):
        hide = rng.sample(graph.nodes, rng.randint(0, 2))
        answer = graph.projection(hide)
        assert edges(answer.graph) == projected(graph, {*hide, *graph.latent})
        assert set(answer.graph.nodes) == set(observed(graph)) - set(hide)
        assert_drawn(answer)


def test_a_subgraph_keeps_the_confounding_of_its_latent_causes():
    for rng, graph in cases(60, 1):
        keep = set(rng.sample(observed(graph), 3))
        into = set(rng.sample(sorted(keep), rng.randint(0, 1)))
        out_of = set(rng.sample(sorted(keep), rng.randint(0, 1)))
        answer = graph.subgraph(keep, into, out_of)
        directed, bidirected = projected(graph, graph.latent)
        assert projected(answer.graph, answer.graph.latent) == (
            {(a, b) for a, b in directed if a in keep - out_of and b in keep - into},
            {pair for pair in bidirected if pair <= keep - into},
        )
        assert_drawn(answer)


def test_a_c_factor_is_the_effect_of_all_other_variables():
    verdicts = set()
    for rng, graph in cases(60):
        names, available = observed(graph), random_sources(rng, graph)
        some = rng.sample(names, rng.randint(1, 2))
        answer = graph.c_factor(some, available)
        others = ", ".join(name for name in names if name not in some)
        effect = cw.identify(graph, f"P({', '.join(some)} | do({others}))", available=available)
        assert bool(answer) == effect.identifiable == (answer.witness is None)
        verdicts.add(bool(answer))
        assert_drawn(answer)
        if answer:
            world = World(graph)
            world.assert_equal(effect.query, answer.formula)
            equations = [step for step in answer.steps if step.left]
            assert equations[-1].right == answer.formula
            for step in equations:
                world.assert_equal(step.left, step.right, samples=2)
    assert verdicts == {True, False}


def test_counterfactual_ancestors_follow_definition_3():
    for rng, graph in cases(40, 0):
        outcome, *settings = rng.sample(graph.nodes, 3)
        cut = arrows(graph)
        cut.remove_edges_from([edge for edge in graph.directed if edge[1] in settings])
        expected = set()
        for name in {outcome, *nx.ancestors(cut, outcome)} - set(settings):
            reaching = [
                f"{other}=1" for other in graph.whole.names if other in settings and nx.has_path(cut, other, name)
            ]
            expected.add(f"{name}[{', '.join(reaching)}]" if reaching else name)
        answer = graph.counterfactual_ancestors(f"{outcome}[{settings[0]}=1, {settings[1]}=1]")
        assert sorted(answer) == sorted(expected)
        assert answer.steps[0].ancestry
        assert_drawn(answer)


def test_counterfactual_ancestors_of_several_and_nested_terms():
    graph = cw.Graph.parse("X -> M -> Y; X -> Y")
    assert set(graph.counterfactual_ancestors("Y[X=1], Y[X=0]")) == {"M[X=0]", "M[X=1]", "Y[X=0]", "Y[X=1]"}
    assert set(graph.counterfactual_ancestors("Y[X=1, M=M[X=0]]")) == {"M[X=0]", "Y[X=1, m]"}
    assert graph.counterfactual_ancestors("M[X=1], M[X=1, Y=0]") == ["M[X=1]"]
    assert graph.counterfactual_ancestors("X[X=1]") == []


def test_a_list_that_is_cut_short_keeps_what_is_new():
    graph = cw.Graph.parse("A -> B -> C -> D -> X -> M -> Y; D -> Y; X <- U -> Y; latent U")
    assert "are Y[X=1], M[X=1], A," in repr(graph.counterfactual_ancestors("Y[X=1], M"))
    assert "the graph has X ↔ Y, A → B," in repr(graph.projection())


def test_bad_names_are_refused():
    graph = cw.Graph.parse("U -> {X Y}; latent U")
    for message, ask in [
        ("no such variable", lambda: graph.ancestors("W")),
        ("at least one", lambda: graph.descendants([])),
        ("is latent", lambda: graph.c_factor("U")),
        ("every variable", lambda: graph.projection(["X", "Y"])),
    ]:
        with pytest.raises(cw.CausalError, match=message):
            ask()
