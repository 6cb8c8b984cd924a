"""Jumps that a smooth fit misses: at a threshold of one covariate, or in a corner of two."""

from __future__ import annotations

from math import log

import numpy as np

from causalwidgets.numeric.contraction import Array

Cut = tuple[int, float, bool]  # a column, a threshold, and whether the rows above it are meant
Region = tuple[Cut, ...]
_SMALLEST = 8  # rows in a region
_GRID = np.arange(1, 6) / 6  # the quantiles at which corners are first tried
_CORNERS = 3  # how many of those are refined
_WIDEST = 30  # columns among which corners are looked for


def inside(region: Region, plain: Array) -> Array:
    found = np.ones(len(plain), bool)
    for column, threshold, above in region:
        found &= (plain[:, column] > threshold) == above
    return found


class Search:
    """Score tests of each region's indicator as one more column of a penalised fit."""

    def __init__(self, plain: Array) -> None:
        self._plain = plain
        self._orders = np.argsort(plain, axis=0, kind="stable").T
        self._varied = [column for column, values in enumerate(plain.T) if len(np.unique(values)) > 2]
        self._cuts: list[Cut] = [
            (column, float(threshold), above)
            for column, values in enumerate(plain.T[:_WIDEST])
            for threshold in np.unique(np.quantile(values, _GRID, method="lower"))
            for above in (True, False)
        ]
        self._sides = np.column_stack([inside((cut,), plain) for cut in self._cuts]).astype(np.float32)
        self._sizes = self._sides.T @ self._sides
        columns = np.array([column for column, _, _ in self._cuts])
        self._corners = (columns[:, None] < columns) & (self._sizes >= _SMALLEST)

    def best(self, residuals: Array, curvatures: Array, explained: Array) -> Region | None:
        """The region that would improve the fit most, if by more than the search would find in noise.

        An indicator c has the score c·residuals, whose variance is c·curvatures less the square of c·explained.
        """
        parts = np.column_stack([residuals, curvatures, explained])
        found = [self._scan(column, (), parts) for column in self._varied]
        scores = (self._sides * residuals[:, None].astype(np.float32)).T @ self._sides
        rough = self._corners * scores**2 / (1 + self._sizes * (1 - self._sizes / len(residuals)))
        for place in np.argsort(-rough, axis=None)[: min(_CORNERS, self._corners.sum())]:
            region: Region = tuple(self._cuts[side] for side in divmod(place, len(self._cuts)))
            for _ in range(3):  # each cut in turn moves to its best place
                statistic, region = self._scan(region[0][0], region[1:], parts, region[0][2])
            found.append((statistic, region))
        cost = 2 * log(self._plain.shape[1]) + 3
        gain, region = max(
            ((statistic - 7 - cost * len(region), region) for statistic, region in found), default=(0, ())
        )
        return region if gain > 0 else None

    def _scan(self, column: int, within: Region, parts: Array, above: bool = True) -> tuple[float, Region]:
        order = self._orders[column][:: -1 if above else 1]
        order = order[inside(within, self._plain)[order]]
        values, sums = self._plain[order, column], np.cumsum(parts[order], axis=0)[:-1]
        variances = sums[:, 1] - np.einsum("ij,ij->i", sums[:, 2:], sums[:, 2:])
        statistics = sums[:, 0] ** 2 / np.maximum(variances, 1e-3 * sums[:, 1] + 1e-12) * (values[1:] != values[:-1])
        statistics[: _SMALLEST - 1] = statistics[1 - _SMALLEST :] = 0
        if not statistics.any():
            return 0.0, (*within, (column, -np.inf if above else np.inf, above))
        place = statistics.argmax()
        return float(statistics[place]), (*within, (column, float(values[place : place + 2].mean()), above))
