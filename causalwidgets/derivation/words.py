"""Lists of names in a sentence."""

from __future__ import annotations

from collections.abc import Sequence

_MOST = 6


def listed(names: Sequence[str], joiner: str = "and") -> str:
    """
    >>> listed(["A", "B", "C"])
    'A, B and C'
    """
    if len(names) > _MOST:
        names = [*names[: _MOST - 1], f"{len(names) - _MOST + 1} others"]
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}" if len(names) > 1 else "".join(names)


def agree(count: int, one: str, several: str) -> str:
    return one if count == 1 else several
