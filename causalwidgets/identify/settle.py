"""The events that need no theory: those that a setting, or another event, already decides."""

from __future__ import annotations

from causalwidgets.expr.nodes import SlotEvent
from causalwidgets.identify.equalities import Equalities
from causalwidgets.identify.problem import Events
from causalwidgets.variables import Term


def settle(events: Events, equalities: Equalities) -> Events:
    """Drop each event on a variable that is set, or on a term met before, and record what it takes to hold.

    Raises `ClashError` where it cannot hold.
    """
    held = dict(events.do)
    seen: dict[Term[int], int] = {}

    def undecided(side: tuple[SlotEvent, ...]) -> list[SlotEvent]:
        kept = []
        for term, slot in side:
            known = held.get(term.variable, seen.get(term))
            if known is None:
                seen[term] = slot
                kept.append((term, slot))
            else:
                equalities.require(term, known, slot)
        return kept

    given, of = undecided(events.given), undecided(events.of)
    if not equalities.pairs:
        return Events(tuple(of), tuple(given), events.do)
    return Events(
        tuple((term, equalities(slot)) for term, slot in of),
        tuple((term, equalities(slot)) for term, slot in given),
        tuple((name, equalities(slot)) for name, slot in events.do),
    )
