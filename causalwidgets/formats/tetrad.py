"""Tetrad's text format, which causal-learn also writes."""

from __future__ import annotations

import re

from causalwidgets.formats.builder import Builder
from causalwidgets.formats.lines import left_out, numbered
from causalwidgets.graph.diagram import Diagram
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.tokens import clip

_START = re.compile(r"^[ \t]*Graph Nodes:", re.IGNORECASE | re.MULTILINE)
_HEADING = re.compile(r"(Graph (?:Nodes|Edges|(?:Node )?Attributes)|[A-Za-z ]{1,30} triples[^:]*):(.*)", re.IGNORECASE)
_MARK = re.compile(r"\s([-<o]-[->o]|->|<-|--)\s")
_COUNTER = re.compile(r"\d+\.\s+")
_PROPERTIES = frozenset(("dd", "pd", "nl", "pl"))


def recognises(text: str) -> bool:
    return _START.search(text) is not None


def read(text: str) -> Diagram:
    """
    >>> read("Graph Nodes:\\nX;(L)\\n\\nGraph Edges:\\n1. L --> X").latent
    ('L',)
    """
    builder = Builder(text)
    section = ""
    has_edges = False
    for number, line in numbered(text):
        content = line
        if heading := _HEADING.fullmatch(line):
            section, content = heading[1].lower(), heading[2].strip()
            has_edges |= section == "graph edges"
        if not content:
            continue
        if section == "graph nodes":
            for name in filter(None, map(str.strip, content.split(next((s for s in ";," if s in content), None)))):
                builder.node(_bare(name), number, latent=_bare(name) != name)
        elif section == "graph edges":
            _edge(builder, content, number)
        elif _MARK.search(content):
            raise builder.error('This edge is outside the section "Graph Edges:".', number)
        elif "triples" in section:
            left_out(f"the {clip(section)}")
    if not has_edges:
        raise builder.error('A Tetrad graph has a section "Graph Nodes:" and then a section "Graph Edges:".')
    return builder.diagram()


def _bare(name: str) -> str:
    return name[1:-1] if name.startswith("(") and name.endswith(")") else name


def _edge(builder: Builder, line: str, number: int) -> None:
    counter = _COUNTER.match(line)
    parts = _MARK.split(line[counter.end() if counter else 0 :], maxsplit=1)
    if len(parts) < 3:
        raise builder.error('Expected an edge, such as "1. X --> Y".', number)
    left, mark, right = (_bare(part.strip()) for part in parts)
    properties = set()
    if right not in builder.nodes:
        words = re.split(r"\s[\[(](?=no edge|\S+ [-<o]-[->o] |[-<o]-[->o]|edge)", right, maxsplit=1)[0].split()
        while len(words) > 1 and words[-1] in _PROPERTIES:
            properties.add(words.pop())
        right = _bare(" ".join(words))
    for name in (left, right):
        if name not in builder.nodes:
            raise builder.error(f'{shown(name)} is not listed under "Graph Nodes:".', number)
    builder.edge(left, mark, right, number)
    if "pl" in properties and mark != "<->":
        fault = f'The edge {shown(left)} {mark} {shown(right)} is marked "pl", as in a PAG: it may be confounded.'
        raise builder.error(f"{fault} Remove the mark, and add a bidirected edge if it is.", number)
