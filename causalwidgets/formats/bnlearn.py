"""bnlearn's model strings, such as `[A][B|A][C|A:B]`: alone, in a call of model2network, or as R prints them."""

from __future__ import annotations

import re
from bisect import bisect_right

from causalwidgets.errors import LINE_BREAK, CausalError, Span
from causalwidgets.formats.builder import Builder
from causalwidgets.graph.diagram import Diagram
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.tokens import tidy

_OPENING = re.compile(
    r"""(?:\s*\#.*\n)*+\s*+
    (?: (?P<summary> (?:(?:Random/Generated\ )?Bayesian\ network.*\n\s*) model: \s*)
      | \[1\]\s+(?=")
      | (?:[\w.]+\s*(?:<-|=)\s*)? (?:(?:bnlearn::)?(?:model2network|paste0?)\s*\(\s*(?:string\s*=\s*)?)*
    ) ["']? (?=\[)""",
    re.VERBOSE,
)
_FAMILY = re.compile(r"""(?:\s|["']\s*,\s*["'])*+\[([^\[\]|]*)(?:\|([^\[\]|]*))?\]""")
_CLOSING = re.compile(r"""["']?(?:\s*,\s*sep\s*=\s*(?:""|''))?(?:\s*\))*;?""")
_SUMMARY = re.compile(r"(?:\n\s*[a-z][-\w ./()]*:.*|\n[ \t]{20}.*)*")
_WRAP = re.compile(r"\n\s*")


def recognises(text: str) -> bool:
    return _OPENING.match(text) is not None


def read(text: str) -> Diagram:
    """
    >>> read('dag = model2network("[A][B|A]")').directed
    (('A', 'B'),)
    """
    families, end = _families(text)
    if rest := text[end:].lstrip():
        message = "Expected a node with its parents, such as [A] or [C|A:B]."
        raise CausalError(message, Span(text, len(text) - len(rest), len(text)))
    builder = Builder(text)
    breaks = [found.start() for found in LINE_BREAK.finditer(text)]
    for family in families:
        name = _name(family[1])
        if name in builder.nodes:
            raise CausalError(f"{shown(name)} has two entries in the model string.", Span(text, *family.span(1)))
        builder.node(name, bisect_right(breaks, family.start(1)) + 1)
    for family in families:
        child, line = _name(family[1]), bisect_right(breaks, family.start(1)) + 1
        for parent in map(_name, family[2].split(":") if family[2] is not None else ()):
            if parent not in builder.nodes:
                message = f"{shown(parent)} is a parent of {shown(child)}, but has no entry of its own."
                raise CausalError(message, Span(text, *family.span(2)))
            builder.edge(parent, "->", child, line)
    return builder.diagram()


def extent(text: str) -> int:
    """Where the model ends."""
    return _families(text)[1]


def _families(text: str) -> tuple[list[re.Match[str]], int]:
    opening = _OPENING.match(text)
    at = opening.end() if opening else 0
    families = []
    while family := _FAMILY.match(text, at):
        if family[1].endswith("directed graph"):
            message = "bnlearn prints no model for a graph with undirected edges, such as a CPDAG. Direct them first."
            raise CausalError(message, Span(text, *family.span(1)))
        families.append(family)
        at = family.end()
    closing = (_SUMMARY if opening and opening["summary"] else _CLOSING).match(text, at)
    return families, closing.end() if closing else at


def _name(text: str) -> str:
    return tidy(_WRAP.sub("", text).strip())
