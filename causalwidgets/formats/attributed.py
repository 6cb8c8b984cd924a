"""Graphs whose nodes and edges carry free attributes: what DOT, GML, GraphML and networkx have in common."""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from causalwidgets.formats.builder import Builder
from causalwidgets.graph.diagram import Diagram
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.tokens import clip

Attributes = Mapping[str, object]
Position = tuple[float, float]

_TRUTH = dict.fromkeys(("1", "1.0", "true", "yes"), True) | dict.fromkeys(("0", "0.0", "false", "no"), False)
_UNSET = ("", "none", "nan", "na")
_UNMEASURED = re.compile(
    r"(?<![a-z])(un(observed|measured)|(latent|hidden)[\s_]*(confound|variable|\)))", re.IGNORECASE
)
_LISTED = 5


class Node(NamedTuple):
    name: str
    attributes: Attributes
    position: Position | None = None  # y grows downwards
    line: int | None = None
    looks_latent: str = ""  # how the drawing says so, such as "drawn dashed"


class Link(NamedTuple):
    source: Hashable
    target: Hashable
    mark: str  # as `Builder.edge` takes it
    attributes: Attributes
    line: int | None = None
    dashed: bool = False


def edge_mark(tail: str, head: str) -> str:
    """The mark of an edge whose ends are each "none", "arrow" or "circle".

    >>> edge_mark("none", "arrow"), edge_mark("none", "none"), edge_mark("circle", "arrow")
    ('->', '--', 'o->')
    """
    mark = {"none": "", "arrow": "<", "circle": "o"}[tail] + "-" + {"none": "", "arrow": ">", "circle": "o"}[head]
    return "--" if mark == "-" else mark


def yed_end(shape: object) -> str:
    """What one of yEd's arrowheads is."""
    return "none" if shape == "none" else "circle" if "circle" in str(shape) else "arrow"


def as_position(x: object, y: object) -> Position | None:
    """A position, where both are numbers."""
    try:
        return float(str(x)), float(str(y))
    except ValueError:
        return None


def says_unmeasured(label: str) -> bool:
    return _UNMEASURED.search(label) is not None


def doubt(message: str, subjects: Sequence[str]) -> None:
    """Say how something that has two readings was read."""
    if subjects:
        more = f" and {len(subjects) - _LISTED:,} more" if len(subjects) > _LISTED else ""
        warnings.warn(message.format(", ".join(subjects[:_LISTED]) + more), stacklevel=2)


def assemble(text: str, nodes: Mapping[Hashable, Node], links: Sequence[Link]) -> Diagram:
    """The diagram, where `links` join the keys of `nodes`."""
    builder = Builder(text)
    for link in links:
        for end in (link.source, link.target):
            if end not in nodes:
                raise builder.error(f"An edge ends at {shown(str(end))}, which is not one of the nodes.", link.line)
    marks = [_mark(builder, link) for link in links]
    folded = _stand_ins(builder, nodes, links, marks)
    guessed, suspects = [], []
    for key, node in nodes.items():
        if key in folded:
            continue
        if node.name in builder.nodes:
            raise builder.error(f"Two nodes have the name {shown(node.name)}. Rename or merge them.", node.line)
        latent = _latent(builder, node)
        if latent is None and node.looks_latent:
            latent = True
            guessed.append(f"{shown(node.name)} ({node.looks_latent})")
        elif latent is None and says_unmeasured(node.name):
            suspects.append(shown(node.name))
        exposure, outcome = (bool(_flag(builder, node, role)) for role in ("exposure", "outcome"))
        builder.node(
            node.name, node.line, latent=bool(latent), exposure=exposure, outcome=outcome, position=node.position
        )
    dashed = []
    for link, mark in zip(links, marks, strict=True):
        source, target = nodes[link.source], nodes[link.target]
        if link.source in folded:
            if (first := folded[link.source]) != link.target:
                builder.edge(nodes[first].name, "<->", target.name, link.line)
            continue
        builder.edge(source.name, mark, target.name, link.line)
        if link.dashed and mark != "<->":
            dashed.append((source.name, target.name) if mark == "->" else (target.name, source.name))
    diagram = builder.diagram()
    hidden = set(diagram.latent)
    doubt('Read as latent: {}. Mark a node observed="yes" or observed="no" to settle it.', guessed)
    doubt('Read as measured, despite the name: {}. Mark a node observed="no" if it is latent.', suspects)
    doubt(
        "Dashed with one arrowhead, and read as a direct effect: {}. An unmeasured common cause has two arrowheads.",
        [f"{shown(a)} -> {shown(b)}" for a, b in dashed if a not in hidden and b not in hidden],
    )
    return diagram


def _flag(builder: Builder, part: Node | Link, key: str) -> bool | None:
    value = str(part.attributes.get(key, "")).strip().strip('"').lower()  # pydot leaves the quotes on
    if value not in _TRUTH and value not in _UNSET:
        subject = shown(part.name) if isinstance(part, Node) else "an edge"
        raise builder.error(f"The attribute {key} of {subject} must be yes or no, not {clip(value)!r}.", part.line)
    return _TRUTH.get(value)


def _latent(builder: Builder, node: Node) -> bool | None:
    """What the node's attributes say, if anything."""
    observed = _flag(builder, node, "observed")
    said = {_flag(builder, node, key) for key in ("latent", "unobserved", "hidden")}
    said = (said | {None if observed is None else not observed}) - {None}
    if len(said) > 1:
        raise builder.error(f"{shown(node.name)} is marked both observed and latent.", node.line)
    return said.pop() if said else None


def _mark(builder: Builder, link: Link) -> str:
    """The edge's mark, unless an attribute overrules it: `description="U"` is how causaleffect marks confounding."""
    if not link.attributes:
        return link.mark
    kinds = {str(link.attributes.get(key)).strip().strip('"').lower() for key in ("type", "edge_type", "kind")}
    if "bidirected" in kinds or link.attributes.get("description") == "U" or _flag(builder, link, "bidirected"):
        return "<->"
    return "--" if "undirected" in kinds else link.mark


def _stand_ins(
    builder: Builder, nodes: Mapping[Hashable, Node], links: Sequence[Link], marks: Sequence[str]
) -> dict[Hashable, Hashable]:
    """The nodes that `graph.marked` wrote for bidirected edges and that still are such, each with its first child."""
    children: dict[Hashable, list[Hashable]] = {
        key: [] for key, node in nodes.items() if _flag(builder, node, "bidirected") and _latent(builder, node)
    }
    degrees = Counter(end for link in links for end in (link.source, link.target))
    for link, mark in zip(links, marks, strict=True):
        if link.source in children and mark == "->":
            children[link.source].append(link.target)
    return {key: found[0] for key, found in children.items() if degrees[key] == len(set(found)) == 2}
