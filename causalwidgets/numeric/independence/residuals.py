"""Shah and Peters' generalised covariance measure: whether two variables' residuals on the conditions covary.

The regressions are the default learner's, cross-fitted, so the conditions may act in curves. The test holds its level
as long as the product of the two regressions' errors is small.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc

from causalwidgets.errors import CausalError
from causalwidgets.numeric.contraction import Array
from causalwidgets.numeric.data.rows import Rows
from causalwidgets.numeric.estimation.fit import Options
from causalwidgets.numeric.estimation.learned.learners import Learners
from causalwidgets.numeric.estimation.learned.sample import Sample
from causalwidgets.numeric.independence.outcome import UNINFORMATIVE, Outcome
from causalwidgets.numeric.independence.tables import pooled

_CATEGORIES = 6  # the most of one variable; its rarest further ones are pooled
_FEWEST = 30  # rows
_WILD = 4  # standard deviations, at which a residual is cut off


class Residuals:
    """The tests under one set of conditions, which share their regressions."""

    def __init__(self, rows: Rows, given: Sequence[str]) -> None:
        if (total := rows.weights.sum()) < _FEWEST:
            raise CausalError(
                f"Testing measurements, or rows whose weights are not whole, takes at least {_FEWEST} rows, "
                f"and {rows.name} count as {total:g}."
            )
        self._sample = Sample(rows, Learners(Options()), 0)
        self._given = given
        self._known: dict[str, Array] = {}

    def test(self, x: str, y: str) -> Outcome:
        """The effect size is the largest correlation between a residual of one and a residual of the other."""
        left, right, weights = self._of(x), self._of(y), self._sample.weights
        if not (left.size and right.size):
            return UNINFORMATIVE
        products = (left[:, :, None] * right[:, None, :]).reshape(len(weights), -1)
        sums, total = weights @ products, weights.sum()
        # The products' own spread is too small where two rare events never met, so the factors' must agree.
        own, first, second = ((block.T * weights) @ block for block in (products, left, right))
        spreads = own, np.kron(first, second) / total
        statistic = min(float(sums @ np.linalg.pinv(spread, 1e-10, hermitian=True) @ sums) for spread in spreads)
        p = float(chdtrc(len(sums), statistic))
        return Outcome("residuals", statistic, float(np.abs(sums).max() / total), p)

    def _of(self, name: str) -> Array:
        """A variable's standardised residuals: each category's, or a number's and that of its distance from the fit."""
        if name not in self._known:
            sample = self._sample
            column = sample.rows.coded.get(name)
            if column is not None and not (column.ordered and len(column.levels) > 2):
                codes = pooled(column.codes, sample.weights, _CATEGORIES)
                found = [self._residual(codes == code) for code in range(1, codes.max() + 1)]
            else:
                found = [self._residual(sample.numbers(name))]
                if found[0].any():
                    found.append(self._residual(np.minimum(np.abs(found[0]), _WILD)))
            self._known[name] = np.array([residual for residual in found if residual.any()]).T
        return self._known[name]

    def _residual(self, values: Array) -> Array:
        weights, values = self._sample.weights, values.astype(float)
        if np.ptp(values) <= 1e-12 * np.abs(values).max():
            return np.zeros(len(values))
        fitted = self._sample.mean(values, self._given) if self._given else np.average(values, weights=weights)
        residual = (values - fitted) / np.ptp(values)
        return np.asarray(residual / (np.sqrt(np.average(residual**2, weights=weights)) or 1))
