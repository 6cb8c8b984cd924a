"""The one error that input can cause."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Span:
    """The characters `source[start:end]` of what the user typed."""

    source: str
    start: int
    end: int


class CausalError(ValueError):
    """Input that cannot be used. The message names the cause and, for typed text, the place."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.span = span


class CycleError(CausalError):
    """Directed edges that lead back to where they began. `cycle` lists each node once, in order."""

    def __init__(self, cycle: Iterable[str]) -> None:
        self.cycle = tuple(cycle)
        path = " -> ".join((*self.cycle, self.cycle[0]))
        super().__init__(f"The arrows form a cycle: {path}. A variable cannot be its own cause.")
