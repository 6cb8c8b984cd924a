"""Minimal subsets, within a counted amount of work."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import TypeVar

from causalwidgets.identify.decide import shrink

T = TypeVar("T")
_MOST = 4_000_000
_PLENTY = 200_000


class OutOfWorkError(Exception):
    """A search reached its limit."""


class Work:
    """Counts the nodes and edges of the graphs that are tried."""

    def __init__(self) -> None:
        self._done = 0

    def spend(self, amount: int) -> None:
        self._done += amount
        if self._done > _MOST:
            raise OutOfWorkError

    @property
    def plenty(self) -> bool:
        """Whether so much is done that alternatives are not worth more."""
        return self._done > _PLENTY


def earliest(items: Sequence[T], enough: Callable[[Sequence[T]], bool]) -> list[T] | None:
    """Items that are enough, from as early in the list as can be, of which none can be left out.

    >>> earliest(range(100), lambda kept: 3 in kept and (8 in kept or 70 in kept))
    [3, 8]
    """
    if not enough(items):
        return None
    size = 1
    while size < len(items) and not enough(items[:size]):
        size *= 2
    size = bisect_left(range(min(size, len(items))), True, lo=size // 2, key=lambda count: enough(items[:count]))
    kept = list(items[:size])
    while len(kept) > 1 and len(fewer := shrink(kept[::-1], enough)) < len(kept):
        kept = fewer[::-1]
    return kept
