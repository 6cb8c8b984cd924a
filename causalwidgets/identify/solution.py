"""Identify one probability, and keep the record that its derivation is written from."""

from __future__ import annotations

from dataclasses import dataclass, field

from causalwidgets.errors import CausalError
from causalwidgets.expr.nodes import ONE, ZERO, Node, equal, product
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.counterfactuals import Conditional, CtfFactor, reduce
from causalwidgets.identify.effects import Effect, confounders, factorise, reduce_effect, relevant_part
from causalwidgets.identify.equalities import ClashError, Equalities
from causalwidgets.identify.factorisation import NO_SIDE, Assembly, Factorisation, find_descents
from causalwidgets.identify.problem import Events, Problem
from causalwidgets.identify.reading import describe_clash
from causalwidgets.identify.search import Search
from causalwidgets.identify.settle import as_effect, settle
from causalwidgets.identify.shortcuts import (
    Adjustment,
    AdjustmentOnTheTreated,
    FrontDoor,
    effect_shortcut,
    stratified_front_door,
    treated_shortcut,
)
from causalwidgets.identify.sources import Stuck
from causalwidgets.simplify.algebra import Algebra
from causalwidgets.variables import subterms

Route = Assembly | Adjustment | AdjustmentOnTheTreated | FrontDoor
_STRATIFIED_FRONT_DOOR = 4  # terms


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
    route: Route | None = None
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


def needed_factors(problem: Problem, solution: Solution) -> Factorisation | CtfFactor:
    """The c-factors of a prepared solution, or the inconsistent ctf-factor that no source can give."""
    if solution.node is not None:
        return Factorisation(NO_SIDE)
    if solution.effect:
        part, effect = reduce_effect(problem.graph, solution.effect)
        return factorise(problem.graph, effect, part)
    assert solution.conditional
    return solution.conditional.inconsistent(problem.scope) or solution.conditional.factorisation(problem.scope)


def solve(problem: Problem, solution: Solution) -> None:
    """Take a prepared solution to its formula or its obstacle."""
    if solution.node is not None:
        return
    algebra = Algebra(problem.graph, problem.scope)
    if solution.conditional:
        found = _solve_counterfactual(problem, algebra, solution, solution.conditional)
    elif solution.effect:
        found = _solve_effect(problem, algebra, solution.effect)
    if isinstance(found, Stuck | CtfFactor):
        solution.obstacle = found
    else:
        solution.route = found
        solution.node = product([solution.indicator, algebra.rename(found.node, solution.slots)])


def _solve_effect(problem: Problem, algebra: Algebra, asked: Effect) -> Route | Stuck:
    graph, observed = problem.graph, problem.available.observations
    part, effect = reduction = reduce_effect(graph, asked)
    if observed and (shortcut := effect_shortcut(algebra, asked, effect)):
        return shortcut
    factorisation = factorise(graph, effect, part)
    descents = find_descents(graph, factorisation, problem.available)
    if isinstance(descents, Stuck):
        return descents
    mentioned = effect.outcomes | effect.treatments | effect.evidence
    optional = graph.ancestors(mentioned) & ~mentioned
    if observed := observed and not any(descent.source for descent in descents.values()):
        optional &= ~confounders(graph, reduction)

    def refactorise(smaller: ADMG) -> Factorisation:
        return factorise(smaller, effect, relevant_part(smaller, effect))

    search = Search(problem.scope, refactorise, problem.available, (graph, factorisation, descents))
    best = search.shortest(optional, floor=2 if observed else 1)
    if observed and not effect.evidence and best.node.terms > _STRATIFIED_FRONT_DOOR:
        return stratified_front_door(algebra, effect) or best
    return best


def _solve_counterfactual(
    problem: Problem, algebra: Algebra, solution: Solution, conditional: Conditional
) -> Route | Stuck | CtfFactor:
    graph, scope, events = problem.graph, problem.scope, conditional.events
    if problem.available.observations and (shortcut := treated_shortcut(algebra, events)):
        return shortcut
    if inconsistent := conditional.inconsistent(scope):
        return inconsistent
    factorisation = conditional.factorisation(scope)
    descents = find_descents(graph, factorisation, problem.available)
    if isinstance(descents, Stuck):
        return descents
    terms = subterms(term for term, _ in events.of + events.given)
    mentioned = graph.mask(name for term in terms for name in (term.variable, *dict(term.world)))
    reduced = {graph: conditional}

    def refactorise(smaller: ADMG) -> Factorisation | None:
        reduced[smaller] = reduce(smaller, scope, events, solution.equalities)
        return None if reduced[smaller].inconsistent(scope) else reduced[smaller].factorisation(scope)

    search = Search(scope, refactorise, problem.available, (graph, factorisation, descents))
    assembly = search.shortest(graph.ancestors(mentioned) & ~mentioned, floor=1)
    solution.conditional = reduced[assembly.algebra.graph]
    return assembly
