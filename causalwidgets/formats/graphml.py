"""GraphML: plain, from igraph and causaleffect, and from yEd."""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import TYPE_CHECKING

from causalwidgets.errors import CausalError
from causalwidgets.formats.attributed import Link, Node, as_position, assemble, edge_mark, yed_end
from causalwidgets.formats.builder import line_span
from causalwidgets.graph.diagram import Diagram
from causalwidgets.syntax.names import shown

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_DEPTH = 50
MAX_KEYS = 200

_START = re.compile(r"(?:[\s\ufeff]|<\?.*?\?>|<!--.*?-->)*+<(?:!DOCTYPE\s+|\w+:)?graphml\b", re.DOTALL)


def recognises(text: str) -> bool:
    return _START.match(text) is not None


def read(text: str) -> Diagram:
    """
    >>> read('<graphml><graph edgedefault="directed"><node id="X"/></graph></graphml>').nodes
    ('X',)
    """
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    root, lines = _tree(text)

    def refuse(message: str, element: Element) -> CausalError:
        return CausalError(message, line_span(text, lines[element]))

    keys = {key.get("id"): key for key in root.findall("key")}
    if len(keys) > MAX_KEYS:
        raise refuse(f"The file declares {len(keys):,} attributes. The limit is {MAX_KEYS}.", root)
    if len(graphs := root.findall("graph")) != 1:
        raise refuse(f"The file must hold one graph, and it has {len(graphs)}.", root)
    for element in root.iter("hyperedge"):
        raise refuse("A hyperedge has no causal meaning. Draw a latent node with an arrow to each end.", element)
    nodes: dict[Hashable, Node] = {}
    groups: set[str] = set()
    links = []
    for graph in graphs[0].iter("graph"):
        for element in graph.findall("node"):
            if (key := element.get("id")) is None or key in nodes or key in groups:
                raise refuse("Each node needs an id of its own.", element)
            if element.find("graph") is None:
                nodes[key] = _node(key, element, _data(element, keys), lines[element])
            else:
                groups.add(key)
        for element in graph.findall("edge"):
            source, target = element.get("source"), element.get("target")
            if source is None or target is None:
                raise refuse("An edge needs a source and a target.", element)
            mark = _mark(element, graph.get("edgedefault") != "undirected")
            links.append(
                Link(source, target, mark, _data(element, keys), lines[element], _dashed(element, "LineStyle"))
            )
    for link in links:
        for end in groups.intersection((link.source, link.target)):
            message = f"This edge ends at the group {shown(end)}. Join it to the variables inside."
            raise CausalError(message, line_span(text, link.line))
    return assemble(text, nodes, links)


def _tree(text: str) -> tuple[Element, dict[Element, int]]:
    """The elements, without their namespaces' prefixes, and the line of each."""
    from xml.etree.ElementTree import TreeBuilder
    from xml.parsers import expat

    parser, builder = expat.ParserCreate(), TreeBuilder()
    lines: dict[Element, int] = {}
    opened: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        opened.append(tag.rpartition(":")[2])
        if len(opened) > MAX_DEPTH:
            message = f"Elements are nested past the limit of {MAX_DEPTH}."
            raise CausalError(message, line_span(text, parser.CurrentLineNumber))
        lines[builder.start(opened[-1], attributes)] = parser.CurrentLineNumber

    def declaration(*_: object) -> None:
        message = "The file declares XML entities or default attributes, which are not read. Remove its DOCTYPE."
        raise CausalError(message, line_span(text, parser.CurrentLineNumber))

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: builder.end(opened.pop())
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = declaration
    text = re.sub(r"\A(\s+)(<\?xml.*?\?>)", r"\2\1", text)  # a pasted file often starts with a blank line
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        message = f"The XML cannot be read: {expat.ErrorString(error.code)}."
        raise CausalError(message, line_span(text, error.lineno)) from None
    except UnicodeError as error:
        raise CausalError(f"The XML cannot be read: {error}.") from None
    return builder.close(), lines


def _data(element: Element, keys: dict[str | None, Element]) -> dict[str, str]:
    """An element's attributes by name, defaults included."""
    values = {
        name: default
        for name, key in keys.items()
        if key.get("for", "all") in ("all", element.tag) and (default := key.findtext("default"))
    }
    values.update((data.get("key"), data.text or "") for data in element.findall("data"))
    return {
        (keys[name].get("attr.name", name or "") if name in keys else name or "").lower(): value.strip()
        for name, value in values.items()
    }


def _dashed(element: Element, tag: str) -> bool:
    style = element.find(f"data//{tag}")
    return style is not None and style.get("type", "line") != "line"


def _node(key: str, element: Element, data: dict[str, str], line: int) -> Node:
    drawn = [" ".join((label.text or "").split()) for label in element.iter("NodeLabel")]
    drawn += [label.get("Text") or label.findtext("Label.Text", "") for label in element.iter("Label")]  # yEd Live
    name = next(filter(None, (data.get("name"), *drawn, data.get("label"))), key)
    box = element.find("data//Geometry")
    place = data if box is None else box.attrib
    position = as_position(place.get("x"), place.get("y"))
    if position and box is not None and (size := as_position(box.get("width"), box.get("height"))):
        position = position[0] + size[0] / 2, position[1] + size[1] / 2
    return Node(name, data, position, line, "drawn dashed" if _dashed(element, "BorderStyle") else "")


def _mark(element: Element, directed: bool) -> str:
    """yEd's arrowheads where it drew the edge, which need not point from its source to its target."""
    if (arrows := element.find("data//Arrows")) is not None:
        return edge_mark(yed_end(arrows.get("source", "none")), yed_end(arrows.get("target", "none")))
    for style in element.iterfind("data/*"):  # yEd Live
        if style.tag.endswith("EdgeStyle"):
            ends = (
                style.get(f"{end}Arrow") or style.find(f"{style.tag}.{end}Arrow") is not None
                for end in ("source", "target")
            )
            return edge_mark(*("arrow" if end and "NONE" not in str(end).upper() else "none" for end in ends))
    return "->" if element.get("directed", str(directed)).lower() in ("true", "1") else "--"
