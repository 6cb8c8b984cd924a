"""Back-door and front-door sets. Whether there is one is decided in linear time."""

from __future__ import annotations

from collections.abc import Iterator

from causalwidgets.bits import bits, union
from causalwidgets.graph.admg import ADMG
from causalwidgets.graph.separation import connected, nearest_separator


def back_door_set(graph: ADMG, treatments: int, outcomes: int, given: int = 0) -> int | None:
    """A minimal set that, with `given`, meets Pearl's back-door criterion. None if there is none."""
    ancestors = graph.ancestors(treatments | outcomes | given)
    later = graph.descendants(treatments, ancestors)
    if given & later:
        return None
    return nearest_separator(graph, treatments, outcomes, given, ~later, ancestors, treatments)


def front_door_set(graph: ADMG, treatments: int, outcomes: int, given: int = 0) -> int | None:
    """A minimal set that meets Pearl's front-door criterion within the strata of `given`. None if there is none.

    `given` holds no descendant of the treatments.
    """
    ancestors = graph.ancestors(treatments | outcomes | given)
    usable = usable_mediators(graph, treatments, outcomes, given, -1, ancestors)
    return _minimal_front_door(graph, treatments, outcomes, given, usable, 0, ancestors) or None


def usable_mediators(graph: ADMG, treatments: int, outcomes: int, given: int, allowed: int, ancestors: int) -> int:
    """Of the allowed nodes with no back door from the treatments, drop each that has one to the outcomes.

    If any set meets the front-door criterion, the rest do (Wienöbst, van der Zander and Liśkiewicz 2024).
    """
    found = ancestors & allowed & ~(outcomes | given) & ~connected(graph, treatments, given, ancestors, treatments)
    return found and found & ~connected(graph, outcomes, treatments | given, ancestors, found, mend=True)


def _minimal_front_door(
    graph: ADMG, treatments: int, outcomes: int, given: int, usable: int, required: int, ancestors: int
) -> int | None:
    """The usable nodes nearest the outcomes hold a minimal set."""
    last = graph.parents_of(graph.ancestors(outcomes, ~(usable | treatments)))
    if last & treatments:
        return None
    found = usable & last | required
    needed = required | found & union(graph.children, graph.descendants(treatments, ancestors & ~found))
    # Any other member is needed where a back door from a needed one leads to it.
    while rest := found & ~needed:
        more = rest & connected(graph, needed, treatments | given | rest, ancestors, needed)
        if not more:
            break
        needed |= more
    return needed


def minimal_front_doors(
    graph: ADMG, treatments: int, outcomes: int, required: int, allowed: int
) -> Iterator[int | None]:
    """Each minimal front-door set that holds `required`, once. None stands for a try that found nothing new.

    The first try settles whether there is any. Every other set lacks some member of one that is already found.
    """
    ancestors = graph.ancestors(treatments | outcomes | required)
    seen = set()
    stack = [
        (allowed, required, [0])
    ]  # the nodes allowed, those that the sets sought must hold, and those to leave out
    while stack:
        allowed, kept, members = stack.pop()
        if not members:
            continue
        member = members.pop()
        stack.append((allowed, kept | member, members))
        usable = usable_mediators(graph, treatments, outcomes, 0, allowed & ~member, ancestors)
        found = None
        if not kept & ~usable:
            found = _minimal_front_door(graph, treatments, outcomes, 0, usable, required, ancestors)
        yield None if found in seen else found
        if found is not None:
            seen.add(found)
            stack.append((usable, kept, [1 << node for node in bits(found & ~kept)]))
