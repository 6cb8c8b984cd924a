"""Where a query begins and ends in a cell, found before the graph is known."""

from __future__ import annotations

from causalwidgets.syntax.effects import LABELS
from causalwidgets.syntax.names import nearest
from causalwidgets.syntax.queries import EXPECTATION, PROBABILITY
from causalwidgets.syntax.questions import QUESTIONS, begins_question
from causalwidgets.syntax.tokens import ARROWS, SIGNS, Tokens, is_quoted, is_word

_ATTRIBUTES = ("exposure", "outcome", "latent", "unobserved", "adjusted", "selected", "pos", "label", "color", "]")


def query_end(tokens: Tokens, start: int, wrapped: bool = False) -> int | None:
    """The token after the query that begins at `start`, or None if none does. A sign joins the lines around it."""
    items = tokens.items
    at = start + (items[start] in SIGNS)
    end = _operand_end(tokens, at)
    if end is None or (at == start and _is_node(tokens, start, end, wrapped)):
        return None
    while items[sign := tokens.past_lines(end)] in SIGNS:
        at = tokens.past_lines(sign + 1)
        end = _operand_end(tokens, at)
        if end is None:
            raise tokens.expected(f'P(...), E[...] or a named effect after "{items[sign][0]}"', sign + 1)
    return end


def _operand_end(tokens: Tokens, start: int) -> int | None:
    items, at = tokens.items, start
    while items[at] == "(" or (at > start and (items[at] in SIGNS or items[at] == "\n")):
        at += 1
    if (opening := _opening(tokens, at)) is None:
        return None
    return tokens.closing(opening if at == start else start) + 1


def _opening(tokens: Tokens, start: int) -> int | None:
    """The bracket of the probability, expectation or named effect at `start`."""
    items, at = tokens.items, start + 1
    if items[start] and begins_question(items, start):
        return at
    head, underscore, subscript = items[start].partition("_")
    if head in PROBABILITY or head in EXPECTATION:
        if underscore and not subscript:
            at = tokens.closing(at) + 1 if items[at] == "{" else at + is_quoted(items[at])
        return at if items[at] == "(" or (items[at] == "[" and head in EXPECTATION) else None
    if not (is_word(items[start]) and items[at] == "("):
        return None
    named = items[start].lower() in LABELS or not ARROWS.keys().isdisjoint(items[at : at + 3])
    return at if named or nearest(items[start], [*LABELS, *QUESTIONS], 0.8) else None


def _is_node(tokens: Tokens, start: int, end: int, wrapped: bool) -> bool:
    """Whether `E [...]` is a variable with attributes, as dagitty writes its exposure."""
    items = tokens.items
    if items[start + 1] != "[" or items[tokens.past_lines(end)] in SIGNS:
        return False
    first = tokens.past_lines(start + 2)
    if not {"|", "[", "{"}.isdisjoint(items[first:end]) or items[first + 1] in SIGNS:
        return False
    return wrapped or items[first].lower() in _ATTRIBUTES or ("_" in items[start] and items[first + 1] == "=")
