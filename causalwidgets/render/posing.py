"""A problem as plain data, from which a fresh kernel can pose it again.

It is one JSON string, which the browser hands back unread: JavaScript would turn 1.0 into 1, and round long integers.
"""

from __future__ import annotations

import json
from typing import Any

from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import Answer
from causalwidgets.query import Event, Expectation, Name, Probability, Quantity, Query, Sources
from causalwidgets.variables import Constant, Symbol, Term, Value

Data = dict[str, Any]


def problem_text(answer: Answer) -> str:
    diagram = answer.diagram
    index = {name: number for number, name in enumerate(diagram.nodes)}
    writer = _Writer()
    problem = {
        "nodes": diagram.nodes,
        "directed": [(index[a], index[b]) for a, b in diagram.directed],
        "bidirected": [(index[a], index[b]) for a, b in diagram.bidirected],
        "latent": diagram.latent,
        "positions": diagram.positions,
        "query": writer.query(answer.query),
        "terms": writer.terms,
        "experiments": answer.sources.experiments,
        "every": answer.sources.every,
        "method": answer.method,
    }
    return json.dumps(problem, separators=(",", ":"))


def pose(text: str) -> Answer:
    problem = json.loads(text)
    nodes = problem["nodes"]
    directed, bidirected = ([(nodes[a], nodes[b]) for a, b in problem[kind]] for kind in ("directed", "bidirected"))
    positions = {name: (float(x), float(y)) for name, (x, y) in problem["positions"].items()}
    return Answer(
        Diagram(directed, bidirected, nodes, problem["latent"], positions=positions),
        _Reader(problem["terms"]).query(problem["query"]),
        Sources(tuple(map(tuple, problem["experiments"])), problem["every"]),
        problem["method"],
    )


class _Writer:
    """A symbol is its name, a constant is in a list, and a term is its place in `terms`, where inner ones are first."""

    def __init__(self) -> None:
        self.terms: list[object] = []
        self._places: dict[Term[Value], int] = {}

    def query(self, query: Query) -> Data:
        return {
            "sum": [(sign, self._quantity(quantity)) for sign, quantity in query.terms],
            "name": query.name and (query.name.label, query.name.rule, query.name.reading),
            "parts": [self.query(part) for part in query.parts],
        }

    def _quantity(self, quantity: Quantity) -> Data:
        data: Data = {
            "given": self._events(quantity.given),
            "do": [(name, self._value(to)) for name, to in quantity.do],
        }
        if isinstance(quantity, Probability):
            return data | {"of": self._events(quantity.events)}
        return data | {"mean": self._value(quantity.term)}

    def _events(self, events: tuple[Event, ...]) -> list[object]:
        return [(self._value(term), self._value(value)) for term, value in events]

    def _value(self, value: Value | Term[Value]) -> object:
        if not isinstance(value, Term):
            return value.name if isinstance(value, Symbol) else [value.value]
        if value not in self._places:
            world = [(name, self._value(to)) for name, to in value.world]
            self._places[value] = len(self.terms)
            self.terms.append((value.variable, world))
        return self._places[value]


class _Reader:
    def __init__(self, terms: list[Any]) -> None:
        self._terms: list[Term[Value]] = []
        for variable, world in terms:
            settings = tuple((name, self._terms[to] if isinstance(to, int) else _value(to)) for name, to in world)
            self._terms.append(Term(variable, settings))

    def query(self, data: Data) -> Query:
        terms = tuple((sign, self._quantity(quantity)) for sign, quantity in data["sum"])
        return Query(terms, data["name"] and Name(*data["name"]), tuple(map(self.query, data["parts"])))

    def _quantity(self, data: Data) -> Quantity:
        given, do = self._events(data["given"]), tuple((name, _value(to)) for name, to in data["do"])
        if "of" in data:
            return Probability(self._events(data["of"]), given, do)
        return Expectation(self._terms[data["mean"]], given, do)

    def _events(self, events: list[Any]) -> tuple[Event, ...]:
        return tuple((self._terms[term], _value(value)) for term, value in events)


def _value(data: Any) -> Value:
    return Symbol(data) if isinstance(data, str) else Constant(*data)
