"""The G-test within strata, referred to its distribution given each stratum's margins.

The usual chi-squared law is far off where strata are sparse. So it serves the well-filled ones only, and the
others' tables are drawn at random. The tail is that of a gamma law with the whole's first three cumulants.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc, gammaincc, gammaln, xlogy

from causalwidgets.numeric.contraction import Array
from causalwidgets.numeric.data.counts import numbered
from causalwidgets.numeric.data.rows import Rows
from causalwidgets.numeric.independence.outcome import UNINFORMATIVE, Outcome

MAX_LEVELS = 12  # of a tested variable; its rarest further ones are pooled
_FILLED = 10  # the least expected count in a stratum that needs no draws
_DRAWN_CELLS, _FEWEST_DRAWS, _MOST_DRAWS = 200_000, 20, 2000
_LARGEST = 10**9  # numpy draws from no larger urn


def strata_of(rows: Rows, given: Sequence[str]) -> Array:
    """Each row's stratum, numbered from 0 with no gaps."""
    columns = [(rows.coded[name].codes, len(rows.coded[name].levels)) for name in given]
    return np.unique(numbered(columns, len(rows.weights)), return_inverse=True)[1]


def pooled(codes: Array, weights: Array, most: int) -> Array:
    """Codes by falling frequency, where the last of `most` stands for all the rarer ones too."""
    ranks = np.argsort(np.argsort(-np.bincount(codes, weights), kind="stable"))
    return np.asarray(np.minimum(ranks, most - 1)[codes])


def g_test(x: Array, y: Array, strata: Array, counts: Array) -> Outcome:
    """`counts` are whole. The effect size is Cramér's V, from the statistic's excess over its mean."""
    x, y = pooled(x, counts, MAX_LEVELS), pooled(y, counts, MAX_LEVELS)
    size, height, width = int(strata.max()) + 1, int(x.max()) + 1, int(y.max()) + 1
    across, down = (
        -np.sort(-np.bincount(strata * levels + codes, counts, size * levels).reshape(size, levels))
        for codes, levels in ((x, height), (y, width))
    )
    freedom = ((across > 0).sum(1) - 1) * ((down > 0).sum(1) - 1)
    if not freedom.any():
        return UNINFORMATIVE
    places, inverse = np.unique((strata * height + x) * width + y, return_inverse=True)
    cells, owners, totals = np.bincount(inverse, counts), places // (height * width), across.sum(1)
    fixed = _entropy(totals) - _entropy(across).sum(1) - _entropy(down).sum(1)
    statistics = np.maximum(np.bincount(owners, _entropy(cells), size) + fixed, 0) * (freedom > 0)
    least = across.min(1, where=across > 0, initial=np.inf) * down.min(1, where=down > 0, initial=np.inf) / totals
    sparse = (freedom > 0) & (least < _FILLED) & (totals < _LARGEST)
    statistic, filled = float(statistics.sum()), int(freedom[~sparse].sum())
    mean = float(filled)
    p = float(chdtrc(filled, statistics[~sparse].sum())) if filled else 1.0
    if sparse.any():
        draws = _draw(across[sparse], down[sparse]) + fixed[sparse]
        tail, mean = _tail(statistic, draws, filled)
        # No tail is less than the chance of the very tables that were seen, however rare they are among the draws.
        margins = gammaln(across + 1).sum(1) + gammaln(down + 1).sum(1) - gammaln(totals + 1)
        p = max(tail, p * float(np.exp((margins - np.bincount(owners, gammaln(cells + 1), size))[sparse].sum())))
    effect = np.sqrt(max(statistic - mean, 0) / (totals.sum() * (min(height, width) - 1)))
    return Outcome("G-test", statistic, min(float(effect), 1.0), min(p, 1.0))


def _entropy(counts: Array) -> Array:
    return np.asarray(2 * xlogy(counts, counts))


def _draw(across: Array, down: Array) -> Array:
    """The cells' part of the statistic in random tables with these falling margins: a row for each draw."""
    random = np.random.default_rng(0)
    cells = int(((across > 0).sum(1) * (down > 0).sum(1)).sum())
    number = int(np.clip(_DRAWN_CELLS // cells, _FEWEST_DRAWS, _MOST_DRAWS))
    found = np.zeros((number, len(across)))
    widths = (down > 0).sum(1)
    for width in np.unique(widths):
        alike = np.flatnonzero(widths == width)
        urns = np.repeat(down[alike, :width].T.astype(np.int64)[:, None], number, axis=1)
        for row in across[alike].T[1:].astype(np.int64):
            live = np.flatnonzero(row)
            wanted, others = np.tile(row[live], (number, 1)), urns[:, :, live].sum(0)
            for urn in urns:
                others -= urn[:, live]
                taken = random.hypergeometric(urn[:, live], others, wanted) if others.any() else wanted.copy()
                urn[:, live] -= taken
                wanted -= taken
                found[:, alike[live]] += _entropy(taken)
        found[:, alike] += _entropy(urns).sum(0)  # what is left is the first row
    return found


def _tail(statistic: float, draws: Array, filled: int) -> tuple[float, float]:
    """The chance of so large a sum of the drawn strata and a chi-squared variable, and that sum's mean."""
    number, centred = len(draws), draws - draws.mean(0)
    mean = float(draws.mean(0).sum()) + filled
    variance = float((centred**2).sum()) * (number + 1) / (number * (number - 1)) + 2 * filled  # the mean is unsure too
    third = float((centred**3).sum()) * number / ((number - 1) * (number - 2)) + 8 * filled
    seen = 0.0 if filled else float((draws.sum(1) >= statistic - 1e-6).mean())
    if variance < 1e-9:
        return seen, mean
    scale = max(third / (2 * variance), 1.0)  # a tail no lighter than half a chi-squared's
    shape = variance / scale**2
    return max(seen, float(gammaincc(shape, max(shape + (statistic - mean) / scale, 0)))), mean
