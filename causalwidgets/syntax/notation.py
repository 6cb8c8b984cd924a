"""The many ways to write a formula, LaTeX among them, brought down to one set of tokens."""

from __future__ import annotations

import re
from collections.abc import Container

from causalwidgets.syntax.tokens import Tokens, clip, is_word

SUM, FRACTION, TIMES = "∑", "\\frac", "*"

_SIGNS = {**dict.fromkeys("·⋅×∗", TIMES), "÷": "/", "⁄": "/", "$": "", "&": "", "~": "", "\n": ""}
_SPACING = "left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr middle quad qquad limits nolimits"
_COMMANDS = {
    **dict.fromkeys((*_SPACING.split(), "displaystyle", "textstyle", *",;:!\\"), ""),
    **dict.fromkeys(("frac", "dfrac", "tfrac"), FRACTION),
    **dict.fromkeys(("mid", "vert", "|"), "|"),
    **dict.fromkeys(("cdot", "times"), TIMES),
    **dict.fromkeys(("sum", "Sigma"), SUM),
    "Pr": "P",
    "{": "{",
    "}": "}",
}
_FONTS = frozenset(("text", "textrm", "textit", "mathrm", "mathit", "mathbf", "mathbb", "mathsf", "operatorname"))
_COMMAND = re.compile(r"([A-Za-z]+|.?)(.*)", re.DOTALL)


def plain_notation(tokens: Tokens, known: Container[str] = ()) -> Tokens:
    r"""The tokens without line breaks, fonts and spacing, and with one spelling for each sign.

    `w_{1}` becomes `w1` if that is among the `known` names, and otherwise `w_1`.

    >>> plain_notation(Tokens(r"\sum_z \mathrm{P}\left(y \mid x^{\prime}\right) · 2")).items[:-1]
    ['∑', '_z', 'P', '(', 'y', '|', "x'", ')', '*', '2']
    """
    items = tokens.items
    placed: list[tuple[str, int]] = []
    dropped: set[int] = set()  # the braces that close a font or a tight sign
    at = 0
    while at < len(items) - 1:
        start, token = at, items[at]
        at += 1
        if start in dropped:
            continue
        if token == "^":
            at = _primes(tokens, start, placed)
        elif not token.strip("'") and items[start - 1] == "}" and placed:
            placed[-1] = placed[-1][0] + token, placed[-1][1]
        elif _is_numbered(items[start : start + 4], known):
            short = token[:-1] + items[at + 1]
            placed.append((short if short in known else token + items[at + 1], start))
            at += 3
        elif items[start : start + 3] == ["{", "=", "}"]:
            dropped.add(start + 2)
        elif token != "\\":
            placed.append((_SIGNS.get(token, token), start))
        else:
            ((command, rest),) = _COMMAND.findall(items[at])[:1]
            at += 1
            if command in (*_FONTS, "substack") and not rest and items[at] == "{":
                dropped.update((at, tokens.closing(at)))
            elif command in ("begin", "end") and not rest and items[at] == "{":
                at = tokens.closing(at) + 1
            elif command in _COMMANDS:
                placed += [(_COMMANDS[command], start + 1), (rest, start + 1)]
            else:
                raise tokens.error(f"Cannot read the command \\{clip(command)}.", start, start + 1)
    return tokens.rewritten([pair for pair in placed if pair[0]], len(items) - 1)


def _is_numbered(items: list[str], known: Container[str]) -> bool:
    """Whether the tokens are a name and its number, as in `w_{1}`. A variable called 1 would be a subscript."""
    match items:
        case [name, "{", number, "}"]:
            return name.endswith("_") and name != "_" and number.isdigit() and number not in known
    return False


def _primes(tokens: Tokens, start: int, placed: list[tuple[str, int]]) -> int:
    r"""Add the primes of `^\prime` or `^{\prime\prime}` to the name before. Returns the token after them."""
    braced = tokens.items[start + 1] == "{"
    stop = tokens.closing(start + 1) if braced else start + 3
    inside = tokens.items[start + 1 + braced : stop]
    count = len(inside) // 2
    if not (count and inside == ["\\", "prime"] * count and placed and is_word(placed[-1][0])):
        raise tokens.error("A formula has no powers or superscripts. For another value of X, write x'.", start)
    placed[-1] = placed[-1][0] + "'" * count, placed[-1][1]
    return stop + braced
