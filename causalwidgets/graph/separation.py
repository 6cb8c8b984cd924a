"""Which nodes are joined by an open path."""

from __future__ import annotations

from causalwidgets.graph.admg import ADMG


def connected(graph: ADMG, start: int, given: int, within: int = -1, cut_out_of: int = 0) -> int:
    """The nodes at which an open path from `start` ends, those in `given` included. Takes linear time.

    A path is open when each collider on it is given, or has a given descendant, and no other inner node is
    given. The graph is the subgraph on `within`, without the arrows out of `cut_out_of`. A node that is
    intervened on blocks every path, so leaving it out of `within` stands for do().
    """
    parents, children, siblings = graph.parents, graph.children, graph.siblings
    # A node is entered by the tail of an edge, or by an arrowhead. The first kind may go on in any direction.
    by_tail, by_head = start, 0
    to_climb, to_descend = start, start & ~cut_out_of
    climbed, descended = to_climb, to_descend
    climbable = within & ~cut_out_of
    while to_climb or to_descend:
        tails = heads = 0
        while to_climb:
            node = to_climb.bit_length() - 1
            to_climb ^= 1 << node
            tails |= parents[node]
            heads |= siblings[node]
        while to_descend:
            node = to_descend.bit_length() - 1
            to_descend ^= 1 << node
            heads |= children[node]
        tails &= climbable
        heads &= within
        by_tail |= tails
        by_head |= heads
        to_climb = (tails & ~given | heads & given) & ~climbed
        to_descend = (tails | heads) & ~(given | descended | cut_out_of)
        climbed |= to_climb
        descended |= to_descend
    return by_tail | by_head
