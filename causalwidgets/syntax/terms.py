"""Variables, their values, and counterfactual terms. Each method's docstring is its rule of the grammar."""

from __future__ import annotations

import math
import re

from causalwidgets.errors import CausalError
from causalwidgets.graph.diagram import Diagram
from causalwidgets.syntax.names import Names, needs_quotes, shown
from causalwidgets.syntax.tokens import BRACKETS, Tokens, clip, is_quoted, is_word, tidy
from causalwidgets.variables import Constant, Value

EXAMPLE = "P(Y | do(X))"
MAX_DIGITS = 100
DO = ("do", "Do", "DO", "𝑑𝑜")

_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_TRUTH = {"true": 1, "false": 0}


class TermReader:
    def __init__(self, tokens: Tokens, diagram: Diagram) -> None:
        self.tokens = tokens
        self.items = tokens.items
        self.at = 0
        self.names = Names(tokens, diagram)
        self.symbols = diagram.symbols
        self.latent = frozenset(diagram.latent)

    def take_word(self, word: str) -> bool:
        found = self.items[self.at].lower() == word
        self.at += found
        return found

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
        if is_word(items[at]) and is_word(items[at - 1]):
            first, last = tokens.words(at)
            if " ".join(items[first : last + 1]) in self.symbols:
                return needs_quotes(tokens, first, last)
        return tokens.expected(expected, at)
