"""Larger graphs in columns, causes to the left of their effects, by Sugiyama's method."""

from __future__ import annotations

from collections import defaultdict
from itertools import accumulate, pairwise

from causalwidgets.graph.layout.shapes import Link, Pill

_LANE_SPAN = 4  # an edge over more columns gets no lane kept free, since lanes for all can take quadratic space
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
            steps[rank] = max(steps[rank], abs(ys[head] - ys[tail]) * max(widths[rank : rank + 2]) / 90)
    xs = list(accumulate(steps, initial=0.0))
    for pill, rank, y in zip(pills, ranks, ys, strict=True):
        pill.centre = complex(round(xs[rank]), round(y))


def fold(pills: list[Pill], links: list[Link]) -> None:
    """Wind a long thin drawing to and fro in bands, if its edges are short enough to follow."""
    columns: dict[float, list[Pill]] = defaultdict(list)
    for pill in pills:
        columns[pill.centre.real].append(pill)
    xs = sorted(columns)
    step = max((b - a for a, b in pairwise(xs)), default=0)
    longest = max((abs((pills[a].centre - pills[b].centre).real) for a, b, _ in links), default=0)
    gap = max(pill.height for pill in pills) + 44 + 0.2 * longest * (longest > step)
    thickness = sorted(_extent(column)[1] - _extent(column)[0] for column in columns.values())[len(xs) * 3 // 4]
    width = max(_PAGE_WIDTH, (_ASPECT * step * len(xs) * (thickness + gap)) ** 0.5)
    if xs[-1] - xs[0] < 1.35 * width or longest > max(width, 8 * step):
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
    from fast_sugiyama import from_edges

    # Each edge is cut into pieces one column long, so the library's columns are ours.
    columns, pieces = ranks.copy(), []
    for tail, head in arrows:
        if ranks[head] - ranks[tail] <= _LANE_SPAN:
            lane = range(len(columns), len(columns) + ranks[head] - ranks[tail] - 1)
            columns += range(ranks[tail] + 1, ranks[head])
            pieces += pairwise((tail, *lane, head))
    layouts = from_edges(pieces, vertex_spacing=100, transpose=len(pieces) < 500, check_layout=False) if pieces else []
    parts = [{int(node): x for node, (x, _) in sorted(layout[0])} for layout in layouts]
    laid = {node for part in parts for node in part}
    parts += [{node: 0} for node in range(len(ranks)) if node not in laid]

    levels = [0.0] * len(columns)
    floor: dict[int, float] = {}  # the level of the lowest node so far, by column
    for part in sorted(parts, key=lambda part: (-len(part), min(part))):
        shift = max((floor[columns[n]] + 1 - x / 100 for n, x in part.items() if columns[n] in floor), default=0)
        for node in sorted(part, key=part.__getitem__):
            column = columns[node]
            levels[node] = floor[column] = max(part[node] / 100 + shift, floor.get(column, -1e9) + 1)
    return _closed_up(levels, columns, pieces)[: len(ranks)]


def _closed_up(levels: list[float], columns: list[int], pieces: list[tuple[int, int]]) -> list[float]:
    """Centre each column, so that a long graph cannot drift, then draw nodes towards their neighbours."""
    stacks: dict[int, list[int]] = defaultdict(list)
    for node in sorted(range(len(levels)), key=levels.__getitem__):
        stacks[columns[node]].append(node)
    neighbours: list[list[int]] = [[] for _ in levels]
    for a, b in pieces:
        neighbours[a].append(b)
        neighbours[b].append(a)
    for stack in stacks.values():
        for place, node in enumerate(stack):
            levels[node] = place - (len(stack) - 1) / 2
    for _ in range(4 if len(levels) < 500 else 0):
        for stack in stacks.values():
            wishes = [sum(levels[n] for n in (node, *neighbours[node])) / (1 + len(neighbours[node])) for node in stack]
            # Pushed apart downwards and upwards; the mean of the two keeps the order and the spacing.
            down = accumulate(wishes, lambda above, wish: max(wish, above + 1))
            up = list(accumulate(reversed(wishes), lambda below, wish: min(wish, below - 1)))
            for node, a, b in zip(stack, down, reversed(up), strict=True):
                levels[node] = (a + b) / 2
    return levels
