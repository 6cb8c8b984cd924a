"""Which of a graph's variables a name or a symbol means."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from functools import cached_property

from causalwidgets.errors import CausalError
from causalwidgets.expr.text import name_text
from causalwidgets.graph.diagram import Diagram
from causalwidgets.syntax.tokens import Tokens, clip, is_word, tidy
from causalwidgets.variables import Symbol

_COMPARED = 40  # characters of each name that a suggestion looks at
_LISTED = 8


def shown(name: str) -> str:
    """A name in a message, as the user would type it."""
    return name_text(clip(name))


def nearest(name: str, known: Iterable[str], likeness: float = 0.5) -> str | None:
    """The known name most like this one, if any is near.

    >>> nearest("smokng", ["Tar", "Smoking"]), nearest("Z", ["X", "Y"])
    ('Smoking', None)
    """
    by_key = {other[:_COMPARED].casefold(): other for other in known}
    matches = get_close_matches(name[:_COMPARED].casefold(), by_key, 1, likeness)
    return by_key[matches[0]] if matches else None


def unknown(tokens: Tokens, at: int, name: str, known: Collection[str]) -> CausalError:
    """The error for a name that is not in the graph."""
    if is_word(tokens.items[at]):
        first, last = tokens.words(at)
        if first < last and _fold(" ".join(tokens.items[first : last + 1])) in map(_fold, known):
            return needs_quotes(tokens, first, last)
    if meant := nearest(name, known):
        advice = f"Did you mean {shown(meant)}?"
    else:
        listed = [shown(other) for other in list(known)[:_LISTED]] + ["…"] * (len(known) > _LISTED)
        advice = f"It has {', '.join(listed) or 'none'}."
    return tokens.error(f"The graph has no variable {shown(name)}. {advice}", at)


def needs_quotes(tokens: Tokens, first: int, last: int, otherwise: str = "") -> CausalError:
    name = shown(" ".join(tokens.items[first : last + 1]))
    return tokens.error(f"Put a name with spaces in quotes: {name}.{otherwise}", first, last)


def _fold(name: str) -> str:
    return tidy(name).casefold()


class Names:
    """Resolves the names of one query. An exact name wins over a symbol, and a symbol over another letter case."""

    def __init__(self, tokens: Tokens, diagram: Diagram) -> None:
        self.tokens = tokens
        self.symbols = diagram.symbols
        self._numbered: dict[str, str] = {}  # the variable of each symbol such as x0

    @cached_property
    def _owners(self) -> dict[str, str]:
        return {symbol: variable for variable, symbol in self.symbols.items()}

    @cached_property
    def _folded(self) -> dict[str, list[str]]:
        folded: dict[str, list[str]] = {}
        for variable in self.symbols:
            folded.setdefault(_fold(variable), []).append(variable)
        return folded

    def _find(self, name: str, at: int) -> str | None:
        if name in self.symbols:
            return name
        if name in self._owners:
            return self._owners[name]
        matches = self._folded.get(_fold(name), [])
        matches = [match for match in matches if tidy(match) == name] or matches
        if len(matches) > 1:
            raise self.tokens.error(f"{shown(name)} could mean {shown(matches[0])} or {shown(matches[1])}.", at)
        return matches[0] if matches else None

    def resolve(self, name: str, at: int) -> tuple[str, str]:
        """The variable that `X`, `x` or `x'` is about, and the primes that are not part of its name."""
        stem = name.rstrip("'")
        for candidate in dict.fromkeys((name, stem)):
            if (variable := self._find(candidate, at)) is not None:
                primes = name[len(candidate) :]
                if primes:
                    self._claim(self.symbols[variable] + primes, variable, at)
                return variable, primes
        raise unknown(self.tokens, at, stem or name, self.symbols)

    def symbol(self, variable: str, word: str, at: int) -> Symbol | None:
        """The value in `X=x`, `X=x'` or `X=x0`, or None where the word is not one of the variable's symbols."""
        own = self.symbols[variable]
        if not (word.startswith(own) and re.fullmatch(r"(?:_?[0-9]+)?'*", word[len(own) :])):
            return None
        if word != own:
            self._claim(word, variable, at)
        return Symbol(word)

    def _claim(self, symbol: str, variable: str, at: int) -> None:
        """Check that a symbol would not be read as the value of another variable."""
        stem = symbol.rstrip("'")
        owner = self._owners.get(symbol) or self._owners.get(stem) or self._numbered.setdefault(stem, variable)
        if owner != variable and (symbol in self._owners or not variable.endswith("'")):
            raise self.tokens.error(f"{shown(symbol)} is a value of {shown(owner)}, not of {shown(variable)}.", at)
