"""Text as a list of tokens, which are plain strings. Their positions are worked out only when asked for."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import islice

from causalwidgets.errors import LINE_BREAK, CausalError, Span

MAX_CHARACTERS = 5_000_000
MAX_NAME = 2_000
END = ""
BRACKETS = {"(": ")", "[": "]", "{": "}"}
ARROWS = {
    f"{tail}{'-' * length}{head}": f"{tail}-{head}"
    for tail, head in (("", ">"), ("<", ""), ("<", ">"))
    for length in range(1, 5)
}
SIGNS = {"+": 1, "-": -1, "--": -1}  # a minus often arrives as an en dash

_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff\ufe0e\ufe0f"
_JOINERS = "\u200c\u200d"  # spelling inside a Persian or Indic word, and nothing outside one
_MARKS = "\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0670\u0900-\u109f\u1780-\u17d3\u3099\u309a"
_HYPHENS = "-‐‑−"
_DASHES = _HYPHENS + "‒–—―"
_PRIMES = "'’′ʹ´″‴"
_DOUBLE_QUOTES = "“”„‟"
_SINGLE_QUOTES = "‘’‚"
_QUOTES = frozenset("\"'" + _DOUBLE_QUOTES + _SINGLE_QUOTES)

_SPACE = rf"[^\S\n]*(?:[{_INVISIBLE}{_JOINERS}][^\S\n]*)*+"
_LETTER = rf"[\w.%{_PRIMES}{_MARKS}{_INVISIBLE}]"
_WORD = rf"[\w%]{_LETTER}*(?:(?:[{_HYPHENS}][{_INVISIBLE}]*|[{_JOINERS}]|\+(?<=\d[eE]\+))\w{_LETTER}*)*+"
_QUOTED = "|".join(
    rf"[{opening}](?:[^{closing}\\\n]++|\\.{inner})*[{closing}]"
    for opening, closing, inner in (
        ('"', '"', ""),
        ("'", "'", ""),
        ('"' + _DOUBLE_QUOTES, '"' + _DOUBLE_QUOTES, ""),
        ("'" + _SINGLE_QUOTES, "'" + _SINGLE_QUOTES, r"|(?<=\w)’(?=\w)"),
    )
)
_TOKEN = re.compile(
    rf"""{_SPACE}
    (?: \# (?! (?<=\w\#) (?:\d|[ ]*(?:->|<-)) ) .* )?  # a comment, unless it looks like the end of a name
    ( [\n;,()|=\[\]{{}}] | -> | [A-Za-z]\w*(?=[ \n;,)])  # the commonest tokens come first
    | o (?<=[\w"'][ ]o) -+> (?=[ ]+[\w"']) | <-+o (?=[ ]+[\w"'])  # a circle mark between two names
    | \.?{_WORD}
    | (?<=\}}) '+ (?![\w'])  # the primes of w_{{1}}'
    | (?:[<@][{_INVISIBLE}]*)? [{_DASHES}][{_DASHES}{_INVISIBLE}]* [>@]?
    | (?:{_QUOTED}) [{_PRIMES}]*
    | ["'{_DOUBLE_QUOTES}{_SINGLE_QUOTES}] .*  # a quote that is never closed
    | \S | )""",
    re.VERBOSE,
)
_STRING = re.compile(rf"({_QUOTED})([{_PRIMES}]*)")
_ESCAPE = re.compile(rf"\\(?:u(?![dD][89a-fA-F])([0-9a-fA-F]{{4}})|([\\\"'{_DOUBLE_QUOTES}{_SINGLE_QUOTES}]))")

_IN_NAMES = {
    **dict.fromkeys(_INVISIBLE, ""),
    **dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u200a\u202f", " "),
    **dict.fromkeys(_HYPHENS, "-"),
    **dict.fromkeys("’′ʹ", "'"),
}
_TIDY = str.maketrans(_IN_NAMES)
_PLAIN = str.maketrans(
    {
        **_IN_NAMES,
        **dict.fromkeys(_DASHES[len(_HYPHENS) :], "--"),
        **dict.fromkeys("→⟶➔➜➝➞⭢🡒\uf0e0", "->"),  # the private-use ones are what Word makes of --> and <--
        **dict.fromkeys("←⟵⭠🡐\uf0df", "<-"),
        **dict.fromkeys("↔⟷⭤🡘", "<->"),
        **dict.fromkeys("∣│｜", "|"),
        **dict(zip("（）［］｛｝，；＝´", "()[]{},;='", strict=True)),
        "″": "''",
        "‴": "'''",
    }
)


def tidy(name: str) -> str:
    """A name without the differences that a word processor makes and a reader cannot see."""
    return name if name.isascii() else unicodedata.normalize("NFC", name.translate(_TIDY))


def is_quoted(token: str) -> bool:
    return token[:1] in _QUOTES


def is_word(token: str) -> bool:
    first = token[:1]
    return (first.isalnum() and not is_circle_edge(token)) or first in ("_", "%") or (first == "." and token != ".")


def is_name(token: str) -> bool:
    return is_word(token) or is_quoted(token)


def is_circle_edge(token: str) -> bool:
    return "-" in token and (token[0] == "@" or token[-1] == "@" or token in ("o->", "o-->", "<-o", "<--o", "o-o"))


def clip(text: str, length: int = 60) -> str:
    """The user's text, short enough for a message."""
    return text if len(text) <= length else text[: length - 1] + "…"


