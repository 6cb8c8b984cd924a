"""Lists of names in a sentence."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")
MOST_LISTED = 6


def phrases(items: Sequence[T], joiner: str = " and ") -> list[T | str]:
    """The items with commas between them and `joiner` before the last. A long list is cut short."""
    shown: list[T | str] = (
        [*items[: MOST_LISTED - 1], f"{len(items) - MOST_LISTED + 1} others"] if items[MOST_LISTED:] else [*items]
    )
    joined = [phrase for item in shown for phrase in (", ", item)][1:]
    return [*joined[:-2], joiner, joined[-1]] if len(shown) > 1 else joined


def listed(names: Sequence[str], joiner: str = "and") -> str:
    """
    >>> listed(["A", "B", "C"])
    'A, B and C'
    """
    return "".join(phrases(names, f" {joiner} "))


def agree(count: int, one: str, several: str) -> str:
    return one if count == 1 else several
