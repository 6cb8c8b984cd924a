"""The textbook formulas, for the questions that have them. They need observations and no c-factors."""

from __future__ import annotations

from itertools import combinations
from typing import NamedTuple

from causalwidgets.bits import bits, mask_of, union
from causalwidgets.expr.nodes import ONE, Node, product, sum_over
from causalwidgets.graph.doors import back_door_set, front_door_set
from causalwidgets.graph.separation import connected
from causalwidgets.identify.effects import Effect
from causalwidgets.identify.problem import Events
from causalwidgets.identify.settle import as_effect
from causalwidgets.simplify.conditionals import Conditionals

_FEW = 7  # up to so many covariates, every set of them is tried


class Adjustment(NamedTuple):
    """P(y | do(x), z) = Σ_w P(y | x, z, w) P(w | z)."""

    effect: Effect
    covariates: int
    node: Node


class FrontDoor(NamedTuple):
    """P(y | do(x)) = Σ_m P(m | x) Σ_x' P(y | x', m) P(x'), within the strata of any covariates."""

    effect: Effect
    mediators: int
    covariates: int
    node: Node


class AdjustmentOnTheTreated(NamedTuple):
    """P(Y_x = y | x', z) = Σ_w P(y | x, z, w) P(w | x', z)."""

    effect: Effect
    covariates: int
    slots: tuple[int, int, int]  # the values of the outcomes, of the evidence and of the settings
    node: Node


def effect_shortcut(terms: Conditionals, asked: Effect, reduced: Effect) -> Adjustment | FrontDoor | None:
    graph = terms.graph
    outcomes, treatments, evidence = reduced
    if not treatments or (evidence and not connected(graph, treatments, evidence, -1, treatments) & outcomes):
        return Adjustment(reduced, 0, terms.minimal(outcomes, treatments | evidence, 0))
    # Where the reduction turned evidence into a setting, the query as asked may adjust for that evidence's effects.
    for effect in (reduced, asked) if treatments & asked.evidence else (reduced,):
        _, settings, given = effect
        covariates = back_door_set(graph, settings, outcomes, given)
        if covariates is not None:
            return Adjustment(effect, covariates, _adjusted(terms, outcomes, settings | given, covariates, given))
    return None if evidence else _front_door(terms, reduced, 0)


def stratified_front_door(terms: Conditionals, effect: Effect) -> FrontDoor | None:
    """A front door that opens within the strata of some variables that the treatments do not affect."""
    graph = terms.graph
    ancestors = graph.ancestors(effect.outcomes | effect.treatments)
    later = graph.descendants(effect.treatments, ancestors) | effect.outcomes
    earlier = bits(ancestors & ~later)
    if len(earlier) > _FEW:
        choices = [connected(graph, later, ancestors & ~later, ancestors) & ~later]
    else:
        choices = [mask_of(chosen) for size in range(len(earlier)) for chosen in combinations(earlier, size + 1)]
    return next(filter(None, (_front_door(terms, effect, covariates) for covariates in choices)), None)


def _front_door(terms: Conditionals, effect: Effect, covariates: int) -> FrontDoor | None:
    mediators = front_door_set(terms.graph, effect.treatments, effect.outcomes, covariates)
    if mediators is None:
        return None
    y, x, m, w = effect.outcomes, effect.treatments, mediators, covariates
    outcome = sum_over(x, product([terms.minimal(y, x | m | w, 0), terms.minimal(x, w, 0)]))
    node = sum_over(m | w, product([terms.minimal(m, x | w, 0), terms.prob(w, 0, 0) if w else ONE, outcome]))
    return FrontDoor(effect, m, w, node)


def treated_shortcut(terms: Conditionals, events: Events) -> AdjustmentOnTheTreated | None:
    """For outcomes in one world, given factual evidence that may include the treatments' own values."""
    graph, scope = terms.graph, terms.scope
    single = as_effect(graph, Events(events.of))
    if single is None or not single.do or any(term.world for term, _ in events.given):
        return None
    outcomes, _, settings = single.slots()
    seen = mask_of(slot for _, slot in events.given)
    treatments = scope.variables(settings)
    others = seen & ~scope.select(seen, treatments)
    effect = Effect(scope.variables(outcomes), treatments, scope.variables(others))
    # The factual value of a treatment that another one causes says more than a back door does.
    if effect.outcomes & effect.evidence or graph.ancestors(union(graph.parents, treatments)) & treatments:
        return None
    covariates = back_door_set(graph, treatments, effect.outcomes, effect.evidence) if settings & ~seen else 0
    if covariates is None:
        return None
    node = _adjusted(terms, outcomes, settings | others, covariates, seen)
    return AdjustmentOnTheTreated(effect, covariates, (outcomes, seen, settings), node)


def _adjusted(terms: Conditionals, outcomes: int, given: int, covariates: int, among: int) -> Node:
    outcome = terms.minimal(outcomes, given | covariates, 0)
    return sum_over(covariates, product([outcome, terms.minimal(covariates, among, 0)])) if covariates else outcome
