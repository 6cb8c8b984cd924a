"""Queries, such as `P(Y | do(X), Z)`. Each method's docstring is its rule of the grammar."""

from __future__ import annotations

import math
import re

from causalwidgets.errors import CausalError
from causalwidgets.graph.diagram import Diagram
from causalwidgets.query import Event, Probability, Query
from causalwidgets.syntax.names import Names, needs_quotes, shown
from causalwidgets.syntax.tokens import BRACKETS, END, Tokens, clip, is_name, is_quoted, is_word, tidy
from causalwidgets.variables import Constant, Symbol, Term, Value

EXAMPLE = "P(Y | do(X))"
MAX_DIGITS = 100

_HEADS = ("P", "p", "Pr", "pr", "ℙ", "𝑃")
_DO = ("do", "Do", "DO", "𝑑𝑜")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_TRUTH = {"true": 1, "false": 0}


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


class _Parser:
    def __init__(self, tokens: Tokens, diagram: Diagram) -> None:
        self.tokens = tokens
        self.items = tokens.items
        self.at = 0
        self.names = Names(tokens, diagram)
        self.symbols = diagram.symbols
        self.latent = frozenset(diagram.latent)
        self.do: dict[str, Value] = {}

    def query(self) -> Query:
        """query = probability { ";" }"""
        query = self.probability()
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
            if items[self.at] in _DO and items[self.at + 1] == "(":
                if not evidence:
                    raise self.tokens.error(f'do(...) belongs after the "|", as in {EXAMPLE}.', self.at)
                self.at += 1
                self.settings()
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
            if variable in _DO and (is_name(self.items[at + 1]) or self.items[at + 1] in ("[", "{")):
                raise self.tokens.error(f"do takes round brackets, as in {EXAMPLE}.", at, at + 1)
            variable, primes = self.observed(self.tokens.name(at), at)
        if self.items[at + 1] != "=":
            self.at = at + 1
            return variable, Symbol(self.symbols[variable] + primes)
        if primes:
            raise self.tokens.error(f"A primed symbol is already a value. Write {shown(variable)}= instead.", at)
        self.at = at + 2
        return variable, self.value(variable)

    def observed(self, name: str, at: int) -> tuple[str, str]:
        variable, primes = self.names.resolve(name, at)
        if variable in self.latent:
            raise self.tokens.error(f"{shown(variable)} is latent. A query can name only measured variables.", at)
        return variable, primes

    def value(self, variable: str) -> Value:
        """value = string | [ "-" | "+" ] number | "true" | "false" | symbol"""
        tokens, first = self.tokens, self.at
        if is_quoted(self.items[first]):
            self.at += 1
            return Constant(tidy(tokens.string(first)))
        last = self.at = first + (self.items[first] in ("-", "+", "--"))  # a minus often arrives as an en dash
        if not is_word(self.items[last]):
            raise self.unexpected('a value, such as 1 or "drug"')
        self.at += 1
        word = "".join(self.items[first : last + 1]).replace("--", "-")
        if len(word) <= MAX_DIGITS and _NUMBER.fullmatch(word) and math.isfinite(number := float(word)):
            return Constant(int(word) if word.lstrip("+-").isdigit() else number)
        if word.lower() in _TRUTH:
            return Constant(_TRUTH[word.lower()])
        if (symbol := self.names.symbol(variable, word, last)) is not None:
            return symbol
        name = shown(variable)
        advice = f'Write {name}="{clip(word)}" for a label, or {name} alone for any value.'
        raise tokens.error(f"Cannot read {clip(word)} as a value. {advice}", first, last)

    def take(self, token: str) -> bool:
        found = self.items[self.at] == token
        self.at += found
        return found

    def close(self, opening: int, expected: str) -> None:
        if not self.take(BRACKETS[self.items[opening]]):
            self.tokens.closing(opening)
            raise self.unexpected(expected)

    def unexpected(self, expected: str) -> CausalError:
        tokens, items, at = self.tokens, self.items, self.at
        if items[at] == END:
            query_end(tokens, 0)  # raises for the bracket that is missing
        if items[at] == "[" and is_name(items[at - 1]):
            return tokens.error(f"Counterfactual terms are not supported. Write an effect as {EXAMPLE}.", at)
        if is_word(items[at]) and is_word(items[at - 1]):
            first, last = tokens.words(at)
            if " ".join(items[first : last + 1]) in self.symbols:
                return needs_quotes(tokens, first, last)
        return tokens.expected(expected, at)