class Tokens:
    """`items` ends with `END`. Outside quotes, pasted signs are replaced by their ASCII spelling.

    >>> Tokens("Größe → 'blood pressure'  # note").items[:3]
    ['Größe', '->', "'blood pressure'"]
    """

    __slots__ = ("_places", "items", "source")

    def __init__(self, source: str) -> None:
        if len(source) > MAX_CHARACTERS:
            raise CausalError(f"The text has {len(source):,} characters. The limit is {MAX_CHARACTERS:,}.")
        items: list[str] = _TOKEN.findall(_unify_lines(source))
        self.source = source
        self.items = items
        self._places: Sequence[int] | None = None  # in a part, each item's index among all the source's tokens
        if len(source) > MAX_NAME and len(longest := max(items, key=len)) > MAX_NAME:
            hint = " Is its closing quote missing?" if is_quoted(longest) else ""
            raise self.error(f"This name is past the limit of {MAX_NAME:,} characters.{hint}", items.index(longest))
        if not source.isascii():
            self.items = [
                item if item.isascii() or is_quoted(item) else unicodedata.normalize("NFC", item.translate(_PLAIN))
                for item in items
            ]

    def part(self, start: int, stop: int) -> Tokens:
        """The tokens from `start` up to `stop`, without line breaks."""
        items = self.items
        return self.rewritten([(items[at], at) for at in range(start, stop) if items[at] != "\n"], stop)

    def rewritten(self, placed: Sequence[tuple[str, int]], stop: int) -> Tokens:
        """Other tokens, each standing at the place of one of these. They end at `stop`."""
        other = Tokens.__new__(Tokens)
        places = [*(at for _, at in placed), stop]
        other.source, other.items = self.source, [*(item for item, _ in placed), END]
        other._places = places if self._places is None else [self._places[at] for at in places]
        return other

    def replace(self, at: int, pieces: list[str]) -> None:
        """Put several tokens in the place of one."""
        places = list(range(len(self.items)) if self._places is None else self._places)
        places[at : at + 1] = [places[at]] * len(pieces)
        self.items[at : at + 1], self._places = pieces, places

    def past_lines(self, at: int) -> int:
        while self.items[at] == "\n":
            at += 1
        return at

    def span(self, first: int, last: int | None = None) -> Span:
        """Where the tokens from `first` to `last` stand in the source."""
        last = first if last is None else last
        if self._places is not None:
            first, last = self._places[first], self._places[last]
        matches = list(islice(_TOKEN.finditer(_unify_lines(self.source)), first, last + 1))
        return Span(self.source, matches[0].start(1), matches[-1].end(1))

    def offsets(self) -> list[tuple[int, int]]:
        """Where each of the source's tokens starts and ends."""
        return [match.span(1) for match in _TOKEN.finditer(_unify_lines(self.source))]

    def error(self, message: str, first: int, last: int | None = None) -> CausalError:
        return CausalError(message, self.span(first, last))

    def expected(self, what: str, at: int) -> CausalError:
        token = self.items[at]
        if token in (END, "\n"):
            return self.error(f"Expected {what}, but the line ends here.", at)
        shown = f'"{clip(token)}"' if token.isprintable() else clip(ascii(token))
        return self.error(f"Expected {what}, not {clip(token) if is_quoted(token) else shown}.", at)

    def unclosed(self, at: int) -> CausalError:
        opening = self.items[at]
        return self.error(f'This "{opening}" is never closed. Add the missing "{BRACKETS[opening]}".', at)

    def closing(self, start: int) -> int:
        """The index of the bracket that closes the one at `start`."""
        items = self.items
        opened = [start]
        at = start
        while opened:
            at += 1
            token = items[at]
            if token in BRACKETS:
                opened.append(at)
            elif token == BRACKETS[items[opened[-1]]]:
                opened.pop()
            elif token in (END, ")", "]", "}"):
                raise self.unclosed(opened[-1])
            elif is_quoted(token):
                self.string(at)  # an open quote swallows the bracket, and is the real fault
        return at

    def string(self, at: int) -> str:
        """What stands between a token's quotes, and any primes after them."""
        match = _STRING.fullmatch(self.items[at])
        if match is None:
            raise self.error("This quote is never closed.", at)
        inside = _ESCAPE.sub(lambda escape: escape[2] or chr(int(escape[1], 16)), match[1][1:-1])
        return inside + match[2].translate(_PLAIN)

    def name(self, at: int) -> str:
        """The name at a token, bare or quoted."""
        token = self.items[at]
        if is_word(token):
            return token
        if not is_quoted(token):
            raise self.expected("a variable's name", at)
        name = tidy(self.string(at))
        if not name.strip():
            raise self.error("A variable's name cannot be empty.", at)
        return name

    def words(self, at: int) -> tuple[int, int]:
        """The first and last of the bare words that stand side by side around a token."""
        first = last = at
        while first and is_word(self.items[first - 1]):
            first -= 1
        while is_word(self.items[last + 1]):
            last += 1
        return first, last


def _unify_lines(source: str) -> str:
    """Every line break as newlines, with each character where it was."""
    return LINE_BREAK.sub("\n", source)
