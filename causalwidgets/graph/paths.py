"""A shortest open path, to show to a reader."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from causalwidgets.bits import bits, mask_of
from causalwidgets.graph.admg import ADMG

_PRINTED = 10  # the most nodes of a path that are printed
_State = tuple[int, bool]  # a node, and whether it was entered by an arrowhead


class Path(NamedTuple):
    graph: ADMG
    nodes: tuple[int, ...]
    arrows: tuple[str, ...]  # "->", "<-" or "<->", between each node and the next

    @property
    def inner(self) -> int:
        return mask_of(self.nodes[1:-1])

    @property
    def colliders(self) -> int:
        meetings = zip(self.arrows, self.nodes[1:], self.arrows[1:], strict=False)
        return mask_of(node for before, node, after in meetings if before != "<-" and after != "->")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.graph.names[node] for node in self.nodes)

    @property
    def edges(self) -> tuple[tuple[str, str, bool], ...]:
        """Each edge's tail and head, and whether it is bidirected."""
        links = zip(self.names, self.arrows, self.names[1:], strict=False)
        return tuple((b, a, False) if arrow == "<-" else (a, b, arrow == "<->") for a, arrow, b in links)

    def spelt(self, show: Callable[[str], str]) -> str:
        first, *rest = map(show, self.names)
        parts = [first, *map("{} {}".format, self.arrows, rest)]
        return " ".join([*parts[: _PRINTED // 2], "…", *parts[-_PRINTED // 2 :]] if parts[_PRINTED:] else parts)


def open_path(
    graph: ADMG, start: int, end: int, given: int, *, back_door: bool = False, directed: bool = False
) -> Path | None:
    """A shortest open path that meets `start` and `end` only at its ends.

    A `back_door` path has an arrowhead at its start. A `directed` one follows the arrows.
    Colliders with a given descendant are passed directly, so the shortest walk repeats no node.
    """
    opened = graph.ancestors(given)
    queue = deque((node, False) for node in bits(start))
    before: dict[_State, tuple[_State, str]] = {}
    entered = [start, start]  # by a tail, and by an arrowhead
    while queue:
        node, by_head = state = queue.popleft()
        if end >> node & 1:
            nodes, arrows = [node], []
            while state in before:
                state, arrow = before[state]
                nodes.append(state[0])
                arrows.append(arrow)
            return Path(graph, tuple(reversed(nodes)), tuple(reversed(arrows)))
        passes = not given >> node & 1
        backwards = not directed and (opened >> node & 1 if by_head else passes)
        for allowed, neighbours, arrow in (
            (backwards, graph.parents[node], "<-"),
            (backwards, graph.siblings[node], "<->"),
            (passes and not (back_door and start >> node & 1), graph.children[node], "->"),
        ):
            head = arrow != "<-"
            for other in bits(neighbours & ~entered[head] if allowed else 0):
                entered[head] |= 1 << other
                before[other, head] = state, arrow
                queue.append((other, head))
    return None
