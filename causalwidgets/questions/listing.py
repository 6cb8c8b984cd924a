"""Answers that are lists: those at hand, and those that may be too long to write out."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Generic, TypeVar, overload

from causalwidgets.derivation.showing import Showing
from causalwidgets.questions.inquiry import Drawn, Inquiry
from causalwidgets.questions.roles import Roles

T = TypeVar("T")
_SHOWN = 8  # items on the card
_WORK = 300_000  # nodes visited to find them


class Listing(Drawn, Sequence[T]):
    """A sequence that can be drawn. It equals a tuple or a list of the same items."""

    def __init__(self, items: Iterable[T], show: Callable[[], Showing]) -> None:
        super().__init__(show)
        self._items = tuple(items)

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Listing | tuple | list) and self._items == tuple(other)

    def __hash__(self) -> int:
        return hash(self._items)


class Search(Inquiry, Generic[T]):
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
