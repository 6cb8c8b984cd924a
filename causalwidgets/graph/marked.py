"""A diagram for tools that know only one kind of edge."""

from __future__ import annotations

from itertools import count

from causalwidgets.graph.diagram import Diagram, Edge

Marks = dict[str, str]


def marked(diagram: Diagram) -> tuple[dict[str, Marks], list[Edge]]:
    """Nodes with their marks, and directed edges. A bidirected edge becomes a latent parent of its two ends.

    >>> marked(Diagram(bidirected=[("X", "Y")]))
    ({'X': {}, 'Y': {}, 'U1': {'observed': 'no', 'bidirected': 'yes'}}, [('U1', 'X'), ('U1', 'Y')])
    """
    nodes: dict[str, Marks] = {name: {} for name in diagram.nodes}
    for names, key, value in (
        (diagram.latent, "observed", "no"),
        (diagram.exposures, "exposure", "yes"),
        (diagram.outcomes, "outcome", "yes"),
    ):
        for name in names:
            nodes[name][key] = value
    edges = list(diagram.directed)
    unused = (name for number in count(1) if (name := f"U{number}") not in nodes)
    for (a, b), parent in zip(diagram.bidirected, unused, strict=False):
        nodes[parent] = {"observed": "no", "bidirected": "yes"}
        edges += [(parent, a), (parent, b)]
    return nodes, edges
