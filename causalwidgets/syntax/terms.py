"""Variables, their values, and counterfactual terms. Each method's docstring is its rule of the grammar."""

from __future__ import annotations

import math
import re
from typing import TypeVar

from causalwidgets.errors import CausalError
from causalwidgets.graph.diagram import Diagram
from causalwidgets.query import MAX_NESTING, Event, Setting
from causalwidgets.syntax.names import Names, needs_quotes, shown
from causalwidgets.syntax.tokens import BRACKETS, END, SIGNS, Tokens, clip, is_name, is_quoted, is_word, tidy
from causalwidgets.variables import Constant, Symbol, Term, Value

EXAMPLE = "P(Y | do(X))"
MAX_DIGITS = 100
DO = ("do", "Do", "DO", "𝑑𝑜")

_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_TRUTH = {"true": 1, "false": 0}

_AFTER = frozenset(",|)")
T = TypeVar("T")


class TermReader:
    def __init__(self, tokens: Tokens, diagram: Diagram) -> None:
        self.tokens = tokens
        self.items = tokens.items
        self.at = 0
        self.names = Names(tokens, diagram)
        self.symbols = diagram.symbols
        self.diagram = diagram
        self.latent = frozenset(diagram.latent)
        self.outer_settings: list[tuple[str, tuple[int, int]]] = []  # what the outermost terms set, and where

    def event(self) -> Event:
        """event = term [ "=" value ]"""
        start = self.at
        if symbol := self.plain():
            return Term(self.items[start]), symbol
        term, mark = self.term(0)
        return term, self.stated(term.variable, mark, start)

    def assignment(self) -> Setting:
        """assignment = name [ "=" value ]"""
        start = self.at
        if symbol := self.plain():
            return self.items[start], symbol
        term, mark = self.term(0)
        if term.world:
            advice = "To set a variable to a response, use a term, as in Y[M=M[X=0]]."
            raise self.tokens.error(f"Only a variable and its value can stand here. {advice}", start, self.at - 1)
        return term.variable, self.stated(term.variable, mark, start)

    def plain(self) -> Symbol | None:
        """Take the commonest case, a measured variable's exact name on its own, and give its symbol."""
        name = self.items[self.at]
        if name in self.symbols and name[0].isalnum() and name not in self.latent and self.items[self.at + 1] in _AFTER:
            self.at += 1
            return Symbol(self.symbols[name])
        return None

    def stated(self, variable: str, mark: str, start: int) -> Value:
        """The value after "=", or else the symbol that the name at `start` spells."""
        if self.items[self.at] != "=":
            return self.names.marked(variable, mark, start)
        if mark:
            raise self.tokens.error(f"This symbol is already a value. Write {shown(variable)}= instead.", start)
        self.at += 1
        return self.value(variable)

    def term(self, depth: int) -> tuple[Term[Value], str]:
        """term = name [ "[" settings "]" | "_" "{" settings "}" | "_" name ]. Also returns the mark, as in y0."""
        items, start = self.items, self.at
        variable, mark, subscript = self.head()
        if subscript is None and items[self.at][:1] == "_" and is_quoted(items[start]):
            subscript = items[self.at][1:]
            self.at += 1
        if (subscript is None and items[self.at] == "[") or (subscript == "" and items[self.at] == "{"):
            return Term(variable, self.settings(depth)), mark
        if subscript is None:
            return Term(variable), mark
        setting = self.bare_subscript(subscript)
        if not depth:
            self.outer_settings.append((setting[0], (start, self.at - 1)))
        return Term(variable, (setting,)), mark

    def head(self) -> tuple[str, str, str | None]:
        """The variable that a term is about, its mark, and any subscript that came in the same token."""
        items, at = self.items, self.at
        token, subscript = items[at], None
        if token in DO and (is_name(items[at + 1]) or items[at + 1] in ("[", "{")) and token not in self.symbols:
            raise self.tokens.error(f"do takes round brackets, as in {EXAMPLE}.", at, at + 1)
        name = self.name(at)
        if is_word(token) and "_" in token:
            if number := self.braced_number(at):
                name += number
                self.at += 3
            elif token.endswith("_") and items[at + 1] == "{":
                name, subscript = token[:-1], ""
            elif self.names.lookup(token, at) is None:
                name, subscript = self.names.split(token, at) or (token, None)
        self.at += 1
        return *self.observed(name, at), subscript

    def braced_number(self, at: int) -> str:
        """The 0 of `x_{0}`, unless a variable has that name."""
        match self.items[at : at + 4]:
            case [name, "{", number, "}"] if name.endswith("_") and number.isdigit() and number not in self.symbols:
                return number
        return ""

    def bare_subscript(self, attached: str) -> Setting:
        """A subscript without braces. A bare name is `attached`: it came in one token with the underscore."""
        if not attached:
            attached = self.name(self.at)
            self.at += 1
        variable, mark = self.observed(attached, self.at - 1)
        return variable, self.names.marked(variable, mark, self.at - 1)

    def settings(self, depth: int) -> tuple[tuple[str, Value | Term[Value]], ...]:
        """settings = setting { "," setting }, read with the brackets around it"""
        opening = self.at
        self.deepen(depth, "Terms")
        world: dict[str, Value | Term[Value]] = {}
        while not world or self.take(","):
            start = self.at
            variable, to = self.setting(depth + 1)
            self.put(world, variable, to, start)
            if not depth:
                self.outer_settings.append((variable, (start, self.at - 1)))
        self.close(opening, f'"," or "{BRACKETS[self.items[opening]]}"')
        return tuple(world.items())

    def setting(self, depth: int) -> tuple[str, Value | Term[Value]]:
        """setting = name [ "=" ( value | term ) ] | term"""
        start = self.at
        term, mark = self.term(depth)
        variable = term.variable
        if not term.world:
            if mark or self.items[self.at] != "=" or not self.begins_response(variable, self.at + 1):
                return variable, self.stated(variable, mark, start)
            self.at += 1
            term, mark = self.term(depth)
        if term.variable != variable:
            name, other = shown(variable), shown(term.variable)
            message = f"{name} can be set to a value or to its own response, but not to a response of {other}."
            raise self.tokens.error(message, start, self.at - 1)
        if mark or self.items[self.at] == "=":
            message = "An inner term takes no value: it stands for whatever the variable would be."
            raise self.tokens.error(message, start, self.at - 1)
        return variable, term

    def begins_response(self, variable: str, at: int) -> bool:
        """Whether what follows `variable=` in a term is a term, and not a value."""
        token = self.items[at]
        if not is_name(token):
            return False
        after = self.items[at + 1]
        if after == "[" or (after == "{" and not self.braced_number(at)) or after[:1] == "_":
            return True
        if is_quoted(token):
            return token == self.items[at - 2]
        if _NUMBER.fullmatch(token) or token.lower() in _TRUTH or after == "{":
            return False
        if token == variable:
            return True
        if self.names.symbol(variable, token, at) is not None:
            return False
        return token in self.symbols or (self.names.lookup(token, at) is None and self.names.reads(token, at))

    def put(self, settings: dict[str, T], variable: str, to: T, start: int) -> None:
        """Add the setting that was read from `start` on."""
        if variable in settings:
            raise self.tokens.error(f"{shown(variable)} is set twice. Give it one value.", start, self.at - 1)
        settings[variable] = to

    def deepen(self, depth: int, what: str) -> None:
        """Go past an opening bracket."""
        if depth >= MAX_NESTING:
            raise self.tokens.error(f"{what} are nested too deeply. The limit is {MAX_NESTING} levels.", self.at)
        self.at += 1

    def name(self, at: int) -> str:
        if self.items[at] == END:
            raise self.unexpected("a variable's name")
        return self.tokens.name(at)

    def take_word(self, word: str) -> bool:
        found = self.items[self.at].lower() == word
        self.at += found
        return found

    def observed(self, name: str, at: int) -> tuple[str, str]:
        variable, mark = self.names.resolve(name, at)
        if variable in self.latent:
            raise self.tokens.error(f"{shown(variable)} is latent. A query can name only measured variables.", at)
        return variable, mark

    def value(self, variable: str) -> Value:
        """value = string | [ "-" | "+" ] number | "true" | "false" | symbol"""
        tokens, first = self.tokens, self.at
        if is_quoted(self.items[first]):
            self.at += 1
            return Constant(tidy(tokens.string(first)))
        last = self.at = first + (self.items[first] in SIGNS)
        if not is_word(self.items[last]):
            raise self.unexpected('a value, such as 1 or "drug"')
        self.at += 1
        word = "".join(self.items[first : last + 1]).replace("--", "-")
        if index := self.braced_number(last):
            word += index
            self.at += 3
        if len(word) <= MAX_DIGITS and _NUMBER.fullmatch(word) and math.isfinite(number := float(word)):
            return Constant(int(word) if word.lstrip("+-").isdigit() else number)
        if word.lower() in _TRUTH:
            return Constant(_TRUTH[word.lower()])
        if (symbol := self.names.symbol(variable, word, last)) is not None:
            return symbol
        name = shown(variable)
        if self.items[self.at] in ("[", "{"):
            advice = "A response can be a setting only inside a term, as in Y[M=M[X=0]]."
            raise tokens.error(f"{name} needs a value here. {advice}", first, tokens.closing(self.at))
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
            for opening in (place for place, item in enumerate(items) if item in BRACKETS):
                tokens.closing(opening)  # raises for the bracket that is missing
        if is_word(items[at]) and is_word(items[at - 1]):
            first, last = tokens.words(at)
            if " ".join(items[first : last + 1]) in self.symbols:
                return needs_quotes(tokens, first, last)
        return tokens.expected(expected, at)
