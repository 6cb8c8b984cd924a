"""What a Graphviz drawing says about causes."""

from __future__ import annotations

import html
import re
from collections.abc import Hashable
from urllib.parse import unquote

from causalwidgets.formats.attributed import Link, Node, as_position, assemble, doubt, edge_mark, says_unmeasured
from causalwidgets.formats.dot_syntax import GAP, Attributes, Dot, Edge, Html
from causalwidgets.graph.diagram import Diagram
from causalwidgets.syntax.names import shown

_START = re.compile(
    rf'{GAP}(?:strict\b{GAP})?(?:di)?graph\b{GAP}(?:[\w.]++|"(?:[^"\\]|\\.)*+")?{GAP}\{{', re.DOTALL | re.IGNORECASE
)
_NUMBERED = re.compile(r"(?:n|node)?_?\d+")
_DIRECTIONS = {"->": "forward", "<-": "back", "<->": "both", "--": "none"}
_CIRCLES = ("dot", "odot")


def recognises(text: str) -> bool:
    return _START.match(text) is not None


def read(text: str) -> Diagram:
    """
    >>> read('digraph { U [observed="no"]; U -> {X Y}; Y -> X [dir=back] }').directed
    (('U', 'X'), ('U', 'Y'), ('X', 'Y'))
    """
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    dot = Dot(text)
    edges = [edge for edge in dot.edges if not _invisible(edge.attributes)]
    joined = {end for edge in edges for end in (edge.source, edge.target)}
    kept = {key: found for key, found in dot.nodes.items() if key in joined or not _invisible(found)}
    labels = {key: _label(key, found) for key, found in kept.items()}
    numbered = all(map(_NUMBERED.fullmatch, kept)) and len(set(labels.values()) - {""}) == len(kept)
    names = {
        key: unquote(found.get("variable", "")) or (labels[key] if numbered else key) for key, found in kept.items()
    }
    solid = not all(map(_dashed, kept.values()))
    nodes: dict[Hashable, Node] = {}
    for key, found in kept.items():
        looks = "invisible" if _invisible(found) else "drawn dashed" if solid and _dashed(found) else ""
        if labels[key] != key and "variable" not in found and says_unmeasured(labels[key]):
            looks = f"labelled {shown(labels[key])}"
        x, _, y = found.get("pos", "").rstrip("!").partition(",")
        place = as_position(x, y.partition(",")[0])
        nodes[key] = Node(str(names[key]), found, place and (place[0], 0 - place[1]), dot.lines[key], looks)
    links = [Link(a, b, drawn_mark(arrow, found), found, line, _dashed(found)) for a, arrow, b, found, line in edges]
    diagram = assemble(text, nodes, links)
    doubt(
        "Left out as invisible, and so only for layout: {}.",
        [shown(key) for key in dot.nodes if key not in kept]
        + [_shown(edge) for edge in dot.edges if _invisible(edge.attributes)],
    )
    doubt(
        "Drawn to or from a cluster, and read as joining two nodes only: {}.",
        [_shown(edge) for edge in edges if edge.attributes.get("lhead") or edge.attributes.get("ltail")],
    )
    return diagram


def _shown(edge: Edge) -> str:
    return f"{shown(edge.source)} {edge.arrow} {shown(edge.target)}"


def _invisible(attributes: Attributes) -> bool:
    return "invis" in attributes.get("style", "")


def _dashed(attributes: Attributes) -> bool:
    return any(style in attributes.get("style", "") for style in ("dashed", "dotted"))


def _label(key: str, attributes: Attributes) -> str:
    """The node's label, as plain text on one line."""
    label = attributes.get("label", r"\N")
    if isinstance(label, Html):
        label = re.sub("<[^<>]*>", "", re.sub("(?i)<br[^<>]*>", " ", label))
    elif label == r"\N":
        return key
    else:
        label = re.sub(r"\\([nlrN\\])", lambda escape: {"N": key, "\\": "\\"}.get(escape[1], " "), label)
    return " ".join(html.unescape(label).split())


def drawn_mark(arrow: str, attributes: Attributes) -> str:
    """The edge as Graphviz draws it: `dir` says which ends have a shape, and the shape may be none."""
    direction = attributes.get("dir") or _DIRECTIONS[arrow]
    if direction not in _DIRECTIONS.values():
        return f"[dir={direction}]"
    tail = attributes.get("arrowtail", "") if direction in ("back", "both") else "none"
    head = attributes.get("arrowhead", "") if direction in ("forward", "both") else "none"
    return edge_mark(*("none" if end == "none" else "circle" if end in _CIRCLES else "arrow" for end in (tail, head)))
