"""The probabilities and expectations in a typed formula, and what the values in them stand for."""

from __future__ import annotations

from typing import NamedTuple

from causalwidgets.derivation.words import listed
from causalwidgets.expr.plain import VERSION, Plain
from causalwidgets.expr.text import constant_text
from causalwidgets.graph.diagram import Diagram
from causalwidgets.query import Event, Probability, Quantity, Query, Setting
from causalwidgets.syntax.names import shown, stems
from causalwidgets.syntax.queries import QueryReader
from causalwidgets.syntax.tokens import Tokens
from causalwidgets.variables import Constant, Symbol, Term, Value, subterms


class Factor(NamedTuple):
    """What one probability or expectation asks of the data."""

    place: tuple[int, int]  # its first and last token
    variables: frozenset[str]
    experiment: frozenset[str] | None  # the variables that it sets. None where no one experiment shows it.


def events_of(quantity: Quantity) -> list[tuple[Term[Value], Value | None]]:
    """The quantity's terms with `do` written into each, and their values. That of an expectation has none."""
    first = quantity.events if isinstance(quantity, Probability) else ((quantity.term, None),)
    return [(Term(term.variable, term.world + quantity.do), value) for term, value in (*first, *quantity.given)]


def stated_values(query: Query) -> dict[str, list[Value]]:
    """The values that the query gives each variable."""
    events = [event for _, quantity in query.terms for event in events_of(quantity)]
    pairs = [pair for term in subterms(term for term, _ in events) for pair in term.world]
    stated: dict[str, list[Value]] = {}
    for variable, value in dict.fromkeys([*pairs, *((term.variable, value) for term, value in events)]):
        if isinstance(value, Symbol | Constant):
            stated.setdefault(variable, []).append(value)
    return stated


