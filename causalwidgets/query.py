"""Questions about a diagram, and the data at hand, as immutable values."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from causalwidgets.variables import Term, Value

Event = tuple[Term[Value], Value]
Setting = tuple[str, Value]
MAX_NESTING = 50  # terms within terms


@dataclass(frozen=True, slots=True)
class Probability:
    """P(events | do(do), given). The settings in `do` cover every term, evidence included, but no inner one."""

    events: tuple[Event, ...]
    given: tuple[Event, ...] = ()
    do: tuple[Setting, ...] = ()


@dataclass(frozen=True, slots=True)
class Expectation:
    """E[term | do(do), given]."""

    term: Term[Value]
    given: tuple[Event, ...] = ()
    do: tuple[Setting, ...] = ()


Quantity = Probability | Expectation


@dataclass(frozen=True, slots=True)
class Name:
    """What a named effect is called, and what it means."""

    label: str  # such as NDE
    rule: str  # the rule that defines it
    reading: str  # one plain sentence


@dataclass(frozen=True, slots=True)
class Query:
    """A sum of quantities, each with its sign: 1 or -1."""

    terms: tuple[tuple[int, Quantity], ...]
    name: Name | None = None
    parts: tuple[Query, ...] = ()  # the named effects that a decomposition splits it into


@dataclass(frozen=True, slots=True)
class Question:
    """A question about the diagram itself: one of a graph's methods, and its arguments."""

    function: str
    arguments: Mapping[str, tuple[str, ...] | tuple[Term[Value], ...]]


@dataclass(frozen=True, slots=True)
class Sources:
    """The distributions at hand, each as the variables that were set. Observations set none."""

    experiments: tuple[tuple[str, ...], ...] = ((),)
    every: bool = False  # do(*): any experiment at all
