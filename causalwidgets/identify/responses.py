"""Counterfactual events as events on responses: variables under one setting of all their parents.

This is unnesting (Correa, Lee and Bareinboim, Theorem 4), taking ancestors (Definition 3) and the ancestral set
factorisation (Theorem 1) in one pass. It goes from causes to effects, because two terms can turn out to be one
response only after their parents' values are known.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from causalwidgets.bits import bits, mask_of
from causalwidgets.expr.nodes import SlotEvent
from causalwidgets.expr.scope import Scope
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.equalities import Equalities
from causalwidgets.variables import Term, subterms

Settings = tuple[tuple[str, int | Term[int]], ...]


class Response(NamedTuple):
    """The event that `variable` takes the value `slot` when its parents, in order, have the values `parents`."""

    variable: int
    parents: tuple[int, ...]
    slot: int


@dataclass(slots=True)
class World:
    """The variables that are needed under one set of settings."""

    needed: int = 0
    values: dict[int, int] = field(default_factory=dict)  # of these, and of the variables that are set
    responses: dict[int, Response] = field(default_factory=dict)
    demands: dict[int, list[SlotEvent]] = field(default_factory=dict)


class Reduced(NamedTuple):
    """The events' probability is that of `responses`, summed over the slots in `over`."""

    responses: tuple[Response, ...]
    over: int
    worlds: dict[Settings, World]


class Reducer:
    """Gives one response the same index wherever it occurs, so that a numerator and a denominator compare."""

    def __init__(self, graph: ADMG, scope: Scope, equalities: Equalities, busy: int) -> None:
        self.graph = graph
        self.scope = scope
        self.equalities = equalities
        self._busy = busy
        self._indices: dict[tuple[int, tuple[int, ...]], int] = {}

    def reduce(self, events: Sequence[SlotEvent]) -> Reduced:
        """The events must be settled. Raises `ClashError`, and may add equalities, which call for another round."""
        graph = self.graph
        worlds = self._worlds(events)
        borrowed: dict[int, list[tuple[World, World]]] = {}  # who sets a variable to its value in another world
        present: dict[int, list[World]] = {}
        for settings, world in worlds.items():
            for name, to in settings:
                if isinstance(to, Term):
                    borrowed.setdefault(graph.index[name], []).append((world, worlds[to.world]))
                else:
                    world.values[graph.index[name]] = to
            for variable in bits(world.needed):
                present.setdefault(variable, []).append(world)
        responses = []
        for variable in sorted(present):
            parents = bits(graph.parents[variable])
            alike: dict[tuple[int, ...], list[World]] = {}
            for world in present[variable]:
                alike.setdefault(tuple([world.values[parent] for parent in parents]), []).append(world)
            for values, group in alike.items():
                responses.append(Response(variable, values, self._value(variable, values, group)))
                for world in group:
                    world.responses[variable], world.values[variable] = responses[-1], responses[-1].slot
            for world, lender in borrowed.get(variable, ()):
                world.values[variable] = lender.values[variable]
        over = mask_of(response.slot for response in responses) & ~mask_of(slot for _, slot in events)
        return Reduced(tuple(responses), over, worlds)

    def _worlds(self, events: Sequence[SlotEvent]) -> dict[Settings, World]:
        index = self.graph.index
        worlds: dict[Settings, World] = {}
        for term in subterms(term for term, _ in events):
            worlds.setdefault(term.world, World()).needed |= 1 << index[term.variable]
        for settings, world in worlds.items():
            world.needed = self.graph.ancestors(world.needed, ~self.graph.mask(name for name, _ in settings))
        for term, slot in events:
            worlds[term.world].demands.setdefault(index[term.variable], []).append((term, slot))
        return worlds

    def _value(self, variable: int, parents: tuple[int, ...], worlds: list[World]) -> int:
        demands = [event for world in worlds for event in world.demands.get(variable, ())]
        for term, slot in demands[1:]:
            self.equalities.require(term, demands[0][1], slot)
        if demands:
            return demands[0][1]
        if (variable, parents) not in self._indices:
            self._indices[variable, parents] = self.scope.index(variable, self._busy)
            self._busy |= 1 << self._indices[variable, parents]
        return self._indices[variable, parents]