class FactorReader(QueryReader):
    """Reads each factor as a query, and keeps it as a node of the plain form."""

    def __init__(self, tokens: Tokens, diagram: Diagram, query: Query) -> None:
        super().__init__(tokens, diagram)
        self.latent = frozenset()  # a formula may name them, though no data then give it
        self.asked = stated_values(query)
        self.bound: dict[str, tuple[str, Value]] = {}  # the variable and the meaning of each index, innermost last
        self.nodes: list[Plain] = []
        self.owners: dict[str, str] = {}
        self.factors: list[Factor] = []
        self._positions: dict[str, int] = {}
        for variable, values in self.asked.items():
            for value in values:
                if isinstance(value, Symbol):  # so that x_0 here is the query's x0
                    self.names.marked(variable, value.name.removeprefix(self.symbols[variable]), 0)

    def plain(self) -> None:
        """No short cut: a bare name's value depends on where it stands."""

    def observed(self, name: str, at: int) -> tuple[str, str]:
        """As in a query, but a name is refused where a printed formula could mean another variable by it."""
        variable, mark = super().observed(name, at)
        rivals = [other for stem in stems(name) if (other := self.names.owners.get(stem, variable)) != variable]
        if rivals and self.items[self.at] not in ("=", "["):
            advice = f"Write the variable and its value, as in {shown(variable)}={shown(self.symbols[variable])}."
            message = f"{shown(name)} could be a value of {shown(variable)} or of {shown(rivals[0])}. {advice}"
            raise self.tokens.error(message, at)
        return variable, mark

    def stated(self, variable: str, mark: str, start: int) -> Value:
        bare = not mark and self.items[self.at] != "=" and self.name(start) != self.symbols[variable]
        return self.meaning(variable, super().stated(variable, mark, start), start, bare)

    def bare_subscript(self, attached: str) -> Setting:
        variable, value = super().bare_subscript(attached)
        return variable, self.meaning(variable, value, self.at - 1)

    def meaning(self, variable: str, value: Value, at: int, bare: bool = False) -> Value:
        """An index of that name, or else the query's value, or else, for a bare variable, any index of it."""
        if isinstance(value, Constant):
            return value
        if value.name in self.bound:
            return self.bound[value.name][1]
        asked = self.asked.get(variable, [])
        if value.name != self.symbols[variable] or value in asked:
            return value
        if len(asked) == 1:
            return asked[0]
        if bare and (indices := [index for owner, index in self.bound.values() if owner == variable]):
            return indices[-1]
        if asked:
            name = shown(variable)
            choices = [f"{name}={shown(v.name) if isinstance(v, Symbol) else constant_text(v)}" for v in asked]
            raise self.tokens.error(f"The query gives {name} several values. Write {listed(choices, 'or')}.", at)
        return value

    def bind(self, variable: str, symbol: Symbol, value: Value) -> None:
        self.bound = {name: meant for name, meant in self.bound.items() if name != symbol.name}
        self.bound[symbol.name] = variable, value

    def quantities(self) -> int:
        """A probability, or an expectation of a sum of terms."""
        start, self.summands = self.at, 0
        terms = self.operand(0).terms
        return self.added([(sign, self._quantity(quantity, (start, self.at - 1))) for sign, quantity in terms])

    def _quantity(self, quantity: Quantity, place: tuple[int, int]) -> int:
        events = events_of(quantity)
        terms = [term for term, _ in events]
        world = dict(terms[0].world)
        settings = [(name, to) for name, to in world.items() if not isinstance(to, Term)]
        one_world = len(settings) == len(world) and all(dict(term.world) == world for term in terms)
        variables = frozenset(name for term in subterms(terms) for name in (term.variable, *dict(term.world)))
        self.factors.append(Factor(place, variables, frozenset(world) if one_world else None))
        valued = [(term, value) for term, value in events if value is not None]
        cut = len(valued) - len(quantity.given)
        of, given = valued[:cut], valued[cut:]
        if one_world and len(variables) == len(terms) + len(world):
            head = {"op": "p", "of": self._values(of)} if of else {"op": "mean", "variable": terms[0].variable}
            do = {name: self.datum(name, to) for name, to in settings}
            return self.node(**head, given=self._values(given), do=do)
        if of:
            return self.node(op="counterfactual", of=self._events(of), given=self._events(given))
        return self.node(op="expectation", term=self._term(terms[0]), given=self._events(given))

    def _values(self, events: list[Event]) -> Plain:
        return {term.variable: self.datum(term.variable, value) for term, value in events}

    def _events(self, events: list[Event]) -> list[list[str | Plain]]:
        return [[self._term(term), self.datum(term.variable, value)] for term, value in events]

    def _term(self, term: Term[Value]) -> Plain:
        world = {name: self._term(to) if isinstance(to, Term) else self.datum(name, to) for name, to in term.world}
        return {"variable": term.variable, "world": world}

    def datum(self, variable: str, value: Value) -> str | Plain:
        """A value in the plain form."""
        if isinstance(value, Constant):
            return {"value": value.value}
        self.owners[value.name] = variable
        return value.name

    def node(self, **node: object) -> int:
        """The position of a node, which is stored once."""
        position = self._positions.setdefault(repr(node), len(self.nodes))
        if position == len(self.nodes):
            self.nodes.append(node)
        return position

    def joined(self, op: str, args: list[int]) -> int:
        return args[0] if len(args) == 1 else self.node(op=op, args=args)

    def added(self, terms: list[tuple[int, int]]) -> int:
        """The sum of the nodes, each with its sign."""
        args = [
            at if sign > 0 else self.joined("product", [self.node(op="number", value=-1), at]) for sign, at in terms
        ]
        return self.joined("add", args)

    def finish(self, root: int) -> Plain:
        """The plain form of what has been read. The next formula starts afresh."""
        plain = {"version": VERSION, "root": root, "symbols": self.owners, "nodes": self.nodes}
        self.nodes, self.owners, self._positions, self.factors = [], {}, {}, []
        return plain
