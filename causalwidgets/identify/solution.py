"""Identify one probability, and keep the record that its derivation is written from."""

from __future__ import annotations

from dataclasses import dataclass, field

from causalwidgets.bits import mask_of
from causalwidgets.errors import CausalError
from causalwidgets.expr.nodes import ONE, ZERO, Node, equal, product
from causalwidgets.identify.effects import Effect, factorise
from causalwidgets.identify.equalities import ClashError, Equalities
from causalwidgets.identify.factorisation import Assembly, Stuck, assemble, find_descents
from causalwidgets.identify.problem import Events, Problem
from causalwidgets.identify.reading import describe_clash
from causalwidgets.identify.settle import settle
from causalwidgets.simplify.algebra import Algebra


@dataclass(slots=True)
class Solution:
    """Filled in as far as identification got."""

    asked: Events
    clash: ClashError | None = None  # why the probability is 0
    settled: Events = field(default_factory=lambda: Events(()))
    indicator: Node = ONE  # what the settled events require of the query's symbols
    effect: Effect | None = None
    slots: dict[int, int] = field(default_factory=dict)  # the effect's values, where not the variables' first
    assembly: Assembly | None = None
    stuck: Stuck | None = None
    node: Node | None = None


def solve(problem: Problem, events: Events) -> Solution:
    solution = Solution(events)
    graph, scope = problem.graph, problem.scope
    equalities = Equalities(scope)
    try:
        settle(events._replace(of=()), equalities)
    except ClashError as clash:
        raise CausalError(f"The evidence is impossible: {describe_clash(scope, clash)}.") from None
    assumed = len(equalities.pairs)
    try:
        solution.settled = settled = settle(events, equalities)
    except ClashError as clash:
        solution.clash, solution.node = clash, ZERO
        return solution
    solution.indicator = product(equal(*pair) for pair in equalities.pairs[assumed:])
    if not settled.of:
        solution.node = solution.indicator
        return solution
    outcomes, evidence, treatments = (mask_of([slot for _, slot in side]) for side in settled)
    solution.effect = effect = Effect(*map(scope.variables, (outcomes, treatments, evidence)))
    solution.slots = scope.further(outcomes | evidence | treatments)
    factorisation = factorise(graph, effect)
    descents = find_descents(graph, factorisation)
    if isinstance(descents, Stuck):
        solution.stuck = descents
        return solution
    algebra = Algebra(graph, scope)
    solution.assembly = assemble(algebra, factorisation, descents)
    solution.node = product([solution.indicator, algebra.rename(solution.assembly.node, solution.slots)])
    return solution
