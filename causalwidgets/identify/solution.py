"""Identify one probability, and keep the record that its derivation is written from."""

from __future__ import annotations

from dataclasses import dataclass, field

from causalwidgets.errors import CausalError
from causalwidgets.expr.nodes import ONE, ZERO, Node, equal, product
from causalwidgets.identify.counterfactuals import Conditional, CtfFactor, reduce
from causalwidgets.identify.effects import Effect, factorise
from causalwidgets.identify.equalities import ClashError, Equalities
from causalwidgets.identify.factorisation import Assembly, assemble, find_descents
from causalwidgets.identify.problem import Events, Problem
from causalwidgets.identify.reading import describe_clash
from causalwidgets.identify.settle import as_effect, settle
from causalwidgets.identify.sources import Stuck
from causalwidgets.simplify.algebra import Algebra


@dataclass(slots=True)
class Solution:
    """Filled in as far as identification got."""

    asked: Events
    equalities: Equalities
    settled: Events
    clash: ClashError | None = None  # why the probability is 0
    indicator: Node = ONE  # what the events require of the query's symbols, beyond what the evidence does
    effect: Effect | None = None  # where one world holds all the events
    slots: dict[int, int] = field(default_factory=dict)  # the effect's values, where not the variables' first
    conditional: Conditional | None = None  # where it takes several worlds
    obstacle: Stuck | CtfFactor | None = None
    assembly: Assembly | None = None
    node: Node | None = None


def prepare(problem: Problem, events: Events) -> Solution:
    """Settle what needs no data, and bring the rest to an effect or to ctf-factors."""
    solution = Solution(events, Equalities(problem.scope), events)
    if events.given:
        try:
            _classify(problem, Solution(Events(events.given, (), events.do), solution.equalities, events))
        except ClashError as clash:
            raise CausalError(f"The evidence is impossible: {describe_clash(problem.scope, clash)}.") from None
    assumed = len(solution.equalities.pairs)
    try:
        _classify(problem, solution)
    except ClashError as clash:
        solution.clash, solution.node = clash, ZERO
        return solution
    solution.indicator = product([equal(*pair) for pair in solution.equalities.pairs[assumed:]])
    if not solution.settled.of:
        solution.node = solution.indicator
    return solution


def _classify(problem: Problem, solution: Solution) -> None:
    graph, scope = problem.graph, problem.scope
    solution.settled = settle(graph, solution.asked, solution.equalities)
    if single := as_effect(graph, solution.settled):
        outcomes, evidence, treatments = single.slots()
        solution.effect = Effect(*map(scope.variables, (outcomes, treatments, evidence)))
        solution.slots = scope.further(outcomes | evidence | treatments)
    else:
        solution.conditional = reduce(graph, scope, solution.settled, solution.equalities)
        solution.settled = solution.conditional.events


def solve(problem: Problem, solution: Solution) -> None:
    """Take a prepared solution to its formula or its obstacle."""
    graph, scope = problem.graph, problem.scope
    if solution.node is not None:
        return
    if solution.conditional:
        solution.obstacle = solution.conditional.inconsistent(scope)
        if solution.obstacle:
            return
        factorisation = solution.conditional.factorisation(scope)
    elif solution.effect:
        factorisation = factorise(graph, solution.effect)
    descents = find_descents(graph, factorisation, problem.available)
    if isinstance(descents, Stuck):
        solution.obstacle = descents
        return
    algebra = Algebra(graph, scope)
    solution.assembly = assemble(algebra, factorisation, descents)
    solution.node = product([solution.indicator, algebra.rename(solution.assembly.node, solution.slots)])
