"""The terms of a query's sum: each identified on its own, after equal ones with opposite signs have cancelled."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from causalwidgets.expr.nodes import ZERO, Node
from causalwidgets.identify.counterfactuals import reduce
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.solution import Solution, prepare, solve
from causalwidgets.query import Expectation, Query
from causalwidgets.simplify.conditionals import Conditionals
from causalwidgets.simplify.means import expectation


@dataclass(slots=True, eq=False)
class Summand:
    sign: int
    solution: Solution  # for an expectation, of the probability that its term has the value `mean_of`
    mean_of: int | None
    cancelled_by: Summand | None = None
    node: Node | None = None  # its formula, without the sign

    @property
    def asked(self) -> Node:
        return self.solution.asked.node() if self.mean_of is None else self.solution.asked.mean()


def prepare_summands(problem: Problem, query: Query) -> list[Summand]:
    summands = []
    for sign, quantity in query.terms:
        events = problem.events(quantity)
        mean_of = events.of[0][1] if isinstance(quantity, Expectation) else None
        summands.append(Summand(sign, prepare(problem, events), mean_of))
    if len(summands) > 1:
        _cancel(problem, summands)
    return summands


def solve_summands(problem: Problem, query: Query) -> list[Summand]:
    summands = prepare_summands(problem, query)
    for summand in summands:
        if summand.cancelled_by is None:
            solve(problem, summand.solution)
            summand.node = node = summand.solution.node
            if summand.mean_of is not None and node is not None and node is not ZERO:
                summand.node = expectation(Conditionals(problem.graph, problem.scope), summand.mean_of, node)
    return summands


def _cancel(problem: Problem, summands: list[Summand]) -> None:
    waiting: dict[tuple[int, Hashable], list[Summand]] = {}
    names: dict[Hashable, int] = {}
    for summand in summands:
        if summand.solution.clash is None:
            form = _form(problem, summand, names)
            if opposite := waiting.get((-summand.sign, form)):
                summand.cancelled_by = opposite.pop()
                summand.cancelled_by.cancelled_by = summand
            else:
                waiting.setdefault((summand.sign, form), []).append(summand)


def _form(problem: Problem, summand: Summand, names: dict[Hashable, int]) -> Hashable:
    """Equal for summands that come to the same responses, whatever their indices are called."""
    solution = summand.solution
    reduced = solution.conditional or reduce(problem.graph, problem.scope, solution.settled, solution.equalities)
    sides = []
    for joint in (reduced.top, reduced.bottom):
        values: dict[int, int] = {}  # for an index, a negative number that names its response
        kept = {response for factor in joint.kept for response in factor.responses}
        events = set()
        for response in joint.reduced.responses:
            name = names.setdefault((response.variable, *(values.get(p, p) for p in response.parents)), ~len(names))
            if joint.reduced.over >> response.slot & 1:
                values[response.slot] = name
            if response in kept:
                events.add((name, values.get(response.slot, response.slot)))
        sides.append(frozenset(events))
    return summand.mean_of, solution.indicator.free, frozenset(solution.equalities.pairs), *sides
