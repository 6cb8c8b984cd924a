"""Which nodes are joined by an open path, and the sets that separate them."""

from __future__ import annotations

from collections.abc import Iterator

from causalwidgets.bits import bits
from causalwidgets.graph.admg import ADMG


def connected(
    graph: ADMG,
    start: int,
    given: int,
    within: int = -1,
    cut_out_of: int = 0,
    *,
    opened: int = 0,
    mend: bool = False,
    until: int = 0,
) -> int:
    """The nodes at which an open path from `start` ends, those in `given` included. Takes linear time.

    A path is open when each collider on it is given, or has a given descendant, and no other inner node is
    given. The graph is the subgraph on `within`, without the arrows out of `cut_out_of`. A node that is
    intervened on blocks every path, so leaving it out of `within` stands for do().

    Colliders in `opened` let a path through, given or not. With `mend`, a node in `cut_out_of` gets its arrows back
    as soon as a path reaches it. The search stops early once it reaches a node in `until`.
    """
    parents, children, siblings = graph.parents, graph.children, graph.siblings
    # A node is entered by the tail of an edge, or by an arrowhead. The first kind may go on in any direction.
    reached = to_climb = climbed = start
    to_descend = start & ~cut_out_of
    free = within & ~given & (1 << len(parents)) - 1  # not negative, as that slows each use of a large set
    ahead, opened, all_tails = free & ~(start | cut_out_of), opened | given, 0  # those ahead are yet to be descended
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
            if not to_descend and not heads & until:  # go on down, without the cost of a whole round
                to_descend = heads & ahead
                ahead ^= to_descend
        heads &= within
        if cut_out_of:
            if mend:
                all_tails |= tails
                mended = heads & cut_out_of
                tails |= all_tails & mended
                ahead |= mended & free
                cut_out_of ^= mended
            tails &= ~cut_out_of
        reached |= tails | heads
        if until and reached & until:
            break
        to_descend = (tails | heads) & ahead
        ahead ^= to_descend
        to_climb = (tails & free | heads & opened) & ~climbed
        climbed |= to_climb
    return reached & (within | start)


def nearest_separator(
    graph: ADMG, near: int, far: int, given: int, allowed: int, ancestors: int, cut_out_of: int = 0
) -> int | None:
    """The minimal set of `allowed` nodes that, with `given`, separates two sets and lies nearest the first.

    `ancestors` are those of the two sets and of `given`. If any set separates, all the allowed ancestors together do.
    Of those, keep the ones that are met first from `near`, and of these the ones met first from `far` (van der Zander,
    Liśkiewicz and Textor 2019). None if there is no such set.
    """
    found = ancestors & allowed & ~(near | far | given)
    for start, end in ((near, far), (far, near)):
        reached = connected(graph, start, found | given, ancestors, cut_out_of, opened=ancestors, until=end)
        if reached & end:
            return None
        found &= reached
        if not found:
            break
    return found


def minimal_separators(graph: ADMG, near: int, far: int, given: int, allowed: int) -> Iterator[int | None]:
    """Each minimal separator once, with polynomial delay. None stands for a linear-time try that found nothing.

    Any separator but the nearest leaves one of the nearest one's members on the near side. So the others fall into
    groups, by the first member that they lack, and each group has a nearest separator of its own or is empty.
    """
    ancestors = graph.ancestors(near | far | given)
    allowed &= ancestors & ~(near | far | given)
    found = nearest_separator(graph, near, far, given, allowed, ancestors)
    yield found
    if not found:
        return
    kept = found & connected(graph, far, allowed | given, ancestors, opened=ancestors)  # nothing can stand in for these
    stack = [(allowed, kept, bits(found & ~kept))]
    while stack:
        allowed, kept, members = stack.pop()
        if members:
            member = 1 << members.pop()
            stack.append((allowed, kept | member, members))
            found = nearest_separator(graph, near, far, given, allowed ^ member, ancestors)
            if found is None or kept & ~found:
                yield None
            else:
                yield found
                stack.append((allowed ^ member, kept, bits(found & ~kept)))
