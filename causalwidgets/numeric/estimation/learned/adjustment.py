"""Σ_w E[Y | a, w] P(w | e), by augmented inverse probability weighting.

The average effect has no e, the effect on the treated has another level of the treatment there, and a subgroup or an
experiment's arm is in both a and e.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from causalwidgets.bits import bits
from causalwidgets.expr.nodes import Mean, Node, Prob, Product, Sum
from causalwidgets.expr.scope import Scope
from causalwidgets.identify.answer import Answer
from causalwidgets.identify.summands import Summand
from causalwidgets.numeric.estimation.learned.sample import Sample, Scores, label
from causalwidgets.numeric.tensors import Label
from causalwidgets.simplify.conditionals import Conditionals


@dataclass(frozen=True)
class Adjustment:
    scope: Scope
    outcome: str | int  # the variable of a mean, or the slots of an event
    arm: int  # the slots a
    population: int  # the slots e
    covariates: tuple[str, ...]

    @property
    def variables(self) -> list[str]:
        outcome = [self.outcome] if isinstance(self.outcome, str) else map(self.scope.name, bits(self.outcome))
        return [*outcome, *map(self.scope.name, bits(self.arm | self.population)), *self.covariates]

    def scores(self, sample: Sample, at: Mapping[str, Label]) -> Scores:
        def setting(slots: int) -> dict[str, Label]:
            return {self.scope.name(slot): label(self.scope, slot, at) for slot in bits(slots)}

        a, e = setting(self.arm), setting(self.population)
        arm, population = sample.where(a), sample.where(e)
        outcome = sample.numbers(self.outcome) if isinstance(self.outcome, str) else sample.where(setting(self.outcome))
        sample.require(arm, 2)
        sample.require(population)
        if not self.covariates or a == e:
            return Scores(arm * outcome.astype(float), arm.astype(float))
        both = sample.where({name: level for name, level in a.items() if e.get(name) == level})
        odds = sample.mean(population, self.covariates, both)
        if (both & ~arm).any():
            odds = odds / sample.chance(arm, self.covariates, both, needed=population)
        fitted = sample.mean(outcome, self.covariates, arm)
        # The weights are scaled to their known total, which steadies them and leaves the limit as it is.
        odds = arm * odds
        odds *= (sample.weights @ population) / max(sample.weights @ odds, np.finfo(float).tiny)
        return Scores(population * fitted + odds * (outcome - fitted), population.astype(float))


def recognise(answer: Answer, summand: Summand) -> Adjustment | None:
    """The term as an adjustment, if that is what its formula says."""
    scope = answer.problem.scope
    flat = _flatten(summand.node) if summand.node else None
    if flat is None:
        return None
    over, factors = flat
    if len({factor.do for factor in factors}) != 1 or factors[0].do & over:
        return None
    terms = Conditionals(answer.problem.graph, scope)
    weights = [factor for factor in factors if isinstance(factor, Prob) and factor.of & over]
    rest = [factor for factor in factors if factor not in weights]
    outcome = rest[0] if len(rest) == 1 else _joint(terms, rest)
    if outcome is None:
        return None
    population = outcome.do
    if over:
        weight = _joint(terms, weights)
        if weight is None or weight.of != over:
            return None
        population |= weight.given
    covariates = tuple(map(scope.name, bits(outcome.given & over)))
    arm = outcome.given & ~over | outcome.do
    return Adjustment(scope, outcome.variable if isinstance(outcome, Mean) else outcome.of, arm, population, covariates)


def _flatten(root: Node) -> tuple[int, list[Prob | Mean]] | None:
    """The node as one sum over a product of probabilities and means, if it is one."""
    over, factors, pending = 0, [], [root]
    while pending:
        node = pending.pop()
        if isinstance(node, Prob | Mean):
            factors.append(node)
        elif isinstance(node, Product):
            pending += node.args
        elif isinstance(node, Sum) and not node.over & (over | root.free):
            over |= node.over
            pending += node.args
        else:
            return None
    return over, factors


def _joint(terms: Conditionals, factors: Sequence[Prob | Mean]) -> Prob | None:
    """The one probability that the factors multiply to, by the chain rule and the graph's independences."""
    waiting = [factor for factor in factors if isinstance(factor, Prob)]
    if not waiting or len(waiting) < len(factors):
        return None
    waiting.sort(key=lambda factor: terms.scope.variables(factor.of))
    chain = []
    while waiting:
        ready = next((a for a in waiting if not any(a.given & b.of for b in waiting)), None)
        if ready is None:
            return None
        chain.append(ready)
        waiting.remove(ready)
    found = terms.joint(chain)
    return found if isinstance(found, Prob) else None
