"""Bends that take each edge around the nodes it does not join."""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise

from causalwidgets.graph.layout.shapes import Link, Pill, bounds, point_on

_CELL = 64
_REACH = 64  # a cell lists the nodes this near to it
_CLEARANCES = (10, 4)  # pixels between an edge and a third node: wanted, and tolerated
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
        self._low, self._high = bounds(pills, [], [])
        self._cells: dict[tuple[float, float], list[tuple[int, float, float, float, float]]] = defaultdict(list)
        for node, pill in enumerate(pills):
            x, y, wide, high = pill.centre.real, pill.centre.imag, pill.width / 2 + _REACH, pill.height / 2 + _REACH
            entry = (node, x, y, (pill.width - pill.height) / 2, pill.height / 2)
            for column in range(int((x - wide) // _CELL), int((x + wide) // _CELL) + 1):
                for row in range(int((y - high) // _CELL), int((y + high) // _CELL) + 1):
                    self._cells[column, row].append(entry)

    def route(self, links: list[Link]) -> list[float]:
        """A bend for each edge: arrows are straight where they can be, and bidirected edges arch."""
        ends = [(self._pills[link.tail].centre, self._pills[link.head].centre) for link in links]
        order = sorted(range(len(links)), key=lambda i: (links[i].bidirected, abs(ends[i][1] - ends[i][0])))
        bends = [0.0] * len(links)
        between: dict[tuple[int, int], list[float]] = defaultdict(list)
        drawn: list[list[complex]] = []
        for i in order:
            (tail, head, bidirected), (start, end) = links[i], ends[i]
            twins, sign = between[(tail, head) if tail < head else (head, tail)], 1 if tail < head else -1
            if bidirected or twins or not self._is_clear(links[i], 0, _CLEARANCES[0]):
                options = self._options(start, end, bidirected, drawn)
                apart = 2 * _APART / abs(end - start)
                options = [b for b in options if all(abs(b - sign * twin) >= apart for twin in twins)] or options
                bends[i] = self._first_clear(links[i], options)
            twins.append(sign * bends[i])
            if len(links) <= _FEW:
                drawn.append([point_on(start, end, bends[i], t / 50) for t in (3, 10, 18, 26, 33, 40, 47)])
        return bends

    def _options(self, start: complex, end: complex, bidirected: bool, drawn: list[list[complex]]) -> list[float]:
        """Bends from the handsomest down."""
        chord = end - start
        outward = ((start + end - self._low - self._high) / chord).imag
        side = (1 if outward > 0 else -1) if abs(outward) > 0.1 else (-1 if chord.real >= 0 else 1)
        usual = min(0.7, 0.3 + 42 / abs(chord))
        sizes = [round(usual * factor, 2) for factor in _ARC_FACTORS] if bidirected else _ARROW_BENDS
        options = [size * way for size in sizes for way in (side, -side)]
        if not drawn:
            return options if bidirected else [0, *options]
        others = [[(point - start) / chord for point in curve] for curve in drawn]
        others = [curve for curve in others if any(0 < point.real < 1 for point in curve)]
        costs = {bend: rank + 5 * _crossings(bend, others) for rank, bend in enumerate(options[:10])}
        return [*([] if bidirected else [0]), *sorted(costs, key=costs.__getitem__), *options[10:]]

    def _first_clear(self, link: Link, options: list[float]) -> float:
        for clearance in _CLEARANCES if self.work > 0 else ():
            for bend in options:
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


def _crossings(bend: float, curves: list[list[complex]]) -> int:
    """How often polylines cross the curve from 0 to 1 with this bend."""
    count = 0
    for curve in curves:
        sides = [(p.real, p.imag - 2 * bend * p.real * (1 - p.real)) for p in curve]
        count += sum(a * b < 0 and 0 < u + (v - u) * a / (a - b) < 1 for (u, a), (v, b) in pairwise(sides))
    return count
