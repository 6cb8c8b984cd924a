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
    causes, partners = [0] * len(parents), [0] * len(parents)  # what a hidden node hands down to its children
    near = 0
    for node in order:
        above = parents[node] & hidden
        causes[node] = parents[node] & keep | union(causes, above)
        shared = below[node] | siblings[node] & keep | union(below, siblings[node] & hidden)
        partners[node] = shared | union(partners, above)
        near |= parents[node] | children[node] | siblings[node]
        parents[node] = children[node] = siblings[node] = 0
    for node in bits(near & keep):
        above = parents[node] & hidden
        parents[node] = parents[node] & keep | union(causes, above)
        children[node] = children[node] & keep | union(below, children[node] & hidden)
        shared = siblings[node] & keep | union(below, siblings[node] & hidden) | union(partners, above)
        siblings[node] = shared & ~(1 << node)
    return ADMG(graph.names, graph.index, keep, parents, children, siblings)
