"""A memoised recursion that needs no call stack, for formulas nested as deep as a graph is large."""

from __future__ import annotations

from collections.abc import Callable, Generator, Hashable
from typing import TypeVar

K = TypeVar("K", bound=Hashable)
R = TypeVar("R")


def fold(start: K, visit: Callable[[K], Generator[K, R, R]]) -> R:
    """`visit(start)`, where `visit` yields a key in place of calling itself. Each key is visited once."""
    results: dict[K, R] = {}
    stack = [(start, visit(start))]
    wanted: K | None = None
    while stack:
        key, running = stack[-1]
        try:
            wanted = next(running) if wanted is None else running.send(results[wanted])
        except StopIteration as stop:
            results[key] = stop.value
            wanted = stack.pop()[0]
        else:
            if wanted not in results:
                stack.append((wanted, visit(wanted)))
                wanted = None
    return results[start]
