"""dagitty's attributes, such as `[exposure, pos="0,1"]`."""

from __future__ import annotations

import math
from typing import NamedTuple

from causalwidgets.syntax.names import nearest
from causalwidgets.syntax.tokens import Tokens, clip, is_name, is_quoted, is_word

_MARKS = {
    **dict.fromkeys(("latent", "unobserved", "l", "u"), "latent"),
    **dict.fromkeys(("exposure", "source", "e"), "exposure"),
    **dict.fromkeys(("outcome", "target", "o"), "outcome"),
}
SELECTED = (
    "This variable is marked as selected, but every formula needs data on the whole population. "
    "If yours are, remove the mark. For the effect among the selected, also condition on the variable in the query."
)
_TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


class Attribute(NamedTuple):
    kind: str  # a mark, or else the key
    first: int
    last: int


class Attributes(NamedTuple):
    marks: dict[str, int]  # "latent", "exposure" or "outcome", each with its token
    position: tuple[float, float] | None
    end: int  # the token after the closing bracket
    every: list[Attribute]


def read_attributes(tokens: Tokens, start: int) -> Attributes:
    """attributes = "[" { name [ "=" value ] [ "," | ";" ] } "]"

    Those that say nothing about the causal structure or the drawing are passed over.
    """
    items = tokens.items
    end = tokens.closing(start)
    marks: dict[str, int] = {}
    position = None
    every = []
    at = start + 1
    while at < end:
        if items[at] in (",", ";", "\n"):
            at += 1
            continue
        if not is_name(items[at]):
            if items[start - 1] in ("P", "E"):
                raise tokens.error("Write the query as a probability, such as P(Y | do(X)).", start - 1, end)
            raise tokens.expected('an attribute, such as latent or pos="0,1"', at)
        place, key = at, tokens.name(at).lower()
        value, at = read_value(tokens, at + 2) if items[at + 1] == "=" else (None, at + 1)
        every.append(Attribute("latent" if key == "observed" else _MARKS.get(key, key), place, at - 1))
        if key == "pos":
            position = _position(tokens, value or "", at - 1)
        elif key in _MARKS or key == "observed":
            truth = _TRUTH.get((value or "1").lower())
            if truth is None:
                raise tokens.expected("true or false", at - 1)
            if truth != (key == "observed"):
                marks[_MARKS.get(key, "latent")] = place
        elif key == "selected":
            raise tokens.error(SELECTED, place)
        elif value is None and len(key) > 3 and (meant := nearest(key, _MARKS, 0.75)):
            raise tokens.error(f"Unknown attribute {clip(key)}. Did you mean {meant}?", place)
    return Attributes(marks, position, end + 1, every)


def read_value(tokens: Tokens, at: int) -> tuple[str, int]:
    """value = string | [ "-" | "+" ] word. Returns its text and the token after it."""
    items = tokens.items
    if is_quoted(items[at]):
        return tokens.string(at), at + 1
    last = at + (items[at] in ("-", "+"))
    if not is_word(items[last]):
        raise tokens.expected("a value", last)
    return "".join(items[at : last + 1]), last + 1


def _position(tokens: Tokens, text: str, at: int) -> tuple[float, float]:
    try:
        x, y = map(float, text.replace("−", "-").split(","))
    except ValueError:
        x = y = math.nan
    if not (math.isfinite(x) and math.isfinite(y)):
        raise tokens.error('A position is two numbers in quotes, such as pos="0.5,1".', at)
    return x, y
