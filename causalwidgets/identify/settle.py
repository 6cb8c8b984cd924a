"""What needs no factorising: settings that cannot matter, and events that are already decided."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from causalwidgets.expr.nodes import SlotEvent
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.equalities import Equalities
from causalwidgets.identify.problem import Events
from causalwidgets.variables import Term


def minimiser(graph: ADMG, value: Callable[[int], int] = int) -> Callable[[Term[int]], Term[int]]:
    """A function that keeps only the settings that reach a term's variable (Correa, Lee and Bareinboim, Lemma 2).

    It replaces each slot by `value(slot)`.
    """

    @cache
    def minimise(term: Term[int]) -> Term[int]:
        world = dict(term.world)
        own = world.get(term.variable)
        if isinstance(own, Term):
            return minimise(own)
        if own is not None:
            reaching: tuple[str, ...] = (term.variable,)
        elif world:
            reaching = graph.named(graph.parents_of(graph.ancestors(graph.mask([term.variable]), ~graph.mask(world))))
        else:
            reaching = ()
        return Term(term.variable, tuple((name, setting(world[name])) for name in reaching))

    def setting(to: int | Term[int]) -> int | Term[int]:
        if isinstance(to, int):
            return value(to)
        inner = minimise(to)
        return dict(inner.world).get(inner.variable, inner)

    return minimise


def settle(graph: ADMG, events: Events, equalities: Equalities) -> Events:
    """Drop each event on a variable that is set, or on a term met before, and record what it takes to hold.

    Raises `ClashError` where it cannot hold.
    """
    while True:
        known = len(equalities.pairs)
        events = _drop_decided(minimised(graph, events, equalities), equalities)
        if len(equalities.pairs) == known:
            return events


def minimised(graph: ADMG, events: Events, equalities: Equalities) -> Events:
    """The events with minimal terms, and each value replaced by the one that it must equal."""
    if not events.in_one_world:
        events = events.spread()
    elif not equalities.pairs:
        return events
    minimise = minimiser(graph, equalities)
    of, given = (tuple((minimise(term), equalities(slot)) for term, slot in side) for side in events[:2])
    return Events(of, given, tuple((name, equalities(slot)) for name, slot in events.do))


def _drop_decided(events: Events, equalities: Equalities) -> Events:
    held: dict[str, int | Term[int]] = dict(events.do)
    seen: dict[Term[int], int] = {}

    def undecided(side: tuple[SlotEvent, ...]) -> tuple[SlotEvent, ...]:
        kept = []
        for term, slot in side:
            known = (dict(term.world) if term.world else held).get(term.variable, seen.get(term))
            if isinstance(known, int):
                equalities.require(term, known, slot)
            else:
                seen[term] = slot
                kept.append((term, slot))
        return tuple(kept)

    given = undecided(events.given)
    return Events(undecided(events.of), given, events.do)


def as_effect(graph: ADMG, events: Events) -> Events | None:
    """Settled events as P(of | do(...), given), where one world holds them all."""
    if events.in_one_world:
        return events
    terms = [term for term, _ in events.of + events.given]
    do = {name: to for term in terms for name, to in term.world if isinstance(to, int)}
    world, minimise = tuple(do.items()), minimiser(graph)
    if any(minimise(Term(term.variable, world)) != term for term in terms):
        return None
    sides: list[tuple[SlotEvent, ...]] = [tuple((Term(t.variable), slot) for t, slot in side) for side in events[:2]]
    return Events(sides[0], sides[1], world)
