"""The distributions of response types that fit the data, and the range of a ratio over them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.special import betaincinv

from causalwidgets.numeric.contraction import Array

RISK = 0.001  # the most often that sampling noise alone is taken for a contradiction
TOLERANCE = 1e-7  # the solver's
_MOST_ROWS = 1e10  # a larger sample counts as this large, which keeps its intervals wider than the tolerance
_INFEASIBLE = 2


class Shares(NamedTuple):
    """Groups of events, one group for each row of `counts`. The events of a group occur in the ratio of its counts."""

    events: Any  # a sparse matrix with a row for each count, and a column for each type
    counts: Array


class ContradictionError(Exception):
    """No distribution of the types comes within sampling noise of the data."""


class UnsolvedError(Exception):
    """The solver gave up."""


class Program:
    """Its unknowns are the types' probabilities and, last, the total of each layer of them."""

    def __init__(self, shares: Sequence[Shares], layers: int, count: int) -> None:
        self.shift = 0.0  # the most that a probability was moved, to make the data fit
        self._totals = sparse.hstack([sparse.kron(sparse.eye(layers), np.ones((1, count))), -np.ones((layers, 1))])
        self.unit = np.append(np.zeros(layers * count), 1)
        self._equations = self._totals
        if not shares:
            return
        events = sparse.vstack([share.events for share in shares])
        events = sparse.hstack([events, sparse.csr_matrix((events.shape[0], 1))], format="csr")
        shapes = [share.counts.shape for share in shares]
        groups = sparse.block_diag([sparse.kron(sparse.eye(n), np.ones((k, k))) for n, k in shapes], format="csr")
        counts = np.concatenate([share.counts.ravel() for share in shares]).astype(float)
        totals = groups @ counts
        seen = totals > 0
        if not seen.any():
            return
        self._events, self._groups, self._sample = events[seen], (groups @ events)[seen], totals[seen]
        observed = counts[seen] / totals[seen]
        fit = self._nearest(observed, None)
        if np.abs(self._gaps(observed) @ fit).max() > TOLERANCE:
            fit = self._nearest(observed, self._plausible(observed))
            self.shift = float(np.abs(self._shares(fit, observed) - observed).max())
        self._equations = sparse.vstack([self._totals, self._gaps(self._shares(fit, observed))])

    def extent(self, top: Array, bottom: Array) -> tuple[float, float]:
        """The least and greatest ratio (Charnes and Cooper). NaN where the denominator must be 0."""
        if np.array_equal(bottom, self.unit):
            scale = 1.0
        elif (scale := -self._least(-bottom, self.unit)) < TOLERANCE**2:
            return np.nan, np.nan
        return self._least(top / scale, bottom / scale), -self._least(-top / scale, bottom / scale)

    def _least(self, cost: Array, one: Array) -> float:
        equations = sparse.vstack([self._equations, one[None]])
        return float(cost @ _solve(cost, equations, None))

    def _gaps(self, shares: Array) -> Any:
        return self._events - sparse.diags(shares) @ self._groups

    def _shares(self, fit: Array, otherwise: Array) -> Array:
        groups = self._groups @ fit
        return np.asarray(np.divide(self._events @ fit, groups, out=otherwise.copy(), where=groups > TOLERANCE**2))

    def _plausible(self, observed: Array) -> Any:
        """Inequalities that keep each share in its Clopper-Pearson interval. All hold but for `RISK`."""
        sample, tail = np.minimum(self._sample, _MOST_ROWS), RISK / 2 / len(observed)
        hits, misses = observed * sample, (1 - observed) * sample
        low, high = (np.nan_to_num(betaincinv(a, b + 1, tail)) for a, b in ((hits, misses), (misses, hits)))
        return sparse.vstack([-self._gaps(low), self._gaps(1 - high)])

    def _nearest(self, observed: Array, limits: Any) -> Array:
        """The distribution with the least sum of gaps, each weighted by the root of its sample's size."""
        rows, weights = len(observed), np.sqrt(self._sample / self._sample.max())
        slack = sparse.hstack([sparse.eye(rows), -sparse.eye(rows)])
        equations = sparse.bmat(
            [[self._gaps(observed), slack], [self._totals, None], [sparse.csr_matrix(self.unit), None]]
        )
        if limits is not None:
            limits = sparse.hstack([limits, sparse.csr_matrix((limits.shape[0], 2 * rows))])
        return _solve(np.concatenate([0 * self.unit, weights, weights]), equations, limits)[: len(self.unit)]


def _solve(cost: Array, equations: Any, limits: Any) -> Array:
    """The cheapest point that is not negative, with the last equation at 1, the others at 0 and no limit above 0."""
    targets = np.append(np.zeros(equations.shape[0] - 1), 1)
    ceilings = None if limits is None else np.zeros(limits.shape[0])
    # Presolve takes rounding in the many dependent equations for a contradiction.
    options = {"presolve": False, "primal_feasibility_tolerance": TOLERANCE / 100}
    found = linprog(cost, limits, ceilings, equations, targets, method="highs-ds", options=options)
    if found.status == _INFEASIBLE and limits is not None:
        raise ContradictionError
    if not found.success:
        raise UnsolvedError
    return np.asarray(np.maximum(found.x, 0))
