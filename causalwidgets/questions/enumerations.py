"""What answers that are lists share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar, overload

from causalwidgets.derivation.showing import Showing
from causalwidgets.derivation.words import agree
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.steps.writer import Writer
from causalwidgets.query import Query, Sources
from causalwidgets.questions.inquiry import Inquiry

T = TypeVar("T")
STEPS = 36  # the most items of a list that get a step each
OBSERVATIONS = Sources()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {agree(count, noun, noun + 's')}"


def writer_for(diagram: Diagram, sources: Sources = OBSERVATIONS) -> Writer:
    """For steps that belong to no query, in which every variable takes its own symbol."""
    return Writer(Problem(diagram, Query(()), sources), by_rules=False)


class Listing(Inquiry, Sequence[T], Generic[T]):
    """A sequence that can be drawn. It equals a tuple or a list of the same items."""

    def __init__(self, items: Iterable[T], show: Callable[[], Showing]) -> None:
        self._items = tuple(items)
        self._draw = show

    def _show(self) -> Showing:
        return self._draw()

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
