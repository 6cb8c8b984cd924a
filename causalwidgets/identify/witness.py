"""The part of the graph that shows why there is no formula."""

from __future__ import annotations

from dataclasses import dataclass

from causalwidgets.expr.formula import Formula, Notation
from causalwidgets.expr.nodes import SlotEvent, counterfactual
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.counterfactuals import CtfFactor
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.responses import Response
from causalwidgets.identify.sources import Stuck
from causalwidgets.variables import Term


@dataclass(frozen=True, slots=True)
class Hedge:
    """Two c-components, one inside the other, such that every node of `outer` is an ancestor of `inner` within it.

    The query needs Q[inner], and the data cannot tell it apart from the rest of Q[outer]. With several sources,
    each one either sets a node of `inner` or has such a hedge, and `outer` is the union of those.
    """

    inner: tuple[str, ...]
    outer: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Inconsistency:
    """A ctf-factor that needs two values of one variable at once, which no experiment can show."""

    factor: Formula
    variable: str
    values: tuple[Notation, ...]
    nodes: tuple[str, ...]  # the factor's c-component


Witness = Hedge | Inconsistency


def witness(problem: Problem, obstacle: Stuck | CtfFactor) -> Witness:
    graph, scope = problem.graph, problem.scope
    if isinstance(obstacle, Stuck):
        outer = obstacle.component
        for descent in obstacle.descents:
            outer |= descent.sets[-1]
        return Hedge(graph.named(obstacle.component), graph.named(outer))
    slots = [slot for _, slot in obstacle.clash(scope) or ()]
    factor = Formula(counterfactual([response_event(graph, response) for response in obstacle.responses]), scope)
    values = tuple(Notation((slot,), scope) for slot in slots)
    return Inconsistency(factor, scope.name(slots[0]), values, graph.named(obstacle.component))


def response_event(graph: ADMG, response: Response) -> SlotEvent:
    parents = graph.named(graph.parents[response.variable])
    return Term(graph.names[response.variable], tuple(zip(parents, response.parents, strict=True))), response.slot
