import itertools

import pytest
from hypothesis import given
from strategies import observed, random_graph, randoms, seeded

import causalwidgets as cw
from causalwidgets.graph.separation import connected


def paths(graph, start):
    """Every simple path from `start`, as its nodes and each edge's (arrowhead at its start, at its end)."""
    edges = [(a, b, (False, True)) for a, b in graph.directed] + [(a, b, (True, True)) for a, b in graph.bidirected]
    edges += [(b, a, marks[::-1]) for a, b, marks in edges]
    found = [([start], [])]
    for nodes, marks in found:
        found += [([*nodes, b], [*marks, m]) for a, b, m in edges if a == nodes[-1] and b not in nodes]
    return found[1:]


def colliders(nodes, marks):
    return {node for node, (a, b) in zip(nodes[1:], itertools.pairwise(marks), strict=False) if a[1] and b[0]}


@seeded(200)
@given(randoms)
def test_separation_agrees_with_listing_the_paths(rng):
    graph = random_graph(rng)
    admg = graph.whole
    start, *rest = rng.sample(graph.nodes, len(graph.nodes))
    given = set(rest[: rng.randint(0, 3)])
    opened = set(admg.named(admg.ancestors(admg.mask(given))))
    expected = {start}
    for nodes, marks in paths(graph, start):
        meeting = colliders(nodes, marks)
        if meeting <= opened and not (set(nodes[1:-1]) - meeting) & given:
            expected.add(nodes[-1])
    reached = set(admg.named(connected(admg, admg.mask([start]), admg.mask(given))))
    assert reached - given == expected - given


@seeded(200)
@given(randoms)
def test_projection_agrees_with_its_definition(rng):
    graph = random_graph(rng, size=6, latent=rng.randint(1, 4))
    admg = graph.observed
    for start in observed(graph):
        ends = {(False, True): set(), (True, False): set(), (True, True): set()}
        for nodes, marks in paths(graph, start):
            if nodes[-1] not in graph.latent and set(nodes[1:-1]) <= set(graph.latent) and not colliders(nodes, marks):
                ends[marks[0][0], marks[-1][1]].add(nodes[-1])
        tables = (admg.children, admg.parents, admg.siblings)
        assert [set(admg.named(table[admg.index[start]])) for table in tables] == list(ends.values())


def test_a_graph_keeps_what_was_given():
    graph = cw.Graph([("U", "X"), ["X", "Y"], ("X", "Y")], [("X", "Y"), ("Y", "X")], nodes=["D"], latent=["U"])
    assert (graph.nodes, graph.latent) == (("D", "U", "X", "Y"), ("U",))
    assert (graph.directed, graph.bidirected) == ((("U", "X"), ("X", "Y")), (("X", "Y"),))


@pytest.mark.parametrize(
    "name", ["blood pressure", "50%", 'say "hi"', "latent", "a\\b", "X'", "a->b", "x-", "o-o", "a\tb"]
)
def test_a_printed_graph_parses_back(name):
    graph = cw.Graph([(name, "Y")], [(name, "Z")], nodes=["alone"], latent=["Z"])
    assert cw.Graph.parse(str(graph)) == graph


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"directed": [("A", "B"), ("B", "C"), ("C", "B"), ("C", "D")]}, "cycle: B -> C -> B"),
        ({"directed": [("A", "A")]}, "cycle: A -> A"),
        ({"bidirected": [("A", "A")]}, "not A and itself"),
        ({"directed": "A -> B"}, "use Graph.parse"),
        ({"directed": ["AB"]}, "an edge is a pair of names"),
        ({"directed": [(1, 2)]}, "an edge is a pair of names"),
        ({"nodes": [None]}, "a variable's name is text"),
        ({"nodes": [f"V{i}" for i in range(20_001)]}, "The limit is 20,000"),
    ],
)
def test_bad_graphs(arguments, message):
    with pytest.raises(cw.CausalError, match=message):
        cw.Graph(**arguments)
