"""Graphs whose author has placed some or all of the nodes."""

from __future__ import annotations

import cmath
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise, product
from statistics import median

from causalwidgets.graph.layout.shapes import DIAMETER, Link, Pill

_GAP = 14  # the least space between two nodes
_ARROW = 70  # the visible length of a typical edge
_MAX_STRETCH = 3  # nodes that this does not part are moved instead
_GOLDEN_ANGLE = 2.39996
_FARTHEST = 100_000  # pixels
_NUDGES = 400  # places tried close by, for a node whose name has outgrown its room


def are_pixels(given: Mapping[int, complex]) -> bool:
    """Whether positions can be pixels: whole numbers, with room for the smallest node at each."""
    if not all(n.is_integer() and abs(n) <= _FARTHEST for place in given.values() for n in (place.real, place.imag)):
        return False
    side = round(DIAMETER / 2**0.5) - 1  # of the square that fits in such a node
    floor = _Floor([Pill((), side, side) for _ in given])
    return all(floor.put(number, place, 0) for number, place in enumerate(given.values()))


def place_exactly(pills: list[Pill], given: Mapping[int, complex]) -> None:
    """Put every node at its pixel. Where two would overlap, the wider steps aside."""
    floor = _Floor(pills)
    crowded = [n for n in sorted(given, key=lambda n: (pills[n].width, n)) if not floor.put(n, given[n], 0)]
    for node in crowded:
        spots = (given[node] + cmath.rect(6 * turn**0.5, turn * _GOLDEN_ANGLE) for turn in range(_NUDGES))
        if not any(floor.put(node, spot) for spot in spots):
            floor.put_near(node, given[node])


def place_pinned(pills: list[Pill], links: list[Link], given: Mapping[int, complex]) -> None:
    """Keep the given figure, at a scale that suits the names, and put other nodes beside their neighbours.

    Every node must be given, or be connected to one that is.
    """
    step = median(pill.width for pill in pills) + _ARROW
    lengths = [abs(given[a] - given[b]) for a, b, _ in links if a in given and b in given]
    lengths = lengths or [abs(a - b) for a, b in pairwise(sorted(given.values(), key=lambda p: (p.real, p.imag)))]
    scale = step / median([length for length in lengths if length] or [1])
    if 1 / _MAX_STRETCH < scale < _MAX_STRETCH and are_pixels(given):  # a node was typed in among dragged ones
        scale = 1
    origin = next(iter(given.values()))
    for _ in range(7):
        floor = _Floor(pills)
        if all(floor.put(node, (place - origin) * scale) for node, place in given.items()):
            break
        scale *= _MAX_STRETCH ** (1 / 7)
    else:
        floor = _Floor(pills)
        for node, place in given.items():
            floor.put_near(node, (place - origin) * scale / _MAX_STRETCH)

    # For each node, its neighbours and where it would stand as seen from each.
    wishes: list[list[tuple[int, complex]]] = [[] for _ in pills]
    for tail, head, _ in links:
        wishes[head].append((tail, step))
        wishes[tail].append((head, -step))
    order, seen, placed = list(given), set(given), set(given)
    for node in order:
        if node not in placed:
            spots = [pills[other].centre + offset for other, offset in wishes[node] if other in placed]
            if len(spots) > 1:  # above the line between its neighbours, where an edge may run
                spots = [pills[other].centre - 0.7j * step for other, _ in wishes[node] if other in placed]
            floor.put_near(node, sum(spots) / len(spots))
            placed.add(node)
        for other, _ in wishes[node]:
            if other not in seen:
                seen.add(other)
                order.append(other)


class _Floor:
    """The nodes placed so far, in a grid."""

    def __init__(self, pills: list[Pill]) -> None:
        self._pills = pills
        self._cell = max(pill.width for pill in pills) + 2 * _GAP
        self._cells: dict[tuple[float, float], list[Pill]] = defaultdict(list)
        self._tries: Counter[tuple[float, float]] = Counter()

    def put(self, node: int, place: complex, gap: int = _GAP) -> bool:
        """Place a node, unless it would crowd another."""
        pill, place = self._pills[node], complex(round(place.real), round(place.imag))
        column, row = self._key(place)
        for cell in product((column - 1, column, column + 1), (row - 1, row, row + 1)):
            for other in self._cells.get(cell, ()):
                offset = other.centre - place
                wide, high = (pill.width + other.width) / 2 + gap, (pill.height + other.height) / 2 + gap
                if abs(offset.real) < wide and abs(offset.imag) < high:
                    return False
        pill.centre = place
        self._cells[column, row].append(pill)
        return True

    def put_near(self, node: int, place: complex) -> None:
        """Search on a spiral, which resumes where the last search from hereabouts ended."""
        key, spot, gap = self._key(place), place, _GAP
        while not self.put(node, spot, gap):
            self._tries[key] += 1
            turn = self._tries[key]
            spot, gap = place + cmath.rect(self._cell * (1 + turn) ** 0.5, turn * _GOLDEN_ANGLE), 2 * _GAP

    def _key(self, place: complex) -> tuple[float, float]:
        return place.real // self._cell, place.imag // self._cell
