"""Bends that take each edge around the nodes it does not join."""

from __future__ import annotations

import cmath
from collections import defaultdict
from functools import cache
from itertools import pairwise, product

from causalwidgets.graph.layout.shapes import Link, Pill, bounds, point_on

_CELL = 64
_REACH = 64  # a cell lists the nodes this near to it
_VOIDS = (256, 2048)  # sizes of the coarser cells in which long edges stride over empty space
_CLEARANCES = (8, 4)  # pixels between an edge and a third node: wanted, and tolerated
_APART = 26  # pixels between the middles of two edges that join the same nodes
_FEW = 60  # among this many edges, a bend is also chosen to cross few others
_ARROW_BENDS = (0.05, 0.1, 0.15, 0.2, 0.26, 0.32, 0.4, 0.48, 0.56, 0.66, 0.78, 0.9, 1.05, 1.25, 1.5)
_ARC_FACTORS = (1, 0.8, 1.2, 0.62, 1.45, 0.46, 1.7, 0.32, 2, 0.2, 2.4, 2.9, 0.1)


class Router:
    """Routes edges among placed nodes. It stops searching after `work` probes, and then gives usual bends."""

    def __init__(self, pills: list[Pill], work: int) -> None:
        self.work = work
        self.blocked = 0  # how many edges found no clear way
        self._pills = pills
        self._drawn: list[list[complex]] = []  # points along each edge routed so far, where there are few
        self._exits: dict[int, list[complex]] = defaultdict(list)  # the directions in which they leave each node
        self._low, self._high = bounds(pills, [], [])
        self._cells: dict[tuple[float, float], list[tuple[int, float, float, float, float]]] = defaultdict(list)
        for node, pill in enumerate(pills):
            x, y, wide, high = pill.centre.real, pill.centre.imag, pill.width / 2 + _REACH, pill.height / 2 + _REACH
            entry = (node, x, y, (pill.width - pill.height) / 2, pill.height / 2)
            for column in range(int((x - wide) // _CELL), int((x + wide) // _CELL) + 1):
                for row in range(int((y - high) // _CELL), int((y + high) // _CELL) + 1):
                    self._cells[column, row].append(entry)
        self._inhabited = []  # for each size, the cells with a node in or beside them
        for size in _VOIDS:
            cells = {(x * _CELL // size, y * _CELL // size) for x, y in self._cells}
            beside = {(x + i, y + j) for x, y in cells for i, j in product((-1, 0, 1), repeat=2)}
            self._inhabited.append((size, beside))

    def route(self, links: list[Link]) -> list[float]:
        """A bend for each edge: arrows are straight where they can be, and bidirected edges arch."""
        ends = [(self._pills[link.tail].centre, self._pills[link.head].centre) for link in links]
        # Among few edges, arcs fit around the arrows. Among many, arcs have first claim on the work.
        few = len(links) <= _FEW
        order = sorted(range(len(links)), key=lambda i: (links[i].bidirected == few, abs(ends[i][1] - ends[i][0])))
        bends = [0.0] * len(links)
        between: dict[tuple[int, int], list[float]] = defaultdict(list)
        for i in order:
            (tail, head, bidirected), (start, end) = links[i], ends[i]
            twins, sign = between[(tail, head) if tail < head else (head, tail)], 1 if tail < head else -1
            if bidirected or twins or not self._is_clear(links[i], 0, _CLEARANCES[0]):
                options = self._options(links[i], start, end)
                for twin in twins:
                    apart = 2 * _APART / abs(end - start)
                    options = [bend for bend in options if abs(bend - sign * twin) >= apart] or options
                bends[i] = self._first_clear(links[i], options)
            twins.append(sign * bends[i])
            if few:
                self._drawn.append([point_on(start, end, bends[i], t / 50) for t in (3, 10, 18, 26, 33, 40, 47)])
                for node, direction in _exits(links[i], end - start, bends[i]):
                    self._exits[node].append(direction)
        return bends

    def _options(self, link: Link, start: complex, end: complex) -> list[float]:
        """Bends from the handsomest down."""
        chord, bidirected = end - start, link.bidirected
        outward = ((start + end - self._low - self._high) / chord).imag
        side = (1 if outward > 0 else -1) if abs(outward) > 0.1 else (-1 if chord.real >= 0 else 1)
        usual = round(max(0.42, min(0.6, 0.3 + 42 / abs(chord))), 2) if bidirected else 0
        options = _bends(usual, side)
        if not self._drawn:
            return options if bidirected else [0, *options]
        others = [[(point - start) / chord for point in curve] for curve in self._drawn]
        others = [curve for curve in others if any(0 < point.real < 1 for point in curve)]
        costs = {
            bend: rank + 5 * _crossings(bend, others) + 4 * self._is_crowded(link, chord, bend)
            for rank, bend in enumerate(options[:10])
        }
        return [*([] if bidirected else [0]), *sorted(costs, key=costs.__getitem__), *options[10:]]

    def _is_crowded(self, link: Link, chord: complex, bend: float) -> bool:
        """Whether another edge meets this one's nodes at so like an angle that the arrowheads would merge."""
        exits = _exits(link, chord, bend)
        return any(abs(cmath.phase(other / mine)) < 0.3 for node, mine in exits for other in self._exits[node])

    def _first_clear(self, link: Link, options: list[float]) -> float:
        for clearance in _CLEARANCES:
            for bend in options if self.work > 0 else ():
                if self._is_clear(link, bend, clearance):
                    return bend
        self.blocked += 1
        return options[0]

    def _is_clear(self, link: Link, bend: float, clearance: float) -> bool:
        """Walk along the curve, each stride too short to reach the nearest third node."""
        tail, head, _ = link
        start = self._pills[tail].centre
        chord = self._pills[head].centre - start
        speed = abs(chord * complex(1, 2 * bend))
        low, high, cells = self._low, self._high, self._cells
        t = 18 / speed
        last = 1 - t
        while t < last:
            self.work -= 1
            if self.work < 0:
                return False
            point = start + chord * complex(t, 2 * bend * t * (1 - t))
            x, y = point.real, point.imag
            room: float = _REACH
            near = cells.get((x // _CELL, y // _CELL))
            if near is None:
                room = max(room, low.real - x, x - high.real, low.imag - y, y - high.imag)
                for size, inhabited in self._inhabited:
                    if (x // size, y // size) in inhabited:
                        break
                    room = max(room, size)
            else:
                for node, node_x, node_y, flat, radius in near:
                    if node != tail and node != head:
                        across = abs(x - node_x) - flat
                        gap = (abs(complex(across, y - node_y)) if across > 0 else abs(y - node_y)) - radius
                        if gap < room:
                            room = gap
                if room < clearance:
                    return False
            t += (room - clearance + 3) / speed
        return True


@cache
def _bends(usual: float, side: int) -> list[float]:
    """Bends to try, to either side: those around an arc's usual one or, given 0, an arrow's from the slightest."""
    sizes = [round(usual * factor, 2) for factor in _ARC_FACTORS] if usual else _ARROW_BENDS
    return [size * way for size in sizes for way in (side, -side)]


def _exits(link: Link, chord: complex, bend: float) -> list[tuple[int, complex]]:
    """Each end of an edge, with the direction from its centre to where the curve crosses its outline."""
    slope = 2 * bend * max(0, 1 - 20 / abs(chord))
    return [(link.tail, chord * complex(1, slope)), (link.head, -chord * complex(1, -slope))]


def _crossings(bend: float, curves: list[list[complex]]) -> int:
    """How often polylines cross the curve from 0 to 1 with this bend."""
    count = 0
    for curve in curves:
        sides = [(p.real, p.imag - 2 * bend * p.real * (1 - p.real)) for p in curve]
        count += sum(a * b < 0 and 0 < u + (v - u) * a / (a - b) < 1 for (u, a), (v, b) in pairwise(sides))
    return count
