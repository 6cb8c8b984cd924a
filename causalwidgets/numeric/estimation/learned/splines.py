"""Linear and logistic regression with a ridge penalty for each group of columns, chosen by marginal likelihood.

The penalties follow MacKay's fixed point, as in Wood and Fasiolo's generalised Fellner-Schall method.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve, lapack
from scipy.special import expit, logit

from causalwidgets.numeric.contraction import Array
from causalwidgets.numeric.estimation.learned.jumps import Region, Search, inside

_ROUNDS = 8
_TUNED_ON = 8000  # rows; the coefficients then use all
_START, _LEAST, _MOST = 10.0, 1e-2, 1e7  # penalties
_IDLE = 0.05  # a group with fewer degrees of freedom is dropped
_CHUNK = 4096
_JUMPS = 6  # at most


class _Tuned(NamedTuple):
    beta: Array
    penalties: Array  # each column's
    live: Array  # the columns that are still in use
    inverse: Array  # of the Cholesky factor of their penalised curvature
    noise: float


def with_jumps(
    matrix: Array, groups: Array, plain: Array, target: Array, weights: Array, binary: bool
) -> Callable[[Array, Array], Array]:
    """Fit all rows, adding a column for each jump that they prove.

    The result takes other rows of the two matrices to their means or log odds.
    """
    matrix, search = matrix.astype(float), Search(plain)
    regions: list[Region] = []
    while True:
        beta, _, live, inverse, noise = _tune(matrix, groups, target, weights, binary)
        fitted = expit(matrix @ beta) if binary else matrix @ beta
        curvatures = weights * fitted * (1 - fitted) if binary else weights
        explained = (matrix[:, live] * curvatures[:, None]) @ inverse.T
        residuals = weights * (target - fitted) / np.sqrt(max(noise, 1e-6))
        region = search.best(residuals, curvatures, explained) if len(regions) < _JUMPS else None
        if region is None:
            break
        regions.append(region)
        matrix, groups = np.column_stack([matrix, inside(region, plain)]), np.append(groups, groups[-1] + 1)

    def predict(matrix: Array, plain: Array) -> Array:
        matrix = np.column_stack([matrix, *(inside(region, plain) for region in regions)])[:, live].astype(float)
        # A chance is averaged over the fit's uncertainty, or a few rows in a tail would get huge weights.
        doubt = ((matrix @ inverse.T) ** 2).sum(1) if binary else 0
        return np.asarray(matrix @ beta[live] / np.sqrt(1 + np.pi / 8 * doubt))

    return predict


def coefficients(matrix: Array, groups: Array, rows: Array, target: Array, weights: Array, binary: bool) -> Array:
    """Fit the matrix's `rows`, which must be in random order. A target that is not binary must be standardised."""
    first = slice(_TUNED_ON)
    beta, penalties, *_ = _tune(matrix[rows[first]].astype(float), groups, target[first], weights[first], binary)
    if len(rows) <= _TUNED_ON:
        return beta
    # A group that the first rows had no use for may still show in all of them.
    penalties = np.minimum(penalties, _TUNED_ON / 4)
    for _ in range(1 + binary):
        gram, slope = np.diag(penalties), -penalties * beta
        for start in range(0, len(rows), _CHUNK):
            part = slice(start, start + _CHUNK)
            own_gram, own_slope = _normal(matrix[rows[part]].astype(float), beta, target[part], weights[part], binary)
            gram, slope = gram + own_gram, slope + own_slope
        step = cho_solve(cho_factor(gram), slope)
        beta = beta + (_damped(step, matrix[rows[first]]) if binary else step)
    return beta


def _tune(matrix: Array, groups: Array, target: Array, weights: Array, binary: bool) -> _Tuned:
    total, noise = weights.sum(), 1.0
    beta = np.zeros(len(groups))
    if binary:
        beta[0] = logit((weights @ target + 0.5) / (total + 1))
    else:
        gram, moments = _normal(matrix, beta, target, weights, binary)
    penalties = np.full(groups[-1] + 1, _START)
    penalties[0] = _LEAST
    for turn in range(_ROUNDS):
        live = np.flatnonzero(penalties[groups] < _MOST)
        own, ridge = groups[live], penalties[groups[live]]
        if binary:
            used = matrix[:, live]
            square, slope = _normal(used, beta[live], target, weights, binary)
        else:
            square = gram[np.ix_(live, live)]
            slope = moments[live] - square @ beta[live]
        root = np.linalg.cholesky(square + np.diag(ridge))
        inverse = lapack.dtrtri(root, lower=True)[0]
        step = inverse.T @ (inverse @ (slope - ridge * beta[live]))
        found = beta[live] + (_damped(step, used) if binary else step)
        beta = np.zeros(len(groups))
        beta[live] = found
        if turn >= _ROUNDS - 1 - binary:  # a logistic fit needs a further step to settle
            continue
        freedom = np.bincount(own, 1 - ridge * (inverse**2).sum(0), len(penalties))
        if not binary:
            noise = float(weights @ (target - matrix @ beta) ** 2) / max(total - freedom.sum(), 1)
        sizes = np.bincount(own, found**2, len(penalties))
        penalties = np.clip(noise * freedom / np.maximum(sizes, 1e-12), _LEAST, _MOST)
        penalties[freedom < _IDLE] = _MOST
        penalties[0] = _LEAST
    return _Tuned(beta, penalties[groups], live, inverse, noise)


def _normal(matrix: Array, beta: Array, target: Array, weights: Array, binary: bool) -> tuple[Array, Array]:
    """The log likelihood's curvature and slope at `beta`."""
    fitted = expit(matrix @ beta) if binary else matrix @ beta
    scaled = matrix * np.sqrt(weights * fitted * (1 - fitted) if binary else weights)[:, None]
    return scaled.T @ scaled, (weights * (target - fitted)) @ matrix


def _damped(step: Array, matrix: Array) -> Array:
    """A Newton step, shortened where it would move the log odds so far that it could overshoot."""
    moves = np.abs(matrix @ step)
    return np.asarray(step / max(1, moves.mean() / 3, moves.max() / 15))
