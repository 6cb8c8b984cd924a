"""Two ways to share a population among kinds of unit that give the same data and different answers.

Every available probability is linear in the shares, so a step in the null space of the data changes none of them.
"""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from causalwidgets.numeric.contraction import Array

_ROUNDING = 1e-9
_DENOMINATOR = 10_000


class Tilt:
    """`data` has a row for each probability, and `slopes` one for each value of the query. Columns are kinds."""

    def __init__(self, data: Array, slopes: Array, shares: Array) -> None:
        self._shares = shares
        rows = np.vstack([data / data.sum(axis=1, keepdims=True), np.full(len(shares), 1 / len(shares))])
        _, strengths, directions = np.linalg.svd(rows, full_matrices=False)
        self._fixed = directions[strengths > 1e-12 * strengths[0]]
        free = slopes - slopes @ self._fixed.T @ self._fixed
        self.moved = np.linalg.norm(free, axis=1) > _ROUNDING * np.linalg.norm(slopes, axis=1) + 1e-15
        self._slopes = free[self.moved]

    def step(self) -> tuple[Array, Array]:
        """Shares in floats, on either side of the given ones."""
        direction = self._direction(np.sqrt(np.arange(2, len(self._slopes) + 2)))
        direction -= self._fixed.T @ (self._fixed @ direction)  # again, so that rounding does not leak into the data
        direction *= 0.95 / np.max(abs(direction) / self._shares)
        return self._shares + direction, self._shares - direction

    def extremes(self) -> tuple[Array, Array] | None:
        """Shares in small fractions that lie as far apart as any, and leave most kinds out."""
        from scipy.optimize import linprog

        direction = self._direction(np.ones(len(self._slopes)))
        found = []
        for sign in (-1, 1):
            solved = linprog(sign * direction, A_eq=self._fixed, b_eq=self._fixed @ self._shares, method="highs-ds")
            if not solved.success:
                return None
            found.append(np.array([Fraction(share).limit_denominator(_DENOMINATOR) for share in solved.x]))
        return (found[0], found[1]) if all(shares.sum() == 1 and min(shares) >= 0 for shares in found) else None

    def _direction(self, weights: Array) -> Array:
        """One that moves all the values at once: each slope is added with the sign that agrees with those before."""
        direction = np.zeros(len(self._shares))
        for slope, weight in zip(self._slopes, weights, strict=True):
            slope = slope / np.linalg.norm(slope)
            direction += weight * slope * (1 if slope @ direction > _ROUNDING else -1)
        return direction
