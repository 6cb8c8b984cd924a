"""How much of an answer an output holds, and what it says of the rest."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from causalwidgets.derivation.step import Step

T = TypeVar("T")
_KEEP = "Keep the result with --out result"
SHORT_FORMULA = f"Dots stand for parts too long to show. {_KEEP}: result.query and result.formula hold the whole."
SHORT_STEP = " Dots stand for parts of this equation; result.steps holds the whole."


class Excerpt(NamedTuple, Generic[T]):
    """The first steps and the last, rendered, and those between them."""

    head: list[T]
    omitted: Sequence[Step]
    tail: list[T]

    @property
    def note(self) -> str:
        count = f"{len(self.omitted):,} steps are" if self.omitted[1:] else "One step is"
        return f"{count} left out here. {_KEEP}: result.steps holds them all."


def excerpt(steps: Sequence[Step], render: Callable[[Step], T], most: int, room: int) -> Excerpt[T]:
    """Render from both ends, until there are `most` steps or their JSON has taken `room` bytes."""
    head: list[T] = []
    tail: list[T] = []
    for count in range(min(most, len(steps))):
        if room <= 0:
            break
        # The last step comes first, since it has the formula or the obstacle.
        side, step = (head, steps[len(head)]) if count % 2 else (tail, steps[-1 - len(tail)])
        side.append(render(step))
        room -= len(json.dumps(side[-1]))
    return Excerpt(head, steps[len(head) : len(steps) - len(tail)], tail[::-1])
