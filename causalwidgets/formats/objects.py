"""Graphs of networkx, y0 and pgmpy, which are known by their shape so that none need be imported."""

from __future__ import annotations

from collections.abc import Collection, Hashable
from typing import Any

from causalwidgets.errors import CausalError
from causalwidgets.formats import dot
from causalwidgets.formats.attributed import Link, Node, as_position, assemble
from causalwidgets.graph.diagram import Diagram
from causalwidgets.graph.marked import marked

_ROLES = {"latents": "latent", "exposures": "exposure", "outcomes": "outcome"}  # pgmpy's names, and ours


def from_object(graph: Any) -> Diagram:
    """The diagram of a networkx DiGraph or MultiDiGraph, a y0 NxMixedGraph, or a pgmpy DAG, network or ADMG."""
    if _is_networkx(graph):
        directed, bidirected = graph, None
    elif _is_networkx(getattr(graph, "directed", None)) and _is_networkx(getattr(graph, "undirected", None)):
        directed, bidirected = graph.directed, graph.undirected
    else:
        given = f"the class {graph.__name__}" if isinstance(graph, type) else type(graph).__name__
        raise CausalError(f"A graph to convert comes from networkx, y0 or pgmpy, and {given} does not.")
    roles = {ours: getattr(graph, theirs, ()) for theirs, ours in _ROLES.items()}
    nodes = {key: _node(key, found, roles) for key, found in directed.nodes(data=True)}
    arrow = "->" if directed.is_directed() else "--"
    links = [Link(a, b, "--", {}) for a, b in sorted(getattr(graph, "undirected_edges", ()), key=str)]  # a PDAG's
    for a, b, found in directed.edges(data=True):
        drawn = {key: str(found[key]).strip('"') for key in ("dir", "arrowhead", "arrowtail") if key in found}
        links.append(Link(a, b, dot.drawn_mark(arrow, drawn), found))
    if bidirected is not None:
        nodes |= {key: _node(key, {}, roles) for key in bidirected.nodes if key not in nodes}
        links += [Link(a, b, "<->", {}) for a, b in bidirected.edges()]
    return assemble("", nodes, links)


def to_networkx(diagram: Diagram) -> Any:
    """A DiGraph with the same separations: each bidirected edge is a latent parent of its ends.

    >>> graph = to_networkx(Diagram([("X", "Y")], [("X", "Y")]))
    >>> list(graph.edges), graph.nodes["U1"]
    ([('X', 'Y'), ('U1', 'X'), ('U1', 'Y')], {'observed': 'no', 'bidirected': 'yes'})
    """
    import networkx

    nodes, edges = marked(diagram)
    graph = networkx.DiGraph()
    graph.add_nodes_from(nodes.items())
    graph.add_edges_from(edges)
    networkx.set_node_attributes(graph, {name: (x, 0 - y) for name, (x, y) in diagram.positions.items()}, "pos")
    return graph


def _is_networkx(graph: object) -> bool:
    return not isinstance(graph, type) and all(hasattr(graph, name) for name in ("adj", "is_directed", "is_multigraph"))


def _node(key: Hashable, attributes: dict[str, Any], roles: dict[str, Collection[Hashable]]) -> Node:
    pos = attributes.get("pos")
    place = as_position(*pos) if isinstance(pos, Collection) and not isinstance(pos, str) and len(pos) == 2 else None
    marks = {role: True for role, keys in roles.items() if key in keys}
    return Node(str(key), attributes | marks, place and (place[0], 0 - place[1]))
