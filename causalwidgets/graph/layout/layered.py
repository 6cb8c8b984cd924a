"""Larger graphs in columns, causes to the left of their effects, by Sugiyama's method."""

from __future__ import annotations

from collections import defaultdict
from itertools import accumulate, pairwise

from causalwidgets.graph.layout.shapes import Link, Pill

_LANE_SPAN = 4  # an edge over more columns gets no lane kept free, since lanes for all can take quadratic space
_LANE = 0.9  # the height of a lane, in rows
_FEW = 1000  # the library's time grows faster than its input, so more pieces than this are ordered by two sweeps
_COLUMN_GAP, _ROW_GAP = 48, 26
_PAGE_WIDTH = 700  # a drawing this wide is legible without zooming
_ASPECT = 1.5


def place_layered(pills: list[Pill], links: list[Link]) -> None:
    """Place a connected graph."""
    arrows = _with_ties(len(pills), links)
    ranks = _ranks(len(pills), arrows)
    pitch = max(pill.height for pill in pills) + _ROW_GAP
    ys = [level * pitch for level in _levels(ranks, arrows)]
    widths = [0] * (max(ranks) + 1)
    for pill, rank in zip(pills, ranks, strict=True):
        widths[rank] = max(widths[rank], pill.width)
    steps = [(a + b) / 2 + _COLUMN_GAP for a, b in pairwise(widths)]
    for tail, head in arrows:
        rank = ranks[tail]
        if ranks[head] == rank + 1:  # a steep arrow would graze the nodes above and below its ends
            steps[rank] = max(steps[rank], abs(ys[head] - ys[tail]) * max(widths[rank : rank + 2]) / 80)
    xs = list(accumulate(steps, initial=0.0))
    for pill, rank, y in zip(pills, ranks, ys, strict=True):
        pill.centre = complex(round(xs[rank]), round(y))


