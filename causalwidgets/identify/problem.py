"""A query on a graph, with its values turned into slots."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from causalwidgets.bits import mask_of
from causalwidgets.expr.nodes import (
    Counterfactual,
    Mean,
    Node,
    Prob,
    SlotEvent,
    counterfactual,
    counterfactual_mean,
    prob,
)
from causalwidgets.expr.scope import Scope
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.sources import Available
from causalwidgets.query import Event, Probability, Quantity, Query, Setting, Sources
from causalwidgets.variables import Term, Value, subterms

SlotSetting = tuple[str, int]


class Events(NamedTuple):
    """P(of | do(do), given)."""

    of: tuple[SlotEvent, ...]
    given: tuple[SlotEvent, ...] = ()
    do: tuple[SlotSetting, ...] = ()

    @property
    def in_one_world(self) -> bool:
        """Whether no term has settings of its own."""
        return not any(term.world for term, _ in self.of + self.given)

    def spread(self) -> Events:
        """The same, with `do` written into each term."""
        if not self.do:
            return self
        of, given = (tuple((Term(t.variable, t.world + self.do), s) for t, s in side) for side in self[:2])
        return Events(of, given)

    def node(self) -> Prob | Counterfactual:
        """The probability, as a formula's node."""
        names = [term.variable for term, _ in self.of + self.given] + [name for name, _ in self.do]
        if self.in_one_world and len(set(names)) == len(names):
            return prob(*self.slots())
        return counterfactual(*self.spread()[:2])

    def mean(self) -> Node:
        """The expectation of the one term in `of`, as a formula's node."""
        node = self.node()
        if isinstance(node, Prob):
            return Mean(node.given | node.do, self.of[0][0].variable, node.given, node.do)
        return counterfactual_mean(node.of[0][0], node.given)

    def slots(self) -> list[int]:
        """The values in `of`, in `given` and in `do`."""
        return [mask_of([slot for _, slot in side]) for side in self]


class Problem:
    def __init__(self, diagram: Diagram, query: Query, sources: Sources) -> None:
        self.diagram = diagram
        self.graph = graph = diagram.observed
        self.available = Available(tuple(dict.fromkeys(map(graph.mask, sources.experiments))), sources.every)
        settings: list[Setting] = []
        events: list[Event] = []
        terms: list[Term[Value]] = []
        for _, quantity in query.terms:
            settings += quantity.do
            if isinstance(quantity, Probability):
                events += quantity.events
            else:
                terms.append(quantity.term)
            events += quantity.given
        self.terms = subterms(terms + [term for term, _ in events])
        settings += [(name, to) for term in self.terms for name, to in term.world if not isinstance(to, Term)]
        stated = [(graph.index[name], value) for name, value in settings]
        stated += [(graph.index[term.variable], value) for term, value in events]
        self.scope = Scope(graph.names, diagram.symbols, stated)
        self.scope.treated = mask_of([variable for variable, _ in stated[: len(settings)]])
        self._converted: dict[Term[Value], Term[int]] = {}

    def events(self, quantity: Quantity) -> Events:
        """The quantity in slots. An expectation becomes the probability that its term has an unstated value."""
        slot, index = self.scope.slot, self.graph.index
        if isinstance(quantity, Probability):
            of = self._side(quantity.events)
        else:
            of = ((self._term(quantity.term), self.scope.index(index[quantity.term.variable], 0)),)
        do = tuple([(name, slot(index[name], value)) for name, value in quantity.do])
        return Events(of, self._side(quantity.given), do)

    def _side(self, events: Iterable[Event]) -> tuple[SlotEvent, ...]:
        return tuple([(self._term(term), self._slot(term.variable, value)) for term, value in events])

    def _slot(self, name: str, value: Value) -> int:
        return self.scope.slot(self.graph.index[name], value)

    def _term(self, term: Term[Value]) -> Term[int]:
        if term not in self._converted:
            world = [
                (name, self._term(to) if isinstance(to, Term) else self._slot(name, to)) for name, to in term.world
            ]
            self._converted[term] = Term(term.variable, tuple(world))
        return self._converted[term]
