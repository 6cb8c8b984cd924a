"""Which nodes are joined by an open path."""

from __future__ import annotations

from causalwidgets.graph.admg import ADMG


def connected(
    graph: ADMG, start: int, given: int, within: int = -1, cut_out_of: int = 0, *, opened: int = 0, mend: bool = False
) -> int:
    """The nodes at which an open path from `start` ends, those in `given` included. Takes linear time.

    A path is open when each collider on it is given, or has a given descendant, and no other inner node is
    given. The graph is the subgraph on `within`, without the arrows out of `cut_out_of`. A node that is
    intervened on blocks every path, so leaving it out of `within` stands for do().

    Colliders in `opened` let a path through, given or not. With `mend`, a node in `cut_out_of` gets its arrows back
    as soon as a path reaches it.
    """
    parents, children, siblings = graph.parents, graph.children, graph.siblings
    # A node is entered by the tail of an edge, or by an arrowhead. The first kind may go on in any direction.
    reached = to_climb = climbed = start
    to_descend = descended = start & ~cut_out_of
    free, opened, all_tails = within & ~given, opened | given, 0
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
        heads &= within
        if cut_out_of:
            if mend:
                all_tails |= tails
                tails |= all_tails & heads & cut_out_of
                cut_out_of &= ~heads
            tails &= ~cut_out_of
            to_descend = (tails | heads) & free & ~(descended | cut_out_of)
        else:
            to_descend = (tails | heads) & free & ~descended
        to_climb = (tails & free | heads & opened) & ~climbed
        reached |= tails | heads
        climbed |= to_climb
        descended |= to_descend
    return reached & (within | start)
