"""Graphs to and from other libraries."""

import random
from itertools import combinations

import networkx as nx
import pytest

import causalwidgets as cw
from causalwidgets.formats.objects import from_object, to_networkx


def convert(graph):
    return cw.Graph.wrap(from_object(graph))


def test_marks_and_nodes_that_are_not_text():
    graph = nx.DiGraph([(0, 1), (0, ("a", 2))])
    graph.nodes[0].update(observed="no", pos=(1, 2))
    graph.nodes[1].update(observed="yes")
    assert convert(graph) == cw.Graph([("0", "1"), ("0", "('a', 2)")], latent=["0"])
    assert convert(graph).positions == {"0": (1, -2)}


@pytest.mark.parametrize("mark", [{"type": "bidirected"}, {"bidirected": True}, {"dir": '"both"'}])
def test_a_bidirected_edge_beside_a_directed_one(mark):
    assert convert(nx.MultiDiGraph([("X", "Y"), ("X", "Y", mark), ("Y", "X", mark)])) == cw.Graph.parse("X->Y; X<->Y")


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        (nx.Graph([("X", "Y")]), "X -- Y is undirected"),
        (nx.DiGraph([("X", "Y"), ("Y", "X")]), "cycle"),
        (nx.DiGraph([(1, "1")]), "Two nodes have the name 1"),
        (nx.DiGraph(), "empty"),
        (nx.DiGraph, "the class DiGraph"),
        ([("X", "Y")], "list does not"),
    ],
)
def test_refusal(graph, cause):
    with pytest.raises(cw.CausalError, match=cause):
        from_object(graph)


def test_round_trip():
    rng = random.Random(0)
    names = ["U1", "U2", "a b", "X", "Y", "年"]
    for _ in range(100):
        pairs = list(combinations(names, 2))
        graph = cw.Graph(rng.sample(pairs, 5), rng.sample(pairs, 3), names, rng.sample(names, 1))
        graph.exposures, graph.outcomes, graph.positions = ("X",), ("Y",), {"X": (1.0, 2.0)}
        again = convert(to_networkx(graph))
        assert again == graph
        assert (again.exposures, again.outcomes, again.positions) == (graph.exposures, graph.outcomes, graph.positions)


def test_networkx_sees_the_confounding():
    graph = to_networkx(cw.Graph.parse("Z -> X <-> Y"))
    assert nx.is_d_separator(graph, "Z", "Y", set())
    assert not nx.is_d_separator(graph, "Z", "Y", {"X"})


def test_a_stand_in_that_gained_an_edge_stays_a_latent_node():
    graph = to_networkx(cw.Graph.parse("X <-> Y"))
    graph.add_edge("Z", "U1")
    assert convert(graph) == cw.Graph.parse("Z -> U1 -> {X Y}; latent U1")


def test_y0():
    mixed = pytest.importorskip("y0.graph").NxMixedGraph
    graph = mixed.from_str_edges(nodes=["Z"], directed=[("X", "M"), ("M", "Y")], undirected=[("X", "Y")])
    assert convert(graph) == cw.Graph.parse("X -> M -> Y; X <-> Y; Z")
    assert convert(graph.to_latent_variable_dag()).latent == ("u_0",)


def test_roles_as_pgmpy_keeps_them():
    graph = nx.DiGraph([("U", "X"), ("X", "Y")])
    graph.latents, graph.exposures, graph.outcomes = {"U"}, {"X"}, {"Y"}
    diagram = from_object(graph)
    assert (diagram.latent, diagram.exposures, diagram.outcomes) == (("U",), ("X",), ("Y",))


def test_pgmpy():
    base = pytest.importorskip("pgmpy.base")
    assert convert(base.DAG([("U", "X")], latents={"U"})) == cw.Graph.parse("U -> X; latent U")
    mixed = base.ADMG(directed_ebunch=[("X", "Y")], bidirected_ebunch=[("X", "Y")], roles={"exposures": "X"})
    assert (convert(mixed), convert(mixed).exposures) == (cw.Graph.parse("X -> Y; X <-> Y"), ("X",))
    with pytest.raises(cw.CausalError, match="undirected"):
        from_object(base.PDAG(undirected_ebunch=[("X", "Y")]))
