"""The regions that a step's sets cover, by the same rules as in the card.

A region is the rounded hull of its members where that keeps clear of every other node. Otherwise it is the members,
joined by bands that pass between the others.
"""

from __future__ import annotations

import cmath
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from causalwidgets.graph.layout import Layout
from causalwidgets.graph.layout.shapes import Pill, control_point, point_on
from causalwidgets.render.picture.marks import Path

_PAD = 8  # around a member, and again for each set that lies inside
_CLEARANCE = 3  # from a node that is no member
_THINNEST = 4  # half the width of a band
_REACH = 260  # the longest band that follows no edge
_OUTSET = 7  # from a border to the centre of its label


class Region(NamedTuple):
    number: int  # of its set
    members: frozenset[int]
    pad: float
    parts: list[tuple[Path, float]]  # all that is within this distance, plus the pad, of a path


def regions(layout: Layout, sets: Sequence[Sequence[int]]) -> list[Region]:
    """A region for each set that has members, the smallest first. Sets that share a node get different pads."""
    found: list[Region] = []
    for number, nodes in sorted(enumerate(sets), key=lambda each: len(each[1])):
        if not (members := frozenset(nodes)):
            continue
        met = [region for region in found if region.members & members]
        pad = _PAD + max((region.pad for region in met), default=0)
        pills = [layout.pills[node] for node in sorted(members)]
        strangers = [pill for node, pill in enumerate(layout.pills) if node not in members]
        parts = [(Path(_spine(pill)), pill.height / 2) for pill in pills]
        parts += [part for inner in met if inner.members <= members for part in inner.parts if part not in parts]
        core = min(pill.height for pill in pills) / 2
        points = [point for pill in pills for point in _spine(pill)]
        hulls = (_hull(points + arcs) for arcs in (_arcs(layout, members, core), []))
        clear = (hull for hull in hulls if not any(_meets(hull, pill, core + pad + _CLEARANCE) for pill in strangers))
        if hull := next(clear, None):
            parts.append((Path(tuple(hull), closed=True), core))
        else:
            parts += _bands(layout, members, strangers, pad)
        found.append(Region(number, members, pad, parts))
    return found


def label_place(layout: Layout, region: Region, taken: Sequence[complex]) -> complex:
    """The place on a region's border that is freest of edges, nodes and other labels; upper left, given the choice."""
    hosts = sorted((layout.pills[node] for node in region.members), key=lambda p: (p.centre.imag, p.centre.real))[:4]
    turns = [cmath.rect(1, cmath.pi * eighth / 8) for eighth in range(16)]
    out = region.pad + _OUTSET
    places = [_spine(host)[turn.real > 0] + turn * (host.height / 2 + out) for host in hosts for turn in turns]
    crowd = [
        point
        for link, bend in zip(layout.links, layout.bends, strict=True)
        for point in _samples(layout.pills[link.tail].centre, layout.pills[link.head].centre, bend)
        if any(host.distance(point) < region.pad + 40 for host in hosts)
    ]
    strangers = [pill for node, pill in enumerate(layout.pills) if node not in region.members]

    def freedom(place: complex) -> float:
        outside = min(_gap(place, path) - core - region.pad for path, core in region.parts)
        free = [26 + 4 * min(0, outside + 1 - _OUTSET), *(abs(place - point) for point in crowd)]
        free += [abs(place - other) - 20 for other in taken] + [pill.distance(place) - 10 for pill in strangers]
        return min(free) - 0.02 * place.imag - 0.008 * place.real

    return max(places, key=freedom)


def _arcs(layout: Layout, members: frozenset[int], core: float) -> list[complex]:
    """Points by which a small set's hull takes in its own arcs, so that they do not run along its border."""
    points = []
    for (a, b, _), bend in zip(layout.links, layout.bends, strict=True):
        if bend and len(members) <= 8 and a in members and b in members:
            start, end = layout.pills[a].centre, layout.pills[b].centre
            flatter = max(0, abs(bend) - 2 * (core - 2) / abs(end - start))  # the hull is `core` wider than its points
            points += _samples(start, end, flatter if bend > 0 else -flatter)
    return points


def _spine(pill: Pill) -> tuple[complex, complex]:
    half = (pill.width - pill.height) / 2
    return pill.centre - half, pill.centre + half


def _turn(a: complex, b: complex, c: complex) -> float:
    return ((b - a).conjugate() * (c - a)).imag


def _hull(points: Iterable[complex]) -> list[complex]:
    """Andrew's monotone chain."""
    ordered = sorted(set(points), key=lambda point: (point.real, point.imag))
    hull: list[complex] = []
    for side in (ordered, ordered[::-1]):
        chain: list[complex] = []
        for point in side:
            while len(chain) > 1 and _turn(chain[-2], chain[-1], point) <= 0:
                chain.pop()
            chain.append(point)
        hull += chain[:-1]
    return hull or ordered * 2


def _gap(point: complex, path: Path) -> float:
    """How far a point is from a path's straight sides."""
    sides = pairwise(path.points + path.points[:1] * path.closed)
    return min(
        abs(a + (b - a) * (min(1, max(0, ((point - a) / (b - a)).real)) if a != b else 0) - point) for a, b in sides
    )


def _meets(hull: list[complex], pill: Pill, reach: float) -> bool:
    if len(hull) > 2 and all(_turn(a, b, pill.centre) >= 0 for a, b in pairwise(hull + hull[:1])):
        return True
    left, right = _spine(pill)
    return any(_gap(point, Path(tuple(hull), True)) < reach + pill.height / 2 for point in _samples(left, right, 0))


def _samples(start: complex, end: complex, bend: float) -> list[complex]:
    count = 1 + min(100, int(abs(end - start) / 8))
    return [point_on(start, end, bend, i / count) for i in range(count + 1)]


def _bands(layout: Layout, members: frozenset[int], strangers: list[Pill], pad: float) -> Iterator[tuple[Path, float]]:
    """Kruskal's forest over the members' edges and the short straight lines between them, wherever a band fits."""

    def length(join: tuple[int, int, float]) -> float:
        return abs((layout.pills[join[0]].centre - layout.pills[join[1]].centre) * complex(1, 2 * join[2]))

    links = zip(layout.links, layout.bends, strict=True)
    own = [(a, b, bend) for (a, b, _), bend in links if a in members and b in members]
    straight = [(a, b, 0.0) for a, b in combinations(sorted(members), 2) if length((a, b, 0)) < _REACH]
    tree = {node: node for node in members}
    for a, b, bend in sorted(own, key=length) + sorted(straight, key=length):
        if tree[a] == tree[b]:
            continue
        start, end = layout.pills[a].centre, layout.pills[b].centre
        near = [pill for pill in strangers if pill.distance(start) < length((a, b, bend)) + pad + 10]
        room = (pill.distance(point) - _CLEARANCE for point in _samples(start, end, bend) for pill in near)
        if (half := min([5 + pad, *room])) >= _THINNEST:
            tree = {node: tree[a] if root == tree[b] else root for node, root in tree.items()}
            yield Path((start, control_point(start, end, bend), end)), half - pad
