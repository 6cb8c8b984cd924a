"""Back-door and front-door sets. Whether there is one is decided in linear time."""

from __future__ import annotations

from causalwidgets.bits import union
from causalwidgets.graph.admg import ADMG
from causalwidgets.graph.separation import connected


def back_door_set(graph: ADMG, treatments: int, outcomes: int, given: int = 0) -> int | None:
    """A minimal set that, with `given`, meets Pearl's back-door criterion. None if there is none.

    If any set blocks the back-door paths, all the eligible ancestors together do. Of those, keep the ones that are
    met first from the treatments, and of these the ones met first from the outcomes (van der Zander, Liśkiewicz
    and Textor 2019).
    """
    ancestors = graph.ancestors(treatments | outcomes | given)
    later = graph.descendants(treatments, ancestors)
    if given & later:
        return None
    found = ancestors & ~(later | outcomes | given)
    for start, end in ((treatments, outcomes), (outcomes, treatments)):
        reached = connected(graph, start, found | given, ancestors, treatments, opened=ancestors)
        if reached & end:
            return None
        found &= reached
        if not found:
            break
    return found


def front_door_set(graph: ADMG, treatments: int, outcomes: int, given: int = 0) -> int | None:
    """A minimal set that meets Pearl's front-door criterion within the strata of `given`. None if there is none.

    Of the nodes with no back door from the treatments, drop each that has one to the outcomes. If any set meets the
    criterion, the rest do, and their members nearest the outcomes make a minimal one (Wienöbst, van der Zander and
    Liśkiewicz 2024). `given` holds no descendant of the treatments.
    """
    ancestors = graph.ancestors(treatments | outcomes | given)
    found = ancestors & ~(outcomes | given) & ~connected(graph, treatments, given, ancestors, treatments)
    if found:
        found &= ~connected(graph, outcomes, treatments | given, ancestors, found, mend=True)
    last = graph.parents_of(graph.ancestors(outcomes, ~(found | treatments)))
    if last & treatments:
        return None
    found &= last
    needed = found & union(graph.children, graph.descendants(treatments, ancestors & ~found))
    # Any other member is needed where a back door from a needed one leads to it.
    while rest := found & ~needed:
        more = rest & connected(graph, needed, treatments | given | rest, ancestors, needed)
        if not more:
            break
        needed |= more
    return needed or None
