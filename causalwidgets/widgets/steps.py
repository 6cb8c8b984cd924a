"""A widget's `step`, which is an index into `result.steps`."""

from __future__ import annotations

from typing import Any

from traitlets import Int

from causalwidgets.api import Result
from causalwidgets.render.view import Data

NO_STEP = -1


class StepTrait(Int):  # type: ignore[type-arg]
    """Always a number, so that it links to a slider. None is taken as `NO_STEP`."""

    default_value = NO_STEP

    def validate(self, obj: Any, value: Any) -> Any:
        return super().validate(obj, NO_STEP if value is None else value)


def gap(result: Result | None, data: Data) -> tuple[int, int]:
    """Where the view data leave out steps of a long derivation, and how many."""
    if result is None or "gap" not in data["answer"]:
        return 0, 0
    return data["answer"]["gap"]["before"], len(result.steps) - len(data["answer"]["steps"])


def opening(result: Result | None, data: Data) -> int:
    """The step that a card opens on."""
    if result is None or "opening" not in data["answer"]:
        return NO_STEP
    start, length = gap(result, data)
    place: int = data["answer"]["opening"]
    return place if place < start else place + length


def shown_step(result: Result | None, data: Data, step: int) -> Data | None:
    """A step's view data, if there is such a step and it is not left out."""
    start, length = gap(result, data)
    if result is None or not 0 <= step < len(result.steps) or start <= step < start + length:
        return None
    found: Data = data["answer"]["steps"][step if step < start else step - length]
    return found
