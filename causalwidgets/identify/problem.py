"""A query on a graph, with its values turned into slots."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from causalwidgets.bits import mask_of
from causalwidgets.expr.nodes import Node, Prob, SlotEvent, counterfactual, prob
from causalwidgets.expr.scope import Scope
from causalwidgets.graph.diagram import Diagram
from causalwidgets.query import Event, Probability, Query
from causalwidgets.variables import Term

SlotSetting = tuple[str, int]


class Events(NamedTuple):
    """P(of | do(do), given)."""

    of: tuple[SlotEvent, ...]
    given: tuple[SlotEvent, ...] = ()
    do: tuple[SlotSetting, ...] = ()

    def node(self) -> Node:
        """The probability as a formula's node."""
        plain = self._plain()
        if plain is not None:
            return plain
        return counterfactual(*([(Term(t.variable, t.world + self.do), s) for t, s in side] for side in self[:2]))

    def _plain(self) -> Prob | None:
        events = self.of + self.given
        names = [term.variable for term, _ in events] + [name for name, _ in self.do]
        if len(set(names)) < len(names) or any(term.world for term, _ in events):
            return None
        return prob(*(mask_of(slot for _, slot in side) for side in self))


class Problem:
    def __init__(self, diagram: Diagram, query: Query) -> None:
        self.diagram = diagram
        self.graph = graph = diagram.observed
        index = graph.index
        stated = [(index[name], value) for name, value in query.do]
        stated += [(index[term.variable], value) for term, value in query.events + query.given]
        self.scope = Scope(graph.names, diagram.symbols, stated)
        self.scope.treated = graph.mask(name for name, _ in query.do)

    def events(self, query: Probability) -> Events:
        slot, index = self.scope.slot, self.graph.index
        do = tuple([(name, slot(index[name], value)) for name, value in query.do])
        return Events(self._side(query.events), self._side(query.given), do)

    def _side(self, events: Iterable[Event]) -> tuple[SlotEvent, ...]:
        slot, index = self.scope.slot, self.graph.index
        return tuple((Term(term.variable), slot(index[term.variable], value)) for term, value in events)
