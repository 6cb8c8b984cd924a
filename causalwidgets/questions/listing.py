"""Answers that are lists, perhaps too long to write out."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from itertools import islice
from typing import Generic, TypeVar

from causalwidgets.questions.inquiry import Inquiry
from causalwidgets.questions.roles import Roles

T = TypeVar("T")
_SHOWN = 8  # items on the card
_WORK = 300_000  # nodes visited to find them


class Listing(Inquiry, Generic[T]):
    """True if it has an item. Iterating finds the items one by one."""

    def __init__(self, roles: Roles) -> None:
        self._roles = roles
        self._first = next((item for item in self._search() if item is not None), None)

    @abstractmethod
    def _search(self) -> Iterator[T | None]:
        """The items, with None for each linear-time try that finds nothing."""

    def __bool__(self) -> bool:
        return self._first is not None

    def __iter__(self) -> Iterator[T]:
        return (item for item in self._search() if item is not None)

    def _few(self) -> tuple[list[T], bool]:
        """The first items, and whether they are all."""
        if self._first is None:
            return [], True
        found: list[T] = []
        search = self._search()
        for item in islice(search, _WORK // len(self._roles.graph.names)):
            if item is not None:
                if len(found) == _SHOWN:
                    return found, False
                found.append(item)
        return found or [self._first], not list(islice(search, 1))


def counted(count: int, whole: bool, noun: str) -> str:
    """
    >>> counted(1, True, "set"), counted(8, False, "set")
    ('1 set', 'at least 8 sets')
    """
    return f"{'' if whole else 'at least '}{count} {noun}{'s' * (count != 1)}"
