"""Efficient scores for an outcome whose mediators respond to one level of the treatment, and itself to another.

Mediation and the front door are one functional. Among the rows with X = c it is

    E[ E[ E[Y | X=a, M, W] | X=b, W ] | X=c ],

where the outcome responds to a and the mediators to b. Behind a front door the outcome responds to each row's own
treatment, so a = c, and the whole population is the sum over c.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from causalwidgets.expr.scope import Scope
from causalwidgets.numeric.contraction import Array
from causalwidgets.numeric.estimation.learned.sample import Sample, Scores, label
from causalwidgets.numeric.tensors import Label


@dataclass(frozen=True, slots=True)
class Mediation:
    """Values are slots. A level of the treatment that is None is each row's own."""

    scope: Scope
    treatment: str
    direct: int | None  # the level that the outcome responds to, other than through the mediators
    mediated: int | None  # the level that the mediators respond to
    seen: int | None  # the level that the evidence gives it
    mediators: tuple[str, ...]
    covariates: tuple[str, ...]
    outcomes: tuple[int, ...]  # the event whose probability is asked
    is_mean: bool  # the mean of the one outcome is asked instead
    evidence: tuple[int, ...]  # on variables that the treatment does not affect

    @property
    def variables(self) -> tuple[str, ...]:
        stated = map(self.scope.name, self.outcomes + self.evidence)
        return self.treatment, *self.mediators, *self.covariates, *stated

    def scores(self, sample: Sample, at: Mapping[str, Label]) -> Scores:
        def rows(slots: tuple[int, ...]) -> Array:
            return sample.where({self.scope.name(slot): label(self.scope, slot, at) for slot in slots})

        def arm(slot: int | None, own: Array) -> Array:
            return own if slot is None else sample.indicator(self.treatment, label(self.scope, slot, at))

        outcome = sample.numbers(self.scope.name(self.outcomes[0])) if self.is_mean else rows(self.outcomes) * 1.0
        stratum = rows(self.evidence)
        population = rows(self.evidence if self.seen is None else (self.seen, *self.evidence))
        sample.require(population)
        if self.direct is None or self.mediated is None:
            groups = [sample.indicator(self.treatment, level) for level in sample.levels(self.treatment)]
        else:
            groups = [arm(self.seen, np.ones(sample.n, bool))]
        numerator = np.zeros(sample.n)
        for group in groups:
            if (group & population).any():
                direct, mediated = arm(self.direct, group), arm(self.mediated, group)
                numerator += self._within(sample, outcome, stratum, direct, mediated, group)
        return Scores(numerator * stratum, population * 1.0)

    def _within(
        self, sample: Sample, outcome: Array, stratum: Array, direct: Array, mediated: Array, group: Array
    ) -> Array:
        """Scores whose mean is the group's share of the stratum, times the term in that group.

        By Bayes' rule, the ratio of the mediators' densities under the two levels is that of the treatment's odds
        with and without them. So no density is learned (Tchetgen Tchetgen and Shpitser 2012; Fulcher et al. 2020).
        """
        early, late = self.covariates, self.covariates + self.mediators
        if np.array_equal(direct, group) and np.array_equal(mediated, group):
            return np.asarray(group * outcome)
        inner = sample.mean_by_fold(outcome, late, direct & stratum)
        fitted = sample.held_out(inner)
        odds = sample.mean(mediated, late, stratum) / sample.chance(direct, late, stratum, needed=mediated & stratum)
        residual = direct * odds * (outcome - fitted)
        if np.array_equal(mediated, group):
            return np.asarray(residual + group * fitted)
        outer = sample.mean(inner, early, mediated & stratum)
        share = 1.0 if group.all() else sample.mean(group, early, stratum)
        weight = share / sample.chance(mediated, early, stratum, needed=group & stratum)
        return np.asarray(weight * (residual + mediated * (fitted - outer)) + group * outer)
