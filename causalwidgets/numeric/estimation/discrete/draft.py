"""A formula in its plain form, while it is being rewritten."""

from __future__ import annotations

from collections.abc import Generator

from causalwidgets.expr.plain import Plain
from causalwidgets.expr.traverse import fold
from causalwidgets.numeric.tensors import free_of


class Draft:
    """Nodes are only ever added, and one that is written twice is stored once."""

    def __init__(self) -> None:
        self.nodes: list[Plain] = []
        self.free: list[frozenset[str]] = []
        self._places: dict[str, int] = {}

    def add(self, node: Plain) -> int:
        place = self._places.setdefault(repr(node), len(self.nodes))
        if place == len(self.nodes):
            self.nodes.append(node)
            self.free.append(free_of(node, self.free))
        return place

    def finished(self, root: int, symbols: Plain) -> Plain:
        """The formula at `root`, without the nodes that it does not use."""
        kept: list[Plain] = []

        def visit(position: int) -> Generator[int, int, int]:
            node, args = self.nodes[position], []
            for arg in node.get("args", ()):
                args.append((yield arg))  # noqa: PERF401
            kept.append(moved(node, args))
            return len(kept) - 1

        return {"root": fold(root, visit), "symbols": symbols, "nodes": kept}


def moved(node: Plain, args: list[int]) -> Plain:
    """The node with its arguments at other positions."""
    return node | {"args": args} if "args" in node else node
