"""The Graph Modelling Language, as networkx, DoWhy, igraph and yEd write it."""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import Any

from causalwidgets.errors import CausalError
from causalwidgets.formats.attributed import Link, Node, as_position, assemble, edge_mark, yed_end
from causalwidgets.formats.builder import line_span
from causalwidgets.graph.diagram import Diagram
from causalwidgets.syntax.tokens import clip

MAX_DEPTH = 50

_GAP = r"(?:[\s\ufeff]|#[^\n]*)*+"
_PAIR = rf'[A-Za-z]\w*+{_GAP}(?:"[^"]*+"|[-+]?[\d.]++){_GAP}'
_START = re.compile(rf"({_GAP}(?:{_PAIR})*+graph{_GAP}\[){_GAP}(?:{_PAIR}|\w++{_GAP}\[|\]{_GAP}\Z)")
_STRUCTURE = re.compile(r'"[^"]*"|#.*|(\[)|(\])|(?<![A-Za-z_])directed\s*("?\w+)')
_ARROWS = {"last": "->", "first": "<-", "both": "<->", "none": "--"}


def recognises(text: str) -> bool:
    return _START.match(text) is not None


def read(text: str) -> Diagram:
    """
    >>> read('graph[directed 1 node[id "X"] node[id "U" observed "no"] edge[source "U" target "X"]]').latent
    ('U',)
    """
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    directed = _directed(text)
    graph = _parse(text)
    nodes = {key: _node(key, found) for key, found in graph.nodes(data=True) if not found.get("isGroup")}
    links = [_link(a, b, found, directed) for a, b, found in graph.edges(data=True)]
    try:
        return assemble(text, nodes, links)
    except CausalError as error:
        if not directed and "undirected" in error.message:
            advice = 'If each edge runs from its source to its target, put "directed 1" after "graph [".'
            raise CausalError(f"{error.message} {advice}") from None
        raise


def _directed(text: str) -> bool:
    """Whether the graph says that it is directed. Checks the depth of brackets on the way."""
    depth, directed = 0, False
    for found in _STRUCTURE.finditer(text):
        depth += bool(found[1]) - bool(found[2])
        if depth > MAX_DEPTH:
            line = text.count("\n", 0, found.start()) + 1
            raise CausalError(f"Brackets are nested past the limit of {MAX_DEPTH}.", line_span(text, line))
        if found[3] and depth == 1:
            directed = found[3].lstrip('"').startswith("1")
    return directed


def _parse(text: str) -> Any:
    """A MultiDiGraph, whatever the file says, so that no edge loses its direction or is refused as a repeat."""
    import networkx

    if (start := _START.match(text)) is None:
        raise CausalError('GML begins with "graph [", and then a key and its value.')
    cut = start.end(1)
    lines = f"{text[:cut]}directed 1 multigraph 1 {text[cut:]}".split("\n")
    try:
        return networkx.parse_gml([re.sub(r"^\s*#.*", "", line) or " " for line in lines], label=None)
    except networkx.NetworkXError as error:
        place = re.fullmatch(r"(.*) at \((\d+), \d+\)", str(error), re.DOTALL)
        cause, line = (place[1], int(place[2])) if place else (str(error), None)
        raise CausalError(f"The GML cannot be read: {clip(cause, 120)}.", line_span(text, line)) from None
    except (AttributeError, TypeError, ValueError, IndexError, RecursionError):
        message = "The GML cannot be read: each node needs one id in its brackets, and each edge one source and target."
        raise CausalError(message) from None


def _graphics(attributes: dict[str, Any]) -> dict[str, Any]:
    graphics = attributes.get("graphics")
    return graphics if isinstance(graphics, dict) else {}


def _node(key: Hashable, attributes: dict[str, Any]) -> Node:
    name = attributes.get("label", attributes.get("name", key))
    if isinstance(name, list | dict) and name:
        raise CausalError(f"The node with id {clip(str(key))} needs one label, not {clip(str(name))}.")
    graphics = _graphics(attributes)
    looks = "drawn dashed" if graphics.get("outlineStyle") in ("dashed", "dotted") else ""
    position = as_position(graphics.get("x"), graphics.get("y"))
    return Node(str(name) or str(key), attributes, position, looks_latent=looks)


def _link(source: Hashable, target: Hashable, attributes: dict[str, Any], directed: bool) -> Link:
    graphics = _graphics(attributes)
    mark = _ARROWS.get(str(graphics.get("arrow")), "->" if directed else "--")
    if "sourceArrow" in graphics or "targetArrow" in graphics:
        mark = edge_mark(yed_end(graphics.get("sourceArrow", "none")), yed_end(graphics.get("targetArrow", "none")))
    return Link(source, target, mark, attributes, dashed=graphics.get("style") in ("dashed", "dotted"))
