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
_DIGITS = "0123456789₀₁₂₃₄₅₆₇₈₉"
_LOWERED = str.maketrans(_DIGITS[10:], _DIGITS[:10])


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


def stems(name: str) -> list[str]:
    """The name, and then the same with one prime fewer at a time."""
    return [name[:cut] for cut in range(len(name), len(name.rstrip("'")) - 1, -1)]


def _fold(name: str) -> str:
    return tidy(name).casefold()


class Names:
    """Resolves the names of one query. An exact name wins over a symbol, and a symbol over another letter case."""

    def __init__(self, tokens: Tokens, diagram: Diagram) -> None:
        self.tokens = tokens
        self.symbols = diagram.symbols
        self._numbered: dict[str, str] = {}  # the variable of each symbol such as x0
        self._spellings: dict[tuple[str, str], Symbol] = {}

    @cached_property
    def owners(self) -> dict[str, str]:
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
        if name in self.owners:
            return self.owners[name]
        matches = self._folded.get(_fold(name), [])
        matches = [match for match in matches if tidy(match) == name] or matches
        if len(matches) > 1:
            raise self.tokens.error(f"{shown(name)} could mean {shown(matches[0])} or {shown(matches[1])}.", at)
        return matches[0] if matches else None

    def lookup(self, name: str, at: int) -> tuple[str, str] | None:
        """The variable that `X`, `x`, `x'` or `x0` is about, and its mark: the number and primes after its name."""
        stem = name.rstrip("'")
        for candidate in stems(name):
            if (variable := self._find(candidate, at)) is not None:
                return variable, name[len(candidate) :]
        own = stem.rstrip(_DIGITS)
        for candidate in (own, own.removesuffix("_")) if own != stem else ():
            if candidate in self.owners:
                return self.owners[candidate], name[len(candidate) :]
        return None

    def resolve(self, name: str, at: int) -> tuple[str, str]:
        """As `lookup`, for a name that must be there."""
        if (found := self.lookup(name, at)) is None:
            raise unknown(self.tokens, at, name.rstrip("'") or name, self.symbols)
        return found

    def split(self, word: str, at: int) -> tuple[str, str] | None:
        """`Y_x` as the name and its subscript, which is empty in `Y_`. None where the graph's names do not fit."""
        pairs = [(word[:cut], word[cut + 1 :]) for cut, letter in enumerate(word) if letter == "_"]
        fits = [(name, rest) for name, rest in pairs if self.lookup(name, at) and (not rest or self.lookup(rest, at))]
        if len(fits) > 1:
            first, second = (f"{clip(name)}_{{{clip(rest)}}}" for name, rest in fits[:2])
            raise self.tokens.error(f"{clip(word)} could mean {first} or {second}. Write the braces.", at)
        return fits[0] if fits else None

    def reads(self, word: str, at: int) -> bool:
        """Whether the word is a variable, with or without a subscript."""
        return bool(self.lookup(word, at) or self.split(word, at))

    def symbol(self, variable: str, word: str, at: int) -> Symbol | None:
        """The value in `X=x`, `X=x'` or `X=x0`, or None where the word is not one of the variable's symbols."""
        own = self.symbols[variable]
        if not (word.startswith(own) and re.fullmatch(rf"(?:_?[{_DIGITS}]+)?'*", word[len(own) :])):
            return None
        return self.marked(variable, word[len(own) :], at)

    def marked(self, variable: str, mark: str, at: int) -> Symbol:
        """The variable's symbol with a number or primes. x0, x_0 and x₀ are one value, spelled as it was first."""
        own = self.symbols[variable]
        if not mark:
            return Symbol(own)
        mark = mark.translate(_LOWERED)
        self._claim(own + mark, variable, at)
        if own[-1].isdigit() and mark[0].isdigit():
            return self.marked(variable, "_" + mark, at)
        return self._spellings.setdefault((variable, mark.removeprefix("_")), Symbol(own + mark))

    def _claim(self, symbol: str, variable: str, at: int) -> None:
        """Check that a symbol would not be read as the value of another variable."""
        stem = symbol.rstrip("'")
        owner = self.owners.get(symbol) or self.owners.get(stem) or self._numbered.setdefault(stem, variable)
        if owner != variable and (symbol in self.owners or not variable.endswith("'")):
            raise self.tokens.error(f"{shown(symbol)} is a value of {shown(owner)}, not of {shown(variable)}.", at)
