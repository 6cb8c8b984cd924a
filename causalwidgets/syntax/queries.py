"""Queries, such as `P(Y | do(X), Z)`. Each method's docstring is its rule of the grammar."""

from __future__ import annotations

from causalwidgets.graph.diagram import Diagram
from causalwidgets.query import Event, Expectation, Probability, Quantity, Query
from causalwidgets.syntax.effects import EffectReader
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.terms import DO, EXAMPLE
from causalwidgets.syntax.tokens import BRACKETS, END, SIGNS, Tokens, is_word
from causalwidgets.variables import Term, Value

MAX_SUMMANDS = 200
PROBABILITY = ("P", "p", "Pr", "pr", "ℙ", "𝑃")
EXPECTATION = ("E", "e", "𝔼", "𝐸")


def parse_query(tokens: Tokens, diagram: Diagram) -> Query:
    """Read tokens that hold one query and no line break."""
    return QueryReader(tokens, diagram).query()


class QueryReader(EffectReader):
    do: dict[str, Value]  # the settings that cover the quantity being read
    summands = 0

    def query(self) -> Query:
        """query = sum { ";" }"""
        query = self.sum(0)
        while self.take(";"):
            pass
        if self.items[self.at] != END:
            raise self.tokens.expected("the end of the query", self.at)
        return query

    def sum(self, depth: int) -> Query:
        """sum = [ sign ] operand { sign operand }"""
        sign = self.sign()
        operand = self.operand(depth)
        if sign == 1 and self.items[self.at] not in SIGNS:
            return operand
        terms = [(sign * inner, quantity) for inner, quantity in operand.terms]
        while self.items[self.at] in SIGNS:
            sign = self.sign()
            terms += [(sign * inner, quantity) for inner, quantity in self.operand(depth).terms]
        return Query(tuple(terms))

    def sign(self) -> int:
        token = self.items[self.at]
        self.at += token in SIGNS
        return SIGNS.get(token, 1)

    def operand(self, depth: int) -> Query:
        """operand = ( "P" | "E" ) [ subscript ] ( probability | expectation ) | named | "(" sum ")" """
        start = self.at
        token = self.items[start]
        if token == "(":
            self.deepen(depth, "Brackets")
            query = self.sum(depth + 1)
            self.close(start, '"+", "-" or ")"')
            return query
        self.count()
        head, underscore, attached = token.partition("_")
        if head not in PROBABILITY and head not in EXPECTATION:
            if is_word(token) and self.items[start + 1] == "(":
                return self.named()
            raise self.tokens.expected(f"a query such as {EXAMPLE}", start)
        self.at += 1
        self.do = {}
        if underscore:
            if self.items[self.at] == "{" and not attached:
                self.interventions()
            else:
                self.do.update([self.bare_subscript(attached)])
        return Query(((1, self.probability()),) if head in PROBABILITY else self.expectation())

    def count(self) -> None:
        self.summands += 1
        if self.summands > MAX_SUMMANDS:
            raise self.tokens.error(f"This term is past the limit of {MAX_SUMMANDS} in a sum.", self.at)

    def probability(self) -> Probability:
        """probability = "(" event { "," event } conditions ")" """
        opening = self.at
        if not self.take("("):
            raise self.tokens.expected('"("', opening)
        events: list[Event] = []
        while not events or self.take(","):
            if self.items[self.at] in DO and self.items[self.at + 1] == "(":
                raise self.tokens.error(f'do(...) belongs after the "|", as in {EXAMPLE}.', self.at)
            events.append(self.event())
        given = self.conditions(opening, '","')
        return Probability(tuple(events), given, tuple(self.do.items()))

    def expectation(self) -> tuple[tuple[int, Quantity], ...]:
        """expectation = "[" terms conditions "]" | "(" terms conditions ")" """
        opening = self.at
        if not (self.take("[") or self.take("(")):
            raise self.tokens.expected('"["', opening)
        terms = self.terms(0)
        given = self.conditions(opening, '"+", "-"')
        return tuple((sign, Expectation(term, given, tuple(self.do.items()))) for sign, term in terms)

    def terms(self, depth: int) -> list[tuple[int, Term[Value]]]:
        """terms = [ sign ] summand { sign summand };  summand = term | "(" terms ")" """
        found: list[tuple[int, Term[Value]]] = []
        while not found or self.items[self.at] in SIGNS:
            if found:
                self.count()
            sign = self.sign()
            start = self.at
            if self.items[start] == "(":
                self.deepen(depth, "Brackets")
                found += [(sign * inner, term) for inner, term in self.terms(depth + 1)]
                self.close(start, '"+", "-" or ")"')
                continue
            self.split_at_minus()
            term, mark = self.term(0)
            if mark or self.items[self.at] == "=":
                advice = "For the chance of one value, use P(...)."
                raise self.tokens.error(
                    f"An expectation is of a variable, not of a value. {advice}", start, self.at - 1
                )
            found.append((sign, term))
        return found

    def split_at_minus(self) -> None:
        """Make `Y_x-Y` three tokens, unless the graph's names hold the hyphen."""
        at = self.at
        token = self.items[at]
        if "-" in token and is_word(token) and not self.names.reads(token, at):
            for cut in range(len(token) - 1, 0, -1):
                if token[cut] == "-" and self.names.reads(token[:cut], at):
                    self.tokens.replace(at, [token[:cut], "-", token[cut + 1 :]])
                    return

    def conditions(self, opening: int, otherwise: str) -> tuple[Event, ...]:
        """conditions = [ "|" condition { "," condition } ];  condition = event | "do" interventions"""
        items = self.items
        closing = BRACKETS[items[opening]]
        given: list[Event] = []
        expected = f'{otherwise}, "|" or "{closing}"'
        if self.take("|"):
            expected = f'"," or "{closing}"'
            while True:
                if items[self.at] in DO and items[self.at + 1] == "(":
                    self.at += 1
                    self.interventions()
                else:
                    given.append(self.event())
                if not self.take(","):
                    break
        self.close(opening, expected)
        for variable, place in self.outer_settings:
            if variable in self.do:
                message = f"{shown(variable)} is set twice: here, and by do(...), which covers every term."
                raise self.tokens.error(message, *place)
        self.outer_settings.clear()
        return tuple(given)

    def interventions(self) -> None:
        """interventions = assignment { "," assignment }, read with the brackets around it"""
        items, opening = self.items, self.at
        while True:
            start = self.at = self.at + 1
            self.put(self.do, *self.assignment(), start)
            if items[self.at] != ",":
                break
        self.close(opening, f'"," or "{BRACKETS[items[opening]]}"')
