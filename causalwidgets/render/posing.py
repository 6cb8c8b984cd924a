"""A problem as plain data, from which a fresh kernel can pose it again.

It is one JSON string, which the browser hands back unread: JavaScript would turn 1.0 into 1, and round long integers.
"""

from __future__ import annotations

import json
from typing import Any

from causalwidgets.derivation.rules import RULES
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import Answer
from causalwidgets.query import Event, Expectation, Name, Probability, Quantity, Query, Sources
from causalwidgets.variables import Constant, Symbol, Term, Value

Data = dict[str, Any]


def problem_text(answer: Answer) -> str:
    return json.dumps(problem_data(answer), separators=(",", ":"))


def pose(text: str) -> Answer:
    return read_problem(json.loads(text))


def diagram_data(diagram: Diagram) -> Data:
    index = {name: number for number, name in enumerate(diagram.nodes)}
    return {
        "nodes": diagram.nodes,
        "directed": [(index[a], index[b]) for a, b in diagram.directed],
        "bidirected": [(index[a], index[b]) for a, b in diagram.bidirected],
        "latent": diagram.latent,
        "positions": diagram.positions,
        "exposures": diagram.exposures,
        "outcomes": diagram.outcomes,
    }


def problem_data(answer: Answer) -> Data:
    writer = _Writer()
    return diagram_data(answer.diagram) | {
        "query": writer.query(answer.query),
        "terms": writer.terms,
        "experiments": answer.sources.experiments,
        "every": answer.sources.every,
        "method": answer.method,
    }


def read_diagram(data: Data) -> Diagram:
    """Like `read_problem`, this raises a `ValueError`, `TypeError`, `LookupError` or `AttributeError` for damage."""
    nodes = _names(data["nodes"])
    known, at = set(nodes), dict(enumerate(nodes))
    _require(len(known) == len(nodes), "a node is listed twice")
    directed, bidirected = ([(at[a], at[b]) for a, b in data[kind]] for kind in ("directed", "bidirected"))
    latent, exposures, outcomes = (_names(data[mark], known) for mark in ("latent", "exposures", "outcomes"))
    positions = {name: (float(x), float(y)) for name, (x, y) in data["positions"].items()}
    return Diagram(directed, bidirected, nodes, latent, positions=positions, exposures=exposures, outcomes=outcomes)


def read_problem(data: Data) -> Answer:
    diagram = read_diagram(data)
    known = set(diagram.nodes) - set(diagram.latent)
    _require(isinstance(data["every"], bool), '"every" is neither true nor false')
    sources = Sources(tuple(_names(names, known) for names in data["experiments"]), data["every"])
    return Answer(diagram, _Reader(data["terms"], known).query(data["query"]), sources, data["method"])


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def _names(names: Any, known: set[str] | None = None) -> tuple[str, ...]:
    _require(isinstance(names, list), f"{names!r:.40} is not a list of names")
    for name in names:
        _require(isinstance(name, str) and name and (known is None or name in known), f"{name!r:.40} is no variable")
    return tuple(names)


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
    def __init__(self, terms: list[Any], known: set[str]) -> None:
        self._terms: list[Term[Value]] = []
        for variable, world in terms:
            _names([variable, *(name for name, _ in world)], known)
            settings = tuple((name, self._terms[to] if isinstance(to, int) else _value(to)) for name, to in world)
            self._terms.append(Term(variable, settings))

    def query(self, data: Data) -> Query:
        terms = tuple((sign, self._quantity(quantity)) for sign, quantity in data["sum"])
        _require(terms and all(sign in (1, -1) for sign, _ in terms), "the query is not a sum of terms")
        name = None if data["name"] is None else Name(*_names(data["name"]))
        _require(name is None or name.rule in RULES, "the query's named effect is unknown")
        return Query(terms, name, tuple(map(self.query, data["parts"])))

    def _quantity(self, data: Data) -> Quantity:
        given, do = self._events(data["given"]), tuple((name, _value(to)) for name, to in data["do"])
        if "of" in data:
            _require(data["of"], "a probability has no event")
            return Probability(self._events(data["of"]), given, do)
        return Expectation(self._terms[data["mean"]], given, do)

    def _events(self, events: list[Any]) -> tuple[Event, ...]:
        return tuple((self._terms[term], _value(value)) for term, value in events)


def _value(data: Any) -> Value:
    match data:
        case str() if data:
            return Symbol(data)
        case [int() | float() | str() as value]:
            return Constant(value)
    raise ValueError(f"{data!r:.40} is not a value")
