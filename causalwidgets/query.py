"""Questions about a diagram, as immutable values."""

from __future__ import annotations

from dataclasses import dataclass

from causalwidgets.variables import Term, Value

Event = tuple[Term[Value], Value]
Setting = tuple[str, Value]


@dataclass(frozen=True, slots=True)
class Probability:
    """P(events | do(do), given). The settings in `do` cover every term, evidence included."""

    events: tuple[Event, ...]
    given: tuple[Event, ...] = ()
    do: tuple[Setting, ...] = ()


Query = Probability
