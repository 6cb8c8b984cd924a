"""Sets of small integers as the bits of one integer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import compress, count
from typing import TypeVar

T = TypeVar("T")
_WORD = 1 << 32
_DIGITS = bytes.maketrans(b"01", b"\0\1")


def bits(mask: int) -> list[int]:
    """The members of a set, in rising order.

    >>> bits(0b1101)
    [0, 2, 3]
    >>> bits(2**40 - 2) == list(range(1, 40))
    True
    """
    if mask > _WORD and mask.bit_count() * 8 > mask.bit_length():  # one pass over the digits, for a large, dense set
        return list(compress(count(), bin(mask)[:1:-1].encode().translate(_DIGITS)))
    found = []
    while mask:
        member = mask.bit_length() - 1
        found.append(member)
        mask ^= 1 << member
    found.reverse()
    return found


def mask_of(members: Iterable[int]) -> int:
    mask = 0
    for member in members:
        mask |= 1 << member
    return mask


def union(sets: Sequence[int], mask: int) -> int:
    """The union of `sets[i]` over the members i of `mask`."""
    found = 0
    while mask:
        member = mask.bit_length() - 1
        found |= sets[member]
        mask ^= 1 << member
    return found


def closure(neighbours: Sequence[int], start: int, within: int) -> int:
    """`start`, and all that it reaches by steps to neighbours in `within`."""
    found = pending = start
    within &= ~start
    while pending:
        member = pending.bit_length() - 1
        new = neighbours[member] & within
        pending ^= 1 << member
        if new:
            within ^= new
            found |= new
            pending |= new
    return found


def linked(items: Iterable[tuple[int, T]]) -> list[tuple[int, list[T]]]:
    """Group the items whose sets overlap, directly or through others. Each group comes with the union of its sets.

    >>> linked([(0b001, "a"), (0b100, "b"), (0b011, "c")])
    [(4, ['b']), (3, ['a', 'c'])]
    """
    groups: list[tuple[int, list[T]]] = []
    seen = 0
    for mask, item in items:
        members: list[T] = []
        wanted, joined, position = mask & seen, mask, len(groups)
        while wanted:
            position -= 1
            if groups[position][0] & wanted:
                theirs, others = groups.pop(position)
                others += members
                members, wanted, joined = others, wanted & ~theirs, joined | theirs
        members.append(item)
        groups.append((joined, members))
        seen |= mask
    return groups
