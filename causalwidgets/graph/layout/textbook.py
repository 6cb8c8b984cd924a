"""Small graphs as textbooks draw them: the main causal path on a row, and the rest around it."""

from __future__ import annotations

from collections.abc import Collection
from itertools import product

from causalwidgets.graph.layout.shapes import Link, Pill

MAX_NODES = 9
_HALF_STEP, _ROW = 58, 76  # the grid that the search works on; a row's nodes are two columns apart
_BEAM = 24

Places = dict[int, complex]


def place_textbook(
    pills: list[Pill], links: list[Link], causes: Collection[int], effects: Collection[int], aside: Collection[int]
) -> None:
    """Place a connected graph, keeping `aside` off the row where it can."""
    row = _main_path(len(pills), links, causes, effects, aside)
    stride = 2 if len(row) > 2 or len(pills) < 4 else 4
    first = {node: complex(stride * i * _HALF_STEP, 0) for i, node in enumerate(row)}
    columns = range(-2, stride * (len(row) - 1) + 3)
    grid = [complex(x * _HALF_STEP, y * _ROW) for y, x in product((-1, -2, 1, 0, 2), columns)]
    tails = [link.tail for link in links if not link.bidirected]
    heads = {link.head for link in links if not link.bidirected}
    forks = {node for node in tails if tails.count(node) > 1 and node not in heads and node not in row}

    beam = [(0.0, first)]
    while len(placed := beam[0][1]) < len(pills):
        joining = {
            node: [link for link in links if {link.tail, link.head} - placed.keys() == {node}]
            for node in range(len(pills))
            if node not in placed
        }
        node = max(joining, key=lambda node: len(joining[node]))
        earlier = [link for link in links if link.tail in placed and link.head in placed]
        beam = _extend(beam, node, joining[node], earlier, grid, forks)

    wide = max(1, (max(pill.width for pill in pills) + 58) / (2 * _HALF_STEP))
    high = max(1, (max(pill.height for pill in pills) + 36) / _ROW, wide**0.5)
    for node, place in beam[0][1].items():
        pills[node].centre = complex(round(place.real * wide), round(place.imag * high))


def _main_path(
    count: int, links: list[Link], causes: Collection[int], effects: Collection[int], aside: Collection[int]
) -> list[int]:
    """The most direct path from cause to effect, with the plain chains that lead into and out of it."""
    arrows = [(a, b) for a, b, bidirected in links if not bidirected and a not in aside and b not in aside]
    children = [[b for a, b in arrows if a == node] for node in range(count)]
    parents = [[a for a, b in arrows if b == node] for node in range(count)]
    paths = []
    for start in range(count):
        found = [[start]]
        for path in found:
            found += [[*path, child] for child in children[path[-1]] if all(child != other[-1] for other in found)]
        paths += found
    path = max(
        paths,
        key=lambda p: (
            len(p) > 1,
            (p[0] in causes) + (p[-1] in effects),
            len(p),
            not parents[p[0]],
            not children[p[-1]],
        ),
    )
    while before := [node for node in parents[path[0]] if len(children[node]) == 1]:
        path.insert(0, before[0])
    while after := [node for node in children[path[-1]] if len(parents[node]) == 1]:
        path.append(after[0])
    return path


def _extend(
    beam: list[tuple[float, Places]],
    node: int,
    joining: list[Link],
    earlier: list[Link],
    grid: list[complex],
    forks: set[int],
) -> list[tuple[float, Places]]:
    """The best few ways to add a node. Clutter is costly to count, so it is counted only where it could matter."""
    trials = []
    for cost, places in beam:
        taken = {place + shift * _HALF_STEP for place in places.values() for shift in (-1, 0, 1)}
        for spot in grid:
            if spot not in taken:
                trial = {**places, node: spot}
                strain = sum(_strain(trial[link.tail], trial[link.head], link, forks) for link in joining)
                trials.append((cost + strain + 0.3 * (spot.imag > 0), trial))
    best: list[tuple[float, Places]] = []
    for cost, trial in sorted(trials, key=lambda trial: trial[0]):
        if len(best) == _BEAM and cost >= best[-1][0]:
            break
        best.append((cost + _clutter(trial, node, joining, earlier), trial))
        best = sorted(best, key=lambda trial: trial[0])[:_BEAM]
    return best


def _strain(tail: complex, head: complex, link: Link, forks: set[int]) -> float:
    """Edges should be short, arrows should point right, and a common cause should stand outside its effects."""
    length = abs(head - tail) / (2 * _HALF_STEP)
    cost = length + 0.1 * length**2
    if link.bidirected:
        return (
            0.6 * cost
            + 0.4 * (tail.imag == 0 == head.imag and length > 1)
            + 0.1 * (tail.imag != head.imag)
            + 0.3 * (tail.real == head.real)
        )
    if link.tail in forks:
        return cost + 1.5 * (abs(tail.imag) <= abs(head.imag))
    return cost + 0.25 * (head.real < tail.real) + 0.05 * (head.real == tail.real)


def _clutter(places: Places, node: int, joining: list[Link], earlier: list[Link]) -> float:
    """The cost of the crossings, and of the nodes on edges, that adding a node brings."""
    old, new = ([(places[a], places[b], bidirected) for a, b, bidirected in links] for links in (earlier, joining))
    cost = sum(3.0 - 2 * bidirected for a, b, bidirected in old if _touches(a, b, places[node]))
    for a, b, bidirected in new:
        cost += (3 - 2 * bidirected) * sum(_touches(a, b, place) for place in places.values())
        for c, d, _ in old:
            if _turn(a, b, c) * _turn(a, b, d) < 0 and _turn(c, d, a) * _turn(c, d, b) < 0:
                cost += 2
    return cost


def _touches(a: complex, b: complex, point: complex) -> bool:
    offset = (point - a) / (b - a)
    return point != b and 0 < offset.real < 1 and abs(offset.imag * (b - a)) < 32


def _turn(a: complex, b: complex, c: complex) -> float:
    return ((c - a) * (b - a).conjugate()).imag
