"""What all answers to questions about a diagram share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any

from causalwidgets.derivation.showing import Showing
from causalwidgets.derivation.step import Step


class Inquiry(ABC):
    """The answer itself is found at once. Its steps and its drawing are made when first asked for."""

    @abstractmethod
    def _show(self) -> Showing: ...

    @cached_property
    def showing(self) -> Showing:
        return self._show()

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self.showing.steps)

    def __repr__(self) -> str:
        return self.showing.reading

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        from causalwidgets.render.bundle import showing_bundle

        return showing_bundle(self.showing)


class Drawn(Inquiry):
    """An answer that is handed the function that draws it."""

    def __init__(self, show: Callable[[], Showing]) -> None:
        self._draw = show

    def _show(self) -> Showing:
        return self._draw()
