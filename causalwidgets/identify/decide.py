"""Whether a query has a formula, without building it. For searches that ask about many graphs or sources."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.counterfactuals import CtfFactor
from causalwidgets.identify.factorisation import Factorisation, find_descents
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.solution import needed_factors
from causalwidgets.identify.sources import Stuck
from causalwidgets.identify.summands import prepare_summands
from causalwidgets.identify.witness import Witness, witness
from causalwidgets.query import Query, Sources

T = TypeVar("T")


def factorisations(problem: Problem, query: Query) -> Iterator[Factorisation | CtfFactor]:
    """One for each term that does not cancel. Raises `CausalError` where the graph makes the evidence impossible."""
    remaining = (summand for summand in prepare_summands(problem, query) if summand.cancelled_by is None)
    return (needed_factors(problem, summand.solution) for summand in remaining)


def first_witness(diagram: Diagram, query: Query, sources: Sources) -> Witness | None:
    """None where there is a formula."""
    problem = Problem(diagram, query, sources)
    for needed in factorisations(problem, query):
        found = needed if isinstance(needed, CtfFactor) else find_descents(problem.graph, needed, problem.available)
        if isinstance(found, Stuck | CtfFactor):
            return witness(problem, found)
    return None


def shrink(items: Sequence[T], enough: Callable[[list[T]], bool], tries: int | None = None) -> list[T]:
    """Leave out items, many at a time and the earlier ones first, for as long as the rest are `enough`.

    If any superset of what is enough is enough too, no item of the result can be left out, unless the tries ran out.

    >>> shrink(range(100), lambda kept: {3, 70} <= set(kept))
    [3, 70]
    """
    kept = list(range(len(items)))
    groups = deque([range(len(items))] if items else [])
    while groups and tries != 0:
        tries = tries and tries - 1
        group = groups.popleft()
        rest = [place for place in kept if place not in group]
        if enough([items[place] for place in rest]):
            kept = rest
        elif len(group) > 1:
            groups += group[: len(group) // 2], group[len(group) // 2 :]
    return [items[place] for place in kept]
