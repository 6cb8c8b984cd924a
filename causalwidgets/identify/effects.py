"""Causal effects: Tian and Pearl's Algorithm 2, extended to conditional effects."""

from __future__ import annotations

from typing import NamedTuple

from causalwidgets.bits import bits, union
from causalwidgets.expr.nodes import Node, ratio, sum_over
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.factorisation import NO_SIDE, Factor, Factorisation, Side


class Effect(NamedTuple):
    """P(outcomes | do(treatments), evidence), for disjoint sets of nodes."""

    outcomes: int
    treatments: int
    evidence: int = 0

    def normalised(self, part: int, joint: Node) -> Node:
        """The effect, from the distribution of the nodes in `part` under the treatments."""
        top = sum_over(part & ~(self.outcomes | self.evidence), joint)
        return ratio(top, sum_over(part & ~self.evidence, joint)) if self.evidence else top


def relevant_part(graph: ADMG, effect: Effect) -> int:
    """The set D whose c-factor gives the effect.

    With no evidence it is the outcomes' ancestors once the treatments are gone. With evidence, Q[D] falls into
    blocks that share no summed variable, and those without an outcome cancel from P(y, z) / P(z), whether or not
    they are identifiable. What is left is what the IDC algorithm of Shpitser and Pearl leaves, so it is complete.
    """
    outcomes, treatments, evidence = effect
    ancestors = graph.ancestors(outcomes | evidence, ~treatments)
    if not evidence:
        return ancestors
    found, new = 0, outcomes
    while new:
        found |= new
        joined = union(graph.siblings, new) | union(graph.parents, new) & ~evidence
        new = (joined | union(graph.children, new & ~evidence)) & ancestors & ~found
    return found


class Reduction(NamedTuple):
    """An effect with evidence outside its relevant part turned into settings, and only the settings that reach it."""

    part: int
    effect: Effect


def reduce_effect(graph: ADMG, effect: Effect) -> Reduction:
    part = relevant_part(graph, effect)
    return Reduction(part, Effect(effect.outcomes, graph.parents_of(part), effect.evidence & part))


def factorise(graph: ADMG, effect: Effect, part: int) -> Factorisation:
    factors = tuple([Factor(component, {}) for component in graph.districts(part)])
    top = Side(part & ~(effect.outcomes | effect.evidence), factors)
    return Factorisation(top, Side(top.over | effect.outcomes, factors) if part & effect.evidence else NO_SIDE)


def confounders(graph: ADMG, reduction: Reduction) -> int:
    """The nodes that cannot go unmeasured, since that would join a treatment and its child by a bidirected edge."""
    found = 0
    for treatment in bits(reduction.effect.treatments):
        affected = graph.children[treatment] & reduction.part
        causes = union(graph.parents, affected)
        found |= graph.parents[treatment] & (causes | union(graph.siblings, affected))
        found |= graph.siblings[treatment] & causes
    return found
