"""Queries, such as `P(Y | do(X), Z)`. Each method's docstring is its rule of the grammar."""

from __future__ import annotations

from causalwidgets.graph.diagram import Diagram
from causalwidgets.query import Event, Probability, Query
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.terms import DO, EXAMPLE, TermReader
from causalwidgets.syntax.tokens import BRACKETS, END, Tokens, is_name, is_quoted
from causalwidgets.variables import Symbol, Term, Value

_HEADS = ("P", "p", "Pr", "pr", "ℙ", "𝑃")


def query_end(tokens: Tokens, start: int) -> int | None:
    """The token after the query that begins at `start`, found without the graph. None if no query begins there."""
    items = tokens.items
    head, underscore, subscript = items[start].partition("_")
    if head not in _HEADS:
        return None
    at = start + 1
    if underscore and not subscript:
        at = tokens.closing(at) + 1 if items[at] == "{" else at + is_quoted(items[at])
    return tokens.closing(at) + 1 if items[at] == "(" else None


def parse_query(tokens: Tokens, diagram: Diagram) -> Query:
    """Read tokens that hold one query and no line break."""
    return _Parser(tokens, diagram).query()


class _Parser(TermReader):
    def __init__(self, tokens: Tokens, diagram: Diagram) -> None:
        super().__init__(tokens, diagram)
        self.do: dict[str, Value] = {}

    def query(self) -> Query:
        """query = probability { ";" }"""
        query = Query(((1, self.probability()),))
        while self.take(";"):
            pass
        if self.items[self.at] != END:
            raise self.tokens.expected("the end of the query", self.at)
        return query

    def probability(self) -> Probability:
        """probability = "P" [ "_" subscript ] "(" events [ "|" events ] ")" """
        head, underscore, subscript = self.items[self.at].partition("_")
        if head not in _HEADS:
            raise self.tokens.expected(f"a query such as {EXAMPLE}", self.at)
        self.at += 1
        if underscore:
            self.subscript(subscript)
        opening = self.at
        if not self.take("("):
            raise self.tokens.expected('"("', opening)
        events = self.events(evidence=False)
        if self.take("|"):
            given = self.events(evidence=True)
            self.close(opening, '"," or ")"')
        else:
            given = ()
            self.close(opening, '",", "|" or ")"')
        return Probability(events, given, tuple(self.do.items()))

    def subscript(self, attached: str) -> None:
        """subscript = name | "{" settings "}". A bare name is `attached`: it came in one token with the P."""
        if self.items[self.at] == "{" and not attached:
            self.settings()
            return
        if not attached:
            attached = self.tokens.name(self.at)
            self.at += 1
        variable, primes = self.observed(attached, self.at - 1)
        self.do[variable] = Symbol(self.symbols[variable] + primes)

    def events(self, evidence: bool) -> tuple[Event, ...]:
        """events = event { "," event };  event = assignment | "do" "(" settings ")" """
        items = self.items
        found: list[Event] = []
        while True:
            if items[self.at] in DO and items[self.at + 1] == "(":
                if not evidence:
                    raise self.tokens.error(f'do(...) belongs after the "|", as in {EXAMPLE}.', self.at)
                self.at += 1
                self.settings()
            else:
                if items[self.at + 1] == "[":
                    term = self.term()
                    found.append(
                        (term, self.value(term.variable) if self.take("=") else Symbol(self.symbols[term.variable]))
                    )
                else:
                    variable, value = self.assignment()
                    found.append((Term(variable), value))
            if not self.take(","):
                return tuple(found)

    def settings(self) -> None:
        """settings = assignment { "," assignment }, read with the brackets around it"""
        items, do = self.items, self.do
        opening = self.at
        while True:
            start = self.at = self.at + 1
            variable, value = self.assignment()
            if variable in do:
                raise self.tokens.error(f"{shown(variable)} is set twice. Give it one value.", start, self.at - 1)
            do[variable] = value
            if items[self.at] != ",":
                break
        self.close(opening, f'"," or "{BRACKETS[items[opening]]}"')

    def assignment(self) -> tuple[str, Value]:
        """assignment = name [ "=" value ]"""
        at = self.at
        variable, primes = self.items[at], ""
        if not (variable in self.symbols and variable[0].isalnum()) or variable in self.latent:
            if variable == END:
                raise self.unexpected("a variable's name")
            if variable in DO and (is_name(self.items[at + 1]) or self.items[at + 1] in ("[", "{")):
                raise self.tokens.error(f"do takes round brackets, as in {EXAMPLE}.", at, at + 1)
            variable, primes = self.observed(self.tokens.name(at), at)
        if self.items[at + 1] != "=":
            self.at = at + 1
            return variable, Symbol(self.symbols[variable] + primes)
        if primes:
            raise self.tokens.error(f"A primed symbol is already a value. Write {shown(variable)}= instead.", at)
        self.at = at + 2
        return variable, self.value(variable)

    def term(self) -> Term[Value]:
        variable = self.observed(self.tokens.name(self.at), self.at)[0]
        self.at += 1
        opening = self.at
        world: list[tuple[str, Value | Term[Value]]] = []
        if self.take("["):
            while not world or self.take(","):
                if self.items[self.at + 1] == "=" and self.items[self.at + 2] == self.items[self.at]:
                    self.at += 2
                    inner = self.term()
                    world.append((inner.variable, inner))
                else:
                    world.append(self.assignment())
            self.close(opening, '"," or "]"')
        return Term(variable, tuple(world))
