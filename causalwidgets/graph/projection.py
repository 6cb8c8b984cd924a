"""The latent projection."""

from __future__ import annotations

from causalwidgets.bits import bits, union
from causalwidgets.graph.admg import ADMG


def project(graph: ADMG, keep: int) -> ADMG:
    """The graph that the nodes in `keep` have when the others go unmeasured (Tian and Pearl, Definition 2).

    A directed path through hidden nodes becomes an arrow, and a hidden common cause a bidirected edge.
    """
    hidden = graph.nodes & ~keep
    if not hidden:
        return graph
    keep &= graph.nodes
    parents, children, siblings = list(graph.parents), list(graph.children), list(graph.siblings)
    order = bits(hidden)
    below = [0] * len(parents)  # for a hidden node, the kept nodes that it reaches through hidden ones
    for node in reversed(order):
        below[node] = children[node] & keep | union(below, children[node] & hidden)
    for node in order:
        reached = below[node]
        causes = parents[node] & keep
        partners = siblings[node] & keep
        for cause in bits(causes):
            children[cause] = children[cause] & keep | reached
        for partner in bits(partners):
            siblings[partner] = (siblings[partner] | reached) & keep & ~(1 << partner)
        partners |= reached | union(below, siblings[node] & hidden)
        for child in bits(reached):
            parents[child] = parents[child] & keep | causes
            siblings[child] = (siblings[child] | partners) & keep & ~(1 << child)
        parents[node] = children[node] = siblings[node] = 0
    return ADMG(graph.names, graph.index, keep, parents, children, siblings)
