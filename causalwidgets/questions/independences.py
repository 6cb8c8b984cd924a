"""A minimal separator for each pair of nodes that has one."""

from __future__ import annotations

from collections.abc import Iterator

from causalwidgets.bits import bits, union
from causalwidgets.graph.admg import ADMG
from causalwidgets.graph.separation import connected


def separable_pairs(graph: ADMG) -> Iterator[tuple[int, int, int]]:
    """Each pair of nodes that some set separates, the earlier first, and a minimal such set.

    Among the pair's ancestors, the later node's c-component and its parents shield it from all the rest. So the pair
    is separable when the earlier node is outside that blanket, and the part of it that this node reaches is minimal.
    """
    for later in bits(graph.nodes):
        yield from _before(graph, later)


def blanket(graph: ADMG, nodes: int, within: int) -> int:
    """The c-components of some nodes in a subgraph, with their parents."""
    district = graph.district(nodes, within)
    return district | union(graph.parents, district)


def _before(graph: ADMG, later: int) -> Iterator[tuple[int, int, int]]:
    """The pairs of one node with all earlier ones, in about one pass over the graph.

    A node that is no ancestor of `later` reaches what its parents and siblings do. Only where that ties it to the
    c-component of `later` does the blanket grow, and the pair need a search of its own.
    """
    lineages, own = graph.lineages(0), 1 << later
    lineage = lineages[later]
    shield = blanket(graph, own, lineage)
    reach = [0] * later  # the part of the blanket that each node reaches; with `later` in it, the blanket grows
    for node in bits(shield ^ own):
        reach[node] = 1 << node
    pending = lineage & ~shield
    while pending:
        reached = connected(graph, pending & -pending, shield, lineage, opened=lineage)
        for node in bits(reached & pending):
            reach[node] = reached & shield
        pending &= ~reached
    entered: dict[int, int] = {}  # what a bidirected edge into each of these ancestors reaches
    adjacent = shield | graph.siblings[later]
    for node in bits(graph.nodes & (own - 1)):
        if not lineage >> node & 1:
            reach[node] = union(reach, graph.parents[node])
            for sibling in bits(graph.siblings[node] & lineage):
                if sibling not in entered:
                    around = blanket(graph, 1 << sibling, lineage)
                    found = own if around & own else union(reach, around)
                    entered.update(dict.fromkeys(bits(graph.district(1 << sibling, lineage)), found))
                reach[node] |= entered[sibling]
        if adjacent >> node & 1:
            continue
        if reach[node] < own:
            yield node, later, reach[node]
        else:
            both = lineage | lineages[node]
            if not (grown := blanket(graph, own, both)) >> node & 1:
                yield node, later, grown & connected(graph, 1 << node, grown, both, opened=both)
