"""Where the nodes of a graph stand, and how its edges bend. Every view and export draws the same layout."""

from __future__ import annotations

import cmath
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from causalwidgets.graph.layout import textbook
from causalwidgets.graph.layout.banded import Band, place_banded
from causalwidgets.graph.layout.layered import fold, place_layered
from causalwidgets.graph.layout.pinned import are_pixels, place_exactly, place_pinned
from causalwidgets.graph.layout.routing import Router
from causalwidgets.graph.layout.shapes import Link, Pill, bounds, pill_for

_SEARCHED = 80  # a graph of up to this many nodes is worth a search for a better drawing
# The router's probes for each edge: ample where a graph has few enough edges to be read whole, then ever fewer.
_PROBES, _READABLE, _LEAST_PROBES = 3000, 200, 40
_ALL_PROBES = 2_000_000  # for a whole graph
_SPREADS = 12
_PART_GAP = 36


@dataclass(slots=True)
class Layout:
    """Nodes in the order given; then the directed edges followed by the bidirected, each with its bend."""

    pills: list[Pill] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    bends: list[float] = field(default_factory=list)

    def bounds(self) -> tuple[complex, complex]:
        return bounds(self.pills, self.links, self.bends)


def lay_out(
    nodes: Sequence[str],
    directed: Sequence[tuple[str, str]] = (),
    bidirected: Sequence[tuple[str, str]] = (),
    *,
    positions: Mapping[str, tuple[float, float]] | None = None,
    causes: Collection[str] = (),
    effects: Collection[str] = (),
    aside: Collection[str] = (),
) -> Layout:
    """Draw an acyclic graph from left to right, in near-linear time and the same way on every run.

    `positions` may be on any scale, and may leave nodes out. Where every node has one in pixels, as the editor writes
    them, they are kept exactly. A small graph has the path from `causes` to `effects` on a row, and the nodes in
    `aside` off it. Nodes never overlap. Edges go around other nodes; the search for a way is bounded, so in a large
    tangled graph some long edges pass behind them.

    >>> front_door = lay_out("XMY", [("X", "M"), ("M", "Y")], [("X", "Y")])
    >>> [pill.centre.real for pill in front_door.pills], front_door.bends
    ([20.0, 136.0, 252.0], [0.0, 0.0, -0.48])
    """
    index = {name: number for number, name in enumerate(nodes)}
    links = [Link(index[a], index[b], False) for a, b in directed]
    links += [Link(index[a], index[b], True) for a, b in bidirected]
    whole = Layout([pill_for(name) for name in nodes], links, [0.0] * len(links))
    given = {index[name]: complex(*xy) for name, xy in (positions or {}).items() if name in index}
    given = {node: place for node, place in given.items() if cmath.isfinite(place)}
    marked = [{index[name] for name in names if name in index} for names in (causes, effects, aside)]
    if given and len(given) == len(nodes) and are_pixels(given):
        place_exactly(whole.pills, given)
        whole.bends = Router(whole.pills, _probes(links) * len(links)).route(links)
        return whole
    searched = len(nodes) <= _SEARCHED

    parts = []
    for members, edges in _components(len(nodes), links, list(given)):
        local = {node: number for number, node in enumerate(members)}
        part = Layout([whole.pills[node] for node in members])
        part.links = [Link(local[links[e].tail], local[links[e].head], links[e].bidirected) for e in edges]
        if pins := {local[node]: given[node] for node in members if node in given}:
            place_pinned(part.pills, part.links, pins)
        elif searched and len(members) <= textbook.MAX_NODES:
            textbook.place_textbook(part.pills, part.links, *({local[n] for n in m if n in local} for m in marked))
        elif edges:
            place_layered(part.pills, part.links)
            fold(part.pills, part.links, searched)
        _route(part, _probes(links) * len(edges), movable=not pins)
        for edge, bend in zip(edges, part.bends, strict=True):
            whole.bends[edge] = bend
        parts.append(part)
    _pack(parts)
    return whole


def lay_out_in_bands(
    pills: list[Pill], links: list[Link], cells: Sequence[tuple[int, int]], gutter: int
) -> tuple[Layout, list[Band]]:
    """Draw a graph whose nodes each have a band, counted downwards, and a column. Titles go in the `gutter`."""
    bands = place_banded(pills, cells, gutter)
    return Layout(pills, links, Router(pills, _probes(links) * len(links)).route(links)), bands


def _probes(links: list[Link]) -> int:
    count = len(links) or 1
    return min(max(_LEAST_PROBES, int(_PROBES * min(1, _READABLE / count) ** 2)), _ALL_PROBES // count)


def _components(count: int, links: list[Link], together: list[int]) -> list[tuple[list[int], list[int]]]:
    """The nodes and edges of each connected part. Nodes that stay `together` count as connected."""
    neighbours: list[list[int]] = [[] for _ in range(count)]
    for a, b in (*(link[:2] for link in links), *((together[0], node) for node in together)):
        neighbours[a].append(b)
        neighbours[b].append(a)
    parts: list[tuple[list[int], list[int]]] = []
    part_of: dict[int, int] = {}
    for start in range(count):
        if start not in part_of:
            part_of[start], members = len(parts), [start]
            for node in members:
                for other in neighbours[node]:
                    if other not in part_of:
                        part_of[other] = len(parts)
                        members.append(other)
            parts.append((sorted(members), []))
    for edge, link in enumerate(links):
        parts[part_of[link.tail]][1].append(edge)
    return parts


def _route(part: Layout, work: int, movable: bool) -> None:
    """Bend the edges. While one finds no way, spread the nodes, which widens every gap between them."""
    for spread in range(_SPREADS if part.links else 0):
        for pill in part.pills if spread else ():
            pill.centre = complex(round(pill.centre.real * (1.1 if movable else 1.2)), round(pill.centre.imag * 1.2))
        router = Router(part.pills, work)
        part.bends = router.route(part.links)
        spent, work = work - router.work, router.work
        if not router.blocked or work < 1.5 * spent:
            break


def _pack(parts: list[Layout]) -> None:
    """Set the parts on shelves, largest first."""
    boxes = [(part, *part.bounds()) for part in sorted(parts, key=lambda part: -len(part.pills))]
    sizes = [high - low + complex(_PART_GAP, _PART_GAP) for _, low, high in boxes]
    width = max(400, (1.6 * sum(size.real * size.imag for size in sizes)) ** 0.5, *(size.real for size in sizes))
    x = top = bottom = 0.0
    for (part, low, _), size in zip(boxes, sizes, strict=True):
        if x + size.real > width:
            x, top = 0, bottom
        for pill in part.pills:
            pill.centre += complex(round(x - low.real), round(top - low.imag))
        x, bottom = x + size.real, max(bottom, top + size.imag)