def fold(pills: list[Pill], links: list[Link], searched: bool) -> None:
    """Wind a long thin drawing to and fro in bands, where its edges can follow.

    Long edges must thread between the bands, which takes a search and is worth it only for a very long drawing.
    """
    columns: dict[float, list[Pill]] = defaultdict(list)
    for pill in pills:
        columns[pill.centre.real].append(pill)
    xs = sorted(columns)
    step = max((b - a for a, b in pairwise(xs)), default=0)
    longest = max((abs((pills[a].centre - pills[b].centre).real) for a, b, _ in links), default=0)
    gap = max(pill.height for pill in pills) + 44 + min(0.2 * longest, 70) * (longest > step)
    thickness = sorted(_extent(column)[1] - _extent(column)[0] for column in columns.values())[len(xs) * 3 // 4]
    width = max(_PAGE_WIDTH, (_ASPECT * step * len(xs) * (thickness + gap)) ** 0.5)
    length, local = xs[-1] - xs[0], longest <= max(width, 8 * step)
    if not (length > 1.35 * width if local else searched and length > max(1.35 * width, 2.5 * _PAGE_WIDTH)):
        return
    per_band = -int(-len(xs) // max(2, round(step * len(xs) / width)))
    top = 0.0
    for number, start in enumerate(range(0, len(xs), per_band)):
        band = [columns[x] for x in xs[start : start + per_band]]
        low, high = _extent([pill for column in band for pill in column])
        for place, column in enumerate(band):
            x = step * (per_band - 1 - place if number % 2 else place)
            for pill in column:
                pill.centre = complex(x, round(top + pill.centre.imag - low))
        top += high - low + gap


def _extent(pills: list[Pill]) -> tuple[float, float]:
    ys = [pill.centre.imag for pill in pills]
    return min(ys), max(ys)


def _with_ties(count: int, links: list[Link]) -> list[tuple[int, int]]:
    """The arrows, and as many bidirected edges as it takes to hold their parts together. These close no cycle."""
    leader = list(range(count))

    def root(node: int) -> int:
        while leader[node] != node:
            leader[node] = leader[leader[node]]
            node = leader[node]
        return node

    arrows = []
    for tail, head, bidirected in sorted(links, key=lambda link: link.bidirected):
        a, b = root(tail), root(head)
        if a != b or not bidirected:
            arrows.append((tail, head))
            leader[b] = a
    return arrows


def _ranks(count: int, arrows: list[tuple[int, int]]) -> list[int]:
    """Each node's column: after all its causes, and next to its effects where that shortens more edges."""
    children: list[list[int]] = [[] for _ in range(count)]
    parents = [0] * count
    for tail, head in arrows:
        children[tail].append(head)
        parents[head] += 1
    waiting, ranks = parents.copy(), [0] * count
    order = [node for node in range(count) if not waiting[node]]
    for node in order:
        for child in children[node]:
            ranks[child] = max(ranks[child], ranks[node] + 1)
            waiting[child] -= 1
            if not waiting[child]:
                order.append(child)
    for node in reversed(order):
        if len(children[node]) > parents[node]:
            ranks[node] = min(ranks[child] for child in children[node]) - 1
    return ranks


def _levels(ranks: list[int], arrows: list[tuple[int, int]]) -> list[float]:
    """Each node's height, in rows, with few crossings."""
    # Each edge is cut into pieces one column long, so that only the order within each column is left to find.
    columns = ranks.copy()
    pieces: list[tuple[int, int]] = []
    for tail, head in arrows:
        if ranks[head] - ranks[tail] <= _LANE_SPAN:
            lane = range(len(columns), len(columns) + ranks[head] - ranks[tail] - 1)
            columns += range(ranks[tail] + 1, ranks[head])
            pieces += pairwise((tail, *lane, head))
    few = 0 < len(pieces) <= _FEW
    stacks: list[list[int]] = [[] for _ in range(max(ranks) + 1)]
    for node in dict.fromkeys([*(_untangled(pieces) if few else ()), *range(len(columns))]):
        stacks[columns[node]].append(node)
    if not few:
        _sweep(stacks[::-1], [(b, a) for a, b in pieces])
        _sweep(stacks, pieces)
    heights = [1.0] * len(ranks) + [_LANE] * (len(columns) - len(ranks))
    return _settled(stacks, heights, pieces, 4 if few else 0)[: len(ranks)]


def _untangled(pieces: list[tuple[int, int]]) -> list[int]:
    """The nodes from top to bottom. Where the pieces fall into several parts, the largest is on top."""
    from fast_sugiyama import from_edges

    layouts = from_edges(pieces, check_layout=False)
    parts = [sorted((x, int(node)) for node, (x, _) in layout[0]) for layout in layouts]
    return [node for part in sorted(parts, key=lambda part: (-len(part), part[0][1])) for _, node in part]


def _sweep(stacks: list[list[int]], pieces: list[tuple[int, int]]) -> None:
    """Order each column by the mean place of its nodes' neighbours in the column before."""
    before: dict[int, list[int]] = defaultdict(list)
    for a, b in pieces:
        before[b].append(a)
    places = {node: place - len(stack) / 2 for stack in stacks for place, node in enumerate(stack)}
    for stack in stacks:
        stack.sort(key=lambda n: sum(map(places.__getitem__, before[n])) / len(before[n]) if before[n] else places[n])
        places.update((node, place - len(stack) / 2) for place, node in enumerate(stack))


def _settled(stacks: list[list[int]], heights: list[float], pieces: list[tuple[int, int]], rounds: int) -> list[float]:
    """Centre each column, so that a long graph cannot drift, then draw nodes towards their neighbours."""
    packed = [0.0] * len(heights)
    for stack in stacks:
        y = -sum(heights[node] for node in stack) / 2
        for node in stack:
            packed[node] = y + heights[node] / 2
            y += heights[node]
    levels = packed.copy()
    around = [[node] for node in range(len(heights))]
    for a, b in pieces if rounds else ():
        around[a].append(b)
        around[b].append(a)
    for stack in stacks * rounds:
        shifts = [sum(levels[other] for other in around[node]) / len(around[node]) - packed[node] for node in stack]
        # Shifts that never decrease down a column keep its order and its spacing.
        rising, falling = accumulate(shifts, max), list(accumulate(reversed(shifts), min))
        for node, high, low in zip(stack, rising, reversed(falling), strict=True):
            levels[node] = packed[node] + (high + low) / 2
    return levels
